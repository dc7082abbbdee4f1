#include "baker/farm/staging.hpp"

#include <algorithm>

#include "compiler/identity.hpp"
#include "support/compression.hpp"
#include "support/file_stamp.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"
#include "support/serialize.hpp"

namespace baker::farm {
namespace {

constexpr int zstd_level = 3;

/// Each file carries a checksum, since a network drive may keep half a file after a crash.
struct Envelope {
  Hash hash;
  std::string frame;
};

template <class Value>
Result<void> write(const Path& path, const Value& value) {
  const std::string frame = compress(serialize(value), zstd_level);
  return replace_private_file(path, serialize(Envelope{hash_bytes(frame), frame}));
}

template <class Value>
Result<Value> read(const Path& path) {
  const Result<std::string> bytes = read_file(path);
  if (!bytes) return failure_of(bytes);
  const Result<Envelope> envelope = deserialize<Envelope>(*bytes);
  if (!envelope || hash_bytes(envelope->frame) != envelope->hash) return fail("{} is damaged", path);
  return deserialize<Value>(decompress(envelope->frame, max_file_bytes).value_or(""));
}

}  // namespace

Hash job_name(const Job& job) {
  return hash_bytes(serialize(compiler_identity_hash(), translator_identity_hash(), job));
}

Result<void> Staging::write_jobs(const std::string& shard, const std::vector<Job>& jobs) const {
  return write(path_of(shard, ".jobs"), jobs);
}
Result<std::vector<Job>> Staging::read_jobs(const std::string& shard) const {
  return read<std::vector<Job>>(path_of(shard, ".jobs"));
}
Result<void> Staging::write_results(const std::string& shard,
                                    const std::vector<StagedResult>& results) const {
  return write(path_of(shard, ".results"), results);
}
Result<std::vector<StagedResult>> Staging::read_results(const std::string& shard) const {
  return read<std::vector<StagedResult>>(path_of(shard, ".results"));
}
bool Staging::has_results(const std::string& shard) const {
  return stamp_of(path_of(shard, ".results")).has_value();
}
std::vector<std::string> Staging::shards_with_results() const { return names_with(".results"); }

Result<void> Staging::write_plan(const std::string& array, const std::vector<std::string>& shards) const {
  return write(path_of(array, ".plan"), shards);
}
Result<std::vector<std::string>> Staging::read_plan(const std::string& array) const {
  return read<std::vector<std::string>>(path_of(array, ".plan"));
}

Result<void> Staging::write_refusal(const NodeRefusal& refusal) const {
  return replace_private_file(path_of(refusal.node, ".refused"), refusal.reason);
}

std::vector<NodeRefusal> Staging::refusals() const {
  std::vector<NodeRefusal> all;
  for (const std::string& node : names_with(".refused"))
    all.push_back({node, read_file(path_of(node, ".refused")).value_or("")});
  return all;
}

std::string Staging::sample_of_logs() const {
  constexpr size_t max_bytes = 1000;
  for (const std::string& name : names_with(".log")) {
    std::string text = read_file(path_of(name, ".log")).value_or("");
    text.erase(text.find_last_not_of('\n') + 1);
    if (!text.empty()) return text.substr(text.size() - std::min(text.size(), max_bytes));
  }
  return {};
}

void Staging::remove_unfinished() const {
  for (const char* extension : {".jobs", ".plan", ".refused", ".log"}) {
    for (const std::string& name : names_with(extension)) std::ignore = remove_file(path_of(name, extension));
  }
}

std::vector<std::string> Staging::names_with(const char* extension) const {
  std::vector<std::string> names;
  for (const Path name : names_in(folder_)) {
    if (name.extension() == extension) names.push_back(name.stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace baker::farm
