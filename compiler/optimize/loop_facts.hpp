// What unrolling and unswitching need to know of a function's loops.
#pragma once

#include "compiler/optimize/trip_count.hpp"

namespace baker::ir {

inline constexpr uint32_t unroll_hint = 0x1;
inline constexpr uint32_t dont_unroll_hint = 0x2;

/// The control mask of the loop's merge instruction.
uint32_t& hints_of(const Module& module, const Cfg& cfg, CfgPlace header);

/// Such a loop keeps its form, which must not depend on what else the shader does.
bool feeds_invariant_output(const Module& module, const Cfg& cfg, CfgPlace header);

}  // namespace baker::ir
