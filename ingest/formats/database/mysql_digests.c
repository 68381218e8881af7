/* MySQL's and MariaDB's performance_schema.events_statements_summary_by_digest, and the views
 * sys.statement_analysis and sys.x$statement_analysis over it. Columns are matched by name. The
 * sample of each statement has its literals, and is never read. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/time_unit.h"
#include "decode/csv.h"
#include "formats/database/mysql_table.h"
#include "formats/database/statements.h"

/* Those up to TOTAL are needed. */
typedef enum { QUERY, CALLS, TOTAL, DIGEST, LONGEST, SENT, AFFECTED, EXAMINED, ROLE_COUNT } Role;

/* In the table, and in the views. */
static const char *const names[ROLE_COUNT][2] = {
    [QUERY] = {"digest_text", "query"},
    [CALLS] = {"count_star", "exec_count"},
    [TOTAL] = {"sum_timer_wait", "total_latency"},
    [DIGEST] = {"digest", "digest"},
    [LONGEST] = {"max_timer_wait", "max_latency"},
    [SENT] = {"sum_rows_sent", "rows_sent"},
    [AFFECTED] = {"sum_rows_affected", "rows_affected"},
    [EXAMINED] = {"sum_rows_examined", "rows_examined"},
};

#define PICOSECONDS_PER_MS 1e9

typedef struct {
    MysqlTable table;
    const ResultColumn *columns[ROLE_COUNT]; /* NULL where the table has none */
    size_t needed;                           /* a whole row has this many cells */
    bool is_rounded;
} Digests;

static bool digests_open(Digests *digests, Str text)
{
    *digests = (Digests){0};
    mysql_table_open(&digests->table, text);
    for (size_t i = 0; i < digests->table.columns.len; i++) {
        const ResultColumn *column = &digests->table.columns.at[i];
        for (Role role = 0; role < ROLE_COUNT; role++) {
            if (!digests->columns[role] && (str_is_caseless(column->name, names[role][0]) ||
                                            str_is_caseless(column->name, names[role][1]))) {
                digests->columns[role] = column;
                digests->needed = i + 1;
            }
        }
    }
    return digests->columns[QUERY] && digests->columns[CALLS] && digests->columns[TOTAL];
}

static Match sniff(Str head)
{
    head = str_head(head, KIB(16));
    if (!str_has(head, "_count") && !str_has(head, "COUNT") && !str_has(head, "count_"))
        return MATCH_NO;
    Digests digests;
    bool is_table = digests_open(&digests, head);
    result_columns_free(&digests.table.columns);
    return is_table ? MATCH_YES : MATCH_NO;
}

static Str cell_of(const Digests *digests, Role role)
{
    Str cell = digests->columns[role] ? buf_str(&digests->columns[role]->cell) : STR("");
    return str_is(cell, "NULL") ? STR("") : cell;
}

/* A whole number, whose thousands a spreadsheet may have grouped; else NAN. */
static double whole_number(Str cell)
{
    double number;
    bool ends_with_group = cell.len > 4 && cell.ptr[cell.len - 4] == '.';
    if (ends_with_group && str_find_char(cell, '.') == cell.len - 4)
        return NAN; /* "40.000" may be forty, or forty thousand. */
    char mark = ends_with_group ? ',' : '.';
    return csv_number(cell, mark, &number) && number >= 0 && number < 0x1p64 &&
                   number == floor(number)
               ? number
               : NAN;
}

/* Whole picoseconds, or as the view spells them: "283.34 ms", "1.20 min". A bare fraction was
 * divided by the user, into an unknown unit. */
static double time_of(Digests *digests, Role role)
{
    Str number = cell_of(digests, role), unit = str_take_end_while(&number, is_letter);
    number = str_trim(number);
    if (unit.len == 0)
        return whole_number(number) / PICOSECONDS_PER_MS;
    digests->is_rounded = true;
    double ns = str_is(unit, "ps")  ? 1e-3
                : str_is(unit, "w") ? 7 * 86400e9
                                    : (double)time_unit_ns(unit);
    return ns > 0 ? round(statements_figure(number) * ns * 1e3) / PICOSECONDS_PER_MS : NAN;
}

