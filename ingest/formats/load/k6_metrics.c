#include "formats/load/k6_metrics.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"

/* The percent that "med" or "p(95)" stands for, or NAN. */
static double percent_named(Str name)
{
    if (str_is(name, "med"))
        return 50;
    if (!str_eat(&name, "p"))
        return NAN;
    /* A script that saves the machine-readable summary itself gets "p95" for "p(95)". */
    if (str_eat(&name, "("))
        str_eat_end(&name, ")");
    double percent;
    return parse_double(name, &percent) ? percent : NAN;
}

bool k6_add_statistic(Reading *reading, Endpoint *row, Str name, double ms)
{
    LoadRun *run = reading->artifact->load;
    if (str_is(name, "min"))
        *(row ? &row->min_ms : &run->min_ms) = ms;
    else if (str_is(name, "avg"))
        *(row ? &row->mean_ms : &run->mean_ms) = ms;
    else if (str_is(name, "max"))
        *(row ? &row->max_ms : &run->max_ms) = ms;
    else if (str_is(name, "count") && row)
        row->requests = ms;
    return load_list_percentile(reading, row ? &row->percentiles : &run->percentiles,
                                percent_named(name), ms);
}

/* A URL may hold commas, which also separate tags, so all that follows it goes too. */
static Str without_url(Artifact *artifact, Str metric)
{
    Str tags = metric;
    str_take(&tags, '{');
    while (tags.len > 0) {
        Str value = str_take(&tags, ',');
        Str key = str_trim(str_take(&value, ':'));
        if (value.len > 0 && (str_is(key, "url") || str_has(value, "://") || str_has(value, "?")))
            return arena_printf(&artifact->arena, "%.*s…}", (int)(value.ptr - metric.ptr),
                                metric.ptr);
    }
    return artifact_keep(artifact, metric);
}

bool k6_add_threshold(Reading *reading, Str metric, Str rule, bool failed)
{
    Artifact *artifact = reading->artifact;
    if (artifact->load->thresholds.len == LIMIT_THRESHOLDS)
        return fail_file(reading, "lists more thresholds than the limit of %d", LIMIT_THRESHOLDS);
    if (metric.len > LIMIT_THRESHOLD_NAME)
        return fail_file(reading, "a threshold's metric has a name over the limit of %zu KiB",
                         LIMIT_THRESHOLD_NAME >> 10);
    Threshold threshold = {without_url(artifact, metric), artifact_keep(artifact, rule), failed};
    vec_push(&artifact->load->thresholds, threshold);
    return true;
}

void k6_infer_duration(LoadRun *run, double count, double rate)
{
    if (isnan(run->duration_s) && count > 0 && rate > 0)
        run->duration_s = count / rate;
}

void k6_infer_unanswered(LoadRun *run, double busy_vus, double longest_iteration_ms)
{
    /* A ramp may end at several times its mean rate, and a tick may catch a few more by chance. */
    const double peak_to_mean = 3, by_chance = 3;
    double in_flight = run->iteration_rate * longest_iteration_ms / 1000;
    if (busy_vus > in_flight * peak_to_mean + by_chance)
        run->unanswered = busy_vus - round(in_flight);
}

bool k6_finish(Reading *reading)
{
    LoadRun *run = reading->artifact->load;
    bool has_latency = run->percentiles.len > 0 || !isnan(run->mean_ms) || !isnan(run->max_ms);
    if (isnan(run->requests) && !has_latency)
        artifact_caveat(reading->artifact, CODE_NO_HTTP_REQUESTS,
                        "This k6 result holds no HTTP requests, so it gives no latency. Only "
                        "http_req_duration is read: check that the script reached the service.");
    /* k6 times a request that never connected as 0. */
    bool none_connected = run->errors == run->requests && run->max_ms == 0;
    return load_finish(reading, none_connected ? 0 : run->requests);
}
