// Replaces a load of writable memory with the value that the same pointer was last seen to hold.
//
// The earlier access must dominate the load, with no write between them that may reach that memory. In
// structured order, every path between the two lies between their positions or inside a loop that holds only
// the load. A barrier, atomic or call counts as a write to everything that it could see.
//
// A value from a buffer or from shared memory is not carried out of a loop. That is valid SPIR-V, but the
// llvmpipe of Mesa 22.3 loses such a value when invocations leave the loop at different times, and loading
// again costs little.
#include <algorithm>

#include "compiler/optimize/edits.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t max_writes_between = 128;

class Forwarder {
 public:
  Forwarder(PassContext& context, const Function& function)
      : effects_(context.effects), module_(context.module), cfg_(module_, function) {}

  bool run() {
    std::vector<Access> accesses;
    for (const CfgNode& node : cfg_) {
      writes_before_.push_back(static_cast<uint32_t>(writes_.size()));
      for (Id id : module_.code(node.label)) {
        const OpClass kind = effects_.classify(id);
        if (kind == OpClass::writes || kind == OpClass::opaque) writes_.push_back(id);
        if ((kind == OpClass::reads || kind == OpClass::writes) && is_plain_access(module_[id])) {
          accesses.push_back({id, static_cast<uint32_t>(writes_.size())});
        }
      }
    }
    bool changed = false;
    for (const Access& access : accesses) {
      const Instruction& instruction = module_[access.id];
      Access& earlier = latest_[instruction.operands[0]];
      if (instruction.op != Op::Load || earlier.id == Id::none ||
          !module_.facts(instruction.type).is_plain() || !still_holds(earlier, access)) {
        earlier = access;
        continue;
      }
      forward_value(module_, access.id,
                    module_[earlier.id].op == Op::Store ? module_[earlier.id].operands[1] : earlier.id);
      changed = true;
    }
    return changed;
  }

 private:
  struct Access {
    Id id = Id::none;
    uint32_t writes_so_far = 0;
  };

  bool still_holds(const Access& earlier, const Access& load) const {
    const CfgPlace from = cfg_.place_of(earlier.id);
    const CfgPlace to = cfg_.place_of(load.id);
    if (!cfg_.dominates(from, to)) return false;
    uint32_t end = load.writes_so_far;
    for (CfgPlace loop = cfg_[to].loop; loop != nowhere && !cfg_.contains(loop, from);
         loop = cfg_.outer_loop(loop)) {
      end = writes_before_[cfg_[loop].merge];
    }
    const Id pointer = module_[load.id].operands[0];
    if (cfg_.leaves_loop(from, to) && storage_of(module_, pointer) != StorageClass::Function) return false;
    return end - earlier.writes_so_far <= max_writes_between &&
           std::none_of(writes_.begin() + earlier.writes_so_far, writes_.begin() + end,
                        [&](Id write) { return effects_.may_touch(write, pointer); });
  }

  const Effects& effects_;
  Module& module_;
  const Cfg cfg_;
  std::vector<Id> writes_;
  std::vector<uint32_t> writes_before_;  ///< By place.
  IdMap<Access> latest_;                 ///< By pointer.
};

}  // namespace

bool forward_loads(PassContext& context, Function& function) {
  const bool changed = Forwarder(context, function).run();
  if (changed) context.module.resolve_operands(function);
  return changed;
}

}  // namespace baker::ir
