#pragma once

#include "compiler/optimize/loop_facts.hpp"

namespace baker::ir {

struct UnrollPlan {
  CfgPlace header = nowhere;
  TripCount count;
  bool has_continue = false;
};

/// The loops to unroll now, of which none is inside another. Their growth is taken out of the budgets.
std::vector<UnrollPlan> choose_loops_to_unroll(PassContext& context, const Cfg& cfg);

}  // namespace baker::ir
