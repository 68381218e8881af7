#include "compare/profiles.h"

#include <stdio.h>

#include "base/number.h"
#include "base/sort.h"
#include "compare/basis.h"
#include "compare/own_changes.h"
#include "compare/profile_doubts.h"
#include "compare/reasons.h"
#include "compare/renames.h"

/* Functions that the note names as moved or renamed; the table marks them all. */
#define NAMED_SUCCESSIONS 3

/* Whether the costs are those of runs of unknown size. */
static bool are_raw(const ProfileComparison *profiles)
{
    return profiles->net_basis == BASIS_BEST && profiles->basis != BASIS_SHARE;
}

static void describe_successions(const ProfileComparison *profiles, Buf *note)
{
    const Stacks *stacks = profiles->sides[AFTER].view.stacks;
    size_t count = 0;
    vec_each (change, &profiles->functions) {
        uint32_t now = change->function;
        uint32_t was = profiles->matching.was[now];
        if (was == NO_ID || count++ >= NAMED_SUCCESSIONS)
            continue;
        if (strcmp(function_succession(profiles, now), "moved") == 0)
            buf_printf(note, " %.*s moved to %.*s.", STR_ARG(function_name(stacks, now)),
                       STR_ARG(str_basename(function_file(stacks, now))));
        else
            buf_printf(note, " %.*s is taken to be renamed to %.*s.",
                       STR_ARG(function_name(stacks, was)), STR_ARG(function_name(stacks, now)));
    }
    if (count > NAMED_SUCCESSIONS)
        buf_printf(note, " %zu more moved or took a new name.", count - NAMED_SUCCESSIONS);
}

static void describe_test(const ProfileComparison *profiles, const CostMatrix *matrix, Buf *note)
{
    LeastEffect least = profiles->least;
    if (cost_test_can_test(&matrix->self) && !are_raw(profiles)) {
        buf_printf(note,
                   " A change is confirmed when it stands out among all the functions tested, and "
                   "is at least %s%% of the function and %s%% of the whole",
                   spell_number(least.of_cost * 100).text, spell_number(least.of_whole * 100).text);
        if (isfinite(least.suffices))
            buf_printf(note, ", or else %s%% of the whole",
                       spell_number(least.suffices * 100).text);
        buf_printf(note, ".");
    }
    if (matrix->by_samples)
        buf_printf(note, " The sides are in different units, so both go by samples.");
    if (!cost_test_can_test(&matrix->self))
        buf_printf(note, " These weights come with no sample counts and no repeats, so every "
                         "difference is untested.");
    else if (matrix->self.repeatable)
        buf_printf(note, " These counts are exact, so one run a side is enough.");
    else if (!matrix->self.counted)
        buf_printf(note, " There are no sample counts, so the test rests on the repeats alone.");
    else if (matrix->sides[BEFORE].view.metric.guessed || matrix->sides[AFTER].view.metric.guessed)
        buf_printf(note, " Whole-number weights are taken as sample counts; if they are not, state "
                         "their unit with --set unit=NAME.");
}

/* Moves the views and runs out of the matrix. */
static void take_sides(Comparison *comparison, CostMatrix *matrix)
{
    const double *divisor = matrix->self.divisors;
    Caveats caveats[SIDE_COUNT];
    each_side (side) {
        ProfileSide *taken = &comparison->profiles.sides[side];
        *taken = matrix->sides[side];
        matrix->sides[side] = (ProfileSide){0};
        double sum = 0;
        vec_each (run, &taken->runs) {
            run->divisor = *divisor++;
            sum += run->divisor;
        }
        taken->scale = matrix->factors[side] / sum;
        caveats[side] = taken->view.caveats;
    }
    compare_adopt_caveats(comparison, caveats);
}

static CostChange unjudged(const ProfileComparison *profiles, Cost before, Cost after,
                           Change change)
{
    double from = (double)before.weight * profiles->sides[BEFORE].scale;
    double to = (double)after.weight * profiles->sides[AFTER].scale;
    return (CostChange){from, without_rounding(from, to), NO_INTERVAL, change};
}

/* A cost that appeared or vanished in a function that is there all along only grew or shrank. */
static void take_judgement(const ProfileComparison *profiles, CostChange *cost,
                           const CostChange *judged, const CostChange *total)
{
    cost->interval = judged->interval;
    cost->change = judged->change;
    if (cost->change == CHANGE_ADDED && total->before != 0)
        cost->change = CHANGE_GREW;
    if (cost->change == CHANGE_REMOVED && total->after != 0)
        cost->change = CHANGE_SHRANK;
    if (are_raw(profiles) && cost->change != CHANGE_ADDED && cost->change != CHANGE_REMOVED)
        *cost = (CostChange){cost->before, cost->after, NO_INTERVAL, CHANGE_UNTESTED};
}

