// The compiler gets the settings that ShaderMake would give it.
#include "baker/shadermake/project.hpp"

#include <fmt/ranges.h>

#include "compiler/compiler_args.hpp"
#include "compiler/option_table.hpp"
#include "config/shadermake_syntax.hpp"
#include "config/words.hpp"

namespace baker::shadermake {
namespace {

constexpr uint32_t shifted_spaces = 8;
/// dxc's name for Vulkan 1.1 with the SPIR-V that ray tracing needs. Only the rules of Vulkan 1.2 allow that
/// too.
constexpr std::string_view vulkan_with_later_spirv = "1.1spirv1.4";

bool has_16bit_types(std::string_view shader_model) {
  const std::vector<std::string_view> numbers = config::split(shader_model, '_');
  return std::pair(config::parse_count(numbers[0]), config::parse_count(numbers[1])) >=
         std::pair(std::optional(6U), std::optional(2U));
}

std::optional<Target> target_in(std::string_view word) {
  constexpr std::string_view flag = "-fspv-target-env=";
  return word.starts_with(flag) ? parse_name<Target>(target_names, word.substr(flag.size())) : std::nullopt;
}

class ShaderMaker {
 public:
  ShaderMaker(const Call& call, const config::ShaderMakeLine& line, const config::Project& project)
      : call_(call), compile_(call.compile), line_(line), project_(project) {}

  Result<config::Shader> make() && {
    const Path source = from_base(Path(call_.build.source_dir) / line_.source);
    const bool is_slang =
        compile_.slang && !compile_.slang_hlsl && language_of_file(source.string()) != Language::hlsl;
    // The line's macros come first, so the command line's win.
    for (const std::string& text : line_.defines) add_define(text);
    for (const std::string& text : call_.build.defines) add_define(text);
    for (const std::string& folder : call_.build.include_dirs)
      options_.include_dirs.push_back(from_base(folder));
    options_.compiler = compile_.slang ? Compiler::slangc : Compiler::dxc;
    options_.target = Target::dxil;
    options_.is_target_chosen = true;
    if (line_.stage != Stage::lib) set("entry", line_.entry);
    if (const Result<void> done = call_.is_dxil() ? Result<void>() : set_vulkan_options(); !done)
      return failure_of(done);
    set_common_options();
    compile_.slang ? set_slang_options() : set_dxc_options();
    for (const std::string& text : compile_.options) add_raw_options(text);
    for (const std::string& text : call_.is_dxil() ? line_.dxil_options : line_.spirv_options)
      add_raw_options(text);
    if (const std::string objection = objection_to_compiler_args(arguments_); !objection.empty())
      return fail("in the compiler's options: {}", objection);
    set("compiler_args", arguments_);
    return config::Shader{
        .name = fmt::format("{} {{{}}} {{{}}}", line_.source, line_.entry, fmt::join(line_.defines, " ")),
        .source = source,
        .stage = line_.stage,
        .language = is_slang ? Language::slang : Language::hlsl,
        .options = std::move(options_),
        .place = {line_.number}};
  }

 private:
  void set(std::string_view key, OptionValue value) {
    options_.settings.push_back(make_setting(key, std::move(value)));
  }
  void choose(std::string_view key, auto choice) { set(key, static_cast<uint32_t>(choice)); }
  void add_define(std::string_view text) {
    config::OptionChanges{.defines = {config::parse_define(text)}}.apply_to(options_);
  }
  uint32_t optimization() const { return line_.optimization.value_or(compile_.optimization.value_or(3)); }
  const std::string& shader_model() const {
    return line_.shader_model.empty() ? compile_.shader_model : line_.shader_model;
  }

  Path from_base(const Path& path) const {
    const Path base = call_.build.ignores_config_dir ? Path() : Path(call_.build.config).parent();
    return project_.shorten((base / path).without_dots());
  }

