#include "formats/database/result_columns.h"

bool result_columns_add(ResultColumns *columns, Str name, size_t most)
{
    if (columns->len == most)
        return false;
    vec_push(columns, (ResultColumn){.name = arena_copy(&columns->arena, str_trim(name))});
    return true;
}

void result_columns_free(ResultColumns *columns)
{
    vec_each (column, columns)
        vec_free(&column->cell);
    vec_free(columns);
    arena_free(&columns->arena);
}
