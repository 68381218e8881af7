/* The files of locust --csv. NAME_stats.csv is the result: a row for each request name, and one for
 * them all. Its history and its failures are tables. A Locust user waits for each response, so the
 * run is closed, though a wait_time of constant_throughput may pace it. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "formats/load/csv_rows.h"

static Match sniff_stats(Str head)
{
    return csv_rows_sniff(head, "Type,Name,Request Count");
}

static Match sniff_table(Str head)
{
    Match history = csv_rows_sniff(head, "Timestamp,User Count,Type,Name");
    return history == MATCH_YES ? history : csv_rows_sniff(head, "Method,Name,Error,Occurrences");
}

static Str text_under(const CsvRows *rows, const char *heading)
{
    return csv_rows_text(rows, csv_rows_column(rows, heading));
}

static double number_under(const CsvRows *rows, const char *heading)
{
    return csv_rows_number(rows, csv_rows_column(rows, heading));
}

static bool is_total(const CsvRows *rows)
{
    return str_is(text_under(rows, "Name"), "Aggregated") && text_under(rows, "Type").len == 0;
}

/* Locust keeps requests of one name apart by their methods, whatever the name is. */
static Str name_of(const CsvRows *rows, const char *method_heading, Buf *name)
{
    Buf own = {0};
    endpoint_name(STR(""), text_under(rows, "Name"), &own);
    Str method = text_under(rows, method_heading);
    name->len = 0;
    buf_printf(name, "%.*s%s%.*s", STR_BRIEF(method), method.len ? " " : "",
               STR_ARG(endpoint_path(buf_str(&own))));
    vec_free(&own);
    return buf_str(name);
}

/* The column "100%" is the maximum again, rounded. */
static bool read_figures(const CsvRows *rows, Endpoint *row)
{
    row->requests = number_under(rows, "Request Count");
    row->errors = number_under(rows, "Failure Count");
    row->min_ms = number_under(rows, "Min Response Time");
    row->mean_ms = number_under(rows, "Average Response Time");
    row->max_ms = number_under(rows, "Max Response Time");
    if (isnan(row->requests + row->errors))
        return fail_line(rows->reading, "expected counts of requests and failures");
    for (uint32_t column = 0; column < rows->columns.texts.len; column++) {
        Str heading = names_text(&rows->columns, column);
        double percent;
        if (!str_eat_end(&heading, "%") || !parse_double(heading, &percent) || percent >= 100)
            continue;
        Str text = csv_rows_text(rows, column);
        double ms = csv_rows_number(rows, column);
        if (isnan(ms) && !str_is(text, "N/A"))
            return fail_line(rows->reading, "expected milliseconds, found \"%.*s\"",
                             STR_BRIEF(text));
        if (!load_list_percentile(rows->reading, &row->percentiles, percent, ms))
            return false;
    }
    return true;
}

/* Percentiles cannot be added. */
static void merge(Endpoint *row, const Endpoint *other)
{
    double requests = row->requests + other->requests;
    row->mean_ms = (row->mean_ms * row->requests + other->mean_ms * other->requests) / requests;
    row->requests = requests;
    row->errors += other->errors;
    row->min_ms = fmin(row->min_ms, other->min_ms);
    row->max_ms = fmax(row->max_ms, other->max_ms);
    row->percentiles.len = 0;
}

/* Takes over the row's percentiles, and returns whether it was merged with an earlier one. */
static bool add_endpoint(Artifact *artifact, Endpoint *row)
{
    Endpoints *list = &artifact->load->endpoints;
    if (list->len >= BUDGET_ENDPOINTS && !endpoints_find(list, row->name))
        row->name = STR(OTHER_ENDPOINTS);
    Endpoint *known = endpoints_find(list, row->name);
    if (known) {
        merge(known, row);
        return true;
    }
    row->name = artifact_keep(artifact, row->name);
    vec_push(list, *row);
    row->percentiles = (Percentiles){0};
    return false;
}

static void set_total(const CsvRows *rows, const Endpoint *total, LoadRun *run)
{
    run->requests = total->requests;
    run->errors = total->errors;
    run->min_ms = total->min_ms;
    run->mean_ms = total->mean_ms;
    run->max_ms = total->max_ms;
    run->bytes = round(number_under(rows, "Average Content Size") * run->requests);
    run->achieved_rate = number_under(rows, "Requests/s");
    if (run->achieved_rate > 0)
        run->duration_s = run->requests / run->achieved_rate;
    vec_each (point, &total->percentiles)
        percentiles_set(&run->percentiles, point->percent, point->ms);
}

static bool read_rows(CsvRows *rows, bool *merged)
{
    Artifact *artifact = rows->reading->artifact;
    Buf name = {0};
    bool ok = true;
    while (ok && csv_rows_next(rows)) {
        Endpoint row = {name_of(rows, "Type", &name), .in_tail = NAN, .percentile_error = NAN};
        ok = isnan(artifact->load->requests)
                 ? read_figures(rows, &row)
                 : load_fail_second_result(rows->reading, rows->reading->in->line);
        if (ok && is_total(rows))
            set_total(rows, &row, artifact->load);
        else if (ok && row.requests > 0)
            *merged |= add_endpoint(artifact, &row);
        vec_free(&row.percentiles);
    }
    vec_free(&name);
    return ok;
}

