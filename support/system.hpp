// Small facts about the machine and this process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/path.hpp"

namespace baker {

/// Each `main` starts with it. On Windows, the standard streams then carry bytes unchanged, and a console
/// takes colours.
void set_up_standard_streams();

/// The number of cores that this process may run on.
unsigned core_count();

/// A path that opens the running program. On Linux it does so even after the file has been replaced.
Path own_program();

/// The path of a program in the running program's folder. `name` has no extension.
Path beside_own_program(const char* name);

/// The paths of the running program and of each library that it has loaded, but for those that are part of
/// Windows or macOS.
std::vector<Path> loaded_files();

/// The variable that adds to the loader's search path for shared libraries, and the folders on that path.
/// The variable is empty on Windows, where the loader uses PATH.
extern const char* const library_path_variable;
std::vector<Path> library_folders();
/// "libz.so", "libz.dylib" or "z.dll" for "z".
std::string library_file_name(const char* name);

/// Empty when the variable is not set.
std::string environment(const char* name);
/// For this process and those that it starts. Call it before there are threads.
void set_environment(const char* name, const std::string& value);

/// These are empty for a user without a home.
std::optional<Path> user_home_folder();
std::optional<Path> user_cache_folder();
std::optional<Path> user_settings_folder();
/// Where this user's running programs put their sockets and address files.
std::optional<Path> user_runtime_folder();

/// The width of the terminal that standard error goes to, if it is one that can redraw a line.
std::optional<unsigned> terminal_columns();

/// Whether standard output is a terminal.
bool prints_to_terminal();

/// Raises the limit on open files and sockets as far as it may, and returns it.
size_t raise_open_file_limit();

/// What Asio's `native_handle` returns, on any system.
using NativeSocket = std::uintptr_t;
/// For a socket that is about to listen: it can take a port that was just in use, but not one that is.
void claim_port(NativeSocket socket);
/// Whether the other end of a socket has closed. It never waits.
bool has_hung_up(NativeSocket socket);

}  // namespace baker
