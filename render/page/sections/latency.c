#include "page/sections/latency.h"

#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "doc/headline.h"
#include "page/sections/latency_charts.h"

enum { MOST_COLUMNS = DOC_MOST_COLUMNS - 1, PERCENTILES_SHOWN = 12, THRESHOLDS_SHOWN = 20 };

/* One column of a table whose rows are runs. */
typedef struct {
    LoadMeasure fact;
    const char *heading; /* NULL for the fact's name */
    Series figure;
} FactColumn;

typedef VEC(FactColumn) FactColumns;

/* Adds the column if any run has a value for it. */
static void add_column(FactColumns *columns, const Group *group, LoadMeasure fact,
                       const char *heading)
{
    bool held = false;
    vec_each (run, &group->runs)
        held |= run->load && !isnan(load_measure_of(run->load->load, fact));
    if (held && columns->len < MOST_COLUMNS)
        vec_push(columns, (FactColumn){fact, heading, load_series(group, fact)});
}

/* The latencies of one column share a unit and a number of places, so that their digits align. */
static Spelled spell_in_column(const FactColumn *column, double value)
{
    double typical = column->figure.median;
    if (isnan(value))
        return (Spelled){"–"};
    if (column->fact.kind == MEASURE_RATE) {
        Spelled rate;
        snprintf(rate.text, sizeof rate.text, "%.50s/s", spell_fixed(value, typical < 1000).text);
        return value < 1 ? spell_load_measure(column->fact, value) : rate;
    }
    if (!load_measure_is_latency(column->fact) || !(typical > 0))
        return spell_load_measure(column->fact, value);
    bool whole = true;
    vec_each (each, &column->figure.values)
        whole &= *each == floor(*each);
    int places =
        whole && value == floor(value) ? 0 : (int)fmin(fmax(2 - floor(log10(typical)), 0), 6);
    Spelled text;
    snprintf(text.text, sizeof text.text, "%.50s ms", spell_fixed(value, places).text);
    return text;
}

static void add_value(Doc *doc, bool is_fact, const FactColumn *column, double value, bool adjusted)
{
    Spelled text = spell_in_column(column, value);
    if (is_fact && !isnan(value))
        doc_add(doc, NODE_CELL, NULL, "{%s|%s}", load_measure_name(column->fact).text, text.text);
    else
        doc_add(doc, NODE_CELL, NULL, "%s", text.text);
    if (adjusted && load_measure_is_latency(column->fact) && !isnan(value))
        doc_remark(doc, NULL, STR("adjusted"));
}

static void add_run(Doc *doc, const Group *group, const Run *run, const FactColumns *columns,
                    bool stands_alone)
{
    bool counted = run_is_counted(group, run);
    bool of_latency = load_measure_is_latency(columns->at[0].fact);
    const char *label = of_latency ? latency_label(run->load) : NULL;
    doc_row(doc, NULL, "%.*s", STR_ARG(run->name))->role = counted ? "run" : "run quiet";
    if (!counted)
        doc_remark(doc, NULL, STR("profiled, so not in the median"));
    if (label)
        doc_flag(doc, label);
    if (!of_latency && load_missed_rate(run->load->load))
        doc_flag(doc, "missed its rate");
    vec_each (column, columns)
        add_value(doc, stands_alone && counted, column,
                  load_measure_of(run->load->load, column->fact), run->load->load->adjusted);
}

static void add_medians(Doc *doc, const FactColumns *columns)
{
    doc_row(doc, NULL, "Median")->place = ROW_FOOT;
    vec_each (column, columns)
        add_value(doc, true, column, column->figure.median, column->figure.adjusted);
    if (!load_measure_is_latency(columns->at[0].fact))
        return;
    Node *row = doc_row(doc, NULL, "Noise band");
    row->place = ROW_FOOT;
    row->role = "quiet";
    vec_each (column, columns)
        doc_add(doc, NODE_CELL, NULL, "%s%s", isnan(column->figure.band) ? "" : "±",
                spell_in_column(column, column->figure.band).text);
}

