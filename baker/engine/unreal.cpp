#include "baker/engine/unreal.hpp"

#include <algorithm>

#include "compiler/source_text.hpp"

namespace baker::engine {
namespace {

constexpr std::string_view label = "not checkable: ";

}  // namespace

bool recast_as_not_checkable(std::vector<Diagnostic>& messages) {
  const auto first = std::ranges::find(messages, Severity::error, &Diagnostic::severity);
  const std::string start = fmt::format("'#include' : {}\"", missing_include);
  if (first == messages.end() || !first->message.starts_with(start) || !first->message.ends_with('"'))
    return false;
  const std::string header = first->message.substr(start.size(), first->message.size() - start.size() - 1);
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

}  // namespace baker::engine
