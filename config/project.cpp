#include "config/project.hpp"

#include <algorithm>
#include <functional>

#include "config/words.hpp"
#include "support/artifact.hpp"
#include "support/files.hpp"
#include "support/serialize.hpp"

namespace baker::config {
namespace {

template <class Item>
void replace_or_add(std::vector<Item>& items, const Item& item, std::string Item::* key) {
  const auto found = std::ranges::find(items, item.*key, key);
  if (found == items.end()) {
    items.push_back(item);
  } else {
    *found = item;
  }
}

}  // namespace

Define parse_define(std::string_view text) {
  const size_t equals = text.find('=');
  return {std::string(text.substr(0, equals)),
          equals == text.npos ? "1" : std::string(text.substr(equals + 1))};
}

std::string virtual_path(std::span<const Mount> mounts, const Path& path) {
  const Path file = path.normal();
  std::string found;
  size_t shortest_rest = std::string::npos;
  for (const Mount& mount : mounts) {
    const std::string rest = file.relative_to(mount.folder.normal());
    if (rest.empty() || !file.is_within(mount.folder) || rest.size() >= shortest_rest) continue;
    shortest_rest = rest.size();
    found = mount.prefix + '/' + rest;
  }
  return found;
}

std::string real_path(std::span<const Mount> mounts, const std::string& path) {
  for (const Mount& mount : mounts) {
    if (path.starts_with(mount.prefix + '/'))
      return Path(mount.folder) / path.substr(mount.prefix.size() + 1);
  }
  return path;
}

void OptionChanges::apply_to(Options& options) const {
  if (target) options.target = *target;
  options.is_target_chosen |= target.has_value();
  if (compiler) options.compiler = compiler;
  if (output) options.output = output;
  options.settings.insert(options.settings.end(), settings.begin(), settings.end());
  for (const std::string& folder : include_dirs) std::erase(options.include_dirs, folder);
  options.include_dirs.insert(options.include_dirs.begin(), include_dirs.begin(), include_dirs.end());
  for (const Define& macro : defines) replace_or_add(options.defines, macro, &Define::name);
  for (const Mount& mount : mounts) replace_or_add(options.mounts, mount, &Mount::prefix);
  // In descending order, a prefix comes after every longer one that starts with it.
  std::ranges::sort(options.mounts, std::greater(), &Mount::prefix);
}

void OptionChanges::append(const OptionChanges& later) {
  if (later.target) target = later.target;
  if (later.compiler) compiler = later.compiler;
  if (later.output) output = later.output;
  settings.insert(settings.end(), later.settings.begin(), later.settings.end());
  for (const Path& folder : later.include_dirs) std::erase(include_dirs, folder);
  include_dirs.insert(include_dirs.begin(), later.include_dirs.begin(), later.include_dirs.end());
  mounts.insert(mounts.end(), later.mounts.begin(), later.mounts.end());
  defines.insert(defines.end(), later.defines.begin(), later.defines.end());
}

Result<uint32_t> Axis::find_value(std::string_view text) const {
  const auto found = std::ranges::find(values, text, &AxisValue::name);
  if (found != values.end()) return static_cast<uint32_t>(found - values.begin());
  if (kind == AxisKind::boolean || kind == AxisKind::flag) {
    if (const std::optional<bool> truth = parse_truth(text)) return *truth ? 1 : 0;
  }
  return fail("axis {} has no value {}{}", name, quote(text), suggest_or_list(text, names_of(values)));
}

Result<uint32_t> find_axis(std::span<const Axis> axes, std::string_view name) {
  const auto found = std::ranges::find(axes, name, &Axis::name);
  if (found != axes.end()) return static_cast<uint32_t>(found - axes.begin());
  return fail("unknown axis {}{}", quote(name), suggest_or_list(name, names_of(axes)));
}

std::span<const std::string> Shader::labels_of(uint64_t index) const {
  const auto found = labels.find(index);
  return found != labels.end() ? std::span(found->second) : std::span<const std::string>();
}

bool Shader::allows(uint64_t index) const {
  if (listed && !std::ranges::binary_search(*listed, index)) return false;
  return std::ranges::all_of(requirements, [&](const Rule& rule) { return rule.holds(axes, index); });
}

std::optional<Hash> Project::fingerprint() const {
  std::string facts;
  for (const InputFile& each : inputs) facts += serialize(each);
  for (const Shader& each : shaders) {
    if (each.has_stage_from_pragma) facts += serialize(each.source, each.stage);
  }
  return facts.empty() ? std::nullopt : std::optional(hash_bytes(facts));
}

Result<const Backend*> Project::find_backend(std::string_view name) const {
  if (backends.empty()) return fail("unknown backend {}; the manifest has no 'backends'", quote(name));
  const auto found = name.empty() ? std::ranges::find(backends, spirv_format, &Backend::format)
                                  : std::ranges::find(backends, name, &Backend::name);
  if (found != backends.end()) return &*found;
  if (name.empty()) return &backends.front();
  return fail("unknown backend {}{}", quote(name), suggest_or_list(name, names_of(backends)));
}

Result<const Shader*> Project::find_shader(std::string_view name, std::string_view backend) const {
  if (!backend.empty() || !backends.empty()) {
    const Result<const Backend*> chosen = find_backend(backend);
    if (!chosen) return failure_of(chosen);
    backend = (*chosen)->name;
  }
  const auto found = std::ranges::find_if(
      shaders, [&](const Shader& each) { return each.name == name && each.backend == backend; });
  if (found != shaders.end()) return &*found;
  if (std::ranges::count(shaders, name, &Shader::name) != 0)
    return fail("the backend {} skips {}", backend, name);
  if (std::ranges::count(skipped, name) != 0) return fail("the profile {} skips {}", profile, name);
  std::vector<std::string_view> names;
  for (const Shader* each : distinct_shaders()) names.emplace_back(each->name);
  return fail("unknown shader {}{}", quote(name), suggest_or_list(name, names));
}

std::vector<const Shader*> Project::distinct_shaders() const {
  std::vector<const Shader*> distinct;
  for (const Shader& each : declared_shaders()) {
    if (distinct.empty() || distinct.back()->name != each.name) distinct.push_back(&each);
  }
  return distinct;
}

Path Project::shorten(const Path& path) const {
  if (!path.is_absolute()) return path;
  const Path folder = absolute_path(root).normal();
  const Path inside = path.relative_to(folder);
  if (inside.empty() || folder / inside != path) return path;
  // After a symbolic link, ".." does not lead to the folder that normalizing gives.
  if (root.string().contains("..") && canonical_path(folder) != canonical_path(root)) return path;
  return inside;
}

Path Project::display(const Path& path) const {
  const Path folder = manifest.parent();
  return path.empty() && folder == "." ? path : folder / path;
}

Path Project::resolve(const Path& path) const { return path.empty() && root == "." ? path : root / path; }

}  // namespace baker::config
