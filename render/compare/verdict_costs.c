#include "compare/verdict_costs.h"

#include "base/number.h"
#include "compare/basis.h"
#include "compare/own_changes.h"
#include "compare/profile_doubts.h"
#include "compare/profiles.h"
#include "compare/reasons.h"

/* With too few runs, half of what processes differ by decides a function that came or went. */
#define PLAIN_IF_NEW (BETWEEN_PROCESSES / 2)

#define STATE_THE_WORK                                                                          \
    "Say how much work each run did: --basis total if it was the same, else `work = N` in the " \
    "provenance, or add load results."

static const char *short_name(Comparison *comparison, uint32_t function)
{
    const Stacks *stacks = comparison->profiles.sides[AFTER].view.stacks;
    return subject_label(comparison, function_name(stacks, function));
}

/* Scaled costs were never measured, so they are given as ratios alone. */
static Str describe_function(Comparison *comparison, LeadingChange change)
{
    const ProfileComparison *profiles = &comparison->profiles;
    const CostChange *cost = change.cost;
    const char *name =
        compare_text(comparison, "%s%s", short_name(comparison, change.function->function),
                     change.with_callees ? ", with what it calls," : "")
            .ptr;
    Spelled before = spell_on_basis(profiles, cost->before);
    Spelled after = spell_on_basis(profiles, cost->after);
    Spelled relative = spell_relative(cost->before, cost->after);
    const char *per = profiles->basis == BASIS_SECOND ? " per second" : "";
    if (cost->after == 0)
        return compare_text(comparison, "%s no longer costs %s%s", name, before.text, per);
    if (costs_are_scaled(profiles) && cost->before == 0)
        return compare_text(comparison, "%s now holds %s of it", name,
                            spell_share(cost->after / profiles->whole.after).text);
    if (costs_are_scaled(profiles))
        return compare_text(comparison, "%s %s (%s)", name, change_name(cost->change),
                            relative.text);
    if (cost->before == 0)
        return compare_text(comparison, "%s now costs %s%s", name, after.text, per);
    return compare_text(comparison, "%s %s from %s to %s%s (%s)", name, change_name(cost->change),
                        before.text, after.text, per, relative.text);
}

/* "+3.1% (95% interval −0.4% to +6.6%)" */
static Str describe_change(Comparison *comparison, const NetChange *net)
{
    Spelled change = spell_relative(1, 1 + net->change);
    if (comparison->profiles.repeatable)
        return compare_text(comparison, "%s", change.text);
    return compare_text(comparison, "%s (95%% interval %s to %s)", change.text,
                        spell_relative(1, 1 + net->interval.low).text,
                        spell_relative(1, 1 + net->interval.high).text);
}

static Spelled spell_mean_total(const ProfileSide *side)
{
    return spell_weight(&side->view.metric,
                        (double)side->view.tree.total[TRIE_ROOT].weight / (double)side->runs.len);
}

/* The net change, and the measured totals behind it. */
static Str describe_net(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    bool relative = profiles->net_basis == BASIS_MAJORITY;
    return compare_text(
        comparison,
        "With no load results to compare, the verdict comes from the profiles. The net change in "
        "%s%s is %s. As measured, the average run went from %s to %s.",
        basis_describe(comparison, profiles->net_basis).ptr, relative ? "," : "",
        describe_change(comparison, &profiles->net).ptr,
        spell_mean_total(&profiles->sides[BEFORE]).text,
        spell_mean_total(&profiles->sides[AFTER]).text);
}

static Verdict conclude(Comparison *comparison, Verdict verdict, Code code, Str headline,
                        const char *further)
{
    comparison->headline = headline;
    compare_reason(comparison, code,
                   compare_text(comparison, "%s%s%s", describe_net(comparison).ptr,
                                *further ? " " : "", further));
    return verdict;
}

static size_t fewest_runs(const ProfileComparison *profiles)
{
    return MIN(profiles->sides[BEFORE].runs.len, profiles->sides[AFTER].runs.len);
}

static bool has_few_runs(const ProfileComparison *profiles)
{
    return fewest_runs(profiles) < NET_LEAST_RUNS && !profiles->repeatable;
}

/* Puts "With one run a side" or the like before a sentence, if the runs are that few. */
static Str with_few_runs(Comparison *comparison, Str sentence)
{
    const ProfileComparison *profiles = &comparison->profiles;
    if (!has_few_runs(profiles))
        return sentence;
    size_t before = profiles->sides[BEFORE].runs.len, after = profiles->sides[AFTER].runs.len;
    return compare_text(comparison, "With %s %s, %c%s",
                        fewest_runs(profiles) == 1 ? "one run" : "two runs",
                        before == after ? "a side" : side_name(before < after ? BEFORE : AFTER),
                        to_lower(sentence.ptr[0]), sentence.ptr + 1);
}

