#include "base/index.h"

#include <string.h>

#include "base/mem.h"

static void place(Index *index, IndexSlot slot)
{
    uint32_t at = slot.hash;
    while (index->slots[at & index->mask].row_plus_one != 0)
        at++;
    index->slots[at & index->mask] = slot;
}

static void grow(Index *index)
{
    Index old = *index;
    if (old.mask >= UINT32_MAX / 2)
        mem_exhausted();
    index->mask = old.slots ? old.mask * 2 + 1 : 15;
    index->slots = mem_new(IndexSlot, (size_t)index->mask + 1);
    for (uint32_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].row_plus_one != 0)
            place(index, old.slots[i]);
    free(old.slots);
}

void index_add(Index *index, uint64_t hash, uint32_t row)
{
    if (!index->slots || index->count > index->mask / 8 * 5)
        grow(index);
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
