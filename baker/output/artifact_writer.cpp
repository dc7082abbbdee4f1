#include "baker/output/artifact_writer.hpp"

#include <ranges>

#include "baker/output/output_names.hpp"

namespace baker::output {

Result<engine::FileState> write_output(const Path& path, std::string_view bytes, const Hash& content,
                                       Link link) {
  if (!replace_file(path, bytes, link)) {
    std::ignore = make_folders(path.parent());  // The second try says what is wrong.
    if (const Result<void> done = replace_file(path, bytes, link); !done) return failure_of(done);
  }
  return engine::FileState{engine::FileState::Presence::present, content, stamp_of(path)};
}

Result<engine::FileState> write_if_different(const Path& path, std::string_view bytes, Link link) {
  engine::FileState state = with_content(hash_bytes(bytes));
  if (!engine::is_unchanged(path, engine::FileUse::content, state))
    return write_output(path, bytes, state.content, link);
  return state;
}

ArtifactWriter::ArtifactWriter(const Path& folder, const config::Project& project,
                               const std::vector<engine::Selection>& selections, BakeRecord& record,
                               WriteGuard& guard, bool writes_reflections)
    : folder_(folder),
      project_(project),
      selections_(selections),
      guard_(guard),
      writes_reflections_(writes_reflections) {
  for (const auto& [shader, permutations] : selections) {
    before_.push_back(record.find(shader->id()));
    files_.emplace_back(permutations.size());
    has_new_folder_.push_back(!has_output_pattern(*shader) &&
                              type_of(folder / shader->id()) == FileType::missing);
  }
}

Path ArtifactWriter::path_of(engine::Position position, std::string_view format) const {
  const auto& [shader, permutations] = selections_[position.selection];
  return output_path(*shader, permutations[position.permutation], format);
}

void ArtifactWriter::planned(size_t /*selection*/, const engine::Dependencies& dependencies) {
  guard_.protect_inputs(dependencies, project_.root);
}

bool ArtifactWriter::wants(engine::Position position, const ArtifactRef& artifact) {
  if (!writes(artifact.format)) return false;
  const ShaderRecord* shader = before_[position.selection];
  const uint64_t index = selections_[position.selection].permutations[position.permutation].index;
  const PermutationRecord* before = shader != nullptr ? shader->find(index) : nullptr;
  const OutputFile* known = before != nullptr ? find_artifact(before->files, artifact.format) : nullptr;
  Path relative = path_of(position, artifact.format);
  const bool is_known =
      known != nullptr && known->path == relative && known->state.content == artifact.content;
  engine::FileState state = is_known ? known->state : with_content(artifact.content);

  const Path path = folder_ / relative;
  std::vector<OutputFile>& files = files_[position.selection][position.permutation];
  std::erase_if(files, [&](const OutputFile& each) { return each.format == artifact.format; });
  // An input that happens to have the right bytes must not become an output, which a later bake may remove.
  if (has_new_folder_[position.selection] || !engine::is_unchanged(path, engine::FileUse::content, state) ||
      (!is_known && !guard_.check(path, nullptr, Link::replace)))
    return true;
  files.push_back({artifact.format, std::move(relative), state});
  return false;
}

void ArtifactWriter::finished(engine::Position position, const engine::Outcome& outcome,
                              std::span<const Artifact> wanted) {
  std::vector<OutputFile>& files = files_[position.selection][position.permutation];
  // The code comes last, so whoever waits for it to change finds its reflection in place.
  for (const Artifact& each : wanted | std::views::reverse) {
    if (!writes(each.format) || find_artifact(files, each.format) != nullptr) continue;
    Path relative = path_of(position, each.format);
    const Path path = folder_ / relative;
    const Result<void> allowed =
        has_new_folder_[position.selection] ? Result<void>() : guard_.check(path, nullptr, Link::replace);
    if (!allowed) {
      note_error(allowed.error(), DiagnosticKind::other);
      continue;
    }
    const Result<engine::FileState> written =
        write_output(path, each.bytes, find_artifact(outcome.artifacts, each.format)->content, Link::replace);
    if (!written) {
      note_error(written.error(), DiagnosticKind::environment);
      continue;
    }
    files.push_back({each.format, std::move(relative), *written});
    has_written_ = true;
    if (is_code(each.format)) ++binaries_written_;
  }
}

void ArtifactWriter::note_error(const Error& error, DiagnosticKind kind) {
  const std::scoped_lock lock(mutex_);
  if (!first_error_) first_error_ = Diagnostic{.message = error.message, .kind = kind};
}

std::vector<OutputFile> ArtifactWriter::take_files(engine::Position position) {
  std::vector<OutputFile> files = std::move(files_[position.selection][position.permutation]);
  std::ranges::sort(files, {}, [](const OutputFile& each) {
    return std::pair(!is_code(each.format), each.format == pdb_format);
  });
  return files;
}

}  // namespace baker::output
