// For SPIR-V, the external compiler is asked at most to legalize, since our optimizer runs afterwards.
#include "compiler/frontend/external_arguments.hpp"

#include <algorithm>

#include "compiler/spirv_version.hpp"
#include "support/path.hpp"

namespace baker {
namespace {

// In the order of Stage.
constexpr std::string_view dxc_profiles[] = {"vs",  "hs",  "ds",  "gs",  "ps",  "cs",  "as", "ms",
                                             "lib", "lib", "lib", "lib", "lib", "lib", "lib"};
constexpr std::string_view slang_stages[] = {
    "vertex", "hull",          "domain",       "geometry", "fragment",   "compute", "amplification",
    "mesh",   "raygeneration", "intersection", "anyhit",   "closesthit", "miss",    "callable"};

/// The profile is there only to choose the version of SPIR-V, and the validator judges the result. So slangc
/// is not to warn that the shader needs a capability which the profile lacks, nor that the version is old.
constexpr const char* warnings_of_profile = "41012,50011";

/// So that no path is taken for a flag.
std::string as_argument(const std::string& path) { return Path(path).is_absolute() ? path : "./" + path; }

/// At -O0, dxc skips the pass without which the code of `EvaluateAttribute*` is invalid.
const char* lowest_valid_level(const SourceText& source) {
  const auto evaluates = [](std::string_view text) { return text.contains("EvaluateAttribute"); };
  return std::ranges::any_of(source.tokens.spellings, evaluates) ||
                 std::ranges::any_of(source.external->files, evaluates, &OriginalFile::text)
             ? "-O1"
             : "-O0";
}

class CommandLine {
 public:
  CommandLine(const SourceText& source, const CompileOptions& options) : source_(source), options_(options) {}

  std::vector<std::string> for_dxc(const std::string& output, const ExternalTask& task) && {
    const FrontEndOptions& front = options_.front;
    add("-T", fmt::format("{}_{}", dxc_profile_of(options_.stage), shader_model_of(options_)));
    add_if(!is_in_library(options_.stage), "-E", options_.entry);
    add_if(front.hlsl_16bit_types, "-enable-16bit-types");
    if (front.hlsl_version) add("-HV", name_of(*front.hlsl_version));
    if (front.matrix_layout) add(front.matrix_layout == MatrixLayout::row_major ? "-Zpr" : "-Zpc");
    add_if(options_.backend.debug, "-Zi");
    if (options_.target == Target::dxil) {
      add(options_.backend.optimize == Optimize::none ? "-Od" : "-O3");
      add_if(options_.backend.debug, "-Qembed_debug");
      add_if(front.pdb && !options_.backend.debug, "-Zi");
      // The binary holds its PDB's name. -Zsb makes that a hash of the compiled code and not of the source,
      // so an edit to a comment does not change the binary.
      add_if(front.pdb, "-Zsb", "-Fd", std::string(pdb_folder) + '/');
      add_if(!task.only_export.empty(), "-exports", task.only_export);
    } else {
      add("-spirv", lowest_valid_level(source_), fmt::format("-fspv-target-env={}", dxc_environment()));
      // dxc's validator rejects the columns that dxc gives to macros. Ours runs once they are repaired.
      add_if(front.full_debug, "-fspv-debug=vulkan-with-source", "-Vd");
      add_if(front.full_debug && !front.spirv_extensions.empty(),
             "-fspv-extension=SPV_KHR_non_semantic_info");
      add_if(task.product == ExternalTask::Product::unlegalized_spirv, "-fcgl", "-Vd");
      add_if(options_.backend.preserve_bindings, "-fspv-preserve-bindings");
      for (const std::string& name : front.spirv_extensions) add("-fspv-extension=" + name);
      add_vulkan_flags();
    }
    add_compiler_args();
    if (task.product != ExternalTask::Product::preprocessed_text) return finish("-Fo", output);
    add("-P");
    return finish("-Fi", output);
  }

  std::vector<std::string> for_slangc(const std::string& output) && {
    const FrontEndOptions& front = options_.front;
    add("-lang", name_of(options_.language), main_file());
    if (options_.stage != Stage::lib) add("-entry", options_.entry, "-stage", slang_stages[stage()]);
    add_if(options_.backend.debug, "-g");
    if (front.matrix_layout)
      add(front.matrix_layout == MatrixLayout::row_major ? "-matrix-layout-row-major"
                                                         : "-matrix-layout-column-major");
    if (options_.target == Target::dxil) {
      add("-target", "dxil", "-profile",
          (options_.stage == Stage::lib ? "lib_" : "sm_") + shader_model_of(options_),
          options_.backend.optimize == Optimize::none ? "-O0" : "-O3");
    } else {
      add("-target", "spirv", "-profile", fmt::format("spirv_1_{}", spirv_minor_of(options_)), "-O0",
          "-fvk-use-entrypoint-name");
      add_if(options_.backend.preserve_bindings, "-preserve-params");
      add_vulkan_flags();
    }
    for (const std::string& name : front.slang_capabilities) add("-capability", name);
    add("-warnings-disable", warnings_of_profile);
    add_compiler_args();
    add_preprocessor_flags();
    add_if(!output.empty(), "-o", output, "-depfile", (Path(output).parent() / dependency_file).string());
    return std::move(words_);
  }

