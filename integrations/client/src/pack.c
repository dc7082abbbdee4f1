// The tables are checked once, when a pack is opened, so that a look-up can trust every number in them.
#include "../include/baker/pack.h"

#include "internal.h"
#include "pack_format.h"

#ifdef BAKER_CLIENT_ZSTD
#include <zstd.h>
#endif

enum { DIGITS_OF_A_HASH = 32 };

struct BakerPack {
  const char* data;
  size_t size;
  bool is_mapped;
  const BkrPackHeader* header;
  const BkrPackEntry* entries;
  const BkrPackBlob* blobs;
  const uint32_t* slots;
  const char* names;
};

static void* fail(const BakerError* fault, const BakerError** error) {
  bkr_hand_over(fault, error);
  return NULL;
}

static const BakerError* damaged(void) { return BKR_ERROR(BAKER_ERROR_PACK, "the pack is damaged"); }

static bool is_sound_blob(const BakerPack* pack, const BkrPackBlob* blob) {
  if (blob->offset % BKR_PACK_ALIGNMENT != 0 || blob->offset >= pack->size ||
      blob->stored_size >= pack->size - blob->offset)
    return false;
  if (blob->encoding == BKR_PACK_RAW) return blob->size == blob->stored_size;
  return blob->encoding <= BKR_PACK_CODED_ZSTD &&
         (blob->base == BKR_PACK_NONE ||
          (blob->base < pack->header->blob_count && pack->blobs[blob->base].base == BKR_PACK_NONE));
}

static bool has_sound_tables(const BakerPack* pack) {
  const BkrPackHeader* header = pack->header;
  bool is_sound =
      header->slot_count != 0 && (header->names_size == 0 || pack->names[header->names_size - 1] == '\0');
  for (uint32_t at = 0; is_sound && at < header->entry_count; ++at) {
    const BkrPackEntry* entry = &pack->entries[at];
    is_sound = entry->name < header->names_size && entry->binary < header->blob_count &&
               (entry->reflection == BKR_PACK_NONE || entry->reflection < header->blob_count);
  }
  for (uint32_t at = 0; is_sound && at < header->blob_count; ++at)
    is_sound = is_sound_blob(pack, &pack->blobs[at]);
  for (uint32_t at = 0; is_sound && at < header->slot_count; ++at)
    is_sound = pack->slots[at] == BKR_PACK_NONE || pack->slots[at] < header->entry_count;
  return is_sound;
}

static const BakerError* read_tables(BakerPack* pack) {
  if (!pack->data || (uintptr_t)pack->data % 8 != 0)
    return BKR_ERROR(BAKER_ERROR_ARGUMENT, "a pack must be aligned to 8 bytes");
  const BkrPackHeader* header = pack->header = (const void*)pack->data;
  if (pack->size < sizeof *header || memcmp(header->magic, "BAKERPAK", sizeof header->magic) != 0)
    return BKR_ERROR(BAKER_ERROR_PACK, "this is no pack");
  if (header->version != BKR_PACK_VERSION)
    return BKR_ERROR(BAKER_ERROR_PACK, "the pack is from a newer release of baker");
  const uint64_t tables_end = bkr_pack_tables_end(header);
  const size_t checked_from = offsetof(BkrPackHeader, file_size);
  if (header->file_size != pack->size || tables_end > pack->size ||
      bkr_crc32(pack->data + checked_from, (size_t)tables_end - checked_from) != header->checksum)
    return damaged();
  pack->entries = (const void*)(header + 1);
  pack->blobs = (const void*)(pack->entries + header->entry_count);
  pack->slots = (const void*)(pack->blobs + header->blob_count);
  pack->names = (const void*)(pack->slots + header->slot_count);
  for (uint32_t at = 0; at < header->blob_count; ++at) {
    if (pack->blobs[at].size > BKR_PACK_MOST_BLOB_BYTES)
      return BKR_ERROR(BAKER_ERROR_PACK, "a binary in the pack is past the limit of 256 MiB");
  }
  return has_sound_tables(pack) ? NULL : damaged();
}

