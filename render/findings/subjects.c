/* Findings in load results, endpoints, benchmarks and tables. */
#include <math.h>

#include "doc/headline.h"
#include "findings/internal.h"
#include "measure/endpoints.h"
#include "measure/tail_maker.h"

enum { NAME_COLUMNS = 100 };
/* With this many requests failing, the latency is partly that of failures. */
#define FAILING 0.05

static double load_median(const Group *group, LoadMeasureKind kind)
{
    Series series = load_series(group, LOAD_MEASURE(kind));
    double median = series.median;
    series_free(&series);
    return median;
}

void say_latency(Doc *doc, const Story *story)
{
    LoadMeasure measure = headline_latency(story->group);
    Series latency = load_series(story->group, measure);
    Spelled name = load_measure_name(measure);
    if (!isnan(latency.median) &&
        doc_say(doc, NULL, "%s latency is {%s}", measure.kind == MEASURE_MEAN ? "Mean" : name.text,
                name.text)) {
        if (latency.adjusted)
            doc_remark(doc, NULL, STR("adjusted"));
        doc_say(doc, NULL, " at {rate}");
        if (series_latency_label(&latency) && !doc->citing)
            doc_flag(doc, series_latency_label(&latency));
        doc_say(doc, NULL, ". ");
    } else if (isnan(latency.median) && latency.lacking > 0) {
        doc_say(doc, NULL, "The load test timed no response. ");
    } else {
        doc_say(doc, NULL, "The load ran at {rate}. ");
    }
    series_free(&latency);
}

void say_failures(Doc *doc, const Story *story)
{
    const Group *group = story->group;
    if (load_median(group, MEASURE_ERROR_RATE) >= 0.001)
        doc_say(doc, NULL, "{error-rate} of requests failed. ");
    const FailedCheck *worst = most_failed_check(group);
    if (load_median(group, MEASURE_CHECK_FAILURE_RATE) > 0 &&
        doc_say(doc, NULL, "{check-failure-rate} of the script’s checks failed")) {
        if (worst)
            doc_say(doc, &(Topic){.name = worst->name}, ", most often {name}");
        doc_say(doc, NULL, ". ");
    }
}

static void say_failing(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)finding;
    (void)is_headline;
    say_failures(doc, story);
}

static void say_load(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)finding;
    (void)is_headline;
    say_latency(doc, story);
    doc_say(doc, NULL, "A load test alone cannot say where the time goes. ");
}

static void say_unexplained(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)story;
    (void)finding;
    if (!doc_say(doc, NULL,
                 "The captures do not account for {budget&in=remainder} of the mean latency of "
                 "{mean}. "))
        doc_say(doc, NULL, "The captures account for little of the latency. ");
    if (!is_headline)
        doc_say(doc, NULL, "Requests may queue, or wait for the network or another service. ");
}

bool tells_latency(const Finding *finding)
{
    return finding->say == say_load;
}

bool tells_failures(const Finding *finding)
{
    return finding->say == say_failing;
}

static void find_in_load(Story *story)
{
    const Budget *budget = &story->budget;
    bool is_alone = story->findings.len == 0;
    double errors = load_median(story->group, MEASURE_ERROR_RATE);
    double failed = fmax(errors, load_median(story->group, MEASURE_CHECK_FAILURE_RATE));
    Finding *finding = NULL;
    if (is_alone) {
        finding = add_finding(story, "load-only", "Only a load test", say_load);
        finding->experiment =
            "Record a profile and the database’s statistics during the same load.";
        finding->is_remedy = true;
    } else if (budget->parts[BUDGET_REMAINDER] >= 0.5 * budget->mean && budget->mean > 0) {
        finding = add_finding(story, "unexplained-latency", "Unexplained latency", say_unexplained);
        finding->experiment = "Run at half the rate. If the latency falls, requests queue behind "
                              "the costs above; if not, trace one or profile its waits.";
        finding->share = budget->parts[BUDGET_REMAINDER] / budget->mean;
        finding->metric = STR("mean latency");
        /* Queueing multiplies a busy program's costs, so this leads only when those are slight. */
        finding->saving = finding->share * SMALL_SHARE;
    }
    if (failed >= FAILING) {
        finding = add_finding(story, "failing", "Failures", say_failing);
        finding->experiment = "Mend the failures and measure again, as they distort the latency.";
        finding->is_remedy = finding->stands_for_kind = true;
        finding->share = failed;
        finding->metric = STR("requests");
        finding->saving = INFINITY;
    }
}

static void say_endpoint(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)is_headline;
    const Subject *subject = finding->subject;
    const Measurements *all = facts_measurements(story->facts, story->group, &endpoint_kind);
    TailMaker maker = find_tail_maker(all);
    Topic topic = {.name = subject->name, .title = writable_part(subject->name)};
    if (!maker.makes_tail) {
        doc_say(doc, &topic, "The slowest endpoint is {name}");
        doc_say(doc, &topic, ", with a p95 of {p95}");
        doc_say(doc, NULL, ". ");
        return;
    }
    doc_say(doc, &topic, "{name} makes the tail");
    if (maker.is_least || !doc_say(doc, &topic,
                                   ": it has {traffic-share} of the requests and {tail-share} of "
                                   "the slowest twentieth"))
        doc_say(doc, &topic,
                ": it has {traffic-share} of the requests and most of the slowest twentieth");
    doc_say(doc, NULL, ". ");
    doc_say(doc, &topic, "Its p95 is {p95}. ");
}

