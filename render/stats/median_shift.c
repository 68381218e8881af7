#include "stats/median_shift.h"

#include "base/number.h"

static double squared_deviations(Values values)
{
    double mean = 0;
    for (size_t i = 0; i < values.len; i++)
        mean += values.at[i] / (double)values.len;
    double sum = 0;
    for (size_t i = 0; i < values.len; i++)
        sum += (values.at[i] - mean) * (values.at[i] - mean);
    return sum;
}

/* `apart` is 1 or -1 when the after runs lie above or below the others beyond the noise, and
 * `worst` is the largest rise that the noise could hide. */
static ShiftFinding finding_of(const MedianShift *shift, int apart, double worst, double least)
{
    double difference = shift->after - shift->before;
    bool large = fabs(difference) >= least * SLACK;
    if (large && apart * difference > 0)
        return apart > 0 ? SHIFT_ROSE : SHIFT_FELL;
    if (large && difference > shift->margin)
        return SHIFT_MAY_HAVE_RISEN;
    if (shift->margin > least && worst > least)
        return SHIFT_NOISY;
    return large && difference < 0 ? SHIFT_MAY_HAVE_FALLEN : SHIFT_NONE;
}

static void judge_by_band(MedianShift *shift, Interval before, Interval after, double least)
{
    double difference = shift->after - shift->before;
    int apart = !shift->overlap && fabs(difference) > shift->band ? ORDER(difference, 0) : 0;
    double to_part = (before.high - shift->before) + (shift->after - after.low);
    shift->margin = shift->band;
    shift->interval =
        (Interval){fmax(difference - shift->band, -fabs(shift->before)), difference + shift->band};
    shift->detectable = fmax(least, fmax(shift->band, to_part));
    shift->finding = finding_of(shift, apart, shift->interval.high, least);
}

static void judge_by_rank(MedianShift *shift, RankTest test, double least)
{
    int apart = (test.interval.low > 0) - (test.interval.high < 0);
    shift->ranked = true;
    shift->p = test.p;
    shift->interval = test.interval;
    /* Whether a rise could hide in the noise is a one-sided question. */
    shift->margin = (test.bounds.high - test.bounds.low) / 2;
    shift->detectable = fmax(least, shift->after - shift->before - test.interval.low);
    shift->finding = finding_of(shift, apart, test.bounds.high, least);
}

MedianShift median_shift_judge(Values before, Values after, double threshold)
{
    MedianShift shift = {
        .before = median_of(before.at, before.len),
        .after = median_of(after.at, after.len),
        .band = NAN,
        .margin = NAN,
        .deviation = NAN,
        .p = NAN,
        .interval = NO_INTERVAL,
        .detectable = NAN,
    };
    size_t runs = MIN(before.len, after.len);
    if (runs == 0)
        return shift;
    Interval was = range_of(before), is = range_of(after);
    shift.overlap = is.low <= was.high && was.low <= is.high;
    shift.band = noise_band(before);
    if (runs < SHIFT_LEAST_RUNS) {
        shift.finding = SHIFT_FEW_RUNS;
        return shift;
    }
    shift.deviation = sqrt((squared_deviations(before) + squared_deviations(after)) /
                           (double)(before.len + after.len - 2));
    double least = threshold * fabs(shift.before);
    if (runs < SHIFT_RANKED_RUNS)
        judge_by_band(&shift, was, is, least);
    else
        judge_by_rank(&shift, rank_test(before, after), least);
    return shift;
}

double median_shift_runs_needed(const MedianShift *shift, double threshold)
{
    /* In standard errors: a change is confirmed four times in five at 2.8, and the margin is
     * usually below 2. The rank test needs a twentieth more runs than a t-test. */
    bool suspected =
        shift->finding == SHIFT_MAY_HAVE_RISEN || shift->finding == SHIFT_MAY_HAVE_FALLEN;
    double wanted_error =
        suspected ? (shift->after - shift->before) / 2.8 : threshold * fabs(shift->before) / 2;
    return ceil(1.05 * 2 * pow(shift->deviation / wanted_error, 2));
}
