#include "causes/charges.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "measure/sample_quality.h"
#include "model/samples.h"

/* A function with a smaller share of the whole is not looked up in the patterns. */
#define LEAST_MATCHED 0.0002
/* A cause stands out when it has this much of a function's own cost. */
#define STANDS_OUT 0.4

/* What each function's name tells. */
typedef struct {
    uint8_t cause, context;
    bool is_interruption, is_module_body;
} Sign;

typedef struct {
    const View *view;
    const uint8_t *kinds;
    Sign *signs;
} Signing;

static void read_signs(void *context, size_t from, size_t to)
{
    const Signing *signing = context;
    const View *view = signing->view;
    const uint8_t *kinds = signing->kinds;
    const Stacks *stacks = view->stacks;
    Sign *signs = signing->signs;
    double least = LEAST_MATCHED * (double)llabs(view->whole.weight);
    for (uint32_t function = (uint32_t)from; function < to; function++) {
        if (kinds[function] == CODE_GC)
            signs[function].cause = CAUSE_GC;
        else if (kinds[function] == CODE_OWN)
            signs[function].is_module_body = str_is(function_name(stacks, function), "<module>");
        else if ((double)llabs(view->functions[function].total.weight) > least)
            signs[function] = (Sign){(uint8_t)cause_of_function(stacks, function, &view->metric),
                                     (uint8_t)context_of_function(stacks, function),
                                     is_interruption(function_name(stacks, function)), false};
    }
}

static Sign *signs_of(const View *view, const uint8_t *kinds)
{
    enum { FUNCTIONS_A_PIECE = 1024 };
    size_t count = view->stacks->functions.len;
    Signing signing = {view, kinds, mem_new(Sign, count)};
    parallel_for(count, FUNCTIONS_A_PIECE, read_signs, &signing);
    return signing.signs;
}

static Charge charge_below(Charge above, uint32_t node, Sign sign, bool is_own)
{
    Charge charge = above;
    charge.context |= sign.context;
    if (is_own) {
        /* A comparison that a sort calls is part of the sorting, and a module's body is part of
         * its import. */
        bool goes_on =
            above.cause == CAUSE_SORTING || (above.cause == CAUSE_START_UP && sign.is_module_body);
        return (Charge){.owner = node,
                        .cause = goes_on ? above.cause : CAUSE_NONE,
                        .shown_by = goes_on ? above.shown_by : TRIE_ROOT,
                        .context = (uint8_t)(charge.context & ~(PARKED | IN_PROFILER))};
    }
    if (charge.context & IN_PROFILER)
        return (Charge){.context = IN_PROFILER};
    if (charge.callee == TRIE_ROOT && !sign.is_interruption)
        charge.callee = node;
    CauseId cause = sign.cause;
    if (cause == CAUSE_BLOCKED_LOOP && !(charge.context & ON_EVENT_LOOP))
        cause = CAUSE_WAITING;
    if (cause_prevails(cause, above.cause)) {
        charge.cause = (uint8_t)cause;
        charge.shown_by = node;
    }
    return charge;
}

static int by_own_cost(const void *context, uint32_t a, uint32_t b)
{
    const Charges *charges = context;
    int order = ORDER(llabs(charges->own[b].weight), llabs(charges->own[a].weight));
    return order ? order : function_compare(charges->view->stacks, a, b);
}

static void rank_owners(Charges *charges)
{
    for (uint32_t function = 0; function < charges->view->stacks->functions.len; function++)
        if (charges->own[function].weight != 0)
            vec_push(&charges->owners, function);
    sort_ids(charges->owners.at, charges->owners.len, by_own_cost, charges);
}

void charges_build(Charges *charges, const View *view, const uint8_t *kinds)
{
    const CallTree *tree = &view->tree;
    const Stacks *stacks = view->stacks;
    *charges = (Charges){.view = view,
                         .kinds = kinds,
                         .of_node = mem_new(Charge, tree->trie.nodes.len),
                         .own = mem_new(Cost, stacks->functions.len)};
    Sign *signs = signs_of(view, kinds);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t function = call_tree_function(tree, node);
        Charge charge = charges->of_node[node] =
            charge_below(charges->of_node[call_tree_parent(tree, node)], node, signs[function],
                         kinds[function] == CODE_OWN);
        Cost cost = tree->self.at[node];
        cost_add(&charges->of_cause[charge.cause], cost);
        if (charge.owner != TRIE_ROOT)
            cost_add(&charges->own[call_tree_function(tree, charge.owner)], cost);
        else if (charge.context & IN_PROFILER)
            cost_add(&charges->profiler, cost);
        else if (charge.cause != CAUSE_GC)
            cost_add(&charges->outside, cost);
        if (charge.context & PARKED && !(charge.context & IN_REQUEST))
            cost_add(&charges->parked, cost);
        if (stacks->functions.at[function].flags & FUNCTION_UNRESOLVED)
            cost_add(&charges->unnamed, cost);
        charges->serves |= charge.owner != TRIE_ROOT && charge.context & IN_REQUEST;
    }
    free(signs);
    rank_owners(charges);
}

void charges_free(Charges *charges)
{
    free(charges->of_node);
    free(charges->own);
    vec_free(&charges->owners);
    *charges = (Charges){0};
}

static bool is_charged_to(const Charges *charges, uint32_t node, uint32_t function)
{
    uint32_t owner = charges->of_node[node].owner;
    return function ==
           (owner == TRIE_ROOT ? NO_ID : call_tree_function(&charges->view->tree, owner));
}

Cost charged_for(const Charges *charges, uint32_t function, CauseId cause)
{
    const CallTree *tree = &charges->view->tree;
    Cost cost = {0};
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++)
        if (charges->of_node[node].cause == cause && is_charged_to(charges, node, function))
            cost_add(&cost, tree->self.at[node]);
    return cost;
}

