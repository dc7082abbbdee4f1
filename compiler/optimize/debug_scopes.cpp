#include "compiler/optimize/debug_scopes.hpp"

#include <algorithm>

#include "compiler/ir/types.hpp"
#include "compiler/spirv/debug_info.hpp"

namespace baker::ir {
namespace {

// Positions among the operands, which start with the instruction set.
constexpr uint32_t declared_variable = 2;  // Of DebugDeclare, and the value of DebugValue.
constexpr uint32_t global_variable = 8;    // Of DebugGlobalVariable.
constexpr uint32_t parent_scope = 4;       // Of DebugLexicalBlock.
constexpr uint32_t function_line = 4;      // Of DebugFunction.

std::vector<Id> operands_after_set(const Instruction& instruction) {
  return {instruction.operands.begin() + 1, instruction.operands.end()};
}

/// Whether a value, or a local or private variable, is one that legalization has no need to remove.
bool is_plain_data(const Module& module, Id id) {
  const Id pointee = pointee_type(module, id);
  if (pointee == Id::none) return !module.facts_of_value(id).holds_handle;
  const StorageClass storage = storage_of(module, id);
  return (storage == StorageClass::Function || storage == StorageClass::Private) &&
         !module.facts(pointee).holds_handle;
}

Id function_of_scope(const Module& module, Id scope) {
  while (debug_op_of(module, scope) == DebugOp::lexical_block && module[scope].op == Op::ExtInst)
    scope = module[scope].operands[parent_scope];
  return scope;
}

bool is_merge(Op op) { return op == Op::LoopMerge || op == Op::SelectionMerge; }

}  // namespace

bool keeps_debug_scopes(const Module& module, const BackendOptions& options) {
  return options.debug && options.optimize == Optimize::none && find_compilation_unit(module) != Id::none;
}

bool remove_debug_variables(Module& module) {
  bool changed = std::erase_if(module.globals, [&](Id id) {
                   return debug_op_of(module, id) == DebugOp::global_variable;
                 }) != 0;
  for (const Function& function : module.functions) {
    for_each_instruction(module, function, [&](Id id, const Instruction&) {
      const std::optional<DebugOp> op = debug_op_of(module, id);
      if (op != DebugOp::declare && op != DebugOp::value) return;
      module.erase(id);
      changed = true;
    });
  }
  return changed;
}

void DebugScopes::detach(Module& module) {
  unit_ = find_compilation_unit(module);
  std::erase_if(module.globals, [&](Id id) {
    if (debug_op_of(module, id) != DebugOp::global_variable) return false;
    const Id variable = module[id].operands[global_variable];
    if (module[variable].op != Op::Variable || is_plain_data(module, variable)) return false;
    debug_globals_.push_back(id);
    return true;
  });
  for (const Function& function : module.functions) {
    for_each_instruction(module, function, [&](Id id, const Instruction& instruction) {
      if (debug_op_of(module, id) != DebugOp::function_definition) return;
      debug_functions_[function.id] = instruction.operands[1];
      module.erase(id);
    });
  }
  for (const Function& function : module.functions) detach_from(module, function);
}

void DebugScopes::detach_from(Module& module, const Function& function) {
  ScopeAndLine current;
  if (debug_functions_.contains(function.id)) current.scope = {debug_functions_[function.id]};
  SourceLocation place;
  uint32_t location = 0;  // It is 0 until an instruction needs one for `current`.
  for_each_instruction(module, function, [&](Id id, Instruction& instruction) {
    const std::optional<DebugOp> op = debug_op_of(module, id);
    if (op == DebugOp::scope || op == DebugOp::line) {
      (op == DebugOp::scope ? current.scope : current.line) = operands_after_set(instruction);
      if (op == DebugOp::line) place = location_of_debug_line(module, id);
      location = 0;
      return module.erase(id);
    }
    const bool names_variable = op == DebugOp::declare || op == DebugOp::value;
    if (op && (!names_variable || !is_plain_data(module, instruction.operands[declared_variable])))
      return module.erase(id);
    if (location == 0) {
      location = static_cast<uint32_t>(module.locations.size());
      module.locations.push_back(place);
      by_location_[location] = current;
    }
    instruction.location = location;
    // Inlining removes the call, so a marker before it remembers the callee and the caller's place.
    if (instruction.op == Op::FunctionCall && debug_functions_.contains(instruction.operands[0])) {
      const Id marker = add_debug_instruction(module, unit_, DebugOp::function_definition,
                                              {debug_functions_[instruction.operands[0]]});
      module[marker].location = location;
      module.insert(marker, id);
    }
  });
}

/// Writes the scopes and lines of one function.
class DebugScopes::Writer {
 public:
  Writer(const DebugScopes& scopes, Module& module) : scopes_(scopes), module_(module) {}

