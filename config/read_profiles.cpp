// Profiles and the command line, which are the levels of options that win over the rest of a manifest.
#include <algorithm>
#include <set>

#include "config/keys.hpp"
#include "config/reader.hpp"
#include "config/words.hpp"

namespace baker::config {
namespace {

struct Profile {
  OptionChanges options;
  std::vector<Rule> only;   ///< One for each shader, if it has a rule.
  std::vector<bool> skips;  ///< One for each shader.
};

/// A profile's own name may hold a comma, so the whole text is tried first.
std::vector<std::string_view> chosen_names(const std::string& text, const Node& profiles) {
  if (!text.empty() && profiles.find(text) != nullptr) return {text};
  std::vector<std::string_view> names = split(text, ',');
  std::erase(names, "");
  return names;
}

const Axis* axis_that_sets(const Shader& shader, const std::string& macro) {
  const auto found = std::ranges::find_if(shader.axes, [&](const Axis& axis) {
    return std::ranges::any_of(axis.values, [&](const AxisValue& value) {
      return std::ranges::count(value.macros, macro, &Define::name) != 0;
    });
  });
  return found == shader.axes.end() ? nullptr : &*found;
}

OptionChanges read_command_line(Reader& reader, const Project& project) {
  OptionChanges changes{.settings = reader.settings().from_flags};
  for (const std::string& word : reader.settings().defines) {
    const Define macro = parse_define(word);
    std::string objection =
        is_identifier(macro.name) ? objection_to_macro_name(macro.name) : "write it as NAME or NAME=VALUE";
    if (objection.empty()) objection = objection_to_macro_value(macro.value);
    if (!objection.empty()) reader.report({.message = fmt::format("-D {}: {}", quote(word), objection)});
    changes.defines.push_back(macro);
    for (const Shader& shader : project.shaders) {
      const Axis* axis = axis_that_sets(shader, macro.name);
      if (axis == nullptr) continue;
      reader.warn(axis->place,
                  fmt::format("the axis {} of {} wins over -D {}", axis->name, shader.name, macro.name));
      break;
    }
  }
  return changes;
}

}  // namespace

void read_profiles(Reader& reader, const Node& map, Project& project) {
  const bool are_shaders_known = reader.error_count() == 0;
  std::vector<std::string_view> names;
  std::map<std::string_view, Profile> profiles;
  for (const auto& [name, node] : map.fields) {
    reader.check_keys(*node, profile_keys, reader.option_keys());
    Profile& profile = profiles[names.emplace_back(name->text)];
    profile.options = read_options(reader, *node, project);
    if (!are_shaders_known) continue;
    if (const Node* only = node->find("only")) profile.only = read_only_rule(reader, *only, project);
    profile.skips = read_skips(reader, node->find("skip"), project);
  }

  OptionChanges changes;
  for (const std::string_view name : chosen_names(project.profile, map)) {
    if (!profiles.contains(name)) {
      reader.error(map.place, fmt::format("unknown profile {}{}", quote(name), suggest_or_list(name, names)));
      continue;
    }
    const auto& [options, only, skips] = profiles.at(name);
    changes.append(options);
    for (size_t at = 0; at < only.size(); ++at) project.shaders[at].requirements.push_back(only[at]);
    for (size_t at = 0; at < skips.size(); ++at) {
      if (skips[at]) project.skipped.push_back(project.shaders[at].name);
    }
  }
  changes.append(read_command_line(reader, project));
  for (Shader& shader : project.shaders) {
    shader.profile = changes;
    changes.apply_to(shader.options);
  }
}

void remove_skipped_shaders(Project& project) {
  if (project.skipped.empty()) return;
  const std::set<std::string> skipped(project.skipped.begin(), project.skipped.end());
  project.before_skipping = std::exchange(project.shaders, {});
  const std::vector<Shader>& shaders = project.before_skipping;
  std::map<size_t, size_t> new_positions;
  for (size_t at = 0; at < shaders.size(); ++at) {
    if (skipped.contains(shaders[at].name)) continue;
    new_positions[at] = project.shaders.size();
    project.shaders.push_back(shaders[at]);
  }
  std::erase_if(project.groups, [&](const Group& group) {
    return !std::ranges::all_of(group.stages, [&](size_t at) { return new_positions.contains(at); });
  });
  for (Group& group : project.groups) {
    for (size_t& stage : group.stages) stage = new_positions.at(stage);
  }
}

}  // namespace baker::config
