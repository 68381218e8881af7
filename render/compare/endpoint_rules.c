#include "compare/endpoint_rules.h"

#include "compare/failures.h"
#include "measure/endpoints.h"

/* An endpoint with this many requests in each run is not missing from another by chance. */
#define SURE_TO_RECUR 10

/* The share of checks that may fail on both sides. It is large, as many check only a duration. */
#define MOST_FAILING_CHECKS 0.25

/* An unconfirmed rise by this factor, with no overlap, is too large to pass. */
#define SUSPICIOUS_RISE 1.25

/* So is a median, or any one run, at these multiples of the worst run before. An endpoint has few
 * requests, so one run gets more room than the whole does. */
#define OUTLYING_MEDIAN 2
#define OUTLYING_RUN 10

static ErrorCount pooled_checks(const Artifacts *loads)
{
    ErrorCount count = {0, 0};
    vec_each (artifact, loads) {
        const LoadRun *load = (*artifact)->load;
        if (load->checks_passed >= 0 && load->checks_failed >= 0) {
            count.errors += round(load->checks_failed);
            count.requests += round(load->checks_passed) + round(load->checks_failed);
        }
    }
    return count;
}

/* A before side without checks is taken to have passed them, so that one which a change brings,
 * and fails, does not go through. */
Breach find_failed_checks(Comparison *comparison)
{
    ErrorCount before = pooled_checks(&comparison->loads[BEFORE]);
    ErrorCount after = pooled_checks(&comparison->loads[AFTER]);
    bool are_new = before.requests == 0;
    if (!errors_rose(are_new ? (ErrorCount){0, after.requests} : before, after, 1))
        return NO_BREACH;
    const FailedCheck *worst = most_failed_check(comparison->groups[AFTER]);
    Str named = worst ? compare_text(comparison, " The check “%.*s” failed most often.",
                                     STR_ARG(worst->name))
                      : STR("");
    Str text =
        are_new ? compare_text(
                      comparison, "%s of %s checks failed after, and the runs before had none.%s",
                      spell_count(after.errors).text, spell_count(after.requests).text, named.ptr)
                : compare_text(comparison, "The share of checks that failed %s%s",
                               describe_error_rise(comparison, before, after, "").ptr, named.ptr);
    return failure_breach(comparison, "More of the script's checks failed", text);
}

Breach find_failing_checks(Comparison *comparison)
{
    ErrorCount counts[SIDE_COUNT];
    each_side (side) {
        counts[side] = pooled_checks(&comparison->loads[side]);
        if (!(counts[side].errors > MOST_FAILING_CHECKS * counts[side].requests))
            return NO_BREACH;
    }
    return (Breach){
        compare_text(comparison,
                     "%s of the checks failed before, and %s after. A wrong answer is often "
                     "quicker than a right one.",
                     spell_share(counts[BEFORE].errors / counts[BEFORE].requests).text,
                     spell_share(counts[AFTER].errors / counts[AFTER].requests).text),
        STR("Too many of the script's checks fail on both sides to compare their latency."),
        STR("Mend what the checks find, or accept these runs with --waive failing=REASON.")};
}

static const Subject *namesake(const Measurements *all, const Subject *subject)
{
    vec_each (other, &all->subjects)
        if (str_equal(other->name, subject->name))
            return other;
    return NULL;
}

static ErrorCount pooled_endpoint(const Measurements *all, const Subject *subject)
{
    ErrorCount count = {0, 0};
    for (size_t i = 0; subject && i < all->sources.len; i++) {
        const Endpoint *row = endpoint_runs(subject)->rows[i];
        if (row && row->errors >= 0 && row->requests > 0) {
            count.errors += round(fmin(row->errors, row->requests));
            count.requests += round(row->requests);
        }
    }
    return count;
}

/* A rise of the whole's errors already fails the gate. */
Breach find_failing_endpoint(Comparison *comparison)
{
    const Measurements *before = comparison_measurements(comparison, &endpoint_kind, BEFORE);
    const Measurements *after = comparison_measurements(comparison, &endpoint_kind, AFTER);
    if (!before || !after || find_more_errors(comparison).text.len > 0)
        return NO_BREACH;
    vec_each (subject, &after->subjects) {
        ErrorCount was = pooled_endpoint(before, namesake(before, subject));
        ErrorCount is = pooled_endpoint(after, subject);
        if (!errors_rose(was, is, after->subjects.len))
            continue;
        const char *name = subject_label(comparison, subject->name);
        return failure_breach(comparison,
                              compare_text(comparison, "More requests to %s failed", name).ptr,
                              compare_text(comparison, "The error rate of %s %s", name,
                                           describe_error_rise(comparison, was, is, "").ptr));
    }
    return NO_BREACH;
}

