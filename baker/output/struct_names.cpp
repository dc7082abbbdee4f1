#include "baker/output/struct_names.hpp"

#include <algorithm>
#include <ranges>

namespace baker::output {
namespace {

/// Permutations of a shader that use a layout, and that agree on the axes which decide the layout.
struct LayoutUser {
  std::string shader;
  std::string backend;
  std::string variable;
  std::vector<std::string> axes;
  std::vector<std::string> values;
  size_t layout = 0;

  auto operator<=>(const LayoutUser&) const = default;
};

/// The layouts of one name that a shader uses, by backend, variable and permutation index.
using LayoutChoices = std::map<std::tuple<std::string, std::string, uint64_t>, std::set<size_t>>;

/// Merges the permutations that differ only in this axis. Returns nothing if their layouts differ.
std::optional<LayoutChoices> without_axis(const LayoutChoices& choices, const config::Axis& axis) {
  LayoutChoices merged;
  for (const auto& [key, layouts] : choices) {
    const auto& [backend, variable, index] = key;
    const uint64_t rest = index - axis.position_in(index) * axis.stride;
    if (merged.try_emplace({backend, variable, rest}, layouts).first->second != layouts) return std::nullopt;
  }
  return merged;
}

void add_users(std::set<LayoutUser>& users, const config::Shader& shader, LayoutChoices choices) {
  std::vector<const config::Axis*> deciding;
  for (const config::Axis& axis : shader.axes | std::views::reverse) {
    if (std::optional<LayoutChoices> merged = without_axis(choices, axis)) {
      choices = std::move(*merged);
    } else {
      deciding.insert(deciding.begin(), &axis);
    }
  }
  for (const auto& [key, layouts] : choices) {
    const auto& [backend, variable, index] = key;
    LayoutUser user{shader.name, backend, variable};
    for (const config::Axis* axis : deciding) {
      user.axes.push_back(axis->name);
      user.values.push_back(axis->value_in(index).name);
    }
    for (const size_t layout : layouts) {
      user.layout = layout;
      users.insert(user);
    }
  }
}

std::set<LayoutUser> users_of(std::span<const BlockLayout> layouts, std::span<const size_t> namesakes) {
  std::map<std::string, std::pair<const config::Shader*, LayoutChoices>> by_shader;
  for (const size_t layout : namesakes) {
    for (const auto& [permutations, variable] : layouts[layout].uses) {
      auto& [shader, choices] = by_shader[permutations->shader->name];
      shader = permutations->shader;
      for (const uint64_t index : permutations->indices)
        choices[{shader->backend, variable, index}].insert(layout);
    }
  }
  std::set<LayoutUser> users;
  for (auto& [shader, choices] : by_shader | std::views::values)
    add_users(users, *shader, std::move(choices));
  return users;
}

/// What a suffix names besides the deciding axes.
struct SuffixParts {
  bool shader = false;
  bool backend = false;
  bool variable = false;
};

std::string suffix_of(const LayoutUser& user, SuffixParts parts) {
  std::string suffix;
  if (parts.shader) suffix += '_' + snake_case_part(user.shader);
  if (parts.backend && !user.backend.empty()) suffix += '_' + snake_case_part(user.backend);
  if (parts.variable) suffix += '_' + snake_case_part(user.variable);
  for (size_t at = 0; at < user.axes.size(); ++at)
    suffix += '_' + snake_case_part(user.axes[at]) + '_' + snake_case_part(user.values[at]);
  return suffix;
}

bool tells_layouts_apart(const std::set<LayoutUser>& users, SuffixParts parts) {
  std::map<std::string, size_t> layouts;
  return std::ranges::all_of(users, [&](const LayoutUser& user) {
    // Without the shader's name, the axes of a suffix must mean the same for every shader.
    return (parts.shader || user.axes == users.begin()->axes) &&
           layouts.try_emplace(suffix_of(user, parts), user.layout).first->second == user.layout;
  });
}

SuffixParts fewest_parts(const std::set<LayoutUser>& users) {
  SuffixParts parts{true, true, true};
  for (bool* part : {&parts.variable, &parts.backend, &parts.shader}) {
    *part = false;  // Try without this part, and keep it only if the layouts need it.
    *part = !tells_layouts_apart(users, parts);
  }
  return parts;
}

std::string describe(const LayoutUser& user, SuffixParts parts) {
  std::string text = string_literal(user.shader);
  if (parts.backend && !user.backend.empty()) text += " for " + string_literal(user.backend);
  if (parts.variable) text += " in " + string_literal(user.variable);
  for (size_t at = 0; at < user.axes.size(); ++at)
    text += (at == 0 ? " with " : " and ") + string_literal(user.axes[at] + '=' + user.values[at]);
  return text;
}

}  // namespace

std::vector<std::vector<StructName>> struct_names(std::span<const BlockLayout> layouts, NameScope& scope) {
  std::map<std::string, std::vector<size_t>> by_name;
  for (size_t at = 0; at < layouts.size(); ++at)
    by_name[source_identifier(layouts[at].name, "Block")].push_back(at);

  // The plain names come first, so that no suffixed name displaces one.
  std::vector<std::vector<StructName>> names(layouts.size());
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() == 1) names[namesakes[0]].push_back({scope.claim(name)});
  }
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() == 1) continue;
    const std::set<LayoutUser> users = users_of(layouts, namesakes);
    const SuffixParts parts = fewest_parts(users);
    std::map<std::pair<std::string, size_t>, std::set<std::string>> by_suffix;
    for (const LayoutUser& user : users)
      by_suffix[{suffix_of(user, parts), user.layout}].insert(describe(user, parts));
    for (auto& [key, descriptions] : by_suffix)
      names[key.second].push_back({scope.claim(name + key.first), std::move(descriptions)});
  }
  return names;
}

}  // namespace baker::output
