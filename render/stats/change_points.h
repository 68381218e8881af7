/* Where a series of values changes: in lasting steps, or along a slow slope. The tests allow for
 * lone outliers and for noise that is correlated in time. docs/statistics.md explains them. */
#pragma once

#include "stats/statistics.h"

/* The runs on each side that a step needs, and the points that a drift needs. */
#define STEP_LEAST_RUNS 3
#define DRIFT_LEAST_POINTS 8

/* No noise is taken to be more closely correlated between neighbouring points. */
#define MOST_CORRELATION 0.9

/* Values in order, on a scale where their noise does not depend on their size. */
typedef struct {
    Values values;      /* one for each point: the median of its runs */
    const double *runs; /* how many runs each point has; NULL for one each */
    double least_noise; /* the least standard deviation of a point to believe; above zero */
    /* The variance of a point as its repeats or like series tell it, and the degrees of freedom of
     * that; else zeros. */
    double known_variance, known_freedom;
    double level; /* the chance of any finding in a series that never changed */
    /* Whether a change between two levels is large enough to report. */
    bool (*matters)(const void *context, double before, double after);
    const void *context;
} Sequence;

/* Points [from, at) have one level and [at, until) another. A drift starts at `at`. */
typedef struct {
    size_t from, at, until;
    double before, after; /* medians; of a drift, the two ends of its line */
    bool is_drift;
} ChangePoint;

typedef VEC(ChangePoint) ChangePoints;

/* The standard deviation that neighbouring values show, which a step or an outlier hardly sways. */
double jitter_of(Values values);

/* Appends the steps in order, or one drift where a slope describes the series as well. */
void find_change_points(const Sequence *sequence, ChangePoints *found);

/* Where another point would lie if nothing changed. */
typedef struct {
    double centre, error, freedom;
} Forecast;

/* From a sequence of one level, with at least two points. */
Forecast forecast_next(const Sequence *sequence);
