#include "compare/latency_rules.h"

#include "base/number.h"
#include "compare/load_doubts.h"

/* The rise of another latency that fails the gate, whatever became of the deciding one. */
#define LEAST_TAIL_RISE 0.5

/* The mean takes in the whole tail, so it needs the requests that this percentile does. */
#define MEAN_AS_PERCENTILE 95

/* An after run is an outlier from this many times the worst before run. */
#define OUTLIER_RATIO 2

/* With three runs the noise is measured on the before side. An after run that lies above its median
 * by this many times both that noise and the threshold shows that the after side has more. */
#define WIDER_AFTER 3

/* "p95 fell from 25.1 ms to 5.82 ms (−76.8%)", with no full stop. */
static Str describe_load_change(Comparison *comparison, const LoadChange *change)
{
    const MedianShift *shift = &change->shift;
    Spelled relative = spell_relative(shift->before, shift->after);
    const char *verb = shift->after > shift->before ? "rose" : "fell";
    return compare_text(comparison, "%.*s%s %s from %s to %s%s%s%s", STR_ARG(change->name),
                        change->adjusted ? " (adjusted)" : "",
                        median_shift_confirmed(shift) ? verb : "went",
                        spell_load_measure(change->measure, shift->before).text,
                        spell_load_measure(change->measure, shift->after).text,
                        *relative.text ? " (" : "", relative.text, *relative.text ? ")" : "");
}

static Str describe_runs(Comparison *comparison, const LoadChange *change)
{
    size_t before = change->runs[BEFORE].len;
    size_t after = change->runs[AFTER].len;
    if (before == after)
        return compare_text(comparison, "%zu run%s a side", before, plural((double)before));
    return compare_text(comparison, "%zu run%s before and %zu after", before,
                        plural((double)before), after);
}

static Str describe_sensitivity(Comparison *comparison, const LoadChange *change)
{
    const MedianShift *shift = &change->shift;
    Str runs = describe_runs(comparison, change);
    if (isnan(shift->detectable))
        return compare_text(comparison, "With %.*s, no change in %.*s can be told from noise.",
                            STR_ARG(runs), STR_ARG(change->name));
    Str share =
        shift->before > 0
            ? compare_text(comparison, " (%s)", spell_share(shift->detectable / shift->before).text)
            : STR("");
    return compare_text(comparison, "With %.*s, the smallest detectable change in %.*s was %s%.*s.",
                        STR_ARG(runs), STR_ARG(change->name), spell_ms(shift->detectable).text,
                        STR_ARG(share));
}

/* What the noise was measured to be, as the start of a sentence. */
static Str describe_noise(Comparison *comparison, const MedianShift *shift)
{
    if (median_shift_awaits_ranks(shift, comparison->options.threshold))
        return compare_text(comparison,
                            "Every after run is faster than every before run, but the noise band "
                            "of ±%s is wider than the fall",
                            spell_ms(shift->band).text);
    if (!shift->ranked)
        return compare_text(comparison, "The noise band is ±%s and the runs %s",
                            spell_ms(shift->band).text,
                            shift->overlap ? "overlap" : "do not overlap");
    return compare_text(
        comparison, "The rank test puts the change between %s and %s (p %s %s)",
        spell_signed(shift->interval.low, spell_ms(fabs(shift->interval.low))).text,
        spell_signed(shift->interval.high, spell_ms(fabs(shift->interval.high))).text,
        shift->p < 0.001 ? "<" : "=", spell_fixed(fmax(shift->p, 0.001), 3).text);
}

static Str advise(Comparison *comparison, const LoadChange *change)
{
    const MedianShift *shift = &change->shift;
    if (median_shift_awaits_ranks(shift, comparison->options.threshold))
        return compare_text(comparison,
                            "One more run %s would confirm the fall, if the sides still do not "
                            "overlap.",
                            change->runs[BEFORE].len == change->runs[AFTER].len  ? "a side"
                            : change->runs[BEFORE].len < change->runs[AFTER].len ? "before"
                                                                                 : "after");
    double have = (double)MIN(change->runs[BEFORE].len, change->runs[AFTER].len);
    double runs = fmax(median_shift_runs_needed(shift, comparison->options.threshold), have + 2);
    Str more = runs <= 100 ? compare_text(comparison, "About %.0f runs a side would decide", runs)
                           : STR("It would take over 100 runs a side to decide; longer runs or a "
                                 "quieter machine would need fewer");
    if (shift->finding != SHIFT_NOISY || !(shift->before > 0))
        return compare_text(comparison, "%.*s.", STR_ARG(more));
    double lenient = fmax(shift->margin, shift->after - shift->before) / shift->before;
    return compare_text(comparison, "%.*s. These runs can decide at --threshold %.0f.",
                        STR_ARG(more), floor(lenient * 100) + 1);
}

static bool finds(const Comparison *comparison, ShiftFinding finding)
{
    return comparison->deciding && comparison->deciding->shift.finding == finding;
}

