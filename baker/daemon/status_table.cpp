#include "baker/daemon/status_table.hpp"

#include "baker/engine/problems_json.hpp"
#include "baker/engine/unreal.hpp"

namespace baker::daemon {
namespace {

constexpr size_t max_diagnostics_in_event = 20;

/// The permutation of `now` that a client gets by asking for the values that `index` had in `before`.
Result<config::Permutation> successor(const config::Shader& before, uint64_t index,
                                      const config::Shader& now) {
  std::vector<config::AxisChoice> choices;
  for (const config::Axis& axis : before.axes) {
    if (config::find_axis(now.axes, axis.name)) choices.push_back({axis.name, axis.value_in(index).name});
  }
  return config::select(now, choices);
}

}  // namespace

std::string ResultSummary::etag() const { return '"' + hash_bytes(serialize(code, reflection)).hex() + '"'; }

StatusTable::PermutationRow& StatusTable::ShaderRow::find_or_add(const config::Permutation& permutation) {
  return permutations.try_emplace(permutation.index, PermutationRow{permutation}).first->second;
}

State StatusTable::PermutationRow::last_state() const {
  if (!has_failed && !last_good) return State::waiting;
  return has_failed && !is_not_checkable ? State::failed : messages ? State::warned : State::baked;
}

State StatusTable::ShaderRow::state(const PermutationRow& row) const {
  return row.baked_at < changed_at ? State::waiting : row.last_state();
}

StatusTable::ShaderRow* StatusTable::row_for(const ProjectPointer& project, const config::Shader& shader) {
  return project == project_ ? &shaders_.at(shader.id()) : nullptr;
}

Revision StatusTable::revision() const {
  const std::scoped_lock lock(mutex_);
  return {project_, revision_};
}

bool StatusTable::wait_for_change(uint64_t seen, std::chrono::milliseconds timeout) const {
  std::unique_lock lock(mutex_);
  return advanced_.wait_for(lock, timeout, [&] { return revision_ != seen; });
}

bool StatusTable::wait_for_change_or_failure(uint64_t seen) const {
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return revision_ != seen || has_transient_failures_; });
  return !has_transient_failures_;
}

bool StatusTable::is_outdated(const Revision& revision, const config::Shader& shader) const {
  const std::scoped_lock lock(mutex_);
  return revision.project != project_ || revision.number < shaders_.at(shader.id()).changed_at;
}

uint64_t StatusTable::advance_locked() {
  advanced_.notify_all();
  return ++revision_;
}

void StatusTable::advance() {
  const std::scoped_lock lock(mutex_);
  advance_locked();
}

void StatusTable::adopt(const ProjectPointer& project,
                        const std::vector<engine::Problem>& manifest_problems) {
  const std::scoped_lock lock(mutex_);
  if (project_) {
    events_.publish("manifest",
                    {{"valid", !engine::has_error(manifest_problems)}, {"diagnostics", manifest_problems}});
  }
  if (project == project_) return;
  const uint64_t now = advance_locked();
  std::map<std::string, ShaderRow> shaders;
  for (const config::Shader& shader : project->shaders) {
    ShaderRow& row = shaders[shader.id()] = {.shader = &shader, .changed_at = now};
    ShaderRow& old = shaders_[shader.id()];
    for (auto& [index, each] : old.permutations) {
      const Result<config::Permutation> permutation = successor(*old.shader, index, shader);
      if (!permutation) continue;
      each.permutation = *permutation;
      const auto [kept, is_new] = row.permutations.try_emplace(permutation->index, each);
      if (!is_new && each.requested > kept->second.requested) kept->second = each;
    }
  }
  shaders_ = std::move(shaders);
  project_ = project;
  group_problems_.clear();
  counted_compiles_.clear();
}

void StatusTable::invalidate(ShaderRow& row) {
  row.changed_at = advance_locked();
  row.has_transient_failure = false;
  row.files.clear();
  row.commands.clear();
  row.has_complete_dependencies = true;
  counted_compiles_.clear();
}

void StatusTable::invalidate(const std::string& shader) {
  const std::scoped_lock lock(mutex_);
  if (const auto row = shaders_.find(shader); row != shaders_.end()) invalidate(row->second);
}

void StatusTable::invalidate_transient_failures() {
  const std::scoped_lock lock(mutex_);
  has_transient_failures_ = false;
  for (auto& [name, row] : shaders_) {
    if (row.has_transient_failure) invalidate(row);
  }
}

void StatusTable::list(const Revision& revision, const engine::Selection& selection) {
  const std::scoped_lock lock(mutex_);
  if (ShaderRow* row = row_for(revision.project, *selection.shader)) {
    for (const config::Permutation& each : selection.permutations) row->find_or_add(each).permutation = each;
  }
}

