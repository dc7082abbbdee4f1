// Resources and constants count only where the entry point reaches them: automatic binding leaves the others
// at binding 0. Inputs and outputs count by being declared, as they do when Vulkan links stages. Every list
// is sorted by its numbers and never by name, so that renaming a thing moves nothing.
#include "compiler/reflect/reflect_module.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/analysis/reach.hpp"
#include "compiler/ir/opcodes.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/optimize/evaluate_float.hpp"
#include "compiler/reflect/default_values.hpp"
#include "compiler/reflect/layout_hash.hpp"
#include "compiler/reflect/type_table.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker::ir {
namespace {

using Descriptor = Reflection::Descriptor;
using Field = Reflection::Field;

constexpr std::pair<ExecutionModel, Stage> stages[] = {
    {ExecutionModel::Vertex, Stage::vert},
    {ExecutionModel::TessellationControl, Stage::tesc},
    {ExecutionModel::TessellationEvaluation, Stage::tese},
    {ExecutionModel::Geometry, Stage::geom},
    {ExecutionModel::Fragment, Stage::frag},
    {ExecutionModel::GLCompute, Stage::comp},
    {ExecutionModel::TaskNV, Stage::task},
    {ExecutionModel::TaskEXT, Stage::task},
    {ExecutionModel::MeshNV, Stage::mesh},
    {ExecutionModel::MeshEXT, Stage::mesh},
    {ExecutionModel::RayGenerationKHR, Stage::rgen},
    {ExecutionModel::IntersectionKHR, Stage::rint},
    {ExecutionModel::AnyHitKHR, Stage::rahit},
    {ExecutionModel::ClosestHitKHR, Stage::rchit},
    {ExecutionModel::MissKHR, Stage::rmiss},
    {ExecutionModel::CallableKHR, Stage::rcall},
};

Stage stage_of(ExecutionModel model) {
  const std::optional<Stage> stage = stage_of_model(model);
  expect(stage.has_value(), "an entry point is for no known stage");
  return stage.value_or(Stage::vert);
}

/// The literals of an OpTypeImage.
struct ImageType {
  explicit ImageType(Literals words)
      : dimension(words[0]),
        depth(words[1] == 1),
        arrayed(words[2] != 0),
        multisampled(words[3] != 0),
        storage(words[4] == 2),
        format(words[5]) {}

  std::string_view descriptor_type(bool has_sampler) const {
    constexpr uint32_t buffer = 5;
    constexpr uint32_t subpass_data = 6;
    if (dimension == subpass_data) return "input_attachment";
    if (dimension == buffer) return storage ? "storage_texel_buffer" : "uniform_texel_buffer";
    if (has_sampler) return "combined_image_sampler";
    return storage ? "storage_image" : "sampled_image";
  }

