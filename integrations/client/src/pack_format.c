#include "pack_format.h"

uint64_t bkr_pack_tables_end(const BkrPackHeader* header) {
  return sizeof *header + (uint64_t)header->entry_count * sizeof(BkrPackEntry) +
         (uint64_t)header->blob_count * sizeof(BkrPackBlob) +
         (uint64_t)header->slot_count * sizeof(uint32_t) + header->names_size;
}

uint64_t bkr_pack_hash(const char* name, uint64_t index) {
  uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (; *name; ++name) hash = (hash ^ (unsigned char)*name) * 0x100000001B3;
  // Indices differ in high bits as often as in low ones, so this is SplitMix64's finalizer.
  hash += index;
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return hash ^ hash >> 31;
}

uint32_t bkr_crc32(const void* data, size_t size) {
  // Making the table takes less than a microsecond, and C99 has no safe way to make it once.
  uint32_t table[256] = {0};
  uint32_t remainder = 1;
  for (unsigned bit = 128; bit != 0; bit >>= 1) {
    remainder = remainder >> 1 ^ (remainder & 1 ? 0xEDB88320 : 0);
    for (unsigned high = 0; high < 256; high += 2 * bit) table[high + bit] = remainder ^ table[high];
  }
  uint32_t crc = UINT32_MAX;
  for (const uint8_t* byte = data; size != 0; --size) crc = table[(crc ^ *byte++) & 0xFF] ^ crc >> 8;
  return ~crc;
}
