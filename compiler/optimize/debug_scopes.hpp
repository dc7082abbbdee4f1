// Carries the scopes and variables of NonSemantic.Shader.DebugInfo through inlining and legalization.
//
// DebugScope and DebugLine hold for the instructions after them in their block, which is no longer true once
// a pass splits, merges or copies blocks. So they are detached before the passes, and remembered by each
// instruction's `location`, which every pass preserves. Afterwards they are written again where they change.
//
// A DebugDeclare stays in the code. The passes treat it as an unknown use of its variable, so the variable
// stays in memory with all its stores. Variables that hold textures, samplers or buffers lose theirs, since
// legalization must remove them. The cost is linear in the size of the code.
#pragma once

#include <map>

#include "compiler/backend.hpp"
#include "compiler/ir/module.hpp"

namespace baker::ir {

/// Whether the module has scopes and the options ask for debug information without optimization.
bool keeps_debug_scopes(const Module& module, const BackendOptions& options);

/// Removes what ties the debugger's variables to the code, so that the passes can promote them all. Returns
/// whether it removed anything.
bool remove_debug_variables(Module& module);

class DebugScopes {
 public:
  void detach(Module& module);
  /// The blocks must be in their final order. Does nothing if `detach` was not called.
  void attach(Module& module) const;

 private:
  class Writer;

  /// The operands of the DebugScope and the DebugLine that hold for an instruction. Either may be empty.
  struct ScopeAndLine {
    std::vector<Id> scope;
    std::vector<Id> line;
  };

  void detach_from(Module& module, const Function& function);

  Id unit_ = Id::none;
  std::map<uint32_t, ScopeAndLine> by_location_;
  std::map<Id, Id> debug_functions_;  ///< The DebugFunction of each OpFunction.
  std::vector<Id> debug_globals_;     ///< DebugGlobalVariables, which must not keep an unused resource alive.
};

}  // namespace baker::ir