  uint32_t dimension;
  bool depth;
  bool arrayed;
  bool multisampled;
  bool storage;
  uint32_t format;
};

std::string value_text(uint64_t bits, TypeFacts type) {
  if (type.scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
  if (type.scalar == Scalar::signed_int) return std::to_string(sign_extend(bits, type.bits));
  if (type.scalar == Scalar::unsigned_int) return std::to_string(bits);
  const double real = float_value(bits, type.bits);
  if (std::isnan(real)) return "nan";
  if (std::isinf(real)) return real > 0 ? "inf" : "-inf";
  return type.bits == 64 ? fmt::format("{}", real) : fmt::format("{}", static_cast<float>(real));
}

class Reflector {
 public:
  Reflector(Module& module, const DeclaredNames& names)
      : module_(module), names_(names), reach_(module), types_(module, names) {}

  /// Only the resources and constants of all its entry points.
  Reflection of_library() && {
    reflection_.stage = Stage::lib;
    for (const EntryPoint& entry : module_.entry_points) reach_.extend(entry.function);
    add_resources();
    const size_t resource_structs = types_.complete();
    return finish(resource_structs);
  }

  Reflection of_entry(const EntryPoint& entry) && {
    reflection_.stage = stage_of(entry.model);
    reflection_.entry = entry.name;
    reach_.extend(entry.function);
    add_resources();
    const size_t resource_structs = types_.complete();
    add_varyings(entry, StorageClass::Input, reflection_.inputs, reflection_.builtin_inputs);
    add_varyings(entry, StorageClass::Output, reflection_.outputs, reflection_.builtin_outputs);
    types_.complete();
    add_workgroup(entry);
    return finish(resource_structs);
  }

 private:
  Reflection finish(size_t resource_structs) {
    reflection_.structs = std::move(types_).structs();
    add_constants();
    reflection_.layout = layout_hash(reflection_, resource_structs);
    return std::move(reflection_);
  }

  std::optional<uint32_t> value(Id id, Decoration kind, uint32_t member = AppliedDecoration::whole) const {
    return decoration_value(module_, id, kind, member);
  }
  Id element_of(Id variable) const { return without_arrays(module_, pointee_type(module_, variable)); }

  /// A block may leave these decorations to its members.
  std::vector<Id> in_order_of(std::vector<Id> variables, std::array<Decoration, 3> kinds) const {
    std::vector<std::pair<std::array<uint32_t, 3>, Id>> keyed;
    for (Id variable : variables) {
      auto& key = keyed.emplace_back(std::array<uint32_t, 3>{}, variable).first;
      std::ranges::transform(kinds, key.begin(), [&](Decoration kind) {
        return value(variable, kind).value_or(value(element_of(variable), kind, 0).value_or(0));
      });
    }
    std::ranges::stable_sort(keyed, {}, [](const auto& each) { return each.first; });
    std::ranges::transform(keyed, variables.begin(), [](const auto& each) { return each.second; });
    return variables;
  }

  void add_resources() {
    std::vector<Id> variables;
    std::ranges::copy_if(module_.globals, std::back_inserter(variables),
                         [&](Id id) { return module_[id].op == Op::Variable && reach_.contains(id); });
    // Ties, as between push constants and binding 0, must not go by the order of first use.
    std::ranges::stable_sort(variables, {}, [&](Id id) { return storage_of(module_, id); });
    for (Id variable :
         in_order_of(variables, {Decoration::DescriptorSet, Decoration::Binding, Decoration::Location}))
      add_resource(variable);
  }

  void add_resource(Id variable) {
    const Id element = element_of(variable);
    switch (storage_of(module_, variable)) {
      case StorageClass::Uniform:
        return add_buffer(variable, module_.is_decorated(element, Decoration::BufferBlock)
                                        ? "storage_buffer"
                                        : "uniform_buffer");
      case StorageClass::StorageBuffer: return add_buffer(variable, "storage_buffer");
      case StorageClass::PushConstant: return reflection_.push_constants.push_back(range(variable));
      case StorageClass::ShaderRecordBufferKHR: return reflection_.shader_records.push_back(range(variable));
      case StorageClass::AtomicCounter:
        add_descriptor(variable, "atomic_counter").field.offset = value(variable, Decoration::Offset);
        return;
      case StorageClass::UniformConstant:
        if (type_name(module_, element) == "opaque") return add_handle(variable);
        return reflection_.uniforms.push_back(types_.variable(variable));
      default: return;
    }
  }

  Descriptor& add_descriptor(Id variable, std::string_view type) {
    Descriptor descriptor{.field = types_.variable(variable),
                          .set = value(variable, Decoration::DescriptorSet).value_or(0),
                          .binding = value(variable, Decoration::Binding).value_or(0),
                          .input_attachment = value(variable, Decoration::InputAttachmentIndex),
                          .readonly = holds_throughout(variable, Decoration::NonWritable),
                          .writeonly = holds_throughout(variable, Decoration::NonReadable)};
    descriptor.field.type = type;
    for (const Reflection::Dimension& each : descriptor.field.array) descriptor.count *= each.length;
    return reflection_.descriptors.emplace_back(std::move(descriptor));
  }

  /// Whether the variable has the decoration, or else each member of its block.
  bool holds_throughout(Id variable, Decoration kind) const {
    const Id block = element_of(variable);
    const auto members = std::ranges::count(module_.decorations(block), kind, &AppliedDecoration::kind);
    return module_.is_decorated(variable, kind) || (members != 0 && members == element_count(module_, block));
  }

  void add_buffer(Id variable, std::string_view type) {
    add_descriptor(variable, type).field.size = types_.size_of_struct(element_of(variable));
  }

  void add_handle(Id variable) {
    const Instruction& handle = module_[element_of(variable)];
    const bool has_sampler = handle.op == Op::TypeSampledImage;
    if (!has_sampler && handle.op != Op::TypeImage) {
      add_descriptor(variable, handle.op == Op::TypeSampler                    ? "sampler"
                               : handle.op == Op::TypeAccelerationStructureKHR ? "acceleration_structure"
                                                                               : "unknown");
      return;
    }
    const Instruction& definition = has_sampler ? module_[handle.operands[0]] : handle;
    const ImageType image(definition.literals);
    add_descriptor(variable, image.descriptor_type(has_sampler)).image = {
        .dimension = std::string(dimension_name(image.dimension)),
        .sampled_type = type_name(module_, definition.operands[0]),
        .format = image.format != 0 ? std::string(image_format_name(image.format)) : "",
        .arrayed = image.arrayed,
        .multisampled = image.multisampled,
        .depth = image.depth};
  }

  /// The bytes that a block's members span, in the whole words that VkPushConstantRange asks for.
  Field range(Id variable) {
    const Id block = element_of(variable);
    const uint32_t end = types_.size_of_struct(block).value_or(0);
    uint32_t start = end;
    for (uint32_t member = 0; member < element_count(module_, block); ++member)
      start = std::min(start, value(block, Decoration::Offset, member).value_or(0));
    Field field = types_.variable(variable);
    field.offset = start / 4 * 4;
    field.size = (end + 3) / 4 * 4 - *field.offset;
    return field;
  }

  void add_varyings(const EntryPoint& entry, StorageClass storage, std::vector<Field>& fields,
                    std::vector<std::string>& built_ins) {
    std::vector<Id> variables;
    for (Id variable : entry.interface) {
      if (storage_of(module_, variable) != storage) continue;
      if (const std::optional<uint32_t> built_in = value(variable, Decoration::BuiltIn)) {
        if (reach_.contains(variable)) built_ins.emplace_back(built_in_name(*built_in));
      } else if (value(element_of(variable), Decoration::BuiltIn, 0)) {
        add_built_in_members(variable, built_ins);
      } else {
        variables.push_back(variable);
      }
    }
    std::ranges::sort(built_ins);
    built_ins.erase(std::ranges::unique(built_ins).begin(), built_ins.end());
    for (Id variable :
         in_order_of(variables, {Decoration::Location, Decoration::Component, Decoration::Index})) {
      fields.push_back(types_.variable(variable));
      fields.back().unused = !reach_.contains(variable);
      reach_.extend(variable);  // For the constants that size it.
    }
  }

  /// gl_PerVertex declares all its members, so only the access chains tell which are used.
  void add_built_in_members(Id variable, std::vector<std::string>& built_ins) const {
    const Id block = element_of(variable);
    uint32_t member_operand = 1;
    for (Id type = pointee_type(module_, variable); type != block; type = module_[type].operands[0])
      ++member_operand;
    const auto visit = [&](Id, const Instruction& instruction) {
      if (std::ranges::find(instruction.operands, variable) == instruction.operands.end()) return;
      const std::optional<uint32_t> chosen =
          is_access_chain(instruction.op) && member_operand < instruction.operands.size()
              ? constant_index(module_, instruction.operands[member_operand])
              : std::nullopt;
      for (const AppliedDecoration& each : module_.decorations(block)) {
        if (each.kind == Decoration::BuiltIn && each.member == chosen.value_or(each.member))
          built_ins.emplace_back(built_in_name(Literals(each.literals)[0]));
      }
    };
    for (const Function& function : module_.functions) {
      if (reach_.contains(function.id)) for_each_instruction(module_, function, visit);
    }
  }

  void add_workgroup(const EntryPoint& entry) {
    for (Id id : module_.execution_modes) {
      const Instruction& mode = module_[id];
      if (mode.operands[0] != entry.function) continue;
      for (Id operand : mode.operands) reach_.extend(operand);
      if (mode.as<ExecutionMode>(0) == ExecutionMode::LocalSize) {
        reflection_.workgroup_size = {mode.literals[1], mode.literals[2], mode.literals[3]};
        reflection_.workgroup_size_ids.assign(3, std::nullopt);
      }
      if (mode.as<ExecutionMode>(0) == ExecutionMode::LocalSizeId) set_workgroup(mode.operands.from(1));
    }
    // The built-in overrides the modes.
    for (Id id : module_.globals) {
      if (module_[id].op == Op::Variable ||
          value(id, Decoration::BuiltIn) != static_cast<uint32_t>(BuiltIn::WorkgroupSize))
        continue;
      reach_.extend(id);
      set_workgroup(module_[id].operands);
    }
  }

  void set_workgroup(Ids sizes) {
    reflection_.workgroup_size.clear();
    reflection_.workgroup_size_ids.clear();
    for (Id size : {sizes[0], sizes[1], sizes[2]}) {
      reflection_.workgroup_size.push_back(
          static_cast<uint32_t>(default_value(module_, size).components.value_or(Components{})[0]));
      reflection_.workgroup_size_ids.push_back(value(size, Decoration::SpecId));
    }
  }

  void add_constants() {
    std::vector<Reflection::Constant>& constants = reflection_.specialization_constants;
    for (Id id : reach_.ids()) {
      const std::optional<uint32_t> constant_id = value(id, Decoration::SpecId);
      if (!constant_id) continue;
      const std::optional<Components> components = default_value(module_, id).components;
      constants.push_back({*constant_id, std::string(names_.of(id)), type_name(module_, module_[id].type),
                           components ? value_text((*components)[0], module_.facts_of_value(id)) : ""});
    }
    // glslang declares a workgroup's size again, without a name, beside a constant that has the same id.
    std::ranges::stable_sort(constants, {},
                             [](const auto& each) { return std::pair(each.id, each.name.empty()); });
    constants.erase(std::ranges::unique(constants, {}, &Reflection::Constant::id).begin(), constants.end());
  }

  Module& module_;
  const DeclaredNames& names_;
  Reach reach_;
  TypeTable types_;
  Reflection reflection_;
};

}  // namespace

Reflection reflect_module(Module& module, const DeclaredNames& names) {
  expect(!module.entry_points.empty(), "a library has no interface");
  return Reflector(module, names).of_entry(module.entry_points.front());
}

Reflection reflect_library(Module& module, const DeclaredNames& names) {
  Reflection library = Reflector(module, names).of_library();
  for (const EntryPoint& entry : module.entry_points)
    library.entries.push_back(Reflector(module, names).of_entry(entry));
  return library;
}

std::optional<Stage> stage_of_model(ExecutionModel model) {
  const auto found = std::ranges::find(stages, model, &std::pair<ExecutionModel, Stage>::first);
  return found != std::end(stages) ? std::optional(found->second) : std::nullopt;
}

}  // namespace baker::ir
