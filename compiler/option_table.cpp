#include "compiler/option_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "compiler/compiler_args.hpp"
#include "compiler/option_field.hpp"
#include "compiler/translate/formats.hpp"

namespace baker {
namespace {

bool is_function_name(std::string_view text) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, is_allowed);
}

bool is_shader_model(std::string_view text) {
  return text.size() >= 3 && (text.starts_with("6.") || text.starts_with("6_")) &&
         text.find_first_not_of("0123456789", 2) == text.npos;
}

bool is_slot(std::string_view text) {
  return !text.empty() && text.size() <= 6 && text.find_first_not_of("0123456789") == text.npos;
}

bool is_named_slot(std::string_view text) {
  const size_t equals = text.find('=');
  return equals != text.npos && is_function_name(text.substr(0, equals)) && is_slot(text.substr(equals + 1));
}

constexpr OptionField warnings_as_errors = {
    OptionKind::boolean,
    [](const CompileOptions& options) -> OptionValue { return options.warnings == Warnings::as_errors; },
    [](CompileOptions& options, const OptionValue& value) {
      options.warnings = std::get<bool>(value) ? Warnings::as_errors : Warnings::show;
    }};

constexpr std::string_view debug_choices[] = {"full"};

/// The value is true, false, or the position of "full" in the choices.
constexpr OptionField debug_level = {OptionKind::boolean,
                                     [](const CompileOptions& options) {
                                       return options.front.full_debug ? OptionValue(uint32_t{0})
                                                                       : OptionValue(options.backend.debug);
                                     },
                                     [](CompileOptions& options, const OptionValue& value) {
                                       options.front.full_debug = !std::holds_alternative<bool>(value);
                                       options.backend.debug = value != OptionValue(false);
                                     }};

/// The position of each is its minor version.
constexpr std::string_view spirv_version_names[] = {"1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"};
constexpr OptionField spirv_version_choice = {OptionKind::choice, field<&FrontEndOptions::spirv_minor>.get,
                                              field<&FrontEndOptions::spirv_minor>.set};

constexpr std::string_view register_kinds[] = {"b", "t", "s", "u"};

constexpr OptionField register_shifts = {
    OptionKind::named_numbers,
    [](const CompileOptions& options) -> OptionValue {
      const BindingBases& bases = options.front.bases;
      return NamedNumbers{{"b", bases.ubo}, {"t", bases.texture}, {"s", bases.sampler}, {"u", bases.uav}};
    },
    [](CompileOptions& options, const OptionValue& value) {
      BindingBases& bases = options.front.bases;
      for (const auto& [kind, shift] : std::get<NamedNumbers>(value)) {
        if (kind == "b") bases.ubo = shift;
        if (kind == "t") bases.texture = shift;
        if (kind == "s") bases.sampler = shift;
        if (kind == "u") bases.uav = shift;
      }
    }};

constexpr OptionField space_shifts = {OptionKind::numbered_maps,
                                      [](const CompileOptions& options) -> OptionValue {
                                        NumberedMaps spaces;
                                        for (const auto& [space, kind, shift] : options.front.space_shifts) {
                                          if (spaces.empty() || spaces.back().first != space)
                                            spaces.emplace_back(space, NamedNumbers());
                                          spaces.back().second.emplace_back(
                                              *std::ranges::find(register_kinds, std::string_view(&kind, 1)),
                                              shift);
                                        }
                                        return spaces;
                                      },
                                      [](CompileOptions& options, const OptionValue& value) {
                                        std::vector<SpaceShift>& shifts = options.front.space_shifts;
                                        for (const auto& [space, kinds] : std::get<NumberedMaps>(value)) {
                                          for (const auto& [kind, shift] : kinds) {
                                            const SpaceShift added{space, kind[0], shift};
                                            std::erase_if(shifts, [&](const SpaceShift& each) {
                                              return each.space == added.space && each.kind == added.kind;
                                            });
                                            shifts.push_back(added);
                                          }
                                        }
                                        std::ranges::sort(shifts);
                                      }};

using enum OptionScope;