bool StatusTable::note_request(const ProjectPointer& project, const PermutationRef& ref) {
  const std::scoped_lock lock(mutex_);
  ShaderRow* row = row_for(project, *ref.shader);
  if (row != nullptr) row->find_or_add(ref.permutation).requested = ++requests_;
  return row != nullptr;
}

bool StatusTable::add_dependencies(const Revision& revision, const config::Shader& shader,
                                   const engine::Dependencies& dependencies) {
  const std::scoped_lock lock(mutex_);
  ShaderRow* row = row_for(revision.project, shader);
  if (row == nullptr || revision.number < row->changed_at) return false;
  const size_t known_files = row->files.size();
  bool has_changed = false;
  for (const engine::FileDependency& file : dependencies.files) {
    engine::FileState& known = row->files.try_emplace(file.path, file).first->second.state;
    has_changed |= !known.has_content_of(file.state);
    if (file.state.stamp) known.stamp = file.state.stamp;
  }
  for (const engine::CommandDependency& command : dependencies.commands) {
    const auto known = std::ranges::find(row->commands, command.words, &engine::CommandDependency::words);
    has_changed |= known != row->commands.end() && *known != command;
    if (known == row->commands.end()) row->commands.push_back(command);
  }
  row->has_complete_dependencies &= dependencies.is_complete;
  if (has_changed) invalidate(*row);
  return row->files.size() > known_files;
}

void StatusTable::record(const Revision& revision, const PermutationRef& ref, const engine::Outcome& outcome,
                         const ResultSummary& summary) {
  const std::scoped_lock lock(mutex_);
  ShaderRow* shader = row_for(revision.project, *ref.shader);
  if (shader == nullptr) return;

  PermutationRow& row = shader->find_or_add(ref.permutation);
  const PermutationRow before = row;
  const bool was_waiting = shader->state(before) == State::waiting;
  if (was_waiting || outcome.origin == engine::Origin::compiled) count_cache_use(outcome);
  row.baked_at = revision.number;
  row.has_failed = !outcome.succeeded();
  row.is_not_checkable = outcome.has(DiagnosticKind::not_checkable);
  row.messages = outcome.messages;
  if (!row.has_failed) row.last_good = summary;
  if (outcome.has(DiagnosticKind::environment)) {
    shader->has_transient_failure = has_transient_failures_ = true;
    advanced_.notify_all();
  }
  announce(*ref.shader, before, row);
  // A slow request has replaced a current result with an older one, so wake the background builder.
  if (!was_waiting && shader->state(row) == State::waiting) advance_locked();
}

void StatusTable::count_cache_use(const engine::Outcome& outcome) {
  if (outcome.has(DiagnosticKind::not_checkable)) return;
  by_permutation_.add(outcome.succeeded() && outcome.origin != engine::Origin::compiled);
  // Each failure counts, since those of the preprocessor may have equal keys for different sources.
  if (!outcome.succeeded() || counted_compiles_.insert(outcome.key).second)
    by_compile_.add(outcome.origin == engine::Origin::cached);
}

void StatusTable::announce(const config::Shader& shader, const PermutationRow& before,
                           const PermutationRow& now) {
  const auto publish = [&](const char* type, const Json& more) {
    const uint64_t index = now.permutation.index;
    Json data = {{"shader", shader.name}, {"index", index}, {"axes", engine::values_json(shader, index)}};
    if (!shader.backend.empty()) data["backend"] = shader.backend;
    if (shader.link_set != 0) data["link_set"] = shader.link_set;
    data.update(more);
    events_.publish(type, data);
  };
  if (now.has_failed) {
    if (before.has_failed && *before.messages == *now.messages) return;
    std::vector<engine::Problem> problems;
    for (size_t at = 0; at < std::min(now.messages->size(), max_diagnostics_in_event); ++at)
      problems.push_back(engine::to_problem(*project_, now.messages->at(at)));
    return publish("failed", {{"diagnostics", problems}});
  }
  if (before.has_failed) publish("recovered", Json::object());
  const std::optional<ResultSummary>& old = before.last_good;
  if (old ? old->has_content_of(*now.last_good) : !before.has_failed) return;
  // A layout that the cache has lost is unknown, and may have changed.
  const bool has_same_layout = old && old->layout == now.last_good->layout && old->layout != Hash{};
  publish("changed", {{"etag", now.last_good->etag()}, {"layout_changed", !has_same_layout}});
}

void StatusTable::note_complete(const Revision& revision, const config::Shader& shader,
                                std::vector<engine::Problem> warnings) {
  const std::scoped_lock lock(mutex_);
  if (ShaderRow* row = row_for(revision.project, shader)) {
    row->completed_at = revision.number;
    row->warnings = std::move(warnings);
  }
}

void StatusTable::set_group_problems(const Revision& revision, std::vector<engine::Problem> problems) {
  const std::scoped_lock lock(mutex_);
  if (revision.number != revision_) return;
  group_problems_ = std::move(problems);
  groups_checked_at_ = revision.number;
}

