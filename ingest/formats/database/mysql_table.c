#include "formats/database/mysql_table.h"

#include "base/utf8.h"
#include "decode/csv.h"

/* MySQL allows no more in a table. */
#define MOST_COLUMNS 4096

static bool starts_record(Str text)
{
    return str_starts(text, "*****");
}

static void open_vertical(MysqlTable *table, Str text)
{
    for (str_take(&text, '\n'); text.len > 0 && !starts_record(text);) {
        Str line = str_take(&text, '\n');
        if (str_has(line, ":"))
            result_columns_add(&table->columns, str_take(&line, ':'), MOST_COLUMNS);
    }
}

void mysql_table_open(MysqlTable *table, Str text)
{
    *table = (MysqlTable){.rest = text, .counted = text.ptr};
    if (starts_record(text)) {
        table->layout = MYSQL_VERTICAL;
        open_vertical(table, text);
        return;
    }
    if (str_starts(text, "+-"))
        str_take(&table->rest, '\n');
    Str header = str_take(&table->rest, '\n');
    table->layout = str_eat(&header, "|") ? MYSQL_BOX : MYSQL_SEPARATED;
    table->separator = (char)(str_has(header, "\t") ? '\t' : str_has(header, ";") ? ';' : ',');
    Buf field = {0};
    while (str_trim(header).len > 0) {
        Str name;
        if (table->layout == MYSQL_SEPARATED) {
            csv_take_field(&header, table->separator, &field);
            name = buf_str(&field);
        } else {
            name = str_take(&header, '|');
        }
        if (!result_columns_add(&table->columns, name, MOST_COLUMNS))
            break;
        vec_last(&table->columns)->width = utf8_width(name);
    }
    vec_free(&field);
}

static void fill(MysqlTable *table, Str cell)
{
    Buf *kept = &table->columns.at[table->filled++].cell;
    kept->len = 0;
    buf_add(kept, str_trim(cell));
}

/* A statement may hold a bar of its own, so in a row with bars to spare, a cell ends at its
 * column's width if a bar is there. */
static void split_boxed(MysqlTable *table, Str line)
{
    if (!str_eat(&line, "|"))
        return;
    size_t bars = str_count(line, '|');
    while (table->filled < table->columns.len && str_has(line, "|")) {
        size_t end = utf8_head(line, table->columns.at[table->filled].width).len;
        if (bars == table->columns.len || !str_starts(str_from(line, end), "|"))
            end = str_find_char(line, '|');
        fill(table, str_head(line, end));
        line = str_from(line, end + 1);
    }
}

static void take_separated(MysqlTable *table)
{
    Buf field = {0};
    for (CsvEnd end = CSV_MORE; end == CSV_MORE;) {
        end = csv_take_field(&table->rest, table->separator, &field);
        if (table->filled < table->columns.len && end != CSV_UNCLOSED)
            fill(table, buf_str(&field));
    }
    vec_free(&field);
}

/* A value may go on over several lines, of which only the first is kept. */
static void take_vertical(MysqlTable *table)
{
    for (str_take(&table->rest, '\n'); table->rest.len > 0 && !starts_record(table->rest);) {
        Str line = str_take(&table->rest, '\n'), name = str_trim(str_take(&line, ':'));
        if (table->filled < table->columns.len &&
            str_equal(name, table->columns.at[table->filled].name))
            fill(table, line);
    }
}

bool mysql_table_next(MysqlTable *table)
{
    for (Str after = table->rest; after.len > 0; table->rest = after) {
        Str line = str_take(&after, '\n');
        if (str_trim(line).len > 0 && !str_starts(line, "+-"))
            break;
    }
    if (table->rest.len == 0)
        return false;
    for (; table->counted < table->rest.ptr; table->counted++)
        table->line += *table->counted == '\n';
    table->filled = 0;
    if (table->layout == MYSQL_VERTICAL) {
        take_vertical(table);
    } else if (table->layout == MYSQL_SEPARATED) {
        take_separated(table);
    } else {
        split_boxed(table, str_take(&table->rest, '\n'));
    }
    return true;
}
