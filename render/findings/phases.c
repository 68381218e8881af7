/* The phases of a profile in which no one function stands out. */
#include "base/number.h"
#include "base/sort.h"
#include "base/words.h"
#include "findings/internal.h"
#include "model/packages.h"

enum { MOST_PHASES = 3 };
/* A function with more than this of the largest total is the program itself, not a phase. */
#define LARGEST_PHASE 0.8
/* Functions whose totals are this close are taken for one phase and its wrappers. */
#define NEARLY_EQUAL 0.85
#define SMALLEST_PHASE 0.08
/* A phase has this much of its cost under one caller; a helper, such as forEach, has many. */
#define ONE_CALLER 0.7
/* A phase may share this much of its cost with those before it. */
#define MOST_SHARED 0.15

/* By function id: the most that any one of its outermost calls costs, and that call's depth. */
typedef struct {
    double largest_call;
    uint32_t depth;
} Calls;

static Calls *survey_calls(const View *view)
{
    const CallTree *tree = &view->tree;
    Calls *calls = mem_new(Calls, view->stacks->functions.len);
    double least = SMALLEST_PHASE * SMALLEST_PHASE * (double)view->whole.weight;
    for (Walk walk = walk_start(tree); walk_next(&walk);) {
        double total = (double)tree->total[walk.node].weight;
        Calls *known = &calls[call_tree_function(tree, walk.node)];
        if (walk.entering && total > known->largest_call)
            *known = (Calls){total, walk.depth};
        walk.skip = walk.entering && total < least;
    }
    return calls;
}

static bool could_be_phase(const Charges *charges, const Calls *calls, uint32_t function)
{
    const View *view = charges->view;
    int64_t total = view->functions[function].total.weight;
    double share = view_share(view, total);
    return share >= SMALLEST_PHASE &&
           !words_match("main$|.func", function_name(view->stacks, function)) &&
           charges->kinds[function] == CODE_OWN && !is_anonymous(view->stacks, function) &&
           calls[function].largest_call >= ONE_CALLER * (double)total;
}

/* The highest bit stands for all the phases, and each of the others for one candidate. */
#define CANDIDATE_BITS 63
#define PHASE_BIT (UINT64_C(1) << CANDIDATE_BITS)

/* Adds to `shared`, by bit, the cost of the stacks that hold both that candidate and a phase. */
static void add_shared_costs(const CallTree *tree, const uint64_t *bit_of, uint64_t *on_stack,
                             double *shared)
{
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint64_t held =
            on_stack[call_tree_parent(tree, node)] | bit_of[call_tree_function(tree, node)];
        on_stack[node] = held;
        if (held & PHASE_BIT && tree->self.at[node].weight != 0)
            for (held ^= PHASE_BIT; held; held &= held - 1)
                shared[__builtin_ctzll(held)] += (double)tree->self.at[node].weight;
    }
}

/* Drops the candidates that share too much of their cost with the phases. */
static void drop_overlapping(const View *view, const Ids *phases, Ids *candidates,
                             uint64_t *on_stack)
{
    size_t kept = 0;
    for (size_t from = 0; from < candidates->len; from += CANDIDATE_BITS) {
        const uint32_t *tried = candidates->at + from;
        size_t count = MIN(CANDIDATE_BITS, candidates->len - from);
        uint64_t *bit_of = mem_new(uint64_t, view->stacks->functions.len);
        double shared[CANDIDATE_BITS] = {0};
        vec_each (phase, phases)
            bit_of[*phase] = PHASE_BIT;
        for (size_t i = 0; i < count; i++)
            bit_of[tried[i]] |= UINT64_C(1) << i;
        add_shared_costs(&view->tree, bit_of, on_stack, shared);
        for (size_t i = 0; i < count; i++)
            if (shared[i] <= MOST_SHARED * (double)view->functions[tried[i]].total.weight)
                candidates->at[kept++] = tried[i];
        free(bit_of);
    }
    candidates->len = kept;
}

static bool is_in_last_part(char c)
{
    return c != '.' && c != ':';
}

/* Whether its name, less any class or package, starts as the names of phases do. */
static bool is_named_like_a_phase(const Stacks *stacks, uint32_t function)
{
    Str name = function_name(stacks, function);
    name = str_take(&name, '(');
    name = str_take_end_while(&name, is_in_last_part);
    return words_start("parse|lex|bind|check|analy|attribute|resolve|transform|optimi|generate|"
                       "emit|link|render|print|format|load|read|write|encode|decode|build",
                       name);
}

/* The costliest candidate, and of equals the outermost; or NO_ID. */
static uint32_t largest_of(const View *view, const Calls *calls, const Ids *candidates)
{
    uint32_t best = NO_ID;
    vec_each (function, candidates) {
        int order = best == NO_ID ? 1
                                  : ORDER(view->functions[*function].total.weight,
                                          view->functions[best].total.weight);
        order = order ? order : ORDER(calls[best].depth, calls[*function].depth);
        if ((order ? order : function_compare(view->stacks, best, *function)) > 0)
            best = *function;
    }
    return best;
}

static uint32_t next_phase(const View *view, const Calls *calls, const Ids *candidates)
{
    Ids well_named = {0};
    uint32_t best = largest_of(view, calls, candidates);
    vec_each (function, candidates)
        if ((double)view->functions[*function].total.weight >=
                NEARLY_EQUAL * (double)view->functions[best].total.weight &&
            is_named_like_a_phase(view->stacks, *function))
            vec_push(&well_named, *function);
    best = well_named.len > 0 ? largest_of(view, calls, &well_named) : best;
    vec_free(&well_named);
    return best;
}

static int by_total(const void *context, uint32_t a, uint32_t b)
{
    const View *view = context;
    return ORDER(view->functions[b].total.weight, view->functions[a].total.weight);
}

void find_phases(const Charges *charges, Ids *phases)
{
    const View *view = charges->view;
    Calls *calls = survey_calls(view);
    /* Stacks that were cut short leave even the outermost function with less than the whole. */
    double trunk = 0;
    for (uint32_t function = 0; function < view->stacks->functions.len; function++)
        trunk = MAX(trunk, calls[function].largest_call);
    double most = LARGEST_PHASE * MAX(trunk, 0.5 * (double)view->whole.weight);
    Ids candidates = {0};
    for (uint32_t function = 0; function < view->stacks->functions.len; function++)
        if ((double)view->functions[function].total.weight <= most &&
            could_be_phase(charges, calls, function))
            vec_push(&candidates, function);
    uint64_t *on_stack = mem_new(uint64_t, view->tree.trie.nodes.len);
    while (phases->len < MOST_PHASES && candidates.len > 0) {
        uint32_t phase = next_phase(view, calls, &candidates);
        vec_push(phases, phase);
        if (phases->len < MOST_PHASES)
            drop_overlapping(view, phases, &candidates, on_stack);
    }
    free(on_stack);
    vec_free(&candidates);
    sort_ids(phases->at, phases->len, by_total, view);
    free(calls);
}
