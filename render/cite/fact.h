/* Facts: what a target such as `p95`, or `total` with a function's name, is worth in a group of
 * runs, and the evidence behind it. Every number comes from the code in analysis/. */
#pragma once

#include "analysis/runs.h"
#include "analysis/view.h"
#include "cite/dimension.h"

/* A fact in the making; its texts and lists belong to the Facts that resolved it. */
typedef struct {
    Str what;                   /* "p95 latency", "Total CPU time of serializeOrder" */
    double as[DIMENSION_COUNT]; /* NAN where it cannot be written that way */
    Dimension usual;
    Str method; /* "measured (sampling, 11,820 samples, node@20.11)" */
    Artifacts files;
    Caveats caveats;
} Fact;
