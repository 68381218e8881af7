#include "support/unit.h"

#include "base/hash.h"
#include "base/mem.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/sort.h"

static int by_key(const void *unused, uint32_t a, uint32_t b)
{
    (void)unused;
    return ORDER(hash_number(a) % 97, hash_number(b) % 97);
}

TEST(sort_keeps_equal_ids_in_order_on_any_number_of_threads)
{
    static const size_t counts[] = {0, 1, 8, 9, 100, 4095, 4096, 4097, 8193, 20000};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        size_t count = counts[i / 2];
        parallel_set_threads(i % 2 ? 3 : 1);
        uint32_t *order = order_by(count, by_key, NULL);
        for (size_t at = 0; at < count; at++) {
            assert_true(order[at] < count);
            int step = at > 0 ? by_key(NULL, order[at - 1], order[at]) : -1;
            assert_true(step < 0 || (step == 0 && order[at - 1] < order[at]));
        }
        free(order);
    }
    parallel_set_threads(1);
}
