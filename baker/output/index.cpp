#include "baker/output/index.hpp"

#include <nlohmann/json.hpp>

#include "support/json_text.hpp"

namespace baker::output {
namespace {

constexpr int format_version = 1;

std::string opening() {
  return fmt::format("{{\n  \"generator\": \"baker\",\n  \"version\": {},\n  \"shaders\": {{",
                     format_version);
}

std::string to_json(const IndexAxis& axis) {
  return fmt::format(R"({{"name": {}, "values": {}, "default": {}}})", json_string(axis.name),
                     json_strings(axis.values), json_string(axis.default_value));
}

/// For each axis and each of its values, `"AXIS": "value"`.
std::vector<std::vector<std::string>> value_members(const IndexShader& shader) {
  std::vector<std::vector<std::string>> members;
  for (const IndexAxis& axis : shader.axes) {
    members.emplace_back();
    for (const std::string& value : axis.values) {
      members.back().push_back(json_string(axis.name) + ": " + json_string(value));
    }
  }
  return members;
}

void append_permutations(std::string& text, const std::string& name, const IndexShader& shader) {
  const std::vector<std::vector<std::string>> members = value_members(shader);
  std::string quoted_name = json_string(name);
  quoted_name.pop_back();
  const char* separator = "";
  for (const auto& [index, hash] : shader.binaries) {
    text += std::exchange(separator, ",");
    text += fmt::format("\n        {{\"index\": {}, \"file\": {}\", \"hash\": \"{}\", ", index,
                        output_path(quoted_name, index, shader.extension), hash.hex());
    if (const auto reflection = shader.reflections.find(index); reflection != shader.reflections.end()) {
      text += fmt::format(R"("reflection": {}", "reflection_hash": "{}", )",
                          output_path(quoted_name, index, reflection_extension), reflection->second.hex());
    }
    if (const auto labels = shader.labels.find(index); labels != shader.labels.end())
      text += R"("labels": )" + json_strings(labels->second) + ", ";
    text += "\"values\": {";
    uint64_t rest = index;
    for (const std::vector<std::string>& axis : members) {
      if (&axis != &members.front()) text += ", ";
      text += axis[rest % axis.size()];
      rest /= axis.size();
    }
    text += "}}";
  }
}

bool stays_inside(const std::string& name) {
  return !name.empty() && !name.starts_with('/') && !('/' + name + '/').contains("/../");
}

Result<IndexShader> parse_shader(const nlohmann::json& entry) {
  IndexShader shader{.stage = entry.at("stage")};
  for (const nlohmann::json& axis : entry.at("axes")) {
    shader.axes.push_back({axis.at("name"), axis.at("values"), axis.at("default")});
    if (shader.axes.back().values.empty()) return fail("an axis has no values");
  }
  for (const nlohmann::json& permutation : entry.at("permutations")) {
    const std::optional<Hash> hash = Hash::from_hex(permutation.at("hash").get<std::string>());
    if (!hash) return fail("a hash is malformed");
    shader.binaries[permutation.at("index")] = *hash;
    if (permutation.contains("labels")) shader.labels[permutation.at("index")] = permutation.at("labels");
    shader.extension = permutation.at("file").get<std::string>().ends_with(".dxil") ? "dxil" : "spv";
    if (const std::optional<Hash> reflection = Hash::from_hex(permutation.value("reflection_hash", "")))
      shader.reflections[permutation.at("index")] = *reflection;
  }
  return shader;
}

}  // namespace

IndexShader index_entry(const config::Shader& shader) {
  IndexShader entry{.stage = std::string(name_of(shader.stage)),
                    .extension = extension_of(shader),
                    .labels = shader.labels};
  for (const config::Axis& axis : shader.axes) {
    entry.axes.push_back({.name = axis.name, .default_value = axis.values[axis.default_value].name});
    for (const config::AxisValue& value : axis.values) entry.axes.back().values.push_back(value.name);
  }
  return entry;
}

const char* extension_of(const config::Shader& shader) {
  return shader.options.target == Target::dxil ? "dxil" : "spv";
}

std::string output_path(std::string_view shader, uint64_t index, std::string_view extension) {
  return fmt::format("{}/{}.{}", shader, index, extension);
}

std::string to_json(const Index& index) {
  std::string text = opening();
  const char* separator = "";
  for (const auto& [name, shader] : index) {
    text += fmt::format("{}\n    {}: {{\n      \"stage\": {},\n      \"axes\": [",
                        std::exchange(separator, ","), json_string(name), json_string(shader.stage));
    for (const IndexAxis& axis : shader.axes) {
      text += (&axis == &shader.axes.front() ? "\n        " : ",\n        ") + to_json(axis);
    }
    text += shader.axes.empty() ? "]" : "\n      ]";
    text += ",\n      \"permutations\": [";
    append_permutations(text, name, shader);
    text += "\n      ]\n    }";
  }
  text += "\n  }\n}\n";
  return text;
}

bool is_cut_short(std::string_view text) {
  return opening().starts_with(text) || (text.starts_with(opening()) && !nlohmann::json::accept(text));
}

Result<Index> parse_index(std::string_view text) try {
  const nlohmann::json document = nlohmann::json::parse(text);
  if (document.at("generator") != "baker") return fail("another program wrote it");
  if (document.at("version") != format_version) return fail("a newer baker wrote it");
  Index index;
  for (const auto& [name, entry] : document.at("shaders").items()) {
    if (!stays_inside(name)) return fail("it names the shader {}", name);
    Result<IndexShader> shader = parse_shader(entry);
    if (!shader) return failure_of(shader);
    index[name] = std::move(*shader);
  }
  return index;
} catch (const nlohmann::json::exception&) {
  return fail("it is damaged, or another program wrote it");
}

}  // namespace baker::output
