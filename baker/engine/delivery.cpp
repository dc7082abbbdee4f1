#include "baker/engine/delivery.hpp"

namespace baker::engine {

Delivery::Delivery(BatchClient& client, const BatchContext& context)
    : client_(client), context_(context), outcomes_(client.count()) {}

PendingStep Delivery::start(size_t item, bool holds_inputs) const {
  PendingStep pending{.item = item, .step = client_.first_step(item), .holds_inputs = holds_inputs};
  pending.holds_inputs |= !pending.plan().is_cacheable;
  pending.outcome = {.origin = Origin::cached, .key = pending.plan().shared.result};
  return pending;
}

bool Delivery::deliver(PendingStep& pending, const StepResult& result) {
  std::vector<AnnotatedDiagnostic> messages = pending.messages;
  std::vector<Diagnostic> added = pending.plan().diagnostics;
  added.insert(added.end(), result.diagnostics.begin(), result.diagnostics.end());
  std::ranges::move(pending.step->annotate(added, result.native_errors), std::back_inserter(messages));
  std::unique_ptr<Step> next = has_errors(messages) ? nullptr : pending.step->after_success(result.artifacts);
  if (!next) client_.interpret(pending.item, messages);
  const bool has_failed = has_errors(messages);

  std::vector<Artifact> loaded;
  const auto is_wanted = [&](const ArtifactRef& each) {
    return (next ? pending.holds_inputs : client_.wants(pending.item, each)) || pending.step->shares(each);
  };
  if (!has_failed && !load(result, is_wanted, loaded)) return false;
  if (!has_failed) pending.step->share(result.artifacts, loaded);

  Outcome& outcome = pending.outcome;
  if (outcome.origin == Origin::cached) outcome.origin = result.origin;
  if (!result.artifacts.empty()) outcome.entries.push_back(result.key);
  outcome.seconds += result.seconds;
  if (!result.fell_back_on.empty()) outcome.fell_back_on = result.fell_back_on;
  if (next) {
    outcomes_[pending.item].entries = outcome.entries;  // For a batch that ends before the next step does.
    requeue({pending.item, std::move(next), false, pending.holds_inputs, std::move(loaded), std::nullopt,
             std::move(outcome), std::move(messages)});
    return true;
  }
  if (has_failed) outcome.origin = Origin::failed;
  if (!has_failed) outcome.artifacts = result.artifacts;
  outcome.messages = intern(std::move(messages));
  const Span traced(loaded.empty() ? nullptr : context_.trace, "write");
  client_.finished(pending.item, outcome, std::move(loaded));
  outcomes_[pending.item] = std::move(outcome);
  return true;
}

bool Delivery::load(const StepResult& result, const std::function<bool(const ArtifactRef&)>& is_wanted,
                    std::vector<Artifact>& loaded) const {
  for (size_t at = 0; at < result.artifacts.size(); ++at) {
    const ArtifactRef& each = result.artifacts[at];
    if (!is_wanted(each)) continue;
    std::optional<std::string> bytes =
        result.contents != nullptr ? (*result.contents)[at].bytes : context_.store.read(each.content);
    if (!bytes) return false;
    loaded.push_back({each.format, std::move(*bytes)});
  }
  return true;
}

void Delivery::leave_out(PendingStep& pending) {
  outcomes_[pending.item].origin = Origin::left_out;
  client_.finished(pending.item, outcomes_[pending.item], {});
}

/// Interns a list of diagnostics, which thousands of permutations may share.
std::shared_ptr<const std::vector<AnnotatedDiagnostic>> Delivery::intern(
    std::vector<AnnotatedDiagnostic> messages) {
  if (messages.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  auto& shared = distinct_messages_[messages];
  if (!shared) shared = std::make_shared<const std::vector<AnnotatedDiagnostic>>(std::move(messages));
  return shared;
}

void Delivery::requeue(PendingStep pending) {
  const std::scoped_lock lock(mutex_);
  requeued_.push_back(std::move(pending));
}

std::vector<PendingStep> Delivery::take_requeued() {
  std::ranges::sort(requeued_, {}, &PendingStep::item);
  std::vector<PendingStep> ready;
  for (PendingStep& each : std::exchange(requeued_, {}))
    (each.step->try_to_plan() ? ready : requeued_).push_back(std::move(each));
  return ready;
}

}  // namespace baker::engine
