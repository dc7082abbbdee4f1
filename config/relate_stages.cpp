#include <algorithm>

#include "config/reader.hpp"
#include "support/format_versions.hpp"

namespace baker::config {
namespace {

bool is_for_opengl(const Project& project, const Shader& shader) {
  const Result<const Backend*> backend = project.find_backend(shader.backend);
  return backend && ((*backend)->format == glsl_format || (*backend)->format == essl_format);
}

/// OpenGL is the one API that gets translations of tessellation and geometry shaders.
void find_last_vertex_stages(Reader& reader, Project& project) {
  for (const Group& group : project.groups) {
    for (size_t at = 1; at < group.stages.size(); ++at) {
      if (project.shaders[group.stages[at]].stage != Stage::frag)
        project.shaders[group.stages[at - 1]].has_later_vertex_stage = true;
    }
  }
  for (const Group& group : project.groups) {
    if (project.shaders[group.stages.back()].stage != Stage::frag) continue;
    const Shader& last = project.shaders[group.stages[group.stages.size() - 2]];
    if (!last.has_later_vertex_stage || !is_for_opengl(project, last)) continue;
    reader.error(group.place,
                 fmt::format("{} is the last stage before the rasterizer here, and not in another group, "
                             "so the backend {} needs two forms of it; list its source under two names",
                             last.name, last.backend));
  }
}

/// A linked shader depends on its partners in all its groups, whether or not those are linked themselves.
void find_link_sets(Project& project) {
  for (const Group& group : project.groups) {
    for (const size_t at : group.stages) project.shaders[at].is_linked |= group.is_linked;
  }
  uint32_t number = 0;
  for (const Group& group : project.groups) {
    if (std::ranges::none_of(group.stages, [&](size_t at) { return project.shaders[at].is_linked; }))
      continue;
    ++number;
    for (const size_t at : group.stages) {
      const uint32_t earlier = std::exchange(project.shaders[at].link_set, number);
      if (earlier == 0) continue;
      for (Shader& each : project.shaders) {
        if (each.link_set == earlier) each.link_set = number;
      }
    }
  }
}

}  // namespace

void relate_stages(Reader& reader, Project& project) {
  find_last_vertex_stages(reader, project);
  find_link_sets(project);
}

}  // namespace baker::config
