#include "config/shadermake_syntax.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "config/words.hpp"

namespace baker::config {
namespace {

class OptionParser {
 public:
  OptionParser(std::span<const std::string> words, std::span<const ShaderMakeOption> options)
      : rest_(words), options_(options) {}

  Result<void> run() {
    while (!rest_.empty()) {
      const std::string_view word = take();
      if (word.size() < 2 || word[0] != '-') return fail("{} is not an option", quote(word));
      if (Result<void> done = word[1] == '-' ? read_long(word.substr(2)) : read_short(word.substr(1)); !done)
        return done;
    }
    return {};
  }

 private:
  std::string_view take() { return std::exchange(rest_, rest_.subspan(1)).front(); }

  Result<void> read_long(std::string_view word) {
    const std::string_view name = word.substr(0, word.find('='));
    for (const ShaderMakeOption& option : options_) {
      bool* const* is_on = std::get_if<bool*>(&option.value);
      if (is_on != nullptr &&
          (name == option.name || (name.starts_with("no-") && name.substr(3) == option.name))) {
        **is_on = name == option.name;
        return {};
      }
      if (name == option.name)
        return store(option, name == word ? std::nullopt : std::optional(word.substr(name.size() + 1)));
    }
    return fail("there is no option --{}{}", name, suggest(name, names_of(options_)));
  }

  Result<void> read_short(std::string_view letters) {
    for (; !letters.empty(); letters.remove_prefix(1)) {
      const auto option = std::ranges::find(options_, letters[0], &ShaderMakeOption::letter);
      if (option == options_.end() || letters[0] == 0)
        return fail("there is no option {}", quote(std::string{'-', letters[0]}));
      if (!std::holds_alternative<bool*>(option->value))
        return store(*option, letters.size() == 1 ? std::nullopt : std::optional(letters.substr(1)));
      *std::get<bool*>(option->value) = true;
    }
    return {};
  }

  /// Without an `attached` value, it takes the next word.
  Result<void> store(const ShaderMakeOption& option, std::optional<std::string_view> attached) {
    if (!attached && rest_.empty()) return fail("--{} needs a value", option.name);
    const std::string text(attached ? *attached : take());
    if (auto* const* list = std::get_if<std::vector<std::string>*>(&option.value)) (*list)->push_back(text);
    if (auto* const* plain = std::get_if<std::string*>(&option.value)) **plain = text;
    if (auto* const* optional = std::get_if<std::optional<std::string>*>(&option.value)) **optional = text;
    if (auto* const* count = std::get_if<std::optional<uint32_t>*>(&option.value)) {
      const double number = parse_number(text).value_or(-1);
      if (number < 0 || number > UINT32_MAX || number != std::floor(number))
        return fail("--{} takes a whole number, not {}", option.name, quote(text));
      **count = static_cast<uint32_t>(number);
    }
    return {};
  }

  std::span<const std::string> rest_;
  std::span<const ShaderMakeOption> options_;
};

}  // namespace

Result<void> parse_shadermake_options(std::span<const std::string> words,
                                      std::span<const ShaderMakeOption> options) {
  return OptionParser(words, options).run();
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (const char letter : text) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || (letter != ' ' && letter != '\t')) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace baker::config
