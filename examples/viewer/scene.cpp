#include "scene.hpp"

#include <cstdio>
#include <stdexcept>

namespace viewer {
namespace {

template <class T>
T value_of(baker::client::Result<T> result) {
  if (!result) throw std::runtime_error(result.error->message);
  return std::move(result.value);
}

}  // namespace

Scene::Scene(const Gpu& gpu, const baker::client::Options& options, std::span<const BakerAxis> axes)
    : gpu_(gpu),
      client_(value_of(baker::client::Client::create(options))),
      vertex_(value_of(client_.watch("fullscreen.vert"))),
      fragment_(value_of(client_.watch({"picture.frag", axes.data(), axes.size()}))) {}

bool Scene::update() {
  bool has_news = false;
  bool has_new_shader = false;
  while (const BakerEvent* event = client_.poll()) {
    if (event->error != nullptr) report(*event->error);
    if (event->kind == BAKER_EVENT_RECOVERED) std::printf("%s compiles again\n", event->name);
    if (event->kind == BAKER_EVENT_CHANGED) {
      std::printf("%s is new%s\n", event->name, event->layout_changed ? ", and so is its layout" : "");
      has_new_shader = true;
    }
    has_news |= event->error != nullptr || event->watch != nullptr;
  }
  // After the loop, so that an edit to a header of both stages costs one pipeline where it can.
  if (has_new_shader) rebuild();
  return has_news;
}

// With no descriptor sets to keep, the layout is rebuilt each time. An engine would wait for
// `layout_changed`.
void Scene::rebuild() {
  const baker::client::Shader vertex = vertex_.shader();
  const baker::client::Shader fragment = fragment_.shader();
  if (!vertex || !fragment) return;
  try {
    pipeline_ = std::make_unique<Pipeline>(gpu_, *vertex, *fragment);
  } catch (const std::exception& error) {
    report({.message = error.what()});
  }
}

void Scene::report(const BakerError& error) {
  for (const BakerDiagnostic* each = error.diagnostics; each != nullptr; each = each->next)
    std::fprintf(stderr, "%s:%u: %s: %s\n", each->file, each->line, each->severity, each->message);
  std::fprintf(stderr, "%s\n", error.message);
  has_reported_trouble_ = true;
}

}  // namespace viewer
