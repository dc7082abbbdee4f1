#include "baker/output/recorded_reflections.hpp"

#include "baker/engine/load_reflection.hpp"
#include "support/serialize.hpp"

namespace baker::output {

Result<std::vector<ReflectedPermutations>> recorded_reflections(engine::Engine& engine,
                                                                const config::Project& project,
                                                                const std::vector<engine::Selection>& shaders,
                                                                BakeRecord& record) {
  std::vector<ReflectedPermutations> all;
  for (const auto& [shader, permutations] : shaders) {
    const ShaderRecord& baked = *record.find(shader->id());
    std::map<Hash, size_t> positions;
    for (const config::Permutation& each : permutations) {
      const Hash content = baked.find(each.index)->reflection;
      const auto [position, is_new] = positions.try_emplace(content, all.size());
      if (is_new) {
        Result<Reflection> loaded = engine::load_reflection(engine, project, *shader, each, content);
        if (!loaded) return failure_of(loaded);
        all.push_back({shader, {}, std::move(*loaded)});
      }
      all[position->second].indices.push_back(each.index);
    }
  }
  return all;
}

Hash reflections_hash(const BakeRecord& record) {
  std::vector<Hash> contents;
  for (const ShaderRecord& shader : record.shaders) {
    for (const PermutationRecord& each : shader.permutations) contents.push_back(each.reflection);
  }
  return hash_bytes(serialize(contents));
}

}  // namespace baker::output