static BakerPack* adopt(BakerPack view, const BakerError** error) {
  const BakerError* fault = read_tables(&view);
  BakerPack* pack = fault ? NULL : malloc(sizeof *pack);
  if (pack) {
    *pack = view;
    bkr_hand_over(NULL, error);
    return pack;
  }
  if (view.is_mapped) bkr_unmap_file(view.data, view.size);
  return fail(fault ? fault : bkr_out_of_memory(), error);
}

BakerPack* baker_pack_from_memory(const void* data, size_t size, const BakerError** error) {
  return adopt((BakerPack){.data = data, .size = size}, error);
}

BakerPack* baker_pack_open(const char* path, const BakerError** error) {
  if (!path) return fail(BKR_ERROR(BAKER_ERROR_ARGUMENT, "the pack's path is NULL"), error);
  const void* data = NULL;
  size_t size = 0;
  const BkrFault fault = bkr_map_file(path, &data, &size);
  if (!fault) return adopt((BakerPack){.data = data, .size = size, .is_mapped = true}, error);
  char reason[256];
  bkr_describe_fault(fault, reason, sizeof reason);
  return fail(BKR_ERROR(BAKER_ERROR_PACK, "cannot map ", path, ": ", reason), error);
}

void baker_pack_close(BakerPack* pack) {
  if (pack && pack->is_mapped) bkr_unmap_file(pack->data, pack->size);
  free(pack);
}

size_t baker_pack_count(const BakerPack* pack) { return pack ? pack->header->entry_count : 0; }

const char* baker_pack_entry(const BakerPack* pack, size_t position, uint64_t* index) {
  if (position >= baker_pack_count(pack)) return NULL;
  if (index) *index = pack->entries[position].index;
  return pack->names + pack->entries[position].name;
}

static const BkrPackEntry* find(const BakerPack* pack, const char* name, uint64_t index) {
  const uint32_t count = pack->header->slot_count;
  uint64_t slot = bkr_pack_hash(name, index);
  for (uint32_t tried = 0; tried < count && pack->slots[slot % count] != BKR_PACK_NONE; ++tried, ++slot) {
    const BkrPackEntry* entry = &pack->entries[pack->slots[slot % count]];
    if (entry->index == index && strcmp(pack->names + entry->name, name) == 0) return entry;
  }
  return NULL;
}

static bool is_intact(const BakerPack* pack, const BkrPackBlob* blob) {
  const char* stored = pack->data + blob->offset;
  return bkr_crc32(stored, blob->stored_size) == blob->checksum && stored[blob->stored_size] == '\0';
}

#ifdef BAKER_CLIENT_ZSTD

/// Free `out->data`, also after an error.
static const BakerError* decompress(const BakerPack* pack, const BkrPackBlob* blob, BkrBuffer* out) {
  const char* frame = pack->data + blob->offset;
  const unsigned long long size = ZSTD_getFrameContentSize(frame, blob->stored_size);
  if (!is_intact(pack, blob) || size > BKR_PACK_MOST_BLOB_BYTES) return damaged();
  BkrBuffer base = {0};
  const BakerError* error =
      blob->base == BKR_PACK_NONE ? NULL : decompress(pack, &pack->blobs[blob->base], &base);
  ZSTD_DCtx* context = ZSTD_createDCtx();
  *out = (BkrBuffer){.data = malloc((size_t)size + 1), .size = (size_t)size};
  if (!error && (!context || !out->data)) error = bkr_out_of_memory();
  if (!error && ZSTD_decompress_usingDict(context, out->data, out->size, frame, blob->stored_size, base.data,
                                          base.size) != size)
    error = damaged();
  ZSTD_freeDCtx(context);
  free(base.data);
  return error;
}

#else

