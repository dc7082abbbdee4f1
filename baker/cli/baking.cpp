#include "baker/cli/baking.hpp"

#include <chrono>

#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/links.hpp"
#include "baker/engine/problems_json.hpp"
#include "baker/engine/trace.hpp"
#include "baker/farm/farm.hpp"
#include "baker/output/folder.hpp"
#include "baker/output/output_names.hpp"
#include "cache/location.hpp"
#include "config/manifest.hpp"
#include "config/words.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

constexpr output::FileKind trace_kind{
    "trace", [](std::string_view start) { return start.starts_with(engine::Trace::opening); }};

struct UntilInterrupted : engine::Scheduler {
  bool is_cancelled() const override { return interrupted(); }
};

/// The files that a bake writes besides those of the permutations.
std::vector<Path> other_outputs(const BakeFlags& flags) {
  std::vector<Path> paths = flags.bundles.paths();
  if (!flags.trace.empty()) paths.emplace_back(flags.trace);
  paths.push_back(Path(flags.folder) / output::index_name);
  return paths;
}

Result<void> check_output_names(const BakeFlags& flags, const config::Project& project) {
  output::Destination destination{flags.folder, flags.reflection, other_outputs(flags)};
  if (const Path cache = cache::chosen_path(flags.cache); !cache.empty())
    destination.other_files.push_back(cache);
  return output::check_output_names(project, destination);
}

Result<void> claim_outputs(const BakeFlags& flags, output::WriteGuard& guard) {
  const Path folder = canonical_path(flags.folder);
  // The folders below the output folder are the shaders', and their files are numbered.
  const auto is_a_permutations = [&](const Path& typed) {
    const Path path = canonical_path(typed);
    return path.parent().is_within(folder) && path.parent() != folder && config::parse_count(path.stem());
  };
  if (const Path cache = cache::chosen_path(flags.cache); !cache.empty() && is_a_permutations(cache))
    return fail("the cache {} has the name of a permutation's output", cache);
  for (const Path& each : other_outputs(flags)) {
    if (is_a_permutations(each)) return fail("two outputs would both be written to {}", each);
    if (Result<void> claimed = guard.claim(each); !claimed) return claimed;
  }
  // Mistaken for a switch, --trace swallows the name of a shader, which is often that of its source.
  const Result<void> allowed = guard.check(flags.trace, &trace_kind);
  if (!allowed) return fail("--trace takes the file to write; {}", allowed.error().message);
  return {};
}

Result<void> check(const BakeFlags& flags, output::WriteGuard& guard) {
  const output::BundleRequest& bundles = flags.bundles;
  if (flags.folder.empty()) return fail("the name of the output folder is empty");
  if (!bundles.empty() && (!flags.names.empty() || flags.shard))
    return fail(
        "--pack, --embed, --header and --structs cover all shaders, so they cannot go with a shader's name "
        "or --shard");
  if (Result<void> claimed = claim_outputs(flags, guard); !claimed) return claimed;
  if (bundles.compress && bundles.pack.empty() && bundles.embed.empty())
    return fail("--compress needs --pack or --embed");
  if (!config::is_identifier(bundles.name))
    return fail("--namespace takes an identifier, not {}", quote(bundles.name));
  return {};
}

/// The error is an exit status, whose cause has been printed.
using Baked = std::expected<output::FolderReport, int>;

