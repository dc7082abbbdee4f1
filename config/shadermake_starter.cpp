#include "config/shadermake_starter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "config/shadermake_syntax.hpp"
#include "config/words.hpp"
#include "config/yaml_tree.hpp"

namespace baker::config {
namespace {

constexpr std::string_view default_model = "6_5";
constexpr std::string_view defaults = R"(version: 1

# These are ShaderMake's defaults for SPIR-V. Change those that your command line changes.
compiler: dxc
target: vulkan1.3
shader_model: 6.5
hlsl_16bit_types: true
spirv_extensions: [SPV_EXT_descriptor_indexing, KHR]
register_shifts: {s: 100, t: 200, b: 300, u: 400}
profiles:
  dxil: {target: dxil}

)";

/// It is empty where the macro is not defined.
using Value = std::optional<std::string>;
using Lines = std::vector<const ShaderMakeLine*>;

Value value_in(const ShaderMakeLine& line, const std::string& name) {
  Value value;
  for (const std::string& text : line.defines) {
    if (Define macro = parse_define(text); macro.name == name) value = std::move(macro.value);
  }
  return value;
}

struct Macro {
  std::string name;
  std::vector<Value> values;  ///< In the order in which they first come.

  bool has_only(const Value& first, const Value& second) const {
    return std::ranges::is_permutation(values, std::vector{first, second});
  }
  bool is_flag() const { return has_only(std::nullopt, "1"); }

  std::string name_of(const Value& value) const {
    if (is_flag()) return value ? "1" : "0";
    return yaml_scalar(!value ? "undefined" : value->empty() ? "empty" : *value);
  }

  std::string axis_text() const {
    if (is_flag() || has_only("0", "1")) return is_flag() ? "flag" : "bool";
    const bool is_plain =
        std::ranges::all_of(values, [](const Value& value) { return value && !value->empty(); });
    std::vector<std::string> items;
    for (const Value& value : values) {
      const std::string macros = value ? fmt::format("{}: {}", yaml_scalar(name), yaml_scalar(*value)) : "";
      items.push_back(is_plain ? name_of(value) : fmt::format("{}: {{{}}}", name_of(value), macros));
    }
    return is_plain ? fmt::format("[{}]", fmt::join(items, ", "))
                    : fmt::format("{{values: {{{}}}}}", fmt::join(items, ", "));
  }
};

std::vector<Macro> macros_of(const Lines& lines) {
  std::vector<Macro> macros;
  for (const ShaderMakeLine* line : lines) {
    for (const std::string& text : line->defines) {
      if (std::string name = parse_define(text).name; std::ranges::count(macros, name, &Macro::name) == 0)
        macros.push_back({std::move(name)});
    }
  }
  for (Macro& macro : macros) {
    for (const ShaderMakeLine* line : lines) {
      if (Value value = value_in(*line, macro.name); std::ranges::count(macro.values, value) == 0)
        macro.values.push_back(std::move(value));
    }
  }
  return macros;
}

std::string permutations_text(const Lines& lines) {
  std::vector<std::string> fixed;
  std::vector<Macro> axes;
  for (Macro& macro : macros_of(lines)) {
    if (macro.values.size() > 1) {
      axes.push_back(std::move(macro));
    } else {
      fixed.push_back(
          fmt::format("{}: {}", yaml_scalar(macro.name), yaml_scalar(macro.values[0].value_or(""))));
    }
  }
  std::string text = fixed.empty() ? "" : fmt::format("    defines: {{{}}}\n", fmt::join(fixed, ", "));
  if (axes.empty()) return text;
  text += "    permutations:\n";
  double combinations = 1;
  for (const Macro& axis : axes) {
    text += fmt::format("      {}: {}\n", yaml_scalar(axis.name), axis.axis_text());
    combinations *= static_cast<double>(axis.values.size());
  }
  std::set<std::string> listed;
  for (const ShaderMakeLine* line : lines) {
    std::vector<std::string> choices;
    for (const Macro& axis : axes)
      choices.push_back(
          fmt::format("{}: {}", yaml_scalar(axis.name), axis.name_of(value_in(*line, axis.name))));
    listed.insert(fmt::format("      - {{{}}}\n", fmt::join(choices, ", ")));
  }
  return static_cast<double>(listed.size()) == combinations
             ? text
             : fmt::format("{}    list:\n{}", text, fmt::join(listed, ""));
}

std::string arguments_text(const std::vector<std::string>& options) {
  std::vector<std::string> words;
  for (const std::string& text : options)
    std::ranges::transform(split_words(text), std::back_inserter(words), yaml_scalar);
  return fmt::format("compiler_args: [{}]\n", fmt::join(words, ", "));
}

std::string options_text(const ShaderMakeLine& line, const Path& source_dir) {
  std::string text = fmt::format("    source: {}\n    stage: {}\n",
                                 yaml_scalar((source_dir / line.source).normal()), name_of(line.stage));
  if (line.source.ends_with(".slang")) {
    text += "    compiler: slangc\n    matrix_layout: column_major\n";
  } else if (language_of_file(line.source) != Language::hlsl) {
    text += "    language: hlsl\n";
  }
  if (line.entry != "main" && line.stage != Stage::lib)
    text += fmt::format("    entry: {}\n", yaml_scalar(line.entry));
  if (!line.shader_model.empty() && line.shader_model != default_model) {
    const std::vector<std::string_view> numbers = split(line.shader_model, '_');
    text += fmt::format("    shader_model: {}\n", fmt::join(numbers, "."));
    if (parse_count(numbers[1]) < 2U) text += "    hlsl_16bit_types: false\n";
  }
  if (line.optimization == 0U) text += "    optimize: none\n";
  if (!line.spirv_options.empty()) text += "    " + arguments_text(line.spirv_options);
  if (!line.dxil_options.empty()) text += "    # For DXIL: " + arguments_text(line.dxil_options);
  return text;
}

}  // namespace

Starter starter_from_shadermake(std::span<const ShaderMakeLine> lines, const ShaderMakeSetting& setting) {
  Starter starter{std::string(defaults)};
  if (!setting.include_dirs.empty()) starter.text += "include_dirs:\n";
  for (const Path& folder : setting.include_dirs)
    starter.text += fmt::format("  - {}\n", yaml_scalar(folder));
  std::map<std::string, std::string> defines;
  for (const std::string& text : setting.defines) defines[parse_define(text).name] = parse_define(text).value;
  if (!defines.empty()) starter.text += "defines:\n";
  for (const auto& [name, value] : defines)
    starter.text += fmt::format("  {}: {}\n", yaml_scalar(name), yaml_scalar(value));

  // Lines with one output may still differ in more than their macros, and are then shaders of their own.
  std::vector<Lines> shaders;
  std::map<std::pair<Path, std::string>, size_t> positions;
  for (const ShaderMakeLine& line : lines) {
    const auto [place, is_new] =
        positions.try_emplace({line.stem(false), options_text(line, setting.source_dir)}, shaders.size());
    if (is_new) shaders.emplace_back();
    shaders[place->second].push_back(&line);
  }
  starter.text += "shaders:\n";
  std::map<Path, int> uses;
  for (const Lines& shader : shaders) {
    const Path stem = shader[0]->stem(false);
    const int use = ++uses[stem];
    starter.text +=
        fmt::format("  {}:\n{}{}", yaml_scalar(use == 1 ? stem.string() : fmt::format("{}_{}", stem, use)),
                    options_text(*shader[0], setting.source_dir), permutations_text(shader));
  }
  starter.shaders = shaders.size();
  return starter;
}

}  // namespace baker::config
