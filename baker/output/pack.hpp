// Writes packs. docs/packs.md has the format, and integrations/client the reader.
#pragma once

#include "baker/output/index.hpp"

namespace baker::output {

inline constexpr std::string_view pack_magic = "BAKERPAK";

/// Of the files in `folder` that the index names.
Result<std::string> make_pack(const Index& index, const std::string& folder, bool compresses);

}  // namespace baker::output
