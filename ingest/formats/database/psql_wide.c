/* psql's tables with a header line and a row across the page. */
#include "formats/database/psql_wide.h"

#include "base/utf8.h"
#include "decode/csv.h"

/* PostgreSQL cuts names at 63 bytes, so a longer header line is mostly padding. */
#define LONGEST_UNPADDED_HEADER ((size_t)16 << 10)

static Str take_until(Str *rest, Str separator)
{
    Str field = str_head(*rest, str_find(*rest, separator));
    *rest = str_from(*rest, field.len + separator.len);
    return field;
}

static bool open_separated(PsqlTable *table, Str header)
{
    while (header.len > 0)
        if (!psql_add_column(table, take_until(&header, table->separator)))
            return false;
    return true;
}

/* Border 0 has no separators: each column is as wide as its stretch of the rule. */
static bool open_borderless(PsqlTable *table, Str header, Str rule)
{
    while (rule.len > 0) {
        size_t width = utf8_width(str_take(&rule, ' ')) + 1;
        Str name = utf8_head(header, width);
        header = str_from(header, name.len);
        if (!psql_add_column(table, name))
            return false;
        vec_last(&table->columns)->width = width;
    }
    return true;
}

static bool open_aligned(PsqlTable *table)
{
    Str header = str_take(&table->rest, '\n');
    if (psql_is_rule(header))
        header = str_take(&table->rest, '\n');
    Str rule = str_take(&table->rest, '\n');
    if (!psql_is_rule(rule))
        return false;
    Str inside = str_trim(header);
    table->frame = psql_take_bar(&inside);
    header = psql_unframe(table, header);
    table->separator = psql_find_bar(header);
    return table->separator.len > 0 ? open_separated(table, header)
                                    : open_borderless(table, header, str_trim_right(rule));
}

bool psql_open_wide(PsqlTable *table)
{
    if (table->layout == PSQL_ALIGNED)
        return open_aligned(table);
    Str header = str_take(&table->rest, '\n');
    if (header.len > LONGEST_UNPADDED_HEADER)
        return false;
    if (table->layout == PSQL_UNALIGNED)
        return open_separated(table, header);
    Buf name = {0};
    CsvEnd end;
    do
        end = csv_take_field(&header, table->separator.ptr[0], &name);
    while (psql_add_column(table, buf_str(&name)) && end == CSV_MORE);
    vec_free(&name);
    return end == CSV_LAST;
}

/* Takes the cells left of the text column from the left and the others from the right, so that
 * separators within the text stay there. */
static bool split(const PsqlTable *table, Str row, Str *cells)
{
    Str separator = table->separator;
    for (size_t i = 0; i < table->text_column; i++) {
        size_t end = str_find(row, separator);
        if (end == STR_NOWHERE)
            return false;
        cells[i] = str_head(row, end);
        row = str_from(row, end + separator.len);
    }
    for (size_t i = table->columns.len - 1; i > table->text_column; i--) {
        size_t start = str_find_last(row, separator);
        if (start == STR_NOWHERE)
            return false;
        cells[i] = str_from(row, start + separator.len);
        row = str_head(row, start);
    }
    cells[table->text_column] = row;
    return true;
}

static bool split_aligned(const PsqlTable *table, Str line, Str *cells)
{
    line = psql_unframe(table, line);
    if (table->separator.len > 0)
        return split(table, line, cells);
    for (size_t i = 0; i < table->columns.len; i++) {
        if (line.len == 0 && i <= table->number_column && i <= table->text_column)
            return false;
        cells[i] = i + 1 < table->columns.len ? utf8_head(line, table->columns.at[i].width) : line;
        line = str_from(line, cells[i].len);
    }
    return true;
}

static bool starts_as_number(Str cell)
{
    cell = str_trim(cell);
    return cell.len > 0 && is_digit(cell.ptr[0]);
}

static void set_cells(PsqlTable *table, const Str *cells)
{
    for (size_t i = 0; i < table->columns.len; i++) {
        table->columns.at[i].cell.len = 0;
        buf_add(&table->columns.at[i].cell, cells[i]);
    }
}

/* The old-ascii line style draws no separators on a further line but the one before its text:
 * a colon after a line end, and a semicolon where the line was wrapped. */
static bool continue_old_ascii(PsqlTable *table, Str line)
{
    ResultColumn *column = &table->columns.at[table->text_column];
    line = str_trim_left(psql_unframe(table, line));
    column->wrapped = str_eat(&line, ";");
    if (!column->wrapped && !str_eat(&line, ":"))
        return false;
    psql_continue_cell(column, line);
    return true;
}

