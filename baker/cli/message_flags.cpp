#include "baker/cli/message_flags.hpp"

#include <algorithm>

#include "baker/cli/common.hpp"
#include "support/spelling.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

constexpr const char* format_variable = "BAKER_DIAGNOSTICS_FORMAT";

enum class ColourChoice : uint8_t { automatic, always, never };
constexpr std::string_view colour_names[] = {"auto", "always", "never"};

std::optional<uint32_t> format_from_environment() {
  const std::string name = environment(format_variable);
  const auto* found = std::ranges::find(engine::message_format_names, name);
  if (found != std::end(engine::message_format_names))
    return static_cast<uint32_t>(found - std::begin(engine::message_format_names));
  if (!name.empty()) print_warning(fmt::format("{} is clang or msvc, not {}", format_variable, quote(name)));
  return std::nullopt;
}

bool wants_colour_by_default() {
  if (!environment("NO_COLOR").empty()) return false;
  const std::string forced = environment("CLICOLOR_FORCE");
  return (!forced.empty() && forced != "0") || terminal_columns().has_value();
}

}  // namespace

void MessageFlags::declare(Arguments& arguments, bool is_in_help) {
  format_ = format_from_environment();
  arguments.choice("--diagnostics-format", engine::message_format_names, format_,
                   "Print the file and line of a message as this compiler does. The default is "
                   "$BAKER_DIAGNOSTICS_FORMAT, or else clang.");
  arguments.choice("--color,--diagnostics-color", colour_names, colour_,
                   "Choose when messages are coloured. The default is auto, which colours them on a terminal "
                   "unless $NO_COLOR is set.");
  if (!is_in_help) {
    arguments.leave_out_of_help("--diagnostics-format");
    arguments.leave_out_of_help("--color");
  }
  // clang's and GCC's spellings.
  for (const std::string_view name : engine::message_format_names)
    arguments.alias(fmt::format("-fdiagnostics-format={}", name),
                    fmt::format("--diagnostics-format={}", name));
  for (const std::string_view name : colour_names)
    arguments.alias(fmt::format("-fdiagnostics-color={}", name), fmt::format("--color={}", name));
  for (const char* word : {"-fcolor-diagnostics", "-fdiagnostics-color"})
    arguments.alias(word, "--color=always");
  for (const char* word : {"-fno-color-diagnostics", "-fno-diagnostics-color"})
    arguments.alias(word, "--color=never");
}

engine::MessageStyle MessageFlags::style() const {
  const auto colour = static_cast<ColourChoice>(colour_.value_or(0));
  return {.format = static_cast<engine::MessageFormat>(format_.value_or(0)),
          .has_colour =
              colour == ColourChoice::automatic ? wants_colour_by_default() : colour == ColourChoice::always};
}

}  // namespace baker::cli
