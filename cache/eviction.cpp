#include "cache/eviction.hpp"

#include <algorithm>

#include "cache/tables.hpp"

namespace baker::cache {
namespace {

constexpr size_t records_in_a_step = 1000;

uint64_t used_bytes(Database& database) {
  return file_bytes(database) -
         database.number("PRAGMA freelist_count") * database.number("PRAGMA page_size");
}

}  // namespace

uint64_t file_bytes(Database& database) {
  return database.number("PRAGMA page_count") * database.number("PRAGMA page_size");
}

Eviction::Eviction(Database& database, uint64_t target) : target_(target) {
  for (Query rows = database.query(
           "SELECT last_used, 0, key FROM entries UNION ALL SELECT last_used, 1, name FROM memos");
       rows.next();)
    newest_first_.push_back({rows.number(0), rows.number(1) != 0, std::string(rows.bytes(2))});
  std::ranges::sort(newest_first_, std::greater(), &Candidate::last_used);
}

/// One that has been used since it was listed stays.
void Eviction::remove(Database& database, const Candidate& candidate) {
  if (candidate.is_memo) {
    removed_ += database
                    .query("DELETE FROM memos WHERE name = ? AND last_used = ? RETURNING 1", candidate.name,
                           candidate.last_used)
                    .next();
    return;
  }
  std::vector<std::string> contents;
  if (Query row =
          database.query("DELETE FROM entries WHERE key = ? AND last_used = ? RETURNING binary, reflection",
                         candidate.name, candidate.last_used);
      row.next()) {
    contents = {std::string(row.bytes(0)), std::string(row.bytes(1))};
    ++removed_;
  }
  for (const std::string& content : contents) drop_blob_if_unused(database, content);
}

bool Eviction::step(Database& database) {
  bool is_done = false;
  for (size_t count = 0; count < records_in_a_step; ++count) {
    is_done = newest_first_.empty() || used_bytes(database) <= target_;
    if (is_done) break;
    remove(database, newest_first_.back());
    newest_first_.pop_back();
  }
  database.run_script("PRAGMA incremental_vacuum");
  return is_done;
}

}  // namespace baker::cache
