#include "baker/output/shader_record.hpp"

namespace baker::output {
namespace {

using engine::Origin;

History history_of(const PermutationRecord* before, const Hash& key) {
  if (before != nullptr && before->origin == Origin::failed) return History::failed;
  if (before == nullptr || !before->is_complete) return History::absent;
  return before->key == key ? History::same_key : History::other_key;
}

/// The permutation's files from the bake before, as far as they are still wanted and in place.
std::vector<OutputFile> keep_files(const PreviousBake& before, engine::Position position, uint64_t index,
                                   ArtifactWriter& writer) {
  if (before.index == nullptr || !before.index->permutations.contains(index)) return {};
  for (const ArtifactRef& each : before.index->permutations.at(index)) {
    if (writer.wants(position, each) && each.format != reflection_format) return {};
  }
  return writer.take_files(position);
}

}  // namespace

ShaderRecord record_of(const std::vector<engine::Selection>& selections, size_t selection, FrontEndFlag flag,
                       engine::ShaderReport report, bool was_cancelled, const PreviousBake& before,
                       ArtifactWriter& writer) {
  const auto& [shader, permutations] = selections[selection];
  ShaderRecord record{.name = shader->id(),
                      .source = shader->source,
                      .inputs = inputs_of(*shader, flag, std::move(report.dependencies))};
  if (before.record != nullptr) record.changes = changes_between(before.record->inputs, record.inputs);
  const bool has_same_axes = before.index != nullptr && before.index->axes == index_axes(*shader);
  const bool has_changed =
      before.record != nullptr &&
      (before.have_sources_changed || before.record->inputs.options != record.inputs.options);
  const size_t file_count = writer.writes(reflection_format) ? 2 : 1;

  for (size_t at = 0; at < permutations.size(); ++at) {
    engine::Outcome& outcome = report.outcomes[at];
    const uint64_t index = permutations[at].index;
    const PermutationRecord* last = before.record != nullptr ? before.record->find(index) : nullptr;
    PermutationRecord added{.index = index,
                            .origin = outcome.origin,
                            .history = history_of(last, outcome.key),
                            .unoptimized = outcome.has(DiagnosticKind::unoptimized),
                            .key = outcome.key,
                            .entries = std::move(outcome.entries),
                            .reflection = outcome.reflection()};
    const bool has_same_key = last != nullptr && last->key == outcome.key;
    // Ctrl-C also ends external compilers, so a crash in a cancelled bake says nothing either.
    const bool is_inconclusive = outcome.origin == Origin::unfinished ||
                                 outcome.has(DiagnosticKind::environment) ||
                                 (was_cancelled && outcome.has(DiagnosticKind::crash));
    if (outcome.succeeded()) {
      added.files = writer.take_files({selection, at});
      added.is_complete = added.files.size() >=
                          file_count + (find_artifact(outcome.artifacts, pdb_format) != nullptr ? 1 : 0);
      if (find_artifact(added.files, outcome.artifacts.front().format) == nullptr) {
        added.origin = Origin::failed;
        added.files.clear();
      }
    } else if (outcome.origin == Origin::left_out && added.history == History::same_key) {
      added.files = keep_files(before, {selection, at}, index, writer);
      added.is_complete = added.files.size() >= file_count;
      added.reflection = last->reflection;
    } else if (is_inconclusive && has_same_axes && (!has_changed || has_same_key)) {
      added.files = keep_files(before, {selection, at}, index, writer);
    }
    record.permutations.push_back(std::move(added));
  }
  record.problems = std::move(report.source_warnings);
  std::ranges::move(report.problems, std::back_inserter(record.problems));
  return record;
}

IndexShader index_entry(const config::Project& project, const config::Shader& shader,
                        const ShaderRecord& record) {
  IndexShader entry{
      .stage = std::string(name_of(shader.stage)), .axes = index_axes(shader), .labels = shader.labels};
  if (!shader.backend.empty()) entry.backend = *project.find_backend(shader.backend).value();
  for (const PermutationRecord& each : record.permutations) {
    if (each.files.empty()) continue;
    std::vector<IndexFile>& files =
        entry.permutations.try_emplace(entry.permutations.end(), each.index)->second;
    for (const OutputFile& file : each.files) files.push_back({{file.format, file.state.content}, file.path});
  }
  return entry;
}

}  // namespace baker::output
