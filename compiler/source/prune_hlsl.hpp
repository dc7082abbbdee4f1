#pragma once

#include "compiler/source/prune.hpp"

namespace baker::source {

/// The functions of preprocessed HLSL that `entry` cannot reach and that cannot change what dxc makes of it,
/// in order.
std::vector<TokenRange> find_dead_hlsl_functions(Tokens tokens, std::string_view entry);

}  // namespace baker::source
