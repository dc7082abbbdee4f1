#include "compiler/ir/cfg.hpp"

#include <algorithm>

#include "compiler/ir/blocks.hpp"

namespace baker::ir {

struct CfgSnapshot {
  std::vector<CfgNode> nodes;
  std::vector<uint32_t> first_edge;
  std::vector<CfgPlace> edges;
  std::vector<uint32_t> endings;  ///< What `describe_ending` gave for each node, in order.
};

namespace {

/// Calls `add` with words that hold all that a `Cfg` reads of a block.
void describe_ending(const Module& module, Id block, auto&& add) {
  const Instruction& merge = module[merge_instruction(module, block)];
  const Ids targets = branch_targets(module, block);
  add(uint32_t{static_cast<uint16_t>(merge.op)} << 16 |
      static_cast<uint16_t>(module[module.terminator(block)].op));
  add(targets.size());
  for (Id label : targets) add(index_of(label));
  for (Id label : merge.operands) add(index_of(label));
}

}  // namespace

Cfg::Cfg(const Module& module, const Function& function) : module_(module) {
  if (function.blocks.empty() || (module.latest_cfg && reuse(*module.latest_cfg, function))) return;
  order_blocks(function);
  collect_edges();
  find_constructs();
  find_dominators();
  check_back_edges();
  module.latest_cfg = std::make_shared<const CfgSnapshot>(take_snapshot());
}

bool Cfg::reuse(const CfgSnapshot& snapshot, const Function& function) {
  if (snapshot.nodes[0].label != function.blocks[0] || snapshot.nodes.size() != function.blocks.size())
    return false;
  size_t at = 0;
  bool is_same = true;
  for (CfgPlace place = 0; place < snapshot.nodes.size() && is_same; ++place) {
    const Id label = snapshot.nodes[place].label;
    module_[label].position = place;
    describe_ending(module_, label, [&](uint32_t word) {
      is_same = is_same && at < snapshot.endings.size() && snapshot.endings[at++] == word;
    });
  }
  if (!is_same) return false;
  nodes_ = snapshot.nodes;
  first_edge_ = snapshot.first_edge;
  edges_ = snapshot.edges;
  return true;
}

CfgSnapshot Cfg::take_snapshot() const {
  CfgSnapshot snapshot{nodes_, first_edge_, edges_};
  snapshot.endings.reserve(nodes_.size() * 4);
  for (const CfgNode& node : nodes_)
    describe_ending(module_, node.label, [&](uint32_t word) { snapshot.endings.push_back(word); });
  return snapshot;
}

// The search goes to a header's merge block first and its continue target second. They finish first, so
// in reverse they come after everything inside the construct.
void Cfg::order_blocks(const Function& function) {
  constexpr uint32_t unseen = nowhere - 1;
  for (Id label : function.blocks) module_[label].position = unseen;
  struct BlockVisit {
    Id label;
    bool finishes;
  };
  std::vector<BlockVisit> stack{{function.blocks.front(), false}};
  stack.reserve(function.blocks.size() * 2);
  nodes_.reserve(function.blocks.size());
  while (!stack.empty()) {
    const auto [label, finishes] = stack.back();
    stack.pop_back();
    if (finishes) {
      nodes_.push_back({.label = label});
    } else if (module_[label].position == unseen) {
      module_[label].position = nowhere;
      stack.push_back({label, true});
      for (Id target : branch_targets(module_, label)) stack.push_back({target, false});
      const Ids named = module_[merge_instruction(module_, label)].operands;
      for (uint32_t index = named.size(); index-- > 0;) stack.push_back({named[index], false});
    }
  }
  std::ranges::reverse(nodes_);
  for (CfgPlace place = 0; place < size(); ++place) module_[nodes_[place].label].position = place;
}

void Cfg::collect_edges() {
  std::vector<std::pair<CfgPlace, CfgPlace>> edges;
  std::vector<CfgPlace> latest_source(size(), nowhere);
  edges.reserve(size() * 2);
  first_edge_.assign(size() + 2, 0);
  for (CfgPlace source = 0; source < size(); ++source) {
    for (Id label : branch_targets(module_, nodes_[source].label)) {
      const CfgPlace target = place_of(label);
      expect(target != nowhere && target != 0 && nodes_[target].label == label,
             "a branch has no proper target");
      if (std::exchange(latest_source[target], source) == source) continue;
      edges.emplace_back(source, target);
      ++first_edge_[target + 2];
    }
  }
  for (CfgPlace place = 2; place < first_edge_.size(); ++place) first_edge_[place] += first_edge_[place - 1];
  edges_.resize(edges.size());
  for (const auto& [source, target] : edges) edges_[first_edge_[target + 1]++] = source;
}

void Cfg::find_constructs() {
  CfgPlace open = nowhere;
  for (CfgPlace place = 0; place < size(); ++place) {
    while (open != nowhere && !contains(open, place)) open = nodes_[open].parent;
    CfgNode& node = nodes_[place];
    node.parent = open;
    if (open != nowhere) {
      const CfgNode& around = nodes_[open];
      node.loop = around.loop;
      node.loop_depth = around.loop_depth;
      node.in_continue =
          around.in_continue || (around.heads == Construct::loop && place >= around.continue_target);
    }
    const Instruction& merge = module_[merge_instruction(module_, node.label)];
    if (merge.op == Op::Nop) continue;
    node.merge = place_of(merge.operands[0]);
    expect(place < node.merge && node.merge < size() && nodes_[node.merge].merge_of == nowhere &&
               (open == nowhere || node.merge < nodes_[open].merge),
           "constructs are not nested");
    nodes_[node.merge].merge_of = open = place;
    const bool is_switch = module_[module_.terminator(node.label)].op == Op::Switch;
    node.heads = merge.op == Op::LoopMerge ? Construct::loop
                 : is_switch               ? Construct::multiway
                                           : Construct::selection;
    if (node.heads != Construct::loop) continue;
    node.continue_target = place_of(merge.operands[1]);
    expect(contains(place, node.continue_target), "a continue target is outside its loop");
    nodes_[node.continue_target].continue_of = node.loop = place;
    ++node.loop_depth;
  }
}

// Cooper, Harvey and Kennedy's algorithm. Structured control flow is reducible, so one round is enough.
void Cfg::find_dominators() {
  const auto intersect = [&](CfgPlace left, CfgPlace right) {
    while (left != right) {
      CfgPlace& later = left > right ? left : right;
      later = (*this)[later].dominator;
    }
    return left;
  };
  nodes_[0].reachable = true;
  for (CfgPlace place = 1; place < size(); ++place) {
    CfgNode& node = nodes_[place];
    // From the last, so that many breaks to one block climb the tree once between them.
    for (uint32_t index = predecessors(place).size(); index-- > 0;) {
      const CfgPlace source = predecessors(place)[index];
      if (source >= place) {
        expect(node.heads == Construct::loop && contains(place, source),
               "a branch goes back to no loop header");
      } else if (nodes_[source].reachable) {
        node.dominator = node.reachable ? intersect(node.dominator, source) : source;
        node.reachable = true;
      }
    }
    if (node.reachable) continue;
    node.dominator = node.merge_of != nowhere ? node.merge_of : node.parent != nowhere ? node.parent : 0;
  }
  for (CfgPlace place = size() - 1; place > 0; --place)
    nodes_[nodes_[place].dominator].tree_size += nodes_[place].tree_size;
  std::vector<uint32_t> numbered(size(), 1);
  for (CfgPlace place = 1; place < size(); ++place) {
    CfgNode& node = nodes_[place];
    node.tree_start = nodes_[node.dominator].tree_start + numbered[node.dominator];
    numbered[node.dominator] += node.tree_size;
  }
}

// A loop with a second way in is not reducible, and the dominators that were found would be wrong.
void Cfg::check_back_edges() const {
  for (CfgPlace header = 1; header < size(); ++header) {
    if (nodes_[header].heads != Construct::loop) continue;
    for (CfgPlace source : predecessors(header)) {
      expect(source < header || !nodes_[source].reachable || dominates(header, source),
             "a loop is entered past its header");
    }
  }
}

std::vector<Id> Cfg::labels(CfgPlace first, CfgPlace end) const {
  std::vector<Id> result;
  result.reserve(end - first);
  for (CfgPlace place = first; place < end; ++place) result.push_back(nodes_[place].label);
  return result;
}

CfgPlace Cfg::common_dominator(CfgPlace left, CfgPlace right) const {
  CfgPlace above = std::min(left, right);
  while (!dominates(above, std::max(left, right))) above = nodes_[above].dominator;
  return above;
}

CfgPlace Cfg::breakable_around(CfgPlace place) const {
  CfgPlace header = (*this)[place].parent;
  while (header != nowhere && nodes_[header].heads == Construct::selection) header = nodes_[header].parent;
  return header;
}

}  // namespace baker::ir
