#include "compare/renames.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "model/samples.h"

/* A smaller function may be missing from one side by chance, so it is not taken for renamed. */
#define LEAST_SHARE 0.005
#define LEAST_SAMPLES 10

/* The functions of each side that are tried as renamed. All pairs of them are compared. */
#define MOST_CANDIDATES 200

/* How much of their callers, and of their callees, two functions must have in common. */
#define LEAST_OVERLAP 0.75

/* A function that spends less than this in callees is a leaf. Two leaves may be one function
 * removed and another added, so their names must be akin, or their shares within chance or this
 * ratio. */
#define LEAF_CALLEES 0.1
#define LEAF_RATIO 1.1

/* A shorter name is part of another by chance. */
#define LEAST_STEM 4

/* The share of a side's cost that passes between a function and those of one short name. */
typedef struct {
    uint64_t name;
    double share;
} Neighbour;

typedef struct {
    VEC(Neighbour) list;
    double share;
} Neighbours;

/* A function that only one side has. */
typedef struct {
    uint32_t function;
    Str short_name;
    double samples; /* infinite when they are not counted */
    Neighbours callers, callees;
    bool matched;
} Lone;

typedef VEC(Lone) Lones;

/* "get" of "shop.Cart.get(int)" and of "shop::Cart::get", which a renamed class leaves alone. */
static Str short_name(const Stacks *stacks, uint32_t function)
{
    Str name = function_name(stacks, function);
    if (str_ends(name, ")") && name.ptr[0] != '(')
        name = str_head(name, str_find_last_char(name, '('));
    size_t start = name.len;
    while (start > 0 && !strchr(".:#", name.ptr[start - 1]))
        start--;
    return str_starts(name, "(") ? name : str_from(name, start);
}

/* Each stack's share of the side and its samples, with those of the stacks that continue it. */
typedef struct {
    double share, samples;
} Passing;

static Passing *passing_through(const Stacks *stacks, MatchSide side)
{
    Passing *passing = mem_new_written(Passing, stacks->tree.nodes.len);
    vec_each (artifact, side.artifacts) {
        const Metric *metric = profile_metric(&(*artifact)->profile, side.metric);
        if (!metric)
            continue;
        each_sample (sample, metric) {
            passing[sample->stack].share += fabs((double)sample->weight);
            passing[sample->stack].samples +=
                metric->info.counted && !metric->info.traced ? (double)sample->count : INFINITY;
        }
    }
    for (size_t stack = stacks->tree.nodes.len - 1; stack > TRIE_ROOT; stack--) {
        Passing *parent = &passing[stacks->tree.nodes.at[stack].parent];
        parent->share += passing[stack].share;
        parent->samples += passing[stack].samples;
    }
    double whole = passing[TRIE_ROOT].share;
    for (size_t stack = 0; whole > 0 && stack < stacks->tree.nodes.len; stack++)
        passing[stack].share /= whole;
    return passing;
}

static uint32_t function_of(const Matching *matching, const Stacks *stacks, uint32_t stack)
{
    return stack == TRIE_ROOT ? NO_ID : matching->map[stack_frame(stacks, stack)->function];
}

/* `names` holds the hash of each function's short name. */
static void add_neighbour(Neighbours *neighbours, const uint64_t *names, uint32_t function,
                          double share)
{
    vec_push(&neighbours->list, (Neighbour){function == NO_ID ? 0 : names[function], share});
    neighbours->share += share;
}

static int by_neighbour(const void *a, const void *b)
{
    return ORDER(((const Neighbour *)a)->name, ((const Neighbour *)b)->name);
}

/* Sorts the list, with each name once. */
static void tidy(Neighbours *neighbours)
{
    vec_sort(&neighbours->list, by_neighbour);
    Neighbour *list = neighbours->list.at;
    size_t kept = 0;
    vec_each (each, &neighbours->list) {
        if (kept > 0 && list[kept - 1].name == each->name)
            list[kept - 1].share += each->share;
        else
            list[kept++] = *each;
    }
    neighbours->list.len = kept;
}

/* `here` and `elsewhere` give, by function, the share that passes through it on this side and on
 * the other. One that is too small to be taken for renamed, and has no namesake to have moved to,
 * is left out. */
