// For JSON that is written as it goes, where a document in memory would be too large or too slow.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace baker {

/// `text` in quotes and escaped. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// A list on one line, of items that are JSON already.
std::string json_list(std::span<const std::string> items);
std::string json_strings(std::span<const std::string> texts);

}  // namespace baker
