#include "base/memo.h"

#include "base/mem.h"

#define MOST_CACHED (1 << 20)

static void grow(Memo *memo)
{
    Memo old = *memo;
    size_t size = hash_table_size((size_t)old.count + 1);
    memo->mask = (uint32_t)(size - 1);
    memo->slots = mem_new_written(MemoSlot, size);
    for (uint32_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].row_plus_one)
            *memo_slot_(memo, (Fingerprint){old.slots[i].low, old.slots[i].high}) = old.slots[i];
    free(old.slots);
}

void memo_put(Memo *memo, Fingerprint key, uint32_t row)
{
    if (hash_table_is_full(memo->count, memo->mask))
        grow(memo);
    *memo_slot_(memo, key) = (MemoSlot){key.high, (uint32_t)key.low, row + 1};
    memo->count++;
}

void memo_cache(Memo *memo, Fingerprint key, uint32_t row)
{
    if (memo->count >= MOST_CACHED)
        memo_free(memo);
    memo_put(memo, key, row);
}

void memo_free(Memo *memo)
{
    free(memo->slots);
    *memo = (Memo){0};
}
