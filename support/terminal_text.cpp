#include "support/terminal_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

namespace baker {
namespace {

constexpr size_t tab_width = 8;

struct CodePointRange {
  char32_t first;
  char32_t last;
};

/// Controls, and the characters that have no glyph or that reorder their neighbours.
constexpr CodePointRange unprintable[] = {{0, 0x1F},        {0x7F, 0xA0},     {0x61C, 0x61C},
                                          {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x2069},
                                          {0xFEFF, 0xFEFF}};
/// Combining marks and variation selectors.
constexpr CodePointRange zero_width[] = {{0x300, 0x36F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},
                                         {0x20D0, 0x20FF}, {0x3099, 0x309A}, {0xFE00, 0xFE0F},
                                         {0xFE20, 0xFE2F}};

bool is_in(const auto& ranges, char32_t code) {
  return std::ranges::any_of(
      ranges, [&](const CodePointRange& each) { return code >= each.first && code <= each.last; });
}

struct Character {
  std::string_view bytes;
  std::optional<char32_t> code;  ///< Empty for one byte that is not UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return {text.substr(0, 1), lead};
  const Character invalid{text.substr(0, 1), std::nullopt};
  if (size == 1 || size > 4 || size > text.size()) return invalid;
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return invalid;
    code = code << 6 | (static_cast<char32_t>(byte) & 0x3F);
  }
  constexpr char32_t min_code_by_size[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < min_code_by_size[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return invalid;
  return {text.substr(0, size), code};
}

/// Empty for a character that can be printed as it is.
std::string escape_of(const Character& character) {
  if (!character.code) return fmt::format("<{:02X}>", static_cast<unsigned char>(character.bytes[0]));
  return is_in(unprintable, *character.code) ? fmt::format("<U+{:04X}>", uint32_t{*character.code}) : "";
}

size_t width_of(const Character& character) {
  if (character.bytes.size() == 1) return 1;
  if (is_in(zero_width, *character.code)) return 0;
  // fmt pads by display width, so it adds nothing to a wide character.
  return fmt::formatted_size("{:2}", character.bytes) == character.bytes.size() ? 2 : 1;
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string escape = kept.contains(character.bytes) ? "" : escape_of(character);
    shown += escape.empty() ? character.bytes : escape;
    text.remove_prefix(character.bytes.size());
  }
  return shown;
}

std::string TerminalLine::add(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string stand_in =
        text[0] == '\t' ? std::string(tab_width - width_ % tab_width, ' ') : escape_of(character);
    shown += stand_in.empty() ? character.bytes : stand_in;
    width_ += stand_in.empty() ? width_of(character) : stand_in.size();
    text.remove_prefix(character.bytes.size());
  }
  return shown;
}

}  // namespace baker
