// Chooses the C types, array lengths and sizes that put each member of a block where the shader reads it.
#pragma once

#include "baker/output/block_layouts.hpp"

namespace baker::output {

struct HostMember {
  const BlockMember* source = nullptr;
  std::string_view scalar;  ///< A C type. Empty for a struct, which `source->nested` gives.
  std::vector<uint64_t> lengths;
  uint64_t offset = 0;
  uint64_t size = 0;             ///< Zero for a member that cannot be declared, such as a runtime array.
  uint64_t element_padding = 0;  ///< The bytes after each struct of an array whose stride exceeds its size.
  /// HLSL puts a member in the padding after an array's last element, which is then declared on its own.
  bool is_last_element = false;
};

struct HostStruct {
  std::vector<HostMember> members;  ///< By ascending offset. They do not overlap.
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool is_packed = false;  ///< The alignment is lower than a member's, so it needs `#pragma pack`.
};

/// Returns a struct for each layout, in the same order. The result points into `layouts`.
std::vector<HostStruct> host_structs(std::span<const BlockLayout> layouts);

}  // namespace baker::output
