/* The statistical tests behind comparisons. They know nothing of profiles or load tests. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/mem.h"

/* For sums and orders, to which an unknown value adds nothing. */
static inline double or_zero(double value)
{
    return isfinite(value) ? value : 0;
}

/* A relative difference this small is the rounding of floating-point arithmetic. */
#define ROUNDING 1e-11

/* `after`, or `before` if only rounding tells them apart, so that their difference is 0. */
static inline double without_rounding(double before, double after)
{
    return fabs(after - before) <= ROUNDING * fabs(before) ? before : after;
}

/* Lets a change of exactly the threshold count, whatever rounding did to it. */
#define SLACK (1 - 1e-9)

/* The largest rise that may hide behind a pass, in thresholds. */
#define MOST_HIDDEN 2

/* Finite values that live elsewhere, in any order. */
typedef struct {
    const double *at;
    size_t len;
} Values;

/* The median of those of `values` that are known. */
double median_of(const double *values, size_t count);

/* The noise band of repeated runs: the furthest that one lies from their median. NAN below two. */
double noise_band(Values runs);

/* Both ends are NAN when there is none. */
typedef struct {
    double low, high;
} Interval;

#define NO_INTERVAL ((Interval){NAN, NAN})

/* The least and the greatest of the values. */
Interval range_of(Values values);

/* A straight line, fitted by least squares. */
typedef struct {
    double start, slope; /* `start` is its value at x = 0 */
    double spread;       /* the sum of squares of x about its mean */
} FittedLine;

FittedLine fit_line(const double *x, const double *y, size_t count);

/* The two things compared. */
typedef enum { BEFORE, AFTER, SIDE_COUNT } Side;

#define each_side(side) for (Side side = BEFORE; (side) < SIDE_COUNT; (side)++)

typedef struct {
    double p;          /* two-sided */
    Interval interval; /* the shifts, after - before, that the test does not reject at 5% */
    Interval bounds;   /* each end holds by itself at 95%, which makes a 90% interval */
} RankTest;

/* The Wilcoxon-Mann-Whitney test. It is exact up to 50 values a side; a tie counts against a
 * difference. With too few values to reach 5%, there is no interval. */
RankTest rank_test(Values before, Values after);

/* Fisher's exact test, one-sided: the chance that the second group has `hits_b` hits or more if
 * both groups have the same rate. */
double fisher_rise(double hits_a, double size_a, double hits_b, double size_b);

/* The two-sided tail of Student's t; with infinite `freedom`, of the normal distribution. */
double student_p(double t, double freedom);

/* The t whose two-sided tail is `p`. */
double student_quantile(double p, double freedom);

/* The largest of `p` that the Benjamini-Hochberg procedure accepts at the false discovery rate
 * `rate`, or -1 if it accepts none. */
double discovery_cutoff(Values p, double rate);