static bool add_row(Reading *reading, Digests *digests, uint64_t line)
{
    Artifact *artifact = reading->artifact;
    QuerySet *set = artifact->queries;
    Str query = cell_of(digests, QUERY);
    double calls = whole_number(cell_of(digests, CALLS)), total_ms = time_of(digests, TOTAL);
    if (str_equal(query, digests->columns[QUERY]->name))
        return statements_fail_second_table(reading, line);
    if (isnan(calls) || isnan(total_ms)) {
        artifact_skip(artifact,
                      (Skipped){STR("rows whose figures are not numbers"), 1, line, false});
    } else if (digests->columns[QUERY]->cell.len == 0) {
        artifact_skip(artifact, (Skipped){STR("rows without a statement"), 1, line, false});
    } else if (query.len == 0) {
        set->omitted_calls = fmax(0, set->omitted_calls) + calls;
        set->omitted_ms = fmax(0, set->omitted_ms) + total_ms;
    } else {
        Statement statement = {
            .query = artifact_keep(artifact, query),
            .id = artifact_keep(artifact, cell_of(digests, DIGEST)),
            .calls = calls,
            .total_ms = total_ms,
            .rows = statements_mysql_rows(query, whole_number(cell_of(digests, SENT)),
                                          whole_number(cell_of(digests, AFFECTED)))};
        StatementDetail detail = statement_detail(&statement);
        detail.max_ms = time_of(digests, LONGEST);
        detail.rows_examined = whole_number(cell_of(digests, EXAMINED));
        statement_set_detail(&statement, detail);
        vec_push(&set->statements, statement);
    }
    return true;
}

static bool read_rows(Reading *reading, Digests *digests, uint64_t first_line)
{
    MysqlTable *table = &digests->table;
    while (mysql_table_next(table)) {
        uint64_t line = first_line + table->line;
        /* At the end of a cut file, the last cell may be half a number. */
        bool is_cut = table->rest.len == 0 && table->filled > 1 &&
                      table->filled < table->columns.len && table->layout != MYSQL_VERTICAL;
        reading->cut_off |= is_cut;
        if (table->filled >= digests->needed + is_cut) {
            if (!statements_have_room(reading, reading->artifact->queries->statements.len) ||
                !add_row(reading, digests, line))
                return false;
        } else if (!is_cut) {
            bool is_other = table->filled <= 1 && table->layout != MYSQL_VERTICAL;
            artifact_skip(reading->artifact,
                          (Skipped){is_other ? STR("lines that are not rows")
                                             : STR("lines that are not whole rows"),
                                    1, line, is_other});
        }
    }
    return reading->artifact->queries->statements.len > 0 ||
           fail(reading->err, where_line(reading->in->path, first_line),
                "no row has a statement with plain numbers for its calls and time; select those "
                "columns without dividing or formatting them");
}

static void add_caveats(Artifact *artifact, const Digests *digests)
{
    const QuerySet *set = artifact->queries;
    if (set->omitted_calls > 0)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "The table of digests was full, so %s calls, which took %s, have no "
                        "statement. Raise performance_schema_digests_size.",
                        spell_count(set->omitted_calls).text, spell_ms(set->omitted_ms).text);
    else
        statements_note_round_count(artifact, set->statements.len, "table");
    if (digests->is_rounded)
        artifact_caveat(artifact, CODE_ROUNDED_TIMES,
                        "The view rounds times and shortens statements. For exact ones, select "
                        "from sys.x$statement_analysis.");
}

static bool read_digests(Reading *reading)
{
    uint64_t first_line = reading->in->line + 1;
    Str text;
    if (!input_rest(reading->in, LIMIT_DOCUMENT, "a table of statements", &text, reading->err))
        return false;
    Digests digests;
    statements_begin(reading, "mysql");
    bool ok = digests_open(&digests, text)
                  ? read_rows(reading, &digests, first_line)
                  : fail(reading->err, where_line(reading->in->path, first_line),
                         "expected a header with the columns DIGEST_TEXT, COUNT_STAR and "
                         "SUM_TIMER_WAIT; leave out mysql's -N");
    /* A box has a rule below its heading, and one below its last row. */
    reading->cut_off |=
        str_starts(text, "+-") && str_find(text, STR("\n+-")) == str_find_last(text, STR("\n+-"));
    if (ok)
        add_caveats(reading->artifact, &digests);
    result_columns_free(&digests.table.columns);
    return ok;
}

const Reader mysql_digests_reader = {
    .name = "mysql-digests",
    .summary = "MySQL's performance_schema digests and sys.statement_analysis",
    .sniff = sniff,
    .read = read_digests,
};