constexpr Option table[] = {
    {.key = "optimize",
     .help = "Optimize for performance, for size, or not at all. The default is performance.",
     .field = field<&BackendOptions::optimize>,
     .choices = optimize_names,
     .noun = "optimization goal"},
    {.key = "debug",
     .help = "With true, keep names, lines and source text. With full, also keep scopes and variables for a "
             "debugger such as RenderDoc, and do not optimize. The default is false.",
     .field = debug_level,
     .choices = debug_choices},
    {.flag = "-g",
     .help = "Keep names, lines and source text. By default optimizing removes them.",
     .field = field<&BackendOptions::debug>},
    {.flag = "-gVS",
     .help = "Do as -g does, keep scopes and variables for a debugger such as RenderDoc, and ignore -O and "
             "-Os. By default there are no scopes or variables.",
     .field = field<&FrontEndOptions::full_debug>},
    {.key = "spirv_version",
     .help = "Write this version of SPIR-V. The default is the latest that the target accepts without an "
             "extension.",
     .field = spirv_version_choice,
     .choices = spirv_version_names,
     .noun = "SPIR-V version"},
    {.key = "keep_names",
     .flag = "--keep-names",
     .help = "With interface, keep the names of resources, inputs and outputs in optimized SPIR-V. The "
             "default is none.",
     .field = field<&BackendOptions::keep_names>,
     .choices = keep_names_names,
     .noun = "choice of names",
     .value_name = "none|interface"},
    {.key = "auto_bind",
     .flag = "-fauto-bind-uniforms",
     .help = "Give bindings to resources that have none. This is off by default.",
     .field = field<&CompileOptions::auto_bind>},
    {.key = "auto_locations",
     .flag = "-fauto-map-locations",
     .help = "Give locations to inputs and outputs that have none. This is off by default.",
     .field = field<&CompileOptions::auto_locations>},
    {.key = "fast_math",
     .flag = "--fast-math",
     .help = "Allow rewrites that regroup floating-point operations. By default their grouping is kept.",
     .field = field<&BackendOptions::fast_math>},
    {.key = "preserve_bindings",
     .flag = "-fpreserve-bindings",
     .help = "Keep unused resources when optimizing. By default they are removed.",
     .field = field<&BackendOptions::preserve_bindings>},
    {.key = "warnings_as_errors",
     .help = "Fail a permutation that has a warning. By default a warning is only printed.",
     .field = warnings_as_errors},
    {.key = "invert_y",
     .flag = "-finvert-y",
     .help = "In HLSL and Slang, negate the y of the position. By default it is written as it is.",
     .field = field<&FrontEndOptions::invert_y>,
     .scope = not_glsl},
    {.key = "hlsl_16bit_types",
     .flag = "-fhlsl-16bit-types",
     .help = "Allow 16-bit types in HLSL. By default half has 32 bits.",
     .field = field<&FrontEndOptions::hlsl_16bit_types>,
     .scope = not_glsl},
    {.key = "shader_model",
     .flag = "--shader-model",
     .help = "Have dxc and slangc compile for this shader model. The default is the lowest that the stage "
             "allows.",
     .field = field<&FrontEndOptions::shader_model>,
     .scope = not_glsl,
     .format = {is_shader_model, "a shader model such as 6.2"},
     .value_name = "6.N",
     .example = R"("6.2")"},
    {.key = "register_shifts",
     .help = "For each kind of HLSL register, add this to its number to give its binding. The default is 0.",
     .field = register_shifts,
     .scope = not_glsl,
     .choices = register_kinds,
     .noun = "kind of register",
     .example = R"({"t": 100, "s": 200})"},
    {.key = "register_shifts_by_space",
     .flag = "--register-shift",
     .help = "For one kind of HLSL register in one space, add this to its number to give its binding. By "
             "default all spaces have the same shifts.",
     .field = space_shifts,
     .scope = not_glsl,
     .choices = register_kinds,
     .noun = "kind of register",
     .value_name = "SPACE:KIND=N",
     .example = R"({"0": {"t": 100}, "1": {"t": 200}})"},
    {.key = "matrix_layout",
     .flag = "--matrix-layout",
     .help = "In HLSL and Slang, store a matrix as row_major or column_major unless its declaration says "
             "otherwise. The default is the compiler's own.",
     .field = field<&FrontEndOptions::matrix_layout>,
     .scope = not_glsl,
     .choices = matrix_layout_names,
     .noun = "matrix layout",
     .value_name = "LAYOUT"},
    {.key = "buffer_layout",
     .flag = "--buffer-layout",
     .help = "Have dxc and slangc lay out the buffers in SPIR-V by these rules. The default is the "
             "compiler's own.",
     .field = field<&FrontEndOptions::buffer_layout>,
     .scope = dxc_and_slangc,
     .choices = buffer_layout_names,
     .noun = "buffer layout",
     .value_name = "gl|dx|scalar"},
    {.key = "hlsl_version",
     .flag = "--hlsl-version",
     .help = "Have dxc read this version of HLSL. The default is dxc's own.",
     .field = field<&FrontEndOptions::hlsl_version>,
     .scope = dxc_and_slangc,
     .choices = hlsl_version_names,
     .noun = "HLSL version",
     .value_name = "YEAR"},
    {.key = "spirv_extensions",
     .flag = "--spirv-extension",
     .help = "Let dxc use only these SPIR-V extensions, where KHR stands for all of Khronos's. By default "
             "dxc chooses.",
     .field = field<&FrontEndOptions::spirv_extensions>,
     .scope = dxc_and_slangc,
     .format = {is_function_name, "an extension such as SPV_KHR_ray_query"},
     .value_name = "A,B",
     .comma_separated = true,
     .example = R"(["KHR", "SPV_EXT_descriptor_indexing"])"},
    {.key = "pdb",
     .flag = "--pdb",
     .help = "Have dxc write the debug information of DXIL to a PDB file. By default there is no PDB.",
     .field = field<&FrontEndOptions::pdb>,
     .scope = not_glsl},
    {.key = "slang_capabilities",
     .flag = "--slang-capability",
     .help = "Let slangc assume that the device has these capabilities. By default none is named.",
     .field = field<&FrontEndOptions::slang_capabilities>,
     .scope = not_glsl,
     .format = {is_function_name, "a capability such as spvRayQueryKHR"},
     .value_name = "A,B",
     .comma_separated = true,
     .example = R"(["spvRayQueryKHR"])"},
    {.key = "compiler_args",
     .flag = "--compiler-arg",
     .help = "Pass more arguments to dxc or slangc, one word each. They may not name a file or a program.",
     .field = field<&FrontEndOptions::compiler_args>,
     .scope = dxc_and_slangc,
     .format = {.objection_to = objection_to_compiler_args},
     .value_name = "WORD",
     .example = R"(["-all_resources_bound"])"},
    {.key = "entry",
     .flag = "--entry",
     .help = "Give the entry point this name in the binary. The default is main.",
     .field = field<&CompileOptions::entry>,
     .format = {is_function_name, "the name of a function, such as main"},
     .value_name = "NAME",
     .example = R"("main")"},
    {.key = "lower",
     .flag = "--lower",
     .help = "Apply these rewrites for devices that lack a feature, or every rewrite with all. By default "
             "none is applied.",
     .field = field<&BackendOptions::lower>,
     .noun = "lowering",
     .value_name = "A,B",
     .comma_separated = true,
     .example = R"(["all"])"},
    {.key = "format",
     .help = "Write and serve the code in this format. The default is spirv.",
     .field = field<&CompileOptions::format>,
     .choices = format_names},
    {.key = "format_version",
     .help = "Write this version of the format, which a backend calls version or shader_model. Each format "
             "has its own default.",
     .field = field<&TranslateOptions::version>,
     .example = R"("310")"},
    {.key = "platform",
     .help = "Write Metal for this platform. The default is macos.",
     .field = field<&TranslateOptions::platform>,
     .choices = apple_platform_names},
    {.key = "flip_y",
     .help = "In a translation, negate the y of the position. By default it is written as it is.",
     .field = field<&TranslateOptions::flip_y>},
    {.key = "set_slots",
     .help = "In a translation, give binding 0 of each descriptor set these slots. By default baker assigns "
             "the slots.",
     .field = field<&TranslateOptions::set_slots>,
     .format = {is_slot, "the number of a slot"},
     .example = "[0, 4, 10]"},
    {.key = "slots",
     .help = "In a translation, give these slots to the resources with these names. By default baker assigns "
             "the slots.",
     .field = field<&TranslateOptions::slots>,
     .format = {is_named_slot, "NAME=SLOT, such as shadow_maps=8"},
     .example = R"(["shadow_maps=8"])"},
    {.key = "push_constant_slot",
     .help = "In a translation, give this slot to the buffer that holds the push constants. By default baker "
             "assigns it.",
     .field = field<&TranslateOptions::push_constant_slot>,
     .example = "7"},
    {.key = "gl_clip_depth",
     .help = "Assume this range of z in OpenGL's clip space. The default is minus_one_to_one.",
     .field = field<&TranslateOptions::gl_clip_depth>,
     .choices = clip_depth_names,
     .noun = "range of depth"},
    {.key = "gl_push_constants",
     .help = "Translate push constants to this form in GLSL and GLSL ES. The default is uniforms.",
     .field = field<&TranslateOptions::gl_push_constants>,
     .choices = gl_push_constants_names,
     .noun = "form of push constants"},
    {.key = "gl_uniform_names",
     .help = "With per_stage, end the name of each uniform and block with its stage in GLSL and GLSL ES. The "
             "default is source.",
     .field = field<&TranslateOptions::gl_uniform_names>,
     .choices = gl_uniform_names_names,
     .noun = "choice of names"},
    {.key = "gl_extensions",
     .help = "Let translated GLSL and GLSL ES require these extensions. By default the list is empty.",
     .field = field<&TranslateOptions::gl_extensions>,
     .format = {is_function_name, "an extension such as GL_EXT_clip_cull_distance"},
     .example = R"(["GL_EXT_clip_cull_distance"])"},
    {.key = "d3d_storage_as_uav",
     .help = "In translated HLSL, make read-only storage buffers UAVs too. By default they are SRVs.",
     .field = field<&TranslateOptions::d3d_storage_as_uav>},
    {.key = "d3d_pad_varyings",
     .help = "In translated HLSL, give each location a register of its own. The default is true.",
     .field = field<&TranslateOptions::d3d_pad_varyings>},
    {.key = "front_end",
     .flag = "--front-end",
     .help = "Compile GLSL with this front end. The default is auto, which uses baker's own and falls back "
             "to glslang.",
     .field = field<&CompileOptions::front_end>,
     .choices = front_end_names,
     .noun = "front end",
     .value_name = "auto|native|glslang"},

    {.flag = "-fhlsl-iomap",
     .help =
         "Tell resources apart by HLSL's kinds of register when assigning bindings. This is off by default.",
     .field = field<&FrontEndOptions::hlsl_iomap>},
    {.flag = "-fhlsl-offsets",
     .help = "Pack blocks by HLSL's rules, in GLSL too. By default GLSL uses its own rules.",
     .field = field<&FrontEndOptions::hlsl_offsets>,
     .scope = builtin_glslang},
    {.flag = "-fhlsl-functionality1",
     .flag_alias = "-fhlsl_functionality1",
     .help = "Keep HLSL's semantics and counter buffers as decorations. By default they are not recorded.",
     .field = field<&FrontEndOptions::hlsl_functionality1>,
     .scope = builtin_glslang},
    {.flag = "-fauto-combined-image-sampler",
     .help = "Make each texture a combined image sampler, and remove the samplers. By default they stay "
             "separate.",
     .field = field<&FrontEndOptions::combine_samplers>,
     .scope = builtin_glslang},
    {.flag = "-fnan-clamp",
     .help = "Have min, max and clamp return the number when the other operand is a NaN. By default that "
             "result is undefined.",
     .field = field<&FrontEndOptions::nan_clamp>,
     .scope = builtin_glslang},
    {.flag = "--skip-pass",
     .help = "Skip these optimizer passes. By default all of them run.",
     .field = field<&BackendOptions::skip_passes>,
     .value_name = "A,B",
     .comma_separated = true},
    {.flag = "--pass-limit",
     .help = "Stop optimizing after N passes. By default there is no limit.",
     .field = field<&BackendOptions::pass_limit>,
     .value_name = "N"},
    {.flag = "--skip-validation",
     .help = "Do not validate the binary. By default it is validated.",
     .field = field<&BackendOptions::validate>},
};

}  // namespace

