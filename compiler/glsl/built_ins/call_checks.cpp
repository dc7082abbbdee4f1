#include "compiler/glsl/built_ins/functions.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using ir::Op;
using Role = ImageType::Role;

constexpr int64_t min_texel_offset = -8, max_texel_offset = 7;
constexpr uint8_t r32f = 3, r32i = 24, r32ui = 33, r64ui = 40, r64i = 41;
constexpr const char* needs_constant = "an argument that must be a constant";
constexpr const char* needs_extension = "a function whose extension is not enabled";

uint32_t constant_of(const Node& argument) {
  require(argument.is_folded(), needs_constant);
  return static_cast<uint32_t>(argument.values[0].bits);
}

/// `first` is the position of the storage semantics, which the memory semantics follow.
void check_semantics(const Node& call, size_t first) {
  constexpr uint32_t acquire = 0x2, release = 0x4, acquire_release = 0x8, available = 0x2000,
                     visible = 0x4000, volatile_ = 0x8000, storage_classes = 0x40 | 0x100 | 0x800 | 0x1000;
  const Op op = call.built_in->op;
  const uint32_t storage = constant_of(call[first]), semantics = constant_of(call[first + 1]);
  const uint32_t order = semantics & (acquire | release | acquire_release);
  const bool is_barrier = call.built_in->form == Form::barrier;
  const uint32_t allowed = order | ((order & ~acquire) != 0 ? available : 0) |
                           ((order & ~release) != 0 ? visible : 0) | (is_barrier ? 0 : volatile_);
  const bool fits_operation = op == Op::AtomicLoad    ? (order & ~acquire) == 0
                              : op == Op::AtomicStore ? (order & ~release) == 0
                                                      : op != Op::MemoryBarrier || order != 0;
  require((semantics & ~allowed) == 0 && (storage & ~storage_classes) == 0 &&
              std::popcount(order) == (storage != 0) && fits_operation,
          "these memory semantics");
  if (op != Op::AtomicCompareExchange) return;
  const uint32_t failure_storage = constant_of(call[first + 2]), failure = constant_of(call[first + 3]);
  const bool acquires = failure_storage != 0 && (failure_storage & ~storage) == 0 && (order & ~release) != 0;
  require((failure & ~(semantics & visible)) == ((semantics & volatile_) | (acquires ? acquire : 0)) &&
              (acquires || (failure_storage == 0 && (failure & visible) == 0)),
          "these memory semantics");
}

void check_float_atomic(const Dialect& dialect, Op op, Basic basic, bool is_image) {
  const bool is_basic = basic != Basic::float16 && op != Op::AtomicFMinEXT && op != Op::AtomicFMaxEXT;
  const bool is_core = is_image && op == Op::AtomicExchange;
  const bool exists = op != Op::AtomicCompareExchange && (op < Op::AtomicAnd || op > Op::AtomicXor);
  require(exists && dialect.has(Since{450, never}) &&
              (is_core ||
               (is_basic ? dialect.has("EXT_shader_atomic_float") : dialect.has("EXT_shader_atomic_float2"))),
          needs_extension);
}

void check_atomic(const Dialect& dialect, const Node& call) {
  const Node& target = call[0];
  const Op op = call.built_in->op;
  if (target.type->basic == Basic::atomic_counter) return;
  require(op != Op::AtomicStore || target.type->basic == Basic::sampler || target.type == call[1].type,
          "an implicit conversion of an atomic variable");
  const bool is_image = target.type->basic == Basic::sampler;
  const Basic basic = is_image ? target.type->image.texel : target.type->basic;
  const size_t values = op == Op::AtomicLoad ? 0 : op == Op::AtomicCompareExchange ? 2 : 1;
  const size_t scope = (is_image ? 2 + target.type->image.is_multisampled : 1) + values;
  if (scope < call.operands.size()) {
    require(dialect.has("KHR_memory_scope_semantics") && dialect.has(Since{450, never}), needs_extension);
    constant_of(call[scope]);
    check_semantics(call, scope + 1);
  }
  if (is_float(basic)) check_float_atomic(dialect, op, basic, is_image);
  if (is_integer(basic) && bits_of(basic) == 64)
    require(is_image || scope < call.operands.size() ||
                dialect.has_any({"EXT_shader_atomic_int64", "NV_shader_atomic_int64"}),
            needs_extension);
  if (!is_image)
    return require(is_in_memory(target) || target.root().traits.storage == Storage::task_payload,
                   "an atomic operation outside a buffer or shared memory");
  require(target.traits.format == (is_float(basic)        ? r32f
                                   : bits_of(basic) == 64 ? (is_signed(basic) ? r64i : r64ui)
                                   : is_signed(basic)     ? r32i
                                                          : r32ui),
          "an atomic operation on an image of this format");
  require((target.traits.memory & (memory::readonly | memory::writeonly)) == 0 &&
              target.root().kind == NodeKind::variable,
          "an atomic operation on this image");
  require(dialect.has(Since{420, 320}) || dialect.has("OES_shader_image_atomic"), needs_extension);
}

