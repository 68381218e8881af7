/* Which of many measures, each with a value for each run, have moved beyond the noise. The chance
 * of confirming any change when there is none is held at 5% over all of them together.
 * docs/statistics.md explains the rule. */
#pragma once

#include "stats/statistics.h"

#define FALSE_ALARM_RATE 0.05

typedef enum {
    JOINT_FEW_RUNS,
    JOINT_WORSE,
    JOINT_BETTER,
    JOINT_MAYBE_WORSE,  /* it would be confirmed at twice the false-alarm rate */
    JOINT_NOISY,        /* a loss of over twice the threshold could hide in the noise */
    JOINT_MAYBE_BETTER, /* none could, and the median is better by the threshold or more */
    JOINT_SAME,
} JointFinding;

/* Set the first two members. The rest are NAN where the runs do not tell. */
typedef struct {
    Values runs[SIDE_COUNT]; /* neither is empty */
    bool more_is_better;

    JointFinding finding;
    double medians[SIDE_COUNT];
    Interval interval; /* of after - before: the rank test's, else all that pairs of runs give */
    double p;          /* of the rank test, for this measure alone */
    double joint_p;    /* allowing for all the others */
    double hidden;     /* the largest loss that could hide, as a fraction of the before median */
} JointShift;

/* `threshold` is the least change that counts, as a fraction of the before median. */
void joint_shifts_judge(JointShift *const *shifts, size_t count, double threshold);

static inline bool joint_shift_confirmed(const JointShift *shift)
{
    return shift->finding == JOINT_WORSE || shift->finding == JOINT_BETTER;
}
