/* What `jfr view` prints, from JDK 21: one or more tables, each under a centred title, and forms of
 * "Label: value" lines under an underlined one. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/utf8.h"
#include "base/words.h"
#include "formats/profile/jfr/print_values.h"

#define NO_EVENTS "No events found for '"

/* Column names wrap within --cell-height, and --verbose adds a line. */
#define MOST_HEADER_LINES 6

#define MOST_COLUMNS 100

typedef struct {
    Reading *reading;
    Str rest;
    bool decimal_comma;
    size_t cells;
} Views;

/* One table or form, before its rows are read. */
typedef struct {
    Str title, header, rule; /* a form has no header */
    Str body;
} View;

static bool is_blank(Str line)
{
    return str_trim(line).len == 0;
}

static bool is_rule(Str line)
{
    return str_starts(line, "-") && str_has(line, "---") &&
           str_count(line, '-') + str_count(line, ' ') == line.len;
}

/* Whether a view starts at the first line of `text`. */
static bool find_view(Str text, View *view)
{
    Str title = str_take(&text, '\n');
    Str line = str_trim_right(str_take(&text, '\n'));
    *view = (View){str_trim(title), STR(""), line, text};
    if (view->title.len == 0)
        return false;
    if (line.len > 0)
        return line.len == view->title.len && str_count(line, '-') == line.len &&
               is_blank(str_take(&text, '\n'));
    view->header.ptr = text.ptr;
    for (int lines = 0; lines <= MOST_HEADER_LINES; lines++) {
        line = str_trim_right(str_take(&text, '\n'));
        if (line.len == 0)
            return false;
        if (lines > 0 && is_rule(line)) {
            view->header.len = (size_t)(line.ptr - view->header.ptr);
            view->rule = line;
            view->body = text;
            size_t centred = 2 * (size_t)(view->title.ptr - title.ptr) + view->title.len;
            return title.ptr[0] == ' ' ? centred + 4 >= line.len && centred <= line.len + 4
                                       : centred + 4 >= line.len && str_has(line, "- -");
        }
    }
    return false;
}

static bool is_missing(Str text)
{
    return text.len == 0 || str_is(text, "N/A");
}

/* A column holds numbers when all its values have one unit. */
static void settle_column(const Views *views, Table *table, size_t column)
{
    const char *shared = NULL;
    double number;
    for (size_t row = 0; row < table_rows(table); row++) {
        Str text = table_cell(table, row, column)->text;
        if (is_missing(text))
            continue;
        const char *unit = jfr_parse_cell(text, views->decimal_comma, &number);
        if (!unit || (shared && strcmp(unit, shared) != 0))
            return;
        shared = unit;
    }
    table->columns.at[column].unit = str_of(shared);
    for (size_t row = 0; shared && row < table_rows(table); row++) {
        Cell *cell = table_cell(table, row, column);
        *cell = (Cell){jfr_parse_cell(cell->text, views->decimal_comma, &number) ? number : NAN,
                       STR("")};
    }
}

/* Java counts a character beyond the basic plane as two. */
static Str take_cell(Str *line, size_t width)
{
    Str cell = *line;
    for (size_t taken = 0; taken < width && line->len > 0;)
        taken += utf8_take(line) > 0xFFFF ? 2 : 1;
    cell.len -= line->len;
    str_eat(line, " ");
    return cell;
}

/* The cells of one row, which may wrap over several lines. */
typedef struct {
    size_t count, width;
    size_t widths[MOST_COLUMNS];
    Buf texts[MOST_COLUMNS];
    bool is_full[MOST_COLUMNS]; /* its last line filled the column, so a word goes on */
    size_t marker; /* a column that is only blank where a line continues a row; or `count` */
} Row;

static void add_line(Row *row, Str line)
{
    for (size_t i = 0; i < row->count; i++) {
        Str piece = str_trim(take_cell(&line, row->widths[i]));
        if (piece.len > 0 && row->texts[i].len > 0 && !row->is_full[i])
            buf_add_char(&row->texts[i], ' ');
        buf_add(&row->texts[i], piece);
        row->is_full[i] = piece.len >= row->widths[i];
    }
}

static Str take_text(Views *views, Row *row, size_t column)
{
    Str text = artifact_keep(views->reading->artifact, buf_str(&row->texts[column]));
    row->texts[column].len = 0;
    return text;
}

