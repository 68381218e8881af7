/* Endpoints as a kind of evidence: a load result's parts, slowest first, and then its slices. */
#pragma once

#include "measure/load.h"

/* Those of load results, and the root spans of distributed traces. */
extern const EvidenceKind endpoint_kind, traced_endpoint_kind;

/* The measures that an endpoint has besides those of a LoadMeasureKind. */
enum { MEASURE_TRAFFIC_SHARE = 100, MEASURE_TAIL_SHARE, MEASURE_CPU_PER_REQUEST };

/* What a Subject of this kind holds in `own`. */
typedef struct {
    const Endpoint **rows; /* one for each source; NULL where a run lacks the endpoint */
    bool is_slice;
    bool is_repeat; /* it holds the same requests as the whole run, or as an earlier subject */
} EndpointRuns;

static inline const EndpointRuns *endpoint_runs(const Subject *subject)
{
    return subject->own;
}

/* Whether it is a real endpoint: neither a slice nor the row for the rest. */
bool subject_is_endpoint(const Subject *subject);

/* The median over the runs that hold the measure called `name`, or NAN. */
double endpoint_median(const Measurements *all, const Subject *subject, const char *name);

/* The check that failed most often in any one counted run, or NULL. */
const FailedCheck *most_failed_check(const Group *group);
