#include "config/reader.hpp"

#include <algorithm>
#include <tuple>

#include "config/glob.hpp"
#include "config/keys.hpp"
#include "config/rule_parser.hpp"
#include "config/words.hpp"

namespace baker::config {
namespace {

constexpr size_t max_errors = 100;

}  // namespace

Reader::Reader(const Project& project, const LoadSettings& settings)
    : project_(project),
      settings_(settings),
      option_keys_(std::begin(project_option_keys), std::end(project_option_keys)) {
  for (const OptionSpec& spec : settings.options) option_keys_.push_back(spec.key);
}

void Reader::error(Place place, std::string message) {
  report({Severity::error, project_.file_of(place), place.line, place.column, std::move(message)});
}

void Reader::warn(Place place, std::string message) {
  report({Severity::warning, project_.file_of(place), place.line, place.column, std::move(message)});
}

void Reader::report(Diagnostic diagnostic) {
  if (diagnostic.severity == Severity::error && ++error_count_ > max_errors) return;
  diagnostics_.push_back(std::move(diagnostic));
}

std::string Reader::where(Place there, Place here) const {
  if (there.file == here.file) return fmt::format("on line {}", there.line);
  return fmt::format("on line {} of {}", there.line, project_.file_of(there));
}

std::vector<Diagnostic> Reader::take_diagnostics() {
  std::ranges::sort(diagnostics_, {}, [](const Diagnostic& each) {
    return std::tie(each.file, each.line, each.column, each.message);
  });
  // A node that is aliased is read once for each alias.
  diagnostics_.erase(std::unique(diagnostics_.begin(), diagnostics_.end()), diagnostics_.end());
  return std::move(diagnostics_);
}

void Reader::wrong_kind(const Node& node, std::string_view expected) {
  constexpr std::string_view kinds[] = {"nothing", "text", "a list", "a map"};
  const std::string found(node.kind == Node::Kind::text ? quote(node.text)
                                                        : kinds[static_cast<int>(node.kind)]);
  error(node.place, fmt::format("expected {}, found {}", expected, found));
}

std::span<const Field> Reader::fields(const Node& node) {
  if (node.kind != Node::Kind::map && node.kind != Node::Kind::empty) wrong_kind(node, "'name: value' pairs");
  return node.fields;
}

std::vector<const Node*> Reader::items(const Node& node) {
  if (node.kind == Node::Kind::text) return {&node};
  if (node.kind == Node::Kind::map) wrong_kind(node, "a list in [ ], or with '- ' before each item");
  return node.items;
}

void Reader::check_keys(const Node& node, std::span<const std::string_view> keys,
                        std::span<const std::string_view> more_keys) {
  std::vector known(keys.begin(), keys.end());
  known.insert(known.end(), more_keys.begin(), more_keys.end());
  for (const auto& [key, value] : fields(node)) {
    if (key->text.starts_with(extension_prefix) || std::ranges::find(known, key->text) != known.end())
      continue;
    error(key->place, fmt::format("unknown key {}{}", quote(key->text), suggest_or_list(key->text, known)));
  }
}

std::optional<std::string> Reader::text(const Node& node) {
  if (!node.text.empty()) return node.text;
  wrong_kind(node, "a value");
  return std::nullopt;
}

std::optional<bool> Reader::truth(const Node& node) {
  const std::optional<bool> value = parse_truth(node.text);
  if (!value) wrong_kind(node, "true or false");
  return value;
}

std::optional<uint32_t> Reader::whole_number(const Node& node) {
  const std::optional<uint32_t> number = parse_count(node.text);
  if (!number) wrong_kind(node, "a whole number");
  return number;
}

std::optional<std::string> Reader::path(const Node& node) {
  std::optional<std::string> typed = text(node);
  if (!typed) return std::nullopt;
  if (std::ranges::any_of(*typed, is_control)) {
    error(node.place, fmt::format("the path {} holds a control character; write it with '/'", quote(*typed)));
    return std::nullopt;
  }
  std::ranges::replace(*typed, '\\', '/');
  return Path(*typed).without_dots();
}

std::optional<std::string> Reader::pattern(const Node& node) {
  std::optional<std::string> typed = path(node);
  if (!typed || expand_braces(*typed)) return typed;
  error(node.place, fmt::format("the braces of a glob may give {} patterns", max_brace_patterns));
  return std::nullopt;
}

std::string Reader::from_root(const Node& node, const std::string& typed) const {
  return node.place.file == 0 ? typed : (project_.included[node.place.file - 1].parent() / typed).string();
}

std::optional<size_t> Reader::choice(const Node& node, std::string_view what,
                                     std::span<const std::string_view> names) {
  if (!text(node)) return std::nullopt;
  const auto found = std::ranges::find(names, node.text);
  if (found != names.end()) return found - names.begin();
  error(node.place,
        fmt::format("unknown {} {}{}", what, quote(node.text), suggest_or_list(node.text, names)));
  return std::nullopt;
}

bool Reader::check_macro_name(const Node& node) {
  const std::string objection = objection_to_macro_name(node.text);
  if (!objection.empty()) error(node.place, objection);
  return objection.empty();
}

std::optional<std::string> Reader::macro_value(const Node& node) {
  if (node.kind != Node::Kind::text && node.kind != Node::Kind::empty) {
    wrong_kind(node, "a macro's text (put it in quotes if it starts with '[' or '{')");
    return std::nullopt;
  }
  const std::string objection = objection_to_macro_value(node.text);
  if (objection.empty()) return node.text;
  error(node.place, objection);
  return std::nullopt;
}

std::vector<Define> Reader::macros(const Node& node) {
  std::vector<Define> result;
  for (const auto& [key, value] : fields(node)) {
    if (!check_macro_name(*key)) continue;
    if (std::optional<std::string> typed = macro_value(*value))
      result.push_back({key->text, std::move(*typed)});
  }
  return result;
}

std::optional<Rule> Reader::rule(const Node& node, std::span<const Axis> axes,
                                 std::span<const Axis> project_axes) {
  if (node.kind != Node::Kind::text) {
    wrong_kind(node, "a rule such as \"FOG && !LIT\"");
    return std::nullopt;
  }
  std::expected<Rule, RuleError> parsed = parse_rule(node.text, axes, project_axes);
  if (parsed) return std::move(*parsed);
  const auto column = static_cast<uint32_t>(node.place.column + node.quoted + parsed.error().offset);
  error({node.place.line, column, node.place.file}, std::move(parsed.error().message));
  return std::nullopt;
}

std::string objection_to_macro_name(std::string_view name) {
  std::string_view reason;
  if (!is_identifier(name)) reason = "use letters, digits and '_', and write 'NAME: value' with a space";
  if (name.starts_with("GL_") || name == "defined") reason = "GLSL reserves it";
  return reason.empty() ? "" : fmt::format("{} cannot name a macro; {}", quote(name), reason);
}

std::string objection_to_macro_value(std::string_view value) {
  std::string_view reason;
  if (std::ranges::any_of(value, [](char c) { return is_control(c) && c != '\t'; }))
    reason = "a line break or control character";
  if (value.contains('#')) reason = "'#'";
  if (value.contains('\\')) reason = "a backslash";
  if (value.contains("/*") || value.contains("//")) reason = "a comment";
  return reason.empty()
             ? ""
             : fmt::format("a macro's value cannot hold {}; define this one in an include", reason);
}

}  // namespace baker::config
