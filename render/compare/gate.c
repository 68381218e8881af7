#include "compare/gate.h"

#include "compare/endpoint_rules.h"
#include "compare/failures.h"
#include "compare/latency_rules.h"
#include "compare/load_doubts.h"
#include "compare/reasons.h"
#include "compare/unread.h"
#include "compare/verdict_subjects.h"

/* What a rule leaves without meaning, or needs. */
enum {
    DECIDING = 1 << 0, /* the percentile that the verdict rests on */
    OTHER_LATENCIES = 1 << 1,
    LATENCIES = DECIDING | OTHER_LATENCIES,
    GAINS = 1 << 2, /* whatever fell, since the service did less */
};

typedef struct {
    Code code;
    Verdict verdict;
    Breach (*find)(Comparison *comparison);
    unsigned voids, needs;
} Rule;

/* The first rule that applies gives the verdict. Failures come first, and a slower service before
 * any doubt that leaves its latencies their meaning. A pass is the last resort. */
static const Rule rules[] = {
    {CODE_MORE_ERRORS, VERDICT_REGRESSION, find_more_errors, .voids = GAINS},
    {CODE_MORE_ERRORS, VERDICT_REGRESSION, find_failing_endpoint, .voids = GAINS},
    {CODE_CHECKS_FAILED, VERDICT_REGRESSION, find_failed_checks, .voids = GAINS},
    {CODE_SMALLER_RESPONSES, VERDICT_REGRESSION, find_smaller_responses, .voids = GAINS},
    {CODE_RATE_MISSED, VERDICT_REGRESSION, find_missed_rate, .voids = GAINS},
    {CODE_THRESHOLD_FAILED, VERDICT_REGRESSION, find_failed_threshold, .voids = GAINS},

    {CODE_CLOSED_MODEL, VERDICT_NOT_COMPARABLE, find_closed_model, .voids = LATENCIES},
    {CODE_FAILING, VERDICT_NOT_COMPARABLE, find_failing_baseline, .voids = LATENCIES},
    {CODE_FAILING, VERDICT_NOT_COMPARABLE, find_failing_checks, .voids = LATENCIES},
    {CODE_LOAD_DIFFERS, VERDICT_NOT_COMPARABLE, find_unlike_load, .voids = LATENCIES},
    {CODE_UNANSWERED, VERDICT_NOT_COMPARABLE, find_unanswered, .voids = LATENCIES},

    {CODE_SLOWER, VERDICT_REGRESSION, find_slower, .needs = DECIDING},
    {CODE_TAIL_SLOWER, VERDICT_REGRESSION, find_slower_tail, .needs = OTHER_LATENCIES},
    {CODE_SUBJECT_SLOWER, VERDICT_REGRESSION, find_slower_subject, .needs = OTHER_LATENCIES},

    {CODE_UNREAD_EVIDENCE, VERDICT_NOT_COMPARABLE, find_unread_evidence, .voids = 0},
    {CODE_SUBJECT_MISSING, VERDICT_NOT_COMPARABLE, find_missing_endpoint, .voids = 0},
    {CODE_SUBJECT_MISSING, VERDICT_NOT_COMPARABLE, find_missing_subject, .voids = 0},
    {CODE_NO_PERCENTILE, VERDICT_INSUFFICIENT_RUNS, find_no_percentile, .voids = DECIDING},
    {CODE_FEW_RUNS, VERDICT_INSUFFICIENT_RUNS, find_few_runs, .needs = DECIDING},
    {CODE_FEW_REQUESTS, VERDICT_INSUFFICIENT_RUNS, find_few_requests, .voids = DECIDING},
    {CODE_OUTLIER_RUN, VERDICT_SUSPECTED_REGRESSION, find_outlier_run, .needs = DECIDING},
    {CODE_OVERLAP, VERDICT_SUSPECTED_REGRESSION, find_overlap, .needs = DECIDING},
    {CODE_OVERLAP, VERDICT_SUSPECTED_REGRESSION, find_suspect_endpoint, .needs = OTHER_LATENCIES},
    {CODE_OUTLIER_RUN, VERDICT_SUSPECTED_REGRESSION, find_outlier_endpoint,
     .needs = OTHER_LATENCIES},
    {CODE_NOISY, VERDICT_TOO_NOISY, find_noise, .needs = DECIDING},

    {CODE_FASTER, VERDICT_IMPROVEMENT, find_faster, .needs = DECIDING},
    {CODE_WITHIN_NOISE, VERDICT_NO_CHANGE, find_unconfirmed_fall, .needs = DECIDING},
    {CODE_WITHIN_NOISE, VERDICT_NO_CHANGE, find_no_change, .needs = DECIDING},
};

