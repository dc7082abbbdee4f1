#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/ir/constants.hpp"

namespace baker::glsl {
namespace {

constexpr uint32_t any_16 = holds::int16 | holds::float16;

bool is_descriptor(const Type& type, const Qualifiers& qualifiers) {
  if (type.basic == Basic::block)
    return qualifiers.is_resource() && !qualifiers.is(flag::push_constant | flag::shader_record);
  return (type.basic == Basic::sampler || type.basic == Basic::acceleration_structure) &&
         qualifiers.is_resource();
}

}  // namespace

Place Emitter::variable_place(const Variable& variable, const Node* use) {
  const BuiltInVariable* built_in = variable.qualifiers.built_in;
  // Some of a ray's inputs have two names.
  Id& id = built_in && context_.dialect.is_in(ray_stages) ? ray_inputs_[built_in->built_in]
                                                          : variables_[variable.number];
  const bool is_stored_otherwise = built_in && !built_in->stored_as.empty();
  if (id == Id::none) {
    // A texture is a depth image if its first use is as one, and a built-in without a precision takes that
    // use's.
    const Type& type = is_stored_otherwise                         ? *type_in_signature(built_in->stored_as)
                       : use && use->type->basic == Basic::sampler ? *use->type
                                                                   : *variable.type;
    id = variable.qualifiers.is_constant()
             ? declare_constant(variable)
             : declare_variable(variable, type, (use ? use->traits : variable.qualifiers).precision);
  }
  if (is_stored_otherwise) return value_place(load_as_glsl_type(id, *variable.type));
  return values_.contains(id) ? value_place(id) : pointer_place(id);
}

Id Emitter::load_as_glsl_type(Id pointer, const Type& type) {
  const Id stored = builder_.emit(Op::Load, pointer_place(pointer).type, {pointer});
  return type.is_matrix() ? builder_.emit(Op::Transpose, type_of(&type), {stored}) : low_half_of_mask(stored);
}

Id Emitter::declare_constant(const Variable& variable) {
  const Qualifiers& qualifiers = variable.qualifiers;
  const Specializing specializing(builder_, true);
  add_arithmetic_capabilities(*variable.type);
  Id id = Id::none;
  if (qualifiers.built_in) {
    const std::array<Id, 3> size = work_group_size();
    id = builder_.emit(Op::CompositeConstruct, type_of(variable.type), size);
    if (builder_.spirv_minor < 6)
      builder_.decorate(id, {.list = {{.kind = Decoration::BuiltIn,
                                       .literals = {static_cast<uint32_t>(ir::BuiltIn::WorkgroupSize)}}}});
  } else if (qualifiers.has(Layout::constant_id)) {
    require(!variable.value->is_approximate || variable.type->basic != Basic::float64,
            "a constant whose last digit depends on the C library");
    id = specialization_constant(variable.type->basic, variable.value->values[0],
                                 qualifiers[Layout::constant_id]);
    builder_.declare_name(id, variable.name);
  } else {
    id = value_of(*variable.value);
    require(builder_.is_global(id), "this operation on specialization constants");
    builder_.name(id, variable.name);
  }
  if (is_relaxed(qualifiers.precision) && !ir::is_constant(module_, id)) module_[id].flags.relaxed = true;
  values_.insert(id);
  return id;
}

Id Emitter::declare_variable(const Variable& variable, const Type& type, Precision precision) {
  const Qualifiers& qualifiers = variable.qualifiers;
  const StorageClass storage = storage_class_of(type, qualifiers);
  const Id held = storage == StorageClass::Function ? type_of(&type) : declared_type(type, qualifiers);
  if (type.contains(holds::small)) add_storage_capabilities(type, storage, qualifiers);
  const Id initializer = variable.value            ? constant_of(*variable.value)
                         : variable.starts_as_zero ? builder_.intern(Op::ConstantNull, held)
                                                   : Id::none;
  const Flags flags{.relaxed = is_relaxed(precision)};
  DecorationList decorations;
  decorate_memory(decorations, qualifiers.memory);
  if (type.basic == Basic::reference)
    decorations.add((qualifiers.memory & memory::restrict) != 0 ? Decoration::RestrictPointer
                                                                : Decoration::AliasedPointer);

  if (storage == StorageClass::Function) {
    const Id local = builder_.add_local(held, flags, initializer);
    module_.set_decorations(local, std::move(decorations.list));
    builder_.name(local, variable.name);
    return local;
  }
  const Id global =
      builder_.add_global(Op::Variable, builder_.pointer_type(storage, held),
                          Ids(&initializer, initializer != Id::none), {static_cast<uint32_t>(storage)});
  module_[global].flags = flags;
  decorate_global(decorations, type, qualifiers);
  builder_.decorate(global, std::move(decorations));
  builder_.declare_name(global, variable.name);
  if (builder_.spirv_minor >= 4 || qualifiers.is_varying()) interface_.push_back(global);
  if (qualifiers.storage == Storage::task_payload) task_payload_ = global;
  return global;
}

StorageClass Emitter::storage_class_of(const Type& type, const Qualifiers& qualifiers) {
  if (type.contains(holds::ray_state)) return StorageClass::Private;
  if (type.basic == Basic::atomic_counter) return StorageClass::AtomicCounter;
  if (type.contains(holds::opaque)) return StorageClass::UniformConstant;
  if (qualifiers.is(flag::shader_record)) return StorageClass::ShaderRecordBufferKHR;
  switch (qualifiers.storage) {
    case Storage::global: return StorageClass::Private;
    case Storage::input: return StorageClass::Input;
    case Storage::output: return StorageClass::Output;
    case Storage::uniform:
      if (qualifiers.is(flag::push_constant)) return StorageClass::PushConstant;
      return type.basic == Basic::block ? StorageClass::Uniform : StorageClass::UniformConstant;
    case Storage::buffer:
      if (!settings_.uses_storage_buffer_class && builder_.spirv_minor < 3) return StorageClass::Uniform;
      builder_.add_extension("SPV_KHR_storage_buffer_storage_class", 3);
      return StorageClass::StorageBuffer;
    case Storage::shared:
      if (type.basic == Basic::block) builder_.add_capability(Capability::WorkgroupMemoryExplicitLayoutKHR);
      return StorageClass::Workgroup;
    case Storage::payload: return StorageClass::RayPayloadKHR;
    case Storage::incoming_payload: return StorageClass::IncomingRayPayloadKHR;
    case Storage::hit_attribute: return StorageClass::HitAttributeKHR;
    case Storage::callable_data: return StorageClass::CallableDataKHR;
    case Storage::incoming_callable_data: return StorageClass::IncomingCallableDataKHR;
    case Storage::hit_object_attribute: return StorageClass::HitObjectAttributeNV;
    case Storage::task_payload: return StorageClass::TaskPayloadWorkgroupEXT;
    default: return StorageClass::Function;
  }
}

void Emitter::add_storage_capabilities(const Type& type, StorageClass storage, const Qualifiers& qualifiers) {
  using enum Capability;
  const auto add = [&](Capability for_8_bits, Capability for_16_bits) {
    if (type.contains(holds::int8)) builder_.add_capability(for_8_bits);
    if (type.contains(any_16)) builder_.add_capability(for_16_bits);
  };
  switch (storage) {
    case StorageClass::Input:
    case StorageClass::Output: return add(Int8, StorageInputOutput16);
    case StorageClass::PushConstant: return add(StoragePushConstant8, StoragePushConstant16);
    case StorageClass::StorageBuffer: return add(StorageBuffer8BitAccess, StorageBuffer16BitAccess);
    case StorageClass::Uniform:
      return add(UniformAndStorageBuffer8BitAccess, qualifiers.storage == Storage::buffer
                                                        ? StorageBuffer16BitAccess
                                                        : UniformAndStorageBuffer16BitAccess);
    case StorageClass::Workgroup:
      if (type.basic == Basic::block)
        return add(WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR);
      [[fallthrough]];
    default: add_arithmetic_capabilities(type);
  }
}

void Emitter::decorate_global(DecorationList& decorations, const Type& type, const Qualifiers& qualifiers) {
  const auto add = [&](Decoration kind, Layout id, bool is_zero_by_default = false) {
    if (qualifiers.has(id) || is_zero_by_default) decorations.add(kind, {qualifiers[id]});
  };
  if (type.basic != Basic::block) decorate_interpolation(decorations, qualifiers);
  // The location of a ray payload only tells a call which payload it means. Only GL_NV_ray_tracing needs it
  // as a decoration.
  if (qualifiers.storage < Storage::payload ||
      !context_.dialect.has_any({"EXT_ray_tracing", "NV_shader_invocation_reorder"}))
    add(Decoration::Location, Layout::location);
  add(Decoration::Component, Layout::component);
  add(Decoration::Index, Layout::index);
  add(Decoration::Offset, Layout::offset);
  add(Decoration::DescriptorSet, Layout::set, is_descriptor(type, qualifiers));
  add(Decoration::Binding, Layout::binding, is_descriptor(type, qualifiers));
  add(Decoration::InputAttachmentIndex, Layout::input_attachment_index);
  if (qualifiers.is(flag::invariant)) decorations.add(Decoration::Invariant);
  if (qualifiers.is(flag::per_vertex)) {
    decorations.add(Decoration::PerVertexKHR);
    builder_.add_capability(Capability::FragmentBarycentricKHR);
  }
  if (settings_.uses_streams && qualifiers.has(Layout::stream)) {
    add(Decoration::Stream, Layout::stream);
    builder_.add_capability(Capability::GeometryStreams);
  }
  if (settings_.uses_transform_feedback) {
    add(Decoration::XfbBuffer, Layout::xfb_buffer);
    add(Decoration::Offset, Layout::xfb_offset);
    if (qualifiers.has(Layout::xfb_buffer))
      decorations.add(Decoration::XfbStride,
                      {settings_.xfb_strides[qualifiers[Layout::xfb_buffer]].value_or(0)});
  }
  if (qualifiers.built_in) decorate_built_in(decorations, *qualifiers.built_in);
}

void Emitter::decorate_built_in(DecorationList& decorations, const BuiltInVariable& variable) {
  if (variable.built_in == first_color) return decorations.add(Decoration::Location, {0});
  use_built_in(variable);
  decorations.add(Decoration::BuiltIn, {static_cast<uint32_t>(variable.built_in)});
  if (variable.built_in == ir::BuiltIn::SampleMask && settings_.overrides_coverage) {
    decorations.add(Decoration::OverrideCoverageNV);
    builder_.add_capability(Capability::SampleMaskOverrideCoverageNV);
  }
  if (variable.built_in == ir::BuiltIn::Layer && settings_.is_layer_viewport_relative) {
    decorations.add(Decoration::ViewportRelativeNV);
    builder_.add_capability(Capability::ShaderViewportMaskNV);
  }
  if (variable.built_in == ir::BuiltIn::Layer && settings_.secondary_view_offset) {
    decorations.add(Decoration::SecondaryViewportRelativeNV, {*settings_.secondary_view_offset});
    builder_.add_capability(Capability::ShaderStereoViewNV);
  }
  // Since SPIR-V 1.6, `discard` changes it.
  if (variable.built_in == ir::BuiltIn::HelperInvocation && builder_.spirv_minor >= 6 &&
      !settings_.uses_vulkan_memory_model)
    decorations.add(Decoration::Volatile);
}

void Emitter::decorate_interpolation(DecorationList& decorations, const Qualifiers& qualifiers) {
  constexpr std::pair<uint16_t, Decoration> kinds[] = {
      {flag::flat, Decoration::Flat},         {flag::noperspective, Decoration::NoPerspective},
      {flag::centroid, Decoration::Centroid}, {flag::patch, Decoration::Patch},
      {flag::sample, Decoration::Sample},     {flag::per_primitive, Decoration::PerPrimitiveEXT}};
  for (const auto& [bit, kind] : kinds) {
    if (qualifiers.is(bit)) decorations.add(kind);
  }
  if (qualifiers.is(flag::sample)) builder_.add_capability(Capability::SampleRateShading);
  if (qualifiers.is(flag::per_primitive)) builder_.add_capability(Capability::MeshShadingEXT);
}

void Emitter::decorate_memory(DecorationList& decorations, uint16_t qualifiers) const {
  // The Vulkan memory model has these on each access instead.
  if (settings_.uses_vulkan_memory_model) qualifiers &= ~(memory::any_coherent | memory::volatile_);
  if ((qualifiers & memory::volatile_) != 0) decorations.add(Decoration::Volatile);
  if ((qualifiers & (memory::coherent | memory::volatile_)) != 0) decorations.add(Decoration::Coherent);
  if ((qualifiers & memory::restrict) != 0) decorations.add(Decoration::Restrict);
  if ((qualifiers & memory::readonly) != 0) decorations.add(Decoration::NonWritable);
  if ((qualifiers & memory::writeonly) != 0) decorations.add(Decoration::NonReadable);
}

void Emitter::use_built_in(const BuiltInVariable& built_in) {
  Capability capability = built_in.capability;
  if (built_in.built_in == ir::BuiltIn::PointSize && shader_.stage == Stage::geom)
    capability = Capability::GeometryPointSize;
  if (built_in.built_in == ir::BuiltIn::PointSize && context_.dialect.is_in(stages(Stage::tesc, Stage::tese)))
    capability = Capability::TessellationPointSize;
  if ((capability == Capability::ShaderLayer || capability == Capability::ShaderViewportIndex) &&
      builder_.spirv_minor < 5)
    capability = Capability::ShaderViewportIndexLayerEXT;
  if (capability == Capability::GroupNonUniformBallot) builder_.add_capability(Capability::GroupNonUniform);
  if (capability != no_capability) builder_.add_capability(capability);
}

}  // namespace baker::glsl
