// GLSL for OpenGL, and GLSL ES for OpenGL ES and WebGL 2. Their linkers match stages by name, so each name
// that another stage can see depends only on what both stages know.
#include <map>

#include "compiler/translate/cross_compiler.hpp"

namespace baker::cross {
namespace {

using spirv_cross::CompilerGLSL;
using spirv_cross::SPIRType;
using spirv_cross::VariableID;

// The ranges of blocks and textures are within what OpenGL ES 3.0 promises. Devices differ in their limits.
constexpr SlotTable uniform_blocks{"uniform_block", "uniform block binding ", 20};
constexpr SlotTable storage_blocks{"storage_block", "storage block binding ", 16, UINT32_MAX, "tu"};
constexpr SlotTable texture_units{"texture_unit", "texture unit ", 32};
constexpr SlotTable image_units{"image_unit", "image unit ", 8};

class GlCompiler : public CompilerGLSL {
 public:
  using CompilerGLSL::CompilerGLSL;

  /// SPIRV-Cross names a block after its struct, which several variables may share.
  void name_block(VariableID variable, const std::string& name) {
    block_names_[variable] = name;
    set_name(get_type_from_variable(variable).self, "");
    if (get_name(variable) == name) set_name(variable, name + "_block");
  }

  const std::string get_block_fallback_name(VariableID variable) const override {  // NOLINT: its signature.
    const auto found = block_names_.find(variable);
    return found != block_names_.end() ? found->second : CompilerGLSL::get_block_fallback_name(variable);
  }

 protected:
  void emit_instruction(const spirv_cross::Instruction& instruction) override {
    // SPIRV-Cross converts the position when the shader ends, which is too late for a geometry shader.
    if (instruction.op == spv::OpEmitVertex || instruction.op == spv::OpEmitStreamVertex) emit_fixup();
    // dxc writes `discard` as a demotion for Vulkan 1.3, and OpenGL has only the first.
    if (instruction.op == spv::OpDemoteToHelperInvocation) return statement("discard;");
    CompilerGLSL::emit_instruction(instruction);
  }

 private:
  std::map<uint32_t, std::string> block_names_;
};

class GlTranslation {
 public:
  explicit GlTranslation(Shader& shader)
      : shader_(shader), compiler_(shader.words.data(), shader.words.size()), slots_(shader) {}

  Code run() {
    set_options();
    const Interface variables = prepare(compiler_, shader_);
    const Stage stage = shader_.reflection.stage;
    // A stage between two others has both kinds, and is linked by location.
    if (stage != Stage::vert) name_varyings(variables.all.stage_inputs, "varying");
    if (stage != Stage::frag)
      name_varyings(variables.all.stage_outputs, stage == Stage::vert ? "varying" : "next");

    bind_resources(variables.resources);
    combine_samplers(variables.resources);
    if (variables.push_constants) bind_push_constants(*variables.push_constants);
    if (const Result<void> apart = slots_.check(true); !apart) return shader_.refusal(apart.error().message);

    if (shader_.options().gl_uniform_names == GlUniformNames::source) raise_precision_of_uniforms();
    Code code = compile(compiler_, shader_);
    if (const Resource* image = unsupported_image_in(variables.resources)) {
      return shader_.refusal(
          fmt::format("the image {} is both read and written, which needs the format r32f, r32i or r32ui",
                      image->descriptor->field.name));
    }
    for (const auto& [at, variable] : blocks_)
      slots_[at].name = compiler_.get_remapped_declared_block_name(variable);
    for (const auto& [at, variable] : uniforms_) slots_[at].name = compiler_.get_name(variable);
    shader_.native.entry = "main";
    return code ? with_extensions_checked(std::move(*code)) : code;
  }

 private:
  bool is_es() const { return shader_.job.format == essl_format; }

  void set_options() {
    CompilerGLSL::Options options;
    options.version = shader_.version;
    options.es = is_es();
    options.enable_420pack_extension = false;  // Apple's OpenGL 4.1 lacks it.
    options.force_flattened_io_blocks = is_es() && shader_.version < 320;
    options.emit_push_constant_as_uniform_buffer =
        shader_.options().gl_push_constants == GlPushConstants::buffer;
    options.vertex.fixup_clipspace = shader_.options().gl_clip_depth == ClipDepth::minus_one_to_one;
    options.fragment.default_float_precision = CompilerGLSL::Options::Highp;
    compiler_.set_common_options(options);
  }

  std::string public_name(const std::string& name) const {
    if (shader_.options().gl_uniform_names == GlUniformNames::source) return name;
    return fmt::format("{}_{}", name, name_of(shader_.reflection.stage));
  }

