// SPIRV-Cross writes many things whatever the version, such as a storage block in GLSL ES 300, and the user
// would hear of it only from a driver. This table finds them first.
#include "compiler/translate/features.hpp"

#include <bitset>
#include <map>
#include <set>

#include "compiler/ir/instruction.hpp"
#include "compiler/spirv/instruction_words.hpp"

namespace baker::cross {
namespace {

using ir::Capability;
using ir::Decoration;
using ir::Op;

/// What a module has in it.
class Usage {
 public:
  explicit Usage(const Shader& shader) : reflection(shader.reflection), options(shader.options()) {
    for (const std::span<const uint32_t> words : ir::instructions_in(shader.words)) {
      Op op = ir::opcode_of(words);
      if (op == Op::Capability) capabilities_.insert(static_cast<Capability>(words[1]));
      if (op == Op::Decorate) decorations_.insert(static_cast<Decoration>(words[2]));
      if (op == Op::TypeFloat || op == Op::TypeInt) number_types_.emplace(op, words[2]);
      if (op == Op::ExtInstImport)
        imports_[words[1]] = ir::unpack_string({words.data() + 2, words.size() - 2});
      if (op == Op::ExtInst && imports_[words[3]] == "GLSL.std.450")
        op = static_cast<Op>(ir::glsl_opcode_base + words[4]);
      note_indexing(op, words);
      opcodes_.set(static_cast<size_t>(op));
    }
  }

  bool has(Op op) const { return opcodes_.test(static_cast<size_t>(op)); }
  bool has(Capability capability) const { return capabilities_.contains(capability); }
  bool has(Decoration decoration) const { return decorations_.contains(decoration); }
  bool has(Stage stage) const { return reflection.stage == stage; }
  bool has(std::string_view built_in) const {
    return std::ranges::count(reflection.builtin_inputs, built_in) != 0 ||
           std::ranges::count(reflection.builtin_outputs, built_in) != 0;
  }
  bool has_any(auto... things) const { return (has(things) || ...); }
  bool imports(std::string_view set) const {
    return std::ranges::any_of(imports_, [&](const auto& each) { return each.second == set; });
  }
  bool has_numbers(Op type, uint32_t bits) const { return number_types_.contains({type, bits}); }
  bool has_descriptor(std::string_view type) const {
    return std::ranges::any_of(reflection.descriptors,
                               [&](const auto& each) { return each.field.type == type; });
  }
  bool has_image(bool (*is_meant)(const Reflection::Image&)) const {
    return std::ranges::any_of(reflection.descriptors,
                               [&](const auto& each) { return each.image && is_meant(*each.image); });
  }

  const Reflection& reflection;
  const TranslateOptions& options;
  bool indexes_descriptors_dynamically = false;

 private:
  /// Each id is declared before it is used, and decorated before it is declared.
  void note_indexing(Op op, std::span<const uint32_t> words) {
    if (op == Op::Decorate && static_cast<Decoration>(words[2]) == Decoration::Binding)
      descriptors_.insert(words[1]);
    if (op == Op::Constant || (op >= Op::SpecConstant && op <= Op::SpecConstantOp))
      constants_.insert(words[2]);
    const bool is_array_type = op == Op::TypeArray || op == Op::TypeRuntimeArray;
    if (is_array_type || (op == Op::TypePointer && arrays_.contains(words[3]))) arrays_.insert(words[1]);
    if (op == Op::Variable && !arrays_.contains(words[1])) descriptors_.erase(words[2]);
    if ((op == Op::AccessChain || op == Op::InBoundsAccessChain) && words.size() > 4)
      indexes_descriptors_dynamically |= descriptors_.contains(words[3]) && !constants_.contains(words[4]);
  }

  std::set<uint32_t> arrays_;       ///< Array types, and pointers to them.
  std::set<uint32_t> descriptors_;  ///< Once the variables are declared, only those that are arrays.
  std::set<uint32_t> constants_;
  std::bitset<1 << 16> opcodes_;
  std::map<uint32_t, std::string> imports_;
  std::set<Capability> capabilities_;
  std::set<Decoration> decorations_;
  std::set<std::pair<Op, uint32_t>> number_types_;
};

constexpr uint32_t any = 0;
constexpr uint32_t never = UINT32_MAX;

/// The first version of each format that has a feature.
struct Versions {
  uint32_t msl = any;
  uint32_t essl = any;
  uint32_t glsl = any;
  uint32_t hlsl = any;

