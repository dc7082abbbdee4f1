#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// The positions in `Module::functions` of those that an entry point or an export can reach, each after
/// those that it calls or names. In a recursive module, which no shader may be, some come too early.
std::vector<size_t> callees_first(const Module& module);

}  // namespace baker::ir