static Lones find_lones(const Matching *matching, const Stacks *stacks, const Passing *passing,
                        const double *here, const double *elsewhere)
{
    Lones lones = {0};
    uint32_t *place = ids_unset(stacks->functions.len);
    bool *has_namesake = mem_new(bool, stacks->names.texts.len);
    for (uint32_t id = 0; id < stacks->functions.len; id++)
        has_namesake[stacks->functions.at[id].name] |= here[id] == 0 && elsewhere[id] > 0;
    for (uint32_t id = 0; id < stacks->functions.len; id++) {
        const Function *function = &stacks->functions.at[id];
        if (here[id] == 0 || elsewhere[id] > 0 ||
            function->flags & (FUNCTION_UNRESOLVED | FUNCTION_IDLE) ||
            (here[id] < LEAST_SHARE && !has_namesake[function->name]))
            continue;
        place[id] = (uint32_t)lones.len;
        vec_push(&lones, (Lone){.function = id, .short_name = short_name(stacks, id)});
    }
    uint64_t *names = mem_new(uint64_t, stacks->functions.len);
    for (uint32_t id = 0; lones.len > 0 && id < stacks->functions.len; id++)
        names[id] = hash_str(short_name(stacks, id));
    for (uint32_t stack = 1; lones.len > 0 && stack < stacks->tree.nodes.len; stack++) {
        if (passing[stack].share == 0)
            continue;
        uint32_t callee = function_of(matching, stacks, stack);
        uint32_t caller = function_of(matching, stacks, stacks->tree.nodes.at[stack].parent);
        if (callee == caller)
            continue;
        if (place[callee] != NO_ID) {
            add_neighbour(&lones.at[place[callee]].callers, names, caller, passing[stack].share);
            lones.at[place[callee]].samples += passing[stack].samples;
        }
        if (caller != NO_ID && place[caller] != NO_ID)
            add_neighbour(&lones.at[place[caller]].callees, names, callee, passing[stack].share);
    }
    vec_each (lone, &lones) {
        tidy(&lone->callers);
        tidy(&lone->callees);
    }
    free(names);
    free(has_namesake);
    free(place);
    return lones;
}

/* The fraction of their cost that the two have in common, from 0 to 1. */
static double overlap(const Neighbours *a, const Neighbours *b)
{
    double common = 0;
    for (size_t i = 0, j = 0; i < a->list.len && j < b->list.len;) {
        int order = by_neighbour(&a->list.at[i], &b->list.at[j]);
        if (order == 0)
            common += fmin(a->list.at[i].share / a->share, b->list.at[j].share / b->share);
        i += order <= 0;
        j += order >= 0;
    }
    return common;
}

static void join(Matching *matching, Lone *before, Lone *after)
{
    before->matched = after->matched = true;
    matching->map[before->function] = after->function;
    matching->was[after->function] = before->function;
    matching->merges = true;
}

/* Stands for the function of a name that several lone functions of one side have. */
#define AMBIGUOUS (NO_ID - 1)

/* A name that one file lost and another gained is a moved function if they share a neighbour. */
static void match_moved(Matching *matching, const Stacks *stacks, Lones lones[SIDE_COUNT])
{
    IdMap places[SIDE_COUNT] = {{{0}, {0}}, {{0}, {0}}};
    each_side (side) {
        for (uint32_t i = 0; i < lones[side].len; i++) {
            const Function *function = &stacks->functions.at[lones[side].at[i].function];
            bool seen = id_map_get(&places[side], function->name) != NO_ID;
            id_map_put(&places[side], function->name,
                       seen || function->flags & FUNCTION_ANONYMOUS ? AMBIGUOUS : i);
        }
    }
    vec_each (entry, &places[BEFORE].entries) {
        uint32_t other = id_map_get(&places[AFTER], entry->key);
        if (entry->value == AMBIGUOUS || other >= AMBIGUOUS)
            continue;
        Lone *before = &lones[BEFORE].at[entry->value];
        Lone *after = &lones[AFTER].at[other];
        if (overlap(&before->callers, &after->callers) +
                overlap(&before->callees, &after->callees) >
            0)
            join(matching, before, after);
    }
    each_side (side)
        id_map_free(&places[side]);
}

static bool is_leaf(const Lone *lone)
{
    return lone->callees.share < LEAF_CALLEES * lone->callers.share;
}

static bool has_caller(const Lone *lone)
{
    return lone->callers.list.len > 1 || lone->callers.list.at[0].name != 0;
}

static bool is_stem(Str stem, Str name)
{
    return stem.len >= LEAST_STEM && str_find(name, stem) != STR_NOWHERE;
}

static bool cost_alike(const Lone *before, const Lone *after)
{
    double chance = 2 * sqrt(1 / before->samples + 1 / after->samples);
    return fabs(log(after->callers.share / before->callers.share)) <= fmax(log(LEAF_RATIO), chance);
}

