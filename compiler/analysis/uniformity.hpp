#pragma once

#include "compiler/analysis/effects.hpp"

namespace baker::ir {

/// Whether all invocations of a draw or a dispatch have the same value: one that is made of constants,
/// specialization constants, push constants and uniform blocks. It gives up after a short search.
bool is_uniform(const Module& module, const Effects& effects, Id value);

}  // namespace baker::ir