  /// By location, since Vulkan lets two stages have different names for one varying.
  void name_varyings(const spirv_cross::SmallVector<spirv_cross::Resource>& varyings,
                     std::string_view prefix) {
    for (const spirv_cross::Resource& each : varyings) {
      const SPIRType& type = compiler_.get_type(each.base_type_id);
      const bool is_struct = type.basetype == SPIRType::Struct;
      const uint32_t location = compiler_.has_decoration(each.id, spv::DecorationLocation) || !is_struct
                                    ? compiler_.get_decoration(each.id, spv::DecorationLocation)
                                    : compiler_.get_member_decoration(type.self, 0, spv::DecorationLocation);
      std::string name = fmt::format("{}_{}", prefix, location);
      if (const uint32_t component = compiler_.get_decoration(each.id, spv::DecorationComponent))
        name += fmt::format("_{}", component);
      compiler_.set_name(each.id, name);
      if (!is_struct) {
        // Vulkan needs this only on the input.
        if (is_integer(type)) compiler_.set_decoration(each.id, spv::DecorationFlat);
        continue;
      }
      compiler_.set_name(type.self, fmt::format("Varyings_{}", location));
      for (uint32_t at = 0; at < type.member_types.size(); ++at) {
        compiler_.set_member_name(type.self, at, fmt::format("m{}", at));
        if (is_integer(compiler_.get_type(type.member_types[at])))
          compiler_.set_member_decoration(type.self, at, spv::DecorationFlat);
      }
    }
  }

  static bool is_integer(const SPIRType& type) {
    return type.basetype == SPIRType::Int || type.basetype == SPIRType::UInt;
  }

  void bind(VariableID variable, size_t at) {
    compiler_.unset_decoration(variable, spv::DecorationDescriptorSet);
    compiler_.set_decoration(variable, spv::DecorationBinding, slots_[at].slot.value_or(0));
  }

  /// The block gets the name that it has in the source. In SPIR-V from GLSL, that is the name of its struct
  /// type. In SPIR-V from HLSL or Slang, it is the name of the variable.
  void add_block(VariableID variable, const Reflection::Field& field, size_t at) {
    const bool is_named_by_variable =
        shader_.job.language == Language::hlsl || shader_.job.language == Language::slang;
    std::string name =
        is_named_by_variable ? field.name : shader_.reflection.structs.at(field.structure.value_or(0)).name;
    if (name.empty()) name = fmt::format("{}_{}", slots_[at].kind, slots_[at].slot.value_or(0));
    std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '$'; }, '_');
    compiler_.name_block(variable, public_name(name));
    bind(variable, blocks_.emplace_back(at, variable).first);
  }

  void add_uniform(VariableID variable, std::string name, size_t at) {
    if (name.empty()) name = fmt::format("{}_{}", slots_[at].kind, slots_[at].slot.value_or(0));
    compiler_.set_name(variable, public_name(name));
    bind(variable, uniforms_.emplace_back(at, variable).first);
  }

  void bind_resources(std::span<const Resource> resources) {
    for (const auto& [variable, descriptor] : resources) {
      const Reflection::Field& field = descriptor->field;
      if (field.structure) {
        add_block(variable, field,
                  slots_.add(field.type == "uniform_buffer" ? uniform_blocks : storage_blocks, *descriptor));
      } else if (field.type != "sampler" && field.type != "sampled_image") {
        add_uniform(
            variable, compiler_.get_name(variable),
            slots_.add(register_kind_of(*descriptor) == 'u' ? image_units : texture_units, *descriptor));
      }
    }
  }

  /// Each pair of a texture and a sampler becomes a uniform. The first pair of a texture gets the texture's
  /// unit, and each further one the unit that is 8 below the last.
  void combine_samplers(std::span<const Resource> resources) {
    if (std::ranges::none_of(
            resources, [](const Resource& each) { return each.descriptor->field.type == "sampled_image"; }))
      return;
    compiler_.build_dummy_sampler_for_combined_images();
    compiler_.build_combined_image_samplers();

    // A texture that is read without a sampler is paired with the end of the list.
    std::map<std::pair<const Resource*, const Resource*>, VariableID> pairs;
    const auto find = [&](VariableID id) {
      return std::to_address(std::ranges::find(resources, id, &Resource::variable));
    };
    for (const spirv_cross::CombinedImageSampler& each : compiler_.get_combined_image_samplers())
      pairs.emplace(std::pair(find(each.image_id), find(each.sampler_id)), each.combined_id);

    std::map<const Resource*, uint32_t> earlier_pairs;
    for (const auto& [parts, variable] : pairs) {
      const auto [texture, sampler] = parts;
      const size_t at = slots_.add(texture_units, *texture->descriptor);
      NativeBinding& binding = slots_[at];
      if (sampler != std::to_address(resources.end())) {
        binding.name += '_' + sampler->descriptor->field.name;
        binding.sampler_set = sampler->descriptor->set;
        binding.sampler_binding = sampler->descriptor->binding;
      }
      const uint32_t own_unit = binding.slot.value_or(0);
      const uint32_t turn = earlier_pairs[texture]++;
      const uint32_t spare_unit = (own_unit + turn * (texture_units.range - 8)) % texture_units.range;
      binding.slot = (binding.sampler_set ? slots_.chosen_for(binding.name) : std::nullopt)
                         .value_or(turn == 0 ? own_unit : spare_unit);
      add_uniform(variable, binding.name, at);
    }
  }