/* 0 when `after` cannot be `before` renamed, 1 when it can, and 2 when its short name says so. */
static int likeness(const Lone *before, const Lone *after)
{
    if (overlap(&before->callers, &after->callers) < LEAST_OVERLAP)
        return 0;
    bool leaves = is_leaf(before) && is_leaf(after);
    if (!leaves && overlap(&before->callees, &after->callees) < LEAST_OVERLAP)
        return 0;
    if (leaves && !has_caller(before))
        return 0;
    if (str_equal(before->short_name, after->short_name))
        return 2;
    return !leaves || is_stem(before->short_name, after->short_name) ||
           is_stem(after->short_name, before->short_name) || cost_alike(before, after);
}

typedef struct {
    const Lones *lones;
    const Stacks *stacks;
} Ranking;

static int by_share(const void *context, uint32_t a, uint32_t b)
{
    const Ranking *ranking = context;
    const Lone *one = &ranking->lones->at[a];
    const Lone *other = &ranking->lones->at[b];
    int order = ORDER(round(other->callers.share * 1e6), round(one->callers.share * 1e6));
    return order ? order : function_compare(ranking->stacks, one->function, other->function);
}

static Ids candidates_of(const Lones *lones, const Stacks *stacks)
{
    Ids candidates = {0};
    for (uint32_t i = 0; i < lones->len; i++)
        if (!lones->at[i].matched && lones->at[i].callers.share >= LEAST_SHARE &&
            lones->at[i].samples >= LEAST_SAMPLES)
            vec_push(&candidates, i);
    sort_ids(candidates.at, candidates.len, by_share, &(Ranking){lones, stacks});
    candidates.len = MIN(candidates.len, MOST_CANDIDATES);
    return candidates;
}

/* The candidate of the other side that is more like `lone` than any other, or NULL. */
static Lone *likest(const Lone *lone, Side side, Lones *others, const Ids *candidates)
{
    Lone *best = NULL;
    int most = 0;
    vec_each (index, candidates) {
        Lone *other = &others->at[*index];
        int like = side == BEFORE ? likeness(lone, other) : likeness(other, lone);
        if (like >= most)
            best = like > most ? other : NULL;
        most = MAX(most, like);
    }
    return best;
}

static void match_renamed(Matching *matching, const Stacks *stacks, Lones lones[SIDE_COUNT])
{
    Ids old = candidates_of(&lones[BEFORE], stacks);
    Ids new = candidates_of(&lones[AFTER], stacks);
    vec_each (index, &old) {
        Lone *before = &lones[BEFORE].at[*index];
        Lone *after = likest(before, BEFORE, &lones[AFTER], &new);
        if (after && likest(after, AFTER, &lones[BEFORE], &old) == before)
            join(matching, before, after);
    }
    vec_free(&old);
    vec_free(&new);
}

/* What is found for each side, by a thread of its own. */
typedef struct {
    const Matching *matching;
    const Stacks *stacks;
    const MatchSide *sides;
    Passing *passing[SIDE_COUNT];
    double *through[SIDE_COUNT]; /* the share that passes through each function */
    Lones lones[SIDE_COUNT];
} Survey;

static void survey_shares(void *context, size_t side)
{
    Survey *survey = context;
    const Stacks *stacks = survey->stacks;
    const Passing *passing = survey->passing[side] = passing_through(stacks, survey->sides[side]);
    double *through = survey->through[side] = mem_new(double, stacks->functions.len);
    for (uint32_t stack = 1; stack < stacks->tree.nodes.len; stack++)
        if (passing[stack].share > 0)
            through[function_of(survey->matching, stacks, stack)] += passing[stack].share;
}

static void survey_lones(void *context, size_t side)
{
    Survey *survey = context;
    survey->lones[side] = find_lones(survey->matching, survey->stacks, survey->passing[side],
                                     survey->through[side], survey->through[!side]);
    free(survey->passing[side]);
}

void match_renames(Matching *matching, const Stacks *stacks, const MatchSide sides[SIDE_COUNT])
{
    Survey survey = {.matching = matching, .stacks = stacks, .sides = sides};
    parallel_tasks(SIDE_COUNT, stacks->tree.nodes.len, survey_shares, &survey);
    parallel_tasks(SIDE_COUNT, stacks->tree.nodes.len, survey_lones, &survey);
    Lones *lones = survey.lones;
    match_moved(matching, stacks, lones);
    match_renamed(matching, stacks, lones);
    for (size_t id = 0; id < stacks->functions.len; id++)
        matching->map[id] = matching->map[matching->map[id]];
    each_side (side) {
        vec_each (lone, &lones[side]) {
            vec_free(&lone->callers.list);
            vec_free(&lone->callees.list);
        }
        vec_free(&lones[side]);
        free(survey.through[side]);
    }
}
