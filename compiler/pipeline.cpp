#include "compiler/pipeline.hpp"

#include <algorithm>
#include <chrono>

#include "compiler/analysis/legality.hpp"
#include "compiler/analysis/liveness.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/lower/lower.hpp"
#include "compiler/optimize/bind_constants.hpp"
#include "compiler/optimize/pass_order.hpp"
#include "compiler/spirv/interface_names.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/spirv/writer.hpp"

namespace baker::ir {
namespace {

#ifdef BAKER_VALIDATE_PASSES
constexpr bool validates_passes = true;
#else
constexpr bool validates_passes = false;
#endif

// Each round unrolls one level of a nest of loops. Optimizing may stop early, but legalization must finish.
constexpr size_t max_rounds = 12;
constexpr size_t max_rounds_to_legalize = 64;

uint32_t peak_of_module(const Module& module) {
  uint32_t peak = 0;
  for (const Function& function : module.functions) {
    for (uint32_t in_block : peak_live_values(module, Cfg(module, function))) peak = std::max(peak, in_block);
  }
  return peak;
}

/// What the source has not asked for may add about as much as the other passes save.
void set_growth_budgets(PassContext& context) {
  int64_t size = 0;
  for (const Function& function : context.module.functions)
    for_each_instruction(context.module, function, [&](Id, const Instruction&) { ++size; });
  context.growth = {32 + size / 16};
  context.hinted_growth = {1024 + size / 2};
}

Diagnostic to_diagnostic(const Module& module, const Violation& violation) {
  const SourceLocation& location = module.locations[module[violation.id].location];
  return {.file = location.file != Id::none ? unpack_string(module[location.file].literals) : "",
          .line = location.line,
          .message = std::string(violation.message)};
}

}  // namespace

class Pipeline::Runner {
 public:
  explicit Runner(Pipeline& pipeline, Legalization legalization = Legalization::off)
      : context(pipeline.module_, pipeline.options_, pipeline.held_), pipeline_(pipeline) {
    context.legalization = legalization;
  }

  void run(Phase phase) {
    for (const Pass& pass : passes_of(phase)) run(pass);
  }

  /// Runs the passes in turn until each has seen the module as it ends up.
  void run_until_stable(Phase phase) {
    const std::span<const Pass> passes = passes_of(phase);
    const size_t max_steps = passes.size() * (context.legalizes() ? max_rounds_to_legalize : max_rounds);
    size_t unchanged = 0;
    for (size_t step = 0; unchanged < passes.size() && step < max_steps; ++step) {
      context.round = static_cast<uint32_t>(step / passes.size());
      unchanged = run(passes[step % passes.size()]) ? 0 : unchanged + 1;
    }
  }

  template <class Action>
  bool observe(std::string_view name, Action&& action) {
    const PassObserver& observer = pipeline_.observer_;
    const auto start = std::chrono::steady_clock::now();
    const bool changed = action();
    if (observer.ran)
      observer.ran(name, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                   changed);
    if (observer.wants_text && observer.wants_text(name)) observer.text(name, to_text(context.module));
    if (validates_passes || observer.validates) validate_after(name);
    return changed;
  }

  PassContext context;

 private:
  bool run(const Pass& pass) {
    if (pass.optional && !context.legalizes() &&
        (is_skipped(pass) || pipeline_.passes_run_++ >= context.options.pass_limit.value_or(~0u))) {
      return false;
    }
    return observe(pass.name, [&] { return pass.run(context); });
  }

  bool is_skipped(const Pass& pass) const {
    return std::ranges::any_of(context.options.skip_passes,
                               [&](const std::string& name) { return name == pass.name || name == "all"; });
  }

  void validate_after(std::string_view name) const {
    try {
      check_module(context.module);
    } catch (const BrokenInvariant& error) {
      throw BrokenInvariant{fmt::format("after {}, {}", name, error.message)};
    }
  }