Baked bake_project(const BakeFlags& flags, const farm::FarmOptions* farm_options,
                   engine::EngineOptions options, output::Folder& folder, config::LoadedManifest manifest) {
  const config::Project& project = *manifest.project;
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(
      project, engine::with_linked_shaders(project, flags.names), flags.bundles.backends);
  if (!shaders) return std::unexpected(report(shaders.error(), exit_usage));
  if (const Result<void> named = check_output_names(flags, project); !named)
    return std::unexpected(report(named.error(), exit_usage));
  if (const std::optional<engine::Problem> empty = refuse_empty_selection(flags, *shaders)) {
    output::FolderReport nothing{.problems = engine::as_problems(manifest.diagnostics)};
    nothing.problems.push_back(*empty);
    return nothing;
  }
  const Result<std::unique_ptr<farm::Farm>> farm =
      farm_options != nullptr ? farm::Farm::open(*farm_options) : nullptr;
  if (!farm) return std::unexpected(report(farm.error()));
  options.remote_workers = farm->get();
  engine::Engine engine(options);

  ProgressBar bar("Baking");
  const UntilInterrupted scheduler;
  std::ignore = folder.lock();  // A signal ends the wait for another bake only until signals are caught.
  catch_interruption();
  const farm::Monitor monitor{scheduler, [&](uint64_t done, uint64_t total) { bar.show(done, total); }};
  if (const Result<void> done = *farm ? (*farm)->compile(engine, project, *shaders, monitor) : Result<void>();
      !done)
    return std::unexpected(report(done.error()));
  Result<output::FolderReport> baked =
      folder.bake(engine, project, std::move(manifest.diagnostics), *shaders,
                  {.scheduler = &scheduler, .observers = {&bar}, .shard = flags.shard});
  if (!baked) return std::unexpected(report(baked.error()));
  baked->counts.fell_back = engine.fall_backs();
  baked->counts.translated = *farm ? (*farm)->translated() : engine.translations();
  if (*farm) baked->counts.compiled = (*farm)->compiled();
  if (*farm && !baked->cancelled) (*farm)->mark_finished();
  return std::move(*baked);
}

Baked bake(const BakeFlags& flags, const farm::FarmOptions* farm, Storage& storage, output::WriteGuard& guard,
           engine::Trace* trace) {
  const Result<std::string> text = config::read_manifest(flags.manifest);
  if (!text) return std::unexpected(report(text.error(), exit_usage));
  const Hash sharing = storage.sharing ? storage.sharing->options().fingerprint() : Hash{};
  const Hash request =
      output::request_hash(flags.manifest, *text,
                           serialize(flags.profile, flags.defines, flags.usage_records, flags.front_end,
                                     flags.strict, flags.reflection, flags.shard, sharing));
  const auto before_waiting = [&] {
    if (terminal_columns()) fmt::print(stderr, "baker: waiting for another bake into {}\n", flags.folder);
  };
  output::Folder folder({flags.folder, flags.manifest, request, flags.reflection, flags.bundles,
                         before_waiting, trace, flags.front_end},
                        storage.cache.get(), guard);
  if (flags.names.empty() && flags.bundles.backends.empty() && !flags.shard) {
    const engine::Span span(trace, "compare with the last bake");
    if (std::optional<output::FolderReport> current = folder.report_if_current()) return std::move(*current);
  }

  config::LoadedManifest manifest = config::parse_manifest(*text, flags.manifest, load_settings(flags));
  if (!manifest.project) {
    print_diagnostics(flags, manifest.diagnostics);
    return std::unexpected(exit_usage);
  }
  // Only a cache keeps the reflections for groups and structs, and a farm's results between its passes.
  if (!manifest.project->groups.empty() || !flags.bundles.structs.empty() || farm != nullptr)
    storage.need_cache();
  return bake_project(flags, farm, engine_options(flags, storage, trace), folder, std::move(manifest));
}

Json summary_json(const output::FolderReport& baked, const cache::SharingCounts& remote) {
  const engine::Counts& counts = baked.counts;
  return {
      {"permutations", counts.permutations}, {"compiled", counts.compiled}, {"fell_back", counts.fell_back},
      {"translated", counts.translated},     {"cached", counts.cached},     {"remote_hits", remote.hits},
      {"remote_refused", remote.refused},    {"uploaded", remote.uploaded}, {"failed", counts.failed},
      {"unoptimized", counts.unoptimized},   {"written", baked.written},    {"removed", baked.removed},
      {"diagnostics", baked.problems}};
}

