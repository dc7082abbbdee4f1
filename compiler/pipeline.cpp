#include "compiler/pipeline.hpp"

#include "compiler/ir/validator.hpp"
#include "compiler/lower/lower.hpp"
#include "compiler/optimize/bind_constants.hpp"
#include "compiler/spirv/writer.hpp"

namespace baker::ir {

void Pipeline::prepare() {}

Pipeline Pipeline::clone() const {
  Pipeline copy(module_.clone(), options_, observer_);
  copy.passes_run_ = passes_run_;
  return copy;
}

Result<Words> Pipeline::finish(const Variant& variant) && {
  if (auto bound = bind_constants(module_, FloatRules(module_, options_.fast_math), variant); !bound) return failure_of(bound);
  for (LowerPhase phase : {LowerPhase::main, LowerPhase::last}) {
    if (auto lowered = lower(module_, options_.lower, phase); !lowered) return failure_of(lowered);
  }
  return write_module(module_);
}

}  // namespace baker::ir

std::vector<std::string_view> baker::pass_names() { return {}; }
