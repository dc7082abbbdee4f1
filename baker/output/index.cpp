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

std::string format_by_name(const Path& path) {
  const std::string extension = path.extension();
  return extension.empty() ? "" : std::string(format_with_extension(extension.substr(1)));
}

bool stays_in_folder(const Path& path) {
  return !path.empty() && path.root().empty() && !('/' + path.string() + '/').contains("/../");
}

void append_permutations(std::string& text, const IndexShader& shader, std::string_view item_start) {
  Json values = Json::object();  // It is reused, since a shader may have thousands of permutations.
  const char* separator = "";
  for (const auto& [index, artifacts] : shader.permutations) {
    Json item = Json::object();
    item["index"] = index;
    item["file"] = artifacts.front().path;
    item["hash"] = artifacts.front().content;
    // GLSL ES has the extension of GLSL, and the manifest may choose any extension.
    if (const std::string& format = artifacts.front().format;
        format_by_name(artifacts.front().path) != format)
      item["format"] = format;
    for (const std::string format : side_formats) {
      const IndexFile* artifact = find_artifact(artifacts, format);
      if (artifact == nullptr) continue;
      item[format] = artifact->path;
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
    if (!hash) return fail("a hash is malformed");
    const Path code = permutation.at("file").get<std::string>();
    const uint64_t index = permutation.at("index");
    std::vector<IndexFile>& files = shader.permutations[index];
    files = {{{permutation.value("format", format_by_name(code)), *hash}, code}};
    for (const std::string format : side_formats) {
      if (const std::optional<Hash> content = Hash::from_hex(permutation.value(format + "_hash", "")))
        files.push_back({{format, *content}, permutation.at(format).get<std::string>()});
    }
    for (const IndexFile& each : files) {
      if (!stays_in_folder(each.path)) return fail("it names the file {}", each.path);
    }
    if (permutation.contains("labels")) shader.labels[index] = permutation.at("labels");
  }
  return shader;
}

Result<void> parse_shaders(const nlohmann::json& shaders, const config::Backend& backend, Index& index) {
  for (const auto& [name, entry] : shaders.items()) {
    const std::string id = backend.name.empty() ? name : backend.name + '/' + name;
    if (name.empty() || !stays_in_folder(id)) return fail("it names the shader {}", id);
    Result<IndexShader> shader = parse_shader(entry);
    if (!shader) return failure_of(shader);
    shader->backend = backend;
    index[id] = std::move(*shader);
  }
  return {};
}

/// The members of the "shaders" object of one backend, or of none.
void append_shaders(std::string& text, const Index& index, const std::string& backend) {
  const std::string line = backend.empty() ? "\n    " : "\n        ";
  const std::string item_start = line + "    ";
  const char* separator = "";
  for (const auto& [id, shader] : index) {
    if (shader.backend.name != backend) continue;
    const std::string name = backend.empty() ? id : id.substr(backend.size() + 1);
    text += fmt::format("{0}{1}{2}: {{{1}  \"stage\": {3},{1}  \"axes\": [", std::exchange(separator, ","),
                        line, json_line(name), json_line(shader.stage));
    for (const IndexAxis& axis : shader.axes) {
      text.append(&axis == &shader.axes.front() ? "" : ",").append(item_start);
      text += json_line({{"name", axis.name}, {"values", axis.values}, {"default", axis.default_value}});
    }
    text += fmt::format("{}],{}  \"permutations\": [", shader.axes.empty() ? "" : line + "  ", line);
    append_permutations(text, shader, item_start);
    text += fmt::format("{0}  ]{0}}}", line);
  }
}

Result<Index> parse_index(std::string_view text) try {
  const nlohmann::json document = nlohmann::json::parse(text);
  if (document.at("generator") != "baker") return fail("another program wrote it");
  if (document.at("version") != format_version) return fail("a newer baker wrote it");
  Index index;
  if (const Result<void> parsed = parse_shaders(document.at("shaders"), {}, index); !parsed)
    return failure_of(parsed);
  if (!document.contains("backends")) return index;
  for (const auto& [name, backend] : document.at("backends").items()) {
    if (const Result<void> parsed = parse_shaders(backend.at("shaders"), {name, backend.at("format")}, index);
        !parsed)
      return failure_of(parsed);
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

std::unordered_set<Path> paths_in(const Index& index) {
  std::unordered_set<Path> paths;
  for (const auto& [id, shader] : index) {
    for (const auto& [number, files] : shader.permutations) {
      for (const IndexFile& each : files) paths.insert(each.path);
    }
  }
  return paths;
}

std::string print_index(const Index& index) {
  std::string text(opening);
  append_shaders(text, index, "");
  std::map<std::string, std::string> formats;
  for (const auto& [id, shader] : index) {
    if (!shader.backend.name.empty()) formats[shader.backend.name] = shader.backend.format;
  }
  const char* separator = "\n  },\n  \"backends\": {";
  for (const auto& [backend, format] : formats) {
    text += fmt::format("{}\n    {}: {{\n      \"format\": {},\n      \"shaders\": {{",
                        std::exchange(separator, ","), json_line(backend), json_line(format));
    append_shaders(text, index, backend);
    text += "\n      }\n    }";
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
