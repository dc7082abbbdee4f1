#include "support/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "support/text.hpp"

namespace baker {
namespace {

constexpr size_t max_quoted_size = 80;
/// When many are as near, as for "vulkan1.9", any one of them would mislead.
constexpr size_t max_suggestions = 3;

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = to_lower(letter);
  return result;
}

/// The Damerau-Levenshtein distance, in its restricted form: insertions, deletions, replacements and swaps of
/// neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  std::vector<size_t> table((a.size() + 1) * width);
  const auto at = [&](size_t i, size_t j) -> size_t& { return table[i * width + j]; };
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        at(i, j) = i + j;
        continue;
      }
      at(i, j) = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (a[i - 1] != b[j - 1])});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
    }
  }
  return at(a.size(), b.size());
}

/// One name too many is enough to tell that there are too many.
void add_candidate(std::vector<std::string_view>& names, std::string_view name) {
  if (names.size() <= max_suggestions && std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

std::string quote(std::string_view text) {
  std::string result = "'";
  for (const char c : text.substr(0, max_quoted_size)) {
    result += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\x{:02x}", int{c}) : std::string(1, c);
  }
  return result + (text.size() > max_quoted_size ? "...'" : "'");
}

std::vector<std::string_view> nearest_names(std::string_view text, std::span<const std::string_view> known) {
  const std::string typed = lower_case(text.substr(0, max_quoted_size));
  size_t min_distance = (typed.size() + 1) / 3;
  std::vector<std::string_view> nearest;
  std::vector<std::string_view> slips;  // Those of `nearest` that are as near by their edits alone.
  for (const std::string_view candidate : known) {
    const std::string name = lower_case(candidate.substr(0, max_quoted_size));
    const bool same_start =
        std::min(typed.size(), name.size()) >= 4 && (name.starts_with(typed) || typed.starts_with(name));
    const size_t edits = edit_distance(typed, name);
    const size_t distance = std::min(edits, same_start ? 1 : SIZE_MAX);
    if (distance > min_distance) continue;
    if (std::exchange(min_distance, distance) > distance) {
      nearest.clear();
      slips.clear();
    }
    add_candidate(nearest, candidate);
    if (edits == distance) add_candidate(slips, candidate);
  }
  // "textur" starts many names, and is one letter short of only one.
  if (nearest.size() > max_suggestions) nearest = std::move(slips);
  if (nearest.size() > max_suggestions) nearest.clear();
  return nearest;
}

std::string suggest(std::string_view text, std::span<const std::string_view> known) {
  std::string names;
  for (const std::string_view name : nearest_names(text, known))
    names += (names.empty() ? "" : " or ") + quote(name);
  return names.empty() ? "" : fmt::format("; did you mean {}?", names);
}

}  // namespace baker
