/* Small maps to row numbers. All zero is an empty map, and a missing key gives NO_ID. */
#pragma once

#include "base/hash.h"
#include "base/index.h"
#include "base/mem.h"

typedef VEC(uint32_t) Ids;

/* `count` ids, each NO_ID, to be given to free(). */
uint32_t *ids_unset(size_t count);

typedef struct {
    uint64_t key;
    uint32_t value;
} IdMapEntry;

/* From any 64-bit number, such as an id in a file. */
typedef struct {
    VEC(IdMapEntry) entries; /* in the order first put */
    Index index;
} IdMap;

uint32_t id_map_get(const IdMap *map, uint64_t key);
void id_map_put(IdMap *map, uint64_t key, uint32_t value);
void id_map_free(IdMap *map);
