#include "compare/profile_doubts.h"

#include "base/number.h"
#include "compare/profiles.h"
#include "measure/code_kinds.h"

/* A side is a sliver when the other is this many times as large. */
#define SLIVER 10

/* The sides are unlike when neither has this much of its cost in functions of the other. */
#define LEAST_SHARED (1.0 / 3)

/* A side has lost its names when this much more of its cost is unnamed. */
#define MORE_UNNAMED 0.25

/* A program that spends this many nanoseconds in each second cannot spend much more. */
#define FULLY_BUSY 0.9e9

/* Recordings were stopped by a clock when their lengths agree within the first ratio, or within the
 * second and just past a whole second. Go's profiler runs up to 0.2 s over. */
#define EQUAL_WINDOWS 1.005
#define NEARLY_EQUAL_WINDOWS 1.025
#define MOST_OVERRUN_S 0.25

/* A caller has changed by itself, and not with the scale, from this fraction of its total. */
#define CALLER_CHANGE 0.2

static bool is_sliver(double part, double other)
{
    return part * SLIVER < other;
}

/* The samples of the average run, or its weight where samples are not counted. */
static double run_size(const ProfileComparison *profiles, Side side)
{
    const ProfileSide *of = &profiles->sides[side];
    return fabs((double)(profiles->counted ? of->view.whole.count : of->view.whole.weight)) /
           (double)of->runs.len;
}

static double mean_duration(const ProfileSide *side)
{
    double seconds = 0;
    vec_each (run, &side->runs)
        seconds += run->duration_s / (double)side->runs.len;
    return seconds;
}

/* Stated work, a shorter recording or a lower sampling rate explains a small side. So does a
 * majority whose raw costs stayed as they were: the difference is then in the other functions. */
static bool sliver_is_explained(const ProfileComparison *profiles, Side small)
{
    if (run_size(profiles, small) == 0)
        return false;
    if (profiles->net_basis == BASIS_REQUEST || profiles->net_basis == BASIS_WORK)
        return true;
    if (profiles->basis == BASIS_MAJORITY && fabs(log1p(profiles->size_change)) < log(2))
        return true;
    double weights[SIDE_COUNT];
    double rates[SIDE_COUNT];
    each_side (side) {
        const ProfileSide *of = &profiles->sides[side];
        weights[side] = (double)of->view.whole.weight / (double)of->runs.len;
        rates[side] = run_size(profiles, side) / mean_duration(of);
    }
    if (profiles->net_basis != BASIS_TOTAL && rates[small] * SLIVER >= rates[!small])
        return true;
    return str_equal(profiles->sides[BEFORE].view.metric.unit,
                     profiles->sides[AFTER].view.metric.unit) &&
           !is_sliver(weights[small], weights[!small]);
}

static Spelled spell_size(const ProfileComparison *profiles, Side side)
{
    double size = run_size(profiles, side);
    return profiles->counted ? spell_with(spell_count(size), " samples")
                             : spell_weight(&profiles->sides[side].view.metric, size);
}

Breach doubt_of_size(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    Side small = run_size(profiles, AFTER) < run_size(profiles, BEFORE) ? AFTER : BEFORE;
    if (!is_sliver(run_size(profiles, small), run_size(profiles, !small)) ||
        sliver_is_explained(profiles, small))
        return NO_BREACH;
    return (Breach){
        .headline = compare_text(comparison, "The %s side recorded far less than the %s side.",
                                 side_name(small), side_name(!small)),
        .text = compare_text(
            comparison,
            "The average run holds %s before and %s after, and no known duration or work "
            "explains that. A program that stopped early looks the same as a fast one.",
            spell_size(profiles, BEFORE).text, spell_size(profiles, AFTER).text),
        .advice = compare_text(
            comparison,
            "Check that the %s runs did their work. If they did, state it with `work = N` "
            "in the provenance, or use --waive few-samples=REASON.",
            side_name(small)),
    };
}

/* Whether the other side has some code, from the surest to the least. */
typedef enum { COMMON, RENAMED, FOREIGN, KINSHIP_COUNT } Kinship;

