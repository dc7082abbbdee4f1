#include "compiler/optimize/return_both_results.hpp"

#include <map>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir {

bool return_both_results(Module& module) {
  std::map<std::pair<Id, Id>, Id> pair_types;
  for (const Function& function : module.functions) {
    for_each_statement(module, function, [&](Id id, Instruction& statement) {
      if (statement.op != Op::GlslModf && statement.op != Op::GlslFrexp) return;
      // Float controls and the like belong to the call, and could not be told from those of its result.
      if (statement.decorations != 0) return;
      const Id pointer = statement.operands[1];
      const Id second_type = pointee_type(module, pointer);
      Id& pair_type = pair_types[{statement.type, second_type}];
      if (pair_type == Id::none) {
        pair_type = module.add(Op::TypeStruct, Id::none, {statement.type, second_type});
        module.describe_type(pair_type);
      }
      Builder builder(module, id);
      const Id pair = builder.emit(statement.op == Op::GlslModf ? Op::GlslModfStruct : Op::GlslFrexpStruct,
                                   pair_type, {statement.operands[0]});
      module[pair].flags.precise = statement.flags.precise;
      builder.store(pointer, builder.extract(pair, 1));
      module.rewrite(id, Op::CompositeExtract, {pair}, {0});
      statement.flags.precise = false;
    });
  }
  return !pair_types.empty();
}

}  // namespace baker::ir
