#include "baker/cli/arguments.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "baker/cli/common.hpp"
#include "support/help_entry.hpp"

namespace baker::cli {
namespace {

/// CLI11 2.1 does not wrap an option's description.
class WrappingFormatter : public CLI::Formatter {
  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    return help_entry(make_option_name(option, is_positional) + make_option_opts(option),
                      option->get_description(), column_width_);
  }
};

}  // namespace

Arguments::Arguments(const std::string& command, const std::string& summary, std::vector<std::string> words)
    : app_(std::make_shared<CLI::App>(summary, "baker " + command)), words_(std::move(words)) {
  app_->formatter(std::make_shared<WrappingFormatter>());
}

void Arguments::flag(const char* names, bool& value, const char* help) { app_->add_flag(names, value, help); }

void Arguments::option(const char* names, const char* value_name, std::string& value, const char* help,
                       Need need) {
  app_->add_option(names, value, help)->type_name(value_name)->required(need == Need::required);
}

void Arguments::option(const char* names, const char* value_name, std::optional<uint32_t>& value,
                       const char* help, uint32_t minimum) {
  app_->add_option(names, value, help)
      ->type_name(value_name)
      ->check(CLI::Range(minimum, UINT32_MAX).description(""));
}

void Arguments::choice(const char* names, std::span<const std::string_view> choices,
                       std::optional<uint32_t>& value, const char* help) {
  const auto take = [names, choices, &value](const std::string& word) {
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end())
      throw CLI::ValidationError(names, fmt::format("expected one of {}", fmt::join(choices, ", ")));
    value = static_cast<uint32_t>(found - choices.begin());
  };
  app_->add_option_function<std::string>(names, take, help)
      ->type_name(fmt::to_string(fmt::join(choices, "|")));
}

void Arguments::repeated(const char* names, const char* value_name, std::vector<std::string>& values,
                         const char* help) {
  app_->add_option(names, values, help)->type_name(value_name)->allow_extra_args(false);
}

void Arguments::comma_list(const char* names, const char* value_name, std::vector<std::string>& values,
                           const char* help) {
  app_->add_option(names, values, help)->type_name(value_name)->allow_extra_args(false)->delimiter(',');
}

void Arguments::joined(const char* names, const char* value_name, std::string& value, const char* help) {
  const auto take = [&value](const std::vector<std::string>& words) {
    for (const std::string& word : words) value += value.empty() || word.empty() ? word : ',' + word;
  };
  app_->add_option_function<std::vector<std::string>>(names, take, help)
      ->type_name(value_name)
      ->allow_extra_args(false);
}

void Arguments::positional(const char* name, std::string& value, const char* help, Need need) {
  option(name, "", value, help, need);
}

void Arguments::positionals(const char* name, std::vector<std::string>& values, const char* help, Need need) {
  app_->add_option(name, values, help)->type_name("")->required(need == Need::required);
}

void Arguments::leave_out_of_help(const char* name) { app_->get_option(name)->group(""); }

void Arguments::alias(const std::string& word, const std::string& meaning) {
  std::ranges::replace(words_, word, meaning);
}

Arguments Arguments::subcommand(const char* name, const char* summary) {
  app_->require_subcommand(1);
  CLI::App* added = app_->add_subcommand(name, summary)->fallthrough();
  added->footer(fmt::format("It also takes the options that `{} --help` lists.", app_->get_name()));
  return Arguments(std::shared_ptr<CLI::App>(app_, added));
}

bool Arguments::chosen() const { return app_->parsed(); }
bool Arguments::was_given(const char* name) const { return app_->count(name) != 0; }

std::optional<int> Arguments::parse() {
  try {
    app_->parse(std::vector(words_.rbegin(), words_.rend()));
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app_->help());
    return exit_done;
  } catch (const CLI::ParseError& error) {
    return report({fmt::format("{} (see `{} --help`)", error.what(), app_->get_name())}, exit_usage);
  }
}

}  // namespace baker::cli
