#include "manifest.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "words.hpp"

namespace baker::unreal {
namespace {

using Defines = std::map<std::string, std::string>;
/// Without a value, the macro is not defined.
using Values = std::vector<std::optional<std::string>>;

/// For each permutation, the value of each axis and the engine's id.
using Choices = std::vector<std::pair<Defines, int32_t>>;

constexpr double max_index_bits = 63;

/// A shader whose defines were lost would pass while none of its permutations is compiled. A source with an
/// `#error` takes its place, so that it fails in the editor, the commandlet and `baker check` alike.
struct ErrorStub {
  const char* file;
  const char* reason;
};
constexpr ErrorStub unread_defines{"baker-unread-defines.usf",
                                   "Unreal did not give its defines, so it was not checked"};
constexpr ErrorStub equal_defines{
    "baker-equal-defines.usf",
    "Unreal exported equal defines for all of its permutations, so it was not checked. If no define tells "
    "them apart, add the type to Types With Equal Defines in the settings of Shader Baker"};

std::string in_quotes(const std::string& text) {
  constexpr const char* digits = "0123456789abcdef";
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool is_plain = code >= ' ' && code != 0x7F && letter != '"' && letter != '\\';
    result +=
        is_plain ? std::string(1, letter) : std::string{'\\', 'x', digits[code >> 4], digits[code & 15]};
  }
  return result + '"';
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

std::string flow_map(const Defines& defines) {
  std::vector<std::string> items;
  for (const auto& [name, value] : defines) items.push_back(in_quotes(name) + ": " + in_quotes(value));
  return '{' + listed(items) + '}';
}

/// Why baker would refuse the whole manifest for this shader, or nothing.
std::string why_not_checked(const ShaderType& shader) {
  if (shader.stage.empty()) return "baker has no such stage";
  if (!is_identifier(shader.entry)) return "its entry point is not one name";
  for (const Permutation& permutation : shader.permutations) {
    for (const auto& [name, value] : permutation.defines) {
      const bool is_plain = value.find_first_of("#\\\r\n") == value.npos && value.find("//") == value.npos &&
                            value.find("/*") == value.npos;
      if (!is_identifier(name) || name.rfind("GL_", 0) == 0 || !is_plain)
        return "a manifest cannot hold its define " + name;
    }
  }
  return {};
}

std::optional<std::string> value_in(const Permutation& permutation, const std::string& name) {
  const auto found = permutation.defines.find(name);
  return found != permutation.defines.end() ? std::optional(found->second) : std::nullopt;
}

std::map<std::string, Values> values_of_defines(const ShaderType& shader) {
  std::map<std::string, Values> all;
  for (const Permutation& permutation : shader.permutations) {
    for (const auto& define : permutation.defines) all[define.first];
  }
  for (auto& [name, values] : all) {
    for (const Permutation& permutation : shader.permutations) {
      const std::optional<std::string> value = value_in(permutation, name);
      if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
    }
  }
  return all;
}

/// The two made-up names are no HLSL that a define would hold.
std::string name_of(const std::optional<std::string>& value) {
  return !value ? "<undefined>" : value->empty() ? "<empty>" : *value;
}

std::string axis_text(const std::string& name, const Values& values) {
  const bool is_plain =
      std::all_of(values.begin(), values.end(), [](const auto& value) { return value && !value->empty(); });
  std::vector<std::string> items;
  for (const std::optional<std::string>& value : values)
    items.push_back(in_quotes(name_of(value)) +
                    (is_plain ? "" : ": " + flow_map(value ? Defines{{name, *value}} : Defines())));
  return is_plain ? '[' + listed(items) + ']' : "{values: {" + listed(items) + "}}";
}

/// Permutations with the same defines are one item, with all their ids.
std::string list_text(const Choices& choices) {
  std::map<Defines, std::vector<std::string>> ids;
  for (const auto& [choice, id] : choices) ids[choice].push_back(std::to_string(id));
  std::string text = "    list:\n";
  for (const auto& [choice, labels] : ids)
    text += "      - {$label: [" + listed(labels) + ']' + (choice.empty() ? "" : ", ") +
            flow_map(choice).substr(1) + '\n';
  return text;
}

/// An axis whose values are numbers that decide the options, or nothing.
std::string deciding_axis(const Choices& choices, const std::vector<std::string>& options) {
  for (const auto& axis : choices[0].first) {
    std::map<std::string, std::string> options_of_value;
    bool decides = true;
    for (size_t at = 0; decides && at < choices.size(); ++at) {
      const std::string& value = choices[at].first.at(axis.first);
      decides = value.find_first_not_of("0123456789") == value.npos &&
                options_of_value.emplace(value, options[at]).first->second == options[at];
    }
    if (decides) return axis.first;
  }
  return {};
}

/// `options` has the lines of YAML for each permutation. Where they differ they become overrides, on an axis
/// of their own if no define decides them.
std::string options_text(const std::vector<std::string>& options, std::string& axes, Choices& choices) {
  const auto indented = [](std::string lines, const std::string& indent) {
    for (size_t at = 0; at < lines.size(); at = lines.find('\n', at) + 1) lines.insert(at, indent);
    return lines;
  };
  std::map<std::string, std::string> numbers;
  for (const std::string& each : options) numbers.emplace(each, std::to_string(numbers.size()));
  if (numbers.size() == 1) return indented(options[0], "    ");
  std::string axis = deciding_axis(choices, options);
  if (axis.empty()) {
    axis = "BAKER_ENVIRONMENT";
    axes += "      " + axis + ": {int: " + std::to_string(numbers.size()) + "}\n";
    for (size_t at = 0; at < choices.size(); ++at) choices[at].first[axis] = numbers[options[at]];
  }
  std::map<std::string, std::set<std::string>> values;
  for (size_t at = 0; at < choices.size(); ++at) {
    if (!options[at].empty()) values[options[at]].insert(choices[at].first[axis]);
  }
  std::string text = "    overrides:\n";
  for (const auto& [lines, chosen] : values)
    text += "      - when: " + in_quotes(axis + " in (" + listed({chosen.begin(), chosen.end()}) + ')') +
            '\n' + indented(lines, "        ");
  return text;
}

std::string permutations_text(const ShaderType& shader, const std::vector<std::string>& options) {
  Defines constant;
  std::string axes;
  double index_bits = 0;
  Choices choices;
  for (const Permutation& each : shader.permutations) choices.push_back({{}, each.id});
  for (const auto& [name, values] : values_of_defines(shader)) {
    if (values.size() == 1) {
      constant[name] = *values[0];
      continue;
    }
    axes += "      " + in_quotes(name) + ": " + axis_text(name, values) + '\n';
    index_bits += std::log2(static_cast<double>(values.size()));
    for (size_t at = 0; at < choices.size(); ++at)
      choices[at].first[name] = name_of(value_in(shader.permutations[at], name));
  }
  // The options may need one more axis.
  index_bits += std::log2(static_cast<double>(std::set<std::string>(options.begin(), options.end()).size()));
  if (index_bits > max_index_bits) {
    // Too many defines differ for an index to hold them, so the id itself is the one axis.
    axes = "      PERMUTATION_ID:\n        values:\n";
    for (size_t at = 0; at < choices.size(); ++at) {
      choices[at].first = {{"PERMUTATION_ID", std::to_string(choices[at].second)}};
      axes += "          " + std::to_string(choices[at].second) + ": " +
              flow_map(shader.permutations[at].defines) + '\n';
    }
  }
  const std::string settings = options_text(options, axes, choices);
  return "    defines: " + flow_map(constant) + "\n    permutations:\n" + axes + list_text(choices) +
         settings;
}

const ErrorStub* error_stub_for(const ShaderType& shader) {
  if (shader.has_unread_defines) return &unread_defines;
  const std::vector<Permutation>& all = shader.permutations;
  const bool are_equal = std::all_of(all.begin(), all.end(),
                                     [&](const Permutation& each) { return each.defines == all[0].defines; });
  return all.size() > 1 && are_equal && !shader.may_have_equal_defines ? &equal_defines : nullptr;
}

std::string flags_text(const CompilerFlags& flags) {
  std::string text;
  if (flags.has_16bit_types) text += "hlsl_16bit_types: true\n";
  if (!flags.shader_model.empty()) text += "shader_model: " + in_quotes(flags.shader_model) + '\n';
  if (flags.hlsl_version != 0) text += "hlsl_version: " + std::to_string(flags.hlsl_version) + '\n';
  return text;
}

/// The name of a template's instance has characters that no folder may.
std::string unique_name(std::string name, std::set<std::string>& taken) {
  std::replace_if(name.begin(), name.end(), [](char letter) { return !is_word_letter(letter); }, '_');
  while (name.empty() || !taken.insert(name).second) name += '_';
  return name;
}

class ManifestWriter {
 public:
  ManifestWriter(const Paths& paths, const std::string& folder, const EngineHeaders& engine)
      : paths_(paths), folder_(folder), real_folders_(paths.shader_folders()) {
    if (!engine.apply_to(folder)) return;
    saved_folder_ = engine.saved_folder;
    real_folders_.insert(real_folders_.end(), engine.folders.begin(), engine.folders.end());
  }

