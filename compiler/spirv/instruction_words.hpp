// A look at a module's instructions without reading it into the IR.
#pragma once

#include <span>
#include <vector>

#include "compiler/spirv/grammar.hpp"

namespace baker::ir {

/// Each has at least one word. They end at the first whose length is impossible.
inline std::vector<std::span<const uint32_t>> instructions_in(std::span<const uint32_t> module) {
  std::vector<std::span<const uint32_t>> instructions;
  for (size_t at = spirv_header_words; at < module.size();) {
    const size_t length = module[at] >> 16;
    if (length == 0 || length > module.size() - at) break;
    instructions.push_back(module.subspan(at, length));
    at += length;
  }
  return instructions;
}

inline Op opcode_of(std::span<const uint32_t> instruction) {
  return static_cast<Op>(instruction[0] & 0xFFFF);
}

}  // namespace baker::ir
