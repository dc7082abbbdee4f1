#include "baker/daemon/live_project.hpp"

#include "baker/daemon/manifest_problems.hpp"
#include "support/files.hpp"

namespace baker::daemon {
namespace {

using engine::DependencyChecker;

/// Compares two loads of the same manifest text, which differ only in what they take from other files.
bool have_same_files(const config::Project& a, const config::Project& b) {
  const auto is_same = [](const config::Shader& x, const config::Shader& y) {
    return x.id() == y.id() && x.source == y.source;
  };
  return a.globbed_folders == b.globbed_folders && a.fingerprint() == b.fingerprint() &&
         std::ranges::equal(a.stage_sources, b.stage_sources, {}, &config::InputFile::path,
                            &config::InputFile::path) &&
         std::ranges::equal(a.shaders, b.shaders, is_same);
}

engine::FileDependency depend_on(const Path& path, engine::FileUse use) {
  return {path, use, engine::observe(path, use).state};
}

void add_inputs(std::span<const config::InputFile> inputs, engine::Dependencies& dependencies) {
  for (const auto& [path, content] : inputs)
    dependencies.files.push_back(
        {path, engine::FileUse::content, {engine::FileState::Presence::present, content}});
}

bool has_same_content(const engine::FileDependency& a, const engine::FileDependency& b) {
  return a.path == b.path && a.state.has_content_of(b.state);
}

}  // namespace

LiveProject::LiveProject(const Path& manifest, config::LoadSettings settings, bool may_lack_manifest)
    : identity_(canonical_path(manifest.parent()) / manifest.filename()),
      shown_path_(manifest.is_absolute() ? identity_ : identity_.relative_to(canonical_path("."))),
      settings_(std::move(settings)),
      may_lack_manifest_(may_lack_manifest) {
  settings_.allows_missing_sources = true;
  for (Path& each : settings_.usage_records) each = absolute_path(each);
}

LiveProject& LiveProject::report_to(StatusTable& table) {
  table_ = &table;
  table.adopt(snapshot_.project, snapshot_.problems);
  return *this;
}

ProjectPointer LiveProject::if_current(DependencyChecker::Effort effort) {
  std::unique_lock lock(mutex_);
  // A broken manifest may be repaired by any file that it names.
  if (has_errors(snapshot_.diagnostics)) return nullptr;
  ProjectPointer project = snapshot_.project;
  engine::Dependencies manifest = manifest_;
  lock.unlock();
  DependencyChecker checker({}, effort);
  if (!checker.is_current(manifest)) return nullptr;
  if (checker.renew_stamps(manifest)) {
    lock.lock();
    if (std::ranges::equal(manifest_.files, manifest.files, has_same_content)) manifest_ = manifest;
  }
  return project;
}

ProjectPointer LiveProject::if_unchanged() {
  const ProjectPointer project = if_current(DependencyChecker::Effort::stamps_only);
  return project && !project->has_globbed_includes ? project : nullptr;
}

ProjectPointer LiveProject::for_request() {
  const ProjectPointer project = if_current(DependencyChecker::Effort::full);
  return project && !project->has_globbed_includes ? project : refresh().project;
}

LiveProject::Snapshot LiveProject::refresh() {
  const std::scoped_lock refreshing(refresh_mutex_);
  const Snapshot before = snapshot_;  // Only a thread that holds this lock writes it.
  if (DependencyChecker checker({});
      other_paths_ && if_current(DependencyChecker::Effort::full) && checker.is_current(*other_paths_)) {
    checker.renew_stamps(*other_paths_);
    return before;
  }

  // The dependencies are looked at before the load, so that a change during it is seen the next time.
  engine::Dependencies manifest{{depend_on(identity_, engine::FileUse::content)}};
  const std::vector<Path> listed = before.project ? before.project->globbed_folders : std::vector<Path>();
  other_paths_.emplace();
  for (const Path& folder : listed)
    other_paths_->files.push_back(depend_on(before.project->resolve(folder), engine::FileUse::folder));
  Snapshot now = load(before, manifest);
  if (!now.project || now.project->globbed_folders != listed) other_paths_.reset();

  now.problems = with_source_lines(now.diagnostics, identity_.parent(), shown_path_.parent());
  const bool has_same_problems =
      now.diagnostics == before.diagnostics &&
      std::ranges::equal(now.problems, before.problems, {}, &engine::Problem::annotation,
                         &engine::Problem::annotation);
  if (table_ != nullptr && (now.project != before.project || !has_same_problems))
    table_->adopt(now.project, now.problems);
  const std::scoped_lock lock(mutex_);
  snapshot_ = now;
  manifest_ = std::move(manifest);
  return now;
}

LiveProject::Snapshot LiveProject::load(const Snapshot& before, engine::Dependencies& manifest) {
  Result<std::string> text = config::read_manifest(identity_);
  if (!text && may_lack_manifest_ && !stamp_of(identity_) && good_text_.empty()) {
    return {before.project
                ? before.project
                : std::make_shared<const config::Project>(config::Project{shown_path_, identity_.parent()})};
  }
  if (!text) return {before.project, {{.message = text.error().message}}};

  // Files are opened by absolute paths, since the working folder may be moved away and a new checkout put
  // there.
  config::LoadedManifest loaded = config::parse_manifest(*text, identity_, settings_);
  for (Diagnostic& each : loaded.diagnostics) {
    if (const Path file = each.file;
        file.is_absolute() && file.string().starts_with(identity_.parent().string()))
      each.file = shown_path_.parent() / file.relative_to(identity_.parent());
  }
  if (loaded.project) {
    add_inputs(loaded.project->inputs, manifest);
    add_inputs(loaded.project->stage_sources, *other_paths_);
  }
  for (const Path& path : loaded.missing_paths) {
    for (const engine::FileUse use : {engine::FileUse::content, engine::FileUse::folder})
      other_paths_->files.push_back({path, use});
  }
  if (!loaded.project ||
      (before.project && *text == good_text_ && have_same_files(*before.project, *loaded.project)))
    return {before.project, std::move(loaded.diagnostics)};
  loaded.project->manifest = shown_path_;
  good_text_ = std::move(*text);
  return {std::make_shared<const config::Project>(std::move(*loaded.project)), std::move(loaded.diagnostics)};
}

}  // namespace baker::daemon