static Str more_evidence(const ProfileComparison *profiles)
{
    if (fewest_runs(profiles) < NET_LEAST_RUNS)
        return STR("Record three runs a side, to show how much runs of the same code differ.");
    return profiles->counted ? STR("More runs a side, or longer ones, would decide.")
                             : STR("More runs a side would decide.");
}

static Verdict untestable(Comparison *comparison)
{
    bool counted = comparison->profiles.counted;
    comparison->headline = STR("The differences between these profiles cannot be tested.");
    compare_reason(comparison, CODE_FEW_RUNS,
                   counted
                       ? STR("The verdict would come from the profiles, but no function has "
                             "enough samples to test.")
                       : STR("The verdict would come from the profiles, but without sample "
                             "counts or repeats nothing tells how much they differ by chance."));
    Str filters = buf_str(&comparison->profiles.sides[AFTER].view.filters);
    if (!counted)
        comparison->advice = STR("Give three runs a side, or profiles with sample counts.");
    else if (filters.len > 0)
        comparison->advice = compare_text(
            comparison, "Widen the filter (%.*s), or record for longer.", STR_ARG(filters));
    else
        comparison->advice = STR("Record for longer, or at a higher rate.");
    return VERDICT_INSUFFICIENT_RUNS;
}

/* `function` explains the change, or is NULL. */
static bool needs_repeats(const ProfileComparison *profiles, const FunctionChange *function)
{
    bool came_or_went = function && (function->self.before == 0 || function->self.after == 0);
    return has_few_runs(profiles) &&
           fabs(profiles->net.change) < (came_or_went ? PLAIN_IF_NEW : BETWEEN_PROCESSES);
}

static Verdict confirmed_change(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    bool rose = profiles->net.finding == NET_ROSE;
    Way way = rose ? GROWTH : SHRINKAGE;
    LeadingChange leading = leading_change(profiles, way);
    Str whole = profiles->sides[BEFORE].view.tree.total[TRIE_ROOT].weight == 0
                    ? STR("All of this cost is new")
                    : compare_text(comparison, "The whole %s by %s", rose ? "grew" : "shrank",
                                   spell_share(fabs(profiles->net.change)).text);
    Str headline = leading.function ? compare_text(comparison, "%s, and %s.", whole.ptr,
                                                   describe_function(comparison, leading).ptr)
                                    : compare_text(comparison, "%s.", whole.ptr);
    if (needs_repeats(profiles, largest_self_change(profiles, way).function)) {
        comparison->advice = more_evidence(profiles);
        Str why =
            compare_text(comparison,
                         "Two runs of the same code can differ by as much, so fewer than three "
                         "runs a side decide only a change of %.0f%% or more.",
                         BETWEEN_PROCESSES * 100);
        return conclude(comparison, rose ? VERDICT_SUSPECTED_REGRESSION : VERDICT_INSUFFICIENT_RUNS,
                        CODE_FEW_RUNS, with_few_runs(comparison, headline), why.ptr);
    }
    return conclude(comparison, rose ? VERDICT_REGRESSION : VERDICT_IMPROVEMENT,
                    rose ? CODE_SLOWER : CODE_FASTER, headline,
                    leading.function ? ""
                                     : "It is spread too thin to confirm in any one function.");
}

/* `function` may be NO_ID. */
static Verdict suspected_rise(Comparison *comparison, uint32_t function, bool with_callees)
{
    const ProfileComparison *profiles = &comparison->profiles;
    const FunctionChange *change = function == NO_ID
                                       ? largest_self_change(profiles, GROWTH).function
                                       : comparison_function(comparison, function);
    comparison->advice = more_evidence(profiles);
    if (!change)
        return conclude(comparison, VERDICT_SUSPECTED_REGRESSION, CODE_TOTAL_MOVED,
                        compare_text(comparison,
                                     "The whole rose by %s, but no function explains it.",
                                     spell_share(profiles->net.change).text),
                        "These runs cannot rule out chance, or a change in the machine's speed.");
    const CostChange *cost = with_callees ? &change->total : &change->self;
    Str size = cost->before != 0 ? compare_text(comparison, " (%s)",
                                                spell_relative(cost->before, cost->after).text)
                                 : STR("");
    return conclude(comparison, VERDICT_SUSPECTED_REGRESSION, CODE_OVERLAP,
                    compare_text(comparison, "%s%s %s%s, so the whole may have too.",
                                 short_name(comparison, change->function),
                                 with_callees ? ", with what it calls," : "",
                                 change_confirmed(cost->change) ? "grew" : "seems to have grown",
                                 size.ptr),
                    "Nothing is seen to make up for that rise.");
}

