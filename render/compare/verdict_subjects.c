#include "compare/verdict_subjects.h"

#include "base/number.h"
#include "compare/subject_cause.h"

/* The loss, in thresholds, that may hide in a measure that looks better, beside an improvement. */
#define MOST_HIDDEN_BESIDE_GAINS 4

/* The gated measures that have one verdict. */
typedef struct {
    const SubjectChange *leader; /* the one to name; NULL when there is none */
    size_t subjects;
} Tally;

/* How far it moved, or could have. */
static double weight_of(const SubjectChange *change)
{
    const JointShift *shift = &change->shift;
    if (shift->finding == JOINT_NOISY || shift->finding == JOINT_SAME)
        return shift->hidden;
    return fabs(log(fabs(shift->medians[AFTER] / shift->medians[BEFORE])));
}

/* A subject is spoken for by its first measure with that verdict, which puts time ahead of memory.
 * Without `verdict`, every gated subject counts. */
static Tally tally(const Comparison *comparison, const Verdict *verdict)
{
    Tally found = {0};
    const Subject *last = NULL;
    vec_each (change, &comparison->subjects) {
        if (!change->gated || (verdict && change->verdict != *verdict) ||
            change->subjects[AFTER] == last)
            continue;
        last = change->subjects[AFTER];
        found.subjects++;
        if (!found.leader || weight_of(change) > weight_of(found.leader))
            found.leader = change;
    }
    return found;
}

#define tally_of(comparison, verdict) tally((comparison), &(Verdict){(verdict)})

/* "The time of Parse rose from 1.2 ms to 2.4 ms (+100%)", with no full stop. */
static const char *describe_change(Comparison *comparison, const SubjectChange *change)
{
    const JointShift *shift = &change->shift;
    double before = shift->medians[BEFORE], after = shift->medians[AFTER];
    Spelled relative = spell_relative(before, after);
    return compare_text(comparison, "%s%s%s %s from %s to %s%s%s%s",
                        subject_label(comparison, change->name), change->name.len ? ": " : "",
                        change->measure.name,
                        !joint_shift_confirmed(shift) ? "went"
                        : after > before              ? "rose"
                                                      : "fell",
                        spell_value(&change->measure, before).text,
                        spell_value(&change->measure, after).text, *relative.text ? " (" : "",
                        relative.text, *relative.text ? ")" : "")
        .ptr;
}

/* "2 of 14 benchmarks are", or "The benchmark is". */
static const char *how_many(Comparison *comparison, Tally some)
{
    size_t all = tally(comparison, NULL).subjects;
    const char *noun = some.leader->kind->subject;
    if (all == 1)
        return compare_text(comparison, "The %s is", noun).ptr;
    return compare_text(comparison, "%s of %s %ss %s", spell_count((double)some.subjects).text,
                        spell_count((double)all).text, noun, some.subjects == 1 ? "is" : "are")
        .ptr;
}

static Str explain_confirmed(Comparison *comparison, Tally some, const char *how)
{
    const SubjectChange *change = some.leader;
    Interval interval = change->shift.interval;
    return compare_text(
        comparison,
        "%s %s beyond the noise and the %s%% threshold, with the chance of a false alarm held at "
        "5%% over all that was compared. For %s, the change in %s lies between %s and %s.%s",
        how_many(comparison, some), how, spell_threshold(comparison).text,
        subject_label(comparison, change->name), change->measure.name,
        spell_signed(interval.low, spell_value(&change->measure, fabs(interval.low))).text,
        spell_signed(interval.high, spell_value(&change->measure, fabs(interval.high))).text,
        subject_cause(comparison, change).ptr);
}

static Str describe_hidden(Comparison *comparison, const SubjectChange *change)
{
    if (!isfinite(change->shift.hidden))
        return compare_text(comparison, "a rise from zero in the %s of %s", change->measure.name,
                            subject_label(comparison, change->name));
    return compare_text(comparison, "a loss of up to %s in the %s of %s",
                        spell_share(change->shift.hidden).text, change->measure.name,
                        subject_label(comparison, change->name));
}

static Str describe_sensitivity(Comparison *comparison)
{
    const SubjectChange *worst = NULL;
    vec_each (change, &comparison->subjects)
        if (change->gated && !joint_shift_confirmed(&change->shift) &&
            change->shift.hidden > (worst ? worst->shift.hidden : 0))
            worst = change;
    return worst
               ? compare_text(comparison, "Where no change was confirmed, the noise could hide %s.",
                              describe_hidden(comparison, worst).ptr)
               : STR("");
}

void describe_noisy_subject(Comparison *comparison)
{
    Tally noisy = tally_of(comparison, VERDICT_TOO_NOISY);
    if (noisy.leader)
        comparison->sensitivity =
            compare_text(comparison, "%.*s %s noisier, and that could hide %s.",
                         STR_ARG(comparison->sensitivity), how_many(comparison, noisy),
                         describe_hidden(comparison, noisy.leader).ptr);
}

