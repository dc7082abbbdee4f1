// Engines reflect their layouts from the optimized module and bind by name, so a resource must not vanish
// from a shader on the change from spirv-opt to us. We find more dead code than it does. Where that is so,
// the resource is held: `remove_dead_code` leaves it one load. A resource that only unreachable code names
// still goes.
#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

class HeldResources {
 public:
  /// Holds each resource that a struct or array is copied from, and all of them if the module has an
  /// extension that is not in common use. dxc declares such extensions just in case, and they do not count.
  HeldResources(const Module& module, bool is_from_dxc);

  /// Holds the resources that the value of an overwritten store comes from.
  void hold_sources_of(const Module& module, Id value);

  bool contains(Id variable) const { return held_.contains(variable); }

 private:
  void hold_if_resource(const Module& module, Id id);

  IdSet held_;
  IdSet searched_;
};

}  // namespace baker::ir