/* The runs that lack the endpoint. One whose endpoints overflowed may hold it among the rest. */
static size_t runs_without(const Measurements *all, const Artifacts *loads, const Subject *subject)
{
    size_t count = 0;
    for (size_t i = 0; i < loads->len; i++)
        count += !(subject && i < all->sources.len && endpoint_runs(subject)->rows[i]) &&
                 !endpoints_find(&loads->at[i]->load->endpoints, STR(OTHER_ENDPOINTS));
    return count;
}

Breach find_missing_endpoint(Comparison *comparison)
{
    const Measurements *before = comparison_measurements(comparison, &endpoint_kind, BEFORE);
    const Measurements *after = comparison_measurements(comparison, &endpoint_kind, AFTER);
    if (!before || !after)
        return NO_BREACH;
    const Artifacts *loads = comparison->loads;
    vec_each (subject, &before->subjects) {
        const EndpointRuns *runs = endpoint_runs(subject);
        if (!subject_is_endpoint(subject) || (runs->is_repeat && after->subjects.len == 0) ||
            runs_without(before, &loads[BEFORE], subject) > 0)
            continue;
        size_t lacking = runs_without(after, &loads[AFTER], namesake(after, subject));
        double each = endpoint_median(before, subject, "requests");
        if (lacking == 0 || each * (double)lacking < SURE_TO_RECUR)
            continue;
        const char *name = subject_label(comparison, subject->name);
        return (Breach){
            compare_text(comparison, "Every run before timed %s, and %zu of the %zu after did not.",
                         name, lacking, loads[AFTER].len),
            compare_text(comparison, "The endpoint %s is missing from the after side.", name),
            STR("Run the same script on both sides, and save the same files. If the endpoint was "
                "removed or renamed, use --waive subject-missing=REASON.")};
    }
    return NO_BREACH;
}

Breach find_outlier_endpoint(Comparison *comparison)
{
    vec_each (change, &comparison->subjects) {
        const JointShift *shift = &change->shift;
        double before = range_of(shift->runs[BEFORE]).high;
        double after = range_of(shift->runs[AFTER]).high;
        if (change->kind != &endpoint_kind || !change->gated || shift->finding == JOINT_WORSE ||
            shift->finding == JOINT_FEW_RUNS || before == 0 ||
            (shift->medians[AFTER] <= OUTLYING_MEDIAN * before && after <= OUTLYING_RUN * before))
            continue;
        change->verdict = VERDICT_SUSPECTED_REGRESSION;
        return (Breach){
            STR("That is too far from the runs before to pass, though it is not confirmed."),
            compare_text(comparison, "%s: a run after has a %s of %s, and none before passed %s.",
                         subject_label(comparison, change->name), change->measure.name,
                         spell_ms(after).text, spell_ms(before).text),
            STR("Add runs, and find what happened to that endpoint in the slow ones.")};
    }
    return NO_BREACH;
}

/* Holding false alarms down over many endpoints must not let a large rise pass unconfirmed. */
static bool is_suspect(const SubjectChange *change)
{
    const JointShift *shift = &change->shift;
    bool are_apart = range_of(shift->runs[AFTER]).low > range_of(shift->runs[BEFORE]).high;
    bool is_large = shift->medians[AFTER] >= SUSPICIOUS_RISE * shift->medians[BEFORE];
    return shift->finding == JOINT_MAYBE_WORSE ||
           (shift->finding != JOINT_WORSE && are_apart && is_large);
}

Breach find_suspect_endpoint(Comparison *comparison)
{
    Breach breach = NO_BREACH;
    vec_each (change, &comparison->subjects) {
        const JointShift *shift = &change->shift;
        if (change->kind != &endpoint_kind || !change->gated || !is_suspect(change) ||
            shift->finding == JOINT_FEW_RUNS ||
            shift->medians[AFTER] < shift->medians[BEFORE] * (1 + comparison->options.threshold))
            continue;
        change->verdict = VERDICT_SUSPECTED_REGRESSION;
        if (breach.text.len > 0)
            continue;
        const char *name = subject_label(comparison, change->name);
        breach = (Breach){
            compare_text(
                comparison,
                "The runs after are slower at %s, but among all the endpoints that may be chance.",
                name),
            compare_text(comparison, "%s: %s went from %s to %s (%s).", name, change->measure.name,
                         spell_ms(shift->medians[BEFORE]).text,
                         spell_ms(shift->medians[AFTER]).text,
                         spell_relative(shift->medians[BEFORE], shift->medians[AFTER]).text),
            STR("Add runs, or send that endpoint more requests in each.")};
    }
    return breach;
}