static Str headline_of(Comparison *comparison, const LoadChange *change)
{
    return compare_text(comparison, "%.*s.", STR_ARG(describe_load_change(comparison, change)));
}

/* `conclusion` comes between the name of the percentile and "the threshold". */
static Breach shift_breach(Comparison *comparison, ShiftFinding finding, const char *conclusion)
{
    if (!finds(comparison, finding))
        return NO_BREACH;
    const LoadChange *change = comparison->deciding;
    bool is_undecided = finding == SHIFT_MAY_HAVE_RISEN || finding == SHIFT_NOISY;
    return (Breach){compare_text(comparison, "%s, so %s %s the %s%% threshold.",
                                 describe_noise(comparison, &change->shift).ptr, change->name.ptr,
                                 conclusion, spell_threshold(comparison).text),
                    headline_of(comparison, change),
                    is_undecided ? advise(comparison, change) : STR("")};
}

Breach find_slower(Comparison *comparison)
{
    if (comparison->deciding && comparison->deciding->has_few_requests &&
        !compare_is_waived(comparison, CODE_FEW_REQUESTS))
        return NO_BREACH;
    return shift_breach(comparison, SHIFT_ROSE, "is slower beyond the noise and");
}

static bool is_much_slower(const Comparison *comparison, const LoadChange *change)
{
    bool is_mean = change->measure.kind == MEASURE_MEAN;
    bool is_inner = change->measure.kind == MEASURE_PERCENTILE && change->measure.percent > 0 &&
                    change->measure.percent < 100;
    return (is_mean ? !comparison_short_run(comparison, MEAN_AS_PERCENTILE)
                    : is_inner && !change->has_few_requests) &&
           change != comparison->deciding && change->shift.finding == SHIFT_ROSE &&
           change->shift.after >= change->shift.before * (1 + LEAST_TAIL_RISE) * SLACK;
}

/* A slower deciding percentile already fails the gate, and a waiver of it covers the others. */
Breach find_slower_tail(Comparison *comparison)
{
    if (comparison->options.percentile_is_chosen || find_slower(comparison).text.len > 0)
        return NO_BREACH;
    const LoadChange *worst = NULL;
    vec_each (change, &comparison->load)
        if (is_much_slower(comparison, change) &&
            (!worst || (change->measure.kind == MEASURE_PERCENTILE &&
                        change->shift.after * worst->shift.before >
                            worst->shift.after * change->shift.before)))
            worst = change;
    if (!worst)
        return NO_BREACH;
    const LoadChange *deciding = comparison->deciding;
    Str headline = deciding ? compare_text(comparison, "%s, while %s.",
                                           describe_load_change(comparison, worst).ptr,
                                           describe_load_change(comparison, deciding).ptr)
                            : headline_of(comparison, worst);
    return (Breach){compare_text(comparison,
                                 "%s, so %s is slower beyond the noise, and by half or more. To "
                                 "judge one percentile alone, name it with --percentile.",
                                 describe_noise(comparison, &worst->shift).ptr, worst->name.ptr),
                    headline, STR("")};
}

Breach find_few_runs(Comparison *comparison)
{
    if (!finds(comparison, SHIFT_FEW_RUNS))
        return NO_BREACH;
    return (Breach){
        compare_text(comparison,
                     "Telling a change from noise takes %d runs a side, and this is %s.",
                     SHIFT_LEAST_RUNS, describe_runs(comparison, comparison->deciding).ptr),
        headline_of(comparison, comparison->deciding),
        compare_text(comparison, "Repeat the load test until each side has at least %d runs.",
                     SHIFT_LEAST_RUNS)};
}

static const Artifact *slowest_run(const Comparison *comparison, Side side, double *latency)
{
    const Artifact *slowest = NULL;
    *latency = 0;
    vec_each (load, &comparison->loads[side]) {
        double value = load_measure_of((*load)->load, comparison->deciding->measure);
        slowest = value > *latency ? *load : slowest;
        *latency = fmax(*latency, value);
    }
    return slowest;
}

Breach find_outlier_run(Comparison *comparison)
{
    if (!comparison->deciding || finds(comparison, SHIFT_ROSE) || finds(comparison, SHIFT_FEW_RUNS))
        return NO_BREACH;
    double before, after;
    const Artifact *baseline = slowest_run(comparison, BEFORE, &before);
    const Artifact *outlier = slowest_run(comparison, AFTER, &after);
    if (!baseline || !outlier || after <= OUTLIER_RATIO * before)
        return NO_BREACH;
    const char *name = comparison->deciding->name.ptr;
    return (Breach){
        compare_text(comparison,
                     "%s has a %s of %s, over twice that of the worst run before. A median hides "
                     "a stall that comes only now and then.",
                     outlier->path.ptr, name, spell_ms(after).text),
        compare_text(comparison, "One run after has a %s of %s, and none before passed %s.", name,
                     spell_ms(after).text, spell_ms(before).text),
        STR("Find what happened in that run. If the machine was to blame, measure it again.")};
}

