#include "baker/cli/glslc_arguments.hpp"

#include <algorithm>
#include <charconv>

#include "config/words.hpp"

namespace baker::cli {
namespace {

/// Where a flag's value stands.
enum class Form : uint8_t {
  none,
  attached,  ///< `-DX`, `--target-env=X`
  either,    ///< `-oX` or `-o X`; with two dashes, `--cache=X` or `--cache X`
};

struct Parser {
  GlslcCall call;
  std::optional<Stage> stage;
  bool language_given = false;
  std::string_view value;
  std::string problem;  ///< What is wrong with `value`.

  void mode(GlslcMode mode) { call.mode = std::max(call.mode, mode); }
  BackendOptions& backend() { return call.options.backend; }

  uint32_t number(std::string_view text) {
    uint32_t result = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), result);
    if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size()) problem = "expected a number";
    return result;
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

  void define() {
    auto [name, text] = split_at_equals();
    call.request.defines.push_back({std::move(name), std::move(text)});
  }

  void mount() {
    auto [prefix, folder] = assignment();
    call.request.mounts.push_back({std::move(prefix), std::move(folder)});
  }

  void constant() {
    auto [id, text] = assignment();
    call.variant.push_back({number(id), std::move(text)});
  }

  void set_stage() {
    constexpr std::string_view long_names[] = {"vertex",   "tesscontrol", "tesseval",
                                               "geometry", "fragment",    "compute"};
    stage = parse_name<Stage>(stage_names, value);
    if (!stage) stage = parse_name<Stage>(long_names, value);
    if (!stage) problem = "stage not recognized";
  }

  void set_target() {
    const std::string_view name = value == "vulkan" ? "vulkan1.0" : value == "opengl" ? "opengl4.5" : value;
    const std::optional<Target> target = parse_name<Target>(target_names, name);
    if (!target) problem = "expected vulkan1.0 to vulkan1.4, or opengl4.5";
    call.options.target = target.value_or(Target::vulkan1_0);
  }

  void set_entry() {
    call.options.entry = value;
    if (!config::is_identifier(value)) problem = "expected the name of a function, such as main";
  }

  void set_language() {
    language_given = true;
    if (value != "glsl") problem = "only glsl is supported";
  }

  void set_warnings(Warnings policy) {
    if (call.options.warnings != Warnings::hide) call.options.warnings = policy;
  }

  void add_names(std::vector<std::string>& names, std::span<const std::string_view> known, bool allow_all) {
    for (size_t start = 0, end = 0; start <= value.size(); start = end + 1) {
      end = std::min(value.find(',', start), value.size());
      const std::string& name = names.emplace_back(value.substr(start, end - start));
      const bool is_known = std::ranges::find(known, name) != known.end() || (allow_all && name == "all");
      if (!is_known) problem = fmt::format("there is no '{}'", name);
    }
  }
};

struct Flag {
  std::string_view name;
  Form form;
  std::string_view value_name;
  std::string_view help;
  void (*apply)(Parser&);
};

using enum Form;

