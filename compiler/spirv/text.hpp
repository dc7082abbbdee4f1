// The IR's text form is SPIR-V assembly, which its readers already know and every tool accepts.
#pragma once

#include "compiler/ir/module.hpp"
#include "support/result.hpp"

namespace baker::ir {

/// Works between any two passes: the module need not be valid SPIR-V.
std::string to_text(const Module& module);
Result<Module> parse_text(std::string_view text);

}  // namespace baker::ir
