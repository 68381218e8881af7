/* The rules that rest on the latencies of the two sides. */
#pragma once

#include "compare/reasons.h"

Breach find_slower(Comparison *comparison);
Breach find_slower_tail(Comparison *comparison);
Breach find_few_runs(Comparison *comparison);
Breach find_outlier_run(Comparison *comparison);
Breach find_overlap(Comparison *comparison);
Breach find_noise(Comparison *comparison);
Breach find_faster(Comparison *comparison);
Breach find_unconfirmed_fall(Comparison *comparison);
Breach find_no_change(Comparison *comparison);

/* Sets the smallest detectable change, and whether a change is in the tail alone. */
void describe_latency_change(Comparison *comparison);
