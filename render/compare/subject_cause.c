#include "compare/subject_cause.h"

#include "compare/reasons.h"

/* A share's change must be this many standard errors, since the best of many functions is taken. */
#define LEAST_ERRORS 4
#define LEAST_SHARE_CHANGE 0.05

/* The part of a subject's change that a function must account for. */
#define LEAST_PART 0.5

/* The costs, by function id, of the stacks that pass through the subject's own function. */
typedef struct {
    Cost whole;
    Cost *totals;
    uint32_t *depths; /* of each function's outermost call */
} Beneath;

/* "BenchmarkParse" for BenchmarkParse/small-8, and "json" for com.example.Parse.json. */
static Str function_of(const Subject *subject)
{
    if (subject->alias.len == 0)
        return STR("");
    Str name = str_head(subject->name, str_find_char(subject->name, ' '));
    Str start = str_head(name, str_find_last(name, subject->alias));
    Str prefix = str_take_end_while(&start, is_identifier_byte);
    name = str_from(name, start.len);
    Str word = str_take_while(&name, is_identifier_byte);
    return word.len > prefix.len ? word : STR("");
}

static bool names_function(Str name, Str wanted)
{
    while (name.len > 0) {
        Str word = str_take_while(&name, is_identifier_byte);
        if (str_equal(word, wanted))
            return true;
        name = str_from(name, 1);
    }
    return false;
}

/* With an empty `function`, takes every stack. */
static Beneath costs_beneath(const View *view, Str function)
{
    size_t count = view->stacks->functions.len;
    Beneath beneath = {.totals = mem_new(Cost, count), .depths = ids_unset(count)};
    uint32_t *open = mem_new(uint32_t, count);
    uint32_t top = NO_ID;
    for (Walk walk = walk_start(&view->tree); walk_next(&walk);) {
        uint32_t id = call_tree_function(&view->tree, walk.node);
        if (top == NO_ID && walk.entering &&
            (function.len == 0 || names_function(function_name(view->stacks, id), function))) {
            top = walk.node;
            cost_add(&beneath.whole, view->tree.total[top]);
        }
        if (top == NO_ID)
            continue;
        if (!walk.entering) {
            open[id]--;
            top = walk.node == top ? NO_ID : top;
        } else if (open[id]++ == 0) {
            cost_add(&beneath.totals[id], view->tree.total[walk.node]);
            beneath.depths[id] = walk.depth < beneath.depths[id] ? walk.depth : beneath.depths[id];
        }
    }
    free(open);
    return beneath;
}

static double share_of(const Beneath *beneath, uint32_t function)
{
    return (double)beneath->totals[function].weight / (double)beneath->whole.weight;
}

/* How far the function's share moved the way that the time did, if that is beyond chance and
 * accounts for most of the change; else 0. */
static double weigh(const Beneath sides[SIDE_COUNT], const double times[SIDE_COUNT],
                    uint32_t function)
{
    double before = share_of(&sides[BEFORE], function), after = share_of(&sides[AFTER], function);
    double n = (double)sides[BEFORE].whole.count, m = (double)sides[AFTER].whole.count;
    double pooled = (before * n + after * m) / (n + m);
    double error = sqrt(pooled * (1 - pooled) * (1 / n + 1 / m));
    double moved = times[AFTER] > times[BEFORE] ? after - before : before - after;
    double part = (after * times[AFTER] - before * times[BEFORE]) / (times[AFTER] - times[BEFORE]);
    return moved >= LEAST_SHARE_CHANGE && moved >= LEAST_ERRORS * error && part >= LEAST_PART
               ? moved
               : 0;
}

/* Of functions that moved about as far, the outermost is the call that the author made. */
static uint32_t find_cause(const Stacks *stacks, const Beneath sides[SIDE_COUNT],
                           const double times[SIDE_COUNT])
{
    const uint32_t *depths = sides[times[AFTER] > times[BEFORE] ? AFTER : BEFORE].depths;
    double most = 0;
    for (uint32_t id = 0; id < stacks->functions.len; id++)
        most = fmax(most, weigh(sides, times, id));
    uint32_t cause = NO_ID;
    for (uint32_t id = 0; most > 0 && id < stacks->functions.len; id++)
        if (weigh(sides, times, id) >= 0.95 * most &&
            (cause == NO_ID || depths[id] < depths[cause] ||
             (depths[id] == depths[cause] &&
              str_compare(function_name(stacks, id), function_name(stacks, cause)) < 0)))
            cause = id;
    return cause;
}

static bool is_only_subject(const Comparison *comparison, const SubjectChange *change)
{
    vec_each (all, &comparison->measurements)
        if ((*all)->kind == change->kind && (*all)->subjects.len > 1)
            return false;
    return true;
}

Str subject_cause(Comparison *comparison, const SubjectChange *change)
{
    const ProfileComparison *profiles = &comparison->profiles;
    Dimension dimension = measure_dimension(&change->measure);
    bool is_rate = dimension == AS_RATE || dimension == AS_BANDWIDTH;
    const MetricInfo *metric = &profiles->sides[AFTER].view.metric;
    if (!profiles->present || !change->kind->gives_verdict || (dimension != AS_TIME && !is_rate) ||
        !(str_is(metric->unit, UNIT_NANOSECONDS) || str_is(metric->unit, UNIT_SAMPLES)))
        return STR("");
    Str function = function_of(change->subjects[AFTER]);
    if (function.len == 0 && !is_only_subject(comparison, change))
        return STR("");
    Beneath sides[SIDE_COUNT];
    double times[SIDE_COUNT];
    each_side (side) {
        sides[side] = costs_beneath(&profiles->sides[side].view, function);
        times[side] = is_rate ? 1 / change->shift.medians[side] : change->shift.medians[side];
    }
    const Stacks *stacks = profiles->sides[AFTER].view.stacks;
    uint32_t cause = find_cause(stacks, sides, times);
    Str text = STR("");
    if (cause != NO_ID)
        text = compare_text(
            comparison, " The profiles point to %s, which went from %s to %s of the time%s%.*s.",
            subject_label(comparison, function_name(stacks, cause)),
            spell_share(share_of(&sides[BEFORE], cause)).text,
            spell_share(share_of(&sides[AFTER], cause)).text, function.len ? " in " : "",
            STR_BRIEF(function));
    each_side (side) {
        free(sides[side].totals);
        free(sides[side].depths);
    }
    return text;
}
