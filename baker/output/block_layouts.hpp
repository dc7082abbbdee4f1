// The distinct layouts of a project's uniform blocks and push-constant blocks, and of the structs in them.
#pragma once

#include <set>

#include "compiler/reflect/reflection.hpp"
#include "config/project.hpp"

namespace baker::output {

/// Permutations of one shader that have the same reflection.
struct ReflectedPermutations {
  const config::Shader* shader = nullptr;
  std::vector<uint64_t> indices;
  Reflection reflection;
};

/// A dimension of an array. The stride is in bytes.
struct Extent {
  uint64_t length = 0;
  uint64_t stride = 0;

  auto operator<=>(const Extent&) const = default;
};

struct BlockMember {
  uint64_t offset = 0;
  std::string name;
  std::string type;              ///< As in a reflection, except that a bool is a `uint`.
  std::optional<size_t> nested;  ///< For a struct, the position of its layout.
  std::vector<Extent> array;     ///< Outermost first.
  uint64_t matrix_stride = 0;
  bool row_major = false;
  uint64_t opaque_size = 0;  ///< The size of an "opaque" member, whose type does not tell it.

  auto operator<=>(const BlockMember&) const = default;
};

struct LayoutUse {
  const ReflectedPermutations* permutations = nullptr;
  std::string variable;  ///< The name of the block's variable. The struct is that block, or is inside it.
};

struct BlockLayout {
  std::string name;                  ///< Without the prefixes that dxc adds.
  std::vector<BlockMember> members;  ///< By ascending offset, and never empty.
  std::vector<LayoutUse> uses;
  std::set<std::string> specialized;  ///< The members whose length depends on a specialization constant.
  bool is_uniform_block = false;
  uint64_t push_offset = 0;
  uint64_t push_size = 0;  ///< Zero unless it is a push-constant block.
};

/// Structs with the same name and the same members share a layout. A layout comes after those that it
/// contains. The result points into `reflections`.
std::vector<BlockLayout> block_layouts(std::span<const ReflectedPermutations> reflections);

}  // namespace baker::output
