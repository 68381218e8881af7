#include "page/sections/key_figures.h"

#include <math.h>

#include "doc/headline.h"
#include "page/title.h"

/* A key figure is a name, then a value that the caller says, then a remark. */
static void begin_figure(Doc *doc, const char *name, const char *qualifier)
{
    doc_term(doc, NULL, arena_printf(&doc->arena, "%s%s", name, qualifier));
}

static void begin_remark(Doc *doc)
{
    doc_open(doc, NODE_VALUE, NULL);
}

static void say_median(Doc *doc, LoadMeasure measure, const Series *series)
{
    doc_say(doc, NULL, "{%s|%s}", load_measure_name(measure).text,
            spell_load_measure(measure, series->median).text);
    if (series->adjusted)
        doc_remark(doc, NULL, STR("adjusted"));
}

/* Gives p95, or the nearest that the runs hold. Returns whether they hold any latency. */
static bool describe_latency_figure(Doc *doc, const Group *group)
{
    LoadMeasure measure = headline_latency(group);
    Series latency = load_series(group, measure);
    bool is_known = !isnan(latency.median);
    if (is_known) {
        begin_figure(doc, load_measure_name(measure).text, " latency");
        say_median(doc, measure, &latency);
        begin_remark(doc);
        if (measure.kind == MEASURE_PERCENTILE)
            doc_add(doc, NODE_SPAN, "meaning", "%s%% of requests finish within it. ",
                    spell_significant(measure.percent, 6).text);
        if (latency.values.len > 1)
            doc_say(doc, NULL, "±%s, median of %zu runs", spell_ms(latency.band).text,
                    latency.values.len);
        else
            doc_say(doc, NULL, "one run");
        const char *unfit = series_latency_label(&latency);
        if (unfit)
            doc_say(doc, NULL, ", %s", unfit);
    }
    series_free(&latency);
    return is_known;
}

static void describe_rate_figure(Doc *doc, const Group *group)
{
    Series rate = load_series(group, LOAD_MEASURE(MEASURE_RATE));
    Series target = load_series(group, LOAD_MEASURE(MEASURE_TARGET_RATE));
    Series errors = load_series(group, LOAD_MEASURE(MEASURE_ERROR_RATE));
    if (!isnan(rate.median)) {
        begin_figure(doc, "Achieved rate", "");
        say_median(doc, LOAD_MEASURE(MEASURE_RATE), &rate);
        begin_remark(doc);
        if (isnan(target.median))
            doc_say(doc, NULL, "no known target");
        else
            doc_say(doc, NULL, "target %s/s", spell_number(target.median).text);
        if (errors.max == 0)
            doc_say(doc, NULL, ", no errors");
        else if (errors.median > 0)
            doc_say(doc, NULL, ", %s errors", spell_share(errors.median).text);
        else if (errors.max > 0)
            doc_say(doc, NULL, ", errors in some runs");
    }
    series_free(&rate);
    series_free(&target);
    series_free(&errors);
}

static void describe_cost_figure(Doc *doc, const View *view, const RequestCost *cost)
{
    bool is_count = str_is(view->metric.unit, UNIT_SAMPLES);
    Spelled measure = is_count ? (Spelled){"samples"} : spell_view_measure(view);
    bool divided = !isnan(cost->weight);
    MetricInfo bare = view->metric;
    bare.unit = is_count ? STR("") : bare.unit;
    begin_figure(doc, as_heading(&doc->arena, str_of(measure.text)).ptr,
                 divided ? " per request" : "");
    if (divided)
        doc_say(doc, NULL, "{sum&per=request|%s}", spell_weight(&view->metric, cost->weight).text);
    else
        doc_say(doc, NULL, "{sum|%s}", spell_weight(&bare, (double)view->whole.weight).text);
    begin_remark(doc);
    if (divided)
        doc_say(doc, NULL, "%s over %s requests",
                spell_weight(&view->metric, (double)view->whole.weight).text,
                spell_count(cost->requests).text);
    else if (view->metric.counted && !view->metric.traced && !is_count)
        doc_say(doc, NULL, "from %s sample%s", spell_count((double)view->whole.count).text,
                plural((double)view->whole.count));
    else
        doc_say(doc, NULL, "in %zu profile%s", view->artifacts.len,
                plural((double)view->artifacts.len));
}

static void describe_idle_figure(Doc *doc, const View *view)
{
    begin_figure(doc, "Idle", "");
    doc_say(doc, NULL, "{idle|%s}", spell_share(view_idle_share(view)).text);
    begin_remark(doc);
    doc_say(doc, NULL, "%s", view->keeps_idle ? "counted in shares" : "left out of shares");
}

static void describe_query_figure(Doc *doc, const QuerySummary *queries)
{
    const QueryNumbers *all = &queries->all.median;
    if (queries->statements.len == 0 || isnan(all->calls))
        return;
    bool divided = !isnan(all->per_request);
    double time = divided ? all->ms_per_request : all->total_ms;
    begin_figure(doc, "Queries", divided ? " per request" : "");
    doc_say(doc, NULL, "{%s|%s}", divided ? "per-request" : "calls",
            spell_number(divided ? all->per_request : all->calls).text);
    begin_remark(doc);
    if (!isnan(time))
        doc_say(doc, NULL, "%s in the database", spell_ms(time).text);
}

static double column_total(const Table *table, const char *name, bool greatest)
{
    double total = NAN;
    for (size_t column = 0; column < table->columns.len; column++) {
        for (size_t row = 0;
             str_is(table->columns.at[column].name, name) && row < table_rows(table); row++) {
            double value = table_cell(table, row, column)->number;
            if (!isnan(value))
                total = greatest || isnan(total) ? fmax(total, value) : total + value;
        }
    }
    return total;
}

static void describe_pause_figure(Doc *doc, const View *view)
{
    Numbers totals = {0};
    double longest = NAN;
    vec_each (artifact, &view->artifacts) {
        vec_each (table, &(*artifact)->tables) {
            if (!str_is(table->title, "GC pauses"))
                continue;
            vec_push(&totals, column_total(table, "Total Pause", false));
            longest = fmax(longest, column_total(table, "Longest Pause", true));
        }
    }
    if (!isnan(longest)) {
        begin_figure(doc, "GC pauses", totals.len > 1 ? ", median recording" : " in all");
        doc_say(doc, NULL, "%s", spell_ms(median_of(totals.at, totals.len)).text);
        begin_remark(doc);
        doc_say(doc, NULL, "the longest took %s", spell_ms(longest).text);
    }
    vec_free(&totals);
}

void describe_key_figures(Page *page, const Group *group, const View *view)
{
    Doc *doc = &page->doc;
    Node *figures = doc_open(doc, NODE_KEY_FIGURES, "key-figures");
    bool has_latency = describe_latency_figure(doc, group);
    describe_rate_figure(doc, group);
    if (view) {
        RequestCost cost = request_cost(group, view, page->filter);
        describe_cost_figure(doc, view, &cost);
        request_cost_free(&cost);
        if (!has_latency && view->idle.weight > 0)
            describe_idle_figure(doc, view);
        describe_pause_figure(doc, view);
    }
    describe_query_figure(doc, facts_queries(doc->facts, group));
    doc_close(doc, figures);
}
