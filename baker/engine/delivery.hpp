// The last part of a step's way: its result leads to the next step, or becomes the item's outcome.
#pragma once

#include <map>

#include "baker/engine/batch.hpp"

namespace baker::engine {

/// An item of a batch, at the step that it has reached.
struct PendingStep {
  size_t item = 0;
  std::unique_ptr<Step> step;
  bool is_exact = false;  ///< It shares a job only with steps whose tokens are on the same lines.
  /// Whether the bytes that one step hands to the next are kept in `inputs`, and not left to the cache.
  bool holds_inputs = false;
  std::vector<Artifact> inputs;
  std::optional<StepResult> hit;
  Outcome outcome;  ///< So far, like the messages.
  std::vector<AnnotatedDiagnostic> messages;

  const StepPlan& plan() const { return step->plan(); }
};

/// Any thread may call it, but each item belongs to one thread at a time.
class Delivery {
 public:
  Delivery(BatchClient& client, const BatchContext& context);

  /// The item at its first step.
  PendingStep start(size_t item, bool holds_inputs) const;

  /// Takes the result of the item's step. Returns false, and changes nothing, if that needs bytes which the
  /// cache has lost.
  bool deliver(PendingStep& pending, const StepResult& result);
  void leave_out(PendingStep& pending);
  /// Has the item go round again.
  void requeue(PendingStep pending);

  /// The items of the next round, in their order. Those that wait for other items stay behind.
  std::vector<PendingStep> take_requeued();
  std::vector<Outcome>& outcomes() { return outcomes_; }

 private:
  bool load(const StepResult& result, const std::function<bool(const ArtifactRef&)>& is_wanted,
            std::vector<Artifact>& loaded) const;
  std::shared_ptr<const std::vector<AnnotatedDiagnostic>> intern(std::vector<AnnotatedDiagnostic> messages);

  BatchClient& client_;
  const BatchContext& context_;
  std::vector<Outcome> outcomes_;
  std::mutex mutex_;
  std::vector<PendingStep> requeued_;
  std::map<std::vector<AnnotatedDiagnostic>, std::shared_ptr<const std::vector<AnnotatedDiagnostic>>>
      distinct_messages_;
};

}  // namespace baker::engine
