/* What became of the whole of some costs, once rises and falls are set against each other. */
#pragma once

#include "stats/cost_significance.h"

/* Rows that explain a change make it count from this part of the threshold. */
#define EXPLAINED_PART 0.4

/* Two processes of the same code can differ by nearly this much of the whole, in ways that look
 * like a change in one function. It takes this many runs a side to show whether they do. */
#define BETWEEN_PROCESSES 0.2
#define NET_LEAST_RUNS 3

typedef enum {
    NET_ROSE,
    NET_FELL,
    NET_MAY_HAVE_RISEN, /* the whole or a part of it points to a rise that is not confirmed */
    NET_NOISY,          /* a rise of over twice the threshold could hide */
    NET_NONE,
} NetFinding;

/* All amounts are fractions of the before side's whole, or of the after side's if that is 0. */
typedef struct {
    NetFinding finding;
    double change;
    Interval interval; /* its upper end is the largest rise that could hide */
    double moved;      /* confirmed growth that confirmed shrinkage makes up for */
    size_t suspect;    /* the unconfirmed row that most points to a rise, or SIZE_MAX */
    bool is_self;      /* the sides have the very same figures, as a file and its copy do */
} NetChange;

/* `result` is that of `test`, whose rows add up and of which at least one was tested. */
NetChange net_change_judge(const CostTest *test, const CostTestResult *result);

/* The largest rise of the raw totals that may hide behind a pass. They get more room than
 * MOST_HIDDEN, since they also follow the speed of the machine and the length of the run. */
double room_in_totals(double threshold);

/* The change of the raw totals, whatever the divisors. A scale hides a rise that all rows share,
 * and this shows it: as NET_MAY_HAVE_RISEN when it exceeds the threshold and the scatter between
 * runs, as NET_NOISY when a large one could hide in that scatter, and else as NET_NONE. */
NetChange net_change_of_totals(const CostTest *test);
