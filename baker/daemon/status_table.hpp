// What the daemon knows of each permutation. Every bake reports here, and each difference from what was known
// becomes an event. Each request checks its own inputs: this table only drives events and the background.
//
// The revision number grows with each change. A shader records the revision of its last change, and a bake
// the one at its start. A result that is older than its shader's change has the state `waiting`.
#pragma once

#include <atomic>
#include <condition_variable>
#include <unordered_set>

#include "baker/daemon/event_log.hpp"
#include "baker/engine/engine.hpp"

namespace baker::daemon {

using ProjectPointer = std::shared_ptr<const config::Project>;

/// The moment at which a bake began. What comes with a revision of an earlier project is ignored.
struct Revision {
  ProjectPointer project;
  uint64_t number = 0;
};

struct PermutationRef {
  const config::Shader* shader = nullptr;
  config::Permutation permutation;
};

/// A good result, without its bytes.
struct ResultSummary {
  Hash code;
  Hash reflection;
  Hash layout;
  Hash compile;  ///< Equal for permutations that share one compile.
  uint32_t bytes = 0;
  float seconds = 0;  ///< CPU time.

  /// In quotes, as HTTP has it.
  std::string etag() const;
  /// Whether a client would get the same bytes.
  bool has_content_of(const ResultSummary& other) const {
    return code == other.code && reflection == other.reflection;
  }
};

enum class State : uint8_t { waiting, baked, warned, failed };

/// Any thread may call it. It never touches the disk, and calls nothing but the event log.
class StatusTable {
 public:
  struct PermutationStatus {
    config::Permutation permutation;
    State state = State::waiting;
    ResultSummary last_good;
    State last_state = State::waiting;  ///< Of its latest result, even an outdated one.
  };
  /// Since the start. A failure is a miss.
  struct CacheCounts {
    uint64_t hits = 0;
    uint64_t misses = 0;

    void add(bool is_hit) { ++(is_hit ? hits : misses); }
  };
  struct Totals {
    uint64_t permutations = 0;
    uint64_t waiting = 0;
    uint64_t outdated = 0;  ///< Those that wait and have an earlier result.
    uint64_t failed = 0;
    uint64_t not_checkable = 0;
    CacheCounts by_permutation;  ///< To share another permutation's compile is a hit.
    CacheCounts by_compile;      ///< Permutations that share a compile count once.
  };
  enum class Results : bool { latest, current_only };

  explicit StatusTable(EventLog& events) : events_(events) {}

  Revision revision() const;
  uint64_t revision_number() const { return revision_; }
  /// Returns false if the number is still `seen` after the timeout.
  bool wait_for_change(uint64_t seen, std::chrono::milliseconds timeout) const;
  /// Has no timeout, but returns false as soon as a shader has failed because of the machine.
  bool wait_for_change_or_failure(uint64_t seen) const;
  bool is_outdated(const Revision& revision, const config::Shader& shader) const;

  // These advance the revision.

  /// Keeps the results of the permutations that the new project still has, as waiting ones.
  void adopt(const ProjectPointer& project, const std::vector<engine::Problem>& manifest_problems);
  void invalidate(const std::string& shader);
  /// Invalidates the shaders that failed because of the machine.
  void invalidate_transient_failures();
  /// Changes nothing else, so that whoever waits looks again.
  void advance();

  // What bakes report.

  /// Adds the permutations that the table lacks, as `waiting`.
  void list(const Revision& revision, const engine::Selection& selection);
  /// Returns false, and notes nothing, if the project has been replaced.
  bool note_request(const ProjectPointer& project, const PermutationRef& ref);
  /// Invalidates the shader if an earlier bake saw other contents. Returns whether any file is new.
  bool add_dependencies(const Revision& revision, const config::Shader& shader,
                        const engine::Dependencies& dependencies);
  /// `summary` is ignored unless the outcome is a good one.
  void record(const Revision& revision, const PermutationRef& ref, const engine::Outcome& outcome,
              const ResultSummary& summary);
  /// After a bake of the whole shader.
  void note_complete(const Revision& revision, const config::Shader& shader,
                     std::vector<engine::Problem> warnings);
  void set_group_problems(const Revision& revision, std::vector<engine::Problem> problems);

  // Questions.

  /// What waits among the `count` permutations that were requested last, the latest first.
  std::vector<PermutationRef> requested(const Revision& revision, size_t count = SIZE_MAX) const;
  /// The shaders that have not been baked whole since they changed.
  std::vector<const config::Shader*> incomplete(const Revision& revision) const;
  /// Empty unless the permutation's latest result is a good one.
  std::optional<ResultSummary> latest_result(const PermutationRef& ref) const;
  engine::Dependencies dependencies_of(const std::string& shader) const;
  std::vector<PermutationStatus> statuses(const std::string& shader) const;
  Totals totals() const;
  /// Those of the permutations and of the groups. The latest result of a permutation may be outdated.
  std::vector<engine::Problem> problems(Results results = Results::latest) const;

 private:
  struct PermutationRow {
    config::Permutation permutation;
    uint64_t baked_at = 0;
    uint64_t requested = 0;  ///< The position of its latest request among all.
    std::optional<ResultSummary> last_good;
    bool has_failed = false;
    bool is_not_checkable = false;
    std::shared_ptr<const std::vector<AnnotatedDiagnostic>> messages;

    State last_state() const;
  };
  struct ShaderRow {
    const config::Shader* shader = nullptr;
    std::map<uint64_t, PermutationRow> permutations;
    uint64_t changed_at = 0;
    uint64_t completed_at = 0;
    bool has_transient_failure = false;
    std::map<Path, engine::FileDependency> files;  ///< Of the bakes since it changed, like the commands.
    std::vector<engine::CommandDependency> commands;
    bool has_complete_dependencies = true;
    std::vector<engine::Problem> warnings;  ///< About the manifest, from the latest bake of the whole shader.

    PermutationRow& find_or_add(const config::Permutation& permutation);
    State state(const PermutationRow& row) const;
  };

  ShaderRow* row_for(const ProjectPointer& project, const config::Shader& shader);
  void invalidate(ShaderRow& row);
  uint64_t advance_locked();
  void count_cache_use(const engine::Outcome& outcome);
  void announce(const config::Shader& shader, const PermutationRow& before, const PermutationRow& now);

  EventLog& events_;
  mutable std::mutex mutex_;
  mutable std::condition_variable advanced_;
  std::atomic<uint64_t> revision_ = 0;
  ProjectPointer project_;
  std::map<std::string, ShaderRow> shaders_;  ///< By `id`, which is also what the functions above take.
  std::vector<engine::Problem> group_problems_;
  uint64_t groups_checked_at_ = 0;
  bool has_transient_failures_ = false;
  uint64_t requests_ = 0;
  CacheCounts by_permutation_;
  CacheCounts by_compile_;
  std::unordered_set<Hash> counted_compiles_;  ///< Since a shader or the manifest last changed.
};

}  // namespace baker::daemon
