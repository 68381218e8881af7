#include "compare/load.h"

#include "base/number.h"
#include "compare/load_doubts.h"
#include "compare/reasons.h"
#include "measure/load_caveats.h"

static Verdict verdict_of(ShiftFinding finding)
{
    static const Verdict verdicts[] = {
        [SHIFT_UNKNOWN] = VERDICT_INSUFFICIENT_RUNS,
        [SHIFT_FEW_RUNS] = VERDICT_INSUFFICIENT_RUNS,
        [SHIFT_ROSE] = VERDICT_REGRESSION,
        [SHIFT_FELL] = VERDICT_IMPROVEMENT,
        [SHIFT_MAY_HAVE_RISEN] = VERDICT_SUSPECTED_REGRESSION,
        [SHIFT_NOISY] = VERDICT_TOO_NOISY,
        [SHIFT_MAY_HAVE_FALLEN] = VERDICT_NO_CHANGE,
        [SHIFT_NONE] = VERDICT_NO_CHANGE,
    };
    return verdicts[finding];
}

/* Adds nothing unless both sides hold the measure. */
static void add_measure(Comparison *comparison, LoadMeasure measure)
{
    LoadChange change = {.name = compare_text(comparison, "%s", load_measure_name(measure).text),
                         .measure = measure};
    each_side (side) {
        Series series = load_series(comparison->groups[side], measure);
        change.adjusted |= series.adjusted;
        change.runs[side] = series_keep_values(&series, &comparison->arena);
    }
    change.shift =
        median_shift_judge(change.runs[BEFORE], change.runs[AFTER], comparison->options.threshold);
    change.has_few_requests =
        measure.kind == MEASURE_PERCENTILE && comparison_short_run(comparison, measure.percent);
    bool is_judged = !change.has_few_requests || compare_is_waived(comparison, CODE_FEW_REQUESTS);
    change.verdict = is_judged ? verdict_of(change.shift.finding) : VERDICT_INSUFFICIENT_RUNS;
    if (change.shift.finding != SHIFT_UNKNOWN)
        vec_push(&comparison->load, change);
}

/* The wanted percentile, or the nearest higher one that all runs of both sides hold; else NAN. */
static double deciding_percent(const Comparison *comparison)
{
    double percent = comparison->options.percentile;
    for (;;) {
        double before = group_nearest_percent(comparison->groups[BEFORE], percent);
        percent = isnan(before) ? before : group_nearest_percent(comparison->groups[AFTER], before);
        if (!(percent > before))
            return percent;
    }
}

static void add_percentiles(Comparison *comparison, double deciding)
{
    Numbers percents = {0};
    group_percents(comparison->groups[BEFORE], &percents);
    bool pending = !isnan(deciding);
    vec_each (percent, &percents) {
        if (pending && deciding < *percent)
            add_measure(comparison, LOAD_PERCENTILE(deciding));
        pending &= deciding > *percent;
        add_measure(comparison, LOAD_PERCENTILE(*percent));
    }
    if (pending)
        add_measure(comparison, LOAD_PERCENTILE(deciding));
    vec_free(&percents);
}

void compare_load(Comparison *comparison)
{
    each_side (side)
        vec_each (run, &comparison->groups[side]->runs)
            if (run_is_counted(comparison->groups[side], run))
                vec_push(&comparison->loads[side], run->load);
    bool before = comparison->loads[BEFORE].len > 0, after = comparison->loads[AFTER].len > 0;
    if (before != after)
        compare_caveat(
            comparison, CODE_ONE_SIDED,
            compare_text(comparison,
                         "Only the %s side has load results, so latency is not compared.",
                         side_name(before ? BEFORE : AFTER)));
    comparison->from_load = before && after;
    if (!comparison->from_load)
        return;

    double percent = deciding_percent(comparison);
    add_percentiles(comparison, percent);
    static const LoadMeasureKind others[] = {MEASURE_MEAN, MEASURE_MAX, MEASURE_RATE,
                                             MEASURE_ERROR_RATE, MEASURE_RESPONSE_BYTES};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        add_measure(comparison, LOAD_MEASURE(others[i]));
    vec_each (change, &comparison->load)
        if (change->measure.kind == MEASURE_PERCENTILE && change->measure.percent == percent)
            comparison->deciding = change;

    Caveats caveats[SIDE_COUNT] = {{0}, {0}};
    each_side (side)
        group_load_caveats(comparison->groups[side], &caveats[side], &comparison->arena);
    compare_adopt_caveats(comparison, caveats);
    each_side (side)
        vec_free(&caveats[side]);
}