static bool continues_row(const Row *row, Str line)
{
    if (row->marker == row->count)
        return false;
    for (size_t i = 0; i < row->marker; i++)
        take_cell(&line, row->widths[i]);
    return is_blank(take_cell(&line, row->widths[row->marker]));
}

/* Numbers never wrap, so the first row's first number marks where each row starts. */
static void find_marker(const Views *views, Row *row)
{
    double number;
    row->marker = 0;
    while (row->marker < row->count &&
           !jfr_parse_cell(buf_str(&row->texts[row->marker]), views->decimal_comma, &number))
        row->marker++;
}

/* Lines are padded to the table's width, though an editor may trim the last cells. A prompt below
 * the table is too short, or has text where the columns have their gaps. */
static bool fits(const Row *row, Str line)
{
    for (size_t i = 0; i + 1 < row->count; i++) {
        Str cell = take_cell(&line, row->widths[i]);
        if (line.len > 0 && line.ptr == cell.ptr + cell.len)
            return false;
        if (i == 0 && line.len == 0 && cell.len < row->widths[0])
            return false;
    }
    return !is_blank(line) || row->count > 1;
}

static bool has_room(Views *views, size_t cells)
{
    views->cells += cells;
    return views->cells <= LIMIT_ROWS ||
           fail_file(views->reading, "more cells than the limit of %s",
                     spell_count(LIMIT_ROWS).text);
}

static bool read_rows(Views *views, Row *row, Table *table)
{
    for (Str rest = views->rest; rest.len > 0; views->rest = rest) {
        Str line = str_take(&rest, '\n');
        if (is_blank(line) || !fits(row, line))
            break;
        if (line.ptr + line.len == rest.ptr && line.len < row->width) {
            views->reading->cut_off = true;
            continue;
        }
        add_line(row, line);
        if (table->cells.len == 0)
            find_marker(views, row);
        for (Str after = rest; !is_blank(line = str_take(&after, '\n')) && fits(row, line) &&
                               continues_row(row, line);
             rest = after)
            add_line(row, line);
        if (!has_room(views, row->count))
            return false;
        for (size_t i = 0; i < row->count; i++)
            vec_push(&table->cells, (Cell){NAN, take_text(views, row, i)});
    }
    return true;
}

static bool read_table(Views *views, const View *view, Table *table)
{
    Row row = {.width = view->rule.len};
    for (Str rule = view->rule; rule.len > 0; row.count++) {
        if (row.count == MOST_COLUMNS)
            return fail_file(views->reading, "more columns than the limit of %d", MOST_COLUMNS);
        row.widths[row.count] = str_take(&rule, ' ').len;
    }
    /* --verbose ends the header with each column's field, in parentheses. */
    for (Str header = view->header; header.len > 0;) {
        Str line = str_take(&header, '\n');
        if (header.len > 0 || !str_starts(str_trim(line), "("))
            add_line(&row, line);
    }
    for (size_t i = 0; i < row.count; i++)
        vec_push(&table->columns, (Column){take_text(views, &row, i), STR("")});
    bool ok = has_room(views, row.count) && read_rows(views, &row, table);
    for (size_t i = 0; i < row.count; i++) {
        if (i > 0)
            settle_column(views, table, i);
        vec_free(&row.texts[i]);
    }
    return ok;
}

/* Takes the next "Label: value" of a form. Where a value wraps, only its first line is kept. */
static bool take_entry(Views *views, Str *label, Str *value)
{
    for (Str rest = views->rest; rest.len > 0; views->rest = rest) {
        View next;
        if (find_view(rest, &next))
            return false;
        Str line = str_take(&rest, '\n');
        if (is_blank(line) || str_starts(line, " "))
            continue;
        size_t colon = str_find(line, STR(": "));
        if (colon == STR_NOWHERE && !str_ends(line, ":"))
            return false;
        *label = str_head(line, MIN(colon, line.len - 1));
        *value = str_trim(str_from(line, label->len + 1));
        views->rest = rest;
        return true;
    }
    return false;
}

