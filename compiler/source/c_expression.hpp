// The integer expressions of `#if` as C has them, and so dxc: 64 bits, signed or unsigned, with `?:`.
#pragma once

#include "compiler/source/context.hpp"

namespace baker::source {

/// `tokens` are the whole expression, with its macros expanded.
bool holds_in_c(Tokens tokens, Context& context);

}  // namespace baker::source