  uint32_t of(std::string_view format) const {
    return format == msl_format ? msl : format == essl_format ? essl : format == glsl_format ? glsl : hlsl;
  }
};

struct Feature {
  std::string_view name;
  Versions since;
  bool (*is_used)(const Usage&);
  /// Any of these extensions gives it to GLSL or GLSL ES, if `gl_extensions` lists it.
  std::array<std::string_view, 2> gl_extensions = {};
  std::string_view lowering = {};
};

template <auto... things>
bool uses(const Usage& usage) {
  return usage.has_any(things...);
}

template <Op type, uint32_t bits>
bool uses_numbers(const Usage& usage) {
  return usage.has_numbers(type, bits);
}

constexpr Versions with_integer_functions{.essl = 310, .glsl = 400};
constexpr Versions with_draw_bases{any, never, 460, 68};

constexpr Feature features[] = {
    // Stages. GLSL links by location from 410 on, which a stage between two others needs.
    {"compute shaders", {any, 310, 430, any}, uses<Stage::comp>, {"GL_ARB_compute_shader"}},
    {"geometry shaders", {never, 320, 410, never}, uses<Stage::geom>, {"GL_EXT_geometry_shader"}},
    {"tessellation shaders",
     {never, 320, 410, never},
     uses<Stage::tesc, Stage::tese>,
     {"GL_EXT_tessellation_shader"}},
    {"task and mesh shaders", {never, never, never, 65}, uses<Stage::task, Stage::mesh>},
    {"mesh shaders without 'd3d_pad_varyings: false', which their pixel shaders need too",
     {.hlsl = never},
     [](const Usage& usage) { return usage.has(Stage::mesh) && usage.options.d3d_pad_varyings; }},
    {"ray-tracing stages and libraries",
     {never, never, never, never},
     [](const Usage& usage) { return is_in_library(usage.reflection.stage); }},

    // Resources.
    {"storage buffers",
     {any, 310, 430, any},
     [](const Usage& usage) { return usage.has_descriptor("storage_buffer"); },
     {"GL_ARB_shader_storage_buffer_object"}},
    {"storage images",
     {any, 310, 420, any},
     [](const Usage& usage) { return usage.has_descriptor("storage_image"); },
     {"GL_ARB_shader_image_load_store"}},
    {"uniform texel buffers",
     {any, 320, any, any},
     [](const Usage& usage) { return usage.has_descriptor("uniform_texel_buffer"); },
     {"GL_EXT_texture_buffer"}},
    {"storage texel buffers",
     {any, 320, 420, any},
     [](const Usage& usage) { return usage.has_descriptor("storage_texel_buffer"); }},
    {"cube map arrays",
     {20, 320, 400, any},
     [](const Usage& usage) {
       return usage.has_image(
           [](const Reflection::Image& image) { return image.arrayed && image.dimension == "Cube"; });
     },
     {"GL_EXT_texture_cube_map_array", "GL_ARB_texture_cube_map_array"}},
    {"multisampled textures",
     {any, 310, any, any},
     [](const Usage& usage) {
       return usage.has_image([](const Reflection::Image& image) { return image.multisampled; });
     }},
    {"unbounded arrays of descriptors",
     {never, never, never, 51},
     [](const Usage& usage) {
       return std::ranges::count(usage.reflection.descriptors, 0u, &Reflection::Descriptor::count) != 0;
     }},
    {"variable indices into descriptors",
     {any, 320, 400, 51},
     [](const Usage& usage) { return usage.indexes_descriptors_dynamically; }},
    {"non-uniform indices into descriptors", {any, never, never, 51}, uses<Decoration::NonUniform>},
    {"buffer references", {22, never, never, never}, uses<Capability::PhysicalStorageBufferAddresses>},
    {"ray queries", {24, never, never, 65}, uses<Op::TypeRayQueryKHR>},
    {"atomic operations on images",
     {31, 320, 420, any},
     uses<Op::ImageTexelPointer>,
     {"GL_OES_shader_image_atomic"}},
    {"uniforms outside a block",
     {never, any, any, never},
     [](const Usage& usage) { return !usage.reflection.uniforms.empty(); }},
    {"atomic counters",
     {never, 310, 420, never},
     [](const Usage& usage) { return usage.has_descriptor("atomic_counter"); }},

    // Types. Before shader model 6.2, 16-bit floats become min16float, which cannot be stored in a buffer.
    {"64-bit floats", {never, never, 400, any}, uses_numbers<Op::TypeFloat, 64>},
    {"64-bit integers",
     {23, never, never, 60},
     uses_numbers<Op::TypeInt, 64>,
     {"GL_ARB_gpu_shader_int64"},
     "int64"},
    {"16-bit floats",
     {any, never, never, any},
     uses_numbers<Op::TypeFloat, 16>,
     {"GL_AMD_gpu_shader_half_float", "GL_NV_gpu_shader5"}},
    {"16-bit integers",
     {any, never, never, 62},
     uses_numbers<Op::TypeInt, 16>,
     {"GL_AMD_gpu_shader_int16", "GL_NV_gpu_shader5"}},
    {"8-bit integers", {any, never, never, never}, uses_numbers<Op::TypeInt, 8>},
    {"16-bit types in buffers",
     {.hlsl = 62},
     uses<Capability::StorageBuffer16BitAccess, Capability::UniformAndStorageBuffer16BitAccess,
          Capability::StoragePushConstant16>},

    // Functions.
    {"subgroup operations",
     {21, never, never, 60},
     uses<Capability::GroupNonUniform>,
     {"GL_KHR_shader_subgroup_basic"}},
    {"debugPrintfEXT",
     {never, never, never, never},
     [](const Usage& usage) { return usage.imports("NonSemantic.DebugPrintf"); }},
    {"textureGather",
     {any, 310, 400, any},
     uses<Op::ImageGather, Op::ImageDrefGather>,
     {"GL_ARB_texture_gather"}},
    {"textureQueryLod",
     {22, never, 400, any},
     uses<Op::ImageQueryLod>,
     {"GL_EXT_texture_query_lod", "GL_ARB_texture_query_lod"}},
    {"textureQueryLevels",
     {any, never, 430, any},
     uses<Op::ImageQueryLevels>,
     {"GL_ARB_texture_query_levels"}},
    {"textureSamples", {any, never, 450, any}, uses<Op::ImageQuerySamples>},
    {"fine and coarse derivatives",
     {any, never, 450, any},
     uses<Op::DPdxFine, Op::DPdyFine, Op::FwidthFine, Op::DPdxCoarse, Op::DPdyCoarse, Op::FwidthCoarse>,
     {"GL_ARB_derivative_control"}},
    {"the interpolateAt functions",
     {23, 320, 400, never},
     uses<Op::GlslInterpolateAtCentroid, Op::GlslInterpolateAtSample, Op::GlslInterpolateAtOffset>},
    {"packing of four 8-bit values", with_integer_functions,
     uses<Op::GlslPackUnorm4x8, Op::GlslPackSnorm4x8, Op::GlslUnpackUnorm4x8, Op::GlslUnpackSnorm4x8>},
    {"packing of two 16-bit values",
     {.glsl = 420},
     uses<Op::GlslPackHalf2x16, Op::GlslUnpackHalf2x16, Op::GlslPackSnorm2x16, Op::GlslUnpackSnorm2x16>},
    {"packUnorm2x16 and unpackUnorm2x16",
     {.glsl = 400},
     uses<Op::GlslPackUnorm2x16, Op::GlslUnpackUnorm2x16>},
    {"bitCount", with_integer_functions, uses<Op::BitCount>, {}, "bit_count"},
    {"bitfieldReverse", with_integer_functions, uses<Op::BitReverse>, {}, "bit_reverse"},
    {"bitfieldExtract",
     with_integer_functions,
     uses<Op::BitFieldSExtract, Op::BitFieldUExtract>,
     {},
     "bit_extract"},
    {"bitfieldInsert", with_integer_functions, uses<Op::BitFieldInsert>, {}, "bit_insert"},
    {"findLSB", with_integer_functions, uses<Op::GlslFindILsb>, {}, "find_lsb"},
    {"findMSB", with_integer_functions, uses<Op::GlslFindSMsb, Op::GlslFindUMsb>, {}, "find_msb"},
    {"frexp", with_integer_functions, uses<Op::GlslFrexp, Op::GlslFrexpStruct>, {}, "frexp"},
    {"ldexp", with_integer_functions, uses<Op::GlslLdexp>, {}, "ldexp"},
    {"uaddCarry", {any, 310, 400, never}, uses<Op::IAddCarry>, {}, "carry"},
    {"usubBorrow", {any, 310, 400, never}, uses<Op::ISubBorrow>, {}, "borrow"},
    {"umulExtended and imulExtended",
     {any, 310, 400, never},
     uses<Op::UMulExtended, Op::SMulExtended>,
     {},
     "mul_high"},

    // Inputs and outputs.
    {"multiview", {never, never, never, 61}, [](const Usage& usage) { return usage.has("ViewIndex"); }},
    {"gl_BaseVertex and gl_BaseInstance",
     with_draw_bases,
     [](const Usage& usage) { return usage.has_any("BaseVertex", "BaseInstance"); },
     {"GL_ARB_shader_draw_parameters"}},
    {"gl_DrawID",
     {never, never, 460, never},
     [](const Usage& usage) { return usage.has("DrawIndex"); },
     {"GL_ARB_shader_draw_parameters"}},
    {"gl_PointCoord", {.hlsl = never}, [](const Usage& usage) { return usage.has("PointCoord"); }},
    {"clip distances",
     {.essl = never},
     [](const Usage& usage) { return usage.has("ClipDistance"); },
     {"GL_EXT_clip_cull_distance"}},
    {"cull distances",
     {never, never, 450, any},
     [](const Usage& usage) { return usage.has("CullDistance"); },
     {"GL_EXT_clip_cull_distance", "GL_ARB_cull_distance"}},
    {"sample shading",
     {any, 320, 400, any},
     uses<Capability::SampleRateShading>,
     {"GL_OES_sample_variables"}},
    {"dual-source blending",
     {.essl = never},
     [](const Usage& usage) {
       return std::ranges::count(usage.reflection.outputs, Reflection::Number(1),
                                 &Reflection::Field::index) != 0;
     }},
    {"varyings that share a location", {any, never, 440, never}, uses<Decoration::Component>},
};

std::string advice_for(const Feature& feature, const Shader& shader, bool is_gl) {
  const FormatVersions& known = *versions_of(shader.job.format);
  const auto enough = std::ranges::find_if(known.versions, [&](std::string_view each) {
    return version_number(each) >= feature.since.of(known.format);
  });
  if (!feature.lowering.empty()) return fmt::format("; add 'lower: [{}]' to the backend", feature.lowering);
  if (enough != known.versions.end()) return fmt::format("; that needs {} {}", known.title, *enough);
  const std::string_view extension = feature.gl_extensions[0];
  const bool is_only_for_desktops = extension.starts_with("GL_ARB") || extension.starts_with("GL_AMD");
  if (!is_gl || extension.empty() || (known.format == essl_format && is_only_for_desktops)) return {};
  return fmt::format("; list {} under 'gl_extensions' if your devices have it", extension);
}

}  // namespace

bool has_draw_bases(const Shader& shader) { return shader.version >= with_draw_bases.of(shader.job.format); }

std::vector<Diagnostic> missing_features(const Shader& shader) {
  const std::string& format = shader.job.format;
  const bool is_gl = format == essl_format || format == glsl_format;
  const Usage usage(shader);
  std::vector<Diagnostic> errors;
  for (const Feature& feature : features) {
    if (shader.version >= feature.since.of(format) || !feature.is_used(usage)) continue;
    const std::vector<std::string>& allowed = shader.options().gl_extensions;
    if (is_gl && std::ranges::find_first_of(allowed, feature.gl_extensions) != allowed.end()) continue;
    errors.push_back({.message = fmt::format("cannot translate {} to {}{}", feature.name, shader.target,
                                             advice_for(feature, shader, is_gl))});
  }
  return errors;
}

}  // namespace baker::cross