void check_sample(const Dialect& dialect, const Node& call) {
  const uint32_t variant = call.built_in->detail;
  const ImageType& image = call[0].type->image;
  const SampleArguments at = sample_arguments(call);
  if (image.role == Role::texture && image.dimension != Dimension::buffer)
    require(dialect.has("EXT_samplerless_texture_functions"), needs_extension);
  if (at.component != 0)
    require(constant_of(call[at.component]) <= 3, "a gather of a component past the fourth");
  if (at.offset == 0) return;
  const Node& offset = call[at.offset];
  if ((variant & sampling::gather) != 0)
    return require(offset.is_folded() || ((variant & sampling::offset) != 0 && dialect.has_gpu_shader5()),
                   needs_constant);
  require(offset.traits.is_constant() || dialect.has("EXT_texture_offset_non_const"), needs_constant);
  for (uint32_t axis = 0; offset.is_folded() && axis < offset.type->rows; ++axis)
    require(offset.values[axis].integer() >= min_texel_offset &&
                offset.values[axis].integer() <= max_texel_offset,
            "a texel offset out of range");
}

void check_group(const Dialect& dialect, const Node& call) {
  require(dialect.spirv_minor >= 3, "a subgroup operation before SPIR-V 1.3");
  if (call.operands.empty()) return;
  const Type& type = *call[0].type;
  const bool has_type =
      type.contains(holds::int8)      ? dialect.has("EXT_shader_subgroup_extended_types_int8")
      : type.contains(holds::int16)   ? dialect.has("EXT_shader_subgroup_extended_types_int16")
      : type.contains(holds::float16) ? dialect.has("EXT_shader_subgroup_extended_types_float16")
                                      : !is_integer(type.basic) || bits_of(type.basic) == 32 ||
                                            dialect.has("EXT_shader_subgroup_extended_types_int64");
  require(has_type, needs_extension);
  const BuiltInFunction& function = *call.built_in;
  require(function.capability != recent::quad_control || dialect.has("KHR_shader_subgroup_vote"),
          needs_extension);
  if (function.name.contains("Clustered"))
    require(std::has_single_bit(constant_of(*call.operands.back())) &&
                call.operands.back()->values[0].bits < (1u << 31),
            "a cluster size that is not a power of two");
  if ((function.op == Op::GroupNonUniformBroadcast || function.op == Op::GroupNonUniformQuadBroadcast) &&
      dialect.spirv_minor < 5)
    constant_of(call[1]);
}

void check_interpolant(const Dialect& dialect, const Node& interpolant) {
  const Node& root = interpolant.root();
  require(dialect.has(Since{400, 320}) || dialect.has("OES_shader_multisample_interpolation"),
          needs_extension);
  require(root.kind == NodeKind::variable && root.traits.storage == Storage::input &&
              !root.variable->qualifiers.built_in && interpolant.type->basic != Basic::float16,
          "this interpolant");
  for (const Node* part = &interpolant; part != &root; part = &(*part)[0]) {
    const Type& whole = *(*part)[0].type;
    require(!whole.is_vector() || (part == &interpolant && dialect.has(Since{440, never})),
            "this interpolant");
    require(!dialect.is_es || whole.basic != Basic::structure, "this interpolant");
  }
}

/// A barrier in a tessellation control shader, and an interlock, must run exactly once.
void check_is_unconditional(const Context& context) {
  require(context.function && context.function->name == "main" && context.control_depth == 0 &&
              !context.has_returned,
          "a barrier or interlock that may not run");
}

void check_interlock(Context& context, Op op) {
  check_is_unconditional(context);
  require(context.interlock_calls++ == (op == Op::EndInvocationInterlockEXT), "interlock calls out of order");
  std::optional<ir::ExecutionMode>& mode = context.shader.settings.interlock;
  mode = mode.value_or(ir::ExecutionMode::PixelInterlockOrderedEXT);
}

void check_ray_function(const Context& context, const Node& call) {
  for (const Node* argument : call.operands) {
    if (argument->type->basic == Basic::boolean) constant_of(*argument);
  }
  const auto data = static_cast<RayData>(call.built_in->detail);
  if (data != RayData::none) constant_of(*call.operands.back());
  require(data <= RayData::by_number || find_ray_data(context.shader, data, *call.operands.back()),
          "a location without a payload");
}