Breach find_overlap(Comparison *comparison)
{
    return shift_breach(comparison, SHIFT_MAY_HAVE_RISEN,
                        "may differ by chance, though its median is worse by more than");
}

static Breach find_noise_after(Comparison *comparison)
{
    bool would_pass = finds(comparison, SHIFT_NONE) || finds(comparison, SHIFT_MAY_HAVE_FALLEN);
    if (!would_pass || comparison->deciding->shift.ranked)
        return NO_BREACH;
    const MedianShift *shift = &comparison->deciding->shift;
    double worst, usual = fmax(shift->band, comparison->options.threshold * shift->before);
    const Artifact *run = slowest_run(comparison, AFTER, &worst);
    if (!run || usual == 0 || worst - fmax(shift->before, shift->after) <= WIDER_AFTER * usual)
        return NO_BREACH;
    return (Breach){compare_text(comparison,
                                 "The after runs vary far more than those before: %s has a %s of "
                                 "%s. That could hide a regression larger than the %s%% threshold.",
                                 run->path.ptr, comparison->deciding->name.ptr,
                                 spell_ms(worst).text, spell_threshold(comparison).text),
                    headline_of(comparison, comparison->deciding),
                    STR("With five runs a side, the noise of both sides is allowed for.")};
}

Breach find_noise(Comparison *comparison)
{
    Breach breach = shift_breach(comparison, SHIFT_NOISY, "could hide a regression larger than");
    return breach.text.len > 0 ? breach : find_noise_after(comparison);
}

Breach find_faster(Comparison *comparison)
{
    return shift_breach(comparison, SHIFT_FELL, "is faster beyond the noise and");
}

Breach find_unconfirmed_fall(Comparison *comparison)
{
    if (!finds(comparison, SHIFT_MAY_HAVE_FALLEN))
        return NO_BREACH;
    const LoadChange *change = comparison->deciding;
    return (Breach){
        compare_text(
            comparison,
            "%s, so chance is not ruled out. These runs show no rise in %s beyond the %s%% "
            "threshold.",
            describe_noise(comparison, &change->shift).ptr, change->name.ptr,
            spell_threshold(comparison).text),
        compare_text(comparison, "%s: " UNCONFIRMED_FALL ".",
                     describe_load_change(comparison, change).ptr),
        advise(comparison, change)};
}

/* Runs that lie apart by a trifle would make the noise a puzzling reason. */
Breach find_no_change(Comparison *comparison)
{
    const LoadChange *change = comparison->deciding;
    if (finds(comparison, SHIFT_NONE) && !change->shift.ranked && !change->shift.overlap &&
        fabs(change->shift.after / change->shift.before - 1) < comparison->options.threshold)
        return (Breach){
            compare_text(comparison,
                         "The noise band is ±%s, and %s moved by less than the %s%% threshold.",
                         spell_ms(change->shift.band).text, change->name.ptr,
                         spell_threshold(comparison).text),
            headline_of(comparison, change), STR("")};
    return shift_breach(comparison, SHIFT_NONE, "shows no change beyond both the noise and");
}

static void find_shape(Comparison *comparison)
{
    const LoadChange *middle = comparison_load(comparison, STR("p50"));
    const LoadChange *tail = comparison->deciding;
    vec_each (change, &comparison->load)
        if (!median_shift_confirmed(&tail->shift) && change->measure.kind == MEASURE_PERCENTILE &&
            change->measure.percent > tail->measure.percent && change->measure.percent < 100 &&
            !change->has_few_requests && median_shift_confirmed(&change->shift))
            tail = change;
    if (!middle || tail->measure.percent <= 50 || !median_shift_confirmed(&tail->shift))
        return;
    Str of_middle = describe_load_change(comparison, middle);
    double followed = (middle->shift.after / middle->shift.before - 1) /
                      (tail->shift.after / tail->shift.before - 1);
    if (middle->shift.finding == tail->shift.finding) {
        comparison->shape = STR("systemic");
        comparison->shape_note = compare_text(
            comparison, "The change is systemic, not only in the tail: %.*s.", STR_ARG(of_middle));
    } else if (followed < 0.5) {
        comparison->shape = STR("tail-only");
        comparison->shape_note =
            compare_text(comparison, "The change is tail-only: %.*s, while %.*s.",
                         STR_ARG(describe_load_change(comparison, tail)), STR_ARG(of_middle));
    }
}

void describe_latency_change(Comparison *comparison)
{
    const LoadChange *deciding = comparison->deciding;
    comparison->sensitivity = deciding ? describe_sensitivity(comparison, deciding)
                                       : STR("No change in latency could have been detected.");
    if (deciding && !deciding->has_few_requests)
        find_shape(comparison);
}
