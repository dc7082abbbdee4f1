#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// Copies code within a module through a table from originals to copies. References to what is outside
/// the copy stay. `Module::clone` copies a whole module.
class Cloner {
 public:
  explicit Cloner(Module& module) : module_(module), copies_(module.id_count()) {}

  /// Has later copies use `substitute` in the place of `original`, as for a parameter and its argument.
  void substitute(Id original, Id substitute);
  /// What stands for `original` in the copy.
  Id operator()(Id original) const {
    return copies_.get(original) != Id::none ? copies_.get(original) : original;
  }

  /// Copies one instruction, with its decorations and names, into no block.
  Id clone(Id original);
  /// Copies a region and returns its labels in the same order. Forward references are fixed afterwards.
  std::vector<Id> clone_blocks(Ids blocks);
  Function clone_function(const Function& original);

  /// Forgets every copy, in time proportional to their number.
  void reset();

 private:
  Id copy_as_is(Id original);
  void remap_operands(Id copy);

  Module& module_;
  IdMap<Id> copies_;
  std::vector<Id> originals_;
};

}  // namespace baker::ir
