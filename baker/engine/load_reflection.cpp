#include "baker/engine/load_reflection.hpp"

#include "compiler/reflect/reflection_json.hpp"

namespace baker::engine {

Result<Reflection> load_reflection(Engine& engine, const config::Project& project,
                                   const config::Shader& shader, const config::Permutation& permutation,
                                   const Hash& content) {
  if (const std::optional<std::string> json = engine.store().read(content)) return parse_reflection(*json);
  const Single again = engine.bake_one(project, shader, permutation);
  const Artifact* found = find_artifact(again.artifacts, reflection_format);
  if (found == nullptr)
    return fail("the cache has lost a reflection of {}, which no longer compiles", shader.id());
  return parse_reflection(found->bytes);
}

}  // namespace baker::engine
