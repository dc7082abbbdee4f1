#include "baker/output/index.hpp"

#include "compiler/translate/formats.hpp"
#include "support/file_stamp.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace baker::output {
namespace {

constexpr int format_version = 1;
/// What a permutation may have beside its code.
constexpr const char* side_formats[] = {reflection_format, pdb_format};

// The library prints each axis and each permutation, and these frame them, one to a line.
constexpr std::string_view opening = "{\n  \"generator\": \"baker\",\n  \"version\": 1,\n  \"shaders\": {";
constexpr std::string_view item_start = "\n        ";

void append_permutations(std::string& text, const std::string& name, const IndexShader& shader) {
  Json values = Json::object();  // It is reused, since a shader may have thousands of permutations.
  const char* separator = "";
  for (const auto& [index, artifacts] : shader.permutations) {
    Json item = Json::object();
    item["index"] = index;
    item["file"] = output_path(name, index, artifacts.front().format);
    item["hash"] = artifacts.front().content;
    for (const std::string format : side_formats) {
      const ArtifactRef* artifact = find_artifact(artifacts, format);
      if (artifact == nullptr) continue;
      item[format] = output_path(name, index, format);
      item[format + "_hash"] = artifact->content;
    }
    if (const auto labels = shader.labels.find(index); labels != shader.labels.end())
      item["labels"] = labels->second;
    uint64_t rest = index;
    for (const IndexAxis& axis : shader.axes) {
      values[axis.name] = axis.values[rest % axis.values.size()];
      rest /= axis.values.size();
    }
    item["values"].swap(values);
    text.append(std::exchange(separator, ",")).append(item_start).append(json_line(item));
    item["values"].swap(values);
  }
}

Result<IndexShader> parse_shader(const nlohmann::json& entry) {
  IndexShader shader{.stage = entry.at("stage")};
  for (const nlohmann::json& axis : entry.at("axes")) {
    shader.axes.push_back({axis.at("name"), axis.at("values"), axis.at("default")});
    if (shader.axes.back().values.empty()) return fail("an axis has no values");
  }
  for (const nlohmann::json& permutation : entry.at("permutations")) {
    const std::optional<Hash> hash = Hash::from_hex(permutation.at("hash").get<std::string>());
    const std::string extension = Path(permutation.at("file").get<std::string>()).extension();
    if (!hash || extension.empty()) return fail("a hash or a file's name is malformed");
    const uint64_t index = permutation.at("index");
    std::vector<ArtifactRef>& artifacts = shader.permutations[index];
    artifacts = {{std::string(format_with_extension(extension.substr(1))), *hash}};
    for (const std::string format : side_formats) {
      if (const std::optional<Hash> content = Hash::from_hex(permutation.value(format + "_hash", "")))
        artifacts.push_back({format, *content});
    }
    if (permutation.contains("labels")) shader.labels[index] = permutation.at("labels");
  }
  return shader;
}

Result<Index> parse_index(std::string_view text) try {
  const nlohmann::json document = nlohmann::json::parse(text);
  if (document.at("generator") != "baker") return fail("another program wrote it");
  if (document.at("version") != format_version) return fail("a newer baker wrote it");
  Index index;
  for (const auto& [name, entry] : document.at("shaders").items()) {
    if (name.empty() || Path(name).is_absolute() || ('/' + name + '/').contains("/../"))
      return fail("it names the shader {}", name);
    Result<IndexShader> shader = parse_shader(entry);
    if (!shader) return failure_of(shader);
    index[name] = std::move(*shader);
  }
  return index;
} catch (const nlohmann::json::exception&) {
  return fail("it is damaged, or another program wrote it");
}

}  // namespace

std::vector<IndexAxis> index_axes(const config::Shader& shader) {
  std::vector<IndexAxis> axes;
  for (const config::Axis& axis : shader.axes) {
    axes.push_back({.name = axis.name, .default_value = axis.values[axis.default_value].name});
    for (const config::AxisValue& value : axis.values) axes.back().values.push_back(value.name);
  }
  return axes;
}

Path output_path(std::string_view shader, uint64_t index, std::string_view format) {
  return Path(shader) / fmt::format("{}.{}", index, extension_of(format));
}

std::string print_index(const Index& index) {
  std::string text(opening);
  const char* separator = "";
  for (const auto& [name, shader] : index) {
    text += fmt::format("{}\n    {}: {{\n      \"stage\": {},\n      \"axes\": [",
                        std::exchange(separator, ","), json_line(name), json_line(shader.stage));
    for (const IndexAxis& axis : shader.axes) {
      text.append(&axis == &shader.axes.front() ? "" : ",").append(item_start);
      text += json_line({{"name", axis.name}, {"values", axis.values}, {"default", axis.default_value}});
    }
    text += shader.axes.empty() ? "]" : "\n      ]";
    text += ",\n      \"permutations\": [";
    append_permutations(text, name, shader);
    text += "\n      ]\n    }";
  }
  return text + "\n  }\n}\n";
}

Result<Index> read_index(const Path& path) {
  if (!stamp_of(path)) return Index();
  const Result<std::string> text = read_file(path);
  if (!text) return failure_of(text);
  Result<Index> index = parse_index(*text);
  if (index) return index;
  const bool is_cut_short =
      opening.starts_with(*text) || (text->starts_with(opening) && !nlohmann::json::accept(*text));
  if (is_cut_short) return Index();
  return fail("{} is in the way: {}; remove it, or choose another folder", path, index.error().message);
}

bool has_outdated_code(const Index& before, const Index& after) {
  return std::ranges::any_of(before, [&](const auto& shader) {
    const auto now = after.find(shader.first);
    return std::ranges::any_of(shader.second.permutations, [&](const auto& each) {
      return now == after.end() || !now->second.permutations.contains(each.first) ||
             now->second.permutations.at(each.first).front().content != each.second.front().content;
    });
  });
}

}  // namespace baker::output
