#include "compare/load_doubts.h"

#include "base/number.h"
#include "compare/failures.h"

/* The share of a baseline's requests that may fail before its latency is partly theirs. */
#define MOST_FAILING 0.05

/* How far apart the rates of two sides may be with a stated target, and those of any two runs. */
#define LOOSE_RATE_TOLERANCE 0.20

#define MOST_LENGTH_RATIO 2
#define ITERATION_TOLERANCE 0.20

Breach find_closed_model(Comparison *comparison)
{
    Buf why = {0};
    if (!group_first_unfit(comparison->groups[BEFORE], load_supports_latency, &why))
        group_first_unfit(comparison->groups[AFTER], load_supports_latency, &why);
    Str text = arena_copy(&comparison->arena, buf_str(&why));
    vec_free(&why);
    return (Breach){text, STR("These load tests cannot support a claim about latency."),
                    STR("Test with an open arrival model that meets its rate, or accept these runs "
                        "with --waive closed-model=REASON.")};
}

Breach find_failing_baseline(Comparison *comparison)
{
    ErrorCount count = pooled_errors(&comparison->loads[BEFORE]);
    if (!(count.errors > MOST_FAILING * count.requests))
        return NO_BREACH;
    ErrorCount after = pooled_errors(&comparison->loads[AFTER]);
    return (Breach){
        compare_text(comparison,
                     "%s of the requests failed before (%s of %s), and %s after. A failure is "
                     "often quicker than an answer, or as slow as a timeout.",
                     spell_share(count.errors / count.requests).text,
                     spell_count(count.errors).text, spell_count(count.requests).text,
                     spell_share(after.errors / after.requests).text),
        STR("Too many requests failed before the change for its latency to be a baseline."),
        STR("Measure a baseline that works, or accept these runs with --waive failing=REASON.")};
}

/* ---- Whether both sides were given the same load ---- */

typedef double (*LoadNumber)(const LoadRun *run);

static double rate_of(const LoadRun *run)
{
    return run->model == MODEL_OPEN || run->model == MODEL_PACED ? run->achieved_rate : NAN;
}

static double length_of(const LoadRun *run)
{
    return run->duration_s;
}

static double requests_in_iteration(const LoadRun *run)
{
    return run->achieved_rate / run->iteration_rate;
}

static double median_over(const Artifacts *loads, LoadNumber number)
{
    Numbers values = {0};
    vec_each (load, loads)
        if (isfinite(number((*load)->load)))
            vec_push(&values, number((*load)->load));
    double median = median_of(values.at, values.len);
    vec_free(&values);
    return median;
}

static bool are_apart(double a, double b, double ratio)
{
    return a > b * ratio * (1 + 1e-9) || b > a * ratio * (1 + 1e-9);
}

/* The first run of either side that is over `ratio` from the median of the before runs, or NULL. */
static const Artifact *stray_run(const Comparison *comparison, LoadNumber number, double ratio)
{
    double usual = median_over(&comparison->loads[BEFORE], number);
    for (Side side = SIDE_COUNT; side-- > 0;)
        vec_each (load, &comparison->loads[side])
            if (are_apart(number((*load)->load), usual, ratio))
                return *load;
    return NULL;
}

static bool has_targets(const Comparison *comparison)
{
    each_side (side)
        vec_each (load, &comparison->loads[side])
            if (isnan((*load)->load->target_rate))
                return false;
    return true;
}

static bool is_slower(const Comparison *comparison)
{
    return comparison->deciding && comparison->deciding->shift.finding == SHIFT_ROSE;
}

static bool has_slower_subject(const Comparison *comparison)
{
    vec_each (change, &comparison->subjects)
        if (change->gated && change->verdict == VERDICT_REGRESSION)
            return true;
    return false;
}

static double requests_of(const LoadRun *run)
{
    return run->requests;
}

static double slowest_s(const LoadRun *run)
{
    return run->max_ms / 1000;
}

/* A run lasts until its last request ends, so one slow request lowers the rate of a short run. */
static bool differ_by_last_request(const Comparison *comparison)
{
    const Artifacts *before = &comparison->loads[BEFORE], *after = &comparison->loads[AFTER];
    double longer = median_over(after, length_of) - median_over(before, length_of);
    return !are_apart(median_over(before, requests_of), median_over(after, requests_of),
                      1 + RATE_TOLERANCE / 2) &&
           fabs(longer) <= median_over(longer > 0 ? after : before, slowest_s);
}

/* A service that is slower under less load is slower. */
static Str unlike_rates(Comparison *comparison)
{
    double before = median_over(&comparison->loads[BEFORE], rate_of);
    double after = median_over(&comparison->loads[AFTER], rate_of);
    double tolerance = has_targets(comparison) ? LOOSE_RATE_TOLERANCE : RATE_TOLERANCE;
    if ((is_slower(comparison) || has_slower_subject(comparison)) && after <= before)
        return STR("");
    if (fabs(after / before - 1) > tolerance + 1e-9 && !differ_by_last_request(comparison))
        return compare_text(comparison,
                            "The service got %s requests a second before and %s after, and latency "
                            "depends on the load.",
                            spell_number(before).text, spell_number(after).text);
    const Artifact *stray = stray_run(comparison, rate_of, 1 + LOOSE_RATE_TOLERANCE);
    return stray ? compare_text(comparison, "%s got %s requests a second, and the baseline %s.",
                                stray->path.ptr, spell_number(stray->load->achieved_rate).text,
                                spell_number(before).text)
                 : STR("");
}

