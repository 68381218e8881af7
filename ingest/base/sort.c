#include "base/sort.h"

#include "base/map.h"
#include "base/number.h"

/* Runs this short are sorted by insertion, which needs no scratch memory. */
#define RUN 8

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

void sort_ids(uint32_t *ids, size_t count, CompareIds compare, const void *context)
{
    for (size_t start = 0; start < count; start += RUN)
        insertion_sort(ids + start, MIN(RUN, count - start), compare, context);
    if (count <= RUN)
        return;
    uint32_t *left = mem_new(uint32_t, count);
    for (size_t width = RUN; width < count; width *= 2) {
        for (size_t start = 0; start + width < count; start += 2 * width) {
            size_t right = start + width, end = MIN(right + width, count), to = start;
            if (compare(context, ids[right - 1], ids[right]) <= 0)
                continue;
            memcpy(left, ids + start, width * sizeof *ids);
            for (size_t from = 0; from < width;) {
                bool take_right = right < end && compare(context, left[from], ids[right]) > 0;
                ids[to++] = take_right ? ids[right++] : left[from++];
            }
        }
    }
    free(left);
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
