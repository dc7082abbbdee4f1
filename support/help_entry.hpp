#pragma once

#include <string>
#include <string_view>

namespace baker {

/// The lines that `--help` has for one flag. The description starts at `column`, on the next line if the flag
/// reaches that far, and is wrapped at 100 columns.
inline std::string help_entry(std::string_view flag, std::string_view description, size_t column) {
  constexpr size_t max_width = 100;
  std::string text = "  " + std::string(flag);
  text += text.size() < column ? std::string(column - text.size(), ' ') : '\n' + std::string(column, ' ');
  while (column + description.size() > max_width) {
    const size_t space = description.rfind(' ', max_width - column);
    if (space == description.npos) break;
    text.append(description.substr(0, space)).append("\n").append(column, ' ');
    description.remove_prefix(space + 1);
  }
  return text.append(description) + '\n';
}

}  // namespace baker
