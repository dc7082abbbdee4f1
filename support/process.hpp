// Running other programs. No shell is involved, so each word reaches the program as it is.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/result.hpp"

namespace baker {

struct Finished {
  int status = 0;      ///< The exit status, or 128 plus the signal.
  std::string output;  ///< Standard output and standard error, as they came.
};

/// `words[0]` is a path. The program runs in `folder`, and is ended if this process is.
Result<Finished> run_program(std::span<const std::string> words, std::chrono::seconds time_limit,
                             const std::string& folder = ".");

/// Becomes that program. It returns only if that fails.
Error replace_process(std::span<const std::string> words);

/// The absolute paths at which a shell would look for `name`, in order.
std::vector<std::string> places_on_path(const std::string& name);
std::optional<std::string> find_on_path(const std::string& name);

}  // namespace baker
