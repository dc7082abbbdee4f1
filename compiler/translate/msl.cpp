// The Metal Shading Language, with each resource as an argument of the entry point.
#include <spirv_msl.hpp>

#include "compiler/translate/cross_compiler.hpp"

namespace baker::cross {
namespace {

using spirv_cross::CompilerMSL;

// Buffers 26 to 30 are left for vertex buffers, which share the table.
constexpr SlotTable buffers{"buffer", "buffer ", 24, 31, "btu"};
constexpr SlotTable textures{"texture", "texture ", 32, 128, "tu"};
constexpr SlotTable samplers{"sampler", "sampler ", 16, 16};

struct MetalCompiler : CompilerMSL {
  using CompilerMSL::CompilerMSL;

  /// SPIRV-Cross renames "main", but not an entry point that has a keyword's name, such as "vertex".
  std::string name_entry_point(const std::string& name) {
    if (!get_reserved_keyword_set().contains(name)) return name;
    rename_entry_point(name, name + '0', get_execution_model());
    return name + '0';
  }
};

const SlotTable& table_for(const Descriptor& descriptor) {
  if (descriptor.image) return textures;
  return descriptor.field.type == "sampler" ? samplers : buffers;
}

CompilerMSL::Options options_for(const Shader& shader) {
  CompilerMSL::Options options;
  options.set_msl_version(shader.version / 10, shader.version % 10);
  options.platform = shader.options().platform == ApplePlatform::ios ? CompilerMSL::Options::iOS
                                                                     : CompilerMSL::Options::macOS;
  options.texture_buffer_native = shader.version >= 21;
  options.ios_support_base_vertex_instance = true;
  options.ios_use_simdgroup_functions = shader.version >= 23;
  return options;
}

Code translate(Shader& shader) {
  MetalCompiler compiler(shader.words.data(), shader.words.size());
  const std::string entry = compiler.name_entry_point(shader.reflection.entry);
  const Interface variables = prepare(compiler, shader);
  const spv::ExecutionModel stage = compiler.get_execution_model();
  Slots slots(shader);
  BoundVariables bound;
  BoundVariables samplers_of_textures;

  for (const auto& [variable, descriptor] : variables.resources) {
    const size_t at = bound.emplace_back(slots.add(table_for(*descriptor), *descriptor), variable).first;
    // SPIRV-Cross looks slots up by binding, which HLSL's resources of different kinds may share. So each
    // slot gets a binding of its own.
    spirv_cross::MSLResourceBinding binding;
    binding.stage = stage;
    binding.binding = slots.first_alias_of(at);
    binding.count = descriptor->count;
    binding.msl_buffer = binding.msl_texture = binding.msl_sampler = slots[at].slot.value_or(0);
    if (descriptor->field.type == "combined_image_sampler") {
      const size_t sampler =
          samplers_of_textures.emplace_back(slots.add(samplers, *descriptor), variable).first;
      binding.msl_sampler = slots[sampler].slot.value_or(0);
    }
    compiler.set_decoration(variable, spv::DecorationDescriptorSet, 0);
    compiler.set_decoration(variable, spv::DecorationBinding, binding.binding);
    compiler.add_msl_resource_binding(binding);
  }
  if (variables.push_constants) {
    const size_t at = bound.emplace_back(slots.add_push_constants(buffers), *variables.push_constants).first;
    spirv_cross::MSLResourceBinding binding;
    binding.stage = stage;
    binding.desc_set = spirv_cross::kPushConstDescSet;
    binding.binding = spirv_cross::kPushConstBinding;
    binding.msl_buffer = slots[at].slot.value_or(0);
    compiler.add_msl_resource_binding(binding);
  }

  const size_t sizes = slots.add_auxiliary(buffers, "buffer_sizes");
  CompilerMSL::Options options = options_for(shader);
  options.buffer_size_buffer_index = slots[sizes].slot.value_or(0);
  compiler.set_msl_options(options);
  Code code = compile(compiler, shader);
  if (!compiler.needs_buffer_size_buffer()) slots.remove_last();
  if (const Result<void> apart = slots.check(true); !apart) return shader.refusal(apart.error().message);

  for (const auto& [at, variable] : bound) slots[at].name = compiler.get_name(variable);
  for (const auto& [at, variable] : samplers_of_textures)
    slots[at].name = compiler.get_name(variable) + compiler.get_combined_sampler_suffix();
  if (compiler.needs_buffer_size_buffer()) slots[sizes].name = "spvBufferSizeConstants";
  shader.native.entry = compiler.get_cleansed_entry_point_name(entry, stage);
  return code;
}

}  // namespace

Code to_msl(Shader& shader) { return catching_errors(shader, translate); }

}  // namespace baker::cross