/* Each of these adds its reason if it applies, and returns whether it did. */

static bool find_worse(Comparison *comparison)
{
    Tally worse = tally_of(comparison, VERDICT_REGRESSION);
    if (worse.leader)
        compare_reason(comparison, CODE_SUBJECT_SLOWER,
                       explain_confirmed(comparison, worse, "worse"));
    return worse.leader;
}

Breach find_missing_subject(Comparison *comparison)
{
    Str headline = STR("What the before side measured was not all measured after.");
    if (comparison->subject_failure.len > 0)
        return (Breach){comparison->subject_failure, headline,
                        STR("Mend what failed, and measure again.")};
    if (comparison->subjects_lost.len > 0)
        return (Breach){comparison->subjects_lost, headline,
                        STR("Measure the same things under the same names on both sides. If one "
                            "was removed or renamed, use --waive subject-missing=REASON.")};
    if (comparison->from_subjects && !tally(comparison, NULL).leader)
        return (Breach){STR("The sides have no subject with the same name and a measure that the "
                            "verdict can rest on."),
                        headline,
                        STR("Measure the same things under the same names on both sides.")};
    return NO_BREACH;
}

static bool find_missing(Comparison *comparison)
{
    Breach breach = find_missing_subject(comparison);
    if (breach.text.len > 0 && compare_reason(comparison, CODE_SUBJECT_MISSING, breach.text))
        comparison->advice = breach.advice;
    return breach.text.len > 0;
}

static bool find_few_values(Comparison *comparison)
{
    Tally few = tally_of(comparison, VERDICT_INSUFFICIENT_RUNS);
    if (!few.leader)
        return false;
    const JointShift *shift = &few.leader->shift;
    compare_reason(comparison, CODE_FEW_RUNS,
                   compare_text(comparison,
                                "%s measured too few times. Telling a change from noise takes %d "
                                "values a side, and %s has %zu before and %zu after.",
                                how_many(comparison, few), SHIFT_LEAST_RUNS,
                                subject_label(comparison, few.leader->name),
                                shift->runs[BEFORE].len, shift->runs[AFTER].len));
    comparison->advice = STR("Repeat the measurement until each side has six values or more.");
    return true;
}

static bool find_suspect(Comparison *comparison)
{
    Tally suspect = tally_of(comparison, VERDICT_SUSPECTED_REGRESSION);
    if (suspect.leader)
        compare_reason(
            comparison, CODE_OVERLAP,
            compare_text(comparison,
                         "%s worse by more than the %s%% threshold, but may differ by chance. %s.",
                         how_many(comparison, suspect), spell_threshold(comparison).text,
                         describe_change(comparison, suspect.leader)));
    return suspect.leader;
}

/* Whether some measure is confirmed better, and every noisy one points the same way. */
static bool noise_only_blurs_gains(const Comparison *comparison)
{
    vec_each (change, &comparison->subjects) {
        const JointShift *shift = &change->shift;
        double rise = shift->medians[AFTER] - shift->medians[BEFORE];
        if (change->gated && change->verdict == VERDICT_TOO_NOISY &&
            ((shift->more_is_better ? -rise : rise) >= 0 ||
             shift->hidden > MOST_HIDDEN_BESIDE_GAINS * comparison->options.threshold))
            return false;
    }
    return tally_of(comparison, VERDICT_IMPROVEMENT).leader;
}

static bool find_noisy(Comparison *comparison)
{
    Tally noisy = tally_of(comparison, VERDICT_TOO_NOISY);
    if (!noisy.leader || noise_only_blurs_gains(comparison))
        return false;
    compare_reason(comparison, CODE_NOISY,
                   compare_text(comparison,
                                "%s too noisy to rule out a loss of twice the %s%% threshold.",
                                how_many(comparison, noisy), spell_threshold(comparison).text));
    return true;
}

/* The gated measure that looks most improved, though it is not confirmed; or NULL. */
static const SubjectChange *unconfirmed_gain(const Comparison *comparison)
{
    const SubjectChange *largest = NULL;
    vec_each (change, &comparison->subjects)
        if (change->gated && change->shift.finding == JOINT_MAYBE_BETTER &&
            (!largest || weight_of(change) > weight_of(largest)))
            largest = change;
    return largest;
}

