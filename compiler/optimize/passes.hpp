// Each pass is one file, headed by what it does and why that is safe. Each returns whether it changed
// anything.
//
// Between `open_loops` and `close_loops`, every pass may assume, and must keep, this form:
// - the only unreachable blocks are the empty ones that `remove_unreachable_blocks` leaves;
// - a loop header holds phis, its merge instruction and a plain branch, has one way in besides its back edge,
//   and is no construct's merge block or continue target;
// - no replacement is left unresolved.
// Images and samplers may cross blocks until `localize_handles` runs.
#pragma once

#include <algorithm>

#include "compiler/analysis/effects.hpp"
#include "compiler/backend.hpp"
#include "compiler/optimize/float_rules.hpp"
#include "compiler/optimize/held_resources.hpp"

namespace baker::ir {

/// During legalization, the passes treat textures, samplers and buffers as ordinary values, and ignore their
/// usual limits where one is involved.
enum class Legalization : uint8_t {
  off,
  required,    ///< Every function that breaks Vulkan's rules is inlined.
  exhaustive,  ///< The last resort: other functions are inlined too, and loops are unrolled.
};

/// Instructions that optimizations may still add to the module.
struct GrowthBudget {
  int64_t left = 0;

  /// Takes them out if they fit. Code that shrinks always fits, and adds nothing to the budget.
  bool take(int64_t instructions) {
    if (instructions > left) return false;
    left -= std::max<int64_t>(instructions, 0);
    return true;
  }
};

struct PassContext {
  PassContext(Module& target, const BackendOptions& settings, HeldResources& resources)
      : module(target),
        options(settings),
        held(resources),
        effects(target),
        floats(target, settings.fast_math) {}

  Module& module;
  const BackendOptions& options;
  HeldResources& held;
  Effects effects;
  FloatRules floats;
  Legalization legalization = Legalization::off;
  bool applies_rules = true;         ///< Off after lowering, which the algebraic rules would undo.
  uint32_t round = 0;                ///< How often the passes that repeat have all run.
  uint32_t unroll_budget = 200'000;  ///< Instructions that unrolling may still copy, which bounds its time.
  GrowthBudget growth;               ///< For unrolling and unswitching that the source has not asked for.
  GrowthBudget hinted_growth;        ///< For unrolling that it has.

  bool legalizes() const { return legalization != Legalization::off; }
};

// Over the module.
bool repair_front_end_bugs(PassContext& context);
/// After inlining, since it follows no pointer into a call.
bool replace_buffer_blocks(PassContext& context);
bool strip_shader_debug_info(PassContext& context);
bool inline_calls(PassContext& context);
bool localize_globals(PassContext& context);
bool mark_invariants(PassContext& context);
bool remove_unused_globals(PassContext& context);
bool trim_dxc_capabilities(PassContext& context);

// Over one function.
bool open_loops(PassContext& context, Function& function);
bool split_aggregates(PassContext& context, Function& function);
bool promote_variables(PassContext& context, Function& function);
bool resolve_resources(PassContext& context, Function& function);
bool simplify_values(PassContext& context, Function& function);
bool propagate_constants(PassContext& context, Function& function);
bool forward_loads(PassContext& context, Function& function);
bool remove_dead_stores(PassContext& context, Function& function);
bool remove_dead_components(PassContext& context, Function& function);
bool remove_dead_code(PassContext& context, Function& function);
bool simplify_control_flow(PassContext& context, Function& function);
bool branches_to_selects(PassContext& context, Function& function);
bool merge_branches(PassContext& context, Function& function);
bool unswitch_loops(PassContext& context, Function& function);
bool unroll_loops(PassContext& context, Function& function);
bool close_loops(PassContext& context, Function& function);
bool localize_handles(PassContext& context, Function& function);

/// Throws if an image or sampler is used outside the block that made it, which SPIRV-Tools checks only in
/// part.
void check_handles_are_local(const Module& module);

}  // namespace baker::ir