// clang-format off
constexpr Flag flags[] = {
    {"-c", none, "", "Compile each input to its own .spv file", [](Parser& p) { p.mode(GlslcMode::compile); }},
    {"-S", none, "", "Write SPIR-V assembly", [](Parser& p) { p.mode(GlslcMode::assemble); }},
    {"-E", none, "", "Only preprocess", [](Parser& p) { p.mode(GlslcMode::preprocess); }},
    {"-o", either, "FILE", "The output; - is standard output", [](Parser& p) { p.call.output = p.value; }},
    {"-D", attached, "NAME[=VALUE]", "Define a macro; with no value it is empty", [](Parser& p) { p.define(); }},
    {"-I", either, "FOLDER", "Look for includes there",
     [](Parser& p) { p.call.request.include_dirs.emplace_back(p.value); }},
    {"-O", none, "", "Optimize for performance", [](Parser& p) { p.backend().optimize = Optimize::performance; }},
    {"-Os", none, "", "Optimize for size", [](Parser& p) { p.backend().optimize = Optimize::size; }},
    {"-O0", none, "", "Do not optimize (the default)", [](Parser& p) { p.backend().optimize = Optimize::none; }},
    {"-g", none, "", "Keep names, lines and source text", [](Parser& p) { p.backend().debug = true; }},
    {"-w", none, "", "Hide warnings", [](Parser& p) { p.set_warnings(Warnings::hide); }},
    {"-Werror", none, "", "Make warnings errors", [](Parser& p) { p.set_warnings(Warnings::as_errors); }},
    {"-x", either, "glsl", "The language of the inputs", [](Parser& p) { p.set_language(); }},
    {"--target-env=", attached, "TARGET", "vulkan1.0 (the default) to vulkan1.4, or opengl4.5",
     [](Parser& p) { p.set_target(); }},
    {"-fshader-stage=", attached, "STAGE", "The stage of the inputs after it", [](Parser& p) { p.set_stage(); }},
    {"-fentry-point=", attached, "NAME", "No effect on GLSL; see --entry", [](Parser&) {}},
    {"-fauto-bind-uniforms", none, "", "Give bindings to resources that have none",
     [](Parser& p) { p.call.options.auto_bind = true; }},
    {"-fauto-map-locations", none, "", "Give locations to inputs and outputs that have none",
     [](Parser& p) { p.call.options.auto_locations = true; }},
    {"-fpreserve-bindings", none, "", "Keep unused resources when optimizing",
     [](Parser& p) { p.backend().preserve_bindings = true; }},
    {"-M", none, "", "Only list dependencies, for Make", [](Parser& p) { p.mode(GlslcMode::list_dependencies); }},
    {"-MM", none, "", "The same", [](Parser& p) { p.mode(GlslcMode::list_dependencies); }},
    {"-MD", none, "", "Compile, and list dependencies in OUTPUT.d", [](Parser& p) { p.call.write_depfile = true; }},
    {"-MF", either, "FILE", "List dependencies there", [](Parser& p) { p.call.depfile = p.value; }},
    {"-MT", either, "TARGET", "The target that the list names", [](Parser& p) { p.call.depfile_target = p.value; }},
    {"--cache", either, "FILE", "The cache to use", [](Parser& p) { p.call.cache = p.value; }},
    {"--no-cache", none, "", "Use no cache", [](Parser& p) { p.call.no_cache = true; }},
    {"--strict", none, "", "Fail instead of leaving a module unoptimized", [](Parser& p) { p.call.strict = true; }},
    {"--mount", either, "PREFIX=FOLDER", "Look there for includes that start with PREFIX", [](Parser& p) { p.mount(); }},
    {"--constant", either, "ID=VALUE", "Bake a value into a specialization constant", [](Parser& p) { p.constant(); }},
    {"--entry", either, "NAME", "Name the entry point in the binary", [](Parser& p) { p.set_entry(); }},
    {"--fast-math", none, "", "Allow float rewrites that regroup", [](Parser& p) { p.backend().fast_math = true; }},
    {"--lower", either, "A,B", "Apply these lowerings, or all",
     [](Parser& p) { p.add_names(p.backend().lower, lowering_names(), true); }},
    {"--skip-pass", either, "A,B", "Leave out these passes",
     [](Parser& p) { p.add_names(p.backend().skip_passes, pass_names(), false); }},
    {"--pass-limit", either, "N", "Stop optimizing after N passes",
     [](Parser& p) { p.backend().pass_limit = p.number(p.value); }},
    {"--skip-validation", none, "", "Do not validate the binary", [](Parser& p) { p.backend().validate = false; }},
    {"--version", none, "", "Print the versions", [](Parser& p) { p.mode(GlslcMode::version); }},
    {"--help", none, "", "Print this text", [](Parser& p) { p.mode(GlslcMode::help); }},
    {"-h", none, "", "The same", [](Parser& p) { p.mode(GlslcMode::help); }},
};
// clang-format on

/// The part of `word` after the flag's name, if it is that flag.
std::optional<std::string_view> match(const Flag& flag, std::string_view word) {
  if (!word.starts_with(flag.name)) return std::nullopt;
  word.remove_prefix(flag.name.size());
  if (word.empty()) return word;
  if (flag.form == none) return std::nullopt;
  if (flag.form == attached || !flag.name.starts_with("--")) return word;
  return word.size() > 1 && word.starts_with('=') ? std::optional(word.substr(1)) : std::nullopt;
}

/// Takes one flag, with its value, from the start of `words`.
Result<void> parse_flag(std::span<const std::string>& words, Parser& parser) {
  const std::string& word = words.front();
  words = words.subspan(1);
  const Flag* flag =
      std::ranges::find_if(flags, [&](const Flag& each) { return match(each, word).has_value(); });
  if (flag == std::end(flags)) return fail("unsupported argument: '{}' (see `baker glslc --help`)", word);
  parser.value = *match(*flag, word);
  if (flag->form == either && parser.value.empty() && !words.empty()) {
    parser.value = words.front();
    words = words.subspan(1);
  }
  if (flag->form != none && parser.value.empty()) return fail("argument to '{}' is missing", flag->name);
  flag->apply(parser);
  if (!parser.problem.empty())
    return fail("invalid value '{}' in '{}': {}", parser.value, word, parser.problem);
  return {};
}

