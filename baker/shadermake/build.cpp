#include "baker/shadermake/build.hpp"

#include "baker/output/artifact_writer.hpp"
#include "baker/shadermake/outputs.hpp"
#include "baker/shadermake/project.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "support/parallel.hpp"
#include "support/system.hpp"

namespace baker::shadermake {
namespace {

/// What the last successful run of a call has read, made and written. As in ccache's direct mode, no
/// source is preprocessed if its inputs are unchanged. If its outputs are too, there is nothing to do.
struct BuildRecord {
  static constexpr const char* kind = "shadermake";

  engine::Dependencies inputs;
  engine::Dependencies outputs;
  std::vector<std::vector<ArtifactRef>> artifacts;  ///< For each line.
  std::vector<Hash> entries;                        ///< The cache keys of those.
  std::vector<engine::Problem> warnings;
};

using Artifacts = std::vector<std::vector<Artifact>>;  ///< For each line. A line that failed has none.

bool is_written(const Call& call, std::string_view format) { return call.compile.pdb || is_code(format); }

struct LineArtifactCollector : engine::Observer {
  LineArtifactCollector(const Call& of, size_t lines) : call(of), artifacts(lines) {}

  bool wants(engine::Position, const ArtifactRef& artifact) override {
    return is_written(call, artifact.format);
  }
  void finished(engine::Position position, const engine::Outcome&,
                std::span<const Artifact> wanted) override {
    artifacts[position.selection].assign(wanted.begin(), wanted.end());
  }

  const Call& call;
  Artifacts artifacts;
};

/// Each file and variable comes once, unless two shaders saw it in different states.
void merge(const engine::Dependencies& added, engine::Dependencies& all,
           std::set<std::pair<Path, Hash>>& seen) {
  for (const engine::FileDependency& file : added.files) {
    if (seen.emplace(file.path, file.state.content).second) all.files.push_back(file);
  }
  const auto add_new = [](const auto& from, auto& to) {
    std::ranges::copy_if(from, std::back_inserter(to),
                         [&](const auto& each) { return std::ranges::count(to, each) == 0; });
  };
  add_new(added.variables, all.variables);
  add_new(added.commands, all.commands);
  all.is_complete &= added.is_complete;
}

class Builder {
 public:
  Builder(const Call& call, const engine::EngineOptions& options, output::WriteGuard& guard)
      : call_(call), options_(options), guard_(guard), cache_(options.store.cache) {}

  BuildReport run() && {
    const cache::Sharing* sharing = options_.store.sharing;
    const auto key = cache::RecordKey<BuildRecord>::of(
        engine::program_id(own_program()), absolute_path("."), call_.build, call_.compile,
        sharing != nullptr ? sharing->options().fingerprint() : Hash());
    engine::DependencyChecker checker({});
    std::optional<BuildRecord> last = cache_ != nullptr && !call_.force ? cache_->find(key) : std::nullopt;
    if (last && !checker.is_current(last->inputs)) last.reset();
    if (last && checker.is_current(last->outputs)) {
      const bool has_renewed_inputs = checker.renew_stamps(last->inputs);
      if (checker.renew_stamps(last->outputs) || has_renewed_inputs) cache_->store(key.with(*last));
      return {.counts = all_cached(*last)};
    }
    build(last);
    if (cache_ != nullptr && !engine::has_error(report_.problems)) cache_->store(key.with(record_));
    return std::move(report_);
  }

 private:
  void add_error(const Error& error) {
    const std::scoped_lock lock(mutex_);
    report_.problems.push_back({{.message = error.message}});
  }

  static engine::Counts all_cached(const BuildRecord& record) {
    return {.permutations = record.artifacts.size(), .cached = record.artifacts.size()};
  }

  void build(const std::optional<BuildRecord>& last) {
    const engine::FileReading text = engine::observe(call_.build.config, engine::FileUse::content);
    if (!text.state.exists())
      return add_error(
          {text.failure.empty() ? "there is no config file " + call_.build.config : text.failure});
    record_.inputs.files.push_back({call_.build.config, engine::FileUse::content, text.state});
    config::ShaderMakeConfig parsed =
        config::parse_shadermake_config(text.bytes, call_.build.config, call_.build.defines);
    lines_ = std::move(parsed.lines);
    const auto outputs = plan_outputs(call_, lines_);
    if (!outputs) parsed.diagnostics.push_back(outputs.error());
    report_.problems = engine::as_problems(parsed.diagnostics);
    if (has_errors(parsed.diagnostics)) return;

    std::optional<Artifacts> restored = last ? restore(*last) : std::nullopt;
    const Result<Artifacts> artifacts = restored ? std::move(*restored) : compile();
    if (!artifacts) return add_error(artifacts.error());
    guard_.protect_inputs(record_.inputs, ".");
    parallel_for(outputs->size(), options_.threads,
                 [&](size_t at) { write_or_remove((*outputs)[at], *artifacts); });
    write_pdbs(*artifacts);
  }

