#include "baker/glslc/shortcut.hpp"

#include <algorithm>
#include <filesystem>

#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::glslc {
namespace {

/// Its layout needs no version: the name of a note holds the stamp of the program that wrote it.
struct Note {
  std::vector<ProgramFile> program_files;
  std::vector<engine::KnownFile> inputs;
  std::vector<std::string> files;
  std::vector<Diagnostic> diagnostics;
  Hash binary;
};

}  // namespace

std::optional<Shortcut> Shortcut::of(const Call& call, const std::string& baker, cache::Cache* cache) {
  if (cache == nullptr || call.mode > Mode::compile || call.inputs.size() != 1) return std::nullopt;
  const Input& input = call.inputs.front();
  if (input.path == "-" || call.recipe.options_for(input, Stage{}).runs_program()) return std::nullopt;
  std::error_code ignored;
  return Shortcut(*cache, hash_bytes(serialize(
                              std::string("glslc shortcut"), stamp_of(baker), environment("LD_LIBRARY_PATH"),
                              std::filesystem::current_path(ignored).string(), input, call.recipe)));
}

std::optional<Compiled> Shortcut::take() const {
  Result<Note> note = deserialize<Note>(cache_->recall(name_).value_or(""));
  engine::ProjectFiles files(".");
  if (!note ||
      !std::ranges::all_of(note->program_files,
                           [](const ProgramFile& file) { return stamp_of(file.path) == file.stamp; }) ||
      !std::ranges::all_of(note->inputs, [&](engine::KnownFile& file) { return files.is_unchanged(file); })) {
    return std::nullopt;
  }
  std::optional<std::string> binary = cache_->read(note->binary);
  if (!binary) return std::nullopt;
  return Compiled{std::move(note->files), std::move(note->diagnostics), std::move(*binary)};
}

void Shortcut::leave(const Compiled& compiled, std::vector<engine::KnownFile> inputs) const {
  Note note{{}, std::move(inputs), compiled.files, compiled.diagnostics, hash_bytes(compiled.output)};
  for (const std::string& path : loaded_files()) {
    const std::optional<FileStamp>& stamp = note.program_files.emplace_back(path, stamp_of(path)).stamp;
    if (!stamp || !stamp->settled_by(start_)) return;  // It may be newer than what this process has loaded.
  }
  cache_->remember({{{name_, serialize(note)}}});
}

}  // namespace baker::glslc
