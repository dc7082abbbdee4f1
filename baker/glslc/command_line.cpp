#include "baker/glslc/command_line.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "compiler/option_table.hpp"
#include "config/words.hpp"
#include "support/files.hpp"
#include "support/help_entry.hpp"

namespace baker::glslc {
namespace {

/// Where a flag's value stands.
enum class Form : uint8_t {
  none,
  attached,   ///< `-DX`, `--target-env=X`
  either,     ///< `-oX` or `-o X`; with two dashes, `--cache=X` or `--cache X`
  for_stage,  ///< `-fubo-binding-base [STAGE] X`
};

std::optional<Stage> stage_named(std::string_view name) {
  constexpr std::string_view long_names[] = {"vertex",   "tesscontrol", "tesseval",
                                             "geometry", "fragment",    "compute"};
  const std::optional<Stage> stage = parse_name<Stage>(stage_names, name);
  return stage ? stage : parse_name<Stage>(long_names, name);
}

struct Parser {
  Call call;
  std::span<const std::string> rest;  ///< The arguments that are not parsed yet.
  std::optional<Stage> stage;
  std::optional<Language> language;
  std::string entry;
  std::span<StageBindings> named_stages;  ///< The stages that the current flag applies to.
  std::string_view value;
  std::string problem;  ///< What is wrong with `value`.

  void mode(Mode mode) { call.mode = std::max(call.mode, mode); }
  BackendOptions& backend() { return call.settings.options.backend; }
  FrontEndOptions& front() { return call.settings.options.front; }

  const std::string& take() { return std::exchange(rest, rest.subspan(1)).front(); }

  void take_stage() {
    named_stages = call.settings.bindings;
    if (!rest.empty() && stage_named(rest.front()))
      named_stages = named_stages.subspan(static_cast<size_t>(*stage_named(take())), 1);
  }

  template <class Enum>
  Enum choose(std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, value);
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    problem = fmt::format("expected one of {}", fmt::join(names, ", "));
    return Enum{};
  }

