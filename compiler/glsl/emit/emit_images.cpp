// Texture and image functions.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

/// SPIR-V's image operands. Their arguments come in this order.
namespace operand {
constexpr uint32_t bias = 0x1, lod = 0x2, gradient = 0x4, constant_offset = 0x8, offset = 0x10,
                   constant_offsets = 0x20, sample = 0x40, min_lod = 0x80, make_available = 0x100,
                   make_visible = 0x200, non_private = 0x400, volatile_texel = 0x800, sign_extend = 0x1000,
                   zero_extend = 0x2000, nontemporal = 0x4000;
}

/// The sparse instructions are in the order of the others.
Op sample_opcode(uint32_t variant, bool compares, bool has_level) {
  using namespace sampling;
  int op = static_cast<int>(Op::ImageSampleImplicitLod) + ((variant & project) != 0 ? 4 : 0) +
           (compares ? 2 : 0) + (has_level ? 1 : 0);
  if ((variant & fetch) != 0) op = static_cast<int>(Op::ImageFetch);
  if ((variant & gather) != 0) op = static_cast<int>(compares ? Op::ImageDrefGather : Op::ImageGather);
  if ((variant & sparse) != 0)
    op += static_cast<int>(Op::ImageSparseSampleImplicitLod) - static_cast<int>(Op::ImageSampleImplicitLod);
  return static_cast<Op>(op);
}

void add_mask_and_arguments(MixedOperands& operands, uint32_t mask, Ids arguments) {
  if (mask != 0) operands.add_literal(mask);
  for (Id argument : arguments) operands.add(argument);
}

}  // namespace

Id Emitter::sample(const Node& call) {
  const ImageType& image = call[0].type->image;
  const uint32_t variant = call.built_in->detail;
  const auto has = [&](uint32_t any) { return (variant & any) != 0; };
  const SampleArguments at = sample_arguments(call);
  std::vector<Id> arguments(call.operands.size());
  Place texel;
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    if (index != 0 && index == at.texel) {
      texel = place_of(call[index]);
    } else {
      arguments[index] = value_of(call[index]);
    }
  }

  Id source = in_this_block(arguments[0]);
  if (has(sampling::fetch)) source = image_of(call[0], source);
  const Id reference = !image.is_shadow ? Id::none
                       : at.reference != 0
                           ? arguments[at.reference]
                           : extract(arguments[1], has(sampling::project) ? 2 : call[1].type->rows - 1);
  MixedOperands operands{source, has(sampling::project) ? project(arguments[1], image) : arguments[1]};
  if (image.is_shadow) operands.add(reference);
  if (has(sampling::gather) && !image.is_shadow)
    operands.add(at.component != 0 ? arguments[at.component] : int_constant(0));

  const bool has_derivatives = shader_.stage == Stage::frag || settings_.derivatives;
  const bool has_level =
      at.lod != 0 || at.gradient != 0 || (!has_derivatives && !has(sampling::fetch | sampling::gather));
  add_sample_operands(operands, call, arguments, has_level);
  const Op op = sample_opcode(variant, image.is_shadow, has_level);
  const Flags flags{.relaxed = is_relaxed(call.traits.precision)};
  return at.texel != 0 ? read_sparse(op, operands, texel, *call[at.texel].type, flags)
                       : builder_.emit_mixed(op, type_of(call.type), operands, flags);
}

void Emitter::add_sample_operands(MixedOperands& operands, const Node& call, Ids arguments, bool has_level) {
  const SampleArguments at = sample_arguments(call);
  uint32_t mask = extension_operand(call[0].type->image);
  std::vector<Id> values;
  const auto add = [&](uint32_t bit, uint32_t position) {
    if (position == 0) return;
    mask |= bit;
    values.push_back(arguments[position]);
  };
  add(operand::bias, at.bias);
  add(operand::lod, at.lod);
  add(operand::gradient, at.gradient);
  if (at.gradient != 0) values.push_back(arguments[at.gradient + 1]);
  if (has_level && at.lod == 0 && at.gradient == 0) {
    mask |= operand::lod;
    values.push_back(small_constant(Basic::float32, 0));
  }
  if (at.offset != 0) {
    const uint32_t kind = call[at.offset].type->element              ? operand::constant_offsets
                          : builder_.is_global(arguments[at.offset]) ? operand::constant_offset
                                                                     : operand::offset;
    if (kind != operand::constant_offset) builder_.add_capability(Capability::ImageGatherExtended);
    add(kind, at.offset);
  }
  add(operand::sample, at.sample);
  add(operand::min_lod, at.clamp);
  if (at.clamp != 0) builder_.add_capability(Capability::MinLod);
  require((call[0].traits.memory & (memory::volatile_ | memory::nontemporal)) == 0,
          "a sampler with this memory qualifier");
  if ((call[0].traits.memory & memory::nonprivate) != 0) mask |= operand::non_private;
  add_mask_and_arguments(operands, mask, values);
}

/// SPIR-V has the divisor right after the position, and GLSL has it last.
Id Emitter::project(Id coordinates, const ImageType& image) {
  const Id type = module_[coordinates].type;
  const uint32_t last = ir::element_count(module_, type) - 1;
  if (last == image.coordinates()) return coordinates;
  return builder_.emit(Op::CompositeInsert, type, {extract(coordinates, last), coordinates},
                       {image.coordinates()});
}

Id Emitter::image_of(const Node& argument, Id value) {
  const ir::Instruction& type = module_[module_[value].type];
  if (type.op != Op::TypeSampledImage) return value;
  return builder_.emit(Op::Image, type.operands[0], {value}, {},
                       {.non_uniform = argument.traits.is_non_uniform});
}

