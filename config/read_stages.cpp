// The keys that name stages: `stage` and `stage_macro`.
#include "config/reader.hpp"
#include "config/stage_aliases.hpp"
#include "config/words.hpp"

namespace baker::config {
namespace {

constexpr std::string_view stage_placeholder = "{STAGE}";

/// As in Vulkan's `VK_SHADER_STAGE_*_BIT`, in the order of `Stage`.
constexpr std::string_view macro_stage_names[] = {"VERTEX",
                                                  "TESSELLATION_CONTROL",
                                                  "TESSELLATION_EVALUATION",
                                                  "GEOMETRY",
                                                  "FRAGMENT",
                                                  "COMPUTE",
                                                  "TASK",
                                                  "MESH",
                                                  "RAYGEN",
                                                  "INTERSECTION",
                                                  "ANY_HIT",
                                                  "CLOSEST_HIT",
                                                  "MISS",
                                                  "CALLABLE",
                                                  "LIBRARY"};
static_assert(std::size(macro_stage_names) == std::size(stage_names));

}  // namespace

std::optional<Stage> read_stage(Reader& reader, const Node& node) {
  if (!reader.text(node)) return std::nullopt;
  if (const std::optional<Stage> stage = parse_stage(node.text)) return stage;
  std::string hint = suggest(node.text, names_of(stage_aliases));
  if (hint.empty()) hint = suggest_or_list(node.text, stage_names);
  reader.error(node.place, fmt::format("unknown stage {}{}", quote(node.text), hint));
  return std::nullopt;
}

StageMacros read_stage_macros(Reader& reader, const Node& node) {
  StageMacros macros;
  if (node.kind != Node::Kind::text) {
    for (const auto& [key, value] : reader.fields(node)) {
      const std::optional<Stage> stage = read_stage(reader, *key);
      if (reader.check_macro_name(*value) && stage) macros[*stage] = value->text;
    }
    return macros;
  }
  const size_t placeholder = node.text.find(stage_placeholder);
  if (placeholder == node.text.npos) {
    reader.error(node.place, "expected a name such as \"STAGE_{STAGE}\", or a map such as {vert: IS_VERTEX}");
    return macros;
  }
  for (size_t stage = 0; stage < std::size(macro_stage_names); ++stage) {
    Node name = node;
    name.text.replace(placeholder, stage_placeholder.size(), macro_stage_names[stage]);
    if (!reader.check_macro_name(name)) break;
    macros[static_cast<Stage>(stage)] = name.text;
  }
  return macros;
}

}  // namespace baker::config
