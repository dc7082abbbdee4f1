#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/engine.hpp"
#include "baker/output/shader_json.hpp"
#include "support/json.hpp"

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
    fmt::print("{}: {}{}\n", shader->id(), counted(permutations.size(), "permutation"),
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

Json permutation_json(const config::Shader& shader, uint64_t index) {
  Json values = Json::object();
  for (const config::Axis& axis : shader.axes) values[axis.name] = axis.value_in(index).name;
  Json json{{"index", index}, {"values", std::move(values)}};
  for (const std::string& label : shader.labels_of(index)) json["labels"].push_back(label);
  return json;
}

/// Prints the object with a list as its last member, whose items `print_item` prints one at a time. Millions
/// of permutations would take gigabytes as one document.
template <class Items>
void print_with_list(Json object, const char* key, const Items& items, const auto& print_item) {
  constexpr std::string_view closing = "]}";
  object[key] = Json::array();
  const std::string line = json_line(object);
  fmt::print("{}", line.substr(0, line.size() - closing.size()));
  for (const auto& item : items) {
    if (&item != items.data()) fmt::print(", ");
    print_item(item);
  }
  fmt::print("{}", closing);
}

void print_listing(std::span<const engine::Selection> selections, bool counts_only) {
  const auto print_shader = [&](const engine::Selection& selection) {
    Json shader = output::shader_json(*selection.shader);
    if (!selection.shader->backend.empty()) shader["backend"] = selection.shader->backend;
    shader["count"] = selection.permutations.size();
    if (counts_only) return fmt::print("{}", json_line(shader));
    print_with_list(std::move(shader), "permutations", selection.permutations,
                    [&](const config::Permutation& each) {
                      fmt::print("{}", json_line(permutation_json(*selection.shader, each.index)));
                    });
  };
  print_with_list({{"permutations", total_of(selections)}}, "shaders", selections, print_shader);
  fmt::print("\n");
}

}  // namespace

int run_list(Arguments& arguments) {
  CommonFlags flags(arguments, {"--manifest", "--profile", "--usage", "--json"});
  std::vector<std::string> names;
  bool counts_only = false;
  arguments.positionals("NAME", names, "List these shaders. The default is all of them.");
  std::vector<std::string> backends;
  declare_backends(arguments, backends);
  arguments.flag("--count", counts_only, "Print only how many permutations each shader has.");
  if (const std::optional<int> status = arguments.parse()) return *status;

  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<std::vector<engine::Selection>> selections = engine::select_shaders(*project, names, backends);
  if (!selections) return report(selections.error(), exit_usage);
  (flags.json ? print_listing : print_text)(*selections, counts_only);
  return exit_done;
}

}  // namespace baker::cli
