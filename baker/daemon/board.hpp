// What the daemon knows of each permutation. Requests and the background both report here, and each
// difference from what was known becomes an event. No binary is ever served on the board's word.
//
// A bake takes a ticket before it reads a file. When a shader's files change, the tickets given out so far
// are outdated for it, and each permutation whose result has such a ticket waits to be baked again.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "baker/daemon/events.hpp"
#include "baker/daemon/live_project.hpp"
#include "baker/daemon/seen_files.hpp"
#include "baker/engine/engine.hpp"

namespace baker::daemon {

/// A good result, in brief.
struct Product {
  Hash binary;
  Hash reflection;
  Hash layout;
  uint32_t bytes = 0;
  float seconds = 0;

  /// In quotes, as HTTP has it.
  std::string etag() const;
  /// Whether a client would get the same bytes. The other members follow from these, or are only statistics.
  bool has_content_of(const Product& other) const {
    return binary == other.binary && reflection == other.reflection;
  }
};

enum class State : uint8_t { waiting, baked, warned, failed };

/// For any thread.
class Board {
 public:
  struct Ticket {
    ProjectPointer project;  ///< What comes with a ticket of an earlier project is ignored.
    uint64_t number = 0;
  };
  struct Place {
    const config::Shader* shader = nullptr;
    config::Permutation permutation;
  };
  struct Square {
    uint64_t index = 0;
    State state = State::waiting;
    uint32_t bytes = 0;
    float seconds = 0;
  };
  struct Totals {
    uint64_t permutations = 0;
    uint64_t waiting = 0;
    uint64_t failed = 0;
    uint64_t not_checkable = 0;
    uint64_t hits = 0;  ///< Results since the start that took no compile.
    uint64_t misses = 0;
  };
  /// They are called with the board locked.
  struct Listeners {
    std::function<void()> more_files;  ///< They have yet to be watched, and may have changed already.
    std::function<void()> more_waiting;
  };

  explicit Board(Events& events) : events_(events) {}
  void set_listeners(Listeners listeners);

  /// Keeps the results of the permutations that the new project still has, as outdated ones.
  void adopt(const LiveProject::Snapshot& snapshot);
  void outdate(const std::string& shader);
  /// Grows whenever something is outdated, and so whenever what is being baked may be.
  uint64_t generation() const { return generation_; }

  Ticket ticket();
  Ticket ticket(ProjectPointer project);
  /// Makes these wait, unless they are known.
  void list(const Ticket& ticket, const engine::Selection& selection);
  void note_request(const ProjectPointer& project, const Place& place);
  void note_inputs(const Ticket& ticket, const config::Shader& shader,
                   std::span<const engine::KnownFile> files);
  /// After a bake of the whole shader.
  void note_complete(const Ticket& ticket, const config::Shader& shader, std::vector<Diagnostic> warnings);
  /// `product` is ignored unless the outcome is a good one.
  void record(const Ticket& ticket, const Place& place, const engine::Outcome& outcome,
              const Product& product);
  bool is_outdated(const Ticket& ticket, const config::Shader& shader) const;

  /// What waits among the `latest` permutations that were asked for, the latest request first.
  std::vector<Place> requested(const Ticket& ticket, size_t latest = SIZE_MAX) const;
  /// The shaders that have not been baked whole since they changed.
  std::vector<const config::Shader*> incomplete(const Ticket& ticket) const;
  std::optional<Product> last_good(const std::string& shader, uint64_t index) const;
  /// Whether the latest result has this binary and this reflection.
  bool stands_at(const Place& place, const Product& product) const;
  std::map<std::string, std::vector<engine::KnownFile>> inputs() const;
  std::vector<Square> squares(const std::string& shader) const;
  Totals totals() const;
  /// By each permutation's latest result.
  std::vector<engine::Problem> problems() const;

 private:
  struct Cell {
    config::Permutation permutation;
    uint64_t ticket = 0;     ///< Of the latest result.
    uint64_t requested = 0;  ///< The number of the latest request, among all.
    std::optional<Product> good;
    bool failed = false;
    bool not_checkable = false;
    std::shared_ptr<const std::vector<Diagnostic>> messages;
  };
  struct Row {
    const config::Shader* shader = nullptr;
    std::map<uint64_t, Cell> cells;
    uint64_t last_outdated_ticket = 0;
    SeenFiles files;                                         ///< Of the later tickets.
    uint64_t last_whole_ticket = 0;                          ///< Of the latest bake of all its permutations.
    std::vector<Diagnostic> warnings;                        ///< About the manifest, from that bake.
    mutable std::map<Diagnostic, std::string> source_lines;  ///< So that a file is read once for each.

    Cell& cell(const config::Permutation& permutation);
    State state(const Cell& cell) const;
  };

  Row* row_for(const ProjectPointer& project, const config::Shader& shader);
  void outdate(Row& row);
  void wake_the_baker();
  void announce(Row& row, const Cell& before, const Cell& now);
  std::optional<std::string> source_line(const Row& row, const Diagnostic& message) const;

  Events& events_;
  mutable std::mutex mutex_;
  Listeners listeners_;
  ProjectPointer project_;
  std::map<std::string, Row> rows_;
  uint64_t tickets_ = 0;
  uint64_t requests_ = 0;
  uint64_t hits_ = 0;
  uint64_t misses_ = 0;
  std::atomic<uint64_t> generation_ = 0;
};

}  // namespace baker::daemon