  uint32_t number(std::string_view text, uint32_t min = 0, int base = 10) {
    uint32_t result = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), result, base);
    if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size()) problem = "expected a number";
    if (problem.empty() && result < min) problem = fmt::format("expected at least {}", min);
    return result;
  }

  /// glslc reads numbers as C does, so 0x10 is 16 and 010 is 8.
  uint32_t c_number(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X")) return number(text.substr(2), 0, 16);
    return number(text, 0, text.starts_with('0') ? 8 : 10);
  }

  std::pair<std::string, std::string> split_at_equals() const {
    const size_t equals = std::min(value.find('='), value.size());
    return {std::string(value.substr(0, equals)),
            std::string(value.substr(std::min(equals + 1, value.size())))};
  }

  std::pair<std::string, std::string> assignment() {
    auto sides = split_at_equals();
    if (sides.first.empty() || sides.second.empty()) problem = "expected something on both sides of '='";
    return sides;
  }

  /// glslc pastes the value into a `#define`, so "-D A" as one argument defines A, and "-DA 1" defines it
  /// as 1.
  void define() {
    auto [name, text] = split_at_equals();
    name.erase(0, name.find_first_not_of(' '));
    const size_t blank = name.find(' ');
    if (blank < name.find('(')) {
      if (name.find_first_not_of(' ', blank) != name.npos) text = name.substr(blank + 1) + ' ' + text;
      name.resize(blank);
    }
    call.settings.request.defines.push_back({std::move(name), std::move(text)});
  }

  void mount() {
    auto [prefix, folder] = assignment();
    call.settings.request.mounts.push_back({std::move(prefix), std::move(folder)});
  }

  void constant() {
    auto [id, text] = assignment();
    call.settings.specialization.push_back({number(id), std::move(text)});
  }

  void set_stage() {
    stage = stage_named(value);
    if (!stage) problem = "stage not recognized";
  }

  void set_target() {
    const std::string_view name = value == "vulkan" ? "vulkan1.0" : value == "opengl" ? "opengl4.5" : value;
    const std::optional<Target> target = parse_name<Target>(target_names, name);
    if (!target) problem = "expected vulkan1.0 to vulkan1.4, or opengl4.5";
    call.settings.options.target = target.value_or(Target::vulkan1_0);
  }

  void set_spirv_version() {
    constexpr std::string_view names[] = {"spv1.0", "spv1.1", "spv1.2", "spv1.3",
                                          "spv1.4", "spv1.5", "spv1.6"};
    front().spirv_minor = choose<uint32_t>(names);
  }

  void set_glsl_version() {
    const size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
    const ForcedVersion& forced =
        front().version.emplace(number(value.substr(0, digits)), std::string(value.substr(digits)));
    constexpr uint32_t numbers[] = {100, 110, 120, 130, 140, 150, 300, 310, 320,
                                    330, 400, 410, 420, 430, 440, 450, 460};
    constexpr std::string_view profiles[] = {"", "core", "es", "compatibility"};
    if (std::ranges::count(numbers, forced.number) == 0 || std::ranges::count(profiles, forced.profile) == 0)
      problem = "expected a version and a profile, as in 450, 450core or 310es";
  }

  void set_format() {
    constexpr std::string_view names[] = {"bin", "c", "num"};
    call.format = choose<Format>(names);
  }

  void set_base(uint32_t BindingBases::* kind) {
    for (StageBindings& each : named_stages) each.bases.*kind = c_number(value);
  }

  /// `value` is the first register.
  void bind_registers() {
    const auto has_plain_words = [&](size_t count) {
      return rest.size() >= count && std::ranges::none_of(rest.first(count), [](const std::string& word) {
               return word.starts_with('-');
             });
    };
    if (!has_plain_words(2)) problem = "expected a register, a set and a binding";
    for (std::string name(value); problem.empty(); name = take()) {
      const std::string set = std::to_string(number(take()));
      const std::string binding = std::to_string(number(take()));
      for (StageBindings& each : named_stages)
        each.registers.insert(each.registers.end(), {name, set, binding});
      if (!has_plain_words(3)) break;
    }
  }

  void set_limits(const std::string& text) {
    // These are for GLSL ES 1.00, which has no SPIR-V. `glslangValidator -c` lists them, and glslc ignores
    // them.
    constexpr std::string_view ignored[] = {"nonInductiveForLoops",
                                            "whileLoops",
                                            "doWhileLoops",
                                            "generalUniformIndexing",
                                            "generalAttributeMatrixVectorIndexing",
                                            "generalVaryingIndexing",
                                            "generalSamplerIndexing",
                                            "generalVariableIndexing",
                                            "generalConstantMatrixVectorIndexing"};
    std::istringstream words{std::string(without_bom(text))};
    for (ResourceLimit limit; problem.empty() && words >> limit.name;) {
      if (!(words >> limit.value)) problem = "expected a number after " + limit.name;
      if (std::ranges::count(ignored, limit.name) == 0) front().limits.push_back(limit);
    }
  }

  void read_limits() {
    const Result<std::string> text = read_file(call.limit_files.emplace_back(value));
    if (!text) problem = text.error().message;
    set_limits(text.value_or(""));
  }

  void set_warnings(Warnings policy) {
    if (call.settings.options.warnings != Warnings::hide) call.settings.options.warnings = policy;
  }

  std::string text_for(const Option& option, std::string_view text) {
    if (!option.format.allows(text)) problem = fmt::format("expected {}", option.format.expected);
    return std::string(text);
  }

  /// A list's flag adds to the items that earlier flags gave.
  OptionValue extended_list(const Option& option) {
    std::vector<std::string> items = spell_value(option, call.settings.options);
    for (const std::string_view item :
         option.comma_separated ? config::split(value, ',') : std::vector{value})
      items.push_back(text_for(option, item));
    return items;
  }

  /// From "1:t=200".
  OptionValue numbered_map(const Option& option) {
    const size_t colon = value.find(':'), equals = value.find('=');
    const bool has_form = colon < equals && equals != value.npos;
    const auto name =
        std::ranges::find(option.choices, has_form ? value.substr(colon + 1, equals - colon - 1) : "");
    if (name != option.choices.end())
      return NumberedMaps{{number(value.substr(0, colon)), {{*name, number(value.substr(equals + 1))}}}};
    problem = fmt::format("expected {}", option.value_name);
    return NumberedMaps();
  }

  OptionValue value_for(const Option& option) {
    switch (option.field.kind) {
      case OptionKind::boolean: return option.field.get({}) != OptionValue(true);
      case OptionKind::choice: return choose<uint32_t>(option.choices);
      case OptionKind::number: return number(value);
      case OptionKind::text: return text_for(option, value);
      case OptionKind::numbered_maps: return numbered_map(option);
      default: return extended_list(option);
    }
  }
};

struct Flag {
  std::string_view name;
  Form form;
  std::string_view value_name;
  std::string_view help;
  void (*apply)(Parser&) = nullptr;
  const Option* option = nullptr;  ///< In place of `apply`, for a flag from the option table.
};