void print_summary(const output::FolderReport& baked, const cache::SharingCounts& remote, double seconds) {
  std::string parts;
  const auto add = [&](uint64_t count, const char* what) {
    if (count != 0) parts += fmt::format("{}{} {}", parts.empty() ? "" : ", ", count, what);
  };
  const engine::Counts& counts = baked.counts;
  const bool idle =
      counts.compiled + counts.translated + counts.failed + baked.removed == 0 && !baked.has_worked;
  if (idle && counts.permutations != 0) parts = "up to date";
  add(counts.compiled, "compiled");
  add(counts.translated, "translated");
  add(idle ? 0 : counts.cached, "cached");
  add(remote.hits, "fetched");
  add(remote.refused, "refused");
  add(remote.uploaded, "uploaded");
  add(baked.written, "written");
  add(baked.removed, baked.removed == 1 ? "file removed" : "files removed");
  add(counts.unoptimized, "unoptimized");
  add(counts.failed, "failed");
  if (parts.empty()) parts = "nothing to bake";
  if (counts.failed == 0 && engine::has_error(baked.problems)) parts += ", with errors";
  fmt::print("{}: {} ({:.2f} s)\n", counted(counts.permutations, "permutation"), parts, seconds);
}

}  // namespace

BakeFlags::BakeFlags(Arguments& arguments) : CommonFlags(arguments), sharing(arguments) {
  arguments.positionals("NAME", names, "Bake these shaders. The default is all of them.");
  declare_backends(arguments, bundles.backends);
  arguments.option("-o,--output", "DIR", folder,
                   "Write the binaries and index.json to this folder. Unless the manifest has an 'output', "
                   "each is DIR/[<backend>/]<name>/<index>.<ext>.",
                   Need::required);
  arguments.option("--trace", "FILE", trace, "Write a timeline of the bake, which Perfetto opens.");
  arguments.flag("--reflection", reflection,
                 "Also write each permutation's reflection as JSON, beside its binary and in the pack.");
  arguments.option(
      "--pack", "FILE", bundles.pack,
      "Also write all binaries as one file. With {backend} in its name, each backend gets its own.");
  arguments.option("--embed", "FILE", bundles.embed, "Also write the pack as C or C++ source.");
  arguments.flag("--compress", bundles.compress, "Compress the pack. By default it is not compressed.");
  arguments.repeated(
      "--header", "FILE", bundles.headers,
      "Also write a header with a typed key for each shader. It is C if FILE ends in .h, and otherwise C++.");
  arguments.repeated("--structs", "FILE", bundles.structs,
                     "Also write a header with a struct for each uniform block and push-constant block. It "
                     "is C if FILE ends in .h, and otherwise C++.");
  arguments.option("--namespace", "NAME", bundles.name,
                   "Use this namespace, or in C this prefix, in generated code. The default is shaders.");
}

int bake_and_report(const BakeFlags& flags, const farm::FarmOptions* farm) {
  const auto start = std::chrono::steady_clock::now();
  output::WriteGuard guard;
  guard.protect(flags.manifest, output::input_role);
  guard.protect_cache(cache::chosen_path(flags.cache));
  if (const Result<void> checked = check(flags, guard); !checked) return report(checked.error(), exit_usage);

  Result<Storage> storage = Storage::open(flags.no_cache, flags.cache, flags.sharing);
  if (!storage) return report(storage.error(), exit_usage);
  engine::Trace trace;
  const Baked baked = bake(flags, farm, *storage, guard, flags.trace.empty() ? nullptr : &trace);
  if (!baked) return baked.error();
  int status = print_problems(flags, baked->problems) ? exit_failed : exit_done;
  if (!flags.trace.empty()) {
    Result<void> done = guard.check(flags.trace, &trace_kind);
    if (done) done = replace_file(flags.trace, trace.json());
    if (!done) status = report(done.error());
  }
  if (baked->cancelled) {
    report({"interrupted; the next bake goes on from here"});
    die_of_interruption();
  }
  if (storage->sharing) {
    storage->sharing->catch_up(baked->skipped_entries);
    storage->sharing->wait_for_uploads();
  }
  const cache::SharingCounts remote = storage->sharing ? storage->sharing->counts() : cache::SharingCounts();
  if (flags.json) {
    print_json(summary_json(*baked, remote));
  } else {
    print_summary(*baked, remote,
                  std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return status;
}

}  // namespace baker::cli
