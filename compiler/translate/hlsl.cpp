// HLSL for shader models 5 and 6. From model 5.1 on, a descriptor set is a register space.
#include <spirv_hlsl.hpp>

#include "compiler/translate/cross_compiler.hpp"
#include "compiler/translate/hlsl_signature.hpp"

namespace baker::cross {
namespace {

using spirv_cross::CompilerHLSL;

// Each list is in the order of `register_kinds`. Direct3D 11.0 has 8 UAVs, and 11.1 has 64.
constexpr std::string_view register_kinds = "btsu";
constexpr SlotTable tables_without_spaces[] = {{"b", "register b", 12, 14},
                                               {"t", "register t", 128, 128},
                                               {"s", "register s", 16, 16},
                                               {"u", "register u", 8, 64}};
constexpr SlotTable tables_with_spaces[] = {{.kind = "b", .noun = "register b", .has_spaces = true},
                                            {.kind = "t", .noun = "register t", .has_spaces = true},
                                            {.kind = "s", .noun = "register s", .has_spaces = true},
                                            {.kind = "u", .noun = "register u", .has_spaces = true}};

class HlslTranslation {
 public:
  explicit HlslTranslation(Shader& shader)
      : shader_(shader), compiler_(shader.words.data(), shader.words.size()), slots_(shader) {}

  Code run() {
    set_options();
    const Interface variables = prepare(compiler_, shader_);
    for (const auto& [variable, descriptor] : variables.resources) bind_resource(variable, *descriptor);
    if (variables.push_constants) bind_push_constants(*variables.push_constants);
    if (const spirv_cross::VariableID count = compiler_.remap_num_workgroups_builtin()) {
      const size_t at =
          blocks_.emplace_back(slots_.add_auxiliary(table('b'), "workgroup_count"), count).first;
      bind(count, at, at);
      std::unordered_set<spirv_cross::VariableID> used = compiler_.get_active_interface_variables();
      used.insert(count);
      compiler_.set_enabled_interface_variables(std::move(used));
    }
    if (const Result<void> apart = slots_.check(false); !apart) return shader_.refusal(apart.error().message);
    if (const Result<void> apart = check_render_targets(); !apart)
      return shader_.refusal(apart.error().message);

    Code code = compile(compiler_, shader_);
    for (const auto& [at, variable] : blocks_)
      slots_[at].name = compiler_.get_remapped_declared_block_name(variable);
    for (const auto& [at, variable] : others_) slots_[at].name = compiler_.get_name(variable);
    for (const auto& [at, variable] : samplers_of_textures_) {
      const std::string& texture = compiler_.get_name(variable);
      slots_[at].name = fmt::format("{}{}_sampler", texture.starts_with('_') ? "" : "_", texture);
    }
    shader_.native.entry = "main";
    if (code && shader_.options().d3d_pad_varyings) pad_varyings(*code, shader_.reflection.stage);
    return code;
  }

 private:
  const SlotTable& table(char kind) const {
    return (shader_.version >= 51 ? tables_with_spaces : tables_without_spaces)[register_kinds.find(kind)];
  }

  void set_options() {
    CompilerHLSL::Options options;
    options.shader_model = shader_.version;
    options.point_size_compat = true;  // Direct3D's points are one pixel wide.
    options.force_storage_buffer_as_uav = shader_.options().d3d_storage_as_uav;
    options.enable_16bit_types = shader_.version >= 62;
    options.flatten_matrix_vertex_input_semantics = true;
    compiler_.set_hlsl_options(options);
  }

  spirv_cross::HLSLResourceBinding registers_for(size_t at, size_t sampler) {
    spirv_cross::HLSLResourceBinding binding;
    binding.stage = compiler_.get_execution_model();
    binding.cbv = binding.srv = binding.uav = {slots_[at].space.value_or(0), slots_[at].slot.value_or(0)};
    binding.sampler = {slots_[sampler].space.value_or(0), slots_[sampler].slot.value_or(0)};
    return binding;
  }

  /// SPIRV-Cross looks registers up by binding, which HLSL's resources of different kinds may share. So each
  /// variable gets a binding of its own.
  void bind(spirv_cross::VariableID variable, size_t at, size_t sampler) {
    spirv_cross::HLSLResourceBinding binding = registers_for(at, sampler);
    binding.binding = variable;
    compiler_.set_decoration(variable, spv::DecorationDescriptorSet, 0);
    compiler_.set_decoration(variable, spv::DecorationBinding, variable);
    compiler_.add_hlsl_resource_binding(binding);
  }

  void bind_resource(spirv_cross::VariableID variable, const Descriptor& descriptor) {
    const std::string& type = descriptor.field.type;
    const bool is_forced = type == "storage_buffer" && shader_.options().d3d_storage_as_uav;
    const size_t at = slots_.add(table(is_forced ? 'u' : register_kind_of(descriptor)), descriptor);
    (type == "uniform_buffer" && descriptor.field.array.empty() ? blocks_ : others_)
        .emplace_back(at, variable);
    if (type != "combined_image_sampler") return bind(variable, at, at);
    bind(variable, at,
         samplers_of_textures_.emplace_back(slots_.add(table('s'), descriptor), variable).first);
  }

  void bind_push_constants(spirv_cross::VariableID variable) {
    const size_t at = blocks_.emplace_back(slots_.add_push_constants(table('b')), variable).first;
    spirv_cross::HLSLResourceBinding binding = registers_for(at, at);
    binding.desc_set = spirv_cross::ResourceBindingPushConstantDescriptorSet;
    binding.binding = spirv_cross::ResourceBindingPushConstantBinding;
    compiler_.add_hlsl_resource_binding(binding);
  }

  /// In Direct3D 11, a pixel shader's render targets take the first `u` registers.
  Result<void> check_render_targets() const {
    if (shader_.version >= 51 || shader_.reflection.stage != Stage::frag) return {};
    uint32_t targets = 0;
    for (const Reflection::Field& each : shader_.reflection.outputs)
      targets =
          std::max(targets, each.location.value_or(0) + (each.array.empty() ? 1 : each.array[0].length));
    for (const NativeBinding& each : shader_.native.bindings) {
      if (each.kind == "u" && each.slot < targets)
        return fail("{} would take register u{}, which a render target has; move it with 'slots'", each.name,
                    each.slot.value_or(0));
    }
    return {};
  }

  Shader& shader_;
  CompilerHLSL compiler_;
  Slots slots_;
  BoundVariables blocks_;
  BoundVariables others_;
  BoundVariables samplers_of_textures_;
};

}  // namespace

Code to_hlsl(Shader& shader) {
  return catching_errors(shader, [](Shader& each) { return HlslTranslation(each).run(); });
}

}  // namespace baker::cross
