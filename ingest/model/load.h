/* The percentile record of one load test. Every figure that the file does not hold is NAN. */
#pragma once

#include "model/endpoints.h"

typedef enum { MODEL_UNKNOWN, MODEL_OPEN, MODEL_PACED, MODEL_CLOSED } LoadModel;

/* A pass-or-fail rule that the load script set. */
typedef struct {
    Str metric, rule;
    bool failed;
} Threshold;

/* A test of each response, such as "body has orders", that some responses failed. */
typedef struct {
    Str name;
    double failures;
} FailedCheck;

/* The responses that took more than the previous bin's `up_to_ms`, and at most this one's. */
typedef struct {
    double up_to_ms, count;
} LatencyBin;

/* One step of the time series. */
typedef struct {
    double start_s; /* after the first point */
    double requests, errors;
    double started; /* requests, wherever they ended */
    double dropped; /* iterations that were due and never started */
    double p50_ms, p95_ms, max_ms;
} LoadStep;

typedef struct {
    LoadModel model;
    double requests;   /* attempts that ended, with or without a response */
    double errors;     /* those of them that failed */
    double dropped;    /* iterations that were never started */
    double planned;    /* the iterations that k6's banner promises */
    double unanswered; /* requests that hung until the run ended; they are in no other figure */
    double bytes;      /* received, in all */
    double duration_s;
    double achieved_rate;  /* requests a second */
    double iteration_rate; /* k6: iterations a second, which is what its target counts */
    double target_rate;
    double min_ms, mean_ms, max_ms;
    bool adjusted;           /* the percentiles include autocannon's synthetic samples */
    Percentiles percentiles; /* those that the tool reported, ascending */
    VEC(Threshold) thresholds;
    double checks_passed, checks_failed;
    VEC(FailedCheck) failed_checks;
    Endpoints endpoints; /* no request is in two of them, and a summary may list only some */
    Endpoints slices;    /* k6's scenarios, groups and other sub-metrics, which may overlap */

    /* Only from raw points, except that wrk2's spectrum gives a coarser curve: */
    Percentiles curve;  /* every tenth of a percent and finer in the tail, ascending */
    double curve_error; /* the largest relative error of any percentile; 0 when exact */
    VEC(LatencyBin) histogram;
    VEC(LoadStep) series;
    double step_s;
    double started_s; /* when the series starts, since 1970 */
} LoadRun;

extern const Schema load_run_schema;

/* A percentile that was reported or lies on the curve, or NAN. Never interpolated. */
double load_run_percentile(const LoadRun *run, double percent);

/* The run as if it had held only these requests. The result borrows the endpoint's percentiles,
 * and has none of the run's lists. */
LoadRun load_run_of_endpoint(const LoadRun *run, const Endpoint *endpoint);

/* "open", "paced", "closed" or "unknown", and back. */
const char *load_model_name(LoadModel model);
bool load_model_parse(Str name, LoadModel *model);
