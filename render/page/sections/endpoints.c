#include "page/sections/endpoints.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "draw/chart.h"
#include "measure/endpoints.h"
#include "measure/tail_maker.h"

enum { ROWS_SHOWN = 20, NAME_COLUMNS = 100, NAME_COLUMNS_IN_CHART = 60 };

typedef VEC(const Subject *) Subjects;

static Topic topic_of(const Subject *subject)
{
    return (Topic){.name = subject->name, .title = subject->name};
}

static void list_subjects(const Measurements *all, bool slices, Subjects *list)
{
    vec_each (subject, &all->subjects)
        if (endpoint_runs(subject)->is_slice == slices && !endpoint_runs(subject)->is_repeat)
            vec_push(list, subject);
}

static void say_tail(Doc *doc, TailMaker maker)
{
    Topic topic = topic_of(maker.subject);
    if (!maker.makes_tail)
        doc_say(
            doc, &topic,
            "No endpoint stands out in the tail: {name} has the largest part of the slowest 5%% "
            "of requests, {tail-share}, and {traffic-share} of all. ");
    else if (maker.is_least)
        doc_say(doc, &topic,
                "{name} makes the tail: it has {traffic-share} of the requests and at least %.0f%% "
                "of the slowest 5%%. ",
                floor(maker.share * 100));
    else
        doc_say(doc, &topic,
                "{name} makes the tail: it has {traffic-share} of the requests and {tail-share} of "
                "the slowest 5%%. ");
}

/* The subjects are in order of p95. */
static void say_slowest(Doc *doc, const Measurements *all, const Subject *named)
{
    Topic topic = topic_of(all->subjects.at);
    if (named == all->subjects.at)
        doc_say(doc, &topic, "Its p95 is {p95}. ");
    else if (all->subjects.len > 1 && subject_is_endpoint(&all->subjects.at[1]))
        doc_say(doc, &topic, "The slowest endpoint is {name}, with a p95 of {p95}. ");
}

static void say_slow(Doc *doc, const Measurements *all)
{
    if (all->subjects.len == 0 || endpoint_runs(all->subjects.at)->is_repeat)
        return;
    TailMaker maker = find_tail_maker(all);
    if (maker.subject)
        say_tail(doc, maker);
    say_slowest(doc, all, maker.makes_tail ? maker.subject : NULL);
}

/* The columns after the name. An optional one disappears when no row has it. */
static const struct {
    const char *measure;
    DocColumn column;
} figures[] = {
    {"requests", {"Requests", .numeric = true, .is_optional = true, .dispensable = 2}},
    {"traffic-share", {"Of all", .numeric = true, .is_optional = true}},
    {"error-rate", {"Failed", .numeric = true, .is_optional = true}},
    {"p50", {"p50", .numeric = true, .is_optional = true}},
    {"p95", {"p95", .numeric = true, .is_optional = true}},
    {"p99", {"p99", .numeric = true, .is_optional = true}},
    {"max", {"Max", .numeric = true, .is_optional = true, .dispensable = 3}},
    {"tail-share", {"Of the slowest 5%", .numeric = true, .is_optional = true, .dispensable = 1}},
    {"cpu-per-request", {"CPU per request", .numeric = true, .is_optional = true}},
};

/* Returns whether a percentile has too few requests beyond it to mean much. */
static bool add_row(Doc *doc, const Measurements *all, const Subject *subject)
{
    bool any_thin = false;
    double requests = endpoint_median(all, subject, "requests");
    doc_open(doc, NODE_ROW, NULL);
    doc_open(doc, NODE_CELL, NULL);
    doc_code_line(doc, subject->name, NAME_COLUMNS);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        Measure measure;
        measurements_find_measure(all, str_of(figures[i].measure), &doc->arena, &measure);
        double value = endpoint_median(all, subject, figures[i].measure);
        doc_open(doc, NODE_CELL, NULL);
        if (isnan(value))
            continue;
        bool is_thin = measure.percent > 50 &&
                       requests * (100 - measure.percent) / 100 < REQUESTS_BEYOND - 1e-9;
        any_thin |= is_thin;
        doc_say(doc, NULL, "%s%s", is_thin ? "~" : "", spell_value(&measure, value).text);
        if (measure.which == MEASURE_TRAFFIC_SHARE || measure.which == MEASURE_TAIL_SHARE)
            doc_open(doc, NODE_BAR, "meter")->share = value;
    }
    return any_thin;
}

static bool describe_rows(Doc *doc, const Measurements *all, const char *heading,
                          const Subject *const *subjects, size_t count)
{
    DocColumn columns[1 + COUNT_OF(figures)] = {{.title = heading, .is_long = true}};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        columns[i + 1] = figures[i].column;
    Node *table = doc_table(doc, "figures endpoints", columns, COUNT_OF(columns));
    bool any_thin = false;
    for (size_t i = 0; i < count; i++)
        any_thin |= add_row(doc, all, subjects[i]);
    doc_close(doc, table);
    return any_thin;
}

