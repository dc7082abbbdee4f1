#include "baker/daemon/board.hpp"

#include <algorithm>

#include "baker/engine/unreal.hpp"
#include "support/json_text.hpp"
#include "support/serialize.hpp"

namespace baker::daemon {
namespace {

constexpr size_t most_diagnostics_in_event = 20;

/// The permutation of `now` that a client gets by asking for the values that `index` had in `before`.
Result<config::Permutation> successor(const config::Shader& before, uint64_t index,
                                      const config::Shader& now) {
  std::vector<config::AxisChoice> choices;
  for (const config::Axis& axis : before.axes) {
    if (config::find_axis(now.axes, axis.name)) choices.push_back({axis.name, axis.value_in(index).name});
  }
  return config::select(now, choices);
}

std::string naming_members(const config::Shader& shader, uint64_t index) {
  return fmt::format(R"("shader": {}, "index": {}, "axes": {})", json_string(shader.name), index,
                     engine::values_json(shader, index));
}

}  // namespace

std::string Product::etag() const { return '"' + hash_bytes(serialize(binary, reflection)).hex() + '"'; }

Board::Cell& Board::Row::cell(const config::Permutation& permutation) {
  return cells.try_emplace(permutation.index, Cell{permutation}).first->second;
}

State Board::Row::state(const Cell& cell) const {
  if (cell.ticket <= last_outdated_ticket) return State::waiting;
  return cell.failed && !cell.not_checkable ? State::failed : cell.messages ? State::warned : State::baked;
}

void Board::set_listeners(Listeners listeners) {
  const std::scoped_lock lock(mutex_);
  listeners_ = std::move(listeners);
}

void Board::wake_the_baker() {
  ++generation_;
  if (listeners_.more_waiting) listeners_.more_waiting();
}

void Board::adopt(const LiveProject::Snapshot& snapshot) {
  const std::scoped_lock lock(mutex_);
  if (project_) {
    const std::vector<engine::Problem> problems = engine::as_problems(snapshot.diagnostics);
    events_.publish("manifest", fmt::format(R"({{"valid": {}, "diagnostics": {}}})",
                                            !has_errors(snapshot.diagnostics), engine::to_json(problems)));
  }
  if (snapshot.project == project_) return;
  std::map<std::string, Row> rows;
  for (const config::Shader& shader : snapshot.project->shaders) {
    Row& row = rows[shader.name] = {.shader = &shader, .last_outdated_ticket = tickets_};
    Row& old = rows_[shader.name];
    for (auto& [index, cell] : old.cells) {
      const Result<config::Permutation> permutation = successor(*old.shader, index, shader);
      if (!permutation) continue;
      cell.permutation = *permutation;
      const auto [kept, is_new] = row.cells.try_emplace(permutation->index, cell);
      if (!is_new && cell.requested > kept->second.requested) kept->second = cell;
    }
  }
  rows_ = std::move(rows);
  project_ = snapshot.project;
  if (listeners_.more_files) listeners_.more_files();
  wake_the_baker();
}

void Board::outdate(const std::string& shader) {
  const std::scoped_lock lock(mutex_);
  if (const auto row = rows_.find(shader); row != rows_.end()) outdate(row->second);
}

void Board::outdate(Row& row) {
  row.last_outdated_ticket = tickets_;
  row.files = {};
  row.source_lines.clear();
  wake_the_baker();
}

Board::Ticket Board::ticket() {
  const std::scoped_lock lock(mutex_);
  return {project_, ++tickets_};
}

Board::Ticket Board::ticket(ProjectPointer project) { return {std::move(project), ticket().number}; }

Board::Row* Board::row_for(const ProjectPointer& project, const config::Shader& shader) {
  return project == project_ ? &rows_.at(shader.name) : nullptr;
}

bool Board::is_outdated(const Ticket& ticket, const config::Shader& shader) const {
  const std::scoped_lock lock(mutex_);
  return ticket.project != project_ || ticket.number <= rows_.at(shader.name).last_outdated_ticket;
}

void Board::list(const Ticket& ticket, const engine::Selection& selection) {
  const std::scoped_lock lock(mutex_);
  if (Row* row = row_for(ticket.project, *selection.shader)) {
    for (const config::Permutation& each : selection.permutations) row->cell(each).permutation = each;
  }
}

void Board::note_request(const ProjectPointer& project, const Place& place) {
  const std::scoped_lock lock(mutex_);
  if (Row* row = row_for(project, *place.shader)) row->cell(place.permutation).requested = ++requests_;
}

void Board::note_inputs(const Ticket& ticket, const config::Shader& shader,
                        std::span<const engine::KnownFile> files) {
  const std::scoped_lock lock(mutex_);
  Row* row = row_for(ticket.project, shader);
  if (row == nullptr || ticket.number <= row->last_outdated_ticket) return;
  const SeenFiles::News news = row->files.add(files);
  if (news == SeenFiles::News::other_content) outdate(*row);
  if (news == SeenFiles::News::more_files && listeners_.more_files) listeners_.more_files();
}

void Board::note_complete(const Ticket& ticket, const config::Shader& shader,
                          std::vector<Diagnostic> warnings) {
  const std::scoped_lock lock(mutex_);
  if (Row* row = row_for(ticket.project, shader)) {
    row->last_whole_ticket = ticket.number;
    row->warnings = std::move(warnings);
  }
}

void Board::record(const Ticket& ticket, const Place& place, const engine::Outcome& outcome,
                   const Product& product) {
  const std::scoped_lock lock(mutex_);
  Row* row = row_for(ticket.project, *place.shader);
  if (row == nullptr) return;

  Cell& cell = row->cell(place.permutation);
  const Cell before = cell;
  if (outcome.origin == engine::Origin::compiled) {
    ++misses_;
  } else if (outcome.succeeded() && row->state(before) == State::waiting) {
    ++hits_;
  }
  cell.ticket = ticket.number;
  cell.failed = !outcome.succeeded();
  cell.not_checkable = outcome.not_checkable;
  cell.messages = outcome.messages;
  if (!cell.failed) cell.good = product;
  announce(*row, before, cell);
  // A client now has a result that may be old, in the place of one that was not.
  if (row->state(before) != State::waiting && row->state(cell) == State::waiting) wake_the_baker();
}

void Board::announce(Row& row, const Cell& before, const Cell& now) {
  const auto publish = [&](const char* type, const std::string& more) {
    events_.publish(type, '{' + naming_members(*row.shader, now.permutation.index) + more + '}');
  };
  if (now.failed) {
    if (before.failed && *before.messages == *now.messages) return;
    std::vector<engine::Problem> problems;
    for (Diagnostic message : *now.messages) {
      if (problems.size() == most_diagnostics_in_event) break;
      message.file = project_->resolve(message.file);
      problems.push_back({message, {}, source_line(row, message)});
    }
    return publish("failed", R"(, "diagnostics": )" + engine::to_json(problems));
  }
  if (before.failed) publish("recovered", "");
  const std::optional<Product>& old = before.good;
  if (old ? old->has_content_of(*now.good) : !before.failed) return;
  // A layout that the cache has lost is unknown, and may have changed.
  const bool same_layout = old && old->layout == now.good->layout && old->layout != Hash{};
  publish("changed",
          fmt::format(R"(, "etag": {}, "layout_changed": {})", json_string(now.good->etag()), !same_layout));
}

std::optional<std::string> Board::source_line(const Row& row, const Diagnostic& message) const {
  if (const auto known = row.source_lines.find(message); known != row.source_lines.end())
    return known->second;
  std::optional<std::string> line = row.files.source_line(*project_, message);
  if (line) row.source_lines[message] = *line;
  return line;
}

std::vector<Board::Place> Board::requested(const Ticket& ticket, size_t latest) const {
  const std::scoped_lock lock(mutex_);
  if (ticket.project != project_) return {};
  std::map<uint64_t, std::pair<const Row*, const Cell*>, std::greater<>> by_request;
  for (const auto& [name, row] : rows_) {
    for (const auto& [index, cell] : row.cells) {
      if (cell.requested != 0) by_request[cell.requested] = {&row, &cell};
    }
  }
  std::vector<Place> places;
  for (const auto& [request, found] : by_request) {
    if (latest-- == 0) break;
    const auto [row, cell] = found;
    if (row->state(*cell) == State::waiting) places.push_back({row->shader, cell->permutation});
  }
  return places;
}

std::vector<const config::Shader*> Board::incomplete(const Ticket& ticket) const {
  const std::scoped_lock lock(mutex_);
  if (ticket.project != project_) return {};
  std::vector<const config::Shader*> shaders;
  for (const config::Shader& shader : project_->shaders) {
    const Row& row = rows_.at(shader.name);
    if (row.last_whole_ticket <= row.last_outdated_ticket) shaders.push_back(&shader);
  }
  return shaders;
}

std::optional<Product> Board::last_good(const std::string& shader, uint64_t index) const {
  const std::scoped_lock lock(mutex_);
  const auto row = rows_.find(shader);
  if (row == rows_.end() || !row->second.cells.contains(index)) return std::nullopt;
  return row->second.cells.at(index).good;
}

bool Board::stands_at(const Place& place, const Product& product) const {
  const std::scoped_lock lock(mutex_);
  const auto row = rows_.find(place.shader->name);
  if (row == rows_.end() || !row->second.cells.contains(place.permutation.index)) return false;
  const Cell& cell = row->second.cells.at(place.permutation.index);
  return !cell.failed && cell.good && cell.good->has_content_of(product);
}

std::map<std::string, std::vector<engine::KnownFile>> Board::inputs() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::vector<engine::KnownFile>> all;
  for (const auto& [name, row] : rows_) all[name] = row.files.list();
  return all;
}