/* A form's values differ in unit, so each unit that occurs gets a column. */
static bool read_form(Views *views, Table *table)
{
    static const char *const units[] = {UNIT_COUNT, UNIT_MILLISECONDS, UNIT_BYTES, UNIT_PERCENT,
                                        NULL};
    static const char *const names[] = {"Number", "Time", "Size", "Share", "Value"};
    Artifact *artifact = views->reading->artifact;
    double number;
    Str label, value;
    vec_push(&table->columns, (Column){STR("Name"), STR("")});
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        bool occurs = false;
        for (Views ahead = *views; !occurs && take_entry(&ahead, &label, &value);)
            occurs = str_equal(str_of(jfr_parse_cell(value, views->decimal_comma, &number)),
                               str_of(units[i]));
        if (occurs)
            vec_push(&table->columns, (Column){str_of(names[i]), str_of(units[i])});
    }
    while (take_entry(views, &label, &value)) {
        if (!has_room(views, table->columns.len))
            return false;
        const char *unit = jfr_parse_cell(value, views->decimal_comma, &number);
        vec_push(&table->cells, (Cell){NAN, artifact_keep(artifact, label)});
        for (size_t i = 1; i < table->columns.len; i++) {
            bool is_its = str_equal(table->columns.at[i].unit, str_of(unit));
            vec_push(&table->cells,
                     (Cell){is_its && unit ? number : NAN,
                            is_its && !unit ? artifact_keep(artifact, value) : STR("")});
        }
    }
    return true;
}

static bool may_hold_secrets(Str title)
{
    return words_within("Environment|Propert|Process|Flag|Agent|JVM Information", title);
}

static bool read_view(Views *views, const View *view)
{
    Artifact *artifact = views->reading->artifact;
    Table *table = artifact_add_table(artifact, view->title);
    views->rest = view->body;
    if (!(view->header.len > 0 ? read_table(views, view, table) : read_form(views, table)))
        return false;
    if (may_hold_secrets(view->title)) {
        artifact_skip(artifact,
                      (Skipped){STR("rows that may hold secrets"), table_rows(table), 0, true});
        table->cells.len = 0;
    }
    return true;
}

static bool read_jfr_view(Reading *reading)
{
    Views views = {.reading = reading};
    if (!input_rest(reading->in, LIMIT_DOCUMENT, "jfr view's output", &views.rest, reading->err))
        return false;
    views.decimal_comma = jfr_has_decimal_comma(views.rest);
    Str nothing_found = STR("");
    while (views.rest.len > 0) {
        View view;
        if (find_view(views.rest, &view)) {
            if (!has_room(&views, 1) || !read_view(&views, &view))
                return false;
            continue;
        }
        Str line = str_trim(str_take(&views.rest, '\n'));
        if (str_starts(line, NO_EVENTS))
            nothing_found = line;
        if (line.len > 0)
            artifact_skip(reading->artifact, (Skipped){STR("lines outside any table"), 1, 0, true});
    }
    if (reading->artifact->tables.len == 0 && nothing_found.len > 0) {
        Table *empty = artifact_add_table(reading->artifact, nothing_found);
        vec_push(&empty->columns, (Column){STR("Event"), STR("")});
    }
    artifact_caveat(reading->artifact, CODE_NO_STACKS,
                    "jfr view prints rounded figures, often only the top rows, and no stacks. For "
                    "a flamegraph, give flamecite the .jfr file itself.");
    return true;
}

/* An underlined title is also how Markdown may start, so a form must be one of the JDK's own. */
static Match sniff_jfr_view(Str head)
{
    static const char forms[] =
        "Compiler Configuration|Compiler Statistics|Container Configuration|"
        "CPU Information|CPU Load Statistics|CPU Time S|Exception Statistics|GC Configuration|"
        "GC CPU Time|GC Pauses|Heap Configuration|JVM Information|Recording Information|"
        "System Information|Thread Local Allocation Buffers";
    View view;
    if (str_starts(head, NO_EVENTS))
        return MATCH_YES;
    if (!find_view(head, &view))
        return MATCH_NO;
    bool is_ours = view.header.len > 0 ? str_starts(head, " ") && str_has(view.rule, "- -")
                                       : words_within(forms, view.title);
    return is_ours ? MATCH_YES : MATCH_NO;
}

const Reader jfr_view_reader = {
    .name = "jfr-view", .summary = "jfr view", .sniff = sniff_jfr_view, .read = read_jfr_view};
