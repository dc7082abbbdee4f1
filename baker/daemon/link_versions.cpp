#include "baker/daemon/link_versions.hpp"

#include <algorithm>

namespace baker::daemon {

uint64_t LinkVersions::version_of(const ProjectPointer& project, uint32_t link_set,
                                  const engine::Dependencies& dependencies) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(project_, project) != project) latest_.clear();
  Version& version = latest_[link_set];
  const auto differs = [&](const engine::FileDependency& file) {
    const auto known = version.files.find(file.path);
    return known != version.files.end() && !known->second.has_content_of(file.state);
  };
  if (version.number == 0 || std::ranges::any_of(dependencies.files, differs)) version = {++count_};
  for (const engine::FileDependency& file : dependencies.files)
    version.files.try_emplace(file.path, file.state);
  return version.number;
}

}  // namespace baker::daemon
