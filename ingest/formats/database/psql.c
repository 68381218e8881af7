#include "formats/database/psql.h"

#include "formats/database/psql_expanded.h"
#include "formats/database/psql_lines.h"
#include "formats/database/psql_wide.h"

static bool has_wanted_column(const PsqlTable *table, bool (*is_wanted)(Str name))
{
    bool has_wanted = false;
    vec_each (column, &table->columns) {
        /* "calls|12" is no header, but the first cell of an expanded table. */
        if (table->columns.len == 2 && column->name.len > 0 && is_digit(column->name.ptr[0]))
            return false;
        has_wanted = has_wanted || is_wanted(column->name);
    }
    return has_wanted;
}

bool psql_open(PsqlTable *table, Str text, bool (*is_wanted)(Str name))
{
    static const struct {
        PsqlLayout layout;
        const char *separator;
    } forms[] = {
        {PSQL_ALIGNED, ""}, {PSQL_UNALIGNED, "|"}, {PSQL_CSV, ","},
        {PSQL_CSV, ";"},    {PSQL_CSV, "\t"},
    };
    for (int expanded = 0; expanded <= 1; expanded++) {
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            *table = (PsqlTable){.layout = forms[i].layout,
                                 .expanded = expanded,
                                 .separator = str_of(forms[i].separator),
                                 .rest = text,
                                 .counted = text.ptr};
            bool opened = expanded ? psql_open_expanded(table) : psql_open_wide(table);
            if (opened && table->columns.len > 1 && has_wanted_column(table, is_wanted))
                return true;
            result_columns_free(&table->columns);
        }
    }
    return false;
}

PsqlStep psql_next(PsqlTable *table)
{
    if (table->has_footer)
        return PSQL_END;
    for (Str after = table->rest; after.len > 0 && str_trim(str_take(&after, '\n')).len == 0;)
        table->rest = after;
    if (table->rest.len == 0)
        return PSQL_END;
    for (; table->counted < table->rest.ptr; table->counted++)
        table->line += *table->counted == '\n';
    return table->expanded ? psql_next_expanded(table) : psql_next_wide(table);
}