static Doubt doubt_of(LeastEffect least, const CostChange *cost, const CostTestResult *result)
{
    if (cost->change != CHANGE_NONE || !(cost->interval.low > 0 || cost->interval.high < 0))
        return DOUBT_NONE;
    double size = fabs(cost->after - cost->before);
    double whole = result->whole.before;
    if (size < least.of_whole * fabs(whole))
        return DOUBT_SMALL_IN_WHOLE;
    if (size < least_change(least, cost->before, whole))
        return DOUBT_SMALL_CHANGE;
    return size <= result->jump ? DOUBT_ERRATIC : DOUBT_CHANCE;
}

static void list_functions(ProfileComparison *profiles, size_t function_count, Change change)
{
    profiles->row_of = ids_unset(function_count);
    for (uint32_t id = 0; id < function_count; id++) {
        const FunctionCost *before = &profiles->sides[BEFORE].view.functions[id];
        const FunctionCost *after = &profiles->sides[AFTER].view.functions[id];
        if (!before->total.weight && !after->total.weight && !before->self.weight &&
            !after->self.weight)
            continue;
        profiles->row_of[id] = (uint32_t)profiles->functions.len;
        vec_push(
            &profiles->functions,
            (FunctionChange){.function = id,
                             .self = unjudged(profiles, before->self, after->self, change),
                             .total = unjudged(profiles, before->total, after->total, change)});
    }
}

static void judge_functions(ProfileComparison *profiles, CostMatrix *matrix,
                            const CostTestResult *self, size_t function_count)
{
    Change otherwise =
        cost_test_can_test(&matrix->self) && !are_raw(profiles) ? CHANGE_NONE : CHANGE_UNTESTED;
    list_functions(profiles, function_count, otherwise);
    /* Outer callers hold nearly everything, so the totals alone understate the noise. */
    matrix->total.least_noise = self->noise;
    matrix->total.least_jump = self->jump;
    CostTestResult total = cost_test_judge(&matrix->total);
    for (size_t row = 0; row < matrix->functions.len; row++) {
        uint32_t place = profiles->row_of[matrix->functions.at[row]];
        if (place == NO_ID)
            continue;
        FunctionChange *function = &profiles->functions.at[place];
        take_judgement(profiles, &function->self, &self->rows[row], &function->total);
        take_judgement(profiles, &function->total, &total.rows[row], &function->total);
        function->doubt = doubt_of(profiles->least, &function->self, self);
    }
    free(total.rows);

    const View *before = &profiles->sides[BEFORE].view;
    const View *after = &profiles->sides[AFTER].view;
    profiles->whole = unjudged(profiles, before->whole, after->whole, otherwise);
    /* The test was of what the patterns leave. */
    if (before->tree.total[TRIE_ROOT].weight == before->whole.weight &&
        after->tree.total[TRIE_ROOT].weight == after->whole.weight)
        take_judgement(profiles, &profiles->whole, &self->whole, &profiles->whole);
    profiles->detectable = self->detectable;
    profiles->detectable_in_tenth = self->detectable_in_tenth;
}

static void judge_net(ProfileComparison *profiles, const CostMatrix *matrix, CostTestResult *self)
{
    profiles->counted = matrix->self.counted;
    profiles->repeatable = matrix->self.repeatable;
    profiles->tested = self->tested > 0;
    profiles->least = cost_test_least_effect(&matrix->self);
    profiles->suspect = NO_ID;
    if (!profiles->tested)
        return;
    profiles->net = net_change_judge(&matrix->self, self);
    profiles->totals = net_change_of_totals(&matrix->self);
    if (profiles->net.suspect != SIZE_MAX)
        profiles->suspect = matrix->functions.at[profiles->net.suspect];
    CostChange *whole = &self->whole;
    double base = fabs(whole->before != 0 ? whole->before : whole->after);
    bool confirmed = profiles->net.finding == NET_ROSE || profiles->net.finding == NET_FELL;
    whole->interval =
        (Interval){profiles->net.interval.low * base, profiles->net.interval.high * base};
    whole->change = confirmed ? change_between(whole->before, whole->after) : CHANGE_NONE;
}

static double distance(const CostChange *cost)
{
    return fabs(cost->after - cost->before);
}

static int by_importance(const void *context, uint32_t a, uint32_t b)
{
    const ProfileComparison *profiles = context;
    const FunctionChange *one = &profiles->functions.at[a];
    const FunctionChange *other = &profiles->functions.at[b];
    int order = ORDER(change_confirmed(other->self.change), change_confirmed(one->self.change));
    if (order == 0)
        order = ORDER(distance(&other->self), distance(&one->self));
    if (order == 0)
        order = ORDER(distance(&other->total), distance(&one->total));
    return order ? order
                 : function_compare(profiles->sides[BEFORE].view.stacks, one->function,
                                    other->function);
}