  void bind_push_constants(VariableID variable) {
    const Reflection::Field& field = shader_.reflection.push_constants.at(0);
    const size_t at = slots_.add_push_constants(uniform_blocks);
    if (shader_.options().gl_push_constants == GlPushConstants::buffer) return add_block(variable, field, at);
    slots_[at].kind = "uniform";
    slots_[at].slot.reset();
    const std::string name = compiler_.get_name(variable);
    const spirv_cross::ID structure = compiler_.get_type_from_variable(variable).self;
    // A block without an instance name is reflected under the name of its struct.
    const bool is_named = !name.empty() && name != compiler_.get_name(structure);
    compiler_.set_name(variable, public_name(is_named ? name : "push_constants"));
    uniforms_.emplace_back(at, variable);
  }

  /// GLSL ES links a uniform only if both stages give it the same precision, so each becomes highp. What is
  /// computed from it keeps its own precision.
  void raise_precision_of_uniforms() {
    std::vector<spirv_cross::TypeID> types;
    for (const BoundVariables* list : {&blocks_, &uniforms_}) {
      for (const auto& [at, variable] : *list) {
        compiler_.unset_decoration(variable, spv::DecorationRelaxedPrecision);
        types.emplace_back(compiler_.get_type_from_variable(variable).self);
      }
    }
    while (!types.empty()) {
      const SPIRType& type = compiler_.get_type(types.back());
      types.pop_back();
      for (uint32_t at = 0; at < type.member_types.size(); ++at) {
        compiler_.unset_member_decoration(type.self, at, spv::DecorationRelaxedPrecision);
        types.push_back(type.member_types[at]);
      }
    }
  }

  /// After compiling, since SPIRV-Cross finds out which images are only read or only written.
  const Resource* unsupported_image_in(std::span<const Resource> resources) const {
    for (const Resource& each : resources) {
      if (!is_es() || register_kind_of(*each.descriptor) != 'u' || !each.descriptor->image) continue;
      const spv::ImageFormat format = compiler_.get_type_from_variable(each.variable).image.format;
      if (format != spv::ImageFormatR32f && format != spv::ImageFormatR32i &&
          format != spv::ImageFormatR32ui &&
          !compiler_.has_decoration(each.variable, spv::DecorationNonReadable) &&
          !compiler_.has_decoration(each.variable, spv::DecorationNonWritable))
        return &each;
    }
    return nullptr;
  }

  /// SPIRV-Cross asks for an extension where the version lacks a feature. One that it can do without is
  /// within an `#if`.
  Code with_extensions_checked(std::string code) const {
    constexpr std::string_view directive = "#extension ";
    int depth = 0;
    for (size_t at = 0; code[at] == '#' || code[at] == '\n'; at = code.find('\n', at) + 1) {
      const std::string_view line = std::string_view(code).substr(at, code.find('\n', at) - at);
      depth += line.starts_with("#if") ? 1 : line.starts_with("#endif") ? -1 : 0;
      if (depth != 0 || !line.starts_with(directive)) continue;
      const std::string_view name = line.substr(directive.size(), line.find(" :") - directive.size());
      if (std::ranges::count(shader_.options().gl_extensions, name) == 0)
        return shader_.refusal(
            fmt::format("the shader needs {}; list it under 'gl_extensions' if your devices have it", name));
    }
    return code;
  }

  Shader& shader_;
  GlCompiler compiler_;
  Slots slots_;
  BoundVariables blocks_;
  BoundVariables uniforms_;
};

}  // namespace

Code to_glsl(Shader& shader) {
  return catching_errors(shader, [](Shader& each) { return GlTranslation(each).run(); });
}

}  // namespace baker::cross