static const BakerError* decompress(const BakerPack* pack, const BkrPackBlob* blob, BkrBuffer* out) {
  (void)pack, (void)blob, (void)out;
  return BKR_ERROR(BAKER_ERROR_PACK, "the pack is compressed, and this library was built without zstd");
}

#endif

static size_t room_for(const BkrPackBlob* blob) {
  return blob && blob->encoding != BKR_PACK_RAW ? (blob->size + 8) / 8 * 8 : 0;
}

/// Points `content` into the pack, or else fills `room` and points there.
static const BakerError* read_blob(const BakerPack* pack, const BkrPackBlob* blob, char* room,
                                   const char** content) {
  *content = blob->encoding == BKR_PACK_RAW ? pack->data + blob->offset : room;
  if (blob->encoding == BKR_PACK_RAW) return is_intact(pack, blob) ? NULL : damaged();
  BkrBuffer plain = {0};
  const BakerError* error = decompress(pack, blob, &plain);
  if (!error && blob->encoding == BKR_PACK_CODED_ZSTD) {
    if (blob->size % 4 != 0 ||
        !bkr_decode_spirv((const void*)plain.data, plain.size, (void*)room, blob->size / 4))
      error = damaged();
  } else if (!error) {
    if (plain.size == blob->size) {
      memcpy(room, plain.data, plain.size);
    } else {
      error = damaged();
    }
  }
  room[blob->size] = '\0';
  free(plain.data);
  return error;
}

typedef struct PackedShader {
  BakerShader shader;
  char tag[2 * DIGITS_OF_A_HASH + 1];
  char layout[DIGITS_OF_A_HASH + 1];
} PackedShader;

static void print_hash(char* text, const BkrPackBlob* blob) {
  snprintf(text, DIGITS_OF_A_HASH + 1, "%016llx%016llx", (unsigned long long)blob->hash[0],
           (unsigned long long)blob->hash[1]);
}

static const BakerShader* load(const BakerPack* pack, const BkrPackEntry* entry, const BakerError** error) {
  const BkrPackBlob* binary = &pack->blobs[entry->binary];
  const BkrPackBlob* reflection = entry->reflection == BKR_PACK_NONE ? NULL : &pack->blobs[entry->reflection];
  PackedShader* made = bkr_allocate_object(sizeof *made + room_for(binary) + room_for(reflection));
  if (!made) return fail(bkr_out_of_memory(), error);
  *made = (PackedShader){
      .shader = {.code_size = binary->size, .reflection = "", .tag = made->tag, .layout = made->layout}};
  char* room = (char*)(made + 1);
  const char* code = NULL;
  const BakerError* fault = read_blob(pack, binary, room, &code);
  if (!fault && reflection)
    fault = read_blob(pack, reflection, room + room_for(binary), &made->shader.reflection);
  if (fault) {
    baker_shader_release(&made->shader);
    return fail(fault, error);
  }
  made->shader.code = (const void*)code;
  print_hash(made->tag, binary);
  if (reflection) {
    made->shader.reflection_size = reflection->size;
    print_hash(made->tag + DIGITS_OF_A_HASH, reflection);
    const BkrText layout = bkr_json_member((BkrText){made->shader.reflection, reflection->size}, "layout");
    if (layout.size == DIGITS_OF_A_HASH + 2) memcpy(made->layout, layout.data + 1, DIGITS_OF_A_HASH);
  }
  bkr_hand_over(NULL, error);
  return &made->shader;
}

const BakerShader* baker_pack_get(const BakerPack* pack, const char* shader, uint64_t index,
                                  const BakerError** error) {
  if (!pack || !shader) return fail(BKR_ERROR(BAKER_ERROR_ARGUMENT, "the pack or the name is NULL"), error);
  const BkrPackEntry* entry = find(pack, shader, index);
  if (entry) return load(pack, entry, error);
  char digits[24];
  snprintf(digits, sizeof digits, "%llu", (unsigned long long)index);
  return fail(BKR_ERROR(BAKER_ERROR_NOT_FOUND, "the pack has no permutation ", digits, " of ", shader),
              error);
}
