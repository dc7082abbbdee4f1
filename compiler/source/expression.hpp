// The integer expressions of `#if` and `#line`: 32 bits, signed, with no `?:`, as in glslang.
#pragma once

#include "compiler/source/context.hpp"

namespace baker::source {

/// The precedence of a binary operator, which is the same in GLSL and in C. A higher one binds tighter. It is
/// zero for any other token.
int precedence_of(const Token& token);

/// Evaluates the longest expression at the start of `tokens`, whose macros are expanded, and removes it.
int32_t evaluate(Tokens& tokens, Context& context);

}  // namespace baker::source
