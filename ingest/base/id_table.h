/* From the ids that a file gives its rows to row numbers. Files nearly always count from 1, so
 * those ids index an array, and only the others are hashed. All zero is an empty table. */
#pragma once

#include "base/map.h"

typedef struct {
    Ids dense;
    IdMap sparse;
    size_t count;
} IdTable;

/* The row of `id`, or NO_ID. */
static inline uint32_t id_table_get(const IdTable *table, uint64_t id)
{
    if (id < table->dense.len && table->dense.at[id] != NO_ID)
        return table->dense.at[id];
    return id_map_get(&table->sparse, id);
}

/* False, changing nothing, when `id` has a row already. */
bool id_table_add(IdTable *table, uint64_t id, uint32_t row);

void id_table_free(IdTable *table);