std::span<const Option> option_table() { return table; }

bool needs_builtin_glslang(const CompileOptions& options) {
  const FrontEndOptions& front = options.front;
  return front.version || !front.register_bindings.empty() || !front.limits.empty() ||
         front.bases.image != 0 || front.bases.ssbo != 0 ||
         std::ranges::any_of(table, [&](const Option& option) {
           return option.scope == builtin_glslang && is_set(option, options);
         });
}

std::string conflict_in(const CompileOptions& options) {
  const std::string_view conflict = conflict_between(options.language, options.compiler, options.target);
  if (!conflict.empty() || is_spirv(options.language)) return std::string(conflict);
  const FrontEndOptions& front = options.front;
  if (options.compiler == Compiler::glslang || options.compiler == Compiler::glslang_validator) {
    if (options.stage == Stage::lib) return "only dxc and slangc compile a library";
    for (const Option& option : table) {
      if (option.scope == dxc_and_slangc && is_set(option, options))
        return fmt::format("{} is for dxc and slangc, and the compiler is {}", option.key,
                           name_of(options.compiler));
    }
  }
  if (options.compiler == Compiler::glslang_validator && (front.matrix_layout || !front.space_shifts.empty()))
    return "glslangValidator takes neither matrix_layout nor register_shifts_by_space";
  if (options.compiler == Compiler::slangc && options.target == Target::dxil && front.pdb)
    return "only dxc writes a PDB; `debug` has slangc embed the same information";
  if (options.compiler == Compiler::dxc && options.target != Target::dxil &&
      (front.spirv_minor == 1U || front.spirv_minor == 2U))
    return fmt::format("dxc cannot write SPIR-V 1.{}; choose 1.0, or 1.3 or later", *front.spirv_minor);
  const OptionValue for_all_spaces = register_shifts.get(options);
  for (const auto& [kind, shift] : std::get<NamedNumbers>(for_all_spaces)) {
    if (options.compiler == Compiler::dxc && shift != 0 &&
        std::ranges::count(front.space_shifts, kind[0], &SpaceShift::kind) != 0)
      return fmt::format(
          "dxc shifts '{}' registers either in all spaces or space by space, so list every space under "
          "register_shifts_by_space",
          kind);
  }
  return objection_to_compiler_args(front.compiler_args);
}

