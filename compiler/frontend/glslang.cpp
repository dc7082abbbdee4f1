#include "compiler/frontend/glslang.hpp"

#define ENABLE_HLSL  // Without it, the header hides what the library has for HLSL.
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include "compiler/frontend/glslang_limits.hpp"
#include "compiler/frontend/glslang_log.hpp"
#include "compiler/frontend/source_debug.hpp"

namespace baker {
namespace {

constexpr int default_glsl_version = 110;

// In the order of Stage.
constexpr EShLanguage languages[] = {
    EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
    EShLangCompute, EShLangTask,        EShLangMesh,           EShLangRayGen,   EShLangIntersect,
    EShLangAnyHit,  EShLangClosestHit,  EShLangMiss,           EShLangCallable};

struct Environment {
  glslang::EShTargetClientVersion client;
  glslang::EShTargetLanguageVersion spirv;
};

// In the order of Target. To the compiler, Vulkan 1.4 is 1.3 under another name, which old releases lack.
constexpr Environment environments[] = {
    {glslang::EShTargetVulkan_1_0, glslang::EShTargetSpv_1_0},
    {glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_3},
    {glslang::EShTargetVulkan_1_2, glslang::EShTargetSpv_1_5},
    {glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6},
#if GLSLANG_VERSION_MAJOR > 15 || (GLSLANG_VERSION_MAJOR == 15 && GLSLANG_VERSION_MINOR >= 1)
    {glslang::EShTargetVulkan_1_4, glslang::EShTargetSpv_1_6},
#else
    {glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6},
#endif
    {glslang::EShTargetOpenGL_450, glslang::EShTargetSpv_1_0},
};

glslang::EShTargetLanguageVersion spirv_version_of(const CompileOptions& options) {
  if (!options.front.spirv_minor) return environments[static_cast<size_t>(options.target)].spirv;
  return static_cast<glslang::EShTargetLanguageVersion>(glslang::EShTargetSpv_1_0 | *options.front.spirv_minor
                                                                                        << 8);
}

EProfile profile_of(const std::optional<ForcedVersion>& version) {
  if (!version || version->profile.empty()) return ENoProfile;
  return version->profile == "es"     ? EEsProfile
         : version->profile == "core" ? ECoreProfile
                                      : ECompatibilityProfile;
}

EShMessages rules_of(const CompileOptions& options) {
  int rules = EShMsgCascadingErrors | EShMsgSpvRules;
  if (options.target != Target::opengl4_5) rules |= EShMsgVulkanRules;
  if (options.backend.debug) rules |= EShMsgDebugInfo;
  if (options.language == Language::hlsl) rules |= EShMsgReadHlsl;
  if (options.front.hlsl_offsets) rules |= EShMsgHlslOffsets;
  if (options.front.hlsl_16bit_types) rules |= EShMsgHlslEnable16BitTypes;
  return static_cast<EShMessages>(rules);
}

void set_bindings(glslang::TShader& shader, const CompileOptions& options) {
  const FrontEndOptions& front = options.front;
  shader.setAutoMapBindings(options.auto_bind);
  shader.setAutoMapLocations(options.auto_locations);
  shader.setShiftBinding(glslang::EResImage, front.bases.image);
  shader.setShiftBinding(glslang::EResSampler, front.bases.sampler);
  shader.setShiftBinding(glslang::EResTexture, front.bases.texture);
  shader.setShiftBinding(glslang::EResUbo, front.bases.ubo);
  shader.setShiftBinding(glslang::EResSsbo, front.bases.ssbo);
  shader.setShiftBinding(glslang::EResUav, front.bases.uav);
  for (const auto& [space, kind, shift] : front.space_shifts) {
    constexpr glslang::TResourceType types[] = {glslang::EResUbo, glslang::EResTexture, glslang::EResSampler,
                                                glslang::EResUav};
    shader.setShiftBindingForSet(types[std::string_view("btsu").find(kind)], shift, space);
  }
  shader.setHlslIoMapping(front.hlsl_iomap);
  shader.setResourceSetBinding(front.register_bindings);
  if (front.combine_samplers)
    shader.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
}

/// It is never shut down, since that frees the tables that took so long to build.
void start_glslang() { [[maybe_unused]] static const bool started = glslang::InitializeProcess(); }

/// A `TShader` with the strings that it points to.
class GlslangShader {
 public:
  GlslangShader(const std::string& name, const std::string& code, const CompileOptions& options)
      : name_(name.c_str()),
        code_(code.c_str()),
        size_(static_cast<int>(code.size())),
        version_(options.front.version),
        limits_((start_glslang(), glslang_limits(options.front.limits))),
        shader_(languages[static_cast<size_t>(options.stage)]),
        rules_(rules_of(options)) {
    shader_.setStringsWithLengthsAndNames(&code_, &size_, &name_, 1);
    shader_.setEntryPoint(options.entry.c_str());
    if (options.language == Language::glsl && options.entry != "main") shader_.setSourceEntryPoint("main");
    set_bindings(shader_, options);
    shader_.setEnvClient(
        options.target == Target::opengl4_5 ? glslang::EShClientOpenGL : glslang::EShClientVulkan,
        environments[static_cast<size_t>(options.target)].client);
    shader_.setEnvTarget(glslang::EShTargetSpv, spirv_version_of(options));
    if (options.front.hlsl_functionality1) shader_.setEnvTargetHlslFunctionality1();
    shader_.setDebugInfo(options.front.full_debug);
    shader_.setInvertY(options.front.invert_y);
    shader_.setNanMinMaxClamp(options.front.nan_clamp);
  }

