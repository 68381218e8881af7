#include "base/index.h"

#include <string.h>

#include "base/mem.h"

size_t hash_table_size(size_t count)
{
    size_t size = 16;
    if (count > UINT32_MAX / 4)
        mem_exhausted();
    while (size / 8 * 5 < count)
        size *= 2;
    return size;
}

static void place(Index *index, IndexSlot slot)
{
    uint32_t at = slot.hash;
    while (index->slots[at & index->mask].row_plus_one != 0)
        at++;
    index->slots[at & index->mask] = slot;
}

void index_reserve(Index *index, size_t count)
{
    Index old = *index;
    size_t size = hash_table_size(old.count + count);
    if (old.slots && size <= (size_t)old.mask + 1)
        return;
    index->mask = (uint32_t)(size - 1);
    index->slots = mem_new_written(IndexSlot, size);
    for (uint32_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].row_plus_one != 0)
            place(index, old.slots[i]);
    free(old.slots);
}

void index_add(Index *index, uint64_t hash, uint32_t row)
{
    if (hash_table_is_full(index->count, index->mask))
        index_reserve(index, 1);
    place(index, (IndexSlot){(uint32_t)hash, row + 1});
    index->count++;
}

void index_free(Index *index)
{
    free(index->slots);
    *index = (Index){0};
}

void index_clear(Index *index)
{
    if (index->slots)
        memset(index->slots, 0, ((size_t)index->mask + 1) * sizeof *index->slots);
    index->count = 0;
}
