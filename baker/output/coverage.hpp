#pragma once

#include <map>
#include <set>
#include <utility>

#include "baker/engine/engine.hpp"

namespace baker::output {

/// Where in an output folder a bake may remove the outputs of shaders that it did not bake. A bake of every
/// shader covers the whole folder, and a bake of all the shaders of a backend covers that backend's folder.
class Coverage {
 public:
  Coverage(const config::Project& project, const std::vector<engine::Selection>& shaders)
      : is_whole_(shaders.size() == project.shaders.size()) {
    std::map<std::string, size_t> counts;
    for (const engine::Selection& each : shaders) ++counts[each.shader->backend];
    for (const auto& [backend, count] : counts) {
      if (std::cmp_equal(count, std::ranges::count(project.shaders, backend, &config::Shader::backend)))
        backends_.insert(backend);
    }
  }

  bool is_whole() const { return is_whole_; }
  /// `id` is that of a shader, which the project may no longer have.
  bool includes(const std::string& id) const {
    return is_whole_ || backends_.contains(id.substr(0, id.find('/')));
  }

 private:
  bool is_whole_;
  std::set<std::string> backends_;
};

}  // namespace baker::output
