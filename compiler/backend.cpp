#include "compiler/backend.hpp"

#include "compiler/analysis/legality.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/pipeline.hpp"
#include "compiler/reflect/reflect_module.hpp"
#include "compiler/spirv/reader.hpp"
#include "compiler/spirv/tools.hpp"

namespace baker {
namespace {

/// Empty for a malformed module. A failure to reflect must not fail the compile.
std::optional<Reflection> reflection_of(ir::Module module, const ir::DeclaredNames& names,
                                        const BackendOptions& options) {
  try {
    return options.is_library ? ir::reflect_library(module, names) : ir::reflect_module(module, names);
  } catch (const ir::BrokenInvariant&) {
    return {};
  }
}

/// If a pass fails and the input is valid, the unoptimized module is returned with the reason.
class Fallback {
 public:
  Fallback(std::span<const uint32_t> input, const BackendOptions& options, Reflect reflect)
      : input_(input), options_(options), reflect_(reflect) {}

  Result<Binary> after(const BackendFailure& failure, const Specialization& specialization) const {
    if (failure.kind == BackendFailure::Kind::user_error) return fail("{}", failure.message);
    // A value can break a module that is otherwise good, as a zero does for the length of an array.
    if (failure.kind == BackendFailure::Kind::invalid && !specialization.empty() &&
        ir::validate_spirv(input_, options_.target))
      return fail("invalid SPIR-V once its constants are bound: {}", failure.message);
    return after_failure(specialization, failure.message);
  }

  Result<Binary> after_failure(const Specialization& specialization, const std::string& failure) const {
    // Such an input is never a valid result, though an old validator accepts it.
    if (input_needs_legalization()) return fail("invalid SPIR-V after legalization: {}", failure);
    if (const Result<void> valid = ir::validate_spirv(input_, options_.target); !valid) {
      return fail("invalid SPIR-V: {}", valid.error().message);
    }
    return pass_through(specialization, "the optimizer failed, which is a bug in baker: " + failure);
  }

  /// For a module that is newer than our grammar.
  Result<Binary> unread(const Specialization& specialization, const std::string& reason) const {
    return pass_through(specialization, options_.validate ? reason + ", so it was not validated" : reason);
  }

 private:
  bool input_needs_legalization() const {
    const auto module = ir::read_module(input_, ir::DebugInfo::drop);
    try {
      if (module) ir::check_structure(*module);
      return module && ir::needs_legalization(*module);
    } catch (const ir::BrokenInvariant&) {
      return false;  // The validator explains it better.
    }
  }

  Result<Binary> pass_through(const Specialization& specialization, const std::string& reason) const {
    // The input would have the wrong constants, or features that the device lacks.
    if (!specialization.empty()) return fail("cannot bind constants: {}", reason);
    if (!options_.lower.empty()) return fail("cannot lower: {}", reason);
    return Binary{{input_.begin(), input_.end()}, reason, reflection()};
  }

  /// Reads the input again, since the passes have changed the module that was read first.
  std::optional<Reflection> reflection() const {
    if (reflect_ == Reflect::no) return {};
    ir::DeclaredNames names;
    auto module = ir::read_module(input_, ir::DebugInfo::drop, &names);
    return module ? reflection_of(std::move(*module), names, options_) : std::nullopt;
  }

  std::span<const uint32_t> input_;
  const BackendOptions& options_;
  Reflect reflect_;
};

using Attempt = std::expected<Binary, BackendFailure>;

std::unexpected<BackendFailure> internal_failure(std::string message) {
  return std::unexpected(BackendFailure{std::move(message), BackendFailure::Kind::broken_invariant});
}

Attempt make_binary(ir::Pipeline pipeline, const Specialization& specialization,
                    const BackendOptions& options, const ir::DeclaredNames* names) {
  try {
    Result<Words> words = pipeline.finish(specialization, names);
    if (!words) return std::unexpected(BackendFailure{words.error().message});
    const ir::Layouts layouts = specialization.empty() ? ir::Layouts::unchanged : ir::Layouts::resized;
    const Result<void> valid =
        options.validate ? ir::validate_spirv(*words, options.target, layouts) : Result<void>();
    if (!valid) return std::unexpected(BackendFailure{valid.error().message, BackendFailure::Kind::invalid});
    return Binary{.words = std::move(*words),
                  .reflection = names != nullptr
                                    ? reflection_of(std::move(pipeline).release(), *names, options)
                                    : std::nullopt};
  } catch (const ir::BrokenInvariant& error) {
    return internal_failure(error.message);
  }
}

/// Without `names`, there is no reflection.
std::vector<Attempt> make_binaries(ir::Module module, const ir::DeclaredNames* names,
                                   const BackendOptions& options,
                                   std::span<const Specialization> specializations,
                                   const PassObserver& observer) {
  std::vector<Attempt> binaries;
  if (specializations.empty()) return binaries;
  try {
    ir::check_structure(module);
    ir::Pipeline shared(std::move(module), options, observer);
    shared.prepare();
    for (const Specialization& specialization : specializations.first(specializations.size() - 1))
      binaries.push_back(make_binary(shared.clone(), specialization, options, names));
    binaries.push_back(make_binary(std::move(shared), specializations.back(), options, names));
  } catch (const ir::BrokenInvariant& error) {
    binaries.assign(specializations.size(), internal_failure(error.message));
  }
  return binaries;
}

}  // namespace

std::vector<Attempt> run_backend(ir::Module module, const ir::DeclaredNames& names,
                                 const BackendOptions& options,
                                 std::span<const Specialization> specializations,
                                 const PassObserver& observer) {
  return make_binaries(std::move(module), &names, options, specializations, observer);
}

std::vector<Result<Binary>> run_backend(std::span<const uint32_t> words, const BackendOptions& options,
                                        std::span<const Specialization> specializations,
                                        const PassObserver& observer, Reflect reflect) {
  std::vector<Result<Binary>> binaries;
  const Fallback fallback(words, options, reflect);
  ir::DeclaredNames declared_names;
  ir::DeclaredNames* const names = reflect == Reflect::yes ? &declared_names : nullptr;
  const bool keeps_debug_info = options.debug || options.optimize == Optimize::none;
  auto module = ir::read_module(words, keeps_debug_info ? ir::DebugInfo::keep : ir::DebugInfo::drop, names);
  if (!module) {
    const ir::ReadFailure& failure = module.error();
    for (const Specialization& specialization : specializations) {
      binaries.push_back(failure.unsupported ? fallback.unread(specialization, failure.message)
                                             : fallback.after_failure(specialization, failure.message));
    }
    return binaries;
  }
  std::vector<Attempt> attempts =
      make_binaries(std::move(*module), names, options, specializations, observer);
  for (size_t at = 0; at < attempts.size(); ++at) {
    binaries.push_back(attempts[at] ? std::move(*attempts[at])
                                    : fallback.after(attempts[at].error(), specializations[at]));
  }
  return binaries;
}

Result<Binary> run_backend(std::span<const uint32_t> words, const BackendOptions& options,
                           const PassObserver& observer) {
  const Specialization nothing_bound;
  return std::move(run_backend(words, options, {&nothing_bound, 1}, observer).front());
}

}  // namespace baker
