#include "compiler/translate/cross_compiler.hpp"

#include <set>

namespace baker::cross {
namespace {

using Field = Reflection::Field;
using spirv_cross::SPIRType;

#ifdef BAKER_HAS_FLOAT_FORMATTER
/// The shortest text that reads back as the same number. SPIRV-Cross would print 32 digits through the C
/// library.
struct ShortestFloats : spirv_cross::FloatFormatter {
  static std::string with_point(std::string text) {
    return text.find_first_of(".e") == text.npos ? text + ".0" : text;
  }
  std::string format_float(float value) override { return with_point(fmt::format("{}", value)); }
  std::string format_double(double value) override { return with_point(fmt::format("{}", value)); }
};
#endif

/// dxc calls an input "in.var.POSITION", and a constant buffer's struct "type.Frame".
std::string identifier_for(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

/// Matches the module's variables with the reflection's, and names them.
class Namer {
 public:
  Namer(spirv_cross::Compiler& compiler, const Reflection& reflection)
      : compiler_(compiler), reflection_(reflection) {}

  void name(const spirv_cross::Resource& variable, const Field& field) {
    if (!field.name.empty()) compiler_.set_name(variable.id, identifier_for(field.name));
    std::vector<std::pair<spirv_cross::TypeID, const Field*>> pending{{variable.type_id, &field}};
    while (!pending.empty()) {
      const auto [id, owner] = pending.back();
      pending.pop_back();
      const SPIRType& type = compiler_.get_type(id);
      if (!owner->structure || !named_structs_.insert(type.self).second) continue;
      const Reflection::Struct& described = reflection_.structs.at(*owner->structure);
      const SPIRType& structure = compiler_.get_type(type.self);
      if (described.members.size() != structure.member_types.size()) continue;
      compiler_.set_name(type.self, identifier_for(described.name));
      for (uint32_t at = 0; at < described.members.size(); ++at) {
        compiler_.set_member_name(type.self, at, described.members[at].name);
        pending.emplace_back(structure.member_types[at], &described.members[at]);
      }
    }
  }

  /// Variables with one binding and one type are in the module's order in both lists.
  void match(const spirv_cross::SmallVector<spirv_cross::Resource>& variables,
             std::initializer_list<std::string_view> types) {
    for (const spirv_cross::Resource& each : variables) {
      const auto found = std::ranges::find_if(reflection_.descriptors, [&](const Descriptor& descriptor) {
        return descriptor.set == compiler_.get_decoration(each.id, spv::DecorationDescriptorSet) &&
               descriptor.binding == compiler_.get_decoration(each.id, spv::DecorationBinding) &&
               std::ranges::count(types, descriptor.field.type) != 0 &&
               std::ranges::count(resources, &descriptor, &Resource::descriptor) == 0;
      });
      if (found == reflection_.descriptors.end())
        throw spirv_cross::CompilerError("a resource is not reflected");
      resources.push_back({each.id, &*found});
      name(each, found->field);
    }
  }

  void name_by_location(const spirv_cross::SmallVector<spirv_cross::Resource>& variables,
                        const std::vector<Field>& fields) {
    for (const spirv_cross::Resource& each : variables) {
      const auto found = std::ranges::find_if(fields, [&](const Field& field) {
        const auto has = [&](Reflection::Number number, spv::Decoration kind) {
          return number.value_or(0) == compiler_.get_decoration(each.id, kind);
        };
        return field.location.has_value() == compiler_.has_decoration(each.id, spv::DecorationLocation) &&
               has(field.location, spv::DecorationLocation) &&
               has(field.component, spv::DecorationComponent) && has(field.index, spv::DecorationIndex);
      });
      if (found != fields.end()) name(each, *found);
    }
  }

  void name_constants() {
    for (const spirv_cross::SpecializationConstant& each : compiler_.get_specialization_constants()) {
      const auto& constants = reflection_.specialization_constants;
      const auto found = std::ranges::find(constants, each.constant_id, &Reflection::Constant::id);
      if (found != constants.end() && !found->name.empty()) compiler_.set_name(each.id, found->name);
    }
  }

  std::vector<Resource> resources;

 private:
  spirv_cross::Compiler& compiler_;
  const Reflection& reflection_;
  std::set<uint32_t> named_structs_;
};

}  // namespace

Interface prepare(spirv_cross::CompilerGLSL& compiler, const Shader& shader) {
  spirv_cross::CompilerGLSL::Options options = compiler.get_common_options();
  options.vertex.flip_vert_y = shader.options().flip_y;
  compiler.set_common_options(options);
#ifdef BAKER_HAS_FLOAT_FORMATTER
  static ShortestFloats floats;
  compiler.set_float_formatter(&floats);
#endif

  std::unordered_set<spirv_cross::VariableID> used = compiler.get_active_interface_variables();
  Interface variables{.all = compiler.get_shader_resources(used)};
  compiler.set_enabled_interface_variables(std::move(used));

  const Reflection& reflection = shader.reflection;
  const spirv_cross::ShaderResources& all = variables.all;
  Namer namer(compiler, reflection);
  namer.match(all.uniform_buffers, {"uniform_buffer"});
  namer.match(all.storage_buffers, {"storage_buffer"});
  namer.match(all.sampled_images, {"combined_image_sampler", "uniform_texel_buffer"});
  namer.match(all.separate_images, {"sampled_image", "uniform_texel_buffer"});
  namer.match(all.storage_images, {"storage_image", "storage_texel_buffer"});
  namer.match(all.separate_samplers, {"sampler"});
  namer.match(all.subpass_inputs, {"input_attachment"});
  namer.match(all.acceleration_structures, {"acceleration_structure"});
  variables.resources = std::move(namer.resources);
  std::ranges::sort(variables.resources, {}, &Resource::descriptor);

  if (!all.push_constant_buffers.empty()) {
    variables.push_constants = all.push_constant_buffers[0].id;
    namer.name(all.push_constant_buffers[0], reflection.push_constants.at(0));
  }
  namer.name_by_location(all.stage_inputs, reflection.inputs);
  namer.name_by_location(all.stage_outputs, reflection.outputs);
  [&](const auto& listed) {  // SPIRV-Cross 1.3.239 does not list OpenGL's plain uniforms.
    if constexpr (requires { listed.gl_plain_uniforms; })
      namer.name_by_location(listed.gl_plain_uniforms, reflection.uniforms);
  }(all);
  namer.name_constants();
  return variables;
}

Code compile(spirv_cross::CompilerGLSL& compiler, const Shader& shader) {
  std::string code = compiler.compile();
  constexpr std::string_view marker = "// unimplemented ";
  if (const size_t at = code.find(marker); at != code.npos) {
    const size_t start = at + marker.size();
    return shader.refusal("SPIRV-Cross does not implement " +
                          code.substr(start, code.find('\n', at) - start));
  }
  return code;
}

Code catching_errors(Shader& shader, Code (*translate)(Shader&)) {
  try {
    return translate(shader);
  } catch (const spirv_cross::CompilerError& error) {
    const std::string_view message = error.what();
    if (!message.contains("cannot be expressed")) return shader.refusal(message);
    return shader.refusal(
        "a block has a layout that this format cannot express; give uniform blocks and push constants the "
        "layout std140, with no gaps");
  }
}

}  // namespace baker::cross
