#include "config/manifest.hpp"

#include <algorithm>

#include "config/manifest_files.hpp"
#include "config/reader.hpp"
#include "config/sources.hpp"
#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

void check_compiler(Reader& reader, const Shader& shader) {
  const Options& options = shader.options;
  const std::string_view conflict = conflict_between(
      shader.language, options.compiler.value_or(usual_compiler(shader.language, options.target)),
      options.target);
  if (!conflict.empty())
    reader.error(shader.place, fmt::format("{} cannot be compiled: {}", shader.name, conflict));
  if (shader.stage == Stage::lib && shader.language == Language::glsl)
    reader.error(shader.place, fmt::format("{} cannot be compiled: GLSL has no libraries", shader.name));
  for (const Override& each : shader.overrides) {
    const std::optional<Target>& target = each.changes.target;
    if (target && !shader.profile.target && !shader.backend_options.target &&
        (*target == Target::dxil) != (options.target == Target::dxil))
      reader.error(shader.place,
                   fmt::format("{} cannot be both SPIR-V and DXIL; use a profile for each", shader.name));
  }
}

void check_output_patterns(Reader& reader, const Shader& shader) {
  const auto check = [&](const std::optional<OutputPattern>& pattern) {
    if (const Result<void> checked = pattern ? pattern->check(shader) : Result<void>(); !checked)
      reader.error(shader.place, checked.error().message);
  };
  check(shader.options.output);
  if (shader.backend_options.output || shader.profile.output) return;
  for (const Override& each : shader.overrides) check(each.changes.output);
}

void read_project(Reader& reader, std::string_view text, Project& project) {
  const ManifestFiles files(reader, text, project);
  if (!files.are_whole()) return;
  read_shaders(reader, files, project);
  if (reader.error_count() == 0 && files.merged("shaders").kind == Node::Kind::empty)
    reader.error(files.root().place,
                 "there are no shaders; list them under 'shaders', as in 'blit: blit.frag'");
  read_profiles(reader, files.merged("profiles"), project);
  if (reader.error_count() != 0) return;
  read_groups(reader, files.merged("groups"), project);
  read_backends(reader, files.merged("backends"), project);
  if (reader.error_count() != 0) return;
  remove_skipped_shaders(project);
  relate_stages(reader, project);
  for (const Shader& shader : project.shaders) {
    check_compiler(reader, shader);
    check_output_patterns(reader, shader);
  }
  keep_used_permutations(reader, project);
}

}  // namespace

LoadedManifest parse_manifest(std::string_view text, const std::string& path, const LoadSettings& settings) {
  Project project{.manifest = path,
                  .root = Path(path).parent(),
                  .profile = settings.profile,
                  .is_narrowed = !settings.profile.empty() || !settings.defines.empty() ||
                                 !settings.usage_records.empty()};
  Reader reader(project, settings);
  read_project(reader, text, project);
  std::vector<Diagnostic> diagnostics = reader.take_diagnostics();
  if (reader.error_count() > 0) return {std::nullopt, std::move(diagnostics)};
  return {std::move(project), std::move(diagnostics), reader.missing_paths()};
}

Result<std::string> read_manifest(const std::string& path) {
  Result<std::string> text = read_file(path, max_manifest_bytes);
  if (text || is_regular_file(path) || type_of(path) == FileType::other) return text;
  const std::string hint = suggest_neighbour(path);
  return fail("{}{}", text.error().message,
              hint.empty() ? "; name a manifest with -m, or write one with 'baker init'" : hint);
}

LoadedManifest load_manifest(const std::string& path, const LoadSettings& settings) {
  const Result<std::string> text = read_manifest(path);
  return text ? parse_manifest(*text, path, settings)
              : LoadedManifest{std::nullopt, {{.message = text.error().message}}};
}

}  // namespace baker::config