  bool parse() {
    return shader_.parse(&limits_, version(), profile_of(version_), version_.has_value(), false, rules_);
  }

  bool preprocess(std::string& output) {
    glslang::TShader::ForbidIncluder includer;
    return shader_.preprocess(&limits_, version(), profile_of(version_), version_.has_value(), false, rules_,
                              &output, includer);
  }

  glslang::TShader* operator->() { return &shader_; }
  glslang::TShader* get() { return &shader_; }

 private:
  int version() const { return version_ ? static_cast<int>(version_->number) : default_glsl_version; }

  const char* name_;
  const char* code_;
  int size_;
  std::optional<ForcedVersion> version_;
  TBuiltInResource limits_;
  glslang::TShader shader_;
  EShMessages rules_;
};

/// glslang knows only the extensions of its own release, so the remedy is often a newer one. The version goes
/// after glslang's own text, which build scripts match.
void name_version_for_unknown_extensions(std::vector<Diagnostic>& diagnostics) {
  for (Diagnostic& each : diagnostics) {
    if (each.severity == Severity::error && each.message.contains("extension not supported:"))
      each.message += fmt::format(" (this baker has glslang {})", glslang_version());
  }
}

/// Empty after an error, which is then in `log`.
Words translate(const std::string& name, const std::string& code, const CompileOptions& options,
                std::string& log) {
  GlslangShader shader(name, code, options);
  const bool parsed = shader.parse();
  log = shader->getInfoLog();
  if (!parsed) return {};

  glslang::TProgram program;
  program.addShader(shader.get());
  const bool linked = program.link(EShMsgDefault) && program.mapIO();
  log += program.getInfoLog();
  if (!linked) return {};

  glslang::SpvOptions spirv_options;
  spirv_options.generateDebugInfo = options.backend.debug;
  // The source text is added later, from the user's files.
  spirv_options.emitNonSemanticShaderDebugInfo = options.front.full_debug;
  Words module;
  glslang::GlslangToSpv(*program.getIntermediate(shader->getStage()), module, &spirv_options);
  return module;
}

}  // namespace

FrontEndResult compile_with_glslang(const SourceText& source, const CompileOptions& options) {
  // That release reads an empty stack of scopes, in HLSL's entry point and in any global's initializer.
  if (options.front.full_debug && glslang_release().major == 12)
    return {{{.file = source.name,
              .message = "glslang 12 cannot describe scopes; build baker with a later one"}}};
  std::string log;
  FrontEndResult result;
  if (options.backend.debug) {
    result.module = translate(to_ascii(source.name), to_ascii(source.text()), options, log);
    log = from_ascii(log);
  } else {
    result.module = translate(source.name, source.text(), options, log);
  }
  result.diagnostics = parse_glslang_log(log, source.name);
  name_version_for_unknown_extensions(result.diagnostics);
  if (!result.module.empty() && options.backend.debug)
    result.module = with_original_sources(result.module, source.originals);
  return result;
}

Result<std::string> preprocess_with_glslang(const std::string& text, const CompileOptions& options) {
  const std::string name = "text";
  GlslangShader shader(name, text, options);
  std::string output;
  if (!shader.preprocess(output)) return fail("{}", shader->getInfoLog());
  return output;
}

GlslangRelease glslang_release() {
  const glslang::Version version = glslang::GetVersion();
  return {version.major, version.minor, version.patch};
}

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("{}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

}  // namespace baker
