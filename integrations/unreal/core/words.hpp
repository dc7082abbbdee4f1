// Identifiers in HLSL text.
#pragma once

#include <algorithm>
#include <string_view>

namespace baker::unreal {

inline bool is_word_letter(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') ||
         ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

inline bool is_identifier(std::string_view name) {
  return !name.empty() && name[0] > '9' && std::all_of(name.begin(), name.end(), is_word_letter);
}

/// Calls `visit(identifier, rest_of_text)` for each one, in comments and strings too.
template <class Visitor>
void for_each_identifier(std::string_view text, const Visitor& visit) {
  for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && is_word_letter(text[end])) ++end;
    if (end > start && text[start] > '9') visit(text.substr(start, end - start), text.substr(end));
  }
}

}  // namespace baker::unreal
