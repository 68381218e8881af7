#include "base/id_table.h"

bool id_table_add(IdTable *table, uint64_t id, uint32_t row)
{
    if (id_table_get(table, id) != NO_ID)
        return false;
    /* The array may have gaps, but never grows out of proportion to the rows. */
    if (id > 4 * table->count++ + 16) {
        id_map_put(&table->sparse, id, row);
        return true;
    }
    while (table->dense.len <= id)
        vec_push(&table->dense, NO_ID);
    table->dense.at[id] = row;
    return true;
}

void id_table_free(IdTable *table)
{
    vec_free(&table->dense);
    id_map_free(&table->sparse);
    table->count = 0;
}
