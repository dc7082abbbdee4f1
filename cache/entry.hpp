// What the cache stores: the results of steps, and small metadata records.
#pragma once

#include <string>
#include <vector>

#include "support/artifact.hpp"
#include "support/serialize.hpp"

namespace baker::cache {

/// The result of one step.
struct Entry {
  std::vector<ArtifactRef> artifacts;
  std::string warnings;             ///< Bytes that the cache does not look into.
  std::string unoptimized_because;  ///< Empty unless the optimizer gave up.
  bool shareable = true;            ///< False when it holds source text or debug information.
  std::string signer;               ///< Empty when it was made on this machine. Otherwise see `Trust`.
  uint32_t microseconds = 0;        ///< The CPU time of the step, if it was made on this machine.

  bool operator==(const Entry&) const = default;
};

/// An entry with its key and its bytes.
struct FullEntry {
  Hash key;
  Entry entry;
  std::vector<std::string> contents;  ///< In the order of `entry.artifacts`.

  /// Fills in `entry.artifacts`.
  static FullEntry make(const Hash& key, Entry entry, std::vector<Artifact> artifacts) {
    FullEntry full{key, std::move(entry)};
    for (Artifact& each : artifacts) {
      full.entry.artifacts.push_back({std::move(each.format), hash_bytes(each.bytes)});
      full.contents.push_back(std::move(each.bytes));
    }
    return full;
  }
};

/// A metadata record as it is stored. Unlike an entry, it is replaced by the next one of its name.
struct RawRecord {
  Hash name;
  std::string bytes;
};

/// Names a metadata record of the type `T`, which is a plain struct with a constant `kind`. The name covers
/// the struct's layout, so a release that changes the struct does not find the old records.
template <class T>
struct RecordKey {
  Hash name;

  static RecordKey of(const auto&... subject) {
    static const Hash type = hash_bytes(T::kind + layout_of<T>());
    return {hash_bytes(serialize(type, subject...))};
  }

  RawRecord with(const T& value) const { return {name, serialize(value)}; }
};

/// A signed entry that a client has uploaded to a daemon, under the entry's key. Nothing can make it again,
/// so a change to this struct needs a migration.
struct UploadedEntry {
  static constexpr const char* kind = "uploaded entry";
  std::string bytes;
};

}  // namespace baker::cache
