#include "baker/shadermake/formats.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "config/shadermake_config.hpp"
#include "support/serialize.hpp"

namespace baker::shadermake {
namespace {

constexpr size_t header_line_length = 128;

/// ShaderMake uses the `std::hash` of the library that it is built with. On Windows that is Microsoft's,
/// which is FNV-1a.
uint64_t hash_as_shadermake(const std::string& key) {
  if (!is_windows) return std::hash<std::string>()(key);
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char letter : key) hash = (hash ^ letter) * 0x100000001B3;
  return hash;
}

}  // namespace

std::string key_of(std::vector<std::string> defines) {
  std::ranges::sort(defines);
  return fmt::format("{}", fmt::join(defines, " "));
}

std::string blob_key_of(std::span<const std::string> defines) {
  std::vector<config::Define> sorted;
  for (const std::string& text : defines) sorted.push_back(config::parse_define(text));
  std::ranges::stable_sort(sorted, {}, &config::Define::name);
  std::string key;
  for (const auto& [name, value] : sorted) key += fmt::format("{}{}={}", key.empty() ? "" : " ", name, value);
  return key;
}

std::string hash_suffix(const std::string& key) {
  const uint64_t hash = hash_as_shadermake(key);
  return key.empty() ? "" : fmt::format("_{:08X}", static_cast<uint32_t>(hash ^ hash >> 32));
}

void append_to_blob(std::string& blob, std::string_view key, std::string_view code) {
  blob.append(serialize(static_cast<uint32_t>(key.size()), static_cast<uint32_t>(code.size())))
      .append(key)
      .append(code);
}

std::string header_text(std::string stem, std::string_view platform, std::string_view key,
                        std::string_view bytes) {
  std::ranges::replace(stem, '.', '_');
  std::string text = fmt::format("// {{{}}}\nconst uint8_t g_{}_{}[] = {{", key, stem, platform);
  constexpr std::string_view line_break = "\n    ";
  size_t end = text.size();
  // A blob has megabytes, so the digits go straight into their place.
  text.resize(end + bytes.size() * 4 + (bytes.size() * 4 / header_line_length + 1) * line_break.size());
  size_t line_length = header_line_length + 1;
  for (const unsigned char byte : bytes) {
    if (line_length > header_line_length) {
      end += line_break.copy(&text[end], line_break.size());
      line_length = 0;
    }
    char* const comma = std::to_chars(&text[end], &text[end + 3], byte).ptr;
    *comma = ',';
    const auto size = static_cast<size_t>(comma + 1 - &text[end]);
    end += size;
    line_length += size;
  }
  text.resize(end);
  return text.append("\n};\n");
}

}  // namespace baker::shadermake