std::vector<std::string> spell_value(const Option& option, const CompileOptions& options) {
  const OptionValue value = option.field.get(options);
  if (std::holds_alternative<std::monostate>(value)) return {};
  switch (option.field.kind) {
    case OptionKind::boolean:
      if (std::holds_alternative<bool>(value)) return {fmt::to_string(std::get<bool>(value))};
      [[fallthrough]];
    case OptionKind::choice: return {std::string(option.choices[std::get<uint32_t>(value)])};
    case OptionKind::number: return {fmt::to_string(std::get<uint32_t>(value))};
    case OptionKind::text: {
      const auto& text = std::get<std::string>(value);
      return text.empty() ? std::vector<std::string>() : std::vector{text};
    }
    case OptionKind::list: return std::get<std::vector<std::string>>(value);
    case OptionKind::named_numbers: {
      std::vector<std::string> members;
      for (const auto& [name, number] : std::get<NamedNumbers>(value))
        members.push_back(fmt::format("{}: {}", name, number));
      return {fmt::format("{{{}}}", fmt::join(members, ", "))};
    }
    case OptionKind::numbered_maps: {
      std::vector<std::string> items;
      for (const auto& [key, members] : std::get<NumberedMaps>(value)) {
        for (const auto& [name, number] : members)
          items.push_back(fmt::format("{}:{}={}", key, name, number));
      }
      return items;
    }
  }
  std::unreachable();
}

OptionSetting make_setting(std::string_view key, OptionValue value) {
  return {static_cast<uint32_t>(std::ranges::find(table, key, &Option::key) - table), std::move(value)};
}

void resolve_full_debug(CompileOptions& options) {
  if (!options.front.full_debug) return;
  options.backend.debug = true;
  options.backend.optimize = Optimize::none;
  constexpr FormatId assembly = format_id(spirv_assembly_format);
  const bool is_translated = options.format != FormatId::spirv && options.format != assembly;
  if (is_translated || options.target == Target::dxil || options.target == Target::opengl4_5)
    options.front.full_debug = false;
}

void apply_settings(std::span<const OptionSetting> settings, CompileOptions& options) {
  for (const auto& [id, value] : settings) {
    const Option& option = table[id];
    const bool is_for_glsl = option.scope != not_glsl && option.scope != dxc_and_slangc;
    if (is_for_glsl || options.language != Language::glsl) option.field.set(options, value);
  }
  resolve_full_debug(options);
}

}  // namespace baker