static size_t counted_runs(const Group *group)
{
    size_t count = 0;
    vec_each (run, &group->runs)
        count += run_is_counted(group, run);
    return count;
}

static void free_columns(FactColumns *columns)
{
    vec_each (column, columns)
        series_free(&column->figure);
    vec_free(columns);
}

/* A phone leaves out what stands between a run's name and its p95, except the median. */
static bool gives_way_to_p95(const FactColumns *columns, const FactColumn *column)
{
    if (column->fact.kind == MEASURE_PERCENTILE && column->fact.percent == 50)
        return false;
    for (const FactColumn *later = column + 1; later < columns->at + columns->len; later++)
        if (later->fact.kind == MEASURE_PERCENTILE && later->fact.percent == 95)
            return true;
    return false;
}

static void describe_runs(Doc *doc, const Group *group, const FactColumns *columns)
{
    if (columns->len == 0)
        return;
    DocColumn headings[1 + MOST_COLUMNS] = {{.title = "Run", .names_row = true}};
    Spelled names[MOST_COLUMNS];
    for (size_t i = 0; i < columns->len; i++) {
        const char *heading = columns->at[i].heading;
        names[i] = load_measure_name(columns->at[i].fact);
        headings[1 + i] = (DocColumn){.title = heading ? heading : names[i].text, .numeric = true};
        if (gives_way_to_p95(columns, &columns->at[i]))
            headings[1 + i].role = "number spare";
    }
    bool repeated = counted_runs(group) > 1;
    Node *table = doc_table(doc, "figures runs", headings, 1 + columns->len);
    vec_each (run, &group->runs)
        if (run->load)
            add_run(doc, group, run, columns, !repeated);
    if (repeated)
        add_medians(doc, columns);
    doc_close(doc, table);
}

static bool is_usual(double percent)
{
    static const double usual[] = {50, 75, 90, 95, 99, 99.9, 99.99};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (percent == usual[i])
            return true;
    return false;
}

/* The first table has the percentiles from the median up, or of too many only the usual ones. */
static void describe_percentiles(Doc *doc, const Group *group)
{
    Numbers percents = {0};
    FactColumns first = {0};
    FactColumns rest = {0};
    group_percents(group, &percents);
    size_t below = 0;
    vec_each (percent, &percents)
        below += *percent < 50;
    bool are_many = percents.len - below > PERCENTILES_SHOWN;
    add_column(below > 0 ? &rest : &first, group, LOAD_MEASURE(MEASURE_MIN), "Min");
    vec_each (percent, &percents)
        add_column(*percent < 50 || (are_many && !is_usual(*percent)) ? &rest : &first, group,
                   LOAD_PERCENTILE(*percent), NULL);
    add_column(&first, group, LOAD_MEASURE(MEASURE_MAX), "Max");
    add_column(&first, group, LOAD_MEASURE(MEASURE_MEAN), "Mean");
    if (first.len == 0) {
        doc_add(doc, NODE_PARAGRAPH, NULL, "There is no latency to show: no response was timed.");
    } else {
        describe_runs(doc, group, &first);
        doc_add(doc, NODE_PARAGRAPH, "source", "%s%s",
                percents.len ? "p95 is the time within which 95% of requests were answered. "
                               "Only the percentiles that were recorded are shown."
                             : "The tool printed no percentiles; wrk needs --latency.",
                counted_runs(group) > 1 ? " The noise band is the furthest that a run lies from "
                                          "the median; a smaller change cannot be told from chance."
                                        : "");
    }
    Node *more = rest.len > 0 ? doc_more(doc, "the other percentiles", "Other percentiles") : NULL;
    if (more) {
        describe_runs(doc, group, &rest);
        if (rest.len == MOST_COLUMNS)
            doc_add(doc, NODE_PARAGRAPH, "source", "`inspect --json` lists any beyond these.");
        doc_close(doc, more);
    }
    free_columns(&first);
    free_columns(&rest);
    vec_free(&percents);
}

