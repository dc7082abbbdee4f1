// Reads sources for the preprocessor, and remembers what it saw.
#pragma once

#include <mutex>
#include <span>

#include "baker/engine/dependencies.hpp"
#include "compiler/source/request.hpp"

namespace baker::engine {

using SummaryPointer = std::shared_ptr<const SourceSummary>;

class ProjectFiles : public FileProvider {
 public:
  explicit ProjectFiles(Path root) : root_(std::move(root)) {}

  Result<std::optional<FileContent>> read(const std::string& path) override;
  std::optional<std::string> in_other_case(const std::string& path) override;
  std::string folder() const override { return root_; }
  std::vector<std::string> names_in(const std::string& folder) override;

  /// All that these summaries were made from. Null ones are skipped. Any thread may call this.
  Dependencies dependencies_of(std::span<const SummaryPointer> summaries) const;

 protected:
  const Path root_;

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::string, FileState> states_;
};

/// Adds what the search for an external compiler, and its identity, depend on.
void add_dependencies(const ExternalCompiler& compiler, Dependencies& dependencies);

}  // namespace baker::engine