std::vector<Board::Square> Board::squares(const std::string& shader) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Square> all;
  if (const auto row = rows_.find(shader); row != rows_.end()) {
    for (const auto& [index, cell] : row->second.cells) {
      const Product good = cell.good.value_or(Product{});
      all.push_back({index, row->second.state(cell), good.bytes, good.seconds});
    }
  }
  return all;
}

Board::Totals Board::totals() const {
  const std::scoped_lock lock(mutex_);
  Totals totals{.hits = hits_, .misses = misses_};
  for (const auto& [name, row] : rows_) {
    totals.permutations += row.cells.size();
    for (const auto& [index, cell] : row.cells) {
      totals.waiting += row.state(cell) == State::waiting ? 1 : 0;
      (cell.not_checkable ? totals.not_checkable : totals.failed) += cell.failed ? 1 : 0;
    }
  }
  return totals;
}

std::vector<engine::Problem> Board::problems() const {
  const std::scoped_lock lock(mutex_);
  std::vector<engine::Problem> all;
  for (const config::Shader& shader : project_->shaders) {
    const Row& row = rows_.at(shader.name);
    for (const Diagnostic& warning : row.warnings) all.push_back({warning});
    if (std::ranges::none_of(row.cells, [](const auto& each) { return each.second.messages != nullptr; }))
      continue;
    std::vector<config::Permutation> permutations;
    std::vector<engine::Outcome> outcomes;
    for (const auto& [index, cell] : row.cells) {
      permutations.push_back(cell.permutation);
      outcomes.push_back({.messages = cell.messages});
    }
    for (engine::Problem& problem : engine::find_problems(*project_, shader, permutations, outcomes)) {
      problem.source_line = source_line(row, problem.diagnostic);
      all.push_back(std::move(problem));
    }
  }
  return engine::excuse_not_checkable(engine::merge_problems(std::move(all)));
}

}  // namespace baker::daemon