using enum Form;

/// The flags that set no compile option, or that have a syntax of their own.
// clang-format off
constexpr Flag own_flags[] = {
    {"-c", none, "",
     "Compile each input to its own .spv file. By default there is one input, and the output is a.spv.",
     [](Parser& p) { p.mode(Mode::compile); }},
    {"-S", none, "", "Write SPIR-V assembly instead of a binary.", [](Parser& p) { p.mode(Mode::assemble); }},
    {"-E", none, "", "Preprocess the inputs, and do not compile them.",
     [](Parser& p) { p.mode(Mode::preprocess); }},
    {"-o", either, "FILE",
     "Write the output to FILE, or to standard output if FILE is -. By default the name depends on -c, -S "
     "and -E.",
     [](Parser& p) { p.call.output = p.value; }},
    {"-D", attached, "NAME[=VALUE]", "Define a macro. The default value is empty.",
     [](Parser& p) { p.define(); }},
    {"-I", either, "FOLDER", "Search FOLDER for included files.",
     [](Parser& p) { p.call.settings.request.include_dirs.emplace_back(p.value); }},
    {"-O", none, "", "Optimize for performance.",
     [](Parser& p) { p.backend().optimize = Optimize::performance; }},
    {"-Os", none, "", "Optimize for size.", [](Parser& p) { p.backend().optimize = Optimize::size; }},
    {"-O0", none, "", "Do not optimize. This is the default.",
     [](Parser& p) { p.backend().optimize = Optimize::none; }},
    {"-w", none, "", "Hide warnings. By default they are printed.",
     [](Parser& p) { p.set_warnings(Warnings::hide); }},
    {"-Werror", none, "", "Treat warnings as errors. By default they are only printed.",
     [](Parser& p) { p.set_warnings(Warnings::as_errors); }},
    {"-x", either, "LANGUAGE",
     "Read the inputs after it as glsl, hlsl, slang, spirv or spvasm. By default the file extension decides.",
     [](Parser& p) { p.language = p.choose<Language>(language_names); }},
    {"-std=", attached, "VERSION",
     "Compile as this GLSL version and profile, such as 450core. By default the source's #version decides.",
     [](Parser& p) { p.set_glsl_version(); }},
    {"-mfmt=", attached, "FORMAT",
     "Write the binary as bin, as c (an initializer list) or as num (a list of numbers). The default is bin.",
     [](Parser& p) { p.set_format(); }},
    {"--target-spv=", attached, "VERSION",
     "Write this version of SPIR-V, from spv1.0 to spv1.6. The default is the latest that the target "
     "accepts.",
     [](Parser& p) { p.set_spirv_version(); }},
    {"--target-env=", attached, "TARGET",
     "Compile for vulkan1.0 to vulkan1.4, or for opengl4.5. The default is vulkan1.0.",
     [](Parser& p) { p.set_target(); }},
    {"-fshader-stage=", attached, "STAGE",
     "Compile the inputs after it as this stage. By default the file extension or #pragma shader_stage "
     "decides.",
     [](Parser& p) { p.set_stage(); }},
    {"-fentry-point=", attached, "NAME",
     "Use this entry point for the inputs after it, unless they are GLSL. The default is main.",
     [](Parser& p) { p.entry = p.value; }},
    {"-fimage-binding-base", for_stage, "[STAGE] N", "Start the bindings of images at N. The default is 0.",
     [](Parser& p) { p.set_base(&BindingBases::image); }},
    {"-fsampler-binding-base", for_stage, "[STAGE] N",
     "Start the bindings of samplers, or of HLSL's s registers, at N. The default is 0.",
     [](Parser& p) { p.set_base(&BindingBases::sampler); }},
    {"-ftexture-binding-base", for_stage, "[STAGE] N",
     "Start the bindings of textures, or of HLSL's t registers, at N. The default is 0.",
     [](Parser& p) { p.set_base(&BindingBases::texture); }},
    {"-fubo-binding-base", for_stage, "[STAGE] N",
     "Start the bindings of uniform buffers, or of HLSL's b registers, at N. The default is 0.",
     [](Parser& p) { p.set_base(&BindingBases::ubo); }},
    {"-fcbuffer-binding-base", for_stage, "[STAGE] N", "This is another name for -fubo-binding-base.",
     [](Parser& p) { p.set_base(&BindingBases::ubo); }},
    {"-fssbo-binding-base", for_stage, "[STAGE] N",
     "Start the bindings of storage buffers at N. The default is 0.",
     [](Parser& p) { p.set_base(&BindingBases::ssbo); }},
    {"-fuav-binding-base", for_stage, "[STAGE] N",
     "Start the bindings of HLSL's u registers at N. The default is 0.",
     [](Parser& p) { p.set_base(&BindingBases::uav); }},
    {"-fresource-set-binding", for_stage, "[STAGE] REGISTER SET BINDING...",
     "Give each of these HLSL registers a descriptor set and a binding.",
     [](Parser& p) { p.bind_registers(); }},
    {"-fmax-id-bound=", attached, "N",
     "Fail if a binary's id bound is greater than N. By default only SPIR-V's own limit holds.",
     [](Parser& p) { p.call.max_id_bound = p.c_number(p.value); }},
    {"-flimit=", attached, "'NAME N...'", "Set these resource limits. --show-limits prints their defaults.",
     [](Parser& p) { p.set_limits(std::string(p.value)); }},
    {"-flimit-file", either, "FILE", "Read resource limits from FILE.", [](Parser& p) { p.read_limits(); }},
    {"--show-limits", none, "", "Print the resource limits and their defaults.",
     [](Parser& p) { p.mode(Mode::show_limits); }},
    {"-M", none, "", "List the dependencies as a rule for Make, and do not compile.",
     [](Parser& p) { p.mode(Mode::list_dependencies); }},
    {"-MM", none, "", "This is another name for -M.", [](Parser& p) { p.mode(Mode::list_dependencies); }},
    {"-MD", none, "", "Compile, and also list the dependencies in OUTPUT.d.",
     [](Parser& p) { p.call.write_depfile = true; }},
    {"-MF", either, "FILE",
     "Write the list of dependencies to FILE. The default is OUTPUT.d with -MD, and the output with -M.",
     [](Parser& p) { p.call.depfile = p.value; }},
    {"-MT", either, "TARGET",
     "Name TARGET as the target of the rule for Make. The default is the compiled file.",
     [](Parser& p) { p.call.depfile_target = p.value; }},
    {"--cache", either, "FILE",
     "Use FILE as the cache. The default is $BAKER_CACHE, or else a file in your cache folder.",
     [](Parser& p) { p.call.cache = p.value; }},
    {"--no-cache", none, "", "Do not read or write the cache, and do not ask the daemon.",
     [](Parser& p) { p.call.no_cache = true; }},
    {"--strict", none, "",
     "Fail if a module cannot be optimized. By default it is written unoptimized, with a warning.",
     [](Parser& p) { p.call.settings.strict = true; }},
    {"--job-timeout", either, "SECONDS",
     "Fail a compile that takes longer than this. The default is 120 seconds.",
     [](Parser& p) { p.call.settings.job_seconds = p.number(p.value, 1); }},
    {"--job-memory", either, "MIB",
     "Fail a compile that needs more memory than this. The default is 4096 MiB.",
     [](Parser& p) { p.call.settings.job_mebibytes = p.number(p.value, 32); }},
    {"--mount", either, "PREFIX=FOLDER", "Search FOLDER for included files whose names start with PREFIX.",
     [](Parser& p) { p.mount(); }},
    {"--constant", either, "ID=VALUE",
     "Bake VALUE into the specialization constant ID. By default the constant stays specializable.",
     [](Parser& p) { p.constant(); }},
    {"--compiler", either, "NAME",
     "Compile with glslang, or with your own dxc, slangc or glslangValidator. The default is slangc for "
     "Slang, and otherwise glslang.",
     [](Parser& p) { p.call.settings.compiler = p.choose<Compiler>(compiler_names); }},
    {"--version", none, "", "Print the versions of baker and its compilers.",
     [](Parser& p) { p.mode(Mode::version); }},
    {"--help", none, "", "Print this text.", [](Parser& p) { p.mode(Mode::help); }},
    {"-h", none, "", "This is another name for --help.", [](Parser& p) { p.mode(Mode::help); }},
};
// clang-format on

