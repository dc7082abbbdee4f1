#include "compiler/frontend/glslang.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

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

/// glslc's limits, which shaders see as `gl_Max...` constants and as the sizes of built-in arrays.
TBuiltInResource glslc_limits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxAtomicCounterBufferSize = 32;
  limits.maxComputeUniformComponents = 512;
  limits.maxDrawBuffers = 8;
  limits.maxFragmentAtomicCounterBuffers = 0;
  limits.maxFragmentUniformComponents = 1024;
  limits.maxFragmentUniformVectors = 256;
  limits.maxGeometryUniformComponents = 512;
  limits.maxGeometryVaryingComponents = 60;
  limits.maxLights = 8;
  limits.maxTextureCoords = 8;
  limits.maxTextureImageUnits = 16;
  limits.maxTextureUnits = 2;
  limits.maxVaryingFloats = 60;
  limits.maxVaryingVectors = 15;
  limits.maxVertexAttribs = 16;
  limits.maxVertexTextureImageUnits = 16;
  limits.maxVertexUniformVectors = 256;
  return limits;
}

/// Also starts glslang. It is never shut down, since that frees the tables that took so long to build.
const TBuiltInResource* start_glslang() {
  static const TBuiltInResource limits = (glslang::InitializeProcess(), glslc_limits());
  return &limits;
}

/// A `TShader` with the strings that it points to.
class Shader {
 public:
  Shader(const std::string& name, const std::string& code, const CompileOptions& options)
      : name_(name.c_str()),
        code_(code.c_str()),
        size_(static_cast<int>(code.size())),
        limits_(start_glslang()),
        shader_(languages[static_cast<size_t>(options.stage)]) {
    const bool opengl = options.target == Target::opengl4_5;
    const Environment& environment = environments[static_cast<size_t>(options.target)];
    shader_.setStringsWithLengthsAndNames(&code_, &size_, &name_, 1);
    shader_.setEntryPoint(options.entry.c_str());
    if (options.entry != "main") shader_.setSourceEntryPoint("main");
    shader_.setAutoMapBindings(options.auto_bind);
    shader_.setAutoMapLocations(options.auto_locations);
    shader_.setEnvClient(opengl ? glslang::EShClientOpenGL : glslang::EShClientVulkan, environment.client);
    shader_.setEnvTarget(glslang::EShTargetSpv, environment.spirv);
    rules_ = static_cast<EShMessages>(EShMsgCascadingErrors | EShMsgSpvRules |
                                      (opengl ? EShMsgDefault : EShMsgVulkanRules) |
                                      (options.backend.debug ? EShMsgDebugInfo : EShMsgDefault));
  }

  bool parse() { return shader_.parse(limits_, default_glsl_version, false, rules_); }

  bool preprocess(std::string& output) {
    glslang::TShader::ForbidIncluder includer;
    return shader_.preprocess(limits_, default_glsl_version, ENoProfile, false, false, rules_, &output,
                              includer);
  }

  glslang::TShader* operator->() { return &shader_; }
  glslang::TShader* get() { return &shader_; }

 private:
  const char* name_;
  const char* code_;
  int size_;
  const TBuiltInResource* limits_;
  glslang::TShader shader_;
  EShMessages rules_ = EShMsgDefault;
};

/// Empty after an error, which is then in `log`.
Words translate(const SourceText& source, const CompileOptions& options, std::string& log) {
  Shader shader(source.name, source.code, options);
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
  Words module;
  glslang::GlslangToSpv(*program.getIntermediate(shader->getStage()), module, &spirv_options);
  return module;
}

}  // namespace

FrontEndResult compile_glsl(const SourceText& source, const CompileOptions& options) {
  std::string log;
  FrontEndResult result;
  if (options.backend.debug) {
    result.module = translate({to_ascii(source.name), to_ascii(source.code)}, options, log);
    log = from_ascii(log);
  } else {
    result.module = translate(source, options, log);
  }
  result.diagnostics = parse_glslang_log(log, source.name);
  if (result.module.empty() && !has_errors(result.diagnostics)) {
    result.diagnostics.push_back({.file = source.name, .message = "glslang failed and gave no reason"});
  }
  apply_warning_policy(options.warnings, result.diagnostics);
  if (has_errors(result.diagnostics)) {
    result.module.clear();
  } else if (options.backend.debug) {
    result.module = with_original_sources(result.module, source.originals);
  }
  return result;
}

Result<std::string> preprocess_with_glslang(const std::string& text, const CompileOptions& options) {
  const std::string name = "text";
  Shader shader(name, text, options);
  std::string output;
  if (!shader.preprocess(output)) return fail("{}", shader->getInfoLog());
  return output;
}

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("{}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

}  // namespace baker
