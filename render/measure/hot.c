#include "measure/hot.h"

#include "base/number.h"
#include "base/sort.h"

/* A frame passes through when this much of its cost goes to one callee, or when it does next to
 * nothing itself and lies under this much of the whole. */
#define NEARLY_ALL 0.95

typedef struct {
    const View *view;
    Ranking ranking;
} Order;

static int64_t size_of(const FunctionCost *cost, Ranking ranking)
{
    return llabs(ranking == RANK_SELF ? cost->self.weight : cost->total.weight);
}

static int compare_costs(const void *context, uint32_t a, uint32_t b)
{
    const Order *order = context;
    const FunctionCost *costs = order->view->functions;
    Ranking first = order->ranking, second = first == RANK_SELF ? RANK_TOTAL : RANK_SELF;
    int result = ORDER(size_of(&costs[b], first), size_of(&costs[a], first));
    if (result == 0)
        result = ORDER(size_of(&costs[b], second), size_of(&costs[a], second));
    return result ? result : function_compare(order->view->stacks, a, b);
}

void rank_functions(const View *view, Ranking ranking, Ids *ranked)
{
    ranked->len = 0;
    for (uint32_t function = 0; function < view->stacks->functions.len; function++) {
        const FunctionCost *cost = &view->functions[function];
        if (cost->self.weight == 0 && str_is(function_name(view->stacks, function), GAP_NAME))
            continue;
        if (cost->total.weight != 0 || cost->total.count != 0 || cost->self.weight != 0)
            vec_push(ranked, function);
    }
    sort_ids(ranked->at, ranked->len, compare_costs, &(Order){view, ranking});
}

/* For each function, the most that it hands to any one other that is large enough to take nearly
 * all of its cost. */
static double *heaviest_calls(const View *view)
{
    const CallTree *tree = &view->tree;
    double *heaviest = mem_new(double, view->stacks->functions.len);
    uint32_t *open_calls = mem_new(uint32_t, view->stacks->functions.len);
    IdMap edges = {0};
    VEC(double) weights = {0};
    for (Walk walk = walk_start(tree); walk_next(&walk);) {
        uint32_t callee = call_tree_function(tree, walk.node);
        if (!walk.entering) {
            open_calls[callee]--;
            continue;
        }
        if (open_calls[callee]++ > 0 || walk.depth == 1)
            continue;
        uint32_t caller = call_tree_function(tree, call_tree_parent(tree, walk.node));
        if ((double)view->functions[callee].total.weight <
            NEARLY_ALL * (double)view->functions[caller].total.weight)
            continue;
        uint64_t key = (uint64_t)caller << 32 | callee;
        uint32_t edge = id_map_get(&edges, key);
        if (edge >= weights.len) {
            edge = (uint32_t)weights.len;
            id_map_put(&edges, key, edge);
            vec_push(&weights, 0);
        }
        weights.at[edge] += (double)tree->total[walk.node].weight;
        heaviest[caller] = MAX(heaviest[caller], weights.at[edge]);
    }
    id_map_free(&edges);
    vec_free(&weights);
    free(open_calls);
    return heaviest;
}

void drop_pass_throughs(const View *view, Ids *ranked)
{
    double *heaviest = heaviest_calls(view);
    double all = (double)view->tree.total[TRIE_ROOT].weight;
    size_t kept = 0;
    vec_each (function, ranked) {
        const FunctionCost *cost = &view->functions[*function];
        double total = (double)cost->total.weight, below = total - (double)cost->self.weight;
        bool is_trunk = total >= NEARLY_ALL * all && below >= NEARLY_ALL * total;
        if (total <= 0 || (!is_trunk && heaviest[*function] < NEARLY_ALL * total))
            ranked->at[kept++] = *function;
    }
    ranked->len = kept;
    free(heaviest);
}

uint32_t own_caller(const View *view, const uint8_t *kinds, uint32_t function, Ranking ranking)
{
    const CallTree *tree = &view->tree;
    size_t count = tree->trie.nodes.len;
    int64_t *weights = mem_new(int64_t, view->stacks->functions.len);
    int64_t without = 0; /* the cost that has no own caller */
    /* For each node, the own function nearest above the outermost call, or else nearest to it. */
    uint32_t *nearest = ids_unset(count);
    bool *within = mem_new(bool, count);
    for (uint32_t node = 1; node < count; node++) {
        uint32_t parent = call_tree_parent(tree, node), here = call_tree_function(tree, node);
        within[node] = within[parent] || here == function;
        nearest[node] = !within[node] && kinds[here] == CODE_OWN ? here : nearest[parent];
        if (ranking == RANK_SELF ? here == function : within[node])
            *(nearest[node] == NO_ID ? &without : &weights[nearest[node]]) +=
                llabs(tree->self.at[node].weight);
    }
    uint32_t best = NO_ID;
    for (uint32_t caller = 0; caller < view->stacks->functions.len; caller++)
        if (weights[caller] > 0 && weights[caller] >= without &&
            (best == NO_ID || weights[caller] > weights[best] ||
             (weights[caller] == weights[best] &&
              function_compare(view->stacks, caller, best) < 0)))
            best = caller;
    free(within);
    free(nearest);
    free(weights);
    return best;
}

uint32_t heaviest_function(const Stacks *stacks, const double *weights)
{
    uint32_t best = NO_ID;
    for (uint32_t function = 0; function < stacks->functions.len; function++)
        if (weights[function] > 0 &&
            (best == NO_ID || weights[function] > weights[best] ||
             (weights[function] == weights[best] && function_compare(stacks, function, best) < 0)))
            best = function;
    return best;
}

Cost unattributed(const View *view, const Ids *functions)
{
    const CallTree *tree = &view->tree;
    bool *is_listed = mem_new(bool, view->stacks->functions.len);
    vec_each (function, functions)
        is_listed[*function] = true;
    Cost rest = tree->self.at[TRIE_ROOT];
    for (Walk walk = walk_start(tree); walk_next(&walk);) {
        walk.skip = walk.entering && is_listed[call_tree_function(tree, walk.node)];
        if (walk.entering && !walk.skip)
            cost_add(&rest, tree->self.at[walk.node]);
    }
    free(is_listed);
    return rest;
}

Location function_location(const View *view, uint32_t function)
{
    const Stacks *stacks = view->stacks;
    Location location = {function_file(stacks, function), stacks->functions.at[function].line};
    if (location.line || view->hottest_frame[function] == NO_ID)
        return location;
    const Frame *frame = &stacks->frames.at[view->hottest_frame[function]];
    return (Location){frame->source ? stacks_text(stacks, frame->source) : location.file,
                      frame->line};
}

void location_describe(Location location, Buf *text)
{
    buf_add(text, str_basename(location.file));
    if (location.file.len > 0 && location.line)
        buf_printf(text, ":%u", location.line);
}
