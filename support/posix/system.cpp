#include "support/system.hpp"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "support/files.hpp"
#include "support/posix/kernel.hpp"

namespace baker {
namespace {

std::optional<Path> user_folder(const char* variable, const char* below_home) {
  if (Path folder = environment(variable); folder.is_absolute()) return folder;
  const std::optional<Path> home = user_home_folder();
  return home ? std::optional(*home / below_home) : std::nullopt;
}

}  // namespace

void set_up_standard_streams() {}

Path beside_own_program(const char* name) { return posix::own_file().parent() / name; }

std::vector<Path> library_folders() {
  std::vector<Path> folders;
  std::istringstream chosen(environment(library_path_variable));
  for (std::string folder; std::getline(chosen, folder, ':');) folders.push_back(absolute_path(folder));
  // The C library's folder is the distribution's, such as /usr/lib/x86_64-linux-gnu.
  for (const Path& library : loaded_files()) {
    if (library.filename().starts_with("libc.so")) folders.push_back(library.parent());
  }
  folders.insert(folders.end(), {"/usr/local/lib", "/usr/lib"});
  return folders;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void set_environment(const char* name, const std::string& value) { ::setenv(name, value.c_str(), 1); }

std::optional<Path> user_home_folder() {
  const Path home = environment("HOME");
  return home.empty() ? std::nullopt : std::optional(home);
}

std::optional<Path> user_cache_folder() { return user_folder("XDG_CACHE_HOME", posix::cache_below_home); }
std::optional<Path> user_settings_folder() {
  return user_folder("XDG_CONFIG_HOME", posix::settings_below_home);
}

std::optional<Path> user_runtime_folder() {
  const Path folder = environment("XDG_RUNTIME_DIR");
  return folder.is_absolute() ? folder : user_cache_folder();
}

std::optional<unsigned> terminal_columns() {
  winsize size{};
  if (environment("TERM") == "dumb" || ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col != 0 ? size.ws_col : 80;
}

bool prints_to_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

size_t raise_open_file_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  // macOS calls its hard limit infinite, and refuses that value.
  const rlimit raised{
      limit.rlim_max == RLIM_INFINITY ? std::max<rlim_t>(limit.rlim_cur, 10240) : limit.rlim_max,
      limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

void claim_port(NativeSocket socket) {
  const int yes = 1;
  ::setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

}  // namespace baker
