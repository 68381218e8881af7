#include "measure/endpoints.h"

#include <math.h>

#include "base/names.h"
#include "base/number.h"
#include "base/sort.h"
#include "measure/load_caveats.h"
#include "measure/load_rules.h"
#include "measure/route_cost.h"

static const Measure measures[] = {
    {"min", "Least latency", IN_MILLISECONDS, .which = MEASURE_MIN},
    {"mean", "Mean latency", IN_MILLISECONDS, .which = MEASURE_MEAN},
    {"max", "Greatest latency", IN_MILLISECONDS, .which = MEASURE_MAX},
    {"rate", "Achieved rate", IN_PER_SECOND, MORE_IS_BETTER, .which = MEASURE_RATE},
    {"requests", "Requests", IN_COUNT, MORE_IS_BETTER, .which = MEASURE_REQUESTS},
    {"errors", "Failed requests", IN_COUNT, .which = MEASURE_ERRORS},
    {"error-rate", "Error rate", IN_FRACTION, .which = MEASURE_ERROR_RATE},
    {"traffic-share", "Share of all requests", IN_FRACTION, BETTER_UNKNOWN,
     .which = MEASURE_TRAFFIC_SHARE},
    {"tail-share", "Share of the slowest 5% of requests", IN_FRACTION, BETTER_UNKNOWN,
     .which = MEASURE_TAIL_SHARE},
    {"cpu-per-request", "CPU time per request", IN_MILLISECONDS, .which = MEASURE_CPU_PER_REQUEST},
    {0},
};

/* What Measurements holds in `own`. */
typedef struct {
    LoadRun *wholes; /* by source, borrowing its lists; traces give only requests and endpoints */
    RouteCosts *costs;
} Survey;

static const Survey *survey_of(const Measurements *all)
{
    return all->own;
}

static const LoadRun *whole_of(const Measurements *all, size_t source)
{
    return &survey_of(all)->wholes[source];
}

bool subject_is_endpoint(const Subject *subject)
{
    return !endpoint_runs(subject)->is_slice && !str_is(subject->name, OTHER_ENDPOINTS);
}

double endpoint_median(const Measurements *all, const Subject *subject, const char *name)
{
    Arena arena = {0};
    Measure measure;
    Series series = {.median = NAN};
    if (measurements_find_measure(all, str_of(name), &arena, &measure))
        series = series_of(all, subject, &measure);
    double median = series.median;
    series_free(&series);
    arena_free(&arena);
    return median;
}

/* Joins the rows of all sources by name. */
static void add_subjects(Measurements *all, bool are_slices)
{
    Names names = {0};
    size_t first = all->subjects.len;
    for (size_t source = 0; source < all->sources.len; source++) {
        const LoadRun *run = whole_of(all, source);
        vec_each (row, are_slices ? &run->slices : &run->endpoints) {
            size_t place = first + names_intern(&names, row->name);
            if (place == all->subjects.len) {
                EndpointRuns *runs = arena_new(&all->arena, EndpointRuns, 1);
                runs->rows = arena_new(&all->arena, const Endpoint *, all->sources.len);
                runs->is_slice = are_slices;
                vec_push(&all->subjects, (Subject){.name = row->name, .own = runs});
            }
            endpoint_runs(&all->subjects.at[place])->rows[source] = row;
        }
    }
    names_free(&names);
}

static int by_key(const void *keys, uint32_t a, uint32_t b)
{
    return ORDER(((const double *)keys)[b], ((const double *)keys)[a]);
}

/* Sorts the subjects from `first` on by p95, or else by the mean, with the rest's row last. */
static void sort_slowest_first(Measurements *all, size_t first)
{
    Numbers keys = {0};
    for (size_t i = first; i < all->subjects.len; i++) {
        const Subject *subject = &all->subjects.at[i];
        double p95 = endpoint_median(all, subject, "p95");
        double latency = isnan(p95) ? endpoint_median(all, subject, "mean") : p95;
        vec_push(&keys, str_is(subject->name, OTHER_ENDPOINTS) ? -1 : fmax(latency, 0));
    }
    if (keys.len > 0)
        sort_items(&all->subjects.at[first], keys.len, sizeof(Subject), by_key, keys.at);
    vec_free(&keys);
}

/* Sums in another order differ in their last digits. */
static bool has_figures(const Endpoint *row, double requests, double mean_ms, double max_ms)
{
    return row && !(fabs(row->requests - requests) > 0) && row->max_ms == max_ms &&
           fabs(row->mean_ms - mean_ms) <= 1e-9 * mean_ms;
}

