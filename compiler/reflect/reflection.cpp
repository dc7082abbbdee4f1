// The text is appended piece by piece: this runs after every compile, and a JSON document in memory would
// cost more than all the rest of reflecting.
#include "compiler/reflect/reflection.hpp"

#include <algorithm>

#include "support/hash.hpp"
#include "support/json_text.hpp"
#include "support/serialize.hpp"

namespace baker {
namespace {

using ir::ShaderInterface;
using Field = ShaderInterface::Field;
using Number = ShaderInterface::Number;

constexpr std::string_view before_layout = R"({"layout":")";
constexpr size_t layout_digits = 32;

/// All that goes into the layout hash. Names do, since only they tell that two floats have changed places.
class Layout {
 public:
  explicit Layout(const ShaderInterface& interface) {
    add(interface.descriptors.size());
    for (const ShaderInterface::Descriptor& each : interface.descriptors)
      add(std::string(each.field.name), each.set, each.binding, each.field.type, each.count,
          each.field.structure, each.field.offset);
    for (const auto* list : {&interface.push_constants, &interface.shader_records, &interface.uniforms})
      add_fields(*list);
    for (const auto& each : std::span(interface.structs).first(interface.resource_structs))
      add_fields(each.members);
  }

  Hash hash() const { return hash_bytes(writer_.bytes); }

 private:
  void add(const auto&... values) { (writer_(values), ...); }

  void add_fields(const std::vector<Field>& fields) {
    add(fields.size());
    for (const Field& each : fields) {
      add(std::string(each.name), each.type, each.structure, each.offset, each.size, each.matrix_stride,
          each.row_major, each.location, each.array.size());
      for (const ShaderInterface::Dimension& dimension : each.array) add(dimension.length, dimension.stride);
    }
  }

  serialization::Writer writer_;
};

class Json {
 public:
  /// Opens the outer object, with the layout first for `layout_hash_of`.
  Json(const Hash& layout, Stage stage, std::string_view entry) {
    text_.append(before_layout).append(layout.hex()).push_back('"');
    member("stage", name_of(stage));
    member("entry", entry);
  }

  std::string finish() && { return std::move(text_ += '}'); }

  void members(const ShaderInterface& interface) {
    member("descriptors", interface.descriptors);
    member("push_constants", interface.push_constants);
    unless_empty("shader_records", interface.shader_records);
    unless_empty("uniforms", interface.uniforms);
    member("inputs", interface.inputs.variables);
    member("outputs", interface.outputs.variables);
    member("builtin_inputs", interface.inputs.built_ins);
    member("builtin_outputs", interface.outputs.built_ins);
    if (interface.workgroup) {
      const auto& [x, y, z] = *interface.workgroup;
      member("workgroup_size", std::vector{x.size, y.size, z.size});
      member("workgroup_size_ids", std::vector{x.constant_id, y.constant_id, z.constant_id});
    }
    member("specialization_constants", interface.constants);
    member("structs", interface.structs);
  }

  void flag(std::string_view name, bool is_set) {
    if (is_set) key(name) += "true";
  }

 private:
  void members(const Field& field) {
    member("name", field.name);
    member("type", field.type);
    if_known("struct", field.structure);
    if_known("offset", field.offset);
    if_known("size", field.size);
    unless_empty("array", field.array);
    if_known("matrix_stride", field.matrix_stride);
    flag("row_major", field.row_major);
    if_known("location", field.location);
    if_known("component", field.component);
    if_known("index", field.index);
    flag("patch", field.patch);
    flag("per_vertex", field.per_vertex);
    flag("unused", field.unused);
  }

  void members(const ShaderInterface::Dimension& dimension) {
    member("length", dimension.length);
    if_known("stride", dimension.stride);
    unless_empty("constant_ids", dimension.constant_ids);
  }

  void members(const ShaderInterface::Struct& structure) {
    member("name", structure.name);
    if_known("size", structure.size);
    member("members", structure.members);
  }

  void members(const ShaderInterface::Descriptor& descriptor) {
    members(descriptor.field);
    member("set", descriptor.set);
    member("binding", descriptor.binding);
    member("count", descriptor.count);
    if_known("image", descriptor.image);
    if_known("input_attachment", descriptor.input_attachment);
    flag("readonly", descriptor.readonly);
    flag("writeonly", descriptor.writeonly);
  }

  void members(const ShaderInterface::Image& image) {
    member("dim", image.dimension);
    member("sampled_type", image.sampled_type);
    unless_empty("format", image.format);
    flag("arrayed", image.arrayed);
    flag("multisampled", image.multisampled);
    flag("depth", image.depth);
  }

  void members(const ShaderInterface::Constant& constant) {
    member("id", constant.id);
    member("name", constant.name);
    member("type", constant.type);
    key("default") += constant.value;
  }

  void member(std::string_view name, const auto& content) {
    key(name);
    value(content);
  }
  void if_known(std::string_view name, const auto& optional) {
    if (optional) member(name, *optional);
  }
  void unless_empty(std::string_view name, const auto& sequence) {
    if (!sequence.empty()) member(name, sequence);
  }

  std::string& key(std::string_view name) {
    if (text_.back() != '{') text_ += ',';
    return (text_ += '"').append(name).append("\":");
  }

  void value(uint32_t number) { text_ += std::to_string(number); }
  void value(const Number& number) { text_ += number ? std::to_string(*number) : "null"; }
  void value(const std::string& text) { value(std::string_view(text)); }

  void value(std::string_view text) {
    const auto is_plain = [](char letter) {
      return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    if (std::ranges::all_of(text, is_plain)) {
      (text_ += '"').append(text).push_back('"');
    } else {
      text_ += json_string(text);
    }
  }

  template <class Item>
  void value(const std::vector<Item>& items) {
    text_ += '[';
    for (const Item& item : items) {
      if (&item != items.data()) text_ += ',';
      value(item);
    }
    text_ += ']';
  }

  void value(const auto& object) {
    text_ += '{';
    members(object);
    text_ += '}';
  }

  std::string text_;
};

}  // namespace

std::string to_reflection(const ShaderInterface& interface) {
  Json json(Layout(interface).hash(), interface.stage, interface.entry);
  json.members(interface);
  return std::move(json).finish();
}

std::string incomplete_reflection(Stage stage, std::string_view entry, std::span<const uint32_t> binary) {
  Json json(hash_bytes({reinterpret_cast<const char*>(binary.data()), binary.size_bytes()}), stage, entry);
  json.flag("incomplete", true);
  return std::move(json).finish();
}

std::string_view layout_hash_of(std::string_view reflection) {
  if (!reflection.starts_with(before_layout) || reflection.size() < before_layout.size() + layout_digits)
    return {};
  return reflection.substr(before_layout.size(), layout_digits);
}

std::string_view stage_of_reflection(std::string_view reflection) {
  constexpr size_t start = before_layout.size() + layout_digits + std::string_view(R"(","stage":")").size();
  return reflection.size() < start ? "" : reflection.substr(start, reflection.find('"', start) - start);
}

}  // namespace baker
