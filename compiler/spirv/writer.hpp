#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// Ids are numbered densely in the order they are first written, so the bytes depend on the order of the
/// module's lists and never on its ids. Of the types and constants outside `globals`, only those in use
/// appear.
std::vector<uint32_t> write_module(const Module& module);

}  // namespace baker::ir