Id Emitter::in_this_block(Id image) {
  const ir::Instruction& combined = module_[image];
  const bool is_elsewhere = combined.op == Op::SampledImage && combined.block != builder_.current_block();
  return is_elsewhere ? builder_.emit(Op::SampledImage, combined.type, combined.operands) : image;
}

Id Emitter::filter_image(const Node& call) {
  const Op op = call.built_in->op;
  std::vector<Id> operands = values_of(call.operands);
  for (Id& each : operands) each = in_this_block(each);
  if (op == recent::sample_weighted) decorate_source(operands[2], 0, recent::weight_texture);
  if (op >= recent::match_ssd) {
    builder_.add_capability(recent::block_match);
    for (Id image : {operands[0], operands[2]}) {
      decorate_source(image, 0, recent::block_match_texture);
      if (op == recent::match_window_ssd || op == recent::match_window_sad)
        decorate_source(image, 1, recent::block_match_sampler);
    }
  }
  return builder_.emit(op, type_of(call.type), operands, {}, flags_of(call));
}

void Emitter::decorate_source(Id image, uint32_t part, Decoration kind) {
  const ir::Instruction& source =
      module_[module_[image].op == Op::SampledImage ? module_[image].operands[part] : image];
  if (source.op == Op::Load) builder_.decorate(source.operands[0], {.list = {{.kind = kind}}});
}

Id Emitter::query_image(const Node& call) {
  builder_.add_capability(Capability::ImageQuery);
  std::vector<Id> operands = values_of(call.operands);
  Op op = call.built_in->op;
  if (op != Op::ImageQueryLod) operands[0] = image_of(call[0], operands[0]);
  if (op == Op::ImageQuerySize && operands.size() == 2) op = Op::ImageQuerySizeLod;
  return builder_.emit(op, type_of(call.type), operands);
}

Id Emitter::access_image(const Node& call) {
  const Op op = call.built_in->op;
  const ImageType& image = call[0].type->image;
  const bool is_subpass = image.role == ImageType::Role::subpass, is_write = op == Op::ImageWrite,
             is_sparse = op == Op::ImageSparseRead;
  const std::vector<Id> arguments = values_of(call.operands.first(call.operands.size() - is_sparse));
  Place texel = is_sparse ? place_of(*call.operands.back()) : Place{};
  MixedOperands operands{arguments[0], is_subpass ? small_constant(Basic::int32, 0, 2) : arguments[1]};
  if (is_write) operands.add(arguments.back());
  const bool has_format = module_[module_[arguments[0]].type].literals.back() != 0;
  if (!is_subpass && !has_format)
    builder_.add_capability(is_write ? Capability::StorageImageWriteWithoutFormat
                                     : Capability::StorageImageReadWithoutFormat);

  uint32_t mask = extension_operand(image);
  std::vector<Id> values;
  if (image.is_multisampled || call.built_in->detail == sampling::lod) {
    mask |= image.is_multisampled ? operand::sample : operand::lod;
    values.push_back(arguments[is_subpass ? 1 : 2]);
  }
  const uint16_t qualifiers = settings_.uses_vulkan_memory_model ? call[0].traits.memory : 0;
  if ((qualifiers & (memory::any_coherent | memory::volatile_)) != 0) {
    mask |= operand::non_private | (is_write ? operand::make_available : operand::make_visible);
    values.push_back(scope_constant(scope_of(qualifiers)));
  }
  if ((qualifiers & memory::nonprivate) != 0) mask |= operand::non_private;
  if ((qualifiers & memory::volatile_) != 0) mask |= operand::volatile_texel;
  if ((qualifiers & memory::nontemporal) != 0 && builder_.spirv_minor >= 6) mask |= operand::nontemporal;
  add_mask_and_arguments(operands, mask, values);
  if (is_sparse) return read_sparse(op, operands, texel, *call.operands.back()->type, {});
  return is_write ? builder_.emit_mixed(op, Id::none, operands)
                  : builder_.emit_mixed(op, type_of(call.type), operands,
                                        {.relaxed = is_relaxed(call.traits.precision)});
}

Id Emitter::image_atomic(const Node& call) {
  const ImageType& image = call[0].type->image;
  Place place = place_of(call[0]);
  const Id variable = pointer_to(place);
  const std::vector<Id> arguments = values_of(call.operands.subspan(1));
  const Id sample = image.is_multisampled ? arguments[1] : uint_constant(0);
  const Id pointer = builder_.emit(
      Op::ImageTexelPointer, builder_.pointer_type(StorageClass::Image, numeric_type(image.texel)),
      {variable, arguments[0], sample}, {}, {.non_uniform = call[0].traits.is_non_uniform});
  return atomic(call, pointer, place.memory, Ids(arguments).from(image.is_multisampled ? 2 : 1));
}

Id Emitter::read_sparse(Op op, const MixedOperands& operands, Place& texel, const Type& type, Flags flags) {
  builder_.add_capability(Capability::SparseResidency);
  const Id pair =
      builder_.emit_mixed(op, pair_type(numeric_type(Basic::int32), type_of(&type)), operands, flags);
  store(texel, type, extract(pair, 1));
  return extract(pair, 0, flags);
}

uint32_t Emitter::extension_operand(const ImageType& image) const {
  if (builder_.spirv_minor < 4 || is_float(image.texel) || bits_of(image.texel) == 64) return 0;
  return is_signed(image.texel) ? operand::sign_extend : operand::zero_extend;
}

}  // namespace baker::glsl
