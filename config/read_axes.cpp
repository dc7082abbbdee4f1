#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "config/keys.hpp"
#include "config/reader.hpp"
#include "config/words.hpp"

namespace baker::config {
namespace {

constexpr size_t max_axes = 256;
constexpr size_t max_values = 1 << 16;
/// Among the axes of a shader. No axis can have this name.
constexpr std::string_view use_key = "$use";

void read_switch(Reader& reader, const Node& node, Axis& axis) {
  constexpr std::string_view kinds[] = {"bool", "flag"};
  if (node.text != "bool" && node.text != "flag") {
    return reader.error(node.place, fmt::format("an axis is 'bool', 'flag' or a list such as [0, 1, 2]{}",
                                                suggest(node.text, kinds)));
  }
  axis.kind = node.text == "bool" ? AxisKind::boolean : AxisKind::flag;
  axis.values = {{"0", {{axis.name, "0"}}}, {"1", {{axis.name, "1"}}}};
  if (axis.kind == AxisKind::flag) axis.values.front().macros.clear();
}

void read_list(Reader& reader, const Node& list, Axis& axis) {
  std::unordered_set<std::string_view> seen;
  for (const Node* item : list.items) {
    if (!reader.text(*item) || !reader.macro_value(*item)) continue;
    if (!seen.insert(item->text).second) {
      reader.error(item->place, fmt::format("the value {} is listed twice; keep one", quote(item->text)));
    }
    axis.values.push_back({item->text, {{axis.name, item->text}}});
  }
}

void read_choices(Reader& reader, const Node& map, Axis& axis) {
  axis.kind = AxisKind::choice;
  for (const auto& [key, macros] : map.fields) {
    if (reader.text(*key) && reader.macro_value(*key))
      axis.values.push_back({key->text, reader.macros(*macros)});
  }
}

void read_values(Reader& reader, const Node& node, Axis& axis) {
  if (node.kind == Node::Kind::text || node.kind == Node::Kind::empty) return read_switch(reader, node, axis);
  const size_t count = node.items.size() + node.fields.size();
  if (count == 0 || count > max_values) {
    return reader.error(node.place, fmt::format("an axis needs from 1 to {} values", max_values));
  }
  node.kind == Node::Kind::list ? read_list(reader, node, axis) : read_choices(reader, node, axis);
}

void add_numbers(Reader& reader, int64_t first, const Node& count_node, Axis& axis) {
  const std::optional<uint32_t> count = reader.whole_number(count_node);
  if (count && (*count == 0 || *count > max_values))
    return reader.error(count_node.place, fmt::format("an axis needs from 1 to {} values", max_values));
  for (int64_t number = first; number < first + count.value_or(0); ++number)
    axis.values.push_back({std::to_string(number), {{axis.name, std::to_string(number)}}});
}

void read_range(Reader& reader, const Node& map, Axis& axis) {
  const Node* first = map.find("first");
  const Node* count = map.find("count");
  const std::optional<double> start = first ? parse_number(first->text) : std::nullopt;
  if (!count || !start || map.fields.size() != 2 || std::abs(*start) > INT32_MAX ||
      *start != std::floor(*start))
    return reader.error(map.place, "a range is written as {first: 2, count: 3}");
  add_numbers(reader, static_cast<int64_t>(*start), *count, axis);
}

/// The keys besides `values` are shorthands for lists of whole numbers.
void read_values_under(Reader& reader, const Field& field, Axis& axis) {
  const std::string& kind = field.key->text;
  const Node& node = *field.value;
  if (kind == "int") return add_numbers(reader, 0, node, axis);
  if (kind == "range") return read_range(reader, node, axis);
  if (kind != "values" && node.kind != Node::Kind::list)
    return reader.error(node.place, "expected a list in [ ]");
  read_values(reader, node, axis);
  if (kind != "enum") return;
  axis.kind = AxisKind::choice;
  for (size_t at = 0; at < axis.values.size(); ++at)
    axis.values[at].macros = {{axis.name, std::to_string(at)}};
}

void read_constant_id(Reader& reader, const Node& node, Axis& axis) {
  const std::optional<uint32_t> id = parse_count(node.text);
  if (!id) return reader.error(node.place, "expected the number in the shader's layout(constant_id = N)");
  if (axis.kind == AxisKind::choice) {
    return reader.error(node.place,
                        "a constant takes 'bool' or a list of numbers, not values that set macros");
  }
  axis.constant_id = id;
  for (AxisValue& value : axis.values) {
    value.macros.clear();
    if (parse_number(value.name) || value.name == "true" || value.name == "false") continue;
    reader.error(node.place,
                 fmt::format("a constant's value is a number, true or false, not {}", quote(value.name)));
  }
}

Axis read_axis(Reader& reader, const Field& field) {
  Axis axis{.name = field.key->text, .place = field.key->place};
  reader.check_macro_name(*field.key);
  const Node& node = *field.value;
  if (node.kind != Node::Kind::map) {
    read_values(reader, node, axis);
    return axis;
  }
  const auto gives_values = [](const Field& each) {
    return std::ranges::count(axis_value_keys, each.key->text) != 0;
  };
  const auto values = std::ranges::find_if(node.fields, gives_values);
  if (values == node.fields.end()) {
    reader.error(axis.place,
                 fmt::format("axis {} has no 'values'; put its values under that key", axis.name));
    return axis;
  }
  if (std::ranges::count_if(node.fields, gives_values) > 1)
    reader.error(axis.place, fmt::format("axis {} has its values in two ways", axis.name));
  reader.check_keys(node, axis_keys, axis_value_keys);
  read_values_under(reader, *values, axis);
  if (const Node* id = node.find("constant_id")) read_constant_id(reader, *id, axis);
  if (const Node* chosen = node.find("default"); chosen && !axis.values.empty() && reader.text(*chosen)) {
    const Result<uint32_t> position = axis.find_value(chosen->text);
    if (!position) reader.error(chosen->place, position.error().message);
    axis.default_value = position.value_or(0);
  }
  return axis;
}

/// Two axes that set one macro or one constant would hide each other.
void check_overlaps(Reader& reader, std::span<const Axis> axes) {
  std::unordered_map<std::string, const Axis*> owners;
  for (const Axis& axis : axes) {
    const auto claim = [&](const std::string& what) {
      const Axis* owner = owners.try_emplace(what, &axis).first->second;
      if (owner == &axis) return;
      reader.error(axis.place,
                   fmt::format("axes {} and {} both set {}; leave it to one", owner->name, axis.name, what));
    };
    if (axis.constant_id) claim(fmt::format("constant {}", *axis.constant_id));
    for (const AxisValue& value : axis.values) {
      for (const Define& macro : value.macros) claim(macro.name);
    }
  }
}

void assign_strides(Reader& reader, std::span<Axis> axes) {
  uint64_t stride = 1;
  for (Axis& axis : axes) {
    if (stride > UINT64_MAX / axis.values.size()) {
      return reader.error(axis.place,
                          "with this axis an index no longer fits in 64 bits; join switches that "
                          "exclude each other into one axis");
    }
    axis.stride = stride;
    stride *= axis.values.size();
  }
}

/// An axis that the shader declares itself takes the place of a set's axis of that name.
void add_axis_set(Reader& reader, const Node& name, const Node& sets, const Node& own_axes, Node& axes) {
  std::vector<std::string_view> known;
  for (const Field& each : sets.fields) known.emplace_back(each.key->text);
  const std::optional<size_t> position = reader.choice(name, "axis set", known);
  if (!position) return;
  for (const Field& axis : reader.fields(*sets.fields[*position].value)) {
    const Node* own = own_axes.find(axis.key->text);
    if (axis.key->text == use_key) {
      reader.error(axis.key->place, "an axis set cannot use another; name both in the shader");
    } else if (axes.find(axis.key->text) == nullptr) {
      axes.fields.push_back({axis.key, own != nullptr ? own : axis.value});
    } else if (own == nullptr && axes.find(axis.key->text) != axis.value) {
      reader.error(name.place,
                   fmt::format("an earlier set also has the axis {}; keep it in one", axis.key->text));
    }
  }
}

}  // namespace

Node with_axis_sets(Reader& reader, const Node& map, const Node& sets) {
  if (map.find(use_key) == nullptr) return map;
  Node axes{.kind = Node::Kind::map, .place = map.place};
  for (const Field& field : map.fields) {
    if (field.key->text == use_key) {
      for (const Node* name : reader.items(*field.value)) add_axis_set(reader, *name, sets, map, axes);
    } else if (axes.find(field.key->text) == nullptr) {
      axes.fields.push_back(field);
    }
  }
  return axes;
}

std::optional<std::vector<Axis>> read_axes(Reader& reader, const Node& map) {
  const size_t errors_before = reader.error_count();
  if (map.kind == Node::Kind::list) {
    reader.error(map.place,
                 "'permutations' maps each axis to its values; single permutations go under 'list'");
    return std::nullopt;
  }
  if (map.fields.size() > max_axes) {
    reader.error(map.place, fmt::format("a shader may have {} axes", max_axes));
    return std::nullopt;
  }
  std::vector<Axis> axes;
  for (const Field& field : reader.fields(map)) axes.push_back(read_axis(reader, field));
  check_overlaps(reader, axes);
  if (reader.error_count() == errors_before) assign_strides(reader, axes);
  if (reader.error_count() > errors_before) return std::nullopt;

  for (size_t at = 0; at < axes.size(); ++at) {
    const Node* when = map.fields[at].value->find("when");
    if (when) axes[at].when = reader.rule(*when, axes);
    if (axes[at].when && axes[at].when->mentions(at)) {
      reader.error(when->place,
                   fmt::format("the 'when' of {} tests that axis itself; use 'exclude'", axes[at].name));
    }
  }
  return axes;
}

}  // namespace baker::config
