// From the daemon's answer to what the editor shows, and whether it reloads.
#pragma once

#include <baker/client.h>

#include <set>

#include "paths.hpp"

namespace baker::unreal {

enum class Level { error, warning, note };

struct Message {
  Level level = Level::error;
  std::string text;
  std::string file;  ///< As the editor can open it, or empty.
  uint32_t line = 0;
};

/// Their numbers are the exit status of the commandlet.
enum class Outcome { passed, failed, no_daemon };

struct Verdict {
  Outcome outcome = Outcome::no_daemon;  ///< What is not checkable does not fail.
  bool reloads = false;
  std::string summary;
  std::vector<Message> messages;  ///< Errors first.
};

/// `saved` has the `identity_of` each file that was saved since the last reload. A failure holds the reload
/// back only if its shader reads one of them: our compiler is not Unreal's, and may refuse what it takes.
/// Nor does it if only the engine's headers have errors, which no edit of the project may mend.
Verdict verdict_of(const BakerCheck& result, const Paths& paths, const std::set<std::string>& saved);
Verdict verdict_of(const BakerError& error, const Paths& paths);

}  // namespace baker::unreal