static Str headline_of(Comparison *comparison, Verdict verdict)
{
    Tally all = tally(comparison, NULL), own = tally_of(comparison, verdict);
    Tally better = tally_of(comparison, VERDICT_IMPROVEMENT);
    if (verdict == VERDICT_NOT_COMPARABLE || !all.leader)
        return find_missing_subject(comparison).headline;
    const char *noun = all.leader->kind->subject;
    const SubjectChange *gain = verdict == VERDICT_NO_CHANGE ? unconfirmed_gain(comparison) : NULL;
    if (gain && all.subjects == 1)
        return compare_text(comparison, "%s: not worse, the gain is not confirmed.",
                            describe_change(comparison, gain));
    if (gain)
        return compare_text(comparison, "None of the %s %ss is worse, and no gain is confirmed.",
                            spell_count((double)all.subjects).text, noun);
    if (verdict == VERDICT_NO_CHANGE && all.subjects > 1)
        return compare_text(comparison,
                            "None of the %s %ss changed beyond the noise and the threshold.",
                            spell_count((double)all.subjects).text, noun);
    if (verdict == VERDICT_TOO_NOISY && better.leader)
        return compare_text(comparison, "%s, but the noise leaves %s undecided.",
                            describe_change(comparison, better.leader),
                            subject_label(comparison, own.leader->name));
    if (verdict == VERDICT_TOO_NOISY && all.subjects > 1)
        return compare_text(
            comparison, "No change is confirmed, but the noise leaves %s of %s %ss undecided.",
            spell_count((double)own.subjects).text, spell_count((double)all.subjects).text, noun);
    size_t more = own.subjects - 1;
    if (more > 0 && (verdict == VERDICT_IMPROVEMENT || verdict == VERDICT_REGRESSION))
        return compare_text(comparison, "%s, and %s more %s%s %s %s.",
                            describe_change(comparison, own.leader), spell_count((double)more).text,
                            noun, plural((double)more), more == 1 ? "is" : "are",
                            verdict == VERDICT_IMPROVEMENT ? "better" : "worse");
    return compare_text(comparison, "%s.", describe_change(comparison, own.leader));
}

static Str advise(Comparison *comparison, Verdict verdict)
{
    double hidden = 0;
    vec_each (change, &comparison->subjects)
        if (change->gated && change->verdict == VERDICT_TOO_NOISY)
            hidden = fmax(hidden, change->shift.hidden);
    Str lenient = verdict == VERDICT_TOO_NOISY && hidden < 1
                      ? compare_text(comparison, " These values can decide at --threshold %.0f.",
                                     floor(hidden * 100 / MOST_HIDDEN) + 1)
                      : STR("");
    return compare_text(
        comparison,
        "Measure the undecided ones again with more repeats, or on a quieter machine.%s",
        lenient.ptr);
}

/* Waiving one reason must not let the next through unseen, so the search goes on past it. */
Verdict verdict_from_subjects(Comparison *comparison)
{
    static const struct {
        bool (*find)(Comparison *);
        Verdict verdict;
    } doubts[] = {
        {find_worse, VERDICT_REGRESSION},
        {find_missing, VERDICT_NOT_COMPARABLE},
        {find_few_values, VERDICT_INSUFFICIENT_RUNS},
        {find_suspect, VERDICT_SUSPECTED_REGRESSION},
        {find_noisy, VERDICT_TOO_NOISY},
    };
    Verdict verdict = VERDICT_NO_CHANGE;
    for (size_t i = 0; i < COUNT_OF(doubts); i++) {
        if (!doubts[i].find(comparison))
            continue;
        bool is_waived = vec_last(&comparison->reasons)->waived.len > 0;
        bool is_set_aside = is_waived && doubts[i].verdict == VERDICT_NOT_COMPARABLE &&
                            tally(comparison, NULL).leader;
        if (verdict == VERDICT_NO_CHANGE && !is_set_aside)
            verdict = doubts[i].verdict;
        if (!is_waived)
            break;
    }
    Tally better = tally_of(comparison, VERDICT_IMPROVEMENT);
    if (better.leader && verdict != VERDICT_NOT_COMPARABLE) {
        compare_reason(comparison, CODE_FASTER, explain_confirmed(comparison, better, "better"));
        verdict = verdict == VERDICT_NO_CHANGE ? VERDICT_IMPROVEMENT : verdict;
    } else if (verdict == VERDICT_NO_CHANGE) {
        compare_reason(
            comparison, CODE_WITHIN_NOISE,
            compare_text(comparison,
                         "No measure moved beyond both the noise and the %s%% threshold.",
                         spell_threshold(comparison).text));
        const SubjectChange *gain = unconfirmed_gain(comparison);
        if (gain)
            comparison->advice =
                compare_text(comparison, "More repeats would tell whether the %s of %s is better.",
                             gain->measure.name, subject_label(comparison, gain->name));
    }
    if (verdict == VERDICT_SUSPECTED_REGRESSION || verdict == VERDICT_TOO_NOISY)
        comparison->advice = advise(comparison, verdict);
    comparison->sensitivity = describe_sensitivity(comparison);
    comparison->headline = headline_of(comparison, verdict);
    return verdict;
}

Breach find_slower_subject(Comparison *comparison)
{
    Tally worse = tally_of(comparison, VERDICT_REGRESSION);
    if (!worse.leader)
        return NO_BREACH;
    return (Breach){explain_confirmed(comparison, worse, "worse"),
                    headline_of(comparison, VERDICT_REGRESSION), STR("")};
}
