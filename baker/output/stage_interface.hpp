// What two stages of one pipeline must agree on, taken from their reflections.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace baker::output {

struct StageInterface {
  /// A scalar or a vector: a variable, or a column, element or member of one.
  struct Varying {
    std::string name;
    std::string scalar;  ///< Its type's, as "float".
    std::string type;
    uint32_t size = 1;
    bool unused = false;
  };
  /// Location, component, and whether it is per patch.
  using Varyings = std::map<std::tuple<uint32_t, uint32_t, bool>, Varying>;
  /// For each member's name, its type and place in words.
  using Block = std::map<std::string, std::string>;
  struct Resource {
    std::string name;
    std::string type;
    Block members;
  };

  std::string stage;
  bool is_known = false;  ///< False for DXIL, and for SPIR-V that is newer than our grammar.
  Varyings inputs;
  Varyings outputs;
  std::multimap<std::pair<uint32_t, uint32_t>, Resource> resources;  ///< By set and binding.
  Block push_constants;
  uint32_t push_start = 0;  ///< In bytes, like the end.
  uint32_t push_end = 0;
};

StageInterface read_interface(const std::string& reflection);

/// `feeds` says that the outputs of `first` are the inputs of `second`. The results have no place.
std::vector<Diagnostic> mismatches(const StageInterface& first, const StageInterface& second, bool feeds);

}  // namespace baker::output