/* Sets the callee: the function that most often shows the cause, or is called when there is none.
 */
static void find_callee(const Charges *charges, uint32_t function, Spending *spending)
{
    const CallTree *tree = &charges->view->tree;
    const Stacks *stacks = charges->view->stacks;
    double *weights = mem_new(double, stacks->functions.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        const Charge *charge = &charges->of_node[node];
        uint32_t callee = !spending->cause                   ? charge->callee
                          : charge->cause == spending->cause ? charge->shown_by
                                                             : TRIE_ROOT;
        if (callee > charge->owner && is_charged_to(charges, node, function))
            weights[call_tree_function(tree, callee)] += (double)tree->self.at[node].weight;
    }
    spending->callee = heaviest_function(stacks, weights);
    if (spending->callee != NO_ID)
        spending->in_callee = weights[spending->callee] / (double)charges->own[function].weight;
    free(weights);
}

Spending spending_of(const Charges *charges, uint32_t function)
{
    const CallTree *tree = &charges->view->tree;
    Spending spending = {.callee = NO_ID};
    double own = (double)charges->own[function].weight, of_cause[CAUSE_COUNT] = {0};
    for (uint32_t node = 1; own > 0 && node < tree->trie.nodes.len; node++) {
        if (tree->self.at[node].weight == 0 || !is_charged_to(charges, node, function))
            continue;
        const Charge *charge = &charges->of_node[node];
        double weight = (double)tree->self.at[node].weight;
        of_cause[charge->cause] += weight;
        spending.in_itself += charge->callee == TRIE_ROOT ? weight / own : 0;
        spending.parked += (charge->context & (PARKED | IN_REQUEST)) == PARKED ? weight / own : 0;
        spending.in_requests += charge->context & IN_REQUEST ? weight / own : 0;
    }
    for (CauseId cause = CAUSE_NONE + 1; own > 0 && cause < CAUSE_COUNT; cause++)
        if (of_cause[cause] / own >= STANDS_OUT && of_cause[cause] / own > spending.in_cause) {
            spending.cause = cause;
            spending.in_cause = of_cause[cause] / own;
        }
    find_callee(charges, function, &spending);
    return spending;
}

/* By function id, whether the profiler's cost starts there. To be given to free(). */
static bool *profiler_entries(const Charges *charges)
{
    const CallTree *tree = &charges->view->tree;
    bool *is_entry = mem_new(bool, charges->view->stacks->functions.len);
    for (uint32_t node = 1; charges->profiler.weight != 0 && node < tree->trie.nodes.len; node++)
        if (charges->of_node[node].context & IN_PROFILER &&
            !(charges->of_node[call_tree_parent(tree, node)].context & IN_PROFILER))
            is_entry[call_tree_function(tree, node)] = true;
    return is_entry;
}

/* Own cost by frame id, to be given to free(). The call tree has no lines, so this reads the
 * samples again. */
static double *own_cost_of_frames(const Charges *charges, const Filter *filter)
{
    const View *view = charges->view;
    const Stacks *stacks = view->stacks;
    uint32_t *owner = ids_unset(stacks->tree.nodes.len);
    bool *is_profiler = profiler_entries(charges);
    for (uint32_t stack = 1; stack < stacks->tree.nodes.len; stack++) {
        TrieNode node = stacks->tree.nodes.at[stack];
        uint32_t function = stacks->frames.at[node.value].function;
        bool owns = charges->kinds[function] == CODE_OWN && !(view->marks[function] & MARK_HIDE);
        owner[stack] = owns ? node.value : is_profiler[function] ? NO_ID : owner[node.parent];
    }
    free(is_profiler);
    Traits traits = traits_of(stacks, view->marks);
    bool *set_passes = filter_mark_label_sets(filter, stacks);
    double *weights = mem_new(double, stacks->frames.len);
    vec_each (artifact, &view->artifacts)
        each_sample (sample, profile_metric(&(*artifact)->profile, view->metric.name))
            if (owner[sample->stack] != NO_ID && set_passes[sample->labels] &&
                filter_passes_time(filter, sample->time) &&
                filter_passes_marks(filter, traits.of_stack[sample->stack].holds) &&
                (view->keeps_idle || !sample_is_idle(&traits, sample)))
                weights[owner[sample->stack]] += (double)sample->weight;
    free(set_passes);
    traits_free(&traits);
    free(owner);
    return weights;
}

uint32_t *hottest_own_frames(const Charges *charges, const Filter *filter)
{
    const Stacks *stacks = charges->view->stacks;
    uint32_t *hottest = ids_unset(stacks->functions.len);
    bool has_lines = false;
    vec_each (frame, &stacks->frames)
        has_lines |= frame->line > 0;
    if (!has_lines)
        return hottest;
    double *weights = own_cost_of_frames(charges, filter ? filter : &(Filter){0});
    for (uint32_t id = 0; id < stacks->frames.len; id++) {
        const Frame *frame = &stacks->frames.at[id];
        uint32_t *best = &hottest[frame->function];
        if (frame->line && weights[id] > 0 &&
            (*best == NO_ID || weights[id] > weights[*best] ||
             (weights[id] == weights[*best] && frame->line < stacks->frames.at[*best].line)))
            *best = id;
    }
    /* V8 gives a line only to self cost, and a sliver of that is no hot line. */
    for (uint32_t id = 0; id < stacks->frames.len; id++) {
        uint32_t *best = &hottest[stacks->frames.at[id].function];
        if (!stacks->frames.at[id].line && *best != NO_ID && weights[id] > 4 * weights[*best])
            *best = NO_ID;
    }
    free(weights);
    return hottest;
}
