/* The ways in which the latencies of two sides may not mean what they seem to. */
#pragma once

#include "compare/reasons.h"

Breach find_closed_model(Comparison *comparison);
Breach find_failing_baseline(Comparison *comparison);
Breach find_unlike_load(Comparison *comparison);
Breach find_no_percentile(Comparison *comparison);
Breach find_unanswered(Comparison *comparison);
Breach find_few_requests(Comparison *comparison);

/* The smallest run of either side with too few requests beyond the percentile, or NULL; and a
 * sentence that says so. */
const Artifact *comparison_short_run(const Comparison *comparison, double percent);
Str describe_short_run(const Artifact *run, double percent, Arena *arena);