static Verdict totals_moved(Comparison *comparison)
{
    const NetChange *totals = &comparison->profiles.totals;
    bool rose = totals->finding == NET_MAY_HAVE_RISEN;
    Str further = compare_text(
        comparison,
        "That is %s. Profiles cannot tell a longer or busier run from code that got slower "
        "everywhere.",
        describe_change(comparison, totals).ptr);
    comparison->advice =
        rose
            ? STR(STATE_THE_WORK)
            : STR("Add runs of one length, on a quieter machine if you can. If their work differs, "
                  "state it with `work = N` in the provenance.");
    if (rose)
        return conclude(comparison, VERDICT_SUSPECTED_REGRESSION, CODE_TOTAL_MOVED,
                        compare_text(comparison, "The after runs cost %s more in all.",
                                     spell_share(totals->change).text),
                        further.ptr);
    return conclude(comparison, VERDICT_TOO_NOISY, CODE_NOISY,
                    compare_text(comparison,
                                 "The totals vary so much that a rise of %s everywhere could hide.",
                                 spell_share(totals->interval.high).text),
                    further.ptr);
}

static Verdict too_noisy(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    comparison->advice = more_evidence(profiles);
    Str headline =
        compare_text(comparison, "A rise of up to %s of the whole could hide in the noise.",
                     spell_share(profiles->net.interval.high).text);
    Str further =
        compare_text(comparison, "A pass needs that bound within %s, twice the threshold.",
                     spell_share(MOST_HIDDEN * comparison->options.threshold).text);
    return conclude(comparison, VERDICT_TOO_NOISY, CODE_NOISY, with_few_runs(comparison, headline),
                    further.ptr);
}

static Verdict no_change(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    LeadingChange grown = largest_self_change(profiles, GROWTH);
    LeadingChange shrunk = largest_self_change(profiles, SHRINKAGE);
    bool fell = !profiles->repeatable && profiles->net.change <= -comparison->options.threshold;
    Str headline = STR("No function changed beyond the noise.");
    if (grown.function && shrunk.function && profiles->net.moved > 0)
        headline =
            compare_text(comparison, "Cost moved from %s to %s, with no net change confirmed.",
                         short_name(comparison, shrunk.function->function),
                         short_name(comparison, grown.function->function));
    else if (grown.function || shrunk.function)
        headline = compare_text(comparison, "%s, with no net change %s.",
                                describe_function(comparison, grown.function ? grown : shrunk).ptr,
                                profiles->repeatable ? "above the threshold" : "confirmed");
    else if (profiles->net_basis == BASIS_MAJORITY &&
             profiles->totals.interval.high < -comparison->options.threshold)
        headline = compare_text(comparison,
                                "The after runs cost %s less in all, in the same proportions: they "
                                "are shorter, or faster everywhere.",
                                spell_share(-profiles->totals.change).text);
    else if (profiles->repeatable)
        headline = STR("The whole changed by less than the threshold.");
    else if (fell)
        headline = compare_text(comparison, "The whole seems %s smaller: " UNCONFIRMED_FALL ".",
                                spell_share(-profiles->net.change).text);
    if (fell)
        comparison->advice = more_evidence(profiles);
    return conclude(comparison, VERDICT_NO_CHANGE, CODE_WITHIN_NOISE, headline, "");
}

/* Only the raw totals show a rise that all functions share, and their bound is often the larger. */
static void describe_hidden_rise(const ProfileComparison *profiles, Buf *text)
{
    bool is_scaled = profiles->net_basis == BASIS_MAJORITY;
    double uneven = fmax(0, profiles->net.interval.high);
    double most = is_scaled ? fmax(uneven, profiles->totals.interval.high) : uneven;
    buf_printf(text, "The largest rise that could hide is %s of the whole", spell_share(most).text);
    if (most > uneven)
        buf_printf(text, " if every function rose alike, and otherwise %s",
                   spell_share(uneven).text);
    buf_printf(text, ". %s", is_scaled ? "More could hide if the after runs did less work. " : "");
}

static Str describe_sensitivity(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    if (profiles->repeatable)
        return STR("The counts are exact, so no rise could hide.");
    Buf text = {0};
    if (profiles->net.finding == NET_NONE)
        describe_hidden_rise(profiles, &text);
    buf_printf(&text, "The smallest detectable change was %s in a new function",
               spell_on_basis(profiles, profiles->detectable).text);
    if (profiles->whole.before > 0)
        buf_printf(&text, ", or %s in one that holds a tenth of the whole",
                   spell_share(profiles->detectable_in_tenth / (profiles->whole.before / 10)).text);
    buf_printf(&text, ".%s",
               fewest_runs(profiles) == 1 ? " With one run, the noise between runs is assumed."
                                          : "");
    Str result = arena_copy(&comparison->arena, buf_str(&text));
    vec_free(&text);
    return result;
}

