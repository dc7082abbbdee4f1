// Which permutations of a batch are linked against which, and what they have learned of each other.
//
// A fragment shader takes the constant outputs of the stage before it, as that was compiled. Then each stage,
// from the last to the first, drops the outputs that the next one no longer declares once it is linked.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "baker/engine/engine.hpp"
#include "compiler/link/link_job.hpp"

namespace baker::engine {

/// Adds the shaders that must be written along with the named ones, or else a folder would hold stages that
/// do not fit together.
std::vector<std::string> with_linked_shaders(const config::Project& project, std::vector<std::string> names);

class Links;
struct LinkedStage;

/// What holds for all of a stage's partners, or the error for one that has failed.
using Partners = std::expected<StageVaryings, Diagnostic>;

/// The permutations of a neighbouring shader that pair with one choice of the shared axes.
struct Pairing {
  std::vector<const LinkedStage*> stages;
  bool is_next_stage = false;
  std::optional<Partners> combined;  ///< Once all of them are known.
};

/// A permutation that is linked, or that another is linked against. Its item's steps fill it in.
struct LinkedStage {
  Links* links = nullptr;
  const config::Shader* shader = nullptr;
  config::Permutation permutation;
  bool can_be_linked = false;    ///< The manifest asks for it, and its options allow it.
  bool is_being_linked = false;  ///< Otherwise the batch only compiles it, for a partner's sake.
  std::vector<Pairing*> pairings;

  const StageVaryings* compiled = nullptr;
  const StageVaryings* linked = nullptr;
  std::optional<Diagnostic> failure;  ///< For its partners to report.

  /// Empty while a partner is still on its way. Call it only between rounds.
  std::optional<Partners> partners() const;
  void note_outcome(const Outcome& outcome);
};

class Links {
 public:
  /// Appends selections of the partners that `selections` lack.
  Links(const config::Project& project, std::vector<Selection>& selections);

  /// Null unless linking concerns the permutation.
  LinkedStage* find(const config::Shader& shader, uint64_t index);
  /// The shaders whose code decides that of this one, which is among them.
  std::set<const config::Shader*> inputs_of(const config::Shader& shader) const;

  /// Any thread may call these two. Each distinct binary is read once.
  bool needs(const ArtifactRef& artifact);
  const StageVaryings* varyings_in(const std::vector<ArtifactRef>& result, std::span<const Artifact> loaded);

 private:
  /// For each axis that two shaders share, the name of a value. It is empty where the axis's `when` is false,
  /// since a request for any of its values then gives this permutation.
  using SharedValues = std::vector<std::optional<std::string_view>>;
  using ShaderPair = std::pair<const config::Shader*, const config::Shader*>;

  LinkedStage& stage_for(const config::Shader& shader, const config::Permutation& permutation);
  void link(LinkedStage& stage);
  Pairing& pairing_for(const LinkedStage& stage, const config::Shader* partner, bool is_next_stage);

  const config::Project& project_;
  std::map<std::pair<const config::Shader*, uint64_t>, LinkedStage> stages_;
  std::map<std::pair<ShaderPair, SharedValues>, Pairing> pairings_;
  std::map<ShaderPair, Result<std::map<SharedValues, std::vector<config::Permutation>>>> candidates_;
  std::map<const config::Shader*, std::set<const config::Shader*>> neighbours_;

  std::mutex mutex_;
  std::map<Hash, StageVaryings> varyings_;
};

}  // namespace baker::engine