static Str unlike_lengths(Comparison *comparison)
{
    const Artifact *stray = stray_run(comparison, length_of, MOST_LENGTH_RATIO);
    if (!stray)
        return STR("");
    return compare_text(comparison,
                        "%s lasted %s, and the baseline %s. A short run misses what builds up, "
                        "and a long one dilutes its start.",
                        stray->path.ptr, spell_ms(stray->load->duration_s * 1000).text,
                        spell_ms(median_over(&comparison->loads[BEFORE], length_of) * 1000).text);
}

static Str unlike_iterations(Comparison *comparison)
{
    double before = median_over(&comparison->loads[BEFORE], requests_in_iteration);
    double after = median_over(&comparison->loads[AFTER], requests_in_iteration);
    if (!(fabs(after / before - 1) > ITERATION_TOLERANCE + 1e-9))
        return STR("");
    return compare_text(comparison,
                        "An iteration made %s request%s before and %s after, so the percentiles "
                        "are of another mix of requests.",
                        spell_number(before).text, plural(before), spell_number(after).text);
}

Breach find_unlike_load(Comparison *comparison)
{
    Str text = unlike_iterations(comparison);
    text = text.len > 0 ? text : unlike_rates(comparison);
    text = text.len > 0 ? text : unlike_lengths(comparison);
    return (Breach){
        text, STR("The two sides were not given the same load."),
        STR("Run the same script, at one rate and for as long, on both sides, or accept "
            "these runs with --waive load-differs=REASON.")};
}

/* ---- Whether there is enough of a tail ---- */

static const Artifact *least_answered(const Artifacts *loads)
{
    const Artifact *worst = loads->at[0];
    vec_each (load, loads)
        if (load_unanswered_share((*load)->load) > load_unanswered_share(worst->load))
            worst = *load;
    return worst;
}

/* Requests that hung matter if they could reach the percentile, or if more hang than before. They
 * can only add to a regression. */
Breach find_unanswered(Comparison *comparison)
{
    const double least_rise = 0.001;
    if (!comparison->deciding)
        return NO_BREACH;
    double percent = comparison->deciding->measure.percent;
    const Artifact *before = least_answered(&comparison->loads[BEFORE]),
                   *after = least_answered(&comparison->loads[AFTER]);
    bool has_risen =
        load_unanswered_share(after->load) >= load_unanswered_share(before->load) + least_rise;
    Buf why = {0};
    if (load_answers_reach(before, percent, &why) && !is_slower(comparison))
        load_answers_reach(after, has_risen ? 100 : percent, &why);
    Str text = arena_copy(&comparison->arena, buf_str(&why));
    vec_free(&why);
    return (Breach){
        text, STR("Some requests were never answered, so the slowest are in no figure."),
        STR("Let them end and be timed, or accept these runs with --waive unanswered=REASON.")};
}

Breach find_no_percentile(Comparison *comparison)
{
    if (comparison->deciding)
        return NO_BREACH;
    Spelled name = load_measure_name(LOAD_PERCENTILE(comparison->options.percentile));
    return (Breach){compare_text(comparison,
                                 "Neither %s nor any higher percentile is in every run.",
                                 name.text),
                    STR("There is no percentile for the verdict to rest on."),
                    STR("Have the load tool report it, or choose another with --percentile.")};
}

const Artifact *comparison_short_run(const Comparison *comparison, double percent)
{
    const Artifact *shortest = NULL;
    each_side (side)
        vec_each (load, &comparison->loads[side])
            if ((*load)->load->requests < requests_needed(percent) &&
                (!shortest || (*load)->load->requests < shortest->load->requests))
                shortest = *load;
    return shortest;
}

Str describe_short_run(const Artifact *run, double percent, Arena *arena)
{
    return arena_printf(arena, "%s has %s request%s, and it takes %s for %d to lie beyond %s.",
                        run->path.ptr, spell_count(run->load->requests).text,
                        plural(run->load->requests), spell_count(requests_needed(percent)).text,
                        REQUESTS_BEYOND, load_measure_name(LOAD_PERCENTILE(percent)).text);
}

Breach find_few_requests(Comparison *comparison)
{
    const LoadChange *deciding = comparison->deciding;
    const Artifact *run =
        deciding ? comparison_short_run(comparison, deciding->measure.percent) : NULL;
    if (!run)
        return NO_BREACH;
    return (Breach){
        describe_short_run(run, deciding->measure.percent, &comparison->arena),
        compare_text(comparison, "Too few requests lie beyond %s to judge it.", deciding->name.ptr),
        STR("Run the load for longer, or choose a lower --percentile.")};
}
