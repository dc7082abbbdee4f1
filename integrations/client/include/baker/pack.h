// Reads the packs that `baker bake --pack` and `--embed` write. It needs no daemon and starts no thread.
#ifndef BAKER_PACK_H
#define BAKER_PACK_H

#include "client.h"

#ifdef __cplusplus
extern "C" {
#endif

/// It never changes, so any number of threads may read from it.
typedef struct BakerPack BakerPack;

/// Maps the file, and checks its tables. On Windows the path is UTF-8.
BAKER_CLIENT_API BakerPack* baker_pack_open(const char* path, const BakerError** error);
/// The same for bytes that are aligned to 8 and outlive the pack. They are not copied.
BAKER_CLIENT_API BakerPack* baker_pack_from_memory(const void* data, size_t size, const BakerError** error);
/// NULL is allowed.
BAKER_CLIENT_API void baker_pack_close(BakerPack* pack);

/// Finds a permutation in constant time, and checks it against its checksum. A generated header gives the
/// name and the index. Release the result, and do not use it after the pack is closed: unless the pack is
/// compressed, it points into it. In a pack without reflections, `reflection` and `layout` are empty.
BAKER_CLIENT_API const BakerShader* baker_pack_get(const BakerPack* pack, const char* shader, uint64_t index,
                                                   const BakerError** error);

/// The number of permutations.
BAKER_CLIENT_API size_t baker_pack_count(const BakerPack* pack);
/// The shader's name for the permutation at `position`, and its index. NULL past the end.
BAKER_CLIENT_API const char* baker_pack_entry(const BakerPack* pack, size_t position, uint64_t* index);

#ifdef __cplusplus
}
#endif

#endif
