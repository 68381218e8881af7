/* PostgreSQL's pg_stat_statements view, as psql prints it. The user's SELECT decides the columns,
 * so they are matched by name. Rows are never merged: shortened texts may read alike. */
#include <math.h>

#include "base/limits.h"
#include "decode/csv.h"
#include "formats/database/psql.h"
#include "formats/database/statements.h"

/* The figures come first. */
typedef enum {
    CALLS,
    TOTAL,
    MEAN,
    ROWS,
    QUERY,
    QUERY_ID,
    TOP_LEVEL,
    PLANNING,
    MEAN_PLANNING,
    LONGEST,
    BLOCKS_HIT,
    BLOCKS_READ,
    BLOCKS_DIRTIED,
    BLOCKS_WRITTEN,
    TEMP_READ,
    TEMP_WRITTEN,
    WAL_BYTES,
    ROLE_COUNT
} Role;
#define FIGURE_COUNT QUERY

/* The view's own names come first. PostgreSQL 13 renamed total_time and mean_time. An alias of a
 * time is known only when it shows its unit. */
static const struct {
    Role role;
    double scale;
    const char *names;
} known_columns[] = {
    {CALLS, 1, "calls ncalls total_calls num_calls call_count executions calls_total"},
    {TOTAL, 1,
     "total_exec_time total_time total_ms total_exec_ms total_time_ms total_exec_time_ms exec_ms"},
    {TOTAL, 1e3,
     "total_s total_sec total_secs total_seconds total_time_s total_time_sec seconds_total"},
    {TOTAL, 6e4, "total_min total_mins total_minutes"},
    {MEAN, 1,
     "mean_exec_time mean_time mean_ms mean_exec_ms mean_time_ms mean_exec_time_ms avg_ms "
     "avg_time_ms"},
    {ROWS, 1, "rows total_rows rows_total"},
    {QUERY, 1,
     "query short_query query_text query_preview query_snippet statement sql left substring "
     "substr regexp_replace"},
    {QUERY_ID, 1, "queryid query_id"},
    {TOP_LEVEL, 1, "toplevel"},
    {PLANNING, 1, "total_plan_time total_plan_ms plan_ms"},
    {MEAN_PLANNING, 1, "mean_plan_time mean_plan_ms"},
    {LONGEST, 1, "max_exec_time max_time max_ms max_exec_ms"},
    {BLOCKS_HIT, 1, "shared_blks_hit"},
    {BLOCKS_READ, 1, "shared_blks_read"},
    {BLOCKS_DIRTIED, 1, "shared_blks_dirtied"},
    {BLOCKS_WRITTEN, 1, "shared_blks_written"},
    {TEMP_READ, 1, "temp_blks_read"},
    {TEMP_WRITTEN, 1, "temp_blks_written"},
    {WAL_BYTES, 1, "wal_bytes"},
};

typedef struct {
    uint64_t line;
    Str cells[ROLE_COUNT];
} Row;

typedef struct {
    PsqlTable table;
    const ResultColumn *columns[ROLE_COUNT]; /* NULL where the table has none */
    double scales[ROLE_COUNT];
    VEC(Row) rows;
    Arena arena;       /* their cells */
    char decimal_mark; /* 0 until a number proves it */
    bool tracks_planning;
} View;

/* An alias or an edited heading may spell total_ms as "Total (ms)". */
#define NAME_MARKS "_ -()"

static bool is_same_name(Str known, Str name)
{
    for (;;) {
        str_take_among(&known, NAME_MARKS);
        str_take_among(&name, NAME_MARKS);
        if (known.len == 0 || name.len == 0 || known.ptr[0] != to_lower(name.ptr[0]))
            return known.len == 0 && name.len == 0;
        known = str_from(known, 1);
        name = str_from(name, 1);
    }
}

static bool is_figure_name(Str name)
{
    for (size_t i = 0; i < COUNT_OF(known_columns) && known_columns[i].role < ROWS; i++)
        for (Str names = str_of(known_columns[i].names); names.len > 0;)
            if (is_same_name(str_take(&names, ' '), name))
                return true;
    return false;
}

static void match_columns(View *view)
{
    for (size_t i = 0; i < COUNT_OF(known_columns); i++) {
        Role role = known_columns[i].role;
        for (Str names = str_of(known_columns[i].names); names.len > 0;) {
            Str name = str_take(&names, ' ');
            vec_each (column, &view->table.columns) {
                if (!view->columns[role] && is_same_name(name, column->name)) {
                    view->columns[role] = column;
                    view->scales[role] = known_columns[i].scale;
                }
            }
        }
    }
}

