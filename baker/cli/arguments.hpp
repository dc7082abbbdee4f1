// A command's own part of the command line. This keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace baker::cli {

enum class Need : uint8_t { optional, required };

/// A command declares what it takes, then calls `parse`. `names` is as "-o,--output". A variable that
/// the user does not set keeps its value.
class Arguments {
 public:
  Arguments(const std::string& command, const std::string& summary, std::vector<std::string> words);

  void flag(const char* names, bool& value, const char* help);
  void option(const char* names, const char* value_name, std::string& value, const char* help,
              Need need = Need::optional);
  void option(const char* names, const char* value_name, std::optional<uint32_t>& value, const char* help,
              uint32_t minimum = 0);
  /// The value becomes the position of the user's word in `choices`, which must outlive this.
  void choice(const char* names, std::span<const std::string_view> choices, std::optional<uint32_t>& value,
              const char* help);
  /// Given any number of times, each with one value.
  void repeated(const char* names, const char* value_name, std::vector<std::string>& values,
                const char* help);
  /// The same, and a value may be a list, as in `--lower A,B`.
  void comma_list(const char* names, const char* value_name, std::vector<std::string>& values,
                  const char* help);
  /// Given any number of times. `value` gets those that are not empty, with commas between them.
  void joined(const char* names, const char* value_name, std::string& value, const char* help);
  void positional(const char* name, std::string& value, const char* help, Need need = Need::optional);
  void positionals(const char* name, std::vector<std::string>& values, const char* help,
                   Need need = Need::optional);

  void leave_out_of_help(const char* name);

  /// Reads `word` as `meaning`, for a spelling such as -Os that is neither a short nor a long option.
  void alias(const std::string& word, const std::string& meaning);

  /// Exactly one sub-command must be given. The parent's options may come before or after it.
  Arguments subcommand(const char* name, const char* summary);
  /// After `parse`: whether the user named this sub-command.
  bool chosen() const;
  /// After `parse`: whether the user gave this option, such as "--manifest".
  bool was_given(const char* name) const;

  /// The exit status when the command is over already: help was asked for, or the call is wrong.
  [[nodiscard]] std::optional<int> parse();

  /// The words after the command's name, for a command with a syntax of its own.
  const std::vector<std::string>& words() const { return words_; }

 private:
  explicit Arguments(std::shared_ptr<CLI::App> app) : app_(std::move(app)) {}

  std::shared_ptr<CLI::App> app_;
  std::vector<std::string> words_;
};

}  // namespace baker::cli