/// A build script's unset variable gives these an empty value, which glslc accepts.
constexpr std::string_view may_be_empty[] = {"-I", "-MF", "-MT", "-fentry-point=", "-flimit="};

std::vector<Flag> all_flags() {
  std::vector<Flag> flags(std::begin(own_flags), std::end(own_flags));
  for (const Option& option : option_table()) {
    if (option.flag.empty()) continue;
    const Form form = option.field.kind == OptionKind::boolean ? none : either;
    const std::string_view value_name = form == none ? "" : option.value_name;
    flags.push_back({option.flag, form, value_name, option.help, nullptr, &option});
    if (!option.flag_alias.empty())
      flags.push_back({option.flag_alias, form, value_name, "This is another name for the flag above.",
                       nullptr, &option});
  }
  return flags;
}

/// The part of `word` after the flag's name, if it is that flag.
std::optional<std::string_view> match(const Flag& flag, std::string_view word) {
  if (!word.starts_with(flag.name)) return std::nullopt;
  word.remove_prefix(flag.name.size());
  if (word.empty()) return word;
  if (flag.form == none || flag.form == for_stage) return std::nullopt;
  if (flag.form == attached || !flag.name.starts_with("--")) return word;
  return word.size() > 1 && word.starts_with('=') ? std::optional(word.substr(1)) : std::nullopt;
}