  Result<void> set_vulkan_options() {
    const bool has_later_spirv = compile_.vulkan_version == vulkan_with_later_spirv;
    const std::optional<Target> target =
        has_later_spirv ? Target::vulkan1_2
                        : parse_name<Target>(target_names, "vulkan" + compile_.vulkan_version);
    if (!target) return fail("--vulkanVersion takes 1.0 to 1.4, not {}", quote(compile_.vulkan_version));
    options_.target = *target;
    if (has_later_spirv && !compile_.slang)
      arguments_.push_back("-fspv-target-env=vulkan" + compile_.vulkan_version);
    if (!compile_.memory_layout.empty()) {
      const std::optional<BufferLayout> layout =
          parse_name<BufferLayout>(buffer_layout_names, compile_.memory_layout);
      if (!layout)
        return fail("--vulkanMemoryLayout takes dx, gl or scalar, not {}", quote(compile_.memory_layout));
      choose("buffer_layout", *layout);
    }
    NumberedMaps shifts;
    for (uint32_t space = 0; space < shifted_spaces && !compile_.has_no_shifts; ++space) {
      shifts.emplace_back(space, NamedNumbers{{"s", compile_.s_shift.value_or(0)},
                                              {"t", compile_.t_shift.value_or(0)},
                                              {"b", compile_.b_shift.value_or(0)},
                                              {"u", compile_.u_shift.value_or(0)}});
    }
    set("register_shifts_by_space", std::move(shifts));
    return {};
  }

  void set_common_options() {
    set("shader_model", shader_model());
    if (optimization() == 0) choose("optimize", Optimize::none);
    // SPIR-V has our optimizer at any level above 0.
    if (call_.is_dxil() && (optimization() == 1 || optimization() == 2))
      arguments_.push_back(fmt::format("-O{}", optimization()));
    if (compile_.row_major) choose("matrix_layout", MatrixLayout::row_major);
    const bool has_pdb_file = compile_.pdb && call_.is_dxil() && !compile_.slang;
    set("pdb", has_pdb_file);
    set("debug", compile_.embeds_pdb || (compile_.pdb && !has_pdb_file));
  }

  void set_dxc_options() {
    set("hlsl_16bit_types", has_16bit_types(shader_model()));
    if (compile_.hlsl_2021) choose("hlsl_version", HlslVersion::v2021);
    if (!call_.is_dxil()) set("spirv_extensions", compile_.spirv_extensions);
    // Unlike `warnings_as_errors`, dxc's own flag lets the functions that nothing calls be pruned.
    if (compile_.warnings_are_errors) arguments_.emplace_back("-WX");
    if (compile_.all_resources_bound) arguments_.emplace_back("-all_resources_bound");
    if (call_.is_dxil() && compile_.embeds_pdb && !compile_.pdb) arguments_.emplace_back("-Zsb");
    if (call_.is_dxil() && compile_.strips_reflection) arguments_.emplace_back("-Qstrip_reflect");
  }

  void set_slang_options() {
    if (!compile_.row_major) choose("matrix_layout", MatrixLayout::column_major);
    set("warnings_as_errors", compile_.warnings_are_errors);
    if (compile_.slang_hlsl) arguments_.emplace_back("-unscoped-enum");
  }

  /// Macros and include folders go to our preprocessor. The compiler would start a folder at the working
  /// folder.
  void add_raw_options(const std::string& text) {
    const std::vector<std::string> words = config::split_words(text);
    for (size_t at = 0; at < words.size(); ++at) {
      const bool is_define = words[at].starts_with("-D");
      if (const std::optional<Target> target = target_in(words[at]); target && !call_.is_dxil())
        options_.target = *target;
      if (!is_define && !words[at].starts_with("-I")) {
        // dxc also takes a flag after a slash.
        arguments_.push_back(!compile_.slang && words[at].starts_with('/') && words[at].rfind('/') == 0
                                 ? '-' + words[at].substr(1)
                                 : words[at]);
        continue;
      }
      const std::string value =
          words[at].size() > 2 || at + 1 == words.size() ? words[at].substr(2) : words[++at];
      is_define ? add_define(value) : options_.include_dirs.push_back(project_.shorten(value));
    }
  }

  const Call& call_;
  const Call::Compile& compile_;
  const config::ShaderMakeLine& line_;
  const config::Project& project_;
  config::Options options_;
  std::vector<std::string> arguments_;
};

}  // namespace

Result<config::Project> make_project(const Call& call, std::span<const config::ShaderMakeLine> lines) {
  // Messages name files from the manifest's folder, so it has none.
  config::Project project{.manifest = Path(call.build.config).filename(), .root = "."};
  for (const config::ShaderMakeLine& line : lines) {
    Result<config::Shader> shader = ShaderMaker(call, line, project).make();
    if (!shader) return failure_of(shader);
    project.shaders.push_back(std::move(*shader));
  }
  return project;
}

}  // namespace baker::shadermake