  void add(const ShaderType& shader) {
    if (shader.permutations.empty() || paths_.real_of_virtual(shader.virtual_file).empty()) return;
    if (const std::string reason = why_not_checked(shader); !reason.empty()) {
      manifest_.left_out.push_back(shader.name + " is not checked: " + reason);
      return;
    }
    const ErrorStub* stub = error_stub_for(shader);
    entries_ += "  " + in_quotes(unique_name(shader.name, names_)) +
                ":\n    source: " + in_quotes(stub != nullptr ? stub->file : shader.virtual_file) +
                "\n    stage: " + shader.stage + "\n    entry: " + in_quotes(shader.entry) + '\n';
    ++manifest_.shaders;
    manifest_.permutations += shader.permutations.size();
    if (stub != nullptr) {
      manifest_.errors.push_back(shader.name + ": " + stub->reason);
      manifest_.files[folder_ + '/' + stub->file] = std::string("#error ") + stub->reason + '\n';
      return;
    }
    std::vector<std::string> options;
    for (const Permutation& each : shader.permutations)
      options.push_back(flags_text(each.flags) + mounts_text(each.includes.get()));
    entries_ += permutations_text(shader, options);
  }

  Manifest finish() {
    std::string& text = manifest_.text =
        "# Written by the Shader Baker plugin. The next export replaces it.\nversion: 1\ntarget: "
        "vulkan1.2\nmounts:\n";
    Defines mounts;
    for (const Mapping& each : real_folders_) mounts[each.from] = in_manifest(each.to);
    for (const auto& [from, to] : mounts) text += "  " + in_quotes(from) + ": " + in_quotes(to) + '\n';
    text += entries_.empty() ? "shaders: {}\n" : "shaders:\n" + entries_;
    for (const std::string& path : unmounted_)
      manifest_.left_out.push_back("The generated include " + path + " cannot be mounted, so it is left out");
    return std::move(manifest_);
  }