/// Takes one flag, with its value.
Result<void> parse_flag(Parser& parser, std::span<const Flag> flags) {
  const std::string& word = parser.take();
  const auto flag =
      std::ranges::find_if(flags, [&](const Flag& each) { return match(each, word).has_value(); });
  if (flag == flags.end())
    return fail("{}: '{}'", word.starts_with("--") ? "unsupported option" : "unknown argument", word);
  parser.value = *match(*flag, word);
  if (flag->form == for_stage) parser.take_stage();
  const bool takes_next = flag->form >= either && parser.value.empty() && !parser.rest.empty();
  if (takes_next) parser.value = parser.take();
  const bool allows_empty =
      (takes_next || flag->form == attached) && std::ranges::count(may_be_empty, flag->name) != 0;
  if (flag->form != none && parser.value.empty() && !allows_empty)
    return fail("argument to '{}' is missing", flag->name);
  if (flag->option != nullptr) {
    flag->option->field.set(parser.call.settings.options, parser.value_for(*flag->option));
  } else {
    flag->apply(parser);
  }
  if (!parser.problem.empty())
    return fail("invalid value '{}' in '{}': {}", parser.value, word, parser.problem);
  return {};
}

Result<void> check_combination(const Call& call) {
  const bool lists = call.mode == Mode::list_dependencies;
  const bool names_depfile = !call.depfile.empty() || !call.depfile_target.empty();
  if (call.inputs.empty()) return fail("no input files");
  if (call.format && call.mode >= Mode::assemble)
    return fail("-mfmt is for binaries, and cannot go with -S, -E or -M");
  if (call.settings.options.target == Target::dxil && call.mode == Mode::assemble)
    return fail("DXIL cannot be disassembled");
  if (lists && call.write_depfile) return fail("both -M (or -MM) and -MD are specified");
  if (names_depfile && !lists && !call.write_depfile) return fail("-MF and -MT need -M, -MM or -MD");
  if (std::ranges::count(call.inputs, "-", &Input::path) > 1) {
    return fail("specifying standard input \"-\" as input more than once is not allowed");
  }
  if (call.inputs.size() == 1) return {};
  if (call.mode == Mode::link) return fail("linking multiple files is not supported; use -c");
  if (names_depfile) return fail("-MF and -MT take only one input file");
  if (!call.output.empty() && !(call.output == "-" && call.mode >= Mode::preprocess)) {
    return fail("cannot specify -o when generating multiple output files");
  }
  return {};
}

}  // namespace

Result<Call> parse_call(std::span<const std::string> words) {
  const std::vector<Flag> flags = all_flags();
  Parser parser{.rest = words};
  while (!parser.rest.empty() && parser.call.mode < Mode::help) {
    if (const std::string& word = parser.rest.front(); word.size() < 2 || !word.starts_with('-')) {
      parser.call.inputs.push_back(
          {parser.take(), parser.stage, parser.language.value_or(language_of_file(word)), parser.entry});
    } else if (const Result<void> parsed = parse_flag(parser, flags); !parsed) {
      return failure_of(parsed);
    }
  }
  if (parser.call.mode < Mode::help) {
    if (const Result<void> checked = check_combination(parser.call); !checked) return failure_of(checked);
  }
  if (parser.call.mode == Mode::list_dependencies) parser.set_warnings(Warnings::hide);
  resolve_full_debug(parser.call.settings.options);
  return std::move(parser.call);
}

std::string help_text() {
  std::string help =
      "Compiles shaders as glslc does, with a cache.\n\nUsage: baker glslc [OPTIONS] "
      "FILE...\n\nOptions:\n";
  for (const Flag& flag : all_flags()) {
    const std::string usage =
        fmt::format("{}{}{}", flag.name, flag.form >= either ? " " : "", flag.value_name);
    help += help_entry(usage, flag.help, 34);
  }
  return help;
}

}  // namespace baker::glslc
