/* A hash index over rows that live elsewhere. It maps a hash to candidate row numbers, and the
 * caller compares the rows:
 *
 *     Probe probe = index_probe(&index, hash);
 *     for (uint32_t row; probe_next(&probe, &row);)
 *         if (is_wanted(row))
 *             return row;
 *     index_add(&index, hash, new_row);
 *
 * All zero is an empty index. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stands for "no row" wherever rows are numbered. */
#define NO_ID UINT32_MAX

/* How many slots hold `count` keys: a power of two, of which at most five eighths are taken. */
size_t hash_table_size(size_t count);

/* Whether a table of `mask` + 1 slots must grow to hold one key more than `count`. */
static inline bool hash_table_is_full(uint32_t count, uint32_t mask)
{
    return count >= (mask + 1) / 8 * 5;
}

typedef struct {
    uint32_t hash;
    uint32_t row_plus_one; /* 0 marks a free slot */
} IndexSlot;

typedef struct {
    IndexSlot *slots;
    uint32_t mask, count;
} Index;

typedef struct {
    const Index *index;
    uint32_t hash, at;
} Probe;

static inline Probe index_probe(const Index *index, uint64_t hash)
{
    return (Probe){index, (uint32_t)hash, (uint32_t)hash};
}

/* Starts to fetch what a probe will need, so that the waits for many hashes overlap. */
static inline void index_prefetch(const Index *index, uint64_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

static inline bool probe_next(Probe *probe, uint32_t *row)
{
    if (!probe->index->slots)
        return false;
    for (;;) {
        IndexSlot slot = probe->index->slots[probe->at++ & probe->index->mask];
        if (slot.row_plus_one == 0)
            return false;
        if (slot.hash == probe->hash) {
            *row = slot.row_plus_one - 1;
            return true;
        }
    }
}

void index_add(Index *index, uint64_t hash, uint32_t row);

/* Makes room for `count` more rows at once, which is cheaper than growing by steps. */
void index_reserve(Index *index, size_t count);

/* Forgets every row but keeps the memory. */
void index_clear(Index *index);
void index_free(Index *index);
