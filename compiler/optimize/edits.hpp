// Edits that several passes have in common.
#pragma once

#include <functional>

#include "compiler/ir/cfg.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/optimize/passes.hpp"

namespace baker::ir {

/// Drops the blocks that cannot run, makes phis match the edges that remain, and leaves `Function::blocks` in
/// structured order. A merge block or continue target that must still exist is emptied.
bool remove_unreachable_blocks(Module& module, Function& function);

/// Appends a block to its only predecessor, which ends in a plain branch to it.
void absorb_block(Module& module, Id block, Id successor);

/// `Module::replace`, except that an instruction decorated NonUniform becomes an OpCopyObject, which keeps
/// the decoration. Returns false if it is that copy already.
bool forward_value(Module& module, Id id, Id value);

/// Takes each use for which `is_cut(definition, use)` holds out of SSA form, so that the edges between the
/// two places can change: the value goes through a variable or, where none may hold it, is computed again.
void spill_values(PassContext& context, Function& function, const Cfg& cfg,
                  const std::function<bool(CfgPlace definition, CfgPlace use)>& is_cut);

/// Whether `spill_values` can store this value, or compute it again.
bool can_spill(const PassContext& context, Id value);

/// The DontInline bit of OpFunction's control mask.
inline constexpr uint32_t dont_inline_control = 0x2;

/// Gives access chains the storage class of their base, after a call that mixed storage classes was inlined.
bool fix_pointer_types(Module& module, Function& function);

/// Moves the discards of each called function that needs legalization into functions of their own.
bool wrap_discards(Module& module);

/// Moves variables, and the pointers derived from them, to another storage class.
void change_storage(Module& module, Ids variables, StorageClass storage);

/// Whether a variable is volatile or coherent. On a copy of a resource, those decorations concern the
/// resource.
inline bool must_stay_in_memory(const PassContext& context, Id variable) {
  const Module& module = context.module;
  return is_marked_volatile_or_coherent(module, variable) &&
         !(context.legalizes() && module.facts(pointee_type(module, variable)).holds_handle);
}

/// Whether a load or store has no operand that makes it more than a plain access.
inline bool is_plain_access(const Instruction& access) {
  return (access.op == Op::Load || access.op == Op::Store) &&
         (access.literals.empty() || (access.literals[0] & 1) == 0);
}

}  // namespace baker::ir
