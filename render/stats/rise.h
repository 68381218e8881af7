/* Whether a level keeps rising over time, as a leak does. docs/statistics.md explains the test. */
#pragma once

#include "stats/statistics.h"

#define RISE_LEAST_POINTS 5

typedef struct {
    bool keeps_rising; /* a warm-up that ends, one jump and a sawtooth do not */
    size_t from;       /* the first point of the rise */
    double slope;
    Interval interval; /* of the slope, at 95% */
} Rise;

/* `x` ascends, and has as many values as `y`. `level` is the chance of a false finding. */
Rise find_rise(const double *x, Values y, double level);
