#pragma once

#include <string>
#include <string_view>

#include "support/result.hpp"

namespace baker {

Result<std::string> read_file(const std::string& path);

/// Writes beside `path` and renames, so that a reader sees the old content or the new, never a part.
Result<void> replace_file(const std::string& path, std::string_view content);

}  // namespace baker
