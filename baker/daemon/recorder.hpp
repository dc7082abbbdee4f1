// Runs the engine so that all it learns goes to the board.
#pragma once

#include "baker/daemon/board.hpp"
#include "cache/cache.hpp"

namespace baker::daemon {

/// For any thread.
class Recorder {
 public:
  Recorder(engine::Engine& engine, cache::Cache& cache, Board& board)
      : engine_(engine), cache_(cache), board_(board) {}

  /// For the background. What is outdated by the time that it is ready is not recorded.
  engine::Report bake(const Board::Ticket& ticket, const std::vector<engine::Selection>& selections,
                      engine::Control control);

  /// For a request. The client gets the result, so it is recorded whatever has changed meanwhile. A slow
  /// compile is dropped once its files have changed, which leaves the outcome unfinished.
  engine::Single bake_one(const ProjectPointer& project, const Board::Place& place, engine::Control control);

 private:
  Product product_of(const Board::Place& place, const engine::Outcome& outcome);

  engine::Engine& engine_;
  cache::Cache& cache_;
  Board& board_;
};

}  // namespace baker::daemon