 private:
  std::string in_manifest(const std::string& real) const {
    return relative_to(paths_.daemon_of_real(folder_), paths_.daemon_of_real(real));
  }

  std::string mounts_text(const Includes* includes) {
    if (includes == nullptr || saved_folder_.empty()) return {};
    const auto [known, is_new] = mounts_.try_emplace(includes);
    if (is_new) {
      PlacedIncludes placed = place_includes(*includes, real_folders_, saved_folder_, manifest_.files);
      unmounted_.merge(placed.left_out);
      for (auto& mount : placed.mounts) mount.second = in_manifest(mount.second);
      if (!placed.mounts.empty()) known->second = "mounts: " + flow_map(placed.mounts) + '\n';
    }
    return known->second;
  }

  const Paths& paths_;
  const std::string& folder_;
  std::vector<Mapping> real_folders_;
  std::string saved_folder_;  ///< Empty if the manifest gets no part of the engine.
  Manifest manifest_;
  std::string entries_;
  std::set<std::string> names_;
  std::set<std::string> unmounted_;
  std::map<const Includes*, std::string> mounts_;
};

}  // namespace

Manifest make_manifest(const Paths& paths, const std::string& folder, std::vector<ShaderType> shaders,
                       const EngineHeaders& engine) {
  std::stable_sort(shaders.begin(), shaders.end(),
                   [](const ShaderType& one, const ShaderType& other) { return one.name < other.name; });
  ManifestWriter writer(paths, folder, engine);
  for (const ShaderType& shader : shaders) writer.add(shader);
  return writer.finish();
}

}  // namespace baker::unreal
