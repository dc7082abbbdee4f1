// The layout of a pack, for its reader here and its writer in baker. docs/packs.md describes it.
#ifndef BKR_PACK_FORMAT_H
#define BKR_PACK_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BKR_PACK_NONE UINT32_MAX

enum { BKR_PACK_VERSION = 1, BKR_PACK_ALIGNMENT = 16, BKR_PACK_MOST_BLOB_BYTES = 1 << 28 };
enum { BKR_PACK_RAW, BKR_PACK_ZSTD, BKR_PACK_CODED_ZSTD };

/// The entries, the blobs' records, the slots and the names follow it, in that order.
typedef struct BkrPackHeader {
  char magic[8];
  uint32_t version;
  uint32_t checksum;  ///< Of all from the next field to the end of the names.
  uint64_t file_size;
  uint32_t entry_count;
  uint32_t blob_count;
  uint32_t slot_count;
  uint32_t names_size;
} BkrPackHeader;

typedef struct BkrPackEntry {
  uint64_t index;
  uint32_t name;  ///< An offset into the names.
  uint32_t binary;
  uint32_t reflection;
  uint32_t reserved;
} BkrPackEntry;

typedef struct BkrPackBlob {
  uint64_t hash[2];  ///< XXH3-128 of the content, high half first.
  uint64_t offset;
  uint32_t stored_size;
  uint32_t checksum;  ///< Of the stored bytes.
  uint32_t size;
  uint32_t encoding;
  uint32_t base;  ///< The blob whose decompressed bytes are zstd's dictionary. It has none itself.
  uint32_t reserved;
} BkrPackBlob;

uint64_t bkr_pack_tables_end(const BkrPackHeader* header);
/// Where the search of the slots starts, modulo their count.
uint64_t bkr_pack_hash(const char* name, uint64_t index);
uint32_t bkr_crc32(const void* data, size_t size);

/// Undoes baker's coding of SPIR-V. Returns whether that gave exactly `word_count` words.
bool bkr_decode_spirv(const uint8_t* coded, size_t size, uint32_t* words, size_t word_count);

#ifdef __cplusplus
}
#endif

#endif