static bool view_open(View *view, Str text)
{
    *view = (View){0};
    if (!psql_open(&view->table, text, is_figure_name))
        return false;
    match_columns(view);
    const ResultColumn *label = view->columns[view->columns[QUERY] ? QUERY : QUERY_ID];
    const ResultColumn *number = view->columns[view->columns[CALLS] ? CALLS : TOTAL];
    if (!label || !number)
        return false;
    view->table.text_column = (size_t)(label - view->table.columns.at);
    view->table.number_column = (size_t)(number - view->table.columns.at);
    return true;
}

static void view_close(View *view)
{
    result_columns_free(&view->table.columns);
    arena_free(&view->arena);
    vec_free(&view->rows);
}

static Match sniff(Str head)
{
    View view;
    bool is_view = view_open(&view, head);
    view_close(&view);
    return is_view ? MATCH_YES : MATCH_NO;
}

static bool collect_rows(Reading *reading, View *view, uint64_t first_line)
{
    PsqlTable *table = &view->table;
    for (PsqlStep step; (step = psql_next(table)) != PSQL_END;) {
        Row row = {.line = first_line + table->line};
        if (step == PSQL_BROKEN) {
            artifact_skip(reading->artifact,
                          (Skipped){STR("lines that are not whole rows"), 1, row.line, false});
            continue;
        }
        for (Role role = 0; role < ROLE_COUNT; role++) {
            if (!view->columns[role])
                continue;
            Str cell = str_trim(buf_str(&view->columns[role]->cell));
            if (role < FIGURE_COUNT && str_equal(cell, view->columns[role]->name))
                return statements_fail_second_table(reading, row.line);
            if (role < FIGURE_COUNT && !view->decimal_mark)
                view->decimal_mark = csv_decimal_mark(cell);
            row.cells[role] = arena_copy(&view->arena, cell);
        }
        if (!statements_have_room(reading, view->rows.len))
            return false;
        vec_push(&view->rows, row);
    }
    return true;
}

/* Past the footer may come timing, a prompt or the result of another command. */
static bool skip_trailer(Reading *reading, Str rest, uint64_t line)
{
    for (; rest.len > 0; line++) {
        Str start = str_head(rest, KIB(4)), text = str_trim(str_take(&rest, '\n'));
        if (text.len == 0)
            continue;
        if ((str_has(text, "calls") || str_has(text, "RECORD 1") || str_has(text, "Record 1")) &&
            sniff(start) == MATCH_YES)
            return statements_fail_second_table(reading, line);
        artifact_skip(reading->artifact, (Skipped){STR("lines below the table"), 1, line, true});
    }
    return true;
}

/* "00:01:33.5" or "2 days 01:00:00", as pg-extras and pg:outliers print times. */
static bool read_interval(Str cell, double *ms)
{
    Str clock = str_take_last_word(&cell);
    double days = cell.len > 0 ? statements_figure(str_take_word(&cell)) : 0;
    if (str_trim(cell).len > 0 && !str_starts(str_trim(cell), "day"))
        return false;
    double hours = days * 24 + statements_figure(str_take(&clock, ':'));
    double minutes = hours * 60 + statements_figure(str_take(&clock, ':'));
    *ms = round((minutes * 60 + statements_figure(clock)) * 1e6) / 1e3;
    return is_plausible_figure(*ms);
}

/* A count has no fraction, so either mark in it groups thousands. An empty cell is a NULL. */
static bool read_figure(const View *view, const Row *row, Role role, double *figure)
{
    Str cell = row->cells[role];
    *figure = NAN;
    if (cell.len == 0)
        return role != CALLS || !view->columns[CALLS];
    bool is_count = role == CALLS || role == ROWS || role >= BLOCKS_HIT;
    if (!is_count && str_has(cell, ":"))
        return read_interval(cell, figure);
    char mark = view->decimal_mark;
    if (is_count)
        mark = csv_decimal_mark(cell) == ',' || (cell.len > 4 && cell.ptr[cell.len - 4] == '.')
                   ? ','
                   : '.';
    if (!csv_number(cell, mark, figure) || !is_plausible_figure(*figure))
        return false;
    *figure *= view->scales[role];
    return true;
}

/* With nothing to prove the mark, "1,204" is a fraction only where semicolons show a locale of
 * decimal commas. */