Result<void> check_combination(const GlslcCall& call) {
  const bool lists = call.mode == GlslcMode::list_dependencies;
  const bool names_depfile = !call.depfile.empty() || !call.depfile_target.empty();
  if (call.inputs.empty()) return fail("no input files");
  if (lists && call.write_depfile) return fail("both -M (or -MM) and -MD are specified");
  if (names_depfile && !lists && !call.write_depfile) return fail("-MF and -MT need -M, -MM or -MD");
  if (std::ranges::count(call.inputs, "-", &GlslcInput::path) > 1) {
    return fail("specifying standard input \"-\" as input more than once is not allowed");
  }
  if (call.inputs.size() == 1) return {};
  if (call.mode == GlslcMode::link) return fail("linking multiple files is not supported; use -c");
  if (names_depfile) return fail("-MF and -MT take only one input file");
  if (!call.output.empty() && !(call.output == "-" && call.mode >= GlslcMode::preprocess)) {
    return fail("cannot specify -o when generating multiple output files");
  }
  return {};
}

}  // namespace

Result<GlslcCall> parse_glslc_arguments(std::span<const std::string> words) {
  Parser parser;
  while (!words.empty() && parser.call.mode < GlslcMode::help) {
    if (words.front().size() < 2 || !words.front().starts_with('-')) {
      if (words.front().ends_with(".hlsl") && !parser.language_given) {
        return fail("'{}': only GLSL is supported", words.front());
      }
      parser.call.inputs.push_back({words.front(), parser.stage});
      words = words.subspan(1);
    } else if (const Result<void> parsed = parse_flag(words, parser); !parsed) {
      return failure_of(parsed);
    }
  }
  if (parser.call.mode < GlslcMode::help) {
    if (const Result<void> checked = check_combination(parser.call); !checked) return failure_of(checked);
  }
  return std::move(parser.call);
}

std::vector<std::string> glslc_arguments(const SourceRequest& request, const CompileOptions& options,
                                         const Variant& variant) {
  // Bindings name every field, so that a new option does not compile until it has a flag here.
  const auto& [path, defines, include_dirs, mounts, prune] = request;
  const auto& [stage, target, entry, auto_bind, auto_locations, warnings, backend] = options;
  const auto& [optimize, validation_target, debug, fast_math, preserve_bindings, validate, lower, skip_passes,
               pass_limit] = backend;
  std::vector<std::string> words{fmt::format("--target-env={}", name_of(target)),
                                 fmt::format("-fshader-stage={}", name_of(stage))};
  const auto add_if = [&](bool condition, std::string word) {
    if (condition) words.push_back(std::move(word));
  };
  add_if(optimize != Optimize::none, optimize == Optimize::size ? "-Os" : "-O");
  add_if(debug, "-g");
  add_if(warnings != Warnings::show, warnings == Warnings::hide ? "-w" : "-Werror");
  add_if(auto_bind, "-fauto-bind-uniforms");
  add_if(auto_locations, "-fauto-map-locations");
  add_if(preserve_bindings, "-fpreserve-bindings");
  add_if(entry != "main", "--entry=" + entry);
  add_if(fast_math, "--fast-math");
  add_if(!validate, "--skip-validation");
  add_if(pass_limit.has_value(), fmt::format("--pass-limit={}", pass_limit.value_or(0)));
  for (const std::string& name : lower) words.push_back("--lower=" + name);
  for (const std::string& name : skip_passes) words.push_back("--skip-pass=" + name);
  for (const auto& [id, value] : variant) words.push_back(fmt::format("--constant={}={}", id, value));
  for (const auto& [prefix, folder] : mounts) {
    words.push_back(fmt::format("--mount={}={}", prefix, folder.empty() ? "." : folder));
  }
  for (const std::string& folder : include_dirs) words.push_back("-I" + (folder.empty() ? "." : folder));
  for (auto define = defines.begin(); define != defines.end(); ++define) {
    const bool replaced =
        std::ranges::find(define + 1, defines.end(), define->name, &MacroDefinition::name) != defines.end();
    if (define->value && !replaced) words.push_back(fmt::format("-D{}={}", define->name, *define->value));
  }
  words.push_back(path.starts_with('-') ? "./" + path : path);
  return words;
}

std::string glslc_help() {
  std::string help =
      "Compiles GLSL files as glslc does, with a cache.\n\nUsage: baker glslc [OPTIONS] "
      "FILE...\n\nOptions:\n";
  for (const Flag& flag : flags) {
    const std::string usage =
        fmt::format("{}{}{}", flag.name, flag.form == either ? " " : "", flag.value_name);
    help += fmt::format("  {:<24}{}\n", usage, flag.help);
  }
  return help;
}

}  // namespace baker::cli