static void mark_repeats(Measurements *all)
{
    vec_each (subject, &all->subjects) {
        EndpointRuns *runs = (EndpointRuns *)subject->own;
        runs->is_repeat = true;
        for (size_t i = 0; runs->is_repeat && i < all->sources.len; i++) {
            const LoadRun *run = whole_of(all, i);
            bool found = has_figures(runs->rows[i], run->requests, run->mean_ms, run->max_ms);
            for (const Subject *other = all->subjects.at; runs->is_slice && other < subject;
                 other++) {
                const Endpoint *row = endpoint_runs(other)->rows[i];
                found |=
                    row && has_figures(runs->rows[i], row->requests, row->mean_ms, row->max_ms);
            }
            runs->is_repeat = found;
        }
    }
}

static void add_measures(Measurements *all)
{
    Percentiles listed = {0};
    vec_each (subject, &all->subjects)
        for (size_t i = 0; i < all->sources.len; i++)
            if (endpoint_runs(subject)->rows[i])
                vec_each (point, &endpoint_runs(subject)->rows[i]->percentiles)
                    percentiles_set(&listed, point->percent, 0);
    vec_each (point, &listed)
        vec_push(&all->measures, percentile_measure(point->percent, &all->arena));
    vec_free(&listed);
    for (const Measure *fixed = measures; fixed->name; fixed++)
        vec_push(&all->measures, *fixed);
}

static LoadRun whole_of_traces(const Traces *traces)
{
    LoadRun whole = {.requests = traces->requests, .endpoints = traces->endpoints};
    whole.duration_s = whole.achieved_rate = whole.mean_ms = whole.max_ms = NAN;
    return whole;
}

static void list_subjects(Measurements *all)
{
    Survey *survey = all->own = arena_new(&all->arena, Survey, 1);
    survey->costs = route_costs_new(all->kind == &endpoint_kind ? all->group : &(Group){0});
    survey->wholes = arena_new(&all->arena, LoadRun, all->sources.len);
    for (size_t i = 0; i < all->sources.len; i++) {
        const Artifact *source = all->sources.at[i];
        survey->wholes[i] = source->load ? *source->load : whole_of_traces(source->traces);
    }
    add_subjects(all, false);
    sort_slowest_first(all, 0);
    size_t first_slice = all->subjects.len;
    add_subjects(all, true);
    sort_slowest_first(all, first_slice);
    mark_repeats(all);
    add_measures(all);
}

static void survey_traces(Measurements *all)
{
    vec_each (artifact, &all->group->artifacts) {
        if (!(*artifact)->traces)
            continue;
        vec_push(&all->sources, *artifact);
        vec_each (caveat, &(*artifact)->caveats)
            caveats_add(&all->caveats, *caveat);
    }
    list_subjects(all);
}

static void survey(Measurements *all)
{
    bool any = false;
    vec_each (run, &all->group->runs) {
        if (!run_is_counted(all->group, run))
            continue;
        vec_push(&all->sources, run->load);
        any |= run->load->load->endpoints.len + run->load->load->slices.len > 0;
    }
    if (!any)
        all->sources.len = 0;
    list_subjects(all);
    if (any)
        group_load_caveats(all->group, &all->caveats, &all->arena);
}

static double tail_size(const LoadRun *run)
{
    double sum = 0;
    vec_each (row, &run->endpoints)
        sum += row->in_tail;
    return sum > 0 ? sum : NAN;
}

static double value_of(const Endpoint *row, const LoadRun *run, const Measure *measure)
{
    if (measure->which == MEASURE_TRAFFIC_SHARE)
        return run->requests > 0 ? row->requests / run->requests : NAN;
    if (measure->which == MEASURE_TAIL_SHARE)
        return row->in_tail / tail_size(run);
    LoadRun part = load_run_of_endpoint(run, row);
    return load_measure_of(&part, load_measure_from(measure));
}

static void collect(Asked asked, Series *series)
{
    const Measurements *all = asked.all;
    if (asked.measure->which == MEASURE_CPU_PER_REQUEST) {
        if (subject_is_endpoint(asked.subject))
            route_costs_collect(survey_of(all)->costs, asked.subject->name, series);
        return;
    }
    for (size_t i = 0; i < all->sources.len; i++) {
        const Endpoint *row = endpoint_runs(asked.subject)->rows[i];
        Artifact *source = all->sources.at[i];
        if (!row || !series_add(series, value_of(row, whole_of(all, i), asked.measure), source))
            series->lacking++;
    }
}