typedef struct {
    Comparison *comparison;
    const Rule *deciding; /* the rule that gives the verdict, so far */
    bool stands;          /* a reason that was not waived keeps the gate from passing */
    unsigned voided;
} Judging;

/* Once the gate cannot pass, only further failures are worth listing. Until then every rule is
 * heard, so that waiving one reason lets no other through unseen. */
static bool is_heard(const Judging *judging, const Rule *rule)
{
    if (rule->needs & judging->voided)
        return false;
    if (code_has_role(rule->code, PASSES_GATE))
        return !judging->deciding;
    return !judging->stands || rule->verdict == VERDICT_REGRESSION;
}

/* A waiver sets NOT-COMPARABLE aside. Any other verdict stays, and only a failure replaces it. */
static void hear(Judging *judging, const Rule *rule, Breach breach)
{
    Comparison *comparison = judging->comparison;
    bool stands = compare_reason(comparison, rule->code, breach.text);
    if (stands && !judging->stands)
        comparison->advice = breach.advice;
    judging->stands |= stands;
    const Rule *earlier = judging->deciding;
    bool outranks =
        !earlier || (rule->verdict == VERDICT_REGRESSION && earlier->verdict != VERDICT_REGRESSION);
    if (outranks && (stands || rule->verdict != VERDICT_NOT_COMPARABLE)) {
        judging->deciding = rule;
        comparison->headline = breach.headline;
    }
}

/* Keeps each row of the tables from claiming more than the verdict does. */
static void settle_rows(Comparison *comparison, unsigned voided)
{
    vec_each (change, &comparison->load) {
        bool is_worse = change->verdict == VERDICT_REGRESSION;
        if (voided & OTHER_LATENCIES || (voided & GAINS && !is_worse))
            change->verdict = VERDICT_NOT_COMPARABLE;
    }
    vec_each (change, &comparison->subjects)
        if (voided & OTHER_LATENCIES || (voided & GAINS && change->verdict == VERDICT_IMPROVEMENT))
            change->verdict = VERDICT_NOT_COMPARABLE;
}

Verdict gate_judge_load(Comparison *comparison)
{
    Judging judging = {.comparison = comparison};
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        Breach breach = rule->find(comparison);
        if (breach.text.len == 0)
            continue;
        bool is_waived = compare_is_waived(comparison, rule->code);
        vec_push(&comparison->breaches,
                 (Reason){code_str(rule->code), breach.text, .voids_gains = rule->voids & GAINS});
        if (is_heard(&judging, rule))
            hear(&judging, rule, breach);
        judging.voided |= is_waived ? rule->voids & GAINS : rule->voids;
    }
    const Rule *deciding = judging.deciding;
    comparison->gains_are_void = judging.voided & GAINS;
    comparison->rests_on_percentile = deciding && deciding->needs == DECIDING;
    describe_latency_change(comparison);
    if (deciding && code_has_role(deciding->code, PASSES_GATE))
        describe_noisy_subject(comparison);
    if (judging.voided & (OTHER_LATENCIES | GAINS))
        comparison->shape = comparison->shape_note = STR("");
    settle_rows(comparison, judging.voided);
    return deciding ? deciding->verdict : VERDICT_INSUFFICIENT_RUNS;
}

Verdict gate_judge_others(Comparison *comparison, Verdict verdict)
{
    Breach breach = find_unread_evidence(comparison);
    if (breach.text.len == 0)
        return verdict;
    vec_push(&comparison->breaches,
             (Reason){.code = code_str(CODE_UNREAD_EVIDENCE), .text = breach.text});
    if (verdict == VERDICT_REGRESSION || compare_is_waived(comparison, CODE_UNREAD_EVIDENCE)) {
        compare_reason(comparison, CODE_UNREAD_EVIDENCE, breach.text);
        return verdict;
    }
    size_t kept = 0;
    vec_each (reason, &comparison->reasons)
        if (reason->waived.len > 0 || code_named(reason->code) == CODE_CONDITIONS_DIFFER)
            comparison->reasons.at[kept++] = *reason;
    comparison->reasons.len = kept;
    compare_reason(comparison, CODE_UNREAD_EVIDENCE, breach.text);
    comparison->headline = breach.headline;
    comparison->advice = breach.advice;
    comparison->sensitivity = STR(ANY_RISE_COULD_HIDE);
    return VERDICT_NOT_COMPARABLE;
}
