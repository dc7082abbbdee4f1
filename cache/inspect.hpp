// Looks at a whole cache without changing a record. A file that is not there is an empty cache.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/hash.hpp"
#include "support/result.hpp"

namespace baker::cache {

struct Statistics {
  int64_t entries = 0;
  int64_t unoptimized = 0;
  int64_t binaries = 0;
  int64_t binary_bytes = 0;
  int64_t stored_bytes = 0;  ///< Of the binaries, compressed.
  int64_t memos = 0;
  int64_t file_bytes = 0;
};

Result<Statistics> read_statistics(const std::string& path);

Result<std::vector<Hash>> list_keys(const std::string& path);

struct Verification {
  int64_t records = 0;
  std::vector<std::string> damage;  ///< A sentence for each fault.
};

/// Checks SQLite's structures, every checksum and hash, and that each entry's binary and reflection are
/// there.
Verification verify(const std::string& path);

}  // namespace baker::cache
