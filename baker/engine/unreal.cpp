#include "baker/engine/unreal.hpp"

#include <algorithm>

namespace baker::engine {
namespace {

constexpr std::string_view missing_include = "'#include' : Cannot find or open include file \"";
constexpr std::string_view label = "not checkable: ";

}  // namespace

bool recast_as_not_checkable(std::vector<Diagnostic>& messages) {
  const auto first = std::ranges::find(messages, Severity::error, &Diagnostic::severity);
  if (first == messages.end() || !first->message.starts_with(missing_include) ||
      !first->message.ends_with('"'))
    return false;
  const std::string header =
      first->message.substr(missing_include.size(), first->message.size() - missing_include.size() - 1);
  if (!header.starts_with("/Engine/") && !header.starts_with("/Platform/")) return false;
  first->message = fmt::format("{}it includes {}, which only the engine can supply", label, header);
  messages.erase(first + 1, messages.end());
  return true;
}

std::vector<Problem> excuse_not_checkable(std::vector<Problem> problems) {
  for (Problem& each : problems) {
    if (each.diagnostic.message.starts_with(label)) each.diagnostic.severity = Severity::note;
  }
  return problems;
}

std::string check_members_json(const Counts& counts, std::span<const Problem> problems) {
  return fmt::format(
      R"("permutations": {}, "compiled": {}, "passed": {}, "failed": {}, "not_checkable": {}, "diagnostics": {})",
      counts.permutations, counts.compiled, counts.permutations - counts.failed,
      counts.failed - counts.not_checkable, counts.not_checkable, to_json(problems));
}

}  // namespace baker::engine
