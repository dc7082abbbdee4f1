// The files that a shader's results were made from.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "baker/engine/project_files.hpp"
#include "config/project.hpp"

namespace baker::daemon {

class SeenFiles {
 public:
  enum class News : uint8_t { none, more_files, other_content };

  News add(std::span<const engine::KnownFile> files);
  std::vector<engine::KnownFile> list() const;

  /// The line that a message points at, from one of these files only: `#line` can name any other.
  std::optional<std::string> source_line(const config::Project& project, const Diagnostic& message) const;

 private:
  std::map<std::string, engine::KnownFile> files_;
};

}  // namespace baker::daemon
