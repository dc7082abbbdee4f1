#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "support/descriptor.hpp"

namespace baker {
namespace {

constexpr std::string_view unfinished_extension = ".baker-tmp";

std::unexpected<Error> cannot(const char* action, const std::string& path, int error) {
  return fail("cannot {} {}: {}", action, path, std::generic_category().message(error));
}

/// Returns 0 or an errno value.
int write_and_close(int file, std::string_view content) {
  int error = 0;
  while (!content.empty() && error == 0) {
    const ssize_t count = ::write(file, content.data(), content.size());
    if (count >= 0)
      content.remove_prefix(count);
    else if (errno != EINTR)
      error = errno;
  }
  if (::close(file) != 0 && error == 0) error = errno;
  return error;
}

/// Where links lead, even to a file that is not there yet. One such as /dev/stdout is itself the destination.
std::string end_of_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int count = 0;
       count < most_links && !path.native().starts_with("/dev/") && !path.native().starts_with("/proc/");
       ++count) {
    std::error_code no_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

Result<std::string> read_to_end(int file, const std::string& name, size_t limit) {
  struct stat status{};
  const bool is_sized = ::fstat(file, &status) == 0 && S_ISREG(status.st_mode);
  std::string content;
  char buffer[1 << 16];
  for (size_t size = is_sized ? status.st_size : 0; size <= limit; size = content.size()) {
    content.reserve(size);
    const ssize_t count = ::read(file, buffer, sizeof buffer);
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) return cannot("read", name, errno);
    if (count > 0) content.append(buffer, count);
  }
  return fail("{} is larger than the limit of {} MiB", name, limit >> 20);
}

}  // namespace

Result<std::string> read_file(const std::string& path, size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return cannot("read", path, errno);
  return read_to_end(file.number(), path, limit);
}

Result<std::string> read_standard_input(size_t limit) {
  return read_to_end(STDIN_FILENO, "standard input", limit);
}

Result<void> replace_file(const std::string& path, std::string_view content, Link link) {
  const std::string target = link == Link::follow ? end_of_links(path) : path;
  // A rename would put a plain file in the place of /dev/null, of a pipe or of a link such as /dev/stdout.
  struct stat status{};
  const bool exists = (link == Link::follow ? ::lstat : ::stat)(target.c_str(), &status) == 0;
  const bool in_place = exists && !S_ISREG(status.st_mode);
  const std::string written =
      in_place ? target : fmt::format("{}.{}{}", target, ::gettid(), unfinished_extension);
  const int file = ::open(written.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return cannot("write", path, errno);
  int error = write_and_close(file, content);
  if (!in_place) {
    if (error == 0 && std::rename(written.c_str(), target.c_str()) != 0) error = errno;
    if (error != 0) ::unlink(written.c_str());
  }
  if (error != 0) return cannot("write", path, error);
  return {};
}

Result<void> write_file_or_print(const std::string& path, std::string_view content) {
  if (path != "-") return replace_file(path, content);
  if (std::fwrite(content.data(), 1, content.size(), stdout) == content.size()) return {};
  return fail("cannot write to standard output");
}

void remove_unfinished_files(const std::string& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end; each != end; each.increment(error)) {
    if (each->path().extension() == unfinished_extension) ::unlink(each->path().c_str());
  }
}

Result<TemporaryFolder> TemporaryFolder::make() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "baker-XXXXXX";
  if (error) return cannot("find", "the folder for temporary files", error.value());
  if (::mkdtemp(path.data()) == nullptr) return cannot("make", path, errno);
  return TemporaryFolder(std::filesystem::absolute(path));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace baker
