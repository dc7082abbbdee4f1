// What the last bake into a folder knew. It lets the next one skip the shaders that cannot have changed,
// and lets `baker explain` say why the others were baked. It holds times and absolute paths, so it lives
// in the cache and not among the outputs. Losing it costs only time.
#pragma once

#include "baker/engine/engine.hpp"
#include "baker/output/shader_inputs.hpp"

namespace baker::output {

/// One artifact of a permutation, as a file in the output folder.
struct OutputFile {
  std::string format;
  Path path;  ///< Relative to the output folder.
  engine::FileState state;
};

/// How a permutation stood in the bake before.
enum class History : uint8_t { absent, failed, same_key, other_key };

struct PermutationRecord {
  uint64_t index = 0;
  engine::Origin origin = engine::Origin::unfinished;
  History history = History::absent;
  bool unoptimized = false;
  /// Whether `files` are all there, and known to be right. An interrupted bake leaves files that are not.
  bool is_complete = false;
  Hash key;
  std::vector<Hash> entries;
  Hash reflection;
  std::vector<OutputFile> files;
};

struct ShaderRecord {
  std::string name;  ///< The shader's `id`.
  Hash request;      ///< Of the bake that made this record.
  std::string source;
  ShaderInputs inputs;
  std::vector<Change> changes;                  ///< Since the record before.
  std::vector<PermutationRecord> permutations;  ///< By ascending index.
  std::vector<engine::Problem> problems;

  const PermutationRecord* find(uint64_t index) const;
};

struct BakeRecord {
  static constexpr const char* kind = "bake";

  engine::Dependencies program;  ///< baker's own files.
  /// The request hash for which `shaders` is complete, and does not depend on globs.
  std::optional<Hash> complete_for;
  std::vector<Diagnostic> manifest_warnings;
  std::vector<ShaderRecord> shaders;  ///< By name.
  engine::FileState index;
  std::optional<Hash> indexed_for;  ///< The request and the shaders that the index was last written for.
  std::vector<engine::Problem> group_problems;
  std::vector<engine::FileDependency> bundles;  ///< The pack, the headers and the embedded source.
  std::optional<Hash> bundled_for;  ///< The request, the index and the flags that they were made from.

  ShaderRecord* find(std::string_view name);
  ShaderRecord& find_or_add(const std::string& name);
};

/// Empty if there is none. Folders and manifests are told apart by their canonical paths.
BakeRecord load_record(cache::Cache& cache, const Path& folder);
/// Forgets the stamps that are too new to be trusted, so call it while the folder is still locked.
void save_record(cache::Cache& cache, const Path& folder, const Path& manifest, BakeRecord& record);
/// The folder of the last `save_record` for this manifest.
std::optional<Path> last_folder(cache::Cache& cache, const Path& manifest);

/// Stands for all that decides a bake besides its dependencies: the manifest, the flags and baker itself.
/// `flags` are those that matter, serialized.
Hash request_hash(const Path& manifest, std::string_view manifest_text, const std::string& flags);

}  // namespace baker::output
