#include "baker/engine/links.hpp"

#include <algorithm>

#include "baker/engine/requests.hpp"
#include "compiler/translate/formats.hpp"

namespace baker::engine {
namespace {

using config::Shader;

std::vector<std::optional<std::string_view>> shared_values(const Shader& shader, uint64_t index,
                                                           const Shader& other) {
  std::map<std::string_view, std::optional<std::string_view>> by_name;
  for (const config::Axis& axis : shader.axes) {
    if (!config::find_axis(other.axes, axis.name)) continue;
    std::optional<std::string_view>& value = by_name[axis.name];
    if (!axis.when || axis.when->holds(shader.axes, index)) value = axis.value_in(index).name;
  }
  std::vector<std::optional<std::string_view>> values;
  for (const auto& [name, value] : by_name) values.push_back(value);
  return values;
}

bool can_meet(std::span<const std::optional<std::string_view>> one,
              std::span<const std::optional<std::string_view>> other) {
  return std::ranges::equal(
      one, other, [](const auto& left, const auto& right) { return !left || !right || left == right; });
}

/// Direct3D matches varyings by register. Where they are packed, dropping one would move the others.
bool allows_linking(const CompileOptions& options) {
  const bool is_for_direct3d =
      options.format == format_id(hlsl_format) || options.format == format_id(dxil_format);
  if (is_for_direct3d && !options.translate.d3d_pad_varyings) return false;
  return options.backend.optimize != Optimize::none && options.target != Target::dxil;
}

/// Adds one more partner: an input counts if any has it, and a constant if all have it.
void combine(std::optional<StageVaryings>& all, const StageVaryings& added) {
  if (!all) return void(all = added);
  std::erase_if(all->constant_outputs, [&](const ConstantVarying& each) {
    return std::ranges::count(added.constant_outputs, each) == 0;
  });
  if (!all->input_locations || !added.input_locations) return all->input_locations.reset();
  std::vector<uint32_t> locations;
  std::ranges::set_union(*all->input_locations, *added.input_locations, std::back_inserter(locations));
  all->input_locations = std::move(locations);
}

/// Nothing is known where there is no partner, since the engine may then use any other shader.
std::optional<Partners> combine_if_ready(const Pairing& pairing) {
  std::optional<StageVaryings> all;
  for (const LinkedStage* each : pairing.stages) {
    const StageVaryings* known =
        pairing.is_next_stage && each->is_being_linked ? each->linked : each->compiled;
    if (known == nullptr)
      return each->failure ? std::optional<Partners>(std::unexpected(*each->failure)) : std::nullopt;
    combine(all, *known);
  }
  return all.value_or(StageVaryings());
}

}  // namespace

std::vector<std::string> with_linked_shaders(const config::Project& project, std::vector<std::string> names) {
  std::set<uint32_t> link_sets;
  for (const Shader& shader : project.shaders) {
    if (shader.link_set != 0 && std::ranges::count(names, shader.name) != 0)
      link_sets.insert(shader.link_set);
  }
  for (const Shader& shader : project.shaders) {
    if (link_sets.contains(shader.link_set)) names.push_back(shader.name);
  }
  return names;
}

std::optional<Partners> LinkedStage::partners() const {
  std::optional<StageVaryings> before;
  std::optional<StageVaryings> after;
  for (Pairing* each : pairings) {
    if (!each->combined) each->combined = combine_if_ready(*each);
    if (!each->combined || !*each->combined) return each->combined;
    combine(each->is_next_stage ? after : before, **each->combined);
  }
  return StageVaryings{after.value_or(StageVaryings()).input_locations,
                       before.value_or(StageVaryings()).constant_outputs};
}

void LinkedStage::note_outcome(const Outcome& outcome) {
  if (outcome.origin != Origin::failed) return;
  failure = {.message = fmt::format("cannot link with {}, which has failed", shader->name)};
  // A crash or an environment failure is retried, so the partners' errors get the same kind.
  for (const DiagnosticKind kind : {DiagnosticKind::crash, DiagnosticKind::environment}) {
    if (outcome.has(kind)) failure->kind = kind;
  }
}

Links::Links(const config::Project& project, std::vector<Selection>& selections) : project_(project) {
  std::set<const LinkedStage*> selected;
  for (const auto& [shader, permutations] : selections) {
    if (shader->link_set == 0) continue;
    for (const config::Permutation& each : permutations) selected.insert(&stage_for(*shader, each));
  }
  for (const auto& [shader, permutations] : selections) {
    if (shader->link_set == 0) continue;
    for (const config::Permutation& each : permutations) link(stage_for(*shader, each));
  }
  const size_t first_added = selections.size();
  for (const auto& [key, stage] : stages_) {
    if (selected.contains(&stage)) continue;
    if (selections.size() == first_added || selections.back().shader != stage.shader)
      selections.push_back({stage.shader});
    selections.back().permutations.push_back(stage.permutation);
  }
}

LinkedStage& Links::stage_for(const Shader& shader, const config::Permutation& permutation) {
  const auto [found, is_new] = stages_.try_emplace({&shader, permutation.index}, this, &shader, permutation);
  if (is_new && shader.is_linked)
    found->second.can_be_linked = allows_linking(compile_options(shader, *permutation.options, false));
  return found->second;
}

/// It recurses once for each later stage of a pipeline.
void Links::link(LinkedStage& stage) {
  if (!stage.can_be_linked || std::exchange(stage.is_being_linked, true)) return;
  const auto position = static_cast<size_t>(stage.shader - project_.shaders.data());
  for (const config::Group& group : project_.groups) {
    const auto own = std::ranges::find(group.stages, position);
    if (own == group.stages.end()) continue;
    // A group has at least two stages, in the pipeline's order.
    const bool is_fragment = stage.shader->stage == Stage::frag;
    const Shader* partner = is_fragment                     ? &project_.shaders[own[-1]]
                            : own + 1 != group.stages.end() ? &project_.shaders[own[1]]
                                                            : nullptr;
    stage.pairings.push_back(&pairing_for(stage, partner, !is_fragment));
  }
}

Pairing& Links::pairing_for(const LinkedStage& stage, const Shader* partner, bool is_next_stage) {
  const ShaderPair shaders{stage.shader, partner};
  const SharedValues own =
      partner != nullptr ? shared_values(*stage.shader, stage.permutation.index, *partner) : SharedValues();
  const auto [found, is_new] = pairings_.try_emplace({shaders, own}, Pairing{.is_next_stage = is_next_stage});
  Pairing& pairing = found->second;
  if (!is_new || partner == nullptr) return pairing;

  neighbours_[stage.shader].insert(partner);
  if (!candidates_.contains(shaders)) {
    auto& by_values = candidates_[shaders];
    const Result<std::vector<config::Permutation>> all = config::enumerate(*partner);
    if (!all) by_values = failure_of(all);
    for (const config::Permutation& each : all.value_or(std::vector<config::Permutation>()))
      (*by_values)[shared_values(*partner, each.index, *stage.shader)].push_back(each);
  }
  const auto& by_values = candidates_.at(shaders);
  if (!by_values) {
    pairing.combined = std::unexpected(Diagnostic{.message = "cannot link: " + by_values.error().message});
    return pairing;
  }
  for (const auto& [values, permutations] : *by_values) {
    if (!can_meet(own, values)) continue;
    for (const config::Permutation& each : permutations) {
      LinkedStage& added = stage_for(*partner, each);
      pairing.stages.push_back(&added);
      if (is_next_stage) link(added);
    }
  }
  return pairing;
}

LinkedStage* Links::find(const Shader& shader, uint64_t index) {
  const auto found = stages_.find({&shader, index});
  return found != stages_.end() ? &found->second : nullptr;
}

std::set<const Shader*> Links::inputs_of(const Shader& shader) const {
  std::set<const Shader*> reached{&shader};
  for (std::vector<const Shader*> pending{&shader}; !pending.empty();) {
    const auto found = neighbours_.find(pending.back());
    pending.pop_back();
    if (found == neighbours_.end()) continue;
    for (const Shader* each : found->second) {
      reached.insert(each);
      // A fragment shader needs the stage before it as it was compiled, whatever else that is linked with.
      if (found->first->stage != Stage::frag) pending.push_back(each);
    }
  }
  return reached;
}

bool Links::needs(const ArtifactRef& artifact) {
  const std::scoped_lock lock(mutex_);
  return is_code(artifact.format) && !varyings_.contains(artifact.content);
}

const StageVaryings* Links::varyings_in(const std::vector<ArtifactRef>& result,
                                        std::span<const Artifact> loaded) {
  const ArtifactRef& code = result.front();
  StageVaryings varyings =
      needs(code) ? varyings_of(find_artifact(loaded, code.format)->bytes) : StageVaryings();
  const std::scoped_lock lock(mutex_);
  return &varyings_.try_emplace(code.content, std::move(varyings)).first->second;
}

}  // namespace baker::engine
