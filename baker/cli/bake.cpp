#include <chrono>

#include "baker/cli/commands.hpp"
#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/trace.hpp"
#include "baker/output/folder.hpp"
#include "config/words.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

struct BakeFlags : CommonFlags {
  explicit BakeFlags(Arguments& arguments) : CommonFlags(arguments) {
    arguments.positionals("NAME", names, "The shaders to bake (default: all)");
    arguments.option("-o,--output", "DIR", folder, "Write DIR/<name>/<index>.spv and DIR/index.json",
                     Need::required);
    arguments.option("--trace", "FILE", trace, "Write a timeline that Perfetto opens");
    arguments.flag("--reflection", reflection, "Also write DIR/<name>/<index>.json, and put it in the pack");
    arguments.option("--pack", "FILE", bundles.pack, "Also write all binaries as one file");
    arguments.option("--embed", "FILE", bundles.embed, "Also write the pack as C or C++ source");
    arguments.flag("--compress", bundles.compress, "Compress the pack");
    arguments.repeated("--header", "FILE", bundles.headers,
                       "Also write typed keys: C for .h, and C++ otherwise");
    arguments.option("--namespace", "NAME", bundles.name,
                     "What names in generated code start with (default: shaders)");
  }

  std::vector<std::string> names;
  std::string folder;
  std::string trace;
  bool reflection = false;
  output::BundleRequest bundles;
};

Result<void> check(const BakeFlags& flags) {
  const output::BundleRequest& bundles = flags.bundles;
  if (flags.folder.empty()) return fail("the name of the output folder is empty");
  if (!bundles.empty() && !flags.names.empty())
    return fail("a pack or a header is of all shaders; name none");
  if (bundles.compress && bundles.pack.empty() && bundles.embed.empty())
    return fail("--compress needs --pack or --embed");
  if (!config::is_identifier(bundles.name))
    return fail("--namespace takes an identifier, not {}", config::quote(bundles.name));
  return {};
}

/// The error is an exit status, whose cause has been printed.
using Baked = std::expected<output::FolderReport, int>;

Baked bake(const BakeFlags& flags, engine::Trace* trace) {
  const Result<std::string> text = read_file(flags.manifest);
  if (!text) {
    load_project(flags);  // It has the advice for a missing manifest.
    return std::unexpected(exit_usage);
  }
  const std::unique_ptr<cache::Cache> cache = open_cache(flags.no_cache, flags.cache);
  const Hash request =
      output::request_hash(flags.manifest, *text, flags.profile, flags.strict, flags.reflection);
  output::Folder folder({flags.folder, flags.manifest, request, flags.reflection, flags.bundles},
                        cache.get());
  if (flags.names.empty()) {
    const engine::Span span(trace, "compare with the last bake");
    if (std::optional<output::FolderReport> current = folder.report_if_current()) return std::move(*current);
  }

  config::LoadedManifest manifest = config::parse_manifest(*text, flags.manifest, load_settings(flags));
  if (!manifest.project) {
    print_diagnostics(manifest.diagnostics);
    return std::unexpected(exit_usage);
  }
  const Result<std::vector<engine::Selection>> shaders =
      engine::select_shaders(*manifest.project, flags.names);
  if (!shaders) return std::unexpected(report(shaders.error(), exit_usage));

  // Groups are checked by their reflections, which only a cache keeps.
  cache::Cache temporary("", {});
  const bool needs_cache = !cache && !manifest.project->groups.empty();
  engine::Engine engine(engine_options(flags, needs_cache ? &temporary : cache.get(), trace));
  ProgressBar bar("Baking");
  engine::Control control = bar.control();
  control.cancelled = interrupted;
  catch_interruption();
  Result<output::FolderReport> baked =
      folder.bake(engine, *manifest.project, std::move(manifest.diagnostics), *shaders, control);
  if (!baked) return std::unexpected(report(baked.error()));
  return std::move(*baked);
}

void print_json(const output::FolderReport& baked) {
  const engine::Counts& counts = baked.counts;
  fmt::print(R"({{"permutations": {}, "compiled": {}, "cached": {}, "remote_hits": 0, "failed": {}, )"
             R"("unoptimized": {}, "written": {}, "removed": {}, "diagnostics": {}}})"
             "\n",
             counts.permutations, counts.compiled, counts.cached, counts.failed, counts.unoptimized,
             baked.written, baked.removed, to_json(baked.problems));
}

void print_summary(const output::FolderReport& baked, double seconds) {
  std::string parts;
  const auto add = [&](uint64_t count, const char* what) {
    if (count != 0) parts += fmt::format("{}{} {}", parts.empty() ? "" : ", ", count, what);
  };
  const engine::Counts& counts = baked.counts;
  const bool idle = counts.compiled + counts.failed + baked.written + baked.removed == 0;
  if (idle) parts = "up to date";
  add(counts.compiled, "compiled");
  add(idle ? 0 : counts.cached, "cached");
  add(baked.written, "written");
  add(baked.removed, "removed");
  add(counts.unoptimized, "unoptimized");
  add(counts.failed, "failed");
  fmt::print("{}: {} ({:.2f} s)\n", counted(counts.permutations, "permutation"), parts, seconds);
}

}  // namespace

int run_bake(Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  BakeFlags flags(arguments);
  if (const std::optional<int> status = arguments.parse()) return *status;
  if (const Result<void> checked = check(flags); !checked) return report(checked.error(), exit_usage);

  engine::Trace trace;
  const Baked baked = bake(flags, flags.trace.empty() ? nullptr : &trace);
  if (!baked) return baked.error();
  int status = print_problems(baked->problems) ? exit_failed : exit_done;
  if (!flags.trace.empty()) {
    if (const Result<void> done = replace_file(flags.trace, trace.json()); !done)
      status = report(done.error());
  }
  if (baked->cancelled) {
    report({"interrupted; the next bake goes on from here"});
    die_of_interruption();
  }
  if (flags.json) {
    print_json(*baked);
  } else {
    print_summary(*baked, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return status;
}

}  // namespace baker::cli
