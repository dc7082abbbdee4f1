#include "baker/engine/result_store.hpp"

#include "compiler/identity.hpp"

namespace baker::engine {
namespace {

/// The serialized content of `Entry::warnings`. That is empty if there is no diagnostic and no fall-back.
struct StoredWarnings {
  std::vector<Diagnostic> diagnostics;
  std::string fell_back_on;
  std::string fell_back_to;  ///< The version of glslang, which the key may lack.
};

StepResult result_of(const Hash& key, const cache::Entry& entry, StoredWarnings stored) {
  auto& [diagnostics, fell_back_on, fell_back_to] = stored;
  if (!entry.unoptimized_because.empty()) {
    diagnostics.push_back({.severity = Severity::warning,
                           .message = "left unoptimized: " + entry.unoptimized_because,
                           .kind = DiagnosticKind::unoptimized});
  }
  return {.key = key,
          .artifacts = entry.artifacts,
          .diagnostics = std::move(diagnostics),
          .seconds = static_cast<float>(entry.microseconds) / 1e6F,
          .fell_back_on = std::move(fell_back_on)};
}

}  // namespace

std::optional<StepResult> ResultStore::find(const StepPlan& plan) const {
  if (cache == nullptr || !plan.is_cacheable) return std::nullopt;
  static const cache::Trust nobody;
  const cache::Trust& trust = sharing != nullptr ? sharing->options().trust : nobody;
  for (const Hash& key : {plan.shared.result, plan.exact.result}) {
    const std::optional<cache::Entry> entry = cache->find(key);
    if (!entry || entry->artifacts.empty() || !trust.accepts(entry->signer)) continue;
    if (entry->warnings.empty()) return result_of(key, *entry, {});
    Result<StoredWarnings> stored = deserialize<StoredWarnings>(entry->warnings);
    if (stored && (stored->fell_back_on.empty() || stored->fell_back_to == compiler_identity().glslang))
      return result_of(key, *entry, std::move(*stored));
  }
  return std::nullopt;
}

std::optional<std::string> ResultStore::read(const Hash& content) const {
  return cache != nullptr ? cache->read(content) : std::nullopt;
}

StepResult ResultStore::add(const StepPlan& plan, const JobResult& job, const JobOutput& output) const {
  const bool has_warnings = !job.diagnostics.empty();
  StoredWarnings stored{job.diagnostics, output.fell_back_on,
                        output.fell_back_on.empty() ? "" : compiler_identity().glslang};
  const bool stores_warnings = has_warnings || !stored.fell_back_on.empty();
  // Such a result is not shared, since it has the same key as the pinned glslang's and may differ from it.
  const bool is_from_other_glslang =
      !output.fell_back_on.empty() && compiler_identity().is_portable && !has_pinned_glslang();
  const double seconds = job.cpu_seconds / static_cast<double>(job.outputs.size());
  cache::FullEntry full = cache::FullEntry::make(
      plan.keys(has_warnings).result,
      {.warnings = stores_warnings ? serialize(stored) : "",
       .unoptimized_because = output.unoptimized_because,
       .shareable = plan.is_shareable && !is_from_other_glslang && output.unoptimized_because.empty(),
       .microseconds = static_cast<uint32_t>(std::clamp(seconds * 1e6, 1.0, 4e9))},
      output.artifacts);
  StepResult result = result_of(full.key, full.entry, std::move(stored));
  result.origin = Origin::compiled;
  result.contents = &output.artifacts;
  if (cache == nullptr || !plan.is_cacheable) return result;
  cache->store(std::move(full));
  if (sharing != nullptr) sharing->offer({&result.key, 1}, cache::Sharing::Age::new_here);
  return result;
}

void ResultStore::finish(std::vector<Hash> used, bool has_added) const {
  if (cache == nullptr) return;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  cache->note_use(used);
  if (sharing != nullptr) sharing->offer(used, cache::Sharing::Age::old);
  if (has_added || has_remotes()) cache->keep_within_limit();
}

std::shared_future<bool> ResultStore::fetch(const StepPlan& plan, bool is_exact) const {
  std::vector<Hash> keys{plan.keys(is_exact).result};
  if (plan.shared.result != plan.exact.result) keys.push_back(plan.keys(!is_exact).result);
  return sharing->fetch(std::move(keys));
}

}  // namespace baker::engine