  std::vector<std::string> for_glslang_validator(const std::string& output) && {
    const bool is_hlsl = options_.language == Language::hlsl;
    add("--target-env", options_.target == Target::opengl4_5 ? "opengl" : vulkan_name(), "-S",
        name_of(options_.stage), "-Od");
    if (const std::optional<uint32_t> minor = options_.front.spirv_minor)
      add("--target-env", fmt::format("spirv1.{}", *minor));
    add_if(is_hlsl, "-D", "--hlsl-iomap");
    add_if(is_hlsl || options_.entry != "main", "-e", options_.entry);
    add_if(!is_hlsl && options_.entry != "main", "--source-entrypoint", "main");
    add_if(options_.front.hlsl_16bit_types, "--hlsl-enable-16bit-types");
    add_if(options_.backend.debug, options_.front.full_debug ? "-gVS" : "-g");
    add_if(options_.auto_bind, "--auto-map-bindings");
    add_if(options_.auto_locations, "--auto-map-locations");
    add_if(options_.front.invert_y, "--invert-y");
    const BindingBases& bases = options_.front.bases;
    for (const auto& [flag, base] : {std::pair("--shift-UBO-binding", bases.ubo),
                                     {"--shift-texture-binding", bases.texture},
                                     {"--shift-sampler-binding", bases.sampler},
                                     {"--shift-uav-binding", bases.uav}}) {
      add_if(base != 0, flag, std::to_string(base));
    }
    return finish("-o", output);
  }

 private:
  void add(const auto&... words) { (words_.emplace_back(words), ...); }
  void add_if(bool condition, const auto&... words) {
    if (condition) add(words...);
  }

  size_t stage() const { return static_cast<size_t>(options_.stage); }
  std::string main_file() const {
    return as_argument(source_.is_preprocessed() ? preprocessed_file : source_.name);
  }
  /// Vulkan 1.4 takes the same SPIR-V as 1.3, which older releases know.
  std::string_view vulkan_name() const { return name_of(std::min(options_.target, Target::vulkan1_3)); }
  /// dxc has no flag for the version of SPIR-V, but an environment for each version that it can write.
  std::string_view dxc_environment() const {
    const std::optional<uint32_t> minor = options_.front.spirv_minor;
    if (!minor) return vulkan_name();
    return *minor == 4 ? "vulkan1.1spirv1.4" : name_of(first_vulkan_with(*minor));
  }

  /// The flags that dxc and slangc have in common.
  void add_vulkan_flags() {
    const BindingBases& bases = options_.front.bases;
    for (const auto& [kind, base] :
         {std::pair('b', bases.ubo), {'t', bases.texture}, {'s', bases.sampler}, {'u', bases.uav}}) {
      add_if(base != 0, fmt::format("-fvk-{}-shift", kind), std::to_string(base), "all");
    }
    for (const auto& [space, kind, shift] : options_.front.space_shifts)
      add(fmt::format("-fvk-{}-shift", kind), std::to_string(shift), std::to_string(space));
    if (const std::optional<BufferLayout> layout = options_.front.buffer_layout)
      add(fmt::format("-fvk-use-{}-layout", name_of(*layout)));
    // dxc refuses -fvk-invert-y in a stage that cannot write SV_Position, such as a pixel shader.
    constexpr Stage with_position[] = {Stage::vert, Stage::tese, Stage::geom, Stage::mesh, Stage::lib};
    add_if(options_.front.invert_y && std::ranges::count(with_position, options_.stage) != 0,
           "-fvk-invert-y");
  }

  void add_compiler_args() {
    for (const std::string& word : options_.front.compiler_args) add(word);
  }

  void add_preprocessor_flags() {
    for (const std::string& folder : source_.external->include_dirs) add("-I" + as_argument(folder));
    for (const std::string& define : source_.external->defines) add("-D" + define);
  }

  std::vector<std::string> finish(const char* output_flag, const std::string& output) {
    add_preprocessor_flags();
    add_if(!output.empty(), output_flag, output);
    add(main_file());
    return std::move(words_);
  }

  const SourceText& source_;
  const CompileOptions& options_;
  std::vector<std::string> words_;
};

}  // namespace

std::string_view dxc_profile_of(Stage stage) { return dxc_profiles[static_cast<size_t>(stage)]; }

std::string shader_model_of(const CompileOptions& options) {
  std::string model = options.front.shader_model;
  std::ranges::replace(model, '.', '_');
  if (!model.empty()) return model;
  if (is_in_library(options.stage)) return "6_3";
  if (options.stage >= Stage::task) return "6_5";
  return options.front.hlsl_16bit_types ? "6_2" : "6_0";
}

std::vector<std::string> external_arguments(const SourceText& source, const CompileOptions& options,
                                            const std::string& output, const ExternalTask& task) {
  CommandLine line(source, options);
  if (options.compiler == Compiler::dxc) return std::move(line).for_dxc(output, task);
  if (options.compiler == Compiler::slangc) return std::move(line).for_slangc(output);
  return std::move(line).for_glslang_validator(output);
}

}  // namespace baker