/* Adds the reason if there is one, and returns whether it stands. */
static bool doubt_stands(Comparison *comparison, Code code, Breach doubt)
{
    if (doubt.text.len == 0 || !compare_reason(comparison, code, doubt.text))
        return false;
    comparison->headline = doubt.headline;
    comparison->advice = doubt.advice;
    comparison->sensitivity = STR(ANY_RISE_COULD_HIDE);
    return true;
}

static Verdict verdict_from_net(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    NetFinding net = profiles->net.finding;
    NetFinding totals = profiles->net_basis == BASIS_MAJORITY ? profiles->totals.finding : NET_NONE;
    if (net == NET_ROSE)
        return confirmed_change(comparison);
    if (totals == NET_MAY_HAVE_RISEN && net != NET_MAY_HAVE_RISEN)
        return totals_moved(comparison);
    if (net == NET_FELL)
        return totals == NET_NOISY ? totals_moved(comparison) : confirmed_change(comparison);
    if (net == NET_MAY_HAVE_RISEN)
        return suspected_rise(comparison, profiles->suspect, false);
    uint32_t caller = caller_that_grew(comparison);
    if (caller != NO_ID)
        return suspected_rise(comparison, caller, true);
    if (net == NET_NOISY)
        return too_noisy(comparison);
    if (totals == NET_NOISY)
        return totals_moved(comparison);
    return doubt_stands(comparison, CODE_NO_MAJORITY, doubt_of_windows(comparison))
               ? VERDICT_NOT_COMPARABLE
               : no_change(comparison);
}

/* Functions that a crash or a wrong file left out must not be shown, or cited, as savings. */
static Verdict distrust(ProfileComparison *profiles, Verdict verdict)
{
    vec_each (function, &profiles->functions) {
        function->self.change = function->total.change = CHANGE_UNTESTED;
        function->self.interval = function->total.interval = NO_INTERVAL;
        function->doubt = DOUBT_NONE;
    }
    profiles->own_changes.len = 0;
    profiles->whole.change = CHANGE_UNTESTED;
    profiles->tested = false;
    return verdict;
}

/* Without a basis, a rise of the raw totals is suspect, and anything else says nothing. */
static Verdict verdict_on_basis(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    if (profiles->net_basis == BASIS_BEST && profiles->totals.finding == NET_MAY_HAVE_RISEN) {
        comparison->advice = STR(STATE_THE_WORK);
        return conclude(comparison, VERDICT_SUSPECTED_REGRESSION, CODE_TOTAL_MOVED,
                        compare_text(comparison, "The after runs cost %s more in all.",
                                     spell_share(profiles->totals.change).text),
                        "Nothing tells whether they also did more work.");
    }
    Breach doubt = doubt_of_basis(comparison);
    doubt.advice = STR(STATE_THE_WORK);
    return doubt_stands(comparison, CODE_NO_MAJORITY, doubt) ? VERDICT_NOT_COMPARABLE
                                                             : verdict_from_net(comparison);
}

Verdict verdict_from_profiles(Comparison *comparison, const Stacks *stacks)
{
    const ProfileComparison *profiles = &comparison->profiles;
    comparison->sensitivity = profiles->tested ? describe_sensitivity(comparison)
                                               : STR("No change could have been told from noise.");
    /* Where the work is known, a rise is measured whatever the profiles look like. */
    bool knows_work = profiles->net_basis == BASIS_REQUEST || profiles->net_basis == BASIS_WORK ||
                      profiles->net_basis == BASIS_TOTAL;
    if (profiles->tested && knows_work && profiles->net.finding == NET_ROSE)
        return confirmed_change(comparison);
    if (doubt_stands(comparison, CODE_FEW_SAMPLES, doubt_of_size(comparison)))
        return distrust(&comparison->profiles, VERDICT_INSUFFICIENT_RUNS);
    if (!profiles->tested)
        return untestable(comparison);
    if (doubt_stands(comparison, CODE_UNLIKE_PROFILES, doubt_of_likeness(comparison, stacks)))
        return distrust(&comparison->profiles, VERDICT_NOT_COMPARABLE);
    return verdict_on_basis(comparison);
}

Verdict verdict_from_statements(Comparison *comparison)
{
    const StatementComparison *queries = &comparison->queries;
    comparison->sensitivity = STR("No change in the service itself could have been detected.");
    comparison->headline = queries->present ? STR("Statement statistics alone give no verdict.")
                                            : STR("Nothing on the two sides can be compared.");
    compare_reason(
        comparison, CODE_FEW_RUNS,
        STR("A verdict needs load results, or profiles of a like metric, on both sides."));
    comparison->advice = STR("Add the load results of the same runs.");
    return VERDICT_INSUFFICIENT_RUNS;
}
