#include "config/manifest.hpp"

#include <algorithm>

#include "config/keys.hpp"
#include "config/reader.hpp"
#include "config/sources.hpp"
#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

constexpr size_t max_manifest_bytes = size_t{64} << 20;

/// Checks every profile, and applies the chosen one.
void read_profiles(Reader& reader, const Node& map, Project& project) {
  const bool axes_are_known = reader.error_count() == 0;
  std::vector<std::string_view> names;
  OptionChanges chosen;
  std::vector<Rule> chosen_rules;
  for (const auto& [name, node] : reader.fields(map)) {
    names.push_back(name->text);
    reader.check_keys(*node, profile_keys, reader.option_keys());
    OptionChanges changes = read_options(reader, *node, project);
    const Node* only = axes_are_known ? node->find("only") : nullptr;
    std::vector<Rule> rules = only ? read_only_rule(reader, *only, project) : std::vector<Rule>();
    if (project.profile.empty() || name->text != project.profile) continue;
    chosen = std::move(changes);
    chosen_rules = std::move(rules);
  }
  if (!project.profile.empty() && !map.find(project.profile)) {
    reader.error(map.place, fmt::format("unknown profile {}{}", quote(project.profile),
                                        suggest_or_list(project.profile, names)));
  }
  std::ranges::copy(reader.settings().from_flags, std::back_inserter(chosen.settings));
  for (size_t at = 0; at < project.shaders.size(); ++at) {
    Shader& shader = project.shaders[at];
    shader.profile = chosen;
    chosen.apply_to(shader.options);
    if (!chosen_rules.empty()) shader.requirements.push_back(std::move(chosen_rules[at]));
  }
}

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

void read_project(Reader& reader, const Node& root, Project& project) {
  // Another version may have other keys, so nothing more is said about it.
  if (const Node* version = root.find("version"); version && version->text != "1") {
    return reader.error(version->place,
                        fmt::format("this release reads 'version: 1', not {}", quote(version->text)));
  }
  reader.check_keys(root, manifest_keys, reader.option_keys());
  Options defaults;
  read_options(reader, root, project).apply_to(defaults);
  const Node* shaders = root.find("shaders");
  if (shaders) read_shaders(reader, *shaders, defaults, project);
  if (reader.error_count() == 0 && (!shaders || shaders->kind == Node::Kind::empty)) {
    reader.error(root.place, "there are no shaders; list them under 'shaders', as in 'blit: blit.frag'");
  }
  const Node no_profiles;
  const Node* profiles = root.find("profiles");
  read_profiles(reader, profiles ? *profiles : no_profiles, project);
  if (reader.error_count() != 0) return;
  if (const Node* groups = root.find("groups")) read_groups(reader, *groups, project);
  if (const Node* backends = root.find("backends")) read_backends(reader, *backends, project);
  if (reader.error_count() != 0) return;
  relate_stages(reader, project);
  for (const Shader& shader : project.shaders) check_compiler(reader, shader);
}

}  // namespace

LoadedManifest parse_manifest(std::string_view text, const std::string& path, const LoadSettings& settings) {
  Reader reader(path, settings);
  Project project{.manifest = path, .root = Path(path).parent(), .profile = settings.profile};
  if (const auto nodes = parse_yaml(text)) {
    read_project(reader, nodes->front(), project);
  } else {
    reader.error(nodes.error().place, nodes.error().message);
  }
  if (reader.error_count() > 0) return {std::nullopt, reader.take_diagnostics()};
  return {std::move(project), reader.take_diagnostics(), reader.missing_paths()};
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
