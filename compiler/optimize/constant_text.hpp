#pragma once

#include "compiler/ir/module.hpp"
#include "support/result.hpp"

namespace baker::ir {

/// The bits of a value as GLSL spells it. An error says what the type takes.
Result<uint64_t> parse_constant(std::string_view text, TypeFacts type);

}  // namespace baker::ir
