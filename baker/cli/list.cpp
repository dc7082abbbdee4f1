#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/engine.hpp"
#include "baker/output/shader_json.hpp"
#include "support/json_text.hpp"

namespace baker::cli {
namespace {

size_t total_of(std::span<const engine::Selection> selections) {
  size_t total = 0;
  for (const engine::Selection& each : selections) total += each.permutations.size();
  return total;
}

void print_text(std::span<const engine::Selection> selections, bool counts_only) {
  for (const auto& [shader, permutations] : selections) {
    const bool is_narrowed = permutations.size() != shader->combinations();
    fmt::print("{}: {}{}\n", shader->name, counted(permutations.size(), "permutation"),
               is_narrowed ? fmt::format(" of {} combinations", shader->combinations()) : "");
    if (counts_only || shader->axes.empty() || permutations.empty()) continue;
    const size_t width = std::to_string(permutations.back().index).size();
    for (const config::Permutation& each : permutations) {
      fmt::print("  {:>{}}  {}\n", each.index, width, config::describe(*shader, each.index));
    }
  }
  fmt::print("{} in {}\n", counted(total_of(selections), "permutation"),
             counted(selections.size(), "shader"));
}

std::string permutation_json(const config::Shader& shader, uint64_t index) {
  const std::span<const std::string> labels = shader.labels_of(index);
  return fmt::format(R"({{"index": {}, "values": {}{}}})", index, engine::values_json(shader, index),
                     labels.empty() ? "" : R"(, "labels": )" + json_strings(labels));
}

void print_json(std::span<const engine::Selection> selections, bool counts_only) {
  std::vector<std::string> shaders;
  for (const auto& [shader, permutations] : selections) {
    std::string members =
        fmt::format(R"({}, "count": {})", output::shader_members_json(*shader), permutations.size());
    if (!counts_only) {
      std::vector<std::string> items;
      for (const config::Permutation& each : permutations)
        items.push_back(permutation_json(*shader, each.index));
      members += R"(, "permutations": )" + json_list(items);
    }
    shaders.push_back('{' + members + '}');
  }
  fmt::print("{{\"permutations\": {}, \"shaders\": {}}}\n", total_of(selections), json_list(shaders));
}

}  // namespace

int run_list(Arguments& arguments) {
  CommonFlags flags(arguments, {"--manifest", "--profile", "--json"});
  std::vector<std::string> names;
  bool counts_only = false;
  arguments.positionals("NAME", names, "The shaders to list (default: all)");
  arguments.flag("--count", counts_only, "Print only how many permutations each shader has");
  if (const std::optional<int> status = arguments.parse()) return *status;

  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<std::vector<engine::Selection>> selections = engine::select_shaders(*project, names);
  if (!selections) return report(selections.error(), exit_usage);
  (flags.json ? print_json : print_text)(*selections, counts_only);
  return exit_done;
}

}  // namespace baker::cli