void check_plain(Context& context, const Node& call) {
  const Dialect& dialect = context.dialect;
  const Op op = call.built_in->op;
  if (op >= Op::DPdx && op <= Op::FwidthCoarse) {
    require(!dialect.is_es || op <= Op::Fwidth || dialect.stage != Stage::frag,
            "a fine or coarse derivative in GLSL ES");
    require((call.type->basic != Basic::float64 || dialect.has_explicit_type(Basic::float64)) &&
                (dialect.stage == Stage::frag || context.shader.settings.derivatives),
            "a derivative in this stage or of this type");
  } else if (op == Op::GlslFma) {
    require(dialect.has_gpu_shader5(), needs_extension);
  } else if (op == Op::Select && !is_float(call.type->basic)) {
    require(dialect.has(Since{450, 310}), "mix of integers in this version");
  } else if (op == Op::BeginInvocationInterlockEXT || op == Op::EndInvocationInterlockEXT) {
    check_interlock(context, op);
  } else if (op == Op::EmitStreamVertex || op == Op::EndStreamPrimitive) {
    context.shader.settings.uses_streams = true;
  } else if (op == Op::SetMeshOutputsEXT) {
    const StageSettings& settings = context.shader.settings;
    require((!call[0].is_folded() || call[0].values[0].bits <= settings.vertices.value_or(0)) &&
                (!call[1].is_folded() || call[1].values[0].bits <= settings.primitives.value_or(0)),
            "more mesh outputs than were declared");
  }
}

}  // namespace

void check_built_in_call(Context& context, const Node& call) {
  const BuiltInFunction& function = *call.built_in;
  const Dialect& dialect = context.dialect;
  if (function.form == Form::unsupported) decline(function.name);
  require(function.extension.index == Extension::none || dialect.has(function.extension), needs_extension);
  uint32_t contents = call.type->contents;
  for (const Node* argument : call.operands) contents |= argument->type->contents;
  require((contents & dialect.storage_only) == 0, "arithmetic on a type that is only for storage");
  require(!dialect.is_es || (contents & holds::any(Basic::float64, Basic::int64, Basic::uint64)) == 0,
          "a 64-bit type in GLSL ES");

  switch (function.form) {
    case Form::plain: return check_plain(context, call);
    case Form::interpolate: return check_interpolant(dialect, call[0]);
    case Form::group:
    case Form::group_with: return check_group(dialect, call);
    case Form::atomic:
    case Form::image_atomic: return check_atomic(dialect, call);
    case Form::ray: return check_ray_function(context, call);

    case Form::sample: return check_sample(dialect, call);
    case Form::barrier:
      if (function.name.starts_with("subgroup")) check_group(dialect, call);
      require(!dialect.is_vulkan || function.name != "memoryBarrierAtomicCounter",
              "atomic counters in Vulkan");
      if (function.op == Op::ControlBarrier && dialect.stage == Stage::tesc) check_is_unconditional(context);
      for (const Node* argument : call.operands) constant_of(*argument);
      if (!call.operands.empty()) check_semantics(call, call.operands.size() - 2);
      return;
    case Form::print:
      require(!call.operands.empty() && call[0].kind == NodeKind::string &&
                  std::ranges::all_of(call.operands.subspan(1),
                                      [](const Node* each) { return each->type->is_numeric(); }),
              "this call of debugPrintfEXT");
      return;
    case Form::query:
      require(call[0].type->image.role != Role::texture || dialect.has("EXT_samplerless_texture_functions"),
              needs_extension);
      return require(function.op != Op::ImageQueryLod || dialect.stage == Stage::frag ||
                         context.shader.settings.derivatives,
                     "a derivative in this stage or of this type");
    case Form::image_access:
      return require((call[0].traits.memory &
                      (function.op == Op::ImageWrite ? memory::readonly : memory::writeonly)) == 0,
                     "an access that the image's qualifier forbids");
    default: return;
  }
}

bool is_in_memory(const Node& node) {
  if (node.is_access()) return node[0].type->is_reference() || is_in_memory(node[0]);
  return node.traits.storage == Storage::buffer || node.traits.storage == Storage::shared;
}

const Variable* find_ray_data(const Shader& shader, RayData kind, const Node& location) {
  const auto found = std::ranges::find_if(shader.globals, [&](const Variable* each) {
    const Qualifiers& qualifiers = each->qualifiers;
    const Storage storage = qualifiers.storage;
    const bool fits = kind == RayData::payload
                          ? storage == Storage::payload || storage == Storage::incoming_payload
                      : kind == RayData::callable_data
                          ? storage == Storage::callable_data || storage == Storage::incoming_callable_data
                          : storage == Storage::hit_object_attribute;
    return fits && qualifiers.has(Layout::location) &&
           qualifiers[Layout::location] == location.values[0].bits;
  });
  return found != shader.globals.end() ? *found : nullptr;
}

size_t arguments_with_precision(const BuiltInFunction& function) {
  if (function.op == Op::BitFieldSExtract || function.form == Form::interpolate) return 1;
  return function.op == Op::BitFieldInsert                                    ? 2
         : function.form == Form::print || function.form == Form::cooperative ? 0
                                                                              : SIZE_MAX;
}

bool reads_texels(const BuiltInFunction& function) {
  return function.form == Form::sample || function.name.starts_with("imageLoad") ||
         function.name.starts_with("imageStore");
}

}  // namespace baker::glsl