static void sort_functions(ProfileComparison *profiles)
{
    sort_items(profiles->functions.at, profiles->functions.len, sizeof(FunctionChange),
               by_importance, profiles);
    for (uint32_t row = 0; row < profiles->functions.len; row++)
        profiles->row_of[profiles->functions.at[row].function] = row;
}

static void judge_profiles(Comparison *comparison, CostMatrix *matrix, const Stacks *stacks,
                           Buf *note)
{
    ProfileComparison *profiles = &comparison->profiles;
    CostTestResult self = cost_test_judge(&matrix->self);
    judge_net(profiles, matrix, &self);
    if (comparison->options.basis == BASIS_SHARE) {
        basis_of_shares(comparison, matrix, note);
        free(self.rows);
        self = cost_test_judge(&matrix->self);
    }
    describe_test(profiles, matrix, note);
    take_sides(comparison, matrix);
    judge_functions(profiles, matrix, &self, stacks->functions.len);
    sort_functions(profiles);
    describe_successions(profiles, note);
    free(self.rows);
}

bool compare_profiles(Comparison *comparison, const Stacks *stacks,
                      const MetricInfo metrics[SIDE_COUNT], Error *err)
{
    ProfileComparison *profiles = &comparison->profiles;
    MatchSide sides[SIDE_COUNT];
    each_side (side)
        sides[side] = (MatchSide){&comparison->groups[side]->artifacts, metrics[side].name};
    bool exact = comparison->options.exact_names;
    profiles->matching = exact ? matching_none(stacks) : matching_build(stacks, sides);
    if (!exact)
        match_renames(&profiles->matching, stacks, sides);
    profiles->function_map = profiles->matching.map;

    Filter filter = comparison->options.filter ? *comparison->options.filter : (Filter){0};
    CostMatrix matrix;
    Buf note = {0};
    profiles->present = cost_matrix_build(&matrix, comparison, stacks, filter, metrics, err) &&
                        basis_for_verdict(comparison, &matrix, filter, metrics, &note, err);
    if (profiles->present) {
        profiles->metric = matrix.metric;
        judge_profiles(comparison, &matrix, stacks, &note);
        find_own_changes(profiles, &filter);
        profiles->basis_text = basis_describe(comparison, profiles->basis);
        profiles->basis_note = arena_copy(&comparison->arena, buf_str(&note));
    }
    /* Beside load results the profiles give no verdict, but their table could still mislead. */
    if (profiles->present && comparison->from_load) {
        Breach doubt = doubt_of_likeness(comparison, stacks);
        if (doubt.text.len > 0)
            compare_caveat(comparison, CODE_UNLIKE_PROFILES,
                           compare_text(comparison, "%s %s", doubt.headline.ptr, doubt.text.ptr));
    }
    vec_free(&note);
    cost_matrix_free(&matrix);
    return profiles->present;
}

bool costs_are_scaled(const ProfileComparison *profiles)
{
    return profiles->basis == BASIS_MAJORITY && profiles->size_change != 0;
}

const char *doubt_name(Doubt doubt)
{
    static const char *const names[] = {"", "small-in-whole", "small-change", "erratic", "chance"};
    return names[doubt];
}

Spelled spell_doubt(const ProfileComparison *profiles, Doubt doubt)
{
    Spelled spelled = {""};
    if (doubt == DOUBT_SMALL_IN_WHOLE)
        snprintf(spelled.text, sizeof spelled.text, "under %.20s%% of the whole",
                 spell_number(profiles->least.of_whole * 100).text);
    else if (doubt == DOUBT_SMALL_CHANGE)
        snprintf(spelled.text, sizeof spelled.text, "changed by under %.20s%%",
                 spell_number(profiles->least.of_cost * 100).text);
    else if (doubt == DOUBT_ERRATIC)
        spelled = (Spelled){"repeats differ by as much"};
    else if (doubt == DOUBT_CHANCE)
        spelled = (Spelled){"may be chance, as one of many"};
    return spelled;
}

const char *function_succession(const ProfileComparison *profiles, uint32_t function)
{
    const Stacks *stacks = profiles->sides[AFTER].view.stacks;
    uint32_t was = profiles->matching.was[function];
    if (was == NO_ID)
        return "";
    return stacks->functions.at[was].name == stacks->functions.at[function].name ? "moved"
                                                                                 : "renamed";
}

Spelled spell_on_basis(const ProfileComparison *profiles, double cost)
{
    if (cost == 0)
        return (Spelled){"0"};
    return profiles->basis == BASIS_SHARE ? spell_share(cost)
                                          : spell_weight(&profiles->metric, cost);
}
