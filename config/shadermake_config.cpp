#include "config/shadermake_config.hpp"

#include <algorithm>

#include "config/shadermake_syntax.hpp"
#include "config/stage_aliases.hpp"
#include "config/words.hpp"
#include "support/files.hpp"
#include "support/line_ends.hpp"

namespace baker::config {
namespace {

constexpr size_t max_permutations = 1'000'000;
constexpr std::string_view profiles[] = {"vs", "ps", "gs", "hs", "ds", "cs", "ms", "as", "lib"};

/// Users on Windows write these, and mean folders on every system.
std::string with_forward_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

Result<ShaderMakeLine> parse_line(std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  if (words.empty()) return fail("the line names no source");
  ShaderMakeLine line{.source = with_forward_slashes(words[0])};
  std::string profile;
  const ShaderMakeOption options[] = {{'T', "profile", &profile},
                                      {'E', "entryPoint", &line.entry},
                                      {'D', "define", &line.defines},
                                      {'o', "output", &line.folder},
                                      {'s', "outputSuffix", &line.suffix},
                                      {'O', "optimization", &line.optimization},
                                      {'m', "shaderModel", &line.shader_model},
                                      {0, "compilerOptionsDXIL", &line.dxil_options},
                                      {0, "compilerOptionsSPIRV", &line.spirv_options}};
  if (const Result<void> parsed = parse_shadermake_options(std::span(words).subspan(1), options); !parsed)
    return failure_of(parsed);
  if (profile.empty()) return fail("the line needs a profile, as in -T ps");
  if (std::ranges::count(profiles, profile) == 0)
    return fail("unknown profile {}{}", quote(profile), suggest_or_list(profile, profiles));
  if (!is_identifier(line.entry)) return fail("{} is not the name of a function", quote(line.entry));
  if (!line.shader_model.empty() && !is_shadermake_model(line.shader_model))
    return fail("-m takes a shader model such as 6_5, not {}", quote(line.shader_model));
  line.stage = parse_stage(profile).value_or(Stage::lib);
  if (line.folder) line.folder = with_forward_slashes(*line.folder);
  return line;
}

/// As in ShaderMake, a run of tabs and spaces is one space, even within quotes.
std::string with_single_spaces(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    const bool is_blank = letter == ' ' || letter == '\t';
    if (!is_blank || !plain.ends_with(' ')) plain += is_blank ? ' ' : letter;
  }
  return plain;
}

class ConfigParser {
 public:
  ConfigParser(const std::string& path, std::span<const std::string> defines)
      : path_(path), defines_(defines) {}

  ShaderMakeConfig parse(std::string_view text) && {
    if (text.contains('\0')) {
      report(Severity::error, "the file is saved as UTF-16, or is not text; save it as UTF-8");
      return std::move(config_);
    }
    const std::string plain = with_single_spaces(with_lf_line_ends(without_bom(text)));
    for (const std::string_view raw : split(plain, '\n')) {
      ++number_;
      const size_t start = raw.find_first_not_of(' ');
      if (start == raw.npos || raw.substr(start).starts_with("//")) continue;
      const std::string_view line = raw.substr(start, raw.find_last_not_of(' ') + 1 - start);
      if (line.starts_with('#')) {
        read_directive(split_words(line.substr(0, line.find("//"))));
      } else if (std::ranges::count(conditions_, false) == 0) {
        expand(line);
      }
    }
    if (!conditions_.empty()) report(Severity::warning, "an #endif is missing");
    return std::move(config_);
  }

 private:
  void report(Severity severity, std::string message) {
    config_.diagnostics.push_back(
        {.severity = severity, .file = path_, .line = number_, .message = std::move(message)});
  }

  void read_directive(const std::vector<std::string>& words) {
    const std::string& name = words[0];
    const std::string operand = words.size() == 2 ? words[1] : "";
    if (name == "#ifdef" && !operand.empty()) {
      conditions_.push_back(std::ranges::count(defines_, operand) != 0);
    } else if (name == "#if" && (operand == "0" || operand == "1")) {
      conditions_.push_back(operand == "1");
    } else if (name != "#else" && name != "#endif") {
      if (std::ranges::count(conditions_, false) == 0)
        report(Severity::error, "the only directives are #ifdef NAME, #if 0, #if 1, #else and #endif");
    } else if (conditions_.empty()) {
      report(Severity::warning, fmt::format("{} has no #if", name));
    } else if (name == "#else") {
      conditions_.back().flip();
    } else {
      conditions_.pop_back();
    }
  }

  /// The leftmost braces change slowest. A line has at most one error.
  void expand(std::string_view whole) {
    for (std::vector<std::string> pending{std::string(whole)}; !pending.empty();) {
      const std::string text = std::move(pending.back());
      pending.pop_back();
      const size_t open = text.find('{'), close = text.find('}', open);
      if (open == text.npos) {
        Result<ShaderMakeLine> line = parse_line(text);
        if (!line) return report(Severity::error, line.error().message);
        if (config_.lines.size() == max_permutations)
          return report(Severity::error,
                        fmt::format("the file has more than the limit of {} permutations", max_permutations));
        config_.lines.emplace_back(std::move(*line)).number = number_;
        continue;
      }
      if (close == text.npos) return report(Severity::error, "a '}' is missing");
      const std::vector<std::string_view> choices =
          split(std::string_view(text).substr(open + 1, close - open - 1), ',');
      for (size_t at = choices.size(); at-- > 0;)
        pending.push_back(text.substr(0, open).append(choices[at]).append(text, close + 1));
    }
  }

  const std::string& path_;
  std::span<const std::string> defines_;
  uint32_t number_ = 0;
  std::vector<bool> conditions_;
  ShaderMakeConfig config_;
};

}  // namespace

Path ShaderMakeLine::stem(bool is_flat) const {
  std::string_view below = source;
  while (below.starts_with("../")) below.remove_prefix(3);
  const Path path(below);
  const Path subfolder = folder ? Path(*folder) : is_flat ? Path() : path.parent();
  return (subfolder / (path.stem() + (entry == "main" ? "" : '_' + entry) + suffix)).normal();
}

ShaderMakeConfig parse_shadermake_config(std::string_view text, const std::string& path,
                                         std::span<const std::string> defines) {
  return ConfigParser(path, defines).parse(text);
}

bool is_shadermake_model(std::string_view text) {
  const std::vector<std::string_view> numbers = split(text, '_');
  return numbers.size() == 2 && parse_count(numbers[0]) && parse_count(numbers[1]);
}

}  // namespace baker::config