  Pipeline& pipeline_;
};

void Pipeline::prepare() {
  Runner(*this).run(Phase::repair);
  needs_legalization_ = needs_legalization(module_);
  restructures_ = options_.optimize != Optimize::none || options_.always_inlines || needs_legalization_;
  if (restructures_ && keeps_debug_scopes(module_, options_)) scopes_.detach(module_);
  Runner runner(*this, needs_legalization_ ? Legalization::required : Legalization::off);
  if (restructures_) runner.run(Phase::restructure);
  runner.run(Phase::upgrade);
}

Pipeline Pipeline::clone() const {
  Pipeline copy(module_.clone(), options_, observer_);
  copy.held_ = held_;
  copy.scopes_ = scopes_;
  copy.passes_run_ = passes_run_;
  copy.restructures_ = restructures_;
  copy.needs_legalization_ = needs_legalization_;
  return copy;
}

Result<void> Pipeline::bind(const Specialization& specialization) {
  if (specialization.empty()) return {};
  return bind_constants(module_, FloatRules(module_, options_.fast_math), specialization);
}

std::optional<Diagnostic> Pipeline::legalize() {
  std::optional<Violation> violation =
      needs_legalization_ ? find_miscompiled_initializer(module_) : std::nullopt;
  if (needs_legalization_ && !violation) {
    for (Legalization effort : {Legalization::required, Legalization::exhaustive}) {
      Runner runner(*this, effort);
      if (effort == Legalization::exhaustive) runner.run(Phase::restructure);
      runner.run_until_stable(Phase::legalize);
      runner.run(
          Phase::drop_unused_globals);  // The types of structs that held textures are invalid even if unused.
      violation = find_violation(module_);
      if (!violation) break;
    }
  }
  if (!violation && options_.always_inlines && options_.target && options_.target != Target::opengl4_5)
    violation = find_unbindable_uniform(module_);
  return violation ? std::optional(to_diagnostic(module_, *violation)) : std::nullopt;
}

Result<void> Pipeline::apply_lowerings() {
  for (LowerPhase phase : {LowerPhase::main, LowerPhase::last}) {
    Result<bool> lowered = false;
    Runner(*this).observe("lower",
                          [&] { return (lowered = lower(module_, options_.lower, phase)).value_or(false); });
    if (!lowered) return failure_of(lowered);
    if (!*lowered || phase != LowerPhase::main || options_.optimize == Optimize::none) continue;
    Runner runner(*this);
    runner.context.applies_rules = false;
    runner.run(Phase::after_lower);
    runner.run_until_stable(Phase::simplify_lowered);
  }
  return {};
}

void Pipeline::schedule() {
  Runner runner(*this);
  runner.run(Phase::order_blocks);
  const uint32_t before = observer_.peak_live_values ? peak_of_module(module_) : 0;
  runner.run(Phase::schedule);
  if (observer_.peak_live_values) observer_.peak_live_values(before, peak_of_module(module_));
}

Result<Words> Pipeline::finish(const Specialization& specialization, const DeclaredNames* names) {
  if (const Result<void> bound = bind(specialization); !bound) return failure_of(bound);
  if (const std::optional<Diagnostic> error = legalize()) {
    if (error->line == 0) return fail("{}", error->message);
    return fail("{}:{}: {}", error->file, error->line, error->message);
  }
  if (options_.optimize != Optimize::none) {
    Runner runner(*this);
    set_growth_budgets(runner.context);
    runner.run_until_stable(Phase::optimize);
  } else if (restructures_) {
    Runner(*this).run_until_stable(Phase::simplify_unoptimized);
  }
  if (!options_.lower.empty()) {
    if (const Result<void> lowered = apply_lowerings(); !lowered) return failure_of(lowered);
  }
  if (options_.optimize != Optimize::none) {
    schedule();
  } else if (restructures_ || !options_.lower.empty()) {
    Runner runner(*this);
    runner.run(Phase::finish_unoptimized);
    if (options_.always_inlines) runner.run(Phase::drop_unused_globals);
  }
  if (restructures_ && options_.validate) check_handles_are_local(module_);
  scopes_.attach(module_);
  if (names != nullptr && options_.keep_names == KeepNames::of_interface) name_interface(module_, *names);
  return write_module(module_);
}

}  // namespace baker::ir

std::vector<std::string_view> baker::pass_names() {
  std::vector<std::string_view> names;
  for (uint8_t phase = 0; phase < static_cast<uint8_t>(ir::Phase::count); ++phase) {
    for (const ir::Pass& pass : ir::passes_of(ir::Phase{phase})) {
      if (std::ranges::count(names, pass.name) == 0) names.push_back(pass.name);
    }
  }
  names.emplace_back("lower");
  return names;
}