static bool settle_decimal_mark(Reading *reading, View *view)
{
    if (view->decimal_mark)
        return true;
    view->decimal_mark = '.';
    vec_each (row, &view->rows) {
        Str time = row->cells[view->columns[TOTAL] ? TOTAL : MEAN];
        double value;
        if (!str_has(time, ",") || !csv_number(time, ',', &value))
            continue;
        if (!str_is(view->table.separator, ";"))
            return fail(reading->err, where_line(reading->in->path, row->line),
                        "the comma in \"%.*s\" may mark decimals or thousands; export again with "
                        "psql --csv, without numericlocale",
                        STR_BRIEF(time));
        view->decimal_mark = ',';
    }
    return true;
}

static double figure_or_unknown(const View *view, const Row *row, Role role)
{
    double figure;
    return read_figure(view, row, role, &figure) ? figure : NAN;
}

/* Without track_planning, the time of planning reads 0. */
static double planning_of(const View *view, const Row *row)
{
    double ms = view->columns[PLANNING] ? figure_or_unknown(view, row, PLANNING)
                                        : figure_or_unknown(view, row, MEAN_PLANNING) *
                                              figure_or_unknown(view, row, CALLS);
    return ms > 0 || view->tracks_planning ? ms : NAN;
}

static StatementDetail detail_of(const View *view, const Row *row)
{
    return (StatementDetail){.max_ms = figure_or_unknown(view, row, LONGEST),
                             .planning_ms = planning_of(view, row),
                             .blocks_hit = figure_or_unknown(view, row, BLOCKS_HIT),
                             .blocks_read = figure_or_unknown(view, row, BLOCKS_READ),
                             .blocks_dirtied = figure_or_unknown(view, row, BLOCKS_DIRTIED),
                             .blocks_written = figure_or_unknown(view, row, BLOCKS_WRITTEN),
                             .temp_blocks_read = figure_or_unknown(view, row, TEMP_READ),
                             .temp_blocks_written = figure_or_unknown(view, row, TEMP_WRITTEN),
                             .wal_bytes = figure_or_unknown(view, row, WAL_BYTES),
                             .rows_examined = NAN};
}

static void add_statement(Reading *reading, const View *view, const Row *row)
{
    Artifact *artifact = reading->artifact;
    double figures[FIGURE_COUNT];
    for (Role role = 0; role < FIGURE_COUNT; role++) {
        bool is_needed = role != MEAN || !view->columns[TOTAL];
        if (is_needed && !read_figure(view, row, role, &figures[role])) {
            artifact_skip(artifact, (Skipped){STR("rows whose figures are not numbers"), 1,
                                              row->line, false});
            return;
        }
    }
    Str id = artifact_keep(artifact, row->cells[QUERY_ID]);
    Str query = view->columns[QUERY] ? artifact_keep(artifact, row->cells[QUERY])
                                     : arena_printf(&artifact->arena, "<queryid %s>", id.ptr);
    double total_ms = view->columns[TOTAL] ? figures[TOTAL] : figures[MEAN] * figures[CALLS];
    vec_push(&artifact->queries->statements,
             (Statement){query, id, figures[CALLS], total_ms, figures[ROWS], NULL});
    statement_set_detail(vec_last(&artifact->queries->statements), detail_of(view, row));
}

/* Queries in wide use divide a time by 1000 or 60000 and keep the column's name. No rounding
 * explains a factor of ten. */
static void check_units(Reading *reading, const View *view)
{
    vec_each (row, &view->rows) {
        double calls, total, mean;
        if (!read_figure(view, row, CALLS, &calls) || !read_figure(view, row, TOTAL, &total) ||
            !read_figure(view, row, MEAN, &mean) || !(total > 0 && mean * calls > 0) ||
            fabs(log10(total / (mean * calls))) < 1)
            continue;
        artifact_caveat(reading->artifact, CODE_DOUBTFUL_TIMES,
                        "At line %s the total time is %s, but the mean times the calls is %s, so "
                        "one column is not in the unit that its name says. Totals are shown as "
                        "they stand. Select total_exec_time without dividing it.",
                        spell_count((double)row->line).text, spell_ms(total).text,
                        spell_ms(mean * calls).text);
        return;
    }
}