static void explain(Asked asked, const Series *series, Grounds *grounds)
{
    if (asked.measure->which == MEASURE_CPU_PER_REQUEST) {
        route_costs_explain(survey_of(asked.all)->costs, asked.subject->name, grounds);
        return;
    }
    double requests = 0, error = 0;
    for (size_t i = 0; i < asked.all->sources.len; i++) {
        const Endpoint *row = endpoint_runs(asked.subject)->rows[i];
        requests += row ? row->requests : 0;
        error = fmax(error, row ? row->percentile_error : 0);
    }
    if (asked.all->kind == &endpoint_kind)
        explain_load(asked.measure, series, requests, error, grounds);
    else
        buf_printf(&grounds->method, "distributed traces, %s root span%s",
                   spell_count(requests).text, plural(requests));
}

static void explain_lack(Asked asked, const Series *series, Buf *why)
{
    describe_lack(asked, series,
                  asked.measure->which == MEASURE_CPU_PER_REQUEST
                      ? " for this endpoint, which takes a CPU profile whose samples have it as "
                        "their label `route`"
                      : " for this endpoint",
                  why);
}

/* Whether every run that has the endpoint holds the percentile; and the fewest requests of any. */
static bool all_hold(const Asked *sides, size_t count, double percent, double *fewest)
{
    for (const Asked *side = sides; side < sides + count; side++) {
        for (size_t i = 0; i < side->all->sources.len; i++) {
            const Endpoint *row = endpoint_runs(side->subject)->rows[i];
            if (row && isnan(percentiles_get(&row->percentiles, percent)))
                return false;
            *fewest = fmin(*fewest, row ? row->requests : INFINITY);
        }
    }
    return true;
}

/* The percentile that decides for an endpoint: `wanted` or the nearest higher one that every run
 * holds; or, while a run has too few requests beyond that, a lower one, down to the median. NAN if
 * the runs hold none in common. */
static double endpoint_deciding_percent(const Asked *sides, size_t count, double wanted)
{
    double chosen = NAN;
    vec_each (measure, &sides->all->measures) {
        double percent = measure->percent, fewest = INFINITY;
        if (measure->which != MEASURE_PERCENTILE || percent < fmin(wanted, 50) || percent == 100 ||
            chosen >= wanted || !all_hold(sides, count, percent, &fewest))
            continue;
        if (isnan(chosen) || fewest >= requests_needed(percent))
            chosen = percent;
    }
    return chosen;
}

static Standing standing(const Asked sides[SIDE_COUNT], double percentile)
{
    const Measure *measure = sides[AFTER].measure;
    if (measure->which == MEASURE_CPU_PER_REQUEST)
        return COMPARED;
    bool is_repeat = endpoint_runs(sides[BEFORE].subject)->is_repeat &&
                     endpoint_runs(sides[AFTER].subject)->is_repeat;
    if (is_repeat || (measure->which != MEASURE_PERCENTILE && measure->which != MEASURE_MEAN))
        return NOT_COMPARED;
    double percent = endpoint_deciding_percent(sides, SIDE_COUNT, percentile);
    bool decides = measure->which == MEASURE_MEAN ? isnan(percent) : measure->percent == percent;
    return decides ? GATED : NOT_COMPARED;
}

const FailedCheck *most_failed_check(const Group *group)
{
    const FailedCheck *worst = NULL;
    vec_each (run, &group->runs)
        if (run_is_counted(group, run))
            vec_each (check, &run->load->load->failed_checks)
                if (!worst || check->failures > worst->failures)
                    worst = check;
    return worst;
}

static void release(Measurements *all)
{
    route_costs_free(survey_of(all)->costs);
}

const EvidenceKind endpoint_kind = {
    .name = "endpoint",
    .artifact = KIND_LOAD,
    .source = "load result",
    .subject = "endpoint",
    .offer = "endpoints, by title (percentiles, #requests, #error-rate, #traffic-share, ...)",
    .measures = measures,
    .survey = survey,
    .collect = collect,
    .explain = explain,
    .parse_measure = parse_percentile,
    .explain_lack = explain_lack,
    .standing = standing,
    .release = release,
};

const EvidenceKind traced_endpoint_kind = {
    .name = "traced-endpoint",
    .artifact = KIND_TRACES,
    .source = "file of traces",
    .subject = "traced endpoint",
    .offer = "traced endpoints, by title (percentiles, #requests, #error-rate, ...)",
    .measures = measures,
    .survey = survey_traces,
    .collect = collect,
    .explain = explain,
    .parse_measure = parse_percentile,
    .explain_lack = explain_lack,
    .standing = standing,
    .gives_verdict = true,
    .has_own_section = true,
    .release = release,
};
