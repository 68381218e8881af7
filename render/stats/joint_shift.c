#include "stats/joint_shift.h"

#include "base/number.h"
#include "base/sort.h"
#include "stats/median_shift.h"

/* The rank test looks at every pair of values, so a longer side is tested as this many batches. */
#define MOST_TESTED 200

static size_t tested_count(Values values)
{
    return MIN(values.len, MOST_TESTED);
}

/* The medians of batches of neighbouring values, in `batches`. */
static Values batched(Values values, double batches[MOST_TESTED])
{
    size_t count = tested_count(values);
    for (size_t i = 0; i < count; i++) {
        size_t from = i * values.len / count, to = (i + 1) * values.len / count;
        batches[i] = median_of(values.at + from, to - from);
    }
    return (Values){batches, count};
}

static Interval range_of_both(const JointShift *shift)
{
    Interval before = range_of(shift->runs[BEFORE]), after = range_of(shift->runs[AFTER]);
    return (Interval){fmin(before.low, after.low), fmax(before.high, after.high)};
}

/* Values a side from which a fifth can be trimmed from each end. With five, the three that are left
 * lie close together by chance too often. */
#define LEAST_TRIMMED 6

typedef struct {
    double mean, squares, count;
} Moments;

/* The mean of what is left when `cut` values are dropped from each end, and the squared deviations
 * when those are instead moved to the nearest that stays. */
static Moments trimmed_moments(Values runs, size_t cut, bool by_logs)
{
    double *sorted = mem_new(double, runs.len);
    for (size_t i = 0; i < runs.len; i++)
        sorted[i] = by_logs ? log(runs.at[i]) : runs.at[i];
    qsort(sorted, runs.len, sizeof *sorted, compare_doubles);
    Moments moments = {0};
    double mean = 0;
    for (size_t i = 0; i < runs.len; i++) {
        size_t place = MIN(MAX(i, cut), runs.len - 1 - cut);
        double step = sorted[place] - mean;
        mean += step / (double)(i + 1);
        moments.squares += step * (sorted[place] - mean);
        if (place == i)
            moments.mean += (sorted[i] - moments.mean) / ++moments.count;
    }
    free(sorted);
    return moments;
}

/* Student's test or, when it `trims`, that of Yuen and Dixon. Timings scatter by factors, so it
 * takes logarithms where it can. */
static double t_test(const JointShift *shift, bool trims)
{
    bool by_logs = range_of_both(shift).low > 0;
    Moments sides[SIDE_COUNT];
    each_side (side) {
        Values runs = shift->runs[side];
        sides[side] =
            trimmed_moments(runs, trims && runs.len >= LEAST_TRIMMED ? runs.len / 5 : 0, by_logs);
    }
    Moments a = sides[BEFORE], b = sides[AFTER];
    double freedom = a.count + b.count - 2;
    double t =
        (b.mean - a.mean) / sqrt((a.squares + b.squares) / freedom * (1 / a.count + 1 / b.count));
    return isnan(t) ? 1 : student_p(t, freedom);
}

/* The p of the rank test when the sides do not overlap at all. */
static double least_rank_p(const JointShift *shift)
{
    double n = (double)tested_count(shift->runs[BEFORE]);
    double m = (double)tested_count(shift->runs[AFTER]);
    return 2 * exp(lgamma(n + 1) + lgamma(m + 1) - lgamma(n + m + 1));
}

/* Judges one measure alone, as if it had not moved. */
static void test_alone(JointShift *shift, double threshold)
{
    each_side (side)
        shift->medians[side] = median_of(shift->runs[side].at, shift->runs[side].len);
    shift->interval = NO_INTERVAL;
    shift->p = shift->joint_p = shift->hidden = NAN;
    shift->finding = JOINT_FEW_RUNS;
    if (MIN(shift->runs[BEFORE].len, shift->runs[AFTER].len) < SHIFT_LEAST_RUNS)
        return;
    double batches[SIDE_COUNT][MOST_TESTED];
    RankTest test = rank_test(batched(shift->runs[BEFORE], batches[BEFORE]),
                              batched(shift->runs[AFTER], batches[AFTER]));
    shift->p = test.p;
    shift->joint_p = 1;
    shift->interval = isnan(test.interval.low) ? test.bounds : test.interval;
    double loss = shift->more_is_better ? -test.bounds.low : test.bounds.high;
    shift->hidden = loss > 0 ? loss / fabs(shift->medians[BEFORE]) : 0;
    shift->finding = shift->hidden > MOST_HIDDEN * threshold ? JOINT_NOISY : JOINT_SAME;
}

/* Values that all lie within the threshold, as counts of allocations often do, could raise no
 * alarm however they fell on the sides. They take no share of the false-alarm rate. */
static bool could_alarm(const JointShift *shift, double threshold)
{
    Interval range = range_of_both(shift);
    return shift->finding != JOINT_FEW_RUNS && range.high > range.low &&
           (range.low <= 0 || range.high - range.low >= threshold * range.low * SLACK);
}

/* With six values a side the rank test cannot give a p below 0.002, which is too large among a
 * hundred measures. Student's test then weighs how far apart the sides are. One stray value can
 * spoil either, so the trimmed test gets a say too, and the two share the false-alarm rate. */
static double p_among(const JointShift *shift, size_t measures)
{
    bool ranks_suffice = least_rank_p(shift) <= FALSE_ALARM_RATE / (double)measures / 4;
    double plain = ranks_suffice ? shift->p : t_test(shift, false);
    return fmin(plain / 0.5, t_test(shift, true) / 0.2);
}

static void conclude(JointShift *shift, double threshold)
{
    double difference = shift->medians[AFTER] - shift->medians[BEFORE];
    int apart = (shift->interval.low > 0) - (shift->interval.high < 0);
    if (fabs(difference) < threshold * fabs(shift->medians[BEFORE]) * SLACK || difference == 0)
        return;
    bool worse = (difference > 0) != shift->more_is_better;
    if (shift->joint_p <= FALSE_ALARM_RATE && apart * difference > 0)
        shift->finding = worse ? JOINT_WORSE : JOINT_BETTER;
    else if (shift->joint_p <= 2 * FALSE_ALARM_RATE && worse)
        shift->finding = JOINT_MAYBE_WORSE;
    else if (shift->finding == JOINT_SAME && !worse)
        shift->finding = JOINT_MAYBE_BETTER;
}

static int by_joint_p(const void *shifts, uint32_t a, uint32_t b)
{
    JointShift *const *all = shifts;
    return ORDER(all[a]->joint_p, all[b]->joint_p);
}

void joint_shifts_judge(JointShift *const *shifts, size_t count, double threshold)
{
    VEC(JointShift *) family = {0};
    for (size_t i = 0; i < count; i++) {
        test_alone(shifts[i], threshold);
        if (could_alarm(shifts[i], threshold))
            vec_push(&family, shifts[i]);
    }
    vec_each (shift, &family)
        (*shift)->joint_p = p_among(*shift, family.len);

    /* Holm's procedure. */
    uint32_t *order = order_by(family.len, by_joint_p, family.at);
    double floor = 0;
    for (size_t i = 0; i < family.len; i++) {
        JointShift *shift = family.at[order[i]];
        floor = shift->joint_p = fmin(1, fmax(floor, shift->joint_p * (double)(family.len - i)));
        conclude(shift, threshold);
    }
    free(order);
    vec_free(&family);
}
