#include "model/endpoint_points.h"

#include <math.h>

#include "base/limits.h"
#include "base/sort.h"

/* Fewer times than this take less room one by one than in bins. */
#define ALWAYS_EXACT 4096

static EndpointTally *tally_of(EndpointPoints *points, Str name)
{
    uint32_t id = names_find(&points->names, name);
    if (id == NO_ID) {
        bool has_room = points->tallies.len < BUDGET_ENDPOINTS;
        id = names_intern(&points->names, has_room ? name : STR(OTHER_ENDPOINTS));
    }
    if (id == points->tallies.len)
        vec_push(&points->tallies, (EndpointTally){0});
    return &points->tallies.at[id];
}

static void coarsen_if_busy(Latencies *times)
{
    if (!times->coarse && times->count >= ALWAYS_EXACT)
        latencies_coarsen(times);
}

void endpoint_points_add(EndpointPoints *points, Str name, double ms)
{
    Latencies *times = &tally_of(points, name)->latencies;
    latencies_add(times, ms);
    if (++points->timed > BUDGET_ENDPOINT_POINTS)
        coarsen_if_busy(times);
    if (points->timed == BUDGET_ENDPOINT_POINTS + 1)
        vec_each (tally, &points->tallies)
            coarsen_if_busy(&tally->latencies);
}

void endpoint_points_add_failure(EndpointPoints *points, Str name)
{
    tally_of(points, name)->failures++;
}

static void fill(Endpoint *endpoint, EndpointTally *tally, EndpointContext context)
{
    static const double listed[] = {50, 75, 90, 95, 99, 99.9};
    Latencies *times = &tally->latencies;
    endpoint->requests = (double)times->count;
    endpoint->errors = context.counts_errors ? fmin(tally->failures, endpoint->requests) : NAN;
    endpoint->in_tail = (double)(times->count - latencies_up_to(times, context.tail_ms));
    endpoint->min_ms = times->min;
    endpoint->mean_ms = times->sum / endpoint->requests;
    endpoint->max_ms = times->max;
    endpoint->percentile_error = times->coarse ? LATENCIES_COARSE_ERROR : NAN;
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        percentiles_set(&endpoint->percentiles, listed[i], latencies_percentile(times, listed[i]));
}

void endpoint_points_finish(EndpointPoints *points, EndpointContext context, Artifact *artifact,
                            Endpoints *list)
{
    uint32_t *order = order_by(points->tallies.len, names_compare, &points->names);
    for (size_t i = 0; i < points->tallies.len; i++) {
        EndpointTally *tally = &points->tallies.at[order[i]];
        Str name = names_text(&points->names, order[i]);
        if (tally->latencies.count > 0)
            fill(endpoints_add(list, artifact_keep(artifact, name)), tally, context);
    }
    free(order);
}

void endpoint_points_free(EndpointPoints *points)
{
    vec_each (tally, &points->tallies)
        latencies_free(&tally->latencies);
    vec_free(&points->tallies);
    names_free(&points->names);
}
