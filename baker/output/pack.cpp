#include "baker/output/pack.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "compiler/spirv/coder.hpp"
#include "integrations/client/src/pack_format.h"
#include "support/compression.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/system.hpp"

namespace baker::output {
namespace {

constexpr int zstd_level = 12;

struct Blob {
  BkrPackBlob record;
  std::string bytes;
};

std::string_view bytes_of(const auto& items) {
  return {reinterpret_cast<const char*>(std::data(items)), std::size(items) * sizeof items[0]};
}
uint32_t checksum_of(std::string_view bytes) { return bkr_crc32(bytes.data(), bytes.size()); }
/// Leaves room for a NUL, so that a reflection can be read where it lies.
size_t next_offset(size_t end) { return (end / BKR_PACK_ALIGNMENT + 1) * BKR_PACK_ALIGNMENT; }

class PackWriter {
 public:
  PackWriter(const std::string& folder, bool compresses) : folder_(folder), compresses_(compresses) {}

  Result<void> add_shader(const std::string& name, const IndexShader& shader) {
    const auto binaries = add_files(name, shader.binaries, shader.extension);
    const auto reflections = add_files(name, shader.reflections, reflection_extension);
    if (!binaries || !reflections) return failure_of(binaries ? reflections : binaries);
    for (const auto& [index, binary] : shader.binaries) {
      const auto reflection = shader.reflections.find(index);
      entries_.push_back({.index = index,
                          .name = static_cast<uint32_t>(names_.size()),
                          .binary = numbers_.at(binary),
                          .reflection = reflection != shader.reflections.end()
                                            ? numbers_.at(reflection->second)
                                            : BKR_PACK_NONE});
    }
    names_.append(name).push_back('\0');
    return {};
  }

  std::string finish() {
    const std::vector<uint32_t> slots = hash_table();
    BkrPackHeader header{.version = BKR_PACK_VERSION,
                         .entry_count = static_cast<uint32_t>(entries_.size()),
                         .blob_count = static_cast<uint32_t>(blobs_.size()),
                         .slot_count = static_cast<uint32_t>(slots.size()),
                         .names_size = static_cast<uint32_t>(names_.size())};
    pack_magic.copy(header.magic, sizeof header.magic);
    const size_t tables_end = bkr_pack_tables_end(&header);
    std::string pack(next_offset(tables_end), '\0');
    std::vector<BkrPackBlob> records;
    for (Blob& blob : blobs_) {
      blob.record.offset = pack.size();
      blob.record.stored_size = static_cast<uint32_t>(blob.bytes.size());
      blob.record.checksum = checksum_of(blob.bytes);
      records.push_back(blob.record);
      pack += std::exchange(blob.bytes, {});
      pack.resize(next_offset(pack.size()));
    }
    header.file_size = pack.size();
    const auto tables = [&] {
      return std::string(bytes_of(std::span(&header, 1)))
          .append(bytes_of(entries_))
          .append(bytes_of(records))
          .append(bytes_of(slots))
          .append(names_);
    };
    header.checksum = checksum_of(std::string_view(tables()).substr(offsetof(BkrPackHeader, file_size)));
    return std::move(pack.replace(0, tables_end, tables()));
  }

 private:
  Result<void> add_files(const std::string& name, const std::map<uint64_t, Hash>& files,
                         std::string_view extension) {
    const size_t first = blobs_.size();
    for (const auto& [index, content] : files) {
      if (!numbers_.try_emplace(content, static_cast<uint32_t>(blobs_.size())).second) continue;
      const std::string path = folder_ + '/' + output_path(name, index, extension);
      Result<std::string> bytes = read_file(path, BKR_PACK_MOST_BLOB_BYTES);
      if (!bytes) return failure_of(bytes);
      if (hash_bytes(*bytes) != content) return fail("{} was changed during the bake", path);
      blobs_.push_back({{.hash = {content.high, content.low},
                         .size = static_cast<uint32_t>(bytes->size()),
                         .base = BKR_PACK_NONE},
                        std::move(*bytes)});
    }
    if (compresses_ && first < blobs_.size()) compress_from(first);
    return {};
  }

  /// The largest of a shader's files holds most of what the others do, so each is compressed against it.
  void compress_from(size_t first) {
    const std::span<Blob> family = std::span(blobs_).subspan(first);
    for (Blob& blob : family) {
      std::optional<std::string> coded = encode_spirv(blob.bytes);
      blob.record.encoding = coded ? BKR_PACK_CODED_ZSTD : BKR_PACK_ZSTD;
      if (coded) blob.bytes = std::move(*coded);
    }
    const size_t largest =
        std::ranges::max_element(family, {}, [](const Blob& blob) { return blob.bytes.size(); }) -
        family.begin();
    const std::string base = family[largest].bytes;
    parallel_for(family.size(), core_count(), [&](size_t at) {
      if (at != largest) family[at].record.base = static_cast<uint32_t>(first + largest);
      family[at].bytes = compress(family[at].bytes, zstd_level, at != largest ? base : std::string_view());
    });
  }

  std::vector<uint32_t> hash_table() const {
    std::vector<uint32_t> slots(std::bit_ceil(2 * entries_.size() + 1), BKR_PACK_NONE);
    for (uint32_t at = 0; at < entries_.size(); ++at) {
      uint64_t slot = bkr_pack_hash(&names_[entries_[at].name], entries_[at].index);
      while (slots[slot % slots.size()] != BKR_PACK_NONE) ++slot;
      slots[slot % slots.size()] = at;
    }
    return slots;
  }

  const std::string& folder_;
  const bool compresses_;
  std::vector<BkrPackEntry> entries_;
  std::vector<Blob> blobs_;
  std::unordered_map<Hash, uint32_t> numbers_;
  std::string names_;
};

}  // namespace

Result<std::string> make_pack(const Index& index, const std::string& folder, bool compresses) {
  PackWriter writer(folder, compresses);
  for (const auto& [name, shader] : index) {
    if (const Result<void> added = writer.add_shader(name, shader); !added) return failure_of(added);
  }
  return writer.finish();
}

}  // namespace baker::output
