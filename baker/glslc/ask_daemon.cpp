#include "baker/glslc/ask_daemon.hpp"

#include <filesystem>

#include "baker/glslc/shortcut.hpp"
#include "support/messages.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::glslc {
namespace {

namespace fs = std::filesystem;

/// After this long, a daemon is stopped or swamped, and a cold compiler is quicker.
constexpr std::chrono::seconds patience_for_a_thread(2);
constexpr std::chrono::minutes patience_for_an_answer(3);

std::optional<Compiled> ask(const Descriptor& daemon, const Request& request) {
  const int socket = daemon.number();
  if (!daemon || !has_news(socket, patience_for_a_thread) || !receive_message(socket)) return std::nullopt;
  if (!send_message(socket, serialize(request)) || !has_news(socket, patience_for_an_answer))
    return std::nullopt;
  Result<Compiled> compiled = deserialize<Compiled>(receive_message(socket).value_or(""));
  // In a sandbox, the same paths may lead to other files than the daemon's.
  return compiled && compiled->is_current() ? std::optional(std::move(*compiled)) : std::nullopt;
}

}  // namespace

std::string socket_folder() {
  const std::optional<std::string> runtime = user_runtime_folder();
  return runtime ? *runtime + "/shader-baker/workers" : "";
}

std::optional<Compiled> answer_without_compiler(const Task& task, cache::Cache& cache,
                                                const std::string& baker) {
  const std::optional<Hash> shortcut = shortcut_for(task, baker);
  if (std::optional<Compiled> known = shortcut ? take_shortcut(cache, *shortcut) : std::nullopt) return known;
  if (task.mode > Mode::assemble || !task.is_self_contained() || cache.faults() != 0) return std::nullopt;

  const std::string folder = socket_folder();
  const std::string prefix = program_name(baker).hex();
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != end(at); at.increment(error)) {
    const std::string name = at->path().filename();
    if (!name.starts_with(prefix)) continue;
    if (auto compiled = ask(connect_locally(folder, name),
                            {task, fs::path(task.folder) / cache.path(), shortcut, settings_hash()}))
      return compiled;
  }
  return std::nullopt;
}

}  // namespace baker::glslc
