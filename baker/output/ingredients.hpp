// What changed between two bakes of a shader, in words for `baker explain`.
#pragma once

#include "baker/engine/project_files.hpp"
#include "config/project.hpp"

namespace baker::output {

/// All that goes into a shader's keys.
struct Ingredients {
  Hash compiler;
  std::vector<std::string> settings;  ///< Its options and defines, as sorted phrases.
  std::vector<engine::KnownFile> inputs;
};

struct Change {
  std::string path;  ///< The input that it is about, if any.
  std::string what;
};

Ingredients ingredients_of(const config::Shader& shader, std::vector<engine::KnownFile> inputs);
std::vector<Change> changes_between(const Ingredients& before, const Ingredients& after);

}  // namespace baker::output
