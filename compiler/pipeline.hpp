// Takes a module through the phases of optimize/pass_order.hpp, with the one runner that skips, times, prints
// and validates the passes.
#pragma once

#include "compiler/backend.hpp"
#include "compiler/optimize/debug_scopes.hpp"
#include "compiler/optimize/held_resources.hpp"
#include "support/diagnostic.hpp"

namespace baker::ir {

/// A module on its way through the passes. They throw `BrokenInvariant`.
class Pipeline {
 public:
  Pipeline(Module module, const BackendOptions& options, const PassObserver& observer)
      : module_(std::move(module)), options_(options), observer_(observer) {}

  /// The passes that do not depend on constants, which a module's specializations can therefore share.
  void prepare();
  Pipeline clone() const;
  Result<void> bind(const Specialization& specialization);
  /// Makes the uses of resources valid for Vulkan, or returns the first that cannot be. That has a file and a
  /// line if the module has them.
  std::optional<Diagnostic> legalize();
  /// Binds, legalizes and runs the rest. An error is the user's: a bad value, a resource that cannot be
  /// legalized, or a lowering that cannot apply. `names` are for `keep_names`.
  Result<Words> finish(const Specialization& specialization, const DeclaredNames* names = nullptr);
  /// After `finish`, what the words were written from.
  Module release() && { return std::move(module_); }

 private:
  class Runner;

  Result<void> apply_lowerings();
  void schedule();

  Module module_;
  const BackendOptions& options_;
  const PassObserver& observer_;
  HeldResources held_{module_, options_.trims_like_dxc};
  DebugScopes scopes_;
  uint32_t passes_run_ = 0;
  /// Calls are inlined and variables promoted, for speed or to make the module valid.
  bool restructures_ = false;
  bool needs_legalization_ = false;
};

}  // namespace baker::ir
