#include "config/words.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "support/text.hpp"

namespace baker::config {
namespace {

constexpr size_t max_listed = 24;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

template <class Number, class... Format>
std::optional<double> parse_whole(std::string_view text, std::string_view suffixes, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  const std::string_view rest(end, text.data() + text.size());
  if (error != std::errc() || rest.find_first_not_of(suffixes) != rest.npos) return std::nullopt;
  return static_cast<double>(number);
}

std::optional<double> parse_magnitude(std::string_view text) {
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  if (text.starts_with("0x") || text.starts_with("0X"))
    return parse_whole<uint64_t>(text.substr(2), "uUlL", 16);
  if (text.find_first_of(".eE") != text.npos) return parse_whole<double>(text, "fFlLhH");
  return parse_whole<uint64_t>(text, "uUlL", text[0] == '0' ? 8 : 10);
}

}  // namespace

bool is_identifier(std::string_view text) {
  const auto fits = [](char c) { return is_digit(c) || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z'); };
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, fits);
}

std::optional<bool> parse_truth(std::string_view text) {
  const auto is = [&](std::string_view word) { return equals_ignoring_case(text, word); };
  if (is("true") || is("yes") || is("on")) return true;
  if (is("false") || is("no") || is("off")) return false;
  return std::nullopt;
}

std::optional<uint32_t> parse_count(std::string_view text) { return parse_whole<uint32_t>(text, ""); }

std::optional<double> parse_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::optional<double> magnitude = parse_magnitude(text.substr(negative || text.starts_with('+')));
  if (!magnitude) return std::nullopt;
  return negative ? -*magnitude : *magnitude;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string suggest_or_list(std::string_view text, std::span<const std::string_view> known) {
  if (known.empty()) return "; there are none";
  // A wrong number is rarely a misspelling of a similar one, so it gets the whole list.
  if (std::string close = parse_number(text) ? "" : suggest(text, known); !close.empty()) return close;
  std::string list;
  for (const std::string_view name : known.first(std::min(known.size(), max_listed))) {
    list += list.empty() ? "; choose from " : ", ";
    list += name;
  }
  return known.size() > max_listed ? list + ", ..." : list;
}

}  // namespace baker::config
