// What the commands share: exit statuses, flags, and the form of an error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "baker/cli/arguments.hpp"
#include "baker/cli/message_flags.hpp"
#include "support/result.hpp"

namespace baker::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;  ///< A shader or an operation failed.
inline constexpr int exit_usage = 2;   ///< A wrong call or manifest.

/// Prints `baker: error: ...` and returns `status`.
int report(const Error& error, int status = exit_failed);
void print_warning(const std::string& message);

/// "1 shader", "2 shaders".
std::string counted(uint64_t count, const char* noun);

/// `--backend`, for a command that works on any number of backends.
void declare_backends(Arguments& arguments, std::vector<std::string>& backends);
/// The same for a command that is about one permutation.
void declare_backend(Arguments& arguments, std::string& backend);

/// Commands take all of these, so that a script can pass one set to each.
struct CommonFlags {
  /// The help lists only those that the command heeds. With none named, it heeds all.
  explicit CommonFlags(Arguments& arguments, std::initializer_list<std::string_view> heeded = {});
  CommonFlags(const CommonFlags&) = delete;  // `arguments` points at the members.

  /// `-j`, or every core that this process may use.
  unsigned threads() const;

  MessageFlags messages;
  std::string manifest = "baker.yaml";
  std::string profile;  ///< As in `config::LoadSettings`.
  std::vector<std::string> defines;
  std::vector<std::string> usage_records;
  std::string cache;  ///< Empty unless `--cache` was given.
  bool no_cache = false;
  std::optional<uint32_t> jobs;
  std::optional<uint32_t> job_seconds;
  std::optional<uint32_t> job_mebibytes;
  bool json = false;
  bool strict = false;
  std::optional<uint32_t> front_end;  ///< A position in `front_end_names`.
};

/// After parsing: whether any flag was given that makes sense only with a manifest.
bool names_project(const CommonFlags& flags, const Arguments& arguments);

}  // namespace baker::cli
