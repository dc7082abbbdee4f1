#include "config/usage.hpp"

#include "config/words.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/line_ends.hpp"

namespace baker::config {
namespace {

constexpr int format_version = 1;

Result<void> parse_line(std::string_view line, UsageRecord& record) try {
  const nlohmann::json item = nlohmann::json::parse(line);
  // Records may have been concatenated, so a heading can stand on any line.
  if (item.value("kind", "") == "usage") {
    if (item.at("version") != format_version)
      return fail("this release reads version {} of usage records, not {}", format_version,
                  item.at("version").dump());
    return {};
  }
  UsedPermutation used{item.at("shader").get<std::string>()};
  const nlohmann::json::object_t values = item.value("values", nlohmann::json::object());
  for (const auto& [axis, value] : values)
    used.values[axis] = value.is_string() ? value.get<std::string>() : value.dump();
  record.insert(std::move(used));
  return {};
} catch (const nlohmann::json::exception&) {
  if (line.starts_with("<<<<<<<")) return fail("this is a merge conflict; keep the lines of both sides");
  if (line.contains('\0')) return fail("the file holds zero bytes, as UTF-16 does; save it as UTF-8");
  return fail(R"(expected a line of a usage record, such as {{"shader": "mesh", "values": {{"LIT": "1"}}}})");
}

}  // namespace

UsedPermutation UsedPermutation::of(const Shader& shader, uint64_t index) {
  UsedPermutation used{shader.name};
  for (const Axis& axis : shader.axes) used.values[axis.name] = axis.value_in(index).name;
  return used;
}

std::string UsedPermutation::line() const {
  return json_line({{"shader", shader}, {"values", values}}) + '\n';
}

std::string print_usage_record(const UsageRecord& record) {
  std::string text = fmt::format("{}, \"version\": {}}}\n", usage_opening, format_version);
  for (const UsedPermutation& each : record) text += each.line();
  return text;
}

std::expected<void, Diagnostic> parse_usage_record(std::string_view text, const Path& file,
                                                   UsageRecord& record) {
  if (text.empty())
    return std::unexpected(
        Diagnostic{.file = file, .message = "the file is empty, and a usage record never is"});
  const std::string lines = with_lf_line_ends(without_bom(text));
  uint32_t number = 0;
  for (const std::string_view line : split(lines, '\n')) {
    ++number;
    if (line.find_first_not_of(" \t") == line.npos) continue;
    if (const Result<void> parsed = parse_line(line, record); !parsed)
      return std::unexpected(Diagnostic{.file = file, .line = number, .message = parsed.error().message});
  }
  return {};
}

}  // namespace baker::config