static bool read_stats(Reading *reading)
{
    LoadRun *run = load_begin(reading, "locust");
    load_set_model(reading, MODEL_CLOSED, ORIGIN_INFERRED);
    CsvRows rows;
    csv_rows_open(&rows, reading);
    bool merged = false, ok = read_rows(&rows, &merged);
    csv_rows_free(&rows);
    if (!ok)
        return false;
    if (isnan(run->requests))
        return fail_file(reading, "has no row \"Aggregated\"; the file may be cut off");
    artifact_caveat(reading->artifact, CODE_ROUNDED_TIMES,
                    "Locust rounds percentiles to a millisecond, and from 100 ms to two digits, so "
                    "one may lie above the maximum. The mean is exact.");
    if (merged)
        artifact_caveat(reading->artifact, CODE_MERGED_ENDPOINTS,
                        "Rows that differ only in an id or a query are added up, which leaves them "
                        "no percentiles. Give such requests one name= in the locustfile.");
    return load_finish(reading, run->requests);
}

static void add_text(Artifact *artifact, Table *table, Str text)
{
    vec_push(&table->cells, (Cell){NAN, artifact_keep(artifact, text)});
}

static void read_failures(CsvRows *rows, Artifact *artifact)
{
    Table *table = artifact_add_table(artifact, STR("Failed requests"));
    vec_push(&table->columns, (Column){STR("Endpoint"), STR("")});
    vec_push(&table->columns, (Column){STR("Error"), STR("")});
    vec_push(&table->columns, (Column){STR("Occurrences"), STR(UNIT_COUNT)});
    Buf name = {0};
    while (csv_rows_next(rows)) {
        if (table_rows(table) == BUDGET_ENDPOINTS) {
            skip_record(rows->reading, "failures past the first " TEXT_OF(BUDGET_ENDPOINTS));
            continue;
        }
        /* The message may end with the whole URL. */
        Str error = text_under(rows, "Error");
        add_text(artifact, table, name_of(rows, "Method", &name));
        add_text(artifact, table, str_head(error, str_find_char(error, '?')));
        vec_push(&table->cells, (Cell){number_under(rows, "Occurrences"), STR("")});
    }
    vec_free(&name);
}

/* Keeps every other row. */
static void thin(Table *table)
{
    size_t kept = (table_rows(table) + 1) / 2;
    for (size_t row = 1; row < kept; row++)
        memcpy(table_cell(table, row, 0), table_cell(table, row * 2, 0),
               table->columns.len * sizeof(Cell));
    table->cells.len = kept * table->columns.len;
}

/* Its percentiles are left out: they are those of the last ten seconds under --csv-full-history,
 * else of the run so far, and the file does not always show which. */
static void read_history(CsvRows *rows, Artifact *artifact)
{
    static const char *const headings[] = {"User Count", "Requests/s", "Failures/s"};
    Table *table = artifact_add_table(artifact, STR("Load over time"));
    vec_push(&table->columns, (Column){STR("After"), STR("")});
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        vec_push(&table->columns, (Column){str_of(headings[i]), STR(UNIT_COUNT)});
    double start_s = NAN;
    for (size_t seen = 0, stride = 1; csv_rows_next(rows);) {
        if (!is_total(rows) || seen++ % stride != 0)
            continue;
        if (table_rows(table) == BUDGET_LOAD_STEPS) {
            thin(table);
            stride *= 2;
        }
        start_s = fmin(start_s, number_under(rows, "Timestamp"));
        Spelled after = spell_with(spell_count(number_under(rows, "Timestamp") - start_s), " s");
        add_text(artifact, table, str_of(after.text));
        for (size_t i = 0; i < COUNT_OF(headings); i++)
            vec_push(&table->cells, (Cell){number_under(rows, headings[i]), STR("")});
    }
}

static bool read_table(Reading *reading)
{
    CsvRows rows;
    csv_rows_open(&rows, reading);
    bool is_history = csv_rows_column(&rows, "User Count") != NO_ID;
    bool is_known = is_history || csv_rows_column(&rows, "Occurrences") != NO_ID;
    if (is_known)
        (is_history ? read_history : read_failures)(&rows, reading->artifact);
    csv_rows_free(&rows);
    return is_known || fail_line(reading, "expected the heading of Locust's history or failures");
}

const Reader locust_reader = {
    .name = "locust-csv",
    .summary = "Locust's result: NAME_stats.csv from --csv NAME",
    .sniff = sniff_stats,
    .read = read_stats,
};

const Reader locust_table_reader = {
    .name = "locust-table",
    .summary = "Locust's NAME_failures.csv and NAME_stats_history.csv",
    .sniff = sniff_table,
    .read = read_table,
};