static Kinship kinship_of(const ProfileComparison *profiles, Side side, uint32_t function)
{
    if (profiles->sides[!side].view.functions[function].total.weight == 0)
        return FOREIGN;
    return strcmp(function_succession(profiles, function), "renamed") == 0 ? RENAMED : COMMON;
}

/* The share of a side's cost that lies in functions which the other side has too. Programs in one
 * language share a runtime, so the own code that a stack runs for must be common as well. A rename
 * is a guess, and counts only where most of the other code is common. */
static double shared_cost(const ProfileComparison *profiles, Side side, const uint8_t *kinds)
{
    const CallTree *tree = &profiles->sides[side].view.tree;
    Kinship *owner = mem_new(Kinship, tree->trie.nodes.len);
    double costs[KINSHIP_COUNT] = {0};
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t function = call_tree_function(tree, node);
        Kinship kinship = kinship_of(profiles, side, function);
        owner[node] = kinds[function] == CODE_OWN ? kinship : owner[call_tree_parent(tree, node)];
        costs[MAX(kinship, owner[node])] += (double)tree->self.at[node].weight;
    }
    free(owner);
    double shared = costs[COMMON] + (costs[COMMON] > costs[FOREIGN] ? costs[RENAMED] : 0);
    return shared / (double)tree->total[TRIE_ROOT].weight;
}

static double unnamed_cost(const View *view)
{
    double unnamed = 0;
    for (uint32_t id = 0; id < view->stacks->functions.len; id++)
        if (view->stacks->functions.at[id].flags & FUNCTION_UNRESOLVED)
            unnamed += (double)view->functions[id].self.weight;
    return unnamed / (double)view->tree.total[TRIE_ROOT].weight;
}

Breach doubt_of_likeness(Comparison *comparison, const Stacks *stacks)
{
    const ProfileSide *sides = comparison->profiles.sides;
    each_side (side)
        if (sides[side].view.tree.total[TRIE_ROOT].weight == 0)
            return NO_BREACH;
    const Filter *filter = comparison->options.filter;
    uint8_t *kinds = code_kinds(stacks, filter ? filter : &(Filter){0}, sides[AFTER].view.marks);
    double shared[SIDE_COUNT];
    double unnamed[SIDE_COUNT];
    each_side (side) {
        shared[side] = shared_cost(&comparison->profiles, side, kinds);
        unnamed[side] = unnamed_cost(&sides[side].view);
    }
    free(kinds);
    Side worse = unnamed[AFTER] > unnamed[BEFORE] ? AFTER : BEFORE;
    if (unnamed[worse] - unnamed[!worse] >= MORE_UNNAMED)
        return (Breach){
            .headline = compare_text(comparison, "The %s side has lost the names of its functions.",
                                     side_name(worse)),
            .text =
                compare_text(comparison, "Code that has no name holds %s before and %s after.",
                             spell_share(unnamed[BEFORE]).text, spell_share(unnamed[AFTER]).text),
            .advice = STR("Record both sides with their debug symbols, or their JIT's symbol map."),
        };
    if (fmax(shared[BEFORE], shared[AFTER]) >= LEAST_SHARED)
        return NO_BREACH;
    return (Breach){
        .headline = STR("The two sides do not look like the same program."),
        .text = compare_text(
            comparison, "Code that both sides run holds only %s of the cost before and %s after.",
            spell_share(shared[BEFORE]).text, spell_share(shared[AFTER]).text),
        .advice =
            STR("Check that both sides profile the same program, built alike. If it was rewritten, "
                "use --waive unlike-profiles=REASON."),
    };
}

/* A program that is always busy fills each second, however slow it is. */
static bool may_be_always_busy(const ProfileComparison *profiles)
{
    if (str_is(profiles->metric.unit, UNIT_SAMPLES) || str_is(profiles->metric.unit, "cycles"))
        return true;
    const ProfileSide *after = &profiles->sides[AFTER];
    double busy = (double)after->view.whole.weight / (double)after->runs.len / mean_duration(after);
    return str_is(profiles->metric.unit, UNIT_NANOSECONDS) && busy >= FULLY_BUSY;
}

