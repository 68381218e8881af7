#include "formats/load/csv_rows.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "decode/csv.h"

/* The widest file is Locust's, with a column for each percentile. */
#define MOST_COLUMNS LIMIT_PERCENTILES

/* A quoted field, such as an assertion's message, may span lines. */
static bool take_record(CsvRows *rows)
{
    Str line;
    bool is_open = false;
    rows->record.len = 0;
    do {
        if (!input_line(rows->reading->in, &line))
            return rows->record.len > 0;
        buf_add(&rows->record, is_open ? STR(" ") : STR(""));
        buf_add(&rows->record, line);
        is_open ^= str_count(line, '"') % 2 == 1;
    } while (is_open && rows->record.len <= LIMIT_NAME);
    return true;
}

static void split_record(CsvRows *rows)
{
    rows->text.len = rows->ends.len = 0;
    Str rest = buf_str(&rows->record);
    for (CsvEnd end = CSV_MORE; end == CSV_MORE && rows->ends.len <= MOST_COLUMNS;) {
        end = csv_take_field(&rest, rows->separator, &rows->field);
        buf_add(&rows->text, buf_str(&rows->field));
        vec_push(&rows->ends, rows->text.len);
    }
}

/* The first heading holds no separator. */
static char separator_of(Str heading)
{
    str_take_until(&heading, ",;\t|");
    return (char)(heading.len > 0 ? heading.ptr[0] : ',');
}

Match csv_rows_sniff(Str head, const char *headings)
{
    head = str_head(head, 256);
    char separator = separator_of(head);
    Buf field = {0};
    bool agrees = true;
    for (Str wanted = str_of(headings); agrees && wanted.len > 0;) {
        csv_take_field(&head, separator, &field);
        agrees = str_equal(str_trim(buf_str(&field)), str_take(&wanted, ','));
    }
    vec_free(&field);
    return agrees ? MATCH_YES : MATCH_NO;
}

void csv_rows_open(CsvRows *rows, Reading *reading)
{
    *rows = (CsvRows){.reading = reading};
    take_record(rows);
    rows->separator = separator_of(buf_str(&rows->record));
    split_record(rows);
    for (uint32_t column = 0; column < rows->ends.len; column++)
        names_append(&rows->columns, csv_rows_text(rows, column));
}

void csv_rows_free(CsvRows *rows)
{
    names_free(&rows->columns);
    vec_free(&rows->record);
    vec_free(&rows->text);
    vec_free(&rows->field);
    vec_free(&rows->ends);
}

uint32_t csv_rows_column(const CsvRows *rows, const char *heading)
{
    for (uint32_t column = 0; column < rows->columns.texts.len; column++)
        if (str_is(names_text(&rows->columns, column), heading))
            return column;
    return NO_ID;
}

bool csv_rows_next(CsvRows *rows)
{
    while (take_record(rows)) {
        split_record(rows);
        if (str_trim(buf_str(&rows->text)).len == 0)
            continue;
        if (rows->ends.len == rows->columns.texts.len)
            return true;
        if (rows->reading->in->line_is_open)
            rows->reading->cut_off = true;
        else if (rows->ends.len == 1)
            skip_harmless(rows->reading, "lines that are not rows");
        else
            skip_record(rows->reading, "rows that do not have the heading's columns");
    }
    return false;
}

Str csv_rows_text(const CsvRows *rows, uint32_t column)
{
    if (column >= rows->ends.len)
        return STR("");
    return str_trim(str_from(str_head(buf_str(&rows->text), rows->ends.at[column]),
                             column > 0 ? rows->ends.at[column - 1] : 0));
}

double csv_rows_number(const CsvRows *rows, uint32_t column)
{
    double number = NAN;
    Str text = csv_rows_text(rows, column);
    if (!parse_double(text, &number) && rows->separator == ';')
        csv_number(text, ',', &number);
    return number;
}
