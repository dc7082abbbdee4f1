#include "compiler/reflect/type_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/ir/types.hpp"
#include "compiler/reflect/default_values.hpp"

namespace baker::ir {
namespace {

using Field = Reflection::Field;

constexpr uint32_t pointer_bytes = 8;

struct Spelling {
  Scalar scalar;
  uint8_t bits;
  std::string_view name;
  std::string_view prefix;  ///< Of its vectors and matrices.
};

constexpr Spelling spellings[] = {
    {Scalar::real, 32, "float", ""},
    {Scalar::real, 16, "float16_t", "f16"},
    {Scalar::real, 64, "double", "d"},
    {Scalar::signed_int, 32, "int", "i"},
    {Scalar::signed_int, 8, "int8_t", "i8"},
    {Scalar::signed_int, 16, "int16_t", "i16"},
    {Scalar::signed_int, 64, "int64_t", "i64"},
    {Scalar::unsigned_int, 32, "uint", "u"},
    {Scalar::unsigned_int, 8, "uint8_t", "u8"},
    {Scalar::unsigned_int, 16, "uint16_t", "u16"},
    {Scalar::unsigned_int, 64, "uint64_t", "u64"},
    {Scalar::boolean, 1, "bool", "b"},
};

/// The member with the highest offset, if the struct has offsets.
const AppliedDecoration* last_offset(const Module& module, Id structure) {
  const AppliedDecoration* last = nullptr;
  for (const AppliedDecoration& each : module.decorations(structure)) {
    if (each.kind == Decoration::Offset && (last == nullptr || each.literals >= last->literals)) last = &each;
  }
  return last;
}

}  // namespace

std::string type_name(const Module& module, Id type) {
  const Instruction& definition = module[type];
  if (definition.op == Op::TypeStruct) return "struct";
  if (definition.op == Op::TypePointer) return "pointer";
  const bool is_matrix = definition.op == Op::TypeMatrix;
  const TypeFacts facts = module.facts(is_matrix ? definition.operands[0] : type);
  const auto spelling = std::ranges::find_if(spellings, [&](const Spelling& each) {
    return each.scalar == facts.scalar && each.bits == facts.bits;
  });
  if (spelling == std::end(spellings)) return "opaque";
  if (facts.components == 1) return std::string(spelling->name);
  if (!is_matrix) return fmt::format("{}vec{}", spelling->prefix, facts.components);
  const uint32_t columns = element_count(module, type);
  return columns == facts.components ? fmt::format("{}mat{}", spelling->prefix, columns)
                                     : fmt::format("{}mat{}x{}", spelling->prefix, columns, facts.components);
}

Field TypeTable::variable(Id variable) {
  const Id type = pointee_type(module_, variable);
  Field described = field(type, variable, AppliedDecoration::whole);
  if (described.name.empty()) described.name = names_.of(without_arrays(module_, type));
  return described;
}

size_t TypeTable::complete() {
  while (structs_.size() < listed_.size()) {
    const Id type = listed_[structs_.size()];
    Reflection::Struct described{std::string(names_.of(type)), size_of_struct(type)};
    described.members.reserve(element_count(module_, type));
    for (uint32_t member = 0; member < element_count(module_, type); ++member) {
      Field& added = described.members.emplace_back(field(element_type(module_, type, member), type, member));
      added.offset = decoration_value(module_, type, Decoration::Offset, member);
      if (added.offset) added.size = size_of_member(type, member);
    }
    structs_.push_back(std::move(described));
  }
  return structs_.size();
}

std::optional<uint32_t> TypeTable::size_of_struct(Id type) {
  std::optional<uint32_t> size;
  while (const AppliedDecoration* last = last_offset(module_, type)) {
    size = size.value_or(0) + Literals(last->literals)[0];
    const Id inner = element_type(module_, type, last->member);
    if (module_[inner].op != Op::TypeStruct) return *size + size_of_unnested(type, last->member);
    type = inner;
  }
  return size;
}

Field TypeTable::field(Id type, Id owner, uint32_t member) {
  const auto own =
      std::ranges::equal_range(module_.decorations(owner), member, {}, &AppliedDecoration::member);
  const auto find = [&](Decoration kind) { return std::ranges::find(own, kind, &AppliedDecoration::kind); };
  const auto has = [&](Decoration kind) { return find(kind) != own.end(); };
  const auto value = [&](Decoration kind) {
    return has(kind) ? std::optional(Literals(find(kind)->literals)[0]) : std::nullopt;
  };
  const Id element = without_arrays(module_, type);
  Field described{.name = std::string(names_.of(owner, member)),
                  .type = type_name(module_, element),
                  .matrix_stride = value(Decoration::MatrixStride),
                  .row_major = has(Decoration::RowMajor),
                  .location = value(Decoration::Location),
                  .component = value(Decoration::Component),
                  .index = value(Decoration::Index),
                  .patch = has(Decoration::Patch),
                  .per_vertex = has(Decoration::PerVertexKHR)};
  for (Id array = type; array != element; array = module_[array].operands[0])
    described.array.push_back(dimension(array));
  const Id target = module_[element].op == Op::TypePointer ? module_[element].operands[0] : element;
  if (module_[target].op == Op::TypeStruct) described.structure = position_of(target);
  return described;
}

Reflection::Dimension TypeTable::dimension(Id array) {
  const std::optional<uint32_t> stride = decoration_value(module_, array, Decoration::ArrayStride);
  if (module_[array].op == Op::TypeRuntimeArray) return {.stride = stride};
  DefaultValue length = default_value(module_, module_[array].operands[1]);
  return {static_cast<uint32_t>(length.components.value_or(Components{})[0]), stride,
          std::move(length.constant_ids)};
}

uint32_t TypeTable::position_of(Id structure) {
  const auto position = static_cast<uint32_t>(std::ranges::find(listed_, structure) - listed_.begin());
  if (position == listed_.size()) listed_.push_back(structure);
  return position;
}

uint32_t TypeTable::size_of_member(Id structure, uint32_t member) {
  const Id type = element_type(module_, structure, member);
  return module_[type].op == Op::TypeStruct ? size_of_struct(type).value_or(0)
                                            : size_of_unnested(structure, member);
}

/// Of a member that is no struct. An array of structs has its stride to go by.
uint32_t TypeTable::size_of_unnested(Id structure, uint32_t member) {
  const Id type = element_type(module_, structure, member);
  const auto scalar_bytes = [&](Id scalar) {
    return module_[scalar].op == Op::TypeBool ? 4 : module_[scalar].literals[0] / 8;
  };
  switch (module_[type].op) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat: return scalar_bytes(type);
    case Op::TypeVector: return element_count(module_, type) * scalar_bytes(module_[type].operands[0]);
    case Op::TypePointer: return pointer_bytes;
    case Op::TypeMatrix: {
      const bool row_major = module_.find_decoration(structure, Decoration::RowMajor, member) != nullptr;
      return element_count(module_, row_major ? module_[type].operands[0] : type) *
             decoration_value(module_, structure, Decoration::MatrixStride, member).value_or(0);
    }
    case Op::TypeArray: {
      const Reflection::Dimension outermost = dimension(type);
      return outermost.length * outermost.stride.value_or(0);
    }
    default: return 0;
  }
}

}  // namespace baker::ir