std::vector<PermutationRef> StatusTable::requested(const Revision& revision, size_t count) const {
  const std::scoped_lock lock(mutex_);
  if (revision.project != project_) return {};
  std::map<uint64_t, std::pair<const ShaderRow*, const PermutationRow*>, std::greater<>> by_request;
  for (const auto& [name, shader] : shaders_) {
    for (const auto& [index, row] : shader.permutations) {
      if (row.requested != 0) by_request[row.requested] = {&shader, &row};
    }
  }
  std::vector<PermutationRef> waiting;
  for (const auto& [request, found] : by_request) {
    if (count-- == 0) break;
    const auto [shader, row] = found;
    if (shader->state(*row) == State::waiting) waiting.push_back({shader->shader, row->permutation});
  }
  return waiting;
}

std::vector<const config::Shader*> StatusTable::incomplete(const Revision& revision) const {
  const std::scoped_lock lock(mutex_);
  if (revision.project != project_) return {};
  std::vector<const config::Shader*> found;
  for (const config::Shader& shader : project_->shaders) {
    const ShaderRow& row = shaders_.at(shader.id());
    if (row.completed_at < row.changed_at) found.push_back(&shader);
  }
  return found;
}

std::optional<ResultSummary> StatusTable::latest_result(const PermutationRef& ref) const {
  const std::scoped_lock lock(mutex_);
  const auto shader = shaders_.find(ref.shader->id());
  if (shader == shaders_.end()) return std::nullopt;
  const auto row = shader->second.permutations.find(ref.permutation.index);
  return row == shader->second.permutations.end() || row->second.has_failed ? std::nullopt
                                                                            : row->second.last_good;
}

engine::Dependencies StatusTable::dependencies_of(const std::string& shader) const {
  const std::scoped_lock lock(mutex_);
  const auto row = shaders_.find(shader);
  if (row == shaders_.end()) return {};
  engine::Dependencies dependencies{.commands = row->second.commands,
                                    .is_complete = row->second.has_complete_dependencies};
  for (const auto& [path, file] : row->second.files) dependencies.files.push_back(file);
  return dependencies;
}

std::vector<StatusTable::PermutationStatus> StatusTable::statuses(const std::string& shader) const {
  const std::scoped_lock lock(mutex_);
  std::vector<PermutationStatus> all;
  if (const auto found = shaders_.find(shader); found != shaders_.end()) {
    for (const auto& [index, row] : found->second.permutations)
      all.push_back({row.permutation, found->second.state(row), row.last_good.value_or(ResultSummary{}),
                     row.last_state()});
  }
  return all;
}

StatusTable::Totals StatusTable::totals() const {
  const std::scoped_lock lock(mutex_);
  Totals totals{.by_permutation = by_permutation_, .by_compile = by_compile_};
  for (const auto& [name, shader] : shaders_) {
    totals.permutations += shader.permutations.size();
    for (const auto& [index, row] : shader.permutations) {
      const bool is_waiting = shader.state(row) == State::waiting;
      totals.waiting += is_waiting ? 1 : 0;
      totals.outdated += is_waiting && row.last_state() != State::waiting ? 1 : 0;
      (row.is_not_checkable ? totals.not_checkable : totals.failed) += row.has_failed ? 1 : 0;
    }
  }
  return totals;
}

std::vector<engine::Problem> StatusTable::problems(Results results) const {
  const std::scoped_lock lock(mutex_);
  const auto is_wanted = [&](uint64_t made_at, uint64_t changed_at) {
    return results == Results::latest || made_at >= changed_at;
  };
  uint64_t last_change = 0;
  std::vector<engine::Problem> all;
  for (const config::Shader& shader : project_->shaders) {
    const ShaderRow& known = shaders_.at(shader.id());
    last_change = std::max(last_change, known.changed_at);
    if (is_wanted(known.completed_at, known.changed_at))
      all.insert(all.end(), known.warnings.begin(), known.warnings.end());
    if (std::ranges::none_of(known.permutations,
                             [](const auto& each) { return each.second.messages != nullptr; }))
      continue;
    std::vector<config::Permutation> permutations;
    std::vector<engine::Outcome> outcomes;
    for (const auto& [index, row] : known.permutations) {
      permutations.push_back(row.permutation);
      outcomes.push_back({.messages = is_wanted(row.baked_at, known.changed_at) ? row.messages : nullptr});
    }
    std::ranges::move(engine::find_problems(*project_, shader, permutations, outcomes),
                      std::back_inserter(all));
  }
  if (is_wanted(groups_checked_at_, last_change))
    all.insert(all.end(), group_problems_.begin(), group_problems_.end());
  return engine::excuse_not_checkable(engine::merge_problems(std::move(all)));
}

}  // namespace baker::daemon
