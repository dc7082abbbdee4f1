#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// What a module's float controls, its decorations and the user's options allow to be done to float arithmetic.
class FloatRules {
 public:
  FloatRules(const Module& module, bool fast_math) : module_(module), fast_math_(fast_math) {}

  const Module& module_;
  bool fast_math_;
};

}  // namespace baker::ir
