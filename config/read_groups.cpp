#include <algorithm>

#include "config/keys.hpp"
#include "config/reader.hpp"
#include "config/words.hpp"

namespace baker::config {
namespace {

/// Task and mesh shaders are listed after the fragment stage, but run before it.
int turn_of(Stage stage) { return stage == Stage::frag ? 100 : static_cast<int>(stage); }

bool is_mesh_stage(Stage stage) { return stage == Stage::task || stage == Stage::mesh; }

void check_stages(Reader& reader, const Group& group, const Project& project) {
  for (size_t at = 1; at < group.stages.size(); ++at) {
    const Shader& first = project.shaders[group.stages[at - 1]];
    const Shader& second = project.shaders[group.stages[at]];
    const bool are_ray_stages = first.stage >= Stage::rgen && second.stage >= Stage::rgen;
    const auto is_graphics = [](Stage stage) { return stage != Stage::comp && stage < Stage::rgen; };
    const bool follows =
        is_graphics(first.stage) && is_graphics(second.stage) && first.stage != second.stage &&
        (second.stage == Stage::frag || is_mesh_stage(first.stage) == is_mesh_stage(second.stage));
    if (are_ray_stages && group.is_linked)
      return reader.error(group.place, "ray-tracing stages have no varyings, and cannot be linked");
    if (are_ray_stages || follows) continue;
    reader.error(group.place, fmt::format("no pipeline holds both {} ({}) and {} ({})", first.name,
                                          name_of(first.stage), second.name, name_of(second.stage)));
  }
}

}  // namespace

void read_groups(Reader& reader, const Node& map, Project& project) {
  for (const auto& [name, settings] : reader.fields(map)) {
    Group group{.name = name->text, .place = name->place};
    const Node* list = settings;
    if (settings->kind == Node::Kind::map) {
      reader.check_keys(*settings, group_keys);
      list = settings->find("stages");
      if (const Node* link = settings->find("link")) group.is_linked = reader.truth(*link).value_or(false);
    }
    const std::vector<const Node*> items = list != nullptr ? reader.items(*list) : std::vector<const Node*>();
    for (const Node* item : items) {
      const Result<const Shader*> shader = project.find_shader(item->text);
      if (shader) {
        group.stages.push_back(*shader - project.shaders.data());
      } else {
        reader.error(item->place, shader.error().message);
      }
    }
    if (items.size() < 2)
      reader.error(group.place, "a group lists two or more shaders, as in [mesh.vert, mesh.frag]");
    std::ranges::stable_sort(group.stages, {}, [&](size_t at) { return turn_of(project.shaders[at].stage); });
    check_stages(reader, group, project);
    project.groups.push_back(std::move(group));
  }
}

}  // namespace baker::config
