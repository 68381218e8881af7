#include "formats/database/psql_lines.h"

#include "base/number.h"
#include "base/utf8.h"

static const char *const bars[] = {"|", "│", "║"};

bool psql_is_rule(Str line)
{
    size_t strokes = 0;
    while (line.len > 0) {
        uint32_t code = utf8_take(&line);
        bool is_box = code >= 0x2500 && code <= 0x257F && code != 0x2502 && code != 0x2551;
        if (code == '-' || is_box)
            strokes++;
        else if (code != '+' && code != '|' && code != ' ')
            return false;
    }
    return strokes >= 3;
}

Str psql_take_bar(Str *text)
{
    for (size_t i = 0; i < COUNT_OF(bars); i++)
        if (str_eat(text, bars[i]))
            return str_of(bars[i]);
    return STR("");
}

Str psql_find_bar(Str text)
{
    for (; text.len > 0; text = str_from(text, 1)) {
        Str bar = psql_take_bar(&text);
        if (bar.len > 0)
            return bar;
    }
    return STR("");
}

Str psql_unframe(const PsqlTable *table, Str line)
{
    if (table->frame.len == 0)
        return line;
    line = str_trim(line);
    str_eat(&line, table->frame.ptr);
    str_eat_end(&line, table->frame.ptr);
    return line;
}

static bool is_in_word(char c)
{
    return is_letter(c) || is_beyond_ascii(c);
}

bool psql_read_footer(PsqlTable *table, Str line)
{
    line = str_trim(line);
    if (!str_eat(&line, "(") || !str_eat_end(&line, ")"))
        return false;
    Str count = str_take_while(&line, is_digit);
    table->has_footer =
        str_all(str_trim(line), is_in_word) && parse_u64(count, &table->footer_rows);
    return table->has_footer;
}

bool psql_add_column(PsqlTable *table, Str name)
{
    return result_columns_add(&table->columns, name, PSQL_MOST_COLUMNS);
}

void psql_continue_cell(ResultColumn *column, Str piece)
{
    Str above = str_trim_right(buf_str(&column->cell));
    bool wrapped = column->wrapped;
    if (str_eat_end(&above, "+") || str_eat_end(&above, "↵"))
        above = str_trim_right(above);
    else if (str_starts(piece, ".") || str_starts(piece, "…"))
        wrapped = str_eat_end(&above, ".") || str_eat_end(&above, "…");
    column->cell.len = above.len;
    column->wrapped = false;
    if (!wrapped)
        buf_add_char(&column->cell, '\n');
    if (!str_eat(&piece, " ") && wrapped && !str_eat(&piece, "."))
        str_eat(&piece, "…");
    buf_add(&column->cell, piece);
}

PsqlStep psql_cut_off(PsqlTable *table)
{
    table->cut_off = true;
    table->rest = str_from(table->rest, table->rest.len);
    return PSQL_END;
}
