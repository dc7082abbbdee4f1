#include "baker/output/record.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/frontend/program_identity.hpp"
#include "compiler/identity.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::output {
namespace {

// The number changes with the layout of `Record`, so that a release never reads another's.
constexpr std::string_view record_kind = "bake record 4";
constexpr std::string_view last_folder_kind = "last output folder 1";

std::string real_path(const std::string& path) {
  std::error_code ignored;
  return (std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored) / "")
      .parent_path();
}

Hash memo_name(std::string_view kind, const std::string& path) {
  return hash_bytes(std::string(kind) + real_path(path));
}

void add_settings(std::set<std::string>& settings, const config::Options& options) {
  const auto add = [&](std::string_view name, const auto& value) {
    settings.insert(fmt::format("{}: {}", name, value));
  };
  add("target", name_of(options.target));
  add("optimize", name_of(options.optimize));
  add("entry", options.entry);
  add("debug", options.debug);
  add("auto_bind", options.auto_bind);
  add("auto_locations", options.auto_locations);
  add("fast_math", options.fast_math);
  add("preserve_bindings", options.preserve_bindings);
  add("warnings_as_errors", options.warnings_as_errors);
  add("invert_y", options.invert_y);
  add("hlsl_16bit_types", options.hlsl_16bit_types);
  if (options.compiler) add("compiler", name_of(*options.compiler));
  if (!options.shader_model.empty()) add("shader_model", options.shader_model);
  const auto [b, t, s, u] = options.register_shifts;
  add("register_shifts", fmt::format("{{b: {}, t: {}, s: {}, u: {}}}", b, t, s, u));
  for (const std::string& each : options.lower) add("lower", each);
  for (const std::string& each : options.include_dirs) add("include_dirs", each);
  for (const config::Mount& each : options.mounts) add("mounts", each.prefix + '=' + each.folder);
  for (const config::Macro& each : options.defines) add("defines", each.name + '=' + each.value);
}

std::vector<std::string> settings_of(const config::Shader& shader) {
  std::set<std::string> plain{"source: " + shader.source, fmt::format("stage: {}", name_of(shader.stage)),
                              fmt::format("language: {}", name_of(shader.language))};
  add_settings(plain, shader.options);
  std::set<std::string> settings = plain;
  for (const config::Override& each : shader.overrides) {
    config::Options options = shader.options;
    each.changes.apply_to(options);
    std::set<std::string> overridden;
    add_settings(overridden, options);
    for (const std::string& setting : overridden) {
      if (!plain.contains(setting)) settings.insert("overrides: " + setting);
    }
  }
  for (size_t at = 0; at < shader.axes.size(); ++at) {
    std::string phrase = fmt::format("axis {}: {} =", at + 1, shader.axes[at].name);
    for (const config::AxisValue& value : shader.axes[at].values) {
      phrase += ' ' + value.name;
      if (shader.axes[at].kind != config::AxisKind::choice) continue;
      for (const config::Macro& macro : value.macros)
        settings.insert(fmt::format("{}: {}={}", value.name, macro.name, macro.value));
    }
    settings.insert(phrase);
  }
  return {settings.begin(), settings.end()};
}

}  // namespace

const PermutationRecord* ShaderRecord::find(uint64_t index) const {
  const auto found = std::ranges::lower_bound(permutations, index, {}, &PermutationRecord::index);
  return found != permutations.end() && found->index == index ? &*found : nullptr;
}

ShaderRecord* Record::find(std::string_view name) {
  const auto found = std::ranges::lower_bound(shaders, name, {}, &ShaderRecord::name);
  return found != shaders.end() && found->name == name ? &*found : nullptr;
}

ShaderRecord& Record::find_or_add(const std::string& name) {
  if (ShaderRecord* known = find(name)) return *known;
  return *shaders.insert(std::ranges::lower_bound(shaders, name, {}, &ShaderRecord::name), {.name = name});
}

Record load_record(cache::Cache& cache, const std::string& folder) {
  return deserialize<Record>(cache.recall(memo_name(record_kind, folder)).value_or("")).value_or(Record());
}

void save_record(cache::Cache& cache, const std::string& folder, const std::string& manifest,
                 const Record& record) {
  cache.remember({{{memo_name(record_kind, folder), serialize(record)},
                   {memo_name(last_folder_kind, manifest), real_path(folder)}}});
}

std::optional<std::string> last_folder(cache::Cache& cache, const std::string& manifest) {
  return cache.recall(memo_name(last_folder_kind, manifest));
}

Hash request_hash(const std::string& manifest, std::string_view manifest_text, const std::string& flags) {
  std::vector<std::string> programs;
  for (const Compiler each : {Compiler::dxc, Compiler::slangc, Compiler::glslang_validator})
    programs.push_back(locate_program(each));
  // The path as typed is part of the messages that a record keeps.
  return hash_bytes(serialize(stamp_of(own_program), compiler_identity_hash(), manifest, real_path(manifest),
                              hash_bytes(manifest_text), flags, programs));
}

Ingredients ingredients_of(const config::Shader& shader, std::vector<engine::KnownFile> inputs) {
  return {compiler_identity_hash(), settings_of(shader), std::move(inputs)};
}

std::vector<Change> changes_between(const Ingredients& before, const Ingredients& after) {
  std::vector<Change> changes;
  if (before.compiler != after.compiler)
    changes.push_back({.what = "baker or its glslang is another version"});
  const auto note_missing = [&](const Ingredients& from, const Ingredients& in, const char* verb) {
    for (const std::string& setting : from.settings) {
      if (std::ranges::binary_search(in.settings, setting)) continue;
      changes.push_back({.what = fmt::format("the manifest {} `{}`", verb, setting)});
    }
  };
  note_missing(before, after, "no longer has");
  note_missing(after, before, "now has");
  for (const engine::KnownFile& file : after.inputs) {
    const auto old = std::ranges::find(before.inputs, file.path, &engine::KnownFile::path);
    if (old == before.inputs.end() || old->fingerprint == file.fingerprint) continue;
    const char* verb = !old->fingerprint ? "appeared" : !file.fingerprint ? "was deleted" : "changed";
    changes.push_back({file.path, fmt::format("{} {}", file.path, verb)});
  }
  return changes;
}

}  // namespace baker::output
