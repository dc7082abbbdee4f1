#include "baker/cli/commands.hpp"
#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/output/statistics.hpp"
#include "support/json_text.hpp"

namespace baker::cli {
namespace {

using output::ShaderStatistics;

std::string size_text(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return bytes < 1'000'000 ? fmt::format("{:.1f} kB", bytes / 1e3) : fmt::format("{:.1f} MB", bytes / 1e6);
}

void print_row(size_t name_width, const ShaderStatistics& shader) {
  const std::string seconds = fmt::format("{}{:.2f} s", shader.untimed != 0 ? ">" : "", shader.seconds);
  fmt::print("{:<{}}  {:>12}  {:>8}  {:>10}  {:>9}  {:>9}  {:>9}\n", shader.name, name_width,
             shader.permutations, shader.binaries, shader.duplicates, seconds, size_text(shader.bytes),
             size_text(shader.largest));
}

void print_findings(const ShaderStatistics& shader) {
  if (shader.idle_axes.empty() && shader.moving_resources.empty()) return;
  fmt::print("\n{}\n", shader.name);
  for (const std::string& axis : shader.idle_axes)
    fmt::print("  the axis {} never changes the binary\n", axis);
  for (const auto& [name, slots] : shader.moving_resources) {
    std::string list;
    for (const auto& [set, binding] : slots)
      list += fmt::format("{}{}.{}", list.empty() ? "" : ", ", set, binding);
    fmt::print("  {} has {} (set.binding): {}\n", name, counted(slots.size(), "binding"), list);
  }
}

void print_text(const std::vector<ShaderStatistics>& shaders) {
  ShaderStatistics total{.name = "total"};
  size_t name_width = std::string_view("shader").size();
  for (const ShaderStatistics& shader : shaders) {
    name_width = std::max(name_width, shader.name.size());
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
    fmt::print("\n{} wastes {}\n", shader.name, counted(statistics.wasted.size(), "permutation"));
  for (const auto& [index, label, same_as] : statistics.wasted) {
    fmt::print("  {} is the same as {}\n",
               index == same_as ? '[' + label + ']' : config::describe(shader, index),
               config::describe(shader, same_as));
  }
}

std::string to_json(std::span<const output::Waste> wasted) {
  std::vector<std::string> items;
  for (const auto& [index, label, same_as] : wasted)
    items.push_back(fmt::format(R"({{"index": {}, "label": {}, "same_as": {}}})", index,
                                label.empty() ? "null" : json_string(label), same_as));
  return json_list(items);
}

std::string to_json(const ShaderStatistics& shader, bool lists_waste) {
  std::vector<std::string> resources;
  for (const auto& [name, slots] : shader.moving_resources) {
    std::vector<std::string> items;
    for (const auto& [set, binding] : slots)
      items.push_back(fmt::format(R"({{"set": {}, "binding": {}}})", set, binding));
    resources.push_back(
        fmt::format(R"({{"name": {}, "bindings": {}}})", json_string(name), json_list(items)));
  }
  return fmt::format(R"({{"name": {}, "permutations": {}, "failed": {}, "binaries": {}, "duplicates": {}, )"
                     R"("seconds": {:.3f}, "untimed": {}, "bytes": {}, "largest": {}, "idle_axes": {}, )"
                     R"("moving_resources": {}, "not_checkable": {}{}}})",
                     json_string(shader.name), shader.permutations, shader.failed, shader.binaries,
                     shader.duplicates, shader.seconds, shader.untimed, shader.bytes, shader.largest,
                     json_strings(shader.idle_axes), json_list(resources), shader.not_checkable,
                     lists_waste ? R"(, "wasted": )" + to_json(shader.wasted) : "");
}

}  // namespace

int run_report(Arguments& arguments) {
  CommonFlags flags(arguments);
  SharingFlags sharing(arguments);
  std::vector<std::string> names;
  arguments.positionals("NAME", names, "The shaders to report on (default: all)");
  bool lists_waste = false;
  arguments.flag("--wasted", lists_waste, "List each permutation that has the binary of an earlier one");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(*project, names);
  if (!shaders) return report(shaders.error(), exit_usage);

  const Result<Storage> storage = Storage::open(flags.no_cache, flags.cache, sharing);
  if (!storage) return report(storage.error(), exit_usage);
  const std::unique_ptr<cache::Cache>& cache = storage->cache;
  const output::Statistics statistics = [&] {
    engine::Engine engine(engine_options(flags, *storage));
    ProgressBar bar("Measuring");
    return output::measure(engine, cache.get(), *project, *shaders, bar.control());
  }();
  const bool failed = print_problems(statistics.problems);
  if (flags.json) {
    std::vector<std::string> items;
    for (const ShaderStatistics& shader : statistics.shaders) items.push_back(to_json(shader, lists_waste));
    fmt::print("{{\"shaders\": {}}}\n", json_list(items));
  } else {
    print_text(statistics.shaders);
    for (size_t at = 0; lists_waste && at < shaders->size(); ++at)
      print_waste(*(*shaders)[at].shader, statistics.shaders[at]);
  }
  return failed ? exit_failed : exit_done;
}

}  // namespace baker::cli