static void find_endpoint(Story *story)
{
    const Measurements *all = facts_measurements(story->facts, story->group, &endpoint_kind);
    if (all->subjects.len == 0 || endpoint_runs(all->subjects.at)->is_repeat)
        return;
    TailMaker maker = find_tail_maker(all);
    if (!maker.makes_tail && (all->subjects.len < 2 || !subject_is_endpoint(&all->subjects.at[1])))
        return;
    Finding *finding = add_finding(story, "slow-endpoint", "A slow endpoint", say_endpoint);
    finding->experiment = "Load that endpoint alone, and profile it.";
    finding->subject = maker.makes_tail ? maker.subject : all->subjects.at;
    finding->share = maker.makes_tail && !maker.is_least ? maker.share : NAN;
    finding->metric = STR("slowest requests");
    finding->stands_for_kind = maker.makes_tail;
    /* It says where the time goes but not why, so any real cause comes before it. */
    finding->saving = 1e-6;
}

/* The slowest subject by the first measure, or NULL. */
static const Subject *slowest_of(const Measurements *all, size_t *count)
{
    const Subject *slowest = NULL;
    double worst = NAN;
    vec_each (subject, &all->subjects) {
        Series series = series_of(all, subject, all->measures.at);
        double cost = all->measures.at->better == MORE_IS_BETTER ? -series.median : series.median;
        *count += series.values.len > 0;
        if (series.values.len > 0 && !(cost <= worst)) {
            slowest = subject;
            worst = cost;
        }
        series_free(&series);
    }
    return slowest;
}

static void say_slowest(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)story;
    (void)is_headline;
    const Measurements *all = finding->subject;
    size_t count = 0;
    const Subject *slowest = slowest_of(all, &count);
    if (all->failure.len > 0 && !doc->citing)
        doc_say(doc, NULL, "%.*s ", STR_ARG(all->failure));
    if (!slowest)
        return;
    doc_say(doc, NULL, "The %s%s is ", count > 1 ? "slowest " : "", all->kind->subject);
    doc_code_line(doc, slowest->name, NAME_COLUMNS);
    Topic topic = {.title = writable_part(slowest->name)};
    Buf target = {0};
    link_encode(str_of(all->measures.at->name), &target);
    /* A tool's own name for a measure may be that of another fact, such as "total". */
    const Fact *fact = doc_fact(doc, &topic, buf_c_str(&target));
    if (fact && fact->kind == all->kind)
        doc_say(doc, &topic, ", with a %s%s of {%s}",
                all->kind == &traced_endpoint_kind ? "" : "median ", all->measures.at->name,
                buf_c_str(&target));
    doc_say(doc, NULL, ". ");
    vec_free(&target);
}

static void find_benchmarks(Story *story)
{
    each_evidence_kind (kind) {
        const Measurements *all =
            (*kind)->gives_verdict ? facts_measurements(story->facts, story->group, *kind) : NULL;
        if (!all || (all->subjects.len == 0 && all->failure.len == 0))
            continue;
        Finding *finding = *kind == &traced_endpoint_kind
                               ? add_finding(story, "slow-endpoint", "A slow endpoint", say_slowest)
                               : add_finding(story, "slow-benchmark", "Benchmarks", say_slowest);
        finding->subject = all;
        finding->is_remedy = finding->stands_for_kind = true;
        finding->saving = all->failure.len > 0 ? INFINITY : 0;
        if (!story->profiles[ROLE_WORK])
            finding->experiment = "Profile it to see where its time goes.";
    }
}

static void say_table(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)story;
    (void)is_headline;
    const Table *table = finding->subject;
    Str label = table_cell(table, 0, 0)->text;
    Reference cell = {0};
    reference_add_option(&cell, "column", table->columns.at[table->columns.len - 1].name,
                         &doc->facts->arena);
    Topic topic = {.name = label, .title = writable_part(label), .options = cell.options};
    doc_say(doc, &topic, "{name} heads the table “%.*s”", STR_ARG(table->title));
    doc_say(doc, &topic, ", with {cell}");
    doc_say(doc, NULL, ". No stacks show what calls it. ");
}

/* The top row of the first ranking, such as that of `jfr view hot-methods`. */
static void find_table(Story *story)
{
    vec_each (artifact, &story->group->artifacts)
        vec_each (table, &(*artifact)->tables) {
            size_t last = table->columns.len - 1;
            if (table_rows(table) == 0 || !str_is(table->columns.at[last].unit, UNIT_PERCENT))
                continue;
            Finding *finding = add_finding(story, "table", "Only a table", say_table);
            finding->subject = table;
            finding->share = table_cell(table, 0, last)->number / 100;
            finding->experiment = "Give flamecite the recording itself, which has the stacks.";
            finding->is_remedy = true;
            return;
        }
}

void find_in_subjects(Story *story)
{
    find_benchmarks(story);
    if (story->findings.len == 0)
        find_table(story);
    if (group_has_load(story->group)) {
        find_in_load(story);
        find_endpoint(story);
    }
}
