#pragma once

#include "compiler/ir/cfg.hpp"
#include "compiler/optimize/passes.hpp"

namespace baker::ir {

struct TripCount {
  CfgPlace test = nowhere;  ///< The block whose branch leaves the loop. Other breaks may leave it sooner.
  uint32_t trips = 0;       ///< How often that branch stays in the loop before it does.
};

/// Runs the loop's counter with the constant folder, so wrap-around and every kind of step come out exactly.
std::optional<TripCount> count_trips(PassContext& context, const Cfg& cfg, CfgPlace header,
                                     uint32_t max_trips);

}  // namespace baker::ir