  void run(const Function& function) {
    for (const Id block : function.blocks) {
      written_ = {};
      for (const Id id : module_.code(block)) visit(id);
    }
    if (const auto debug = scopes_.debug_functions_.find(function.id);
        debug != scopes_.debug_functions_.end())
      insert(DebugOp::function_definition, {debug->second, function.id},
             module_[function.blocks.front()].next);
  }

 private:
  void visit(Id id) {
    Instruction& instruction = module_[id];
    // An instruction that a pass made has no location, and belongs to the code before it.
    const auto known = scopes_.by_location_.find(std::exchange(instruction.location, 0));
    if (known != scopes_.by_location_.end()) current_ = known->second;
    const std::optional<DebugOp> op = debug_op_of(module_, id);
    if (op == DebugOp::function_definition) {
      note_call(instruction.operands[1]);
      return module_.erase(id);
    }
    // Inlining can replace a parameter with a pointer into a variable, which DebugDeclare does not accept.
    if (op == DebugOp::declare && module_[instruction.operands[declared_variable]].block != Id::none)
      return module_.erase(id);
    if (instruction.op == Op::Phi || is_merge(module_[instruction.previous].op)) return;
    const std::vector<Id> scope = scope_with_call();
    if (!scope.empty() && scope != written_.scope) insert(DebugOp::scope, scope, id);
    if (!current_.line.empty() && current_.line != written_.line) insert(DebugOp::line, current_.line, id);
    written_ = {scope, current_.line};
  }

  /// Shaders have no recursion, so code from another function belongs to the latest call of that function.
  std::vector<Id> scope_with_call() const {
    std::vector<Id> scope = current_.scope;
    if (scope.size() != 1) return scope;
    const auto call = latest_calls_.find(function_of_scope(module_, scope[0]));
    if (call != latest_calls_.end()) scope.push_back(call->second);
    return scope;
  }

  void note_call(Id callee) {
    std::vector<Id> operands = scope_with_call();
    if (operands.empty()) return;
    operands.insert(operands.begin(),
                    current_.line.empty() ? module_[callee].operands[function_line] : current_.line[1]);
    latest_calls_[callee] = module_.globals.emplace_back(
        add_debug_instruction(module_, scopes_.unit_, DebugOp::inlined_at, operands));
  }

  void insert(DebugOp op, Ids operands, Id before) {
    module_.insert(add_debug_instruction(module_, scopes_.unit_, op, operands), before);
  }

  const DebugScopes& scopes_;
  Module& module_;
  ScopeAndLine current_;
  ScopeAndLine written_;           ///< In the current block.
  std::map<Id, Id> latest_calls_;  ///< A DebugInlinedAt for each DebugFunction.
};

void DebugScopes::attach(Module& module) const {
  if (unit_ == Id::none) return;
  for (const Id id : debug_globals_) {
    if (std::ranges::count(module.globals, module[id].operands[global_variable]) != 0)
      module.globals.push_back(id);
  }
  for (const Function& function : module.functions) Writer(*this, module).run(function);
}

}  // namespace baker::ir
