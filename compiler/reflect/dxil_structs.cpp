#include "compiler/reflect/dxil_structs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace baker::dxil {
namespace {

using Kind = LlvmType::Kind;

// The tags in a member's annotation.
constexpr uint32_t matrix_tag = 2, offset_tag = 3, name_tag = 6, component_type_tag = 7;
constexpr uint32_t column_major = 2;
constexpr uint32_t row_bytes = 16;
constexpr uint32_t max_depth = 255;

struct ScalarName {
  std::string_view scalar;
  std::string_view prefix;  ///< Of its vectors and matrices.
};

ScalarName name_of_component(uint32_t component_type) {
  // DXIL's numbers count from 1. The last six are the normalized floats, signed and unsigned.
  constexpr ScalarName names[] = {
      {"bool", "b"}, {"int16_t", "i16"}, {"uint16_t", "u16"},  {"int", "i"},
      {"uint", "u"}, {"int64_t", "i64"}, {"uint64_t", "u64"},  {"float16_t", "f16"},
      {"float", ""}, {"double", "d"},    {"float16_t", "f16"}, {"float16_t", "f16"},
      {"float", ""}, {"float", ""},      {"double", "d"},      {"double", "d"}};
  return component_type - 1 < std::size(names) ? names[component_type - 1] : ScalarName{"uint", "u"};
}

/// A minimum-precision type is stored in 32 bits.
uint32_t as_stored(uint32_t component_type, uint32_t bytes) {
  constexpr std::pair<uint32_t, uint32_t> widened[] = {{2, 4}, {3, 5}, {8, 9}};
  for (const auto& [narrow, wide] : widened) {
    if (component_type == narrow && bytes == 4) return wide;
  }
  return component_type;
}

uint32_t round_up(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

std::string plain_name(std::string_view name) {
  for (const std::string_view prefix : {"hostlayout.", "dx.alignment.legacy.", "struct.", "class."}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return std::string(name);
}

}  // namespace

std::string type_name(uint32_t component_type, uint32_t components) {
  const auto [scalar, prefix] = name_of_component(component_type);
  return components == 1 ? std::string(scalar) : fmt::format("{}vec{}", prefix, components);
}

StructTable::StructTable(const LlvmModule& module) : module_(module) {
  const Metadata& all = module.find("dx.typeAnnotations");
  for (size_t group = 0; group < all.items.size(); ++group) {
    const Metadata& list = module.item(all, group);
    const bool is_of_structs = module.item(list, 0).number == 0;
    for (size_t at = 1; is_of_structs && at < list.items.size(); at += 2) {
      if (const std::optional<uint32_t> type = module.item(list, at).type)
        annotations_[*type] = &module.item(list, at + 1);
    }
  }
}

Reflection::Number StructTable::add_constant_buffer(uint32_t type, const std::string& name) {
  // `ConstantBuffer<T> name` is a buffer whose one member is a T of that name.
  const std::vector<uint32_t>& members = module_.type(type).parts;
  if (members.size() == 1 && annotations_.contains(type) && annotations_.contains(members[0])) {
    const Metadata* member_name = module_.tagged(module_.item(*annotations_[type], 1), name_tag);
    if (member_name != nullptr && member_name->text == name) type = members[0];
  }
  const std::optional<Added> added = add(type, Packing::rows);
  return added ? Reflection::Number(added->position) : std::nullopt;
}

Reflection::Number StructTable::add_structured_buffer(uint32_t type, uint32_t stride) {
  const std::optional<Added> added = add(type, Packing::scalars);
  if (!added || structs[added->position].members.empty()) return std::nullopt;
  Reflection::Struct& block = structs[added->position];
  // Two buffers of one type share the struct.
  if (Reflection::Field& element = block.members[0]; !element.name.empty()) {
    element.name.clear();
    element.array.insert(element.array.begin(), {.stride = stride});
    block.size = element.size = 0;
  }
  return added->position;
}

std::optional<StructTable::Added> StructTable::add(uint32_t type, Packing packing) {
  if (const auto known = added_.find({type, packing}); known != added_.end()) return known->second;
  if (!annotations_.contains(type)) return std::nullopt;
  if (++depth_ > max_depth) throw Malformed{};
  const Metadata& annotation = *annotations_[type];
  Added added{static_cast<uint32_t>(structs.size())};
  structs.emplace_back();
  Reflection::Struct described{plain_name(module_.type(type).name)};
  uint32_t end = 0, padded_end = 0;
  for (const uint32_t member : module_.type(type).parts) {
    const Metadata& member_annotation = module_.item(annotation, described.members.size() + 1);
    Reflection::Field& field = described.members.emplace_back();
    const uint32_t alignment = describe(field, member, member_annotation, packing);
    const Metadata* offset =
        packing == Packing::rows ? module_.tagged(member_annotation, offset_tag) : nullptr;
    field.offset = offset != nullptr ? offset->number : round_up(padded_end, alignment);
    end = std::max(end, *field.offset + field.size.value_or(0));
    padded_end = round_up(end, alignment);
    added.alignment = std::max(added.alignment, alignment);
  }
  described.size = end;
  structs[added.position] = std::move(described);
  --depth_;
  return added_[{type, packing}] = added;
}

uint32_t StructTable::describe(Reflection::Field& field, uint32_t type, const Metadata& annotation,
                               Packing packing) {
  if (const Metadata* name = module_.tagged(annotation, name_tag)) field.name = name->text;
  for (; module_.type(type).kind == Kind::array; type = module_.type(type).parts[0]) {
    if (field.array.size() > max_depth) throw Malformed{};
    field.array.push_back({module_.type(type).count});
  }
  const LlvmType& element = module_.type(type);
  const Metadata* component = module_.tagged(annotation, component_type_tag);
  uint32_t alignment = 1, size = 0;
  if (component == nullptr) {
    const std::optional<Added> nested = add(type, packing);
    field.type = "struct";
    if (nested) field.structure = nested->position;
    alignment = nested ? nested->alignment : 1;
    size = nested ? structs[nested->position].size.value_or(0) : 0;
  } else if (const Metadata* matrix = module_.tagged(annotation, matrix_tag)) {
    const uint32_t rows = module_.item(*matrix, 0).number, columns = module_.item(*matrix, 1).number;
    // As in the SPIR-V that dxc makes, HLSL's rows are GLSL's columns.
    field.row_major = module_.item(*matrix, 2).number == column_major;
    const uint32_t vectors = field.row_major ? columns : rows;
    // It is a struct, one vector, or the last dimension of an array of vectors.
    if (element.kind != Kind::structure && vectors > 1 && !field.array.empty()) field.array.pop_back();
    alignment = scalar_bytes(type);
    field.type =
        fmt::format("{}mat{}", name_of_component(as_stored(component->number, alignment)).prefix, rows);
    if (rows != columns) field.type += fmt::format("x{}", columns);
    const uint32_t vector_size = alignment * (field.row_major ? rows : columns);
    field.matrix_stride = packing == Packing::rows ? round_up(vector_size, row_bytes) : vector_size;
    size = *field.matrix_stride * (vectors - 1) + vector_size;
  } else {
    const uint32_t components = element.kind == Kind::vector ? element.count : 1;
    alignment = scalar_bytes(type);
    field.type = type_name(as_stored(component->number, alignment), components);
    size = alignment * components;
  }
  if (field.array.empty()) {
    field.size = size;
    return alignment;
  }
  // The last element has no padding after it in a constant buffer.
  const uint32_t stride = round_up(size, packing == Packing::rows ? row_bytes : alignment);
  uint32_t whole = stride;
  for (Reflection::Dimension& dimension : field.array | std::views::reverse) {
    dimension.stride = whole;
    whole *= dimension.length;
  }
  field.size = packing == Packing::rows && whole != 0 ? whole - (stride - size) : whole;
  return alignment;
}

/// Of the first scalar in the type.
uint32_t StructTable::scalar_bytes(uint32_t type) const {
  for (uint32_t depth = 0; depth < max_depth; ++depth) {
    const LlvmType& known = module_.type(type);
    if (known.kind == Kind::scalar) return known.count < 16 ? 4 : known.count / 8;
    if (known.parts.empty()) break;
    type = known.parts[0];
  }
  throw Malformed{};
}

}  // namespace baker::dxil
