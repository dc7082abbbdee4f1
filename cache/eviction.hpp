// Removes the entries and memos that were used longest ago. Each step leaves the cache whole.
#pragma once

#include <string>
#include <vector>

#include "cache/sqlite.hpp"

namespace baker::cache {

uint64_t file_bytes(Database& database);

class Eviction {
 public:
  /// Reads the time of every record. They have no index, which each hit would have to pay for.
  Eviction(Database& database, uint64_t target);

  /// For one write transaction. Returns whether it is done.
  bool step(Database& database);
  uint64_t removed() const { return removed_; }

 private:
  struct Candidate {
    int64_t last_used = 0;
    bool is_memo = false;
    std::string name;
  };

  void remove(Database& database, const Candidate& candidate);

  uint64_t target_;
  std::vector<Candidate> newest_first_;
  uint64_t removed_ = 0;
};

}  // namespace baker::cache
