#include "base/hash.h"

/* Inlined, because most keys are so short that a call into the library costs as much as the hash.
 */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t len)
{
    return XXH3_64bits(bytes, len);
}

Fingerprint fingerprint_of(const void *bytes, size_t len)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, len);
    return (Fingerprint){hash.low64, hash.high64};
}
