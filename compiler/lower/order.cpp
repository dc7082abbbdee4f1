#include "compiler/lower/order.hpp"

#include "compiler/ir/opcodes.hpp"

namespace baker::ir::lowering {

void put_in_order(Module& module, uint32_t first, Ids results) {
  std::vector<Id> run;
  for (uint32_t index = first; index < module.id_count(); ++index) {
    if (module[Id{index}].block != Id::none) run.push_back(Id{index});
  }
  if (run.empty()) return;
  const Id end = module[run.back()].next;
  std::vector<bool> waiting(module.id_count() - first);
  for (Id id : run) {
    module.unlink(id);
    waiting[index_of(id) - first] = true;
  }

  // It recurses only as deep as one rule's expressions are.
  const auto place = [&](const auto& self, Id id) -> void {
    if (index_of(id) < first || !waiting[index_of(id) - first]) return;
    waiting[index_of(id) - first] = false;
    for (Id operand : module[id].operands) self(self, operand);
    module.insert(id, end);
  };
  for (Id id : run) {
    const OpClass kind = class_of(module[id].op);
    if (kind != OpClass::pure && kind != OpClass::guarded) place(place, id);
  }
  for (Id id : results) place(place, id);
  for (Id id : run) {
    if (waiting[index_of(id) - first]) module.erase(id);
  }
}

}  // namespace baker::ir::lowering