/* Gives each rule's reason once, for the first run that breaks it. */
static void describe_unfit_reasons(Doc *doc, const Group *group)
{
    for (size_t i = 0; i < COUNT_OF(latency_rules); i++) {
        Buf why = {0};
        const Artifact *load = group_first_unfit(group, latency_rules[i].passes, &why);
        Str waiver = load ? artifact_waiver(load, latency_rules[i].code) : STR("");
        if (waiver.len) {
            doc_add(doc, NODE_PARAGRAPH, "unfit", "**Quoted under a waiver of %s:** %.*s.",
                    code_name(latency_rules[i].code), STR_ARG(waiver));
            doc_open(doc, NODE_BREAK, NULL)->is_hard = true;
            doc_say(doc, NULL, "%s", buf_c_str(&why));
        } else if (load) {
            doc_add(doc, NODE_PARAGRAPH, "unfit", "**Unfit to quote.** %s", buf_c_str(&why));
        }
        vec_free(&why);
    }
}

static void describe_thresholds(Doc *doc, const Group *group)
{
    size_t failed = 0;
    size_t passed = 0;
    vec_each (run, &group->runs) {
        if (!run->load)
            continue;
        vec_each (threshold, &run->load->load->thresholds) {
            passed += !threshold->failed;
            if (threshold->failed && ++failed <= THRESHOLDS_SHOWN)
                doc_add(doc, NODE_PARAGRAPH, "unfit",
                        "**Threshold failed** in %.*s: `%.*s` on `%.*s`.", STR_ARG(run->name),
                        STR_ARG(threshold->rule), STR_ARG(threshold->metric));
        }
    }
    if (failed + passed > 0)
        doc_add(doc, NODE_PARAGRAPH, "source", "The script’s thresholds: %zu passed, %zu failed.",
                passed, failed);
}

static void describe_load_applied(Doc *doc, const Group *group)
{
    static const struct {
        LoadMeasureKind kind;
        const char *heading;
    } facts[] = {
        {MEASURE_RATE, "Achieved rate"},
        {MEASURE_TARGET_RATE, "Target"},
        {MEASURE_REQUESTS, "Requests"},
        {MEASURE_ERRORS, "Errors"},
        {MEASURE_ERROR_RATE, "Error rate"},
        {MEASURE_DROPPED, "Dropped"},
        {MEASURE_RESPONSE_BYTES, "Each response"},
        {MEASURE_DURATION, "Duration"},
    };
    FactColumns columns = {0};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        add_column(&columns, group, LOAD_MEASURE(facts[i].kind), facts[i].heading);
    doc_add(doc, NODE_HEADING, NULL, "Load applied");
    describe_runs(doc, group, &columns);
    free_columns(&columns);
    vec_each (run, &group->runs) {
        const LoadRun *load = run->load ? run->load->load : NULL;
        if (load && load->target_rate > 0 && load->achieved_rate > 1.05 * load->iteration_rate) {
            doc_add(doc, NODE_PARAGRAPH, "source",
                    "The achieved rate counts requests, but k6’s target counts "
                    "iterations, of which %.*s reached %s/s.",
                    STR_ARG(run->name), spell_number(load->iteration_rate).text);
            break;
        }
    }
    describe_thresholds(doc, group);
}

void describe_latency(Page *page, const Group *group)
{
    Doc *doc = &page->doc;
    if (counted_runs(group) == 0) {
        doc_add(doc, NODE_PARAGRAPH, NULL, "No load result was captured.");
        return;
    }
    describe_unfit_reasons(doc, group);
    describe_percentiles(doc, group);
    Out *drawing = doc_figure(doc, "the latency charts");
    if (drawing)
        draw_latency_charts(page, drawing, group);
    describe_load_applied(doc, group);
}

void latency_section(Page *page, const Group *group, const View *view)
{
    (void)view;
    if (counted_runs(group) == 0)
        return;
    Node *section = doc_section(&page->doc, "latency", group, "Latency");
    section->gist = STR("The percentiles of each run, and the load that was applied");
    describe_latency(page, group);
    doc_close(&page->doc, section);
}
