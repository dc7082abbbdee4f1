#include "baker/output/ownership.hpp"

namespace baker::output {

IndexShader entry_of(const config::Shader& shader, const ShaderRecord& record) {
  IndexShader entry = index_entry(shader);
  for (const PermutationRecord& each : record.permutations) {
    if (!each.output) continue;
    entry.binaries.emplace_hint(entry.binaries.end(), each.index, each.output->content);
    if (each.reflection_file)
      entry.reflections.emplace_hint(entry.reflections.end(), each.index, each.reflection);
  }
  return entry;
}

std::vector<OwnedFile> owned_files(const Index& index, const Record& record) {
  std::vector<OwnedFile> owned;
  const auto add = [&](const std::string& shader, uint64_t number, std::string_view extension,
                       const Hash& content) {
    owned.push_back({shader, output_path(shader, number, extension), content});
  };
  for (const auto& [name, shader] : index) {
    for (const auto& [number, content] : shader.binaries) add(name, number, shader.extension, content);
    for (const auto& [number, content] : shader.reflections) add(name, number, reflection_extension, content);
  }
  for (const ShaderRecord& shader : record.shaders) {
    for (const PermutationRecord& each : shader.permutations) {
      if (each.output) add(shader.name, each.index, shader.extension, each.output->content);
      if (each.reflection_file) add(shader.name, each.index, reflection_extension, each.reflection);
    }
  }
  return owned;
}

}  // namespace baker::output
