// The integer expressions of `#if` and `#line`: 32 bits, signed, with no `?:`, as in glslang.
#pragma once

#include "compiler/source/context.hpp"

namespace baker::source {

/// Evaluates the longest expression at the start of `tokens`, whose macros are expanded, and removes it.
int32_t evaluate(Tokens& tokens, Context& context);

}  // namespace baker::source
