// Small facts about the machine and this process.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/descriptor.hpp"
#include "support/result.hpp"

namespace baker {

/// The cores that this process may run on.
unsigned core_count();

/// Opens the running program, even after its file has been replaced.
inline constexpr const char* own_program = "/proc/self/exe";

/// A file in the running program's own folder.
std::string beside_own_program(const char* name);

/// The paths of the running program and of each library that it has loaded.
std::vector<std::string> loaded_files();

/// Empty when the variable is not set.
std::string environment(const char* name);

/// Where programs keep this user's caches. Empty for a user without a home.
std::optional<std::string> user_cache_folder();
std::optional<std::string> user_settings_folder();
/// Where this user's running programs leave notes for each other.
std::optional<std::string> user_runtime_folder();

/// The width of the terminal that standard error goes to, if it is one that can redraw a line.
std::optional<unsigned> terminal_columns();

bool prints_to_terminal();

/// Raises the limit on open files and sockets as far as it may, and returns it.
size_t raise_descriptor_limit();

/// From now on the first Ctrl-C or SIGTERM only makes `interrupted` true. A second one ends the process.
void catch_interruption();
bool interrupted();
/// Ends the process as the caught signal would have, so that a shell or a build tool stops too.
[[noreturn]] void die_of_interruption();

/// Waits until no other process holds the folder, and holds it while the descriptor is open.
/// `before_waiting` is called if one does.
Result<Descriptor> lock_folder(const std::string& path, const std::function<void()>& before_waiting = {});

}  // namespace baker
