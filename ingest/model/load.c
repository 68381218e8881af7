#include "model/load.h"

#include <math.h>

#include "base/limits.h"

static const char *const model_names[] = {"unknown", "open", "paced", "closed", NULL};

static bool is_valid(const void *record)
{
    const LoadRun *run = record;
    return run->percentiles.len <= LIMIT_PERCENTILES && percentiles_ascend(&run->percentiles) &&
           percentiles_ascend(&run->curve) && run->endpoints.len <= BUDGET_ENDPOINTS + 1 &&
           run->slices.len <= BUDGET_ENDPOINTS + 1;
}

static const Schema check_schema = SCHEMA(FailedCheck, NULL, MEMBER(FailedCheck, name, TEXT),
                                          MEMBER(FailedCheck, failures, NUMBER));

static const Schema threshold_schema =
    SCHEMA(Threshold, NULL, MEMBER(Threshold, metric, TEXT), MEMBER(Threshold, rule, TEXT),
           MEMBER(Threshold, failed, FLAG));

static const Schema bin_schema = SCHEMA(LatencyBin, NULL, MEMBER(LatencyBin, up_to_ms, NUMBER),
                                        MEMBER(LatencyBin, count, NUMBER));

static const Schema step_schema =
    SCHEMA(LoadStep, NULL, MEMBER(LoadStep, start_s, NUMBER), MEMBER(LoadStep, requests, NUMBER),
           MEMBER(LoadStep, errors, NUMBER), MEMBER(LoadStep, p50_ms, NUMBER),
           MEMBER(LoadStep, p95_ms, NUMBER), MEMBER(LoadStep, max_ms, NUMBER),
           MEMBER(LoadStep, started, NUMBER, .marks = NOT_IN_EVERY_RELEASE),
           MEMBER(LoadStep, dropped, NUMBER, .marks = NOT_IN_EVERY_RELEASE));

#define NEWER_AND_LENT .marks = (LENT_BY_OTHER_FORM | NOT_IN_EVERY_RELEASE)

const Schema load_run_schema = SCHEMA(
    LoadRun, is_valid, MEMBER(LoadRun, requests, NUMBER), MEMBER(LoadRun, errors, NUMBER),
    MEMBER(LoadRun, dropped, NUMBER, .marks = LENT_BY_OTHER_FORM), MEMBER(LoadRun, bytes, NUMBER),
    MEMBER(LoadRun, planned, NUMBER, NEWER_AND_LENT),
    MEMBER(LoadRun, unanswered, NUMBER, NEWER_AND_LENT), MEMBER(LoadRun, duration_s, NUMBER),
    MEMBER(LoadRun, achieved_rate, NUMBER), MEMBER(LoadRun, iteration_rate, NUMBER),
    MEMBER(LoadRun, target_rate, NUMBER, .marks = SET_BY_PROVENANCE),
    MEMBER(LoadRun, min_ms, NUMBER), MEMBER(LoadRun, mean_ms, NUMBER),
    MEMBER(LoadRun, max_ms, NUMBER), MEMBER(LoadRun, adjusted, FLAG, .marks = SET_BY_PROVENANCE),
    MEMBER(LoadRun, curve_error, NUMBER), MEMBER(LoadRun, step_s, NUMBER),
    MEMBER(LoadRun, started_s, NUMBER, .marks = NOT_IN_EVERY_RELEASE),
    MEMBER(LoadRun, model, CHOICE, .marks = SET_BY_PROVENANCE, .choices = model_names),
    MEMBER(LoadRun, percentiles, LIST, .schema = &percentile_schema),
    MEMBER(LoadRun, thresholds, LIST, .marks = LENT_BY_OTHER_FORM, .schema = &threshold_schema),
    MEMBER(LoadRun, curve, LIST, .schema = &percentile_schema),
    MEMBER(LoadRun, histogram, LIST, .schema = &bin_schema),
    MEMBER(LoadRun, series, LIST, .schema = &step_schema),
    MEMBER(LoadRun, checks_passed, NUMBER, NEWER_AND_LENT),
    MEMBER(LoadRun, checks_failed, NUMBER, NEWER_AND_LENT),
    MEMBER(LoadRun, failed_checks, LIST, NEWER_AND_LENT, .schema = &check_schema),
    MEMBER(LoadRun, endpoints, LIST, NEWER_AND_LENT, .schema = &endpoint_schema),
    MEMBER(LoadRun, slices, LIST, NEWER_AND_LENT, .schema = &endpoint_schema));

double load_run_percentile(const LoadRun *run, double percent)
{
    double listed = percentiles_get(&run->percentiles, percent);
    return isnan(listed) ? percentiles_get(&run->curve, percent) : listed;
}

LoadRun load_run_of_endpoint(const LoadRun *run, const Endpoint *endpoint)
{
    LoadRun part = {.model = run->model, .percentiles = endpoint->percentiles};
    each_member (member, &load_run_schema)
        if (member->type == MEMBER_NUMBER)
            MEMBER_AT(double, &part, member) = NAN;
    part.requests = endpoint->requests;
    part.errors = endpoint->errors;
    part.duration_s = run->duration_s;
    part.achieved_rate = run->achieved_rate * endpoint->requests / run->requests;
    part.min_ms = endpoint->min_ms;
    part.mean_ms = endpoint->mean_ms;
    part.max_ms = endpoint->max_ms;
    part.curve_error = endpoint->percentile_error;
    return part;
}

const char *load_model_name(LoadModel model)
{
    return model_names[model];
}

bool load_model_parse(Str name, LoadModel *model)
{
    for (size_t i = 0; model_names[i]; i++) {
        if (str_is_caseless(name, model_names[i])) {
            *model = (LoadModel)i;
            return true;
        }
    }
    return false;
}
