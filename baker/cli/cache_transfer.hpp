// `baker cache export` and `import`. Each returns the exit status.
#pragma once

#include "baker/cli/storage.hpp"

namespace baker::cli {

/// With `for_manifest`, only the entries that a bake of it uses.
int export_cache(const CommonFlags& flags, const Storage& storage, const std::string& file,
                 bool for_manifest);
int import_cache(const CommonFlags& flags, const Storage& storage, const std::string& file);

}  // namespace baker::cli
