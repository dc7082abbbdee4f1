// A function's blocks in structured order, with their edges, dominators and tree of constructs.
#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// A block's position in a `Cfg`.
using CfgPlace = uint32_t;
inline constexpr CfgPlace nowhere = ~0u;

enum class Construct : uint8_t { none, selection, multiway, loop };

struct CfgNode {
  Id label = Id::none;
  /// False for a merge block or continue target that only its header's merge instruction names, and for what
  /// follows it.
  bool reachable = false;
  bool in_continue = false;  ///< In the continue construct of any enclosing loop.

  Construct heads = Construct::none;
  CfgPlace merge = nowhere;  ///< The construct that this block heads is the places from here up to its merge.
  CfgPlace continue_target = nowhere;
  CfgPlace merge_of = nowhere;  ///< The header that names this block as its merge.
  CfgPlace continue_of = nowhere;

  CfgPlace parent =
      nowhere;  ///< The header of the innermost construct around it. A header is not in its own.
  CfgPlace loop =
      nowhere;  ///< The header of the innermost loop that repeats it. A loop header is in its own.
  uint32_t loop_depth = 0;

  CfgPlace dominator = nowhere;
  uint32_t tree_start = 0;  ///< Its subtree of the dominator tree, as a range of preorder numbers.
  uint32_t tree_size = 1;
};

/// Structured order is a reverse postorder in which each construct is one run of places: a block comes after
/// its dominators, a continue construct after the loop's body. Blocks that nothing leads to or names are left
/// out.
///
/// Linear in blocks and edges. It describes the function as it was when built. Most passes leave the
/// branches alone, so the module keeps the latest result, which is copied if they are all still the same.
class Cfg {
 public:
  Cfg(const Module& module, const Function& function);

  CfgPlace size() const { return static_cast<CfgPlace>(nodes_.size()); }
  const CfgNode& operator[](CfgPlace place) const {
    expect(place < size(), "a block is outside the function's structured control flow");
    return nodes_[place];
  }
  auto begin() const { return nodes_.begin(); }
  auto end() const { return nodes_.end(); }
  std::vector<Id> labels(CfgPlace first, CfgPlace end) const;

  /// Of a label, or of an instruction's block. Nowhere for globals, parameters, variables and blocks left
  /// out.
  CfgPlace place_of(Id id) const {
    const Id label = module_[id].block;
    const CfgPlace place = module_[label].position;
    return place < size() && nodes_[place].label == label ? place : nowhere;
  }

  /// In order, without repeats.
  Slice<const CfgPlace> predecessors(CfgPlace place) const {
    return {edges_.data() + first_edge_[place], first_edge_[place + 1] - first_edge_[place]};
  }

  bool dominates(CfgPlace above, CfgPlace below) const {
    return (*this)[below].tree_start - (*this)[above].tree_start < (*this)[above].tree_size;
  }
  CfgPlace common_dominator(CfgPlace left, CfgPlace right) const;
  /// Whether the construct that `header` heads holds `place`, counting the header.
  bool contains(CfgPlace header, CfgPlace place) const {
    return header <= place && place < (*this)[header].merge;
  }
  /// Whether the way from one place to a later one leaves a loop.
  bool leaves_loop(CfgPlace from, CfgPlace to) const {
    return (*this)[from].loop != nowhere && !contains((*this)[from].loop, to);
  }
  /// The innermost loop or switch that a break from `place` would leave.
  CfgPlace breakable_around(CfgPlace place) const;
  /// The loop around the one that `header` heads.
  CfgPlace outer_loop(CfgPlace header) const {
    return (*this)[header].parent == nowhere ? nowhere : nodes_[nodes_[header].parent].loop;
  }
  /// The block that branches back to a loop's header.
  CfgPlace latch(CfgPlace header) const { return predecessors(header).back(); }

 private:
  bool reuse(const CfgSnapshot& snapshot, const Function& function);
  CfgSnapshot take_snapshot() const;
  void order_blocks(const Function& function);
  void collect_edges();
  void find_constructs();
  void find_dominators();
  void check_back_edges() const;

  const Module& module_;
  std::vector<CfgNode> nodes_;
  std::vector<uint32_t> first_edge_;
  std::vector<CfgPlace> edges_;
};

/// Whether `test` holds for an instruction in the places from `first` up to `end`.
bool any_instruction(const Module& module, const Cfg& cfg, CfgPlace first, CfgPlace end, const auto& test) {
  for (CfgPlace place = first; place < end; ++place) {
    for (Id id : module.code(cfg[place].label)) {
      if (test(id)) return true;
    }
  }
  return false;
}

}  // namespace baker::ir