  /// The last run's artifacts, from the cache. Empty if the config has just changed, or if some are lost.
  std::optional<Artifacts> restore(const BuildRecord& last) {
    if (last.inputs.files.front().state.content != record_.inputs.files.front().state.content) return {};
    Artifacts artifacts;
    for (const std::vector<ArtifactRef>& line : last.artifacts) {
      artifacts.emplace_back();
      for (const ArtifactRef& artifact : line) {
        if (!is_written(call_, artifact.format)) continue;
        std::optional<std::string> bytes = cache_->read(artifact.content);
        if (!bytes) return {};
        artifacts.back().push_back({artifact.format, std::move(*bytes)});
      }
    }
    cache_->note_use(last.entries);
    record_ = last;
    record_.outputs = {};
    report_ = {.counts = all_cached(last), .problems = last.warnings};
    return artifacts;
  }

  Result<Artifacts> compile() {
    const Result<config::Project> project = make_project(call_, lines_);
    const Result<std::vector<engine::Selection>> shaders =
        project ? engine::select_shaders(*project) : failure_of(project);
    if (!shaders) return failure_of(shaders);

    LineArtifactCollector kept(call_, lines_.size());
    const engine::Report baked = engine::Engine(options_).bake(*project, *shaders, {.observers = {&kept}});
    report_.counts = baked.counts;
    std::ranges::copy(baked.problems(), std::back_inserter(report_.problems));
    record_.warnings = report_.problems;
    std::set<std::pair<Path, Hash>> seen;
    merge(engine::own_program_files(), record_.inputs, seen);
    for (const engine::ShaderReport& shader : baked.shaders) {
      merge(shader.dependencies, record_.inputs, seen);
      const engine::Outcome& outcome = shader.outcomes.front();  // A line is a shader with no axes.
      record_.artifacts.push_back(outcome.artifacts);
      record_.entries.insert(record_.entries.end(), outcome.entries.begin(), outcome.entries.end());
    }
    return std::move(kept.artifacts);
  }

  void write_or_remove(const Output& output, std::span<const std::vector<Artifact>> artifacts) {
    const Path path = output.path(call_);
    if (std::ranges::none_of(output.lines, [&](size_t line) { return artifacts[line].empty(); }))
      return write(path, content_of(output, call_, lines_, artifacts));
    const Result<void> removed =
        guard_.check(path, nullptr, Link::replace) ? remove_file(path) : Result<void>();
    if (!removed) add_error({fmt::format("cannot remove {}: {}", path, removed.error().message)});
  }

  /// Permutations with equal code have one PDB's name.
  void write_pdbs(std::span<const std::vector<Artifact>> artifacts) {
    std::set<Path> written;
    for (size_t at = 0; at < lines_.size(); ++at) {
      const Artifact* pdb = find_artifact(artifacts[at], pdb_format);
      if (pdb == nullptr) continue;
      const std::string name = parse_reflection(find_artifact(artifacts[at], reflection_format)->bytes)
                                   .value_or(Reflection())
                                   .pdb_name;
      const Path path = (Path(call_.build.out) / lines_[at].stem(call_.build.is_flat)).parent() / "PDB" /
                        Path(name).filename();
      if (!name.empty() && written.insert(path).second) write(path, pdb->bytes);
    }
  }

  /// A file that has these bytes already is left alone, so that the code which includes it is not compiled
  /// again.
  void write(const Path& path, std::string_view bytes) {
    if (const Result<void> allowed = guard_.check(path, nullptr, Link::replace); !allowed)
      return add_error(allowed.error());
    const std::optional<FileStamp> before = stamp_of(path);
    Result<engine::FileState> state =
        call_.force ? output::write_output(path, bytes, hash_bytes(bytes), Link::replace)
                    : output::write_if_different(path, bytes, Link::replace);
    if (!state) return add_error(state.error());
    const std::scoped_lock lock(mutex_);
    report_.written += stamp_of(path) != before ? 1 : 0;
    // A stamp this new could hide a further write, so the next run compares the content.
    record_.outputs.files.push_back({path, engine::FileUse::content, output::with_content(state->content)});
  }

  const Call& call_;
  const engine::EngineOptions& options_;
  output::WriteGuard& guard_;
  cache::Cache* const cache_;
  std::vector<config::ShaderMakeLine> lines_;
  std::mutex mutex_;
  BuildRecord record_;
  BuildReport report_;
};

}  // namespace

BuildReport build(const Call& call, const engine::EngineOptions& options, output::WriteGuard& guard) {
  return Builder(call, options, guard).run();
}

}  // namespace baker::shadermake
