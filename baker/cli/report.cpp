#include <cmath>

#include "baker/cli/commands.hpp"
#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/output/statistics.hpp"
#include "support/json.hpp"

namespace baker::cli {
namespace {

using output::ShaderStatistics;

std::string size_text(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return bytes < 1'000'000 ? fmt::format("{:.1f} kB", bytes / 1e3) : fmt::format("{:.1f} MB", bytes / 1e6);
}

std::string title_of(const ShaderStatistics& shader) {
  return shader.backend.empty() ? shader.name : shader.backend + '/' + shader.name;
}

void print_row(size_t name_width, const ShaderStatistics& shader) {
  const std::string seconds = fmt::format("{}{:.2f} s", shader.untimed != 0 ? ">" : "", shader.seconds);
  fmt::print("{:<{}}  {:>12}  {:>8}  {:>10}  {:>9}  {:>9}  {:>9}\n", title_of(shader), name_width,
             shader.permutations, shader.binaries, shader.duplicates, seconds, size_text(shader.bytes),
             size_text(shader.largest));
}

void print_findings(const ShaderStatistics& shader) {
  if (shader.idle_axes.empty() && shader.moving_resources.empty() && !shader.link_savings) return;
  fmt::print("\n{}\n", title_of(shader));
  if (const std::optional<output::LinkSavings>& savings = shader.link_savings) {
    const auto [before, after] = *savings;
    fmt::print("  linking saves {}: its permutations are {}, and {} unlinked\n",
               size_text(before - std::min(before, after)), size_text(after), size_text(before));
  }
  for (const std::string& axis : shader.idle_axes)
    fmt::print("  the axis {} never changes the binary\n", axis);
  for (const auto& [name, bindings] : shader.moving_resources) {
    std::string list;
    for (const auto& [set, binding] : bindings)
      list += fmt::format("{}{}.{}", list.empty() ? "" : ", ", set, binding);
    fmt::print("  {} has {} (set.binding): {}\n", name, counted(bindings.size(), "binding"), list);
  }
}

void print_text(const std::vector<ShaderStatistics>& shaders) {
  ShaderStatistics total{.name = "total"};
  size_t name_width = std::string_view("shader").size();
  for (const ShaderStatistics& shader : shaders) {
    name_width = std::max(name_width, title_of(shader).size());
    total.permutations += shader.permutations;
    total.binaries += shader.binaries;
    total.duplicates += shader.duplicates;
    total.seconds += shader.seconds;
    total.untimed += shader.untimed;
    total.bytes += shader.bytes;
    total.largest = std::max(total.largest, shader.largest);
  }
  fmt::print("{:<{}}  permutations  binaries  duplicates       time       size    largest\n", "shader",
             name_width);
  for (const ShaderStatistics& shader : shaders) print_row(name_width, shader);
  if (shaders.size() > 1) print_row(name_width, total);
  if (total.untimed != 0)
    fmt::print("> leaves out {} that this cache has no time for\n", counted(total.untimed, "compile"));
  for (const ShaderStatistics& shader : shaders) print_findings(shader);
}

void print_waste(const config::Shader& shader, const ShaderStatistics& statistics) {
  if (!statistics.wasted.empty())
    fmt::print("\n{} wastes {}\n", shader.id(), counted(statistics.wasted.size(), "permutation"));
  for (const auto& [index, label, same_as] : statistics.wasted) {
    fmt::print("  {} is the same as {}\n",
               index == same_as ? '[' + label + ']' : config::describe(shader, index),
               config::describe(shader, same_as));
  }
}

void print_fall_backs(const std::vector<output::FallBackStatistics>& fall_backs) {
  if (!fall_backs.empty()) fmt::print("\nLeft to glslang\n");
  for (const auto& [construct, permutations, compiles, file, line] : fall_backs) {
    fmt::print("  {}: {}, first at {}{}\n", construct, counted(permutations, "permutation"), file,
               line != 0 ? fmt::format(":{}", line) : "");
  }
}

Json fall_backs_json(const std::vector<output::FallBackStatistics>& fall_backs) {
  Json items = Json::array();
  for (const auto& [construct, permutations, compiles, file, line] : fall_backs) {
    items.push_back({{"construct", construct},
                     {"permutations", permutations},
                     {"compiles", compiles},
                     {"file", file},
                     {"line", line}});
  }
  return items;
}

Json statistics_json(const ShaderStatistics& shader, bool lists_waste) {
  Json resources = Json::array();
  for (const auto& [name, bindings] : shader.moving_resources) {
    Json items = Json::array();
    for (const auto& [set, binding] : bindings) items.push_back({{"set", set}, {"binding", binding}});
    resources.push_back({{"name", name}, {"bindings", std::move(items)}});
  }
  Json json{{"name", shader.name},
            {"permutations", shader.permutations},
            {"failed", shader.failed},
            {"binaries", shader.binaries},
            {"duplicates", shader.duplicates},
            {"seconds", std::round(shader.seconds * 1000) / 1000},
            {"untimed", shader.untimed},
            {"bytes", shader.bytes},
            {"largest", shader.largest},
            {"idle_axes", shader.idle_axes},
            {"moving_resources", std::move(resources)},
            {"not_checkable", shader.not_checkable}};
  if (!shader.backend.empty()) json["backend"] = shader.backend;
  if (shader.link_savings)
    json["linking"] = {{"bytes", shader.link_savings->linked_bytes},
                       {"unlinked_bytes", shader.link_savings->unlinked_bytes}};
  if (!lists_waste) return json;
  Json& wasted = json["wasted"] = Json::array();
  for (const auto& [index, label, same_as] : shader.wasted)
    wasted.push_back(
        {{"index", index}, {"label", label.empty() ? Json() : Json(label)}, {"same_as", same_as}});
  return json;
}

}  // namespace

int run_report(Arguments& arguments) {
  CommonFlags flags(arguments);
  SharingFlags sharing(arguments);
  std::vector<std::string> names;
  arguments.positionals("NAME", names, "Report on these shaders. The default is all of them.");
  std::vector<std::string> backends;
  declare_backends(arguments, backends);
  bool lists_waste = false;
  arguments.flag("--wasted", lists_waste, "List each permutation that has the binary of an earlier one.");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(*project, names, backends);
  if (!shaders) return report(shaders.error(), exit_usage);

  const Result<Storage> storage = Storage::open(flags.no_cache, flags.cache, sharing);
  if (!storage) return report(storage.error(), exit_usage);
  const output::Statistics statistics = [&] {
    engine::Engine engine(engine_options(flags, *storage));
    ProgressBar bar("Measuring");
    return output::measure(engine, *project, *shaders, bar);
  }();
  const bool failed = print_problems(flags, statistics.problems);
  if (flags.json) {
    Json items = Json::array();
    for (const ShaderStatistics& shader : statistics.shaders)
      items.push_back(statistics_json(shader, lists_waste));
    print_json({{"shaders", std::move(items)}, {"fall_backs", fall_backs_json(statistics.fall_backs)}});
  } else {
    print_text(statistics.shaders);
    print_fall_backs(statistics.fall_backs);
    for (size_t at = 0; lists_waste && at < shaders->size(); ++at)
      print_waste(*(*shaders)[at].shader, statistics.shaders[at]);
  }
  return failed ? exit_failed : exit_done;
}

}  // namespace baker::cli