/* Under track_planning, PostgreSQL times planning apart from execution. */
static void note_planning(Reading *reading)
{
    const double worth_a_caveat = 0.01;
    double planning = 0, execution = 0;
    vec_each (statement, &reading->artifact->queries->statements) {
        planning += fmax(statement_detail(statement).planning_ms, 0);
        execution += fmax(statement->total_ms, 0);
    }
    if (planning > execution * worth_a_caveat)
        artifact_caveat(reading->artifact, CODE_PLANNING_TIME,
                        "Planning took %s, beside %s of execution, and is in none of these times. "
                        "Each statement has its own as #planning-time; prepared statements can "
                        "save it.",
                        spell_ms(planning).text, spell_ms(execution).text);
}

static void note_gaps(Reading *reading, const View *view)
{
    Artifact *artifact = reading->artifact;
    const PsqlTable *table = &view->table;
    size_t hidden = 0, nested = 0, count = view->rows.len;
    vec_each (row, &view->rows) {
        hidden += str_is(row->cells[QUERY], "<insufficient privilege>");
        nested +=
            str_is(row->cells[TOP_LEVEL], "f") || str_is_caseless(row->cells[TOP_LEVEL], "false");
    }
    if (count == 0)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "The table has no rows. Check that pg_stat_statements.track is not none, "
                        "and read the view after the load, not straight after a reset.");
    if (table->has_footer && table->footer_rows != count)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "psql counted %s rows, but %s were found. Export the view again with "
                        "psql --csv.",
                        spell_count((double)table->footer_rows).text,
                        spell_count((double)count).text);
    else if (!table->has_footer && !table->expanded && table->layout != PSQL_CSV)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "The table does not end with psql's count of rows, so some may be missing. "
                        "Export the view again with psql --csv.");
    else
        statements_note_round_count(artifact, count, "view");
    if (hidden > 0)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "PostgreSQL hid the text of %s of the %s statements from the role that "
                        "read them. Export the view as a member of pg_read_all_stats.",
                        spell_count((double)hidden).text, spell_count((double)count).text);
    if (nested > 0)
        artifact_caveat(artifact, CODE_NESTED_STATEMENTS,
                        "Of the statements, %s ran inside functions, so their time is also in "
                        "that of their callers. Add WHERE toplevel to count it once.",
                        spell_count((double)nested).text);
    if (!view->columns[TOTAL])
        artifact_caveat(
            artifact, CODE_NO_TOTAL_TIME, "%s Select total_exec_time under its own name.",
            view->columns[MEAN] ? "Total times are the printed mean times the calls, "
                                  "so they carry the mean's rounding."
                                : "No column is known to hold the time of a statement.");
}

static bool read_view(Reading *reading, View *view, uint64_t first_line)
{
    static const char *const formats[] = {"pgss-aligned", "pgss-unaligned", "pgss-csv"};
    const PsqlTable *table = &view->table;
    Artifact *artifact = reading->artifact;
    artifact->format = str_of(table->expanded ? "pgss-expanded" : formats[table->layout]);
    QuerySet *set = statements_begin(reading, "postgresql");
    if (!collect_rows(reading, view, first_line) || !settle_decimal_mark(reading, view) ||
        !skip_trailer(reading, table->rest, first_line + table->line + table->has_footer))
        return false;
    vec_each (row, &view->rows)
        view->tracks_planning |= planning_of(view, row) > 0;
    vec_each (row, &view->rows)
        add_statement(reading, view, row);
    if (view->rows.len > 0 && set->statements.len == 0)
        return fail(reading->err, where_line(reading->in->path, view->rows.at[0].line),
                    "no row has plain numbers for its calls, time and rows; select those columns "
                    "without formatting them");
    reading->cut_off = table->cut_off;
    note_gaps(reading, view);
    check_units(reading, view);
    note_planning(reading);
    return true;
}

static bool read_pgss(Reading *reading)
{
    uint64_t first_line = reading->in->line + 1;
    Str text;
    if (!input_rest(reading->in, LIMIT_DOCUMENT, "a table of statements", &text, reading->err))
        return false;
    View view;
    bool ok = view_open(&view, text)
                  ? read_view(reading, &view, first_line)
                  : fail(reading->err, where_line(reading->in->path, first_line),
                         "expected psql's header, with the columns query, calls and "
                         "total_exec_time; leave out psql's -t");
    view_close(&view);
    return ok;
}

const Reader pgss_reader = {
    .name = "pgss",
    .summary = "PostgreSQL's pg_stat_statements, as psql prints it",
    .dialects = "pgss-aligned pgss-unaligned pgss-expanded pgss-csv",
    .sniff = sniff,
    .read = read_pgss,
};
