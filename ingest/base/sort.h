/* A stable sort of row numbers whose comparison has a context, which qsort lacks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Several threads may call it at once, so it must change nothing. */
typedef int (*CompareIds)(const void *context, uint32_t a, uint32_t b);

void sort_ids(uint32_t *ids, size_t count, CompareIds compare, const void *context);

/* The numbers 0 to count - 1 in order, to be given to free(). */
uint32_t *order_by(size_t count, CompareIds compare, const void *context);

/* The inverse: each number's place in that order. */
uint32_t *ranks_by(size_t count, CompareIds compare, const void *context);

/* Sorts `count` items of `size` bytes in place. `compare` is given their places before the sort. */
void sort_items(void *items, size_t count, size_t size, CompareIds compare, const void *context);

/* For qsort and vec_sort, on uint64_t, on double and on Str. */
int compare_u64(const void *a, const void *b);
int compare_doubles(const void *a, const void *b);
int compare_texts(const void *a, const void *b);
