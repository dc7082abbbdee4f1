#include "support/system.hpp"

#include <fcntl.h>
#include <io.h>
#include <winsock2.h>

#include <bit>
#include <cstdio>
#include <cstdlib>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/windows/win32.hpp"

namespace baker {
namespace {

std::optional<Path> user_folder(const char* variable) {
  const Path folder = environment(variable);
  return folder.is_absolute() ? std::optional(folder) : std::nullopt;
}

/// Empty unless the stream goes to a console.
std::optional<DWORD> console_mode(DWORD stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(stream), &mode) ? std::optional(mode) : std::nullopt;
}

}  // namespace

void set_up_standard_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  if (console_mode(STD_OUTPUT_HANDLE) || console_mode(STD_ERROR_HANDLE)) {
    static const UINT code_page = ::GetConsoleOutputCP();  // The console outlives this process.
    if (code_page != CP_UTF8 && ::SetConsoleOutputCP(CP_UTF8))
      std::atexit([] {
        std::fflush(stdout);
        ::SetConsoleOutputCP(code_page);
      });
  }
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (const std::optional<DWORD> mode = console_mode(stream))
      ::SetConsoleMode(::GetStdHandle(stream), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

unsigned core_count() {
  DWORD_PTR allowed = 0, all = 0;
  // A mask covers one processor group, of at most 64.
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all) && allowed != all)
    return std::popcount(allowed);
  return ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

Path own_program() {
  static const Path path = win32::text_from(
      [](wchar_t* buffer, DWORD size) { return ::GetModuleFileNameW(nullptr, buffer, size); });
  return path;
}

Path beside_own_program(const char* name) {
  return canonical_path(own_program()).parent() / (std::string(name) + ".exe");
}

std::vector<Path> loaded_files() { return {own_program()}; }

const char* const library_path_variable = "";

std::vector<Path> library_folders() {
  std::vector<Path> folders{win32::text_from(::GetSystemDirectoryW),
                            win32::text_from(::GetWindowsDirectoryW)};
  for (const Path& place : places_on_path("any.exe")) folders.push_back(place.parent());
  return folders;
}

std::string library_file_name(const char* name) { return std::string(name) + ".dll"; }

std::string environment(const char* name) {
  return win32::text_from([wide = win32::to_utf16(name)](wchar_t* buffer, DWORD size) {
    return ::GetEnvironmentVariableW(wide.c_str(), buffer, size);
  });
}

void set_environment(const char* name, const std::string& value) {
  ::SetEnvironmentVariableW(win32::to_utf16(name).c_str(), win32::to_utf16(value).c_str());
}

std::optional<Path> user_home_folder() { return user_folder("USERPROFILE"); }
std::optional<Path> user_cache_folder() { return user_folder("LOCALAPPDATA"); }
std::optional<Path> user_settings_folder() { return user_folder("APPDATA"); }
std::optional<Path> user_runtime_folder() { return user_cache_folder(); }

std::optional<unsigned> terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if ((console_mode(STD_ERROR_HANDLE).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0 ||
      !::GetConsoleScreenBufferInfo(::GetStdHandle(STD_ERROR_HANDLE), &screen))
    return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool prints_to_terminal() { return console_mode(STD_OUTPUT_HANDLE).has_value(); }

size_t raise_open_file_limit() { return size_t{1} << 24; }

/// That is the default here. SO_REUSEADDR would let two daemons have one port.
void claim_port(NativeSocket /*socket*/) {}

bool has_hung_up(NativeSocket socket) {
  WSAPOLLFD watched{.fd = socket, .events = POLLRDNORM};
  char byte = 0;
  return ::WSAPoll(&watched, 1, 0) > 0 &&
         ((watched.revents & (POLLHUP | POLLERR)) != 0 || ::recv(socket, &byte, 1, MSG_PEEK) <= 0);
}

}  // namespace baker
