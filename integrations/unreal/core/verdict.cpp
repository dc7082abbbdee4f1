#include "verdict.hpp"

#include <algorithm>
#include <map>

#include "generated_includes.hpp"

namespace baker::unreal {
namespace {

std::string real_file(const Paths& paths, const std::string& virtual_file, const std::string& daemon_file) {
  const std::string real = paths.real_of_virtual(virtual_file);
  return !real.empty() || daemon_file.empty() ? real : paths.real_of_daemon(daemon_file);
}

std::string on_one_line(std::string text) {
  for (size_t at = 0; (at = text.find("\n  ", at)) != text.npos;) text.replace(at, 3, "; ");
  return text;
}

std::vector<Message> messages_of(const BakerDiagnostic* first, const Paths& paths) {
  std::vector<Message> messages;
  std::map<std::string, size_t> place_of_note;
  for (const BakerDiagnostic* each = first; each != nullptr; each = each->next) {
    const std::string severity = each->severity;
    const Level level = severity == "error"     ? Level::error
                        : severity == "warning" ? Level::warning
                                                : Level::note;
    const std::string affects = *each->affects != '\0' ? " (" + on_one_line(each->affects) + ')' : "";
    // One missing engine header makes many files not checkable, so equal notes are merged.
    if (level == Level::note && !place_of_note.emplace(each->message, messages.size()).second) {
      messages[place_of_note[each->message]].text += affects;
      continue;
    }
    messages.push_back(
        {level, each->message + affects, real_file(paths, each->virtual_file, each->file), each->line});
  }
  std::stable_sort(messages.begin(), messages.end(),
                   [](const Message& one, const Message& other) { return one.level < other.level; });
  return messages;
}

/// Whether the engine's headers have errors and the project's files have none.
bool fails_only_in_engine(const BakerDiagnostic* first, const Paths& paths) {
  bool found = false;
  for (const BakerDiagnostic* each = first; each != nullptr; each = each->next) {
    if (std::string(each->severity) != "error") continue;
    const bool is_generated = std::string(each->file).find(generated_folder) != std::string::npos;
    if (!is_generated && !paths.real_of_virtual(each->virtual_file).empty()) return false;
    found = found || is_generated || *each->virtual_file != '\0';
  }
  return found;
}

}  // namespace

Verdict verdict_of(const BakerCheck& result, const Paths& paths, const std::set<std::string>& saved) {
  const bool is_in_engine = fails_only_in_engine(result.diagnostics, paths);
  const bool holds_back =
      !is_in_engine && std::any_of(result.failed_inputs, result.failed_inputs + result.failed_input_count,
                                   [&](const char* input) {
                                     return saved.count(identity_of(real_file(paths, input, input))) != 0;
                                   });
  std::string summary = std::to_string(result.passed) + " passed, " + std::to_string(result.failed) +
                        " failed, " + std::to_string(result.not_checkable) + " not checkable";
  if (is_in_engine) summary += "; the errors are in the engine's headers";
  if (holds_back) summary += "; not reloading";
  return {result.failed == 0 ? Outcome::passed : Outcome::failed, !saved.empty() && !holds_back, summary,
          messages_of(result.diagnostics, paths)};
}

Verdict verdict_of(const BakerError& error, const Paths& paths) {
  return {error.kind == BAKER_ERROR_NO_DAEMON ? Outcome::no_daemon : Outcome::failed, false, error.message,
          messages_of(error.diagnostics, paths)};
}

}  // namespace baker::unreal
