// Names the generated structs. A name with several layouts gets suffixes that say who uses which, and none of
// them keeps the plain name, so code that relied on a single layout stops compiling.
#pragma once

#include "baker/output/block_layouts.hpp"
#include "baker/output/header_names.hpp"

namespace baker::output {

struct StructName {
  std::string identifier;
  /// The permutations that the name stands for, a shader in each item, with the user's text quoted. Empty if
  /// the name has only one layout.
  std::set<std::string> users;
};

/// Returns at least one name for each layout, in the order of the layouts. They are claimed in `scope`.
std::vector<std::vector<StructName>> struct_names(std::span<const BlockLayout> layouts, NameScope& scope);

}  // namespace baker::output