static bool continue_row(PsqlTable *table, Str line, Str *cells)
{
    if (continue_old_ascii(table, line))
        return true;
    if (psql_is_rule(line) || !split_aligned(table, line, cells))
        return false;
    Str number = cells[table->number_column];
    if (str_trim(number).len > 0 && !str_starts(number, ".") && !str_starts(number, "…"))
        return false;
    for (size_t i = 0; i < table->columns.len; i++)
        if (str_trim(cells[i]).len > 0)
            psql_continue_cell(&table->columns.at[i], cells[i]);
    return true;
}

/* Takes a line that is no row. The last line of all may be a prompt, or a row cut short. */
static PsqlStep take_stray_line(PsqlTable *table)
{
    Str after = table->rest, line = str_take(&after, '\n');
    bool is_like_row = starts_as_number(line) || str_has(line, table->separator.ptr);
    if (str_trim_left(after).len == 0 && (table->separator.len == 0 || !is_like_row))
        return PSQL_END;
    if (line.len == table->rest.len)
        return psql_cut_off(table);
    table->rest = after;
    return PSQL_BROKEN;
}

static PsqlStep next_aligned(PsqlTable *table, Str *cells)
{
    Str after = table->rest, line = str_take(&after, '\n');
    while (psql_is_rule(line)) {
        table->rest = after;
        line = str_take(&after, '\n');
    }
    if (psql_read_footer(table, line)) {
        table->rest = after;
        return PSQL_END;
    }
    if (!split_aligned(table, line, cells))
        return take_stray_line(table);
    bool ends_in_figure = table->text_column + 1 < table->columns.len;
    if (line.len == table->rest.len && ends_in_figure)
        return psql_cut_off(table);
    set_cells(table, cells);
    do
        table->rest = after;
    while (after.len > 0 && continue_row(table, str_take(&after, '\n'), cells));
    return PSQL_ROW;
}

/* Whether `line` has a number where the side of a row that holds the number column would. */
static bool holds_number(const PsqlTable *table, Str line)
{
    bool on_left = table->number_column < table->text_column;
    size_t count = on_left ? table->text_column : table->columns.len - 1 - table->text_column;
    size_t wanted = on_left ? table->number_column : table->columns.len - 1 - table->number_column;
    for (size_t i = 0; i < count; i++) {
        size_t bar = on_left ? str_find_char(line, '|') : str_find_last_char(line, '|');
        if (bar == STR_NOWHERE)
            return false;
        Str left = str_head(line, bar), right = str_from(line, bar + 1);
        Str cell = on_left ? left : right;
        double number;
        if (i == wanted && !csv_number(cell, '.', &number) && !csv_number(cell, ',', &number))
            return false;
        line = on_left ? right : left;
    }
    return true;
}

/* Nothing marks the line ends within a cell, so a row reaches from one line of figures to the
 * next. */
static PsqlStep next_unaligned(PsqlTable *table, Str *cells)
{
    Str start = table->rest, line = str_take(&table->rest, '\n');
    if (psql_read_footer(table, line))
        return PSQL_END;
    bool on_left = table->number_column < table->text_column;
    while (table->rest.len > 0 && (on_left || !holds_number(table, line))) {
        Str after = table->rest;
        line = str_take(&after, '\n');
        PsqlTable test = {0};
        if (psql_read_footer(&test, line) || (on_left && holds_number(table, line)))
            break;
        table->rest = after;
    }
    Str row = str_head(start, start.len - table->rest.len);
    if (!str_ends(row, "\n"))
        table->cut_off = true;
    if (!split(table, row, cells))
        return table->cut_off ? PSQL_END : PSQL_BROKEN;
    if (table->cut_off && table->text_column + 1 < table->columns.len)
        return PSQL_END;
    set_cells(table, cells);
    return PSQL_ROW;
}

static PsqlStep next_csv(PsqlTable *table)
{
    Str after = table->rest;
    size_t count = 0;
    CsvEnd end = CSV_MORE;
    while (end == CSV_MORE && count < table->columns.len)
        end = csv_take_field(&after, table->separator.ptr[0], &table->columns.at[count++].cell);
    if (end == CSV_UNCLOSED)
        return psql_cut_off(table);
    if (end == CSV_LAST && count == 1 && !str_starts(table->rest, "\""))
        return take_stray_line(table);
    if (count < table->columns.len && after.len == 0 && !str_ends(table->rest, "\n"))
        return psql_cut_off(table);
    if (end == CSV_MORE)
        str_take(&after, '\n');
    table->rest = after;
    return end == CSV_LAST && count == table->columns.len ? PSQL_ROW : PSQL_BROKEN;
}

PsqlStep psql_next_wide(PsqlTable *table)
{
    if (table->layout == PSQL_CSV)
        return next_csv(table);
    Str cells[PSQL_MOST_COLUMNS];
    return table->layout == PSQL_ALIGNED ? next_aligned(table, cells)
                                         : next_unaligned(table, cells);
}
