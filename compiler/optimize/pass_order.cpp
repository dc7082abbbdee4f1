#include "compiler/optimize/pass_order.hpp"

#include "compiler/optimize/edits.hpp"
#include "compiler/optimize/return_both_results.hpp"
#include "compiler/schedule/schedule.hpp"

namespace baker::ir {
namespace {

template <bool (*pass)(PassContext&, Function&)>
bool on_functions(PassContext& context) {
  bool changed = false;
  for (Function& function : context.module.functions) {
    if (!function.blocks.empty()) changed |= pass(context, function);
  }
  return changed;
}

bool order_blocks(PassContext& context, Function& function) {
  return remove_unreachable_blocks(context.module, function);
}

bool unroll_to_legalize(PassContext& context, Function& function) {
  return context.legalization == Legalization::exhaustive && unroll_loops(context, function);
}

// The passes that several phases run.
constexpr Pass open_all_loops{"open-loops", on_functions<open_loops>, false};
constexpr Pass split{"split", on_functions<split_aggregates>};
constexpr Pass promote{"promote", on_functions<promote_variables>};
constexpr Pass simplify{"simplify", on_functions<simplify_values>};
constexpr Pass control_flow{"control-flow", on_functions<simplify_control_flow>};
constexpr Pass propagate{"propagate", on_functions<propagate_constants>};
constexpr Pass dead_code{"dead-code", on_functions<remove_dead_code>};
constexpr Pass order{"order-blocks", on_functions<order_blocks>, false};
constexpr Pass handles{"localize-handles", on_functions<localize_handles>, false};
constexpr Pass unused_globals{"unused-globals", remove_unused_globals};

constexpr Pass repair_phase[] = {{"legalize", repair_front_end_bugs, false}};

constexpr Pass restructure_phase[] = {
    {"strip-debug-info", strip_shader_debug_info, false},
    open_all_loops,
    {"inline", inline_calls},
    {"two-results", [](PassContext& context) { return return_both_results(context.module); }},
    {"localize-globals", localize_globals},
    split,
    promote,
    dead_code,
    {"invariants", mark_invariants, false},
};

constexpr Pass upgrade_phase[] = {{"buffer-blocks", replace_buffer_blocks, false}};

constexpr Pass legalize_phase[] = {
    simplify,
    control_flow,
    propagate,
    dead_code,
    split,
    promote,
    {"resolve-resources", on_functions<resolve_resources>, false},
    {"unroll", on_functions<unroll_to_legalize>},
};

constexpr Pass optimize_phase[] = {
    simplify,
    control_flow,
    {"forward-loads", on_functions<forward_loads>},
    {"dead-components", on_functions<remove_dead_components>},
    dead_code,
    {"selects", on_functions<branches_to_selects>},
    {"dead-stores", on_functions<remove_dead_stores>},
    propagate,
    {"merge-branches", on_functions<merge_branches>},
    {"unswitch", on_functions<unswitch_loops>},
    {"unroll", on_functions<unroll_loops>},
    split,
    promote,
};

constexpr Pass after_lower_phase[] = {open_all_loops};
constexpr Pass simplify_lowered_phase[] = {simplify, control_flow, dead_code};
constexpr Pass order_blocks_phase[] = {{"close-loops", on_functions<close_loops>}, order};

constexpr Pass schedule_phase[] = {
    {"code-motion", on_functions<place_values>},
    handles,
    dead_code,
    {"schedule", on_functions<order_instructions>},
    unused_globals,
    {"dxc-capabilities", trim_dxc_capabilities},
    {"order-globals", order_globals},
};

constexpr Pass simplify_unoptimized_phase[] = {simplify, control_flow, dead_code, split, promote};
constexpr Pass finish_unoptimized_phase[] = {order, handles};

}  // namespace

std::span<const Pass> passes_of(Phase phase) {
  switch (phase) {
    case Phase::repair: return repair_phase;
    case Phase::restructure: return restructure_phase;
    case Phase::upgrade: return upgrade_phase;
    case Phase::legalize: return legalize_phase;
    case Phase::optimize: return optimize_phase;
    case Phase::after_lower: return after_lower_phase;
    case Phase::simplify_lowered: return simplify_lowered_phase;
    case Phase::order_blocks: return order_blocks_phase;
    case Phase::schedule: return schedule_phase;
    case Phase::simplify_unoptimized: return simplify_unoptimized_phase;
    case Phase::finish_unoptimized: return finish_unoptimized_phase;
    case Phase::drop_unused_globals: return {&unused_globals, 1};
    case Phase::count: break;
  }
  return {};
}

}  // namespace baker::ir
