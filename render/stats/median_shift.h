/* Whether a figure that is measured once a run, such as p95, has moved beyond the noise between
 * runs. docs/statistics.md explains the rule. */
#pragma once

#include "stats/statistics.h"

/* Runs a side that any finding needs, and from which the rank test replaces the band. */
#define SHIFT_LEAST_RUNS 3
#define SHIFT_RANKED_RUNS 4

typedef enum {
    SHIFT_UNKNOWN, /* a side has no value */
    SHIFT_FEW_RUNS,
    SHIFT_ROSE,
    SHIFT_FELL,
    SHIFT_MAY_HAVE_RISEN,  /* the median is past the band and the threshold, but the runs overlap */
    SHIFT_NOISY,           /* a rise larger than the threshold could hide in the noise */
    SHIFT_MAY_HAVE_FALLEN, /* no such rise could, and the median fell by the threshold or more */
    SHIFT_NONE,
} ShiftFinding;

/* Everything is in the figure's own unit, and NAN where the runs do not tell. */
typedef struct {
    ShiftFinding finding;
    double before, after; /* medians */
    double band;          /* the furthest that a before run lies from its median */
    double margin;        /* the noise that was allowed for: the band, or the rank test's */
    double deviation;     /* the standard deviation of a run, pooled over both sides */
    bool overlap;
    bool ranked;       /* judged by the rank test, not by the band and the overlap */
    double p;          /* of the rank test, two-sided */
    Interval interval; /* of after - before: the rank test's, else the difference +- the band */
    double detectable; /* the smallest rise of the median that these runs would have confirmed */
} MedianShift;

/* `threshold` is the least change that counts, as a fraction of the before median. */
MedianShift median_shift_judge(Values before, Values after, double threshold);

/* Whether every after run is below every before run, and only the band keeps the fall from being
 * confirmed. The rank test will confirm it, if further runs lie apart too. */
static inline bool median_shift_awaits_ranks(const MedianShift *shift, double threshold)
{
    return !shift->ranked && !shift->overlap && shift->finding != SHIFT_FELL &&
           shift->before - shift->after >= threshold * fabs(shift->before) * SLACK;
}

/* About how many runs a side would settle a shift that is noisy, or may have risen or fallen. */
double median_shift_runs_needed(const MedianShift *shift, double threshold);

static inline bool median_shift_confirmed(const MedianShift *shift)
{
    return shift->finding == SHIFT_ROSE || shift->finding == SHIFT_FELL;
}
