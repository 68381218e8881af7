#include "support/unit.h"

#include "base/id_table.h"

TEST(an_id_table_keeps_far_ids_when_near_ones_grow_past_them)
{
    IdTable table = {0};
    assert_true(id_table_add(&table, UINT64_MAX, 1));
    assert_true(id_table_add(&table, 500, 2));
    for (uint32_t id = 0; id < 1000; id++)
        assert_int_equal(id_table_add(&table, id, id + 10), id != 500);
    assert_int_equal(id_table_get(&table, UINT64_MAX), 1);
    assert_int_equal(id_table_get(&table, 500), 2);
    assert_int_equal(id_table_get(&table, 999), 1009);
    assert_int_equal(id_table_get(&table, 1000), NO_ID);
    id_table_free(&table);
}
