#include "model/load_points.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"

/* Generators write points nearly in order, so the earliest is among the first so many. */
#define EARLY_POINTS 65536

static void double_steps(LoadPoints *points)
{
    PointStep *steps = points->steps.at;
    for (size_t i = 1; i < points->steps.len; i++) {
        latencies_absorb(&steps[i / 2].latencies, &steps[i].latencies);
        steps[i / 2].failures += steps[i].failures;
        steps[i / 2].dropped += steps[i].dropped;
        steps[i / 2].started += steps[i].started;
        steps[i].failures = steps[i].started = steps[i].dropped = 0;
    }
    points->steps.len = (points->steps.len + 1) / 2;
    points->step_s *= 2;
}

static PointStep *step_at(LoadPoints *points, double at_s)
{
    double offset_s = at_s - points->start_s;
    if (offset_s < -points->step_s)
        points->disordered = true;
    while (offset_s / points->step_s >= BUDGET_LOAD_STEPS)
        double_steps(points);
    size_t index = (size_t)fmax(0, offset_s / points->step_s);
    while (points->steps.len <= index)
        vec_push(&points->steps, (PointStep){0});
    return &points->steps.at[index];
}

static void place(LoadPoints *points, LoadPoint point)
{
    PointStep *step = step_at(points, point.at_s);
    if (isnan(point.ms)) {
        step->failures += point.dropped == 0;
        step->dropped += point.dropped;
        return;
    }
    if (points->timed > BUDGET_EXACT_POINTS && !step->latencies.coarse)
        latencies_coarsen(&step->latencies);
    latencies_add(&step->latencies, point.ms);
    step_at(points, fmax(point.at_s - point.ms / 1000, points->start_s))->started++;
}

static void start_series(LoadPoints *points)
{
    points->step_s = 1;
    points->start_s = INFINITY;
    vec_each (point, &points->early)
        points->start_s = fmin(points->start_s, point->at_s);
    vec_each (point, &points->early)
        place(points, *point);
    vec_free(&points->early);
}

static void add(LoadPoints *points, LoadPoint point)
{
    if (points->step_s > 0) {
        place(points, point);
        return;
    }
    vec_push(&points->early, point);
    if (points->early.len == EARLY_POINTS)
        start_series(points);
}

void load_points_add(LoadPoints *points, double at_s, double ms)
{
    points->first_s = points->timed ? MIN(points->first_s, at_s) : at_s;
    points->last_s = points->timed ? MAX(points->last_s, at_s) : at_s;
    if (points->timed++ == BUDGET_EXACT_POINTS)
        vec_each (step, &points->steps)
            latencies_coarsen(&step->latencies);
    add(points, (LoadPoint){at_s, ms, 0});
}

void load_points_add_failure(LoadPoints *points, double at_s)
{
    add(points, (LoadPoint){at_s, NAN, 0});
}

void load_points_add_dropped(LoadPoints *points, double at_s, double iterations)
{
    if (iterations > 0)
        add(points, (LoadPoint){at_s, NAN, iterations});
}

static void make_series(LoadPoints *points, LoadRun *run)
{
    run->step_s = points->step_s;
    vec_each (step, &points->steps) {
        Latencies *times = &step->latencies;
        LoadStep made = {
            .start_s = (double)run->series.len * points->step_s,
            .requests = (double)times->count,
            .errors = step->failures,
            .started = step->started,
            .dropped = step->dropped,
            .p50_ms = latencies_percentile(times, 50),
            .p95_ms = latencies_percentile(times, 95),
            .max_ms = times->count ? times->max : NAN,
        };
        vec_push(&run->series, made);
    }
}

/* Every tenth of a percent to 99.9, then nine points in each further decimal, to 99.9999. */
static void make_curve(Latencies *all, LoadRun *run)
{
    const int whole = 1000000;
    for (int step = 1000, at = step; step > 0; at += step) {
        double percent = at * 100.0 / whole;
        vec_push(&run->curve, (Percentile){percent, latencies_percentile(all, percent)});
        if (at + step == whole)
            step /= 10;
    }
}

/* Twenty round edges to each power of ten from 10 µs, evenly spaced on a logarithmic axis. */
static double bin_edge(size_t index)
{
    static const double edges[] = {100, 110, 125, 140, 160, 180, 200, 220, 250, 280,
                                   320, 360, 400, 450, 500, 560, 630, 710, 800, 900};
    double decade = (double)power_of_ten((int)(index / COUNT_OF(edges)));
    return edges[index % COUNT_OF(edges)] * decade / 1e4;
}

static void make_histogram(Latencies *all, LoadRun *run)
{
    uint64_t counted = 0;
    for (size_t index = 0; counted < all->count; index++) {
        uint64_t up_to = latencies_up_to(all, bin_edge(index));
        if (up_to > 0)
            vec_push(&run->histogram, (LatencyBin){bin_edge(index), (double)(up_to - counted)});
        counted = up_to;
    }
}

void load_points_finish(LoadPoints *points, LoadRun *run)
{
    static const double listed[] = {50, 90, 95, 99};
    if (points->timed == 0)
        return;
    if (points->step_s == 0)
        start_series(points);
    if (!points->disordered)
        make_series(points, run);
    Latencies all = {0};
    vec_each (step, &points->steps)
        latencies_absorb(&all, &step->latencies);
    run->duration_s = points->last_s - points->first_s;
    run->min_ms = all.min;
    run->mean_ms = all.sum / (double)all.count;
    run->max_ms = all.max;
    run->curve_error = all.coarse ? LATENCIES_COARSE_ERROR : 0;
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        percentiles_set(&run->percentiles, listed[i], latencies_percentile(&all, listed[i]));
    make_curve(&all, run);
    make_histogram(&all, run);
    latencies_free(&all);
}

void load_points_free(LoadPoints *points)
{
    vec_each (step, &points->steps)
        latencies_free(&step->latencies);
    vec_free(&points->steps);
    vec_free(&points->early);
}
