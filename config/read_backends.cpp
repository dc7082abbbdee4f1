// A backend is a set of options, like a profile, but all backends are baked together. So the project gets a
// copy of each shader for each backend, and the engine finds by their keys what the copies can share.
#include <algorithm>
#include <map>

#include "config/keys.hpp"
#include "config/reader.hpp"
#include "config/words.hpp"
#include "support/format_versions.hpp"
#include "support/text.hpp"

namespace baker::config {
namespace {

struct BackendSettings {
  Backend backend;
  Place place;
  OptionChanges options;
  std::vector<OptionSetting> format;  ///< The format and its version, which no profile changes.
  std::vector<Rule> only;             ///< One for each shader, if it has a rule.
  std::vector<bool> skips;            ///< For each shader.
};

/// The name is a folder, a part of a URL and a part of an identifier.
void check_name(Reader& reader, const Node& name, std::span<const BackendSettings> earlier) {
  std::string plain = '_' + name.text;
  std::ranges::replace(plain, '-', '_');
  std::ranges::replace(plain, '.', '_');
  if (!is_identifier(plain) || name.text.empty() || name.text.starts_with('.') || name.text.ends_with('.') ||
      equals_ignoring_case(name.text, "index.json")) {
    reader.error(name.place,
                 fmt::format("{} cannot name a backend; use letters, digits, '_' and '-'", quote(name.text)));
  }
  for (const BackendSettings& other : earlier) {
    if (equals_ignoring_case(other.backend.name, name.text))
      reader.error(name.place, fmt::format("the backends {} and {} differ only in letter case; rename one",
                                           other.backend.name, name.text));
  }
}

void check_version(Reader& reader, const Node& version, const std::string& format) {
  if (const FormatVersions* known = versions_of(format)) {
    reader.choice(version, "version of " + format, known->versions);
  } else {
    reader.error(version.place,
                 fmt::format("the format {} has no versions; 'target' chooses that of SPIR-V", format));
  }
}

BackendSettings read_backend(Reader& reader, const Field& field, const Project& project) {
  const Node& map = *field.value;
  BackendSettings settings{.backend = {field.key->text}, .place = field.key->place};
  reader.check_keys(map, backend_keys, reader.option_keys());
  const Node* format = map.find("format");
  if (format == nullptr) {
    reader.error(settings.place, "a backend needs a format, as in '{format: msl}'");
    return settings;
  }
  settings.backend.format = format->text;

  // For Direct3D, `shader_model` is the version of the output, and not that of the source.
  const bool is_direct3d = format->text == hlsl_format || format->text == dxil_format;
  const Node version_key{.kind = Node::Kind::text, .text = "format_version"};
  Node format_keys{.kind = Node::Kind::map};
  Node other_keys{.kind = Node::Kind::map};
  const Node* version = nullptr;
  for (const Field& each : map.fields) {
    const std::string& key = each.key->text;
    if (key == "version" || key == version_key.text || (is_direct3d && key == "shader_model")) {
      if (version != nullptr) reader.error(each.key->place, "the backend has a version already");
      version = format_keys.fields.emplace_back(&version_key, each.value).value;
    } else {
      (key == "format" ? format_keys : other_keys).fields.push_back(each);
    }
  }
  const size_t errors = reader.error_count();
  settings.format = read_options(reader, format_keys, project).settings;
  if (version != nullptr && reader.error_count() == errors) check_version(reader, *version, format->text);
  settings.options = read_options(reader, other_keys, project);
  if (const Node* only = map.find("only")) settings.only = read_only_rule(reader, *only, project);
  settings.skips = read_skips(reader, map.find("skip"), project);
  return settings;
}

/// dxc and slangc make DXIL of their own languages, with nothing lost on a way through SPIR-V.
bool compiles_to_dxil_directly(const Shader& shader, const BackendSettings& settings) {
  const std::optional<Compiler> compiler = shader.options.compiler;
  return settings.backend.format == dxil_format && !settings.options.target &&
         (shader.language == Language::hlsl || shader.language == Language::slang) &&
         compiler != Compiler::glslang && compiler != Compiler::glslang_validator;
}

Shader copy_for(const BackendSettings& settings, Shader shader, size_t position) {
  shader.backend = settings.backend.name;
  shader.backend_options = settings.options;
  shader.backend_options.apply_to(shader.options);
  std::ranges::copy(settings.format, std::back_inserter(shader.profile.settings));
  shader.profile.apply_to(shader.options);
  if (compiles_to_dxil_directly(shader, settings))
    shader.options.target = shader.profile.target.emplace(Target::dxil);
  shader.is_narrowed_by_backend = !settings.only.empty();
  if (shader.is_narrowed_by_backend) shader.requirements.push_back(settings.only[position]);
  return shader;
}

void warn_of_options_for_translations(Reader& reader, const Field& backend, const Project& project) {
  const auto direct = std::ranges::find_if(project.shaders, [&](const Shader& each) {
    return each.backend == backend.key->text && each.options.target == Target::dxil;
  });
  if (direct == project.shaders.end()) return;
  for (const char* key : {"flip_y", "set_slots", "slots", "push_constant_slot"}) {
    if (const Node* value = backend.value->find(key)) {
      reader.warn(value->place,
                  fmt::format("'{}' has no effect on {}, which is compiled to DXIL directly; give the "
                              "backend a 'target', such as vulkan1.1, to translate it",
                              key, direct->name));
    }
  }
}

/// A translation has other semantics than the source had, so its varyings would match no other stage's.
void check_one_way_to_dxil(Reader& reader, const Group& group, const Project& project) {
  const auto is_direct = [&](size_t at) { return project.shaders[at].options.target == Target::dxil; };
  if (std::ranges::all_of(group.stages, is_direct) || std::ranges::none_of(group.stages, is_direct)) return;
  reader.error(
      group.place,
      fmt::format("the backend {} would compile some stages of {} directly and translate others; give "
                  "it a 'target', such as vulkan1.1, to translate them all",
                  project.shaders[group.stages[0]].backend, group.name));
}

}  // namespace

void read_backends(Reader& reader, const Node& map, Project& project) {
  std::vector<BackendSettings> backends;
  std::vector<std::string> macros;
  for (const Field& field : reader.fields(map)) {
    check_name(reader, *field.key, backends);
    for (const Define& macro : backends.emplace_back(read_backend(reader, field, project)).options.defines)
      macros.push_back(macro.name);
  }
  if (backends.empty() || reader.error_count() != 0) return;

  const std::vector<Shader> shaders = std::exchange(project.shaders, {});
  std::map<std::pair<const BackendSettings*, size_t>, size_t> new_positions;
  for (size_t at = 0; at < shaders.size(); ++at) {
    for (const BackendSettings& each : backends) {
      if (each.skips[at]) continue;
      new_positions[{&each, at}] = project.shaders.size();
      Shader& copy = project.shaders.emplace_back(copy_for(each, shaders[at], at));
      copy.backend_macros = macros;
      if (copy.options.target == Target::dxil && each.backend.format != dxil_format)
        reader.error(each.place, fmt::format("the format {} needs SPIR-V, and the target is dxil; give the "
                                             "backend a 'target', such as vulkan1.1",
                                             each.backend.format));
    }
  }

  for (const Group& group : std::exchange(project.groups, {})) {
    for (const BackendSettings& each : backends) {
      if (std::ranges::any_of(group.stages, [&](size_t at) { return each.skips[at]; })) continue;
      Group& copy = project.groups.emplace_back(group);
      for (size_t& stage : copy.stages) stage = new_positions.at({&each, stage});
      check_one_way_to_dxil(reader, copy, project);
    }
  }
  for (const Field& field : reader.fields(map)) warn_of_options_for_translations(reader, field, project);
  for (BackendSettings& each : backends) project.backends.push_back(std::move(each.backend));
}

}  // namespace baker::config