Breach doubt_of_basis(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    Str headline = STR("Nothing tells how much work these runs did.");
    if (profiles->net_basis == BASIS_BEST)
        return (Breach){
            .headline = headline,
            .text = compare_text(comparison,
                                 "The raw totals changed by %s, but there is no unchanged majority "
                                 "of functions and no equal duration to measure that against.",
                                 spell_relative(1, 1 + profiles->totals.change).text),
        };
    if (profiles->net_basis == BASIS_SECOND && comparison->options.basis != BASIS_SECOND &&
        (profiles->net.finding == NET_NONE || profiles->net.finding == NET_NOISY) &&
        may_be_always_busy(profiles))
        return (Breach){
            .headline = headline,
            .text =
                STR("Most functions changed, and the cost per second did not. A program that is "
                    "always busy costs the same per second however slow it is."),
        };
    return NO_BREACH;
}

static bool are_equal_windows(const ProfileComparison *profiles)
{
    double shortest = INFINITY, longest = 0;
    each_side (side) {
        vec_each (run, &profiles->sides[side].runs) {
            if (!(run->duration_s > 0))
                return false;
            shortest = fmin(shortest, run->duration_s);
            longest = fmax(longest, run->duration_s);
        }
    }
    return longest <= shortest * EQUAL_WINDOWS || (longest <= shortest * NEARLY_EQUAL_WINDOWS &&
                                                   longest - round(shortest) <= MOST_OVERRUN_S &&
                                                   round(shortest) <= shortest * EQUAL_WINDOWS);
}

Breach doubt_of_windows(Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    if (profiles->net_basis != BASIS_MAJORITY || profiles->net.is_self ||
        !are_equal_windows(profiles) || !may_be_always_busy(profiles))
        return NO_BREACH;
    return (Breach){
        .headline = STR("No net change is seen, but nothing tells how much work these runs did."),
        .text = STR(
            "The recordings are of one length, and the program may have been busy throughout. It "
            "would then cost the same in each, however slow it is."),
        .advice =
            STR("Add load results, or state `work = N` in the provenance. If both sides served the "
                "same load, use --basis second, or --basis total if they did the same work."),
    };
}

/* The largest confirmed growth or shrinkage of a total that is large for that total, or NULL. */
static const FunctionChange *largest_caller(const ProfileComparison *profiles, bool growth)
{
    const FunctionChange *largest = NULL;
    double most = 0;
    vec_each (function, &profiles->functions) {
        const CostChange *total = &function->total;
        double size = fabs(total->after - total->before);
        if (change_confirmed(total->change) && change_is_growth(total->change) == growth &&
            size >= CALLER_CHANGE * total->before && size > most) {
            largest = function;
            most = size;
        }
    }
    return largest;
}

/* The change in the self costs below a caller, each as far as it lies there on that side. A wrapper
 * around code that ran before gains a total, but what runs below it does not change. */
static double change_below(const Comparison *comparison, uint32_t caller, Side side)
{
    const View *view = &comparison->profiles.sides[side].view;
    double change = 0;
    size_t inside = 0;
    for (Walk walk = walk_start(&view->tree); walk_next(&walk);) {
        uint32_t function = call_tree_function(&view->tree, walk.node);
        if (function == caller)
            inside = walk.entering ? inside + 1 : inside - 1;
        int64_t here = view->tree.self.at[walk.node].weight;
        int64_t everywhere = view->functions[function].self.weight;
        if (!walk.entering || inside == 0 || here == 0 || everywhere == 0)
            continue;
        const CostChange *self = &comparison_function(comparison, function)->self;
        change += (self->after - self->before) * (double)here / (double)everywhere;
    }
    return change;
}

uint32_t caller_that_grew(const Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    const FunctionChange *grown = largest_caller(profiles, true);
    if (!grown || profiles->net_basis != BASIS_MAJORITY || change_is_growth(grown->self.change) ||
        profiles->net.moved > 0)
        return NO_ID;
    double growth = grown->total.after - grown->total.before;
    const FunctionChange *shrunk = largest_caller(profiles, false);
    double net = change_below(comparison, grown->function, AFTER) +
                 (shrunk ? change_below(comparison, shrunk->function, BEFORE) : 0);
    return net >= growth / 3 &&
                   growth >= EXPLAINED_PART * comparison->options.threshold * profiles->whole.before
               ? grown->function
               : NO_ID;
}
