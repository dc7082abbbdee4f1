#include "config/permutations.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "config/search.hpp"

namespace baker::config {
namespace {

std::vector<bool> matching_overrides(const Shader& shader, uint64_t index) {
  std::vector<bool> matches;
  for (const Override& each : shader.overrides) matches.push_back(each.when.holds(shader.axes, index));
  return matches;
}

std::shared_ptr<const Options> options_with(const Shader& shader, const std::vector<bool>& matches) {
  auto options = std::make_shared<Options>(shader.options);
  for (size_t at = 0; at < matches.size(); ++at) {
    if (matches[at]) shader.overrides[at].changes.apply_to(*options);
  }
  shader.backend_options.apply_to(*options);
  shader.profile.apply_to(*options);
  return options;
}

/// Sets each axis whose `when` is false to its default. That may change another `when`, so it repeats.
/// Axes that switch each other off never settle, and then the result is empty.
std::optional<uint64_t> settle(const Shader& shader, uint64_t asked) {
  uint64_t current = asked;
  for (size_t round = 0; round <= shader.axes.size(); ++round) {
    uint64_t next = 0;
    for (const Axis& axis : shader.axes) {
      const bool applies = !axis.when || axis.when->holds(shader.axes, current);
      next += axis.stride * (applies ? axis.position_in(asked) : axis.default_value);
    }
    if (next == current) return current;
    current = next;
  }
  return std::nullopt;
}

}  // namespace

Result<std::vector<Permutation>> enumerate(const Shader& shader) {
  const Result<std::vector<uint64_t>> indices = allowed_indices(shader, max_permutations);
  if (!indices) return failure_of(indices);
  std::map<std::vector<bool>, std::shared_ptr<const Options>> option_sets;
  std::vector<Permutation> permutations;
  permutations.reserve(indices->size());
  for (const uint64_t index : *indices) {
    const auto [found, is_new] = option_sets.try_emplace(matching_overrides(shader, index));
    if (is_new) found->second = options_with(shader, found->first);
    permutations.push_back({index, found->second});
  }
  return permutations;
}

Result<uint64_t> index_of(const Shader& shader, std::span<const AxisChoice> choices) {
  std::vector<std::optional<uint32_t>> positions(shader.axes.size());
  for (const AxisChoice& choice : choices) {
    const Result<uint32_t> axis = find_axis(shader.axes, choice.axis);
    if (!axis) return failure_of(axis);
    const Result<uint32_t> position = shader.axes[*axis].find_value(choice.value);
    if (!position) return failure_of(position);
    if (positions[*axis]) return fail("axis {} is given twice", choice.axis);
    positions[*axis] = *position;
  }
  uint64_t index = 0;
  for (size_t axis = 0; axis < positions.size(); ++axis) {
    index += shader.axes[axis].stride * positions[axis].value_or(shader.axes[axis].default_value);
  }
  return index;
}

Result<Permutation> select(const Shader& shader, std::span<const AxisChoice> choices) {
  const Result<uint64_t> asked = index_of(shader, choices);
  if (!asked) return failure_of(asked);
  const std::optional<uint64_t> index = settle(shader, *asked);
  if (!index || !shader.allows(*index)) {
    return fail("the manifest leaves out this permutation of {}: {}", shader.name, describe(shader, *asked));
  }
  return Permutation{*index, options_with(shader, matching_overrides(shader, *index))};
}

std::vector<Define> macros_of(const Shader& shader, const Permutation& permutation) {
  std::vector<Define> macros = permutation.options->defines;
  const auto undefine = [&](const std::string& name) {
    std::erase_if(macros, [&](const Define& macro) { return macro.name == name; });
  };
  for (const Axis& axis : shader.axes) {
    if (axis.kind == AxisKind::flag && !axis.constant_id) undefine(axis.name);
    for (const Define& macro : axis.value_in(permutation.index).macros) {
      undefine(macro.name);
      macros.push_back(macro);
    }
  }
  return macros;
}

std::vector<Constant> constants_of(const Shader& shader, uint64_t index) {
  std::vector<Constant> constants;
  for (const Axis& axis : shader.axes) {
    if (axis.constant_id) constants.push_back({*axis.constant_id, axis.value_in(index).name});
  }
  return constants;
}

std::string describe(const Shader& shader, uint64_t index) {
  std::string text;
  for (const Axis& axis : shader.axes) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", axis.name, axis.value_in(index).name);
  }
  if (const auto labels = shader.labels_of(index); !labels.empty())
    text += fmt::format("{}[{}]", text.empty() ? "" : " ", fmt::join(labels, ", "));
  return text;
}

}  // namespace baker::config
