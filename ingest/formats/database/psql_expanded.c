/* psql's expanded tables, in which each cell has a line of its own, after its column's name. */
#include "formats/database/psql_expanded.h"

#include "decode/csv.h"

/* PostgreSQL cuts longer names. */
#define LONGEST_NAME 63

typedef enum {
    LINE_CELL,
    LINE_MORE,  /* a further line of the cell above */
    LINE_BREAK, /* between records, or after the last */
    LINE_OTHER,
} LineKind;

typedef struct {
    LineKind kind;
    Str name, value;
} Line;

/* "-[ RECORD 1 ]---", or "* Record 1" under border 0. */
static bool is_record_heading(Str line)
{
    Str start = str_head(line, 24);
    size_t title = str_find(start, STR("[ RECORD "));
    return str_starts(start, "* Record ") ||
           (title != STR_NOWHERE && psql_find_bar(str_head(start, title)).len == 0);
}

static bool is_in_name(char c)
{
    return is_identifier_byte(c) || c == '?';
}

static Line read_aligned(const PsqlTable *table, Str line)
{
    if (is_record_heading(line) || psql_is_rule(line) || line.len == 0)
        return (Line){.kind = LINE_BREAK};
    line = psql_unframe(table, line);
    if (table->separator.len == 0) {
        Str name = str_take_while(&line, is_in_name);
        return (Line){name.len > 0 ? LINE_CELL : LINE_MORE, name, str_trim_left(line)};
    }
    Str start = str_trim_left(line);
    if (str_eat(&start, ":") || str_eat(&start, ";")) /* the old-ascii line style */
        return (Line){.kind = LINE_MORE, .value = start};
    size_t bar = str_find(line, table->separator);
    if (bar == STR_NOWHERE)
        return (Line){.kind = LINE_OTHER};
    Str name = str_trim(str_head(line, bar));
    return (Line){name.len > 0 ? LINE_CELL : LINE_MORE, name,
                  str_from(line, bar + table->separator.len)};
}

static Line read_unaligned(Str line)
{
    Str value = line, name = str_take_while(&value, is_in_name);
    if (name.len > 0 && str_eat(&value, "|") && !str_starts(value, "|"))
        return (Line){LINE_CELL, name, value};
    return (Line){.kind = LINE_MORE, .value = line};
}

/* A CSV value is left in `scratch`. */
static Line take_line(const PsqlTable *table, Str *rest, Buf *scratch)
{
    if (table->layout == PSQL_ALIGNED)
        return read_aligned(table, str_take(rest, '\n'));
    if (table->layout == PSQL_UNALIGNED)
        return read_unaligned(str_take(rest, '\n'));
    Str name = str_take_while(rest, is_in_name);
    if (name.len == 0 || !str_eat(rest, table->separator.ptr)) {
        str_take(rest, '\n');
        return (Line){.kind = LINE_OTHER};
    }
    bool is_whole = csv_take_field(rest, table->separator.ptr[0], scratch) == CSV_LAST;
    return (Line){is_whole ? LINE_CELL : LINE_OTHER, name, buf_str(scratch)};
}

static bool find_borders(PsqlTable *table)
{
    Str rest = table->rest, heading = str_take(&rest, '\n');
    if (!is_record_heading(heading))
        return false;
    Str first = str_take(&rest, '\n');
    table->frame = psql_take_bar(&first);
    table->separator = str_starts(heading, "*") ? STR("") : psql_find_bar(first);
    return true;
}

bool psql_open_expanded(PsqlTable *table)
{
    if (table->layout == PSQL_ALIGNED && !find_borders(table))
        return false;
    Buf scratch = {0};
    for (Str rest = table->rest; rest.len > 0;) {
        Line line = take_line(table, &rest, &scratch);
        bool has_begun = table->columns.len > 0;
        if (line.kind == (has_begun ? LINE_MORE : LINE_BREAK))
            continue;
        if (line.kind != LINE_CELL || line.name.len > LONGEST_NAME ||
            (has_begun && str_equal(line.name, table->columns.at[0].name)) ||
            !psql_add_column(table, line.name))
            break;
    }
    vec_free(&scratch);
    return true;
}

static void continue_cell(const PsqlTable *table, ResultColumn *column, Str piece)
{
    if (table->layout == PSQL_ALIGNED) {
        psql_continue_cell(column, piece);
    } else {
        buf_add_char(&column->cell, '\n');
        buf_add(&column->cell, piece);
    }
}

/* Takes the lines of one record, and gives the number of cells that it filled. */
static size_t take_record(PsqlTable *table, Buf *scratch)
{
    size_t filled = 0;
    for (Str after = table->rest; after.len > 0; table->rest = after) {
        Line line = take_line(table, &after, scratch);
        if (line.kind == LINE_CELL && filled < table->columns.len &&
            str_equal(line.name, table->columns.at[filled].name)) {
            Buf *cell = &table->columns.at[filled++].cell;
            cell->len = 0;
            buf_add(cell, line.value);
        } else if (line.kind == LINE_MORE && filled > 0) {
            continue_cell(table, &table->columns.at[filled - 1], line.value);
        } else if (line.kind != LINE_BREAK || filled > 0) {
            break;
        }
    }
    return filled;
}

/* Each result numbers its records from 1. */
static bool starts_result(Str text)
{
    text = str_trim_left(text);
    Str line = str_head(str_take(&text, '\n'), 24);
    return is_record_heading(line) &&
           (str_has(line, "[ RECORD 1 ]") || str_is(str_trim(line), "* Record 1"));
}

PsqlStep psql_next_expanded(PsqlTable *table)
{
    if (table->columns.at[0].cell.at && starts_result(table->rest))
        return PSQL_END;
    Buf scratch = {0};
    size_t filled = take_record(table, &scratch);
    Str after = table->rest;
    Line stray = take_line(table, &after, &scratch);
    vec_free(&scratch);
    if (filled == table->columns.len)
        return PSQL_ROW;
    bool is_last = str_trim_left(after).len == 0;
    if (filled > 0)
        return is_last ? psql_cut_off(table) : PSQL_BROKEN;
    if (is_last && stray.kind != LINE_CELL)
        return PSQL_END;
    table->rest = after;
    return PSQL_BROKEN;
}