static bool describe_table(Doc *doc, const Measurements *all, const char *heading,
                           const Subjects *list)
{
    if (list->len == 0)
        return false;
    bool any_thin = describe_rows(doc, all, heading, list->at, MIN(list->len, ROWS_SHOWN));
    Node *more = list->len > ROWS_SHOWN ? doc_more(doc, "the faster endpoints", "The other %zu",
                                                   list->len - ROWS_SHOWN)
                                        : NULL;
    if (more) {
        any_thin |= describe_rows(doc, all, heading, list->at + ROWS_SHOWN, list->len - ROWS_SHOWN);
        doc_close(doc, more);
    }
    return any_thin;
}

static Spread spread_of(Doc *doc, const Measurements *all, const Subject *subject)
{
    Str name = utf8_head(subject->name, NAME_COLUMNS_IN_CHART);
    double share = endpoint_median(all, subject, "traffic-share");
    double failed = endpoint_median(all, subject, "error-rate");
    Arena *arena = &doc->arena;
    return (Spread){
        .label =
            arena_printf(arena, "%.*s%s", STR_ARG(name), name.len < subject->name.len ? "…" : "")
                .ptr,
        .remark =
            isnan(share)
                ? ""
                : arena_printf(arena, "%s of requests", spell_dimension(AS_SHARE, share).text).ptr,
        .warning =
            failed > 0
                ? arena_printf(arena, "%s failed", spell_dimension(AS_SHARE, failed).text).ptr
                : "",
        .p50 = endpoint_median(all, subject, "p50"),
        .p95 = endpoint_median(all, subject, "p95"),
        .p99 = endpoint_median(all, subject, "p99"),
        .max = endpoint_median(all, subject, "max"),
    };
}

static void draw_spreads(Doc *doc, const Measurements *all, const Subjects *list)
{
    Spread spreads[ROWS_SHOWN];
    size_t count = 0;
    for (size_t i = 0; i < list->len && count < ROWS_SHOWN; i++) {
        spreads[count] = spread_of(doc, all, list->at[i]);
        count += spreads[count].p50 >= 0;
    }
    Out *out = count > 1 ? doc_figure(doc, "the chart of the endpoints") : NULL;
    if (!out)
        return;
    Series whole = load_series(all->group, LOAD_PERCENTILE(TAIL_PERCENT));
    double mark = all->kind == &endpoint_kind ? whole.median : NAN;
    out_html(out, "<figure class=\"plot\">");
    chart_spreads(out, spreads, count, mark, "Latency by endpoint; the table has the figures.");
    out_html(out, "<figcaption>Latency on a logarithmic axis. Each bar runs from the median, its "
                  "dot, to p95; its line goes on past p99, the tick, to the slowest request.");
    if (!isnan(mark))
        out_html(out, " The dashed line is the p95 of all requests together.");
    out_html(out, "</figcaption></figure>\n");
    series_free(&whole);
}

static void describe_method(Doc *doc, const Measurements *all, bool any_thin)
{
    double listed = 0;
    vec_each (subject, &all->subjects)
        if (!endpoint_runs(subject)->is_slice)
            listed += endpoint_median(all, subject, "traffic-share");
    doc_open(doc, NODE_PARAGRAPH, "source");
    if (all->sources.len > 1)
        doc_say(doc, NULL, "Each figure is the median of %zu runs. ", all->sources.len);
    else
        doc_say(doc, NULL, "From `%s`. ", all->sources.at[0]->path.ptr);
    if (all->kind == &traced_endpoint_kind)
        doc_say(doc, NULL,
                "These are the root spans. The flamegraph follows each one’s critical path, so "
                "parallel calls count once, and `" UNINSTRUMENTED "` is time in a span that no "
                "child covers: it may be work, waiting or the network. ");
    if (any_thin)
        doc_say(doc, NULL,
                "A percentile marked ~ has fewer than five requests beyond it, so it is rough. ");
    if (str_starts(all->sources.at[0]->format, "k6") &&
        !str_is(all->sources.at[0]->format, "k6-ndjson") && !(listed > 0.999))
        doc_say(doc, NULL,
                "k6’s summary has only the figures that a threshold names; `--out json` has all.");
}

static void describe_kind(Doc *doc, const Measurements *all, const char *id, const char *title)
{
    Subjects endpoints = {0}, slices = {0};
    list_subjects(all, false, &endpoints);
    list_subjects(all, true, &slices);
    if (endpoints.len + slices.len > 0) {
        Node *section = doc_section(doc, id, all->group, title);
        section->gist = STR("The latency and the errors of each");
        /* Beside a load result, a title would be taken for that result's endpoint. */
        if (all->kind == &endpoint_kind || !group_has_load(all->group))
            say_slow(doc, all);
        bool any_thin = describe_table(doc, all, "Endpoint", &endpoints);
        draw_spreads(doc, all, endpoints.len > 1 ? &endpoints : &slices);
        any_thin |= describe_table(doc, all, "Scenario, group or tag", &slices);
        describe_method(doc, all, any_thin);
        doc_close(doc, section);
    }
    vec_free(&endpoints);
    vec_free(&slices);
}

void endpoints_section(Page *page, const Group *group, const View *view)
{
    (void)view;
    Doc *doc = &page->doc;
    describe_kind(doc, facts_measurements(doc->facts, group, &endpoint_kind), "endpoints",
                  "Endpoints");
    describe_kind(doc, facts_measurements(doc->facts, group, &traced_endpoint_kind),
                  "traced-endpoints", "Traced endpoints");
}
