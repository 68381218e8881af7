/* A map to row numbers from long content that is not worth keeping, such as a whole stack, by its
 * fingerprint. All zero is empty, and a missing key gives NO_ID.
 *
 * Readers spend most of their time here, waiting for memory, so a slot holds all that a look-up
 * needs in a quarter of a cache line. That leaves room for 96 bits of the fingerprint: in 2^32
 * look-ups among a million keys, the chance of any false match is 2^-44. */
#pragma once

#include "base/hash.h"
#include "base/index.h"

typedef struct {
    uint64_t high;
    uint32_t low;
    uint32_t row_plus_one; /* 0 marks a free slot */
} MemoSlot;

typedef struct {
    MemoSlot *slots;
    uint32_t mask, count;
} Memo;

/* The slot that holds `key`, or the free one where it belongs. The memo must have slots. */
static inline MemoSlot *memo_slot_(const Memo *memo, Fingerprint key)
{
    for (uint32_t at = (uint32_t)key.low;; at++) {
        MemoSlot *slot = &memo->slots[at & memo->mask];
        if ((slot->high == key.high && slot->low == (uint32_t)key.low) || !slot->row_plus_one)
            return slot;
    }
}

static inline uint32_t memo_get(const Memo *memo, Fingerprint key)
{
    return memo->slots ? memo_slot_(memo, key)->row_plus_one - 1 : NO_ID;
}

/* Starts to fetch what memo_get will need, so that the waits for many keys overlap. */
static inline void memo_prefetch(const Memo *memo, Fingerprint key)
{
    if (memo->slots)
        __builtin_prefetch(&memo->slots[key.low & memo->mask]);
}

/* `key` must not be there yet. */
void memo_put(Memo *memo, Fingerprint key, uint32_t row);

/* The same for a memo that is only a cache: past a million keys it forgets all and starts again. */
void memo_cache(Memo *memo, Fingerprint key, uint32_t row);

void memo_free(Memo *memo);
