// Elements, members and swizzles, and the loads and stores through them.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/ir/decoration_value.hpp"
#include "compiler/ir/types.hpp"

namespace baker::glsl {
namespace {

using Role = ImageType::Role;

// SPIR-V's memory operands.
constexpr uint32_t volatile_access = 0x1, aligned = 0x2, nontemporal = 0x4, make_available = 0x8,
                   make_visible = 0x10, non_private = 0x20;

uint32_t alignment_of_referent(const Type& type) {
  return type.basic == Basic::reference ? reference_alignment(*type.structure) : 0;
}

/// A swizzle of one component is an index.
bool has_one_component(const Place& place) { return place.swizzle_size == 1; }

bool is_shared_between_invocations(StorageClass storage) {
  return storage == StorageClass::Uniform || storage == StorageClass::Workgroup ||
         storage == StorageClass::StorageBuffer || storage == StorageClass::PhysicalStorageBuffer;
}

bool holds_boolean(const ir::Module& module, Id type) {
  const ir::Instruction& inner = module[ir::without_arrays(module, type)];
  if (inner.op == Op::TypeStruct)
    return std::ranges::any_of(inner.operands, [&](Id member) { return holds_boolean(module, member); });
  return inner.op == Op::TypeBool ||
         (inner.op == Op::TypeVector && module[inner.operands[0]].op == Op::TypeBool);
}

template <class Word>
std::span<Word> index_list(Arena& arena, const Place& place, size_t room_before) {
  size_t count = room_before;
  for (const Place::Index* index = place.indices; index; index = index->previous) ++count;
  const std::span<Word> list = arena.make_array<Word>(count);
  for (const Place::Index* index = place.indices; index; index = index->previous)
    list[--count] = static_cast<Word>(index->id);
  return list;
}

}  // namespace

Place Emitter::pointer_place(Id pointer) const {
  return {.base = pointer, .type = ir::pointee_type(module_, pointer), .pointer = pointer};
}

Place Emitter::index_place(const Node& node) {
  const Node &base = node[0], &index = node[1];
  Place place = place_of(base);
  if (index.is_folded()) {
    const auto position = static_cast<uint32_t>(index.values[0].bits);
    const std::array component{static_cast<uint8_t>(position)};
    base.type->is_vector() ? add_swizzle(place, component, base) : add_index(place, int_constant(position));
    return place;
  }
  Id value = value_of(index);
  if (is_unsigned(index.type->basic) && bits_of(index.type->basic) < 32)
    value = builder_.emit(Op::UConvert, numeric_type(Basic::uint32), {value});
  add_indexing_capability(base, index.traits.is_non_uniform);
  place.is_non_uniform |= index.traits.is_non_uniform;
  if (base.type->is_vector()) {
    place.component = value;
    place.offsets |= bits_of(base.type->basic) / 8;
  } else {
    add_index(place, value);
  }
  return place;
}

Place Emitter::member_place(const Node& node) {
  const Node& base = node[0];
  Place place = base.type->is_reference() ? pointer_place(value_of(base)) : place_of(base);
  if (base.type->is_reference()) {
    place.memory = base.traits.memory;
    place.alignment = alignment_of_referent(*base.type);
  }
  add_index(place, int_constant(node.member), node.member);
  if (const BuiltInVariable* built_in = base.type->structure->members[node.member].qualifiers.built_in)
    use_built_in(*built_in);
  return place;
}

void Emitter::add_index(Place& place, Id index, uint32_t member) {
  if (place.alignment != 0) {
    place.offsets |= ir::decoration_value(module_, place.type, Decoration::ArrayStride).value_or(0) |
                     ir::decoration_value(module_, place.type, Decoration::Offset, member).value_or(0) |
                     ir::decoration_value(module_, place.type, Decoration::MatrixStride, member).value_or(0);
  }
  place.indices = &context_.arena.make(Place::Index{index, place.indices});
  place.type = ir::element_type(module_, place.type, member);
  place.pointer = Id::none;
}

void Emitter::add_swizzle(Place& place, std::span<const uint8_t> components, const Node& vector) {
  std::array<uint8_t, 4> combined{};
  bool is_identity = components.size() == ir::element_count(module_, place.type);
  for (size_t at = 0; at < components.size(); ++at) {
    combined[at] = place.swizzle_size != 0 ? place.swizzle[components[at]] : components[at];
    is_identity &= combined[at] == at;
  }
  place.swizzle = combined;
  place.swizzle_size = is_identity ? 0 : static_cast<uint8_t>(components.size());
  place.offsets |= bits_of(vector.type->basic) / 8;
  if (!has_one_component(place)) return;
  place.swizzle_size = 0;
  add_index(place, uint_constant(combined[0]));
}

void Emitter::add_indexing_capability(const Node& array, bool is_non_uniform) {
  using enum Capability;
  const Type& type = *array.type;
  const Role role = type.image.role;
  if (type.basic == Basic::block && array.traits.is_resource() && is_non_uniform)
    builder_.add_capability(array.traits.storage == Storage::buffer ? StorageBufferArrayNonUniformIndexing
                                                                    : UniformBufferArrayNonUniformIndexing);
  if (type.basic != Basic::sampler || role == Role::sampler) return;
  if (role == Role::subpass) {
    builder_.add_capability(is_non_uniform ? InputAttachmentArrayNonUniformIndexing
                                           : InputAttachmentArrayDynamicIndexing);
  } else if (type.image.dimension == Dimension::buffer && role == Role::image) {
    builder_.add_capability(is_non_uniform ? StorageTexelBufferArrayNonUniformIndexing
                                           : StorageTexelBufferArrayDynamicIndexing);
  } else if (type.image.dimension == Dimension::buffer) {
    builder_.add_capability(is_non_uniform ? UniformTexelBufferArrayNonUniformIndexing
                                           : UniformTexelBufferArrayDynamicIndexing);
  } else if (is_non_uniform) {
    builder_.add_capability(role == Role::image ? StorageImageArrayNonUniformIndexing
                                                : SampledImageArrayNonUniformIndexing);
  }
}

Id Emitter::pointer_to(Place& place) {
  require(!place.is_value, "a value where a variable is needed");
  if (place.component != Id::none) {
    Id component = std::exchange(place.component, Id::none);
    if (const uint32_t size = std::exchange(place.swizzle_size, 0)) {
      std::array<Id, 4> order{};
      for (uint32_t at = 0; at < size; ++at) order[at] = uint_constant(place.swizzle[at]);
      const Id table =
          builder_.intern(Op::ConstantComposite, numeric_type(Basic::uint32, size), Ids(order).first(size));
      component = builder_.emit(Op::VectorExtractDynamic, numeric_type(Basic::uint32), {table, component});
    }
    add_index(place, component);
  }
  if (place.pointer != Id::none) return place.pointer;
  const std::span<Id> operands = index_list<Id>(context_.arena, place, 1);
  operands[0] = place.base;
  const Id type = builder_.pointer_type(ir::storage_of(module_, place.base), place.type);
  return place.pointer =
             builder_.emit(Op::AccessChain, type, operands, {}, {.non_uniform = place.is_non_uniform});
}

Id Emitter::load(Place& place, const Node& node) {
  const Flags precision{.relaxed = is_relaxed(node.traits.precision)};
  const Flags flags{.relaxed = precision.relaxed, .non_uniform = node.traits.is_non_uniform};
  Id value = Id::none;
  if (place.is_value) {
    value = extract_part(place, precision);
  } else {
    const Id pointer = pointer_to(place);
    value = access_memory(Op::Load, place.type, {pointer}, place, flags);
  }
  if (place.swizzle_size != 0)
    value = shuffle(value, std::span(place.swizzle).first(place.swizzle_size),
                    place.component == Id::none ? flags : precision);
  if (place.component != Id::none)
    value = builder_.emit(Op::VectorExtractDynamic, module_[module_[value].type].operands[0],
                          {value, place.component}, {}, flags);

  // A block holds a boolean as an integer.
  if (node.type->basic != Basic::boolean || holds_boolean(module_, module_[value].type)) return value;
  require(!node.type->element, "a copy of an array of booleans in a block");
  return builder_.emit(Op::INotEqual, type_of(node.type),
                       {value, small_constant(Basic::uint32, 0, node.type->rows)});
}

Id Emitter::extract_part(Place& place, Flags flags) {
  if (!place.indices) return place.base;
  const std::span<uint32_t> indices = index_list<uint32_t>(context_.arena, place, 0);
  if (std::ranges::all_of(indices, [&](uint32_t index) { return module_[Id{index}].op == Op::Constant; })) {
    for (uint32_t& index : indices) index = module_[Id{index}].literals[0];
    return builder_.emit(Op::CompositeExtract, place.type, {place.base}, indices, flags);
  }

  // Only a variable can be indexed dynamically.
  const bool is_table = builder_.spirv_minor >= 4 && builder_.is_global(place.base);
  const Id variable = builder_.add_local(module_[place.base].type, {}, is_table ? place.base : Id::none);
  builder_.name(variable, "indexable");
  if (is_table) {
    builder_.decorate(variable, {.list = {{.kind = Decoration::NonWritable}}});
  } else {
    builder_.emit(Op::Store, Id::none, {variable, place.base});
  }
  place.base = variable;
  place.is_value = place.is_non_uniform = false;
  const Id pointer = pointer_to(place);
  return builder_.emit(Op::Load, place.type, {pointer}, {}, flags);
}

Id Emitter::shuffle(Id vector, std::span<const uint8_t> components, Flags flags) {
  const auto size = static_cast<uint32_t>(components.size());
  std::array<uint32_t, 4> order{};
  std::ranges::copy(components, order.begin());
  const Id type =
      builder_.intern(Op::TypeVector, Id::none, {module_[module_[vector].type].operands[0]}, {size});
  return builder_.emit(Op::VectorShuffle, type, {vector, vector}, Literals(order).first(size), flags);
}

void Emitter::store(Place& place, const Type& type, Id value) {
  if (type.element || type.is_structure()) return store_composite(place, type, value);
  if (type.basic == Basic::boolean &&
      holds_boolean(module_, place.type) != holds_boolean(module_, module_[value].type)) {
    const Id zero = small_constant(Basic::uint32, 0, type.rows);
    value = holds_boolean(module_, place.type)
                ? builder_.emit(Op::INotEqual, type_of(&type), {value, zero})
                : builder_.emit(Op::Select, module_[zero].type,
                                {value, small_constant(Basic::uint32, 1, type.rows), zero});
  }
  if (place.swizzle_size != 0 && place.component == Id::none) return store_swizzled(place, value);
  const Id pointer = pointer_to(place);
  access_memory(Op::Store, Id::none, {pointer, value}, place);
}

/// The value may have another layout than the place.
void Emitter::store_composite(Place& place, const Type& type, Id value) {
  const Id pointer = pointer_to(place), given = module_[value].type;
  if (given != place.type && builder_.spirv_minor >= 4 &&
      holds_boolean(module_, given) == holds_boolean(module_, place.type))
    value = builder_.emit(Op::CopyLogical, place.type, {value});
  if (module_[value].type == place.type) {
    access_memory(Op::Store, Id::none, {pointer, value}, place);
    return;
  }
  const uint32_t count = ir::element_count(module_, given);
  require(count != 0, "a copy of an array of unknown length");
  for (uint32_t index = 0; index < count; ++index) {
    const Id element = extract(value, index);
    Place part = place;
    part.base = pointer;
    part.indices = nullptr;
    add_index(part, int_constant(index), type.element ? 0 : index);
    store(part, *(type.element ? type.element : type.structure->members[index].type), element);
  }
}

void Emitter::store_swizzled(Place& place, Id value) {
  // Other invocations may be writing the other components, and a mesh shader may not read its outputs.
  const uint32_t size = ir::element_count(module_, place.type);
  if (place.swizzle_size < size ||
      (shader_.stage == Stage::mesh && ir::storage_of(module_, place.base) == StorageClass::Output)) {
    for (uint32_t at = 0; at < place.swizzle_size; ++at) {
      Place part = place;
      add_index(part, uint_constant(place.swizzle[at]));
      const Id pointer = pointer_to(part);
      access_memory(Op::Store, Id::none, {pointer, extract(value, at)}, part);
    }
    return;
  }
  std::array<uint8_t, 4> order{};
  for (uint32_t at = 0; at < size; ++at) order[place.swizzle[at]] = static_cast<uint8_t>(at);
  const Id pointer = pointer_to(place);
  access_memory(Op::Store, Id::none, {pointer, shuffle(value, std::span(order).first(size), {})}, place);
}

Id Emitter::access_memory(Op op, Id type, Ids operands, const Place& place, Flags flags) {
  if (place.alignment == 0 &&
      (place.memory == 0 || !settings_.uses_vulkan_memory_model || module_.facts(place.type).holds_handle))
    return builder_.emit(op, type, operands, {}, flags);
  uint32_t alignment = place.alignment != 0 ? 1u << std::countr_zero(place.alignment | place.offsets) : 0;
  if (alignment != 0 && module_[place.type].op == Op::TypePointer) alignment = sizeof(uint64_t);
  MixedOperands all{};
  for (Id operand : operands) all.add(operand);
  add_memory_operands(all, place.memory, op == Op::Store, alignment,
                      is_shared_between_invocations(ir::storage_of(module_, place.base)));
  if (all.literals[0] == 0) all.literals.clear();
  return builder_.emit_mixed(op, type, all, flags);
}

void Emitter::add_memory_operands(MixedOperands& operands, uint16_t qualifiers, bool is_write,
                                  uint32_t alignment, bool is_shared_memory) {
  if (!settings_.uses_vulkan_memory_model) qualifiers = 0;
  const bool is_coherent = is_shared_memory && (qualifiers & (memory::any_coherent | memory::volatile_)) != 0;
  uint32_t mask = alignment != 0 ? aligned : 0;
  if ((qualifiers & memory::volatile_) != 0) mask |= volatile_access;
  if ((qualifiers & memory::nontemporal) != 0) mask |= nontemporal;
  if (is_coherent) mask |= is_write ? make_available : make_visible;
  if (is_coherent || (is_shared_memory && (qualifiers & memory::nonprivate) != 0)) mask |= non_private;
  operands.add_literal(mask);
  if (alignment != 0) operands.add_literal(alignment);
  if (is_coherent) operands.add(scope_constant(scope_of(qualifiers)));
}

MemoryScope Emitter::scope_of(uint16_t qualifiers) {
  constexpr std::pair<uint16_t, MemoryScope> scopes[] = {
      {memory::volatile_ | memory::coherent, MemoryScope::queue_family},
      {memory::device_coherent, MemoryScope::device},
      {memory::queue_family_coherent, MemoryScope::queue_family},
      {memory::workgroup_coherent, MemoryScope::workgroup},
      {memory::subgroup_coherent, MemoryScope::subgroup}};
  const auto* found =
      std::ranges::find_if(scopes, [&](const auto& each) { return (qualifiers & each.first) != 0; });
  const MemoryScope scope = found != std::end(scopes) ? found->second : MemoryScope::shader_call;
  use_scope(scope, 0);
  return scope;
}

Id Emitter::copy_through_variable(Id value, const Type& type, Id variable_type, Flags flags) {
  Place variable = pointer_place(builder_.add_local(variable_type, flags));
  store(variable, type, value);
  return builder_.emit(Op::Load, variable_type, {variable.base}, {}, flags);
}

}  // namespace baker::glsl
