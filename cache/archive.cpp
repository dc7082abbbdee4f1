#include "cache/archive.hpp"

#include <algorithm>
#include <unordered_map>

#include "support/compression.hpp"
#include "support/serialize.hpp"

namespace baker::cache {
namespace {

constexpr std::string_view magic = "BAKEREXP";
constexpr uint32_t format_version = 1;
constexpr int zstd_level = 12;
constexpr size_t full_chunk_bytes = 16 << 20;
constexpr size_t max_chunk_bytes = full_chunk_bytes + 3 * max_shared_bytes;
constexpr size_t stored_bytes_at_once = 4 << 20;

struct Content {
  bool is_coded = false;
  std::string bytes;
};

struct ArchivedEntry {
  Hash key;
  uint32_t binary = 0;  ///< A position in its chunk's list, like the reflection.
  uint32_t reflection = 0;
  std::string warnings;
  bool shareable = true;
};

/// Things of a kind lie together, where they compress best.
struct Chunk {
  std::vector<ArchivedEntry> entries;
  std::vector<Content> binaries;
  std::vector<Content> reflections;
};

struct Body {
  std::vector<std::string> chunks;  ///< Each a zstd frame.
  std::string sha256;               ///< Of the serialized chunks.
  Signature signature;
};

std::string heading() { return std::string(magic) + serialize(format_version); }

class ChunkWriter {
 public:
  ChunkWriter(const Coder& coder, std::vector<std::string>& frames) : coder_(coder), frames_(frames) {}

  void add(const WholeEntry& whole) {
    const Entry& entry = whole.entry;
    chunk_.entries.push_back({whole.key, place(entry.binary, whole.binary, chunk_.binaries),
                              place(entry.reflection, whole.reflection, chunk_.reflections), entry.warnings,
                              entry.shareable});
    size_ += sizeof(ArchivedEntry) + entry.warnings.size();
    if (size_ >= full_chunk_bytes) flush();
  }

  void flush() {
    if (!chunk_.entries.empty()) frames_.push_back(compress(serialize(chunk_), zstd_level));
    chunk_ = {};
    places_.clear();
    size_ = 0;
  }

 private:
  uint32_t place(const Hash& hash, const std::string& bytes, std::vector<Content>& list) {
    const auto [known, is_new] = places_[&list].try_emplace(hash, static_cast<uint32_t>(list.size()));
    if (is_new) {
      const std::optional<std::string> coded = coder_.encode(bytes);
      size_ += list.emplace_back(coded.has_value(), coded.value_or(bytes)).bytes.size();
    }
    return known->second;
  }

  const Coder& coder_;
  std::vector<std::string>& frames_;
  Chunk chunk_;
  std::unordered_map<const void*, std::unordered_map<Hash, uint32_t>> places_;
  size_t size_ = 0;
};

void store_all(Cache& cache, std::vector<WholeEntry>& entries) {
  std::vector<NewEntry> views;
  for (const WholeEntry& each : entries) views.push_back(each.view());
  cache.store(views);
  entries.clear();
}

Result<uint64_t> import_chunk(Cache& cache, const std::string& frame, const std::string& signer,
                              const Coder& coder) {
  const Result<Chunk> chunk = deserialize<Chunk>(decompress(frame, max_chunk_bytes).value_or(""));
  if (!chunk) return fail("malformed, or has a part past the limit of {} MiB", max_chunk_bytes >> 20);
  const auto content = [&](const std::vector<Content>& list, uint32_t at) -> std::optional<std::string> {
    if (at >= list.size() || list[at].bytes.size() > max_shared_bytes) return std::nullopt;
    return list[at].is_coded ? coder.decode(list[at].bytes) : list[at].bytes;
  };
  std::vector<WholeEntry> batch;
  size_t batch_bytes = 0;
  for (const ArchivedEntry& each : chunk->entries) {
    std::optional<std::string> binary = content(chunk->binaries, each.binary);
    std::optional<std::string> reflection = content(chunk->reflections, each.reflection);
    if (!binary || !reflection) return fail("malformed");
    batch_bytes += binary->size() + reflection->size();
    batch.push_back(
        make_whole_entry(each.key, {.warnings = each.warnings, .shareable = each.shareable, .signer = signer},
                         std::move(*binary), std::move(*reflection)));
    if (batch_bytes < stored_bytes_at_once) continue;
    store_all(cache, batch);
    batch_bytes = 0;
  }
  store_all(cache, batch);
  return chunk->entries.size();
}

}  // namespace

Archive make_archive(Cache& cache, std::vector<Hash> keys, const Trust& trust, const Coder& coder) {
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  Archive archive;
  // Binaries of like size are mostly permutations of one shader, and equal ones end up side by side.
  std::vector<std::tuple<size_t, Hash, Hash>> order;
  for (const Hash& key : keys) {
    const std::optional<Entry> entry = cache.find(key);
    if (!entry) continue;
    const size_t size = cache.read(entry->binary).value_or("").size();
    if (may_share(*entry, trust) && trust.accepts(entry->signer) && size <= max_shared_bytes / 2) {
      order.emplace_back(size, entry->binary, key);
    } else {
      ++archive.withheld;
    }
  }
  std::ranges::sort(order);

  Body body;
  ChunkWriter writer(coder, body.chunks);
  for (const auto& [size, binary, key] : order) {
    const std::optional<Entry> entry = cache.find(key);
    const std::optional<WholeEntry> whole =
        entry && entry->binary == binary ? with_content(cache, key, *entry) : std::nullopt;
    if (whole) writer.add(*whole);
    archive.entries += whole.has_value();
  }
  writer.flush();
  body.sha256 = sha256(serialize(body.chunks));
  body.signature = trust.sign(heading() + body.sha256);
  archive.bytes = heading() + serialize(body);
  return archive;
}

Result<uint64_t> import_archive(Cache& cache, std::string_view bytes, const Trust& trust,
                                const Coder& coder) {
  if (!bytes.starts_with(magic)) return fail("not from baker cache export");
  if (!bytes.starts_with(heading())) return fail("damaged, or from a newer release");
  const Result<Body> body = deserialize<Body>(bytes.substr(heading().size()));
  if (!body || sha256(serialize(body->chunks)) != body->sha256) return fail("damaged or tampered with");
  const Signature& signature = body->signature;
  if (const Result<void> checked = trust.check(signature, heading() + body->sha256); !checked)
    return failure_of(checked);

  uint64_t count = 0;
  for (const std::string& frame : body->chunks) {
    const Result<uint64_t> imported = import_chunk(
        cache, frame, signature.signer.empty() ? unsigned_from_an_import : signature.signer, coder);
    if (!imported) return imported;
    count += *imported;
  }
  return count;
}

}  // namespace baker::cache
