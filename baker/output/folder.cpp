#include "baker/output/folder.hpp"

#include "baker/engine/groups.hpp"
#include "baker/output/cleanup.hpp"
#include "baker/output/output_names.hpp"
#include "baker/output/recorded_reflections.hpp"
#include "baker/output/shader_record.hpp"
#include "support/text.hpp"

namespace baker::output {

using engine::Origin;
using engine::Selection;

namespace {

/// An interrupt may come before every permutation has its key, and only that tells which old files are stale.
void finish_planning(engine::Engine& engine, const config::Project& project,
                     const std::vector<Selection>& shaders, engine::Report& baked) {
  const auto is_planned = [](const engine::ShaderReport& each) {
    return std::ranges::count(each.outcomes, Hash{}, &engine::Outcome::key) == 0;
  };
  if (std::ranges::all_of(baked.shaders, is_planned)) return;
  engine::Report planned = engine.bake(project, shaders, {.goal = engine::Goal::look_up});
  for (size_t at = 0; at < shaders.size(); ++at) {
    engine::ShaderReport& shader = baked.shaders[at];
    shader.dependencies = std::move(planned.shaders[at].dependencies);
    for (size_t each = 0; each < shader.outcomes.size(); ++each)
      shader.outcomes[each].key = planned.shaders[at].outcomes[each].key;
  }
}

/// A symbolic link can give two shaders one folder.
Result<void> check_folders_are_apart(const Path& folder, const config::Project& project) {
  const Path real_folder = canonical_path(folder);
  std::map<Path, std::string> owners;
  for (const config::Shader& shader : project.shaders) {
    const std::string id = shader.id();
    bool has_link = false;
    for (Path part = id; part != "."; part = part.parent()) has_link |= id_of_link(folder / part).has_value();
    const auto [owner, is_new] =
        owners.try_emplace(has_link ? canonical_path(folder / id) : real_folder / id, id);
    if (!is_new) return fail("{} and {} would both be written to {}", owner->second, id, owner->first);
  }
  return {};
}

/// So can a disk that ignores letter case. Only making the folders shows whether this one does.
Result<void> check_names_differ_on_disk(const Path& folder, const config::Project& project) {
  std::map<std::string, std::vector<std::string>> alike;
  for (const config::Shader& shader : project.shaders)
    alike[without_case(shader.id())].push_back(shader.id());
  for (const auto& [key, names] : alike) {
    if (names.size() == 1) continue;
    std::vector<Path> made;
    std::map<uint64_t, std::string_view> owners;
    Result<void> verdict;
    for (const std::string_view name : names) {
      for (Path part = name; part != "." && !is_folder(folder / part); part = part.parent())
        made.push_back(folder / part);
      std::ignore = make_folders(folder / name);  // Writing the outputs reports a failure.
      const uint64_t inode = stamp_of_folder(folder / name).value_or(FileStamp()).inode;
      if (const auto [owner, is_new] = owners.try_emplace(inode, name); !is_new && inode != 0)
        verdict = fail("{} and {} differ only in letter case, which the disk of {} ignores; rename one",
                       owner->second, name, folder);
    }
    std::ranges::sort(made, std::greater());
    std::ranges::for_each(made, remove_empty_folder);
    if (!verdict) return verdict;
  }
  return {};
}

/// After a change of `output`, a shader that was not baked may still list a file that another now has.
void forget_replaced_files(Index& others, const Index& baked) {
  if (others.empty()) return;
  const std::unordered_set<Path> taken = paths_in(baked);
  for (auto& [id, shader] : others) {
    std::erase_if(shader.permutations, [&](const auto& each) {
      return std::ranges::any_of(each.second,
                                 [&](const IndexFile& file) { return taken.contains(file.path); });
    });
  }
}

}  // namespace

Folder::Folder(FolderRequest request, cache::Cache* cache, WriteGuard& guard)
    : request_(std::move(request)),
      index_path_(request_.folder / index_name),
      cache_(cache),
      guard_(guard),
      check_(request_.hash, request_.manifest.parent(), request_.folder) {}

Result<void> Folder::lock() {
  if (lock_) return {};
  Result<std::unique_ptr<FolderLock>> lock = FolderLock::acquire(request_.folder, request_.before_waiting);
  if (!lock) return failure_of(lock);
  lock_ = std::move(*lock);
  if (cache_ != nullptr) record_ = load_record(*cache_, request_.folder);
  check_.distrust_if_program_changed(record_);
  return {};
}

std::optional<FolderReport> Folder::report_if_current() {
  if (!lock() || record_.complete_for != request_.hash || !check_.is_intact(index_path_, record_.index) ||
      !check_.are_current(record_.shaders) || engine::has_error(record_.group_problems) ||
      !are_bundles_current()) {
    return std::nullopt;
  }
  for (const ShaderRecord& shader : record_.shaders) {
    guard_.protect_inputs(shader.inputs.dependencies, request_.manifest.parent());
    add_to_report(shader, true);
  }
  return finish();
}

Result<FolderReport> Folder::bake(engine::Engine& engine, const config::Project& project,
                                  std::vector<Diagnostic> manifest_warnings,
                                  const std::vector<Selection>& shaders, engine::Control control) {
  if (const Result<void> made = make_folders(request_.folder); !made) return failure_of(made);
  if (const Result<void> opened = lock(); !opened) return failure_of(opened);
  // The record of such a project never matches in `report_if_current`, which has seen only the manifest.
  if (const std::optional<Hash> rest = project.fingerprint()) {
    request_.hash = hash_bytes(serialize(request_.hash, *rest));
    check_.set_request(request_.hash);
  }
  record_.manifest_warnings = std::move(manifest_warnings);
  for (const config::InputFile& each : project.inputs) guard_.protect(each.path, input_role);
  for (const config::Shader& shader : project.declared_shaders()) {
    guard_.protect(project.resolve(shader.source), input_role);
    if (const ShaderRecord* known = record_.find(shader.id()))
      guard_.protect_inputs(known->inputs.dependencies, project.root);
  }

  std::vector<Selection> outdated;
  std::map<std::string, bool> skipped;
  for (const Selection& each : shaders) {
    ShaderRecord* known = record_.find(each.shader->id());
    // A sharded bake skips no shader, so that every shard computes the same split.
    const bool is_current = !control.shard && known != nullptr && known->source == each.shader->source &&
                            check_.is_current(*known);
    skipped[each.shader->id()] = is_current;
    if (!is_current) outdated.push_back(each);
  }
  if (!outdated.empty() || record_.indexed_for != shaders_hash(shaders) ||
      !check_.is_intact(index_path_, record_.index)) {
    if (const Result<void> done = update(engine, project, shaders, outdated, std::move(control)); !done)
      return failure_of(done);
  }
  for (const auto& [name, is_skipped] : skipped) add_to_report(*record_.find(name), is_skipped);
  update_group_problems(engine, project, shaders);
  update_bundles(engine, project, shaders);
  return finish();
}

/// Obsolete files are removed before the index is written, so that a killed bake leaves none unlisted.
Result<void> Folder::update(engine::Engine& engine, const config::Project& project,
                            const std::vector<Selection>& shaders, const std::vector<Selection>& outdated,
                            engine::Control control) {
  if (Result<void> apart = check_folders_are_apart(request_.folder, project); !apart) return apart;
  if (Result<void> apart = check_names_differ_on_disk(request_.folder, project); !apart) return apart;
  const Result<Index> before = read_index(index_path_);
  if (!before) return failure_of(before);
  Cleanup cleanup(request_.folder, guard_, *before, record_);
  cleanup.remove_in_the_way(outdated);
  bake_shaders(engine, project, outdated, std::move(control), *before);

  const Coverage coverage(project, shaders);
  Index others = coverage.is_whole() ? Index() : *before;
  std::erase_if(others, [&](const auto& each) { return coverage.includes(each.first); });
  Index after = index_of(project, shaders);
  forget_replaced_files(others, after);
  after.merge(others);
  has_outdated_code_ = has_outdated_code(*before, after);
  for (const Selection& each : outdated) cleanup.remove_failed(each, *record_.find(each.shader->id()));
  cleanup.remove_stale(after, coverage);
  report_.removed = cleanup.removed();
  for (const Diagnostic& each : cleanup.errors()) report_.problems.push_back({each});

  const Result<void> allowed = guard_.check(index_path_, nullptr, Link::replace);
  const Result<engine::FileState> written =
      allowed ? write_if_different(index_path_, print_index(after), Link::replace) : failure_of(allowed);
  if (!written)
    report_.problems.push_back({{.message = written.error().message, .kind = DiagnosticKind::environment}});
  record_.index = written.value_or(engine::FileState{});

  std::erase_if(record_.shaders, [&](const ShaderRecord& each) {
    return coverage.includes(each.name) && !after.contains(each.name);
  });
  const bool is_clean = report_.problems.empty();
  record_.indexed_for = is_clean ? std::optional(shaders_hash(shaders)) : std::nullopt;
  record_.complete_for = is_clean && coverage.is_whole() && project.globbed_folders.empty()
                             ? std::optional(request_.hash)
                             : std::nullopt;
  has_record_changed_ = true;
  return {};
}

void Folder::bake_shaders(engine::Engine& engine, const config::Project& project,
                          const std::vector<Selection>& outdated, engine::Control control,
                          const Index& before) {
  remove_abandoned_files(request_.folder);
  for (const Path& each : output_folders(outdated)) remove_abandoned_files(request_.folder / each);
  ArtifactWriter writer(request_.folder, project, outdated, record_, guard_, request_.writes_reflections);
  control.observers.push_back(&writer);
  engine::Report baked = engine.bake(project, outdated, control);
  report_.counts.compiled = baked.counts.compiled;
  report_.cancelled = baked.cancelled;
  report_.written = writer.binaries_written();
  report_.has_worked = writer.has_written();
  if (writer.first_error()) report_.problems.push_back({*writer.first_error()});

  if (baked.cancelled && !record_.shaders.empty()) finish_planning(engine, project, outdated, baked);
  std::vector<ShaderRecord> records;
  engine::DependencyChecker sources_now(project.root);
  for (size_t at = 0; at < outdated.size(); ++at) {
    const std::string name = outdated[at].shader->id();
    PreviousBake previous{record_.find(name), before.contains(name) ? &before.at(name) : nullptr};
    previous.have_sources_changed =
        previous.record != nullptr && check_.have_sources_changed(*previous.record);
    records.push_back(record_of(outdated, at, request_.front_end, std::move(baked.shaders[at]),
                                baked.cancelled, previous, writer));
    records.back().request = request_.hash;
    // A file that was saved just before the bake is old enough by now for the next bake to trust its stamp.
    sources_now.renew_stamps(records.back().inputs.dependencies);
  }
  for (ShaderRecord& each : records) record_.find_or_add(each.name) = std::move(each);
}

Index Folder::index_of(const config::Project& project, const std::vector<Selection>& shaders) {
  Index index;
  for (const Selection& each : shaders)
    index[each.shader->id()] = index_entry(project, *each.shader, *record_.find(each.shader->id()));
  return index;
}

void Folder::update_group_problems(engine::Engine& engine, const config::Project& project,
                                   const std::vector<Selection>& shaders) {
  const auto reflection_of = [&](const config::Shader& shader, uint64_t index) {
    const PermutationRecord* known = record_.find(shader.id())->find(index);
    return known != nullptr && known->is_complete ? std::optional(known->reflection) : std::nullopt;
  };
  has_record_changed_ |= !project.groups.empty() || !record_.group_problems.empty();
  record_.group_problems.clear();
  if (!report_.cancelled)
    record_.group_problems = engine::check_groups(engine, project, shaders, reflection_of);
  // Groups that lack a shader were not checked.
  if (!project.groups.empty() && (report_.cancelled || shaders.size() != project.shaders.size()))
    record_.complete_for.reset();
}

bool Folder::are_bundles_current() {
  return request_.bundles.empty() ||
         (record_.bundled_for == bundles_hash() && check_.are_intact(record_.bundles));
}

void Folder::update_bundles(engine::Engine& engine, const config::Project& project,
                            const std::vector<Selection>& shaders) {
  const bool has_group_errors = engine::has_error(record_.group_problems);
  const bool is_whole = !report_.cancelled && !engine::has_error(report_.problems) && !has_group_errors;
  if (request_.bundles.empty() || (is_whole && are_bundles_current())) return;
  record_.bundled_for.reset();
  has_record_changed_ = report_.has_worked = true;
  if (!is_whole) {
    // An interrupt or a full disk leaves the pack alone, unless it is known to be stale.
    const auto is_shader_error = [](const engine::Problem& each) {
      return each.diagnostic.severity == Severity::error &&
             each.diagnostic.kind != DiagnosticKind::environment;
    };
    const bool has_failed = has_group_errors || std::ranges::any_of(report_.problems, is_shader_error);
    if (has_outdated_code_ || (has_failed && !report_.cancelled))
      remove_packs(request_.bundles, project, guard_);
    remove_struct_headers(request_.bundles, guard_);
    if (report_.cancelled) return;
    if (const Result<void> done = write_key_headers(request_.bundles, project, guard_); !done)
      report_.problems.push_back({{.message = done.error().message}});
    return;
  }
  Result<std::vector<ReflectedPermutations>> reflections;
  if (!request_.bundles.structs.empty())
    reflections = recorded_reflections(engine, project, shaders, record_);
  if (!reflections) remove_struct_headers(request_.bundles, guard_);
  Result<std::vector<engine::FileDependency>> written =
      reflections ? write_bundles(request_.bundles, project, index_of(project, shaders), request_.folder,
                                  *reflections, guard_)
                  : failure_of(reflections);
  if (!written) return report_.problems.push_back({{.message = written.error().message}});
  record_.bundles = std::move(*written);
  record_.bundled_for = bundles_hash();
}

Hash Folder::shaders_hash(const std::vector<Selection>& shaders) const {
  std::string names = request_.hash.hex();
  for (const Selection& each : shaders) names += each.shader->id() + '\0';
  return hash_bytes(names);
}

Hash Folder::bundles_hash() const {
  // Renaming a member changes a struct header, but no binary, and so not the index.
  const Hash reflections = request_.bundles.structs.empty() ? Hash{} : reflections_hash(record_);
  return hash_bytes(serialize(request_.hash, record_.index.content, request_.bundles, reflections));
}

void Folder::add_to_report(const ShaderRecord& shader, bool skipped) {
  engine::Counts& counts = report_.counts;
  for (const PermutationRecord& each : shader.permutations) {
    counts.permutations += each.origin != Origin::left_out ? 1 : 0;
    counts.cached += skipped || each.origin == Origin::cached ? 1 : 0;
    counts.failed += each.origin == Origin::failed ? 1 : 0;
    counts.unoptimized += each.unoptimized ? 1 : 0;
    if (skipped) std::ranges::copy(each.entries, std::back_inserter(report_.skipped_entries));
  }
  report_.problems.insert(report_.problems.end(), shader.problems.begin(), shader.problems.end());
}

FolderReport Folder::finish() {
  if (cache_ != nullptr && (has_record_changed_ || check_.has_renewed_stamps())) {
    const engine::Span span(request_.trace, "store");
    save_record(*cache_, request_.folder, request_.manifest, record_);
    cache_->flush();  // A bake that waits for the folder's lock must find this record.
  }
  std::vector<engine::Problem> problems = engine::as_problems(record_.manifest_warnings);
  std::ranges::move(report_.problems, std::back_inserter(problems));
  std::ranges::copy(record_.group_problems, std::back_inserter(problems));
  report_.problems = engine::merge_problems(std::move(problems));
  return std::move(report_);
}

}  // namespace baker::output
