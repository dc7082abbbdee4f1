#include "compiler/ir/clone.hpp"

namespace baker::ir {

void Cloner::substitute(Id original, Id substitute) {
  copies_[original] = substitute;
  originals_.push_back(original);
}

Id Cloner::copy_as_is(Id original) {
  const Id copy = module_.add(module_[original]);
  substitute(original, copy);
  if (const auto named = module_.names.find(original); named != module_.names.end()) {
    module_.names.emplace(copy, named->second);
  }
  return copy;
}

void Cloner::remap_operands(Id copy) {
  for (Id& operand : module_[copy].operands) operand = (*this)(module_.resolve(operand));
}

Id Cloner::clone(Id original) {
  const Id copy = copy_as_is(original);
  remap_operands(copy);
  return copy;
}

std::vector<Id> Cloner::clone_blocks(Ids blocks) {
  std::vector<Id> labels;
  for (Id block : blocks) {
    const Id label = labels.emplace_back(module_.add_block());
    substitute(block, label);
    for (Id id : module_.code(block)) module_.insert(copy_as_is(id), label);
  }
  for (Id label : labels) {
    for (Id id : module_.code(label)) remap_operands(id);
  }
  return labels;
}

Function Cloner::clone_function(const Function& original) {
  Function copy{.id = clone(original.id)};
  for (Id parameter : original.parameters) copy.parameters.push_back(clone(parameter));
  for (Id variable : original.variables) copy.variables.push_back(clone(variable));
  copy.blocks = clone_blocks(original.blocks);
  return copy;
}

void Cloner::reset() {
  for (Id original : originals_) copies_[original] = Id::none;
  originals_.clear();
}

}  // namespace baker::ir
