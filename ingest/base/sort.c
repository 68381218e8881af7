#include "base/sort.h"

#include "base/map.h"
#include "base/number.h"
#include "base/parallel.h"

/* Runs this short are sorted by insertion, which needs no scratch memory. */
#define RUN 8

/* Threads sort pieces of this length, then merge them in pairs. */
#define FIRST_PIECE 4096

static void insertion_sort(uint32_t *ids, size_t count, CompareIds compare, const void *context)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t id = ids[i];
        size_t at = i;
        for (; at > 0 && compare(context, ids[at - 1], id) > 0; at--)
            ids[at] = ids[at - 1];
        ids[at] = id;
    }
}

typedef struct {
    uint32_t *ids, *scratch;
    CompareIds compare;
    const void *context;
    size_t sorted; /* the length of the runs that are in order already */
} Sorting;

/* Merges the sorted runs that start at `from` and at `right`. */
static void merge(const Sorting *sorting, size_t from, size_t right, size_t end)
{
    uint32_t *ids = sorting->ids, *left = sorting->scratch + from;
    if (sorting->compare(sorting->context, ids[right - 1], ids[right]) <= 0)
        return;
    const uint32_t *left_end = left + (right - from);
    memcpy(left, ids + from, (right - from) * sizeof *ids);
    for (size_t to = from; left < left_end; to++) {
        bool take_right = right < end && sorting->compare(sorting->context, *left, ids[right]) > 0;
        ids[to] = take_right ? ids[right++] : *left++;
    }
}

static void sort_piece(void *context, size_t from, size_t to)
{
    const Sorting *sorting = context;
    for (size_t start = from; sorting->sorted < RUN && start < to; start += RUN)
        insertion_sort(sorting->ids + start, MIN(RUN, to - start), sorting->compare,
                       sorting->context);
    for (size_t width = MAX(sorting->sorted, RUN); width < to - from; width *= 2)
        for (size_t start = from; start + width < to; start += 2 * width)
            merge(sorting, start, start + width, MIN(start + 2 * width, to));
}

void sort_ids(uint32_t *ids, size_t count, CompareIds compare, const void *context)
{
    if (count <= RUN) {
        insertion_sort(ids, count, compare, context);
        return;
    }
    Sorting sorting = {ids, mem_new(uint32_t, count), compare, context, 1};
    for (size_t piece = FIRST_PIECE; sorting.sorted < count; piece *= 2) {
        parallel_for(count, piece, sort_piece, &sorting);
        sorting.sorted = piece;
    }
    free(sorting.scratch);
}

uint32_t *order_by(size_t count, CompareIds compare, const void *context)
{
    uint32_t *order = mem_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    sort_ids(order, count, compare, context);
    return order;
}

uint32_t *ranks_by(size_t count, CompareIds compare, const void *context)
{
    uint32_t *order = order_by(count, compare, context), *ranks = mem_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        ranks[order[i]] = (uint32_t)i;
    free(order);
    return ranks;
}

void sort_items(void *items, size_t count, size_t size, CompareIds compare, const void *context)
{
    if (count < 2)
        return;
    uint32_t *order = order_by(count, compare, context);
    char *unsorted = memcpy(mem_alloc(count, size), items, count * size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, unsorted + order[i] * size, size);
    free(unsorted);
    free(order);
}

int compare_u64(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

int compare_doubles(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

int compare_texts(const void *a, const void *b)
{
    return str_compare(*(const Str *)a, *(const Str *)b);
}
