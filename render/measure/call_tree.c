#include "measure/call_tree.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/sort.h"

#define NODES_A_PIECE 16384

void call_tree_init(CallTree *tree)
{
    *tree = (CallTree){0};
    trie_init(&tree->trie);
}

void call_tree_reserve(CallTree *tree, size_t nodes)
{
    vec_reserve(&tree->trie.nodes, nodes);
    vec_reserve(&tree->self, nodes);
}

static void cover_all_nodes(CallTree *tree)
{
    size_t missing = tree->trie.nodes.len - tree->self.len;
    vec_reserve(&tree->self, missing);
    memset(tree->self.at + tree->self.len, 0, missing * sizeof(Cost));
    tree->self.len += missing;
}

void call_tree_add(CallTree *tree, uint32_t node, Cost cost)
{
    if (node >= tree->self.len)
        cover_all_nodes(tree);
    cost_add(&tree->self.at[node], cost);
}

typedef struct {
    const CallTree *tree;
    const Stacks *stacks;
} Siblings;

static int compare_siblings(const void *context, uint32_t a, uint32_t b)
{
    const Siblings *in = context;
    uint32_t first = call_tree_function(in->tree, a), second = call_tree_function(in->tree, b);
    int order = function_compare(in->stacks, first, second);
    return order ? order : ORDER(first, second);
}

/* Most nodes are an only child, so only lists of several are sorted. */
static void order_children(void *context, size_t from, size_t to)
{
    const CallTree *tree = ((const Siblings *)context)->tree;
    Ids children = {0};
    for (size_t parent = from; parent < to; parent++) {
        uint32_t *link = &tree->first_child[parent];
        if (*link == TRIE_ROOT || tree->next_sibling[*link] == TRIE_ROOT)
            continue;
        children.len = 0;
        for (uint32_t child = *link; child != TRIE_ROOT; child = tree->next_sibling[child])
            vec_push(&children, child);
        sort_ids(children.at, children.len, compare_siblings, context);
        vec_each (child, &children) {
            *link = *child;
            link = &tree->next_sibling[*link];
        }
        *link = TRIE_ROOT;
    }
    vec_free(&children);
}

void call_tree_sum(CallTree *tree)
{
    size_t count = tree->trie.nodes.len;
    cover_all_nodes(tree);
    index_free(&tree->trie.branches);
    vec_trim(&tree->trie.nodes);
    vec_trim(&tree->self);
    tree->total =
        memcpy(mem_resize(NULL, count, sizeof(Cost)), tree->self.at, count * sizeof(Cost));
    for (uint32_t node = (uint32_t)count - 1; node != TRIE_ROOT; node--)
        cost_add(&tree->total[call_tree_parent(tree, node)], tree->total[node]);
}

void call_tree_finish(CallTree *tree, const Stacks *stacks)
{
    size_t count = tree->trie.nodes.len;
    if (!tree->total)
        call_tree_sum(tree);
    tree->first_child = mem_new_written(uint32_t, count);
    tree->next_sibling = mem_new(uint32_t, count);
    for (uint32_t node = (uint32_t)count - 1; node != TRIE_ROOT; node--) {
        uint32_t parent = call_tree_parent(tree, node);
        tree->next_sibling[node] = tree->first_child[parent];
        tree->first_child[parent] = node;
    }
    parallel_for(count, NODES_A_PIECE, order_children, &(Siblings){tree, stacks});
}

void call_tree_free(CallTree *tree)
{
    trie_free(&tree->trie);
    vec_free(&tree->self);
    free(tree->total);
    free(tree->first_child);
    free(tree->next_sibling);
    *tree = (CallTree){0};
}

/* Lists the nodes so that each is followed by its descendants, and sets `ends`, by node, to the
 * place after those. Unlike the steps of a Walk, these do not wait for one another. */
static void list_depth_first(const CallTree *tree, uint32_t *order, uint32_t *ends)
{
    uint32_t count = (uint32_t)tree->trie.nodes.len;
    for (uint32_t node = count - 1; node != TRIE_ROOT; node--)
        ends[call_tree_parent(tree, node)] += ++ends[node];
    /* Each entry is the size of a subtree until its node is placed, and then grows to its end. */
    ends[TRIE_ROOT] = 1;
    for (uint32_t node = 1; node < count; node++) {
        uint32_t *next = &ends[call_tree_parent(tree, node)], place = *next;
        *next += ends[node];
        order[place] = node;
        ends[node] = place + 1;
    }
}

FunctionCost *call_tree_function_costs(const CallTree *tree, const Stacks *stacks)
{
    size_t count = tree->trie.nodes.len;
    FunctionCost *costs = mem_new_written(FunctionCost, stacks->functions.len);
    uint32_t *order = mem_new(uint32_t, count), *ends = mem_new_written(uint32_t, count);
    /* By function: the end of its latest outermost call. */
    uint32_t *open_until = mem_new_written(uint32_t, stacks->functions.len);
    list_depth_first(tree, order, ends);
    for (uint32_t place = 1; place < count; place++) {
        uint32_t node = order[place], function = call_tree_function(tree, node);
        cost_add(&costs[function].self, tree->self.at[node]);
        if (place >= open_until[function]) {
            cost_add(&costs[function].total, tree->total[node]);
            open_until[function] = ends[node];
        }
    }
    free(open_until);
    free(ends);
    free(order);
    return costs;
}

/* Adds the path from `node` out to the root of `tree`, innermost first. */
static void add_outwards(CallTree *into, const CallTree *tree, uint32_t node, Cost cost)
{
    uint32_t at = TRIE_ROOT;
    for (; node != TRIE_ROOT; node = call_tree_parent(tree, node))
        at = trie_child(&into->trie, at, call_tree_function(tree, node));
    call_tree_add(into, at, cost);
}

void call_tree_invert(CallTree *inverted, const CallTree *tree, const Stacks *stacks)
{
    call_tree_init(inverted);
    for (uint32_t node = 0; node < tree->trie.nodes.len; node++)
        if (tree->self.at[node].weight != 0 || tree->self.at[node].count != 0)
            add_outwards(inverted, tree, node, tree->self.at[node]);
    call_tree_finish(inverted, stacks);
}

void sandwich_build(Sandwich *sandwich, const CallTree *tree, uint32_t function,
                    const Stacks *stacks)
{
    CallTree *callees = &sandwich->callees;
    call_tree_init(&sandwich->callers);
    call_tree_init(callees);
    /* Each node's place among the callees; TRIE_ROOT while it is not below the function. */
    uint32_t *places = mem_new(uint32_t, tree->trie.nodes.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t above = places[call_tree_parent(tree, node)];
        if (above == TRIE_ROOT && call_tree_function(tree, node) != function)
            continue;
        if (above == TRIE_ROOT)
            add_outwards(&sandwich->callers, tree, node, tree->total[node]);
        places[node] = trie_child(&callees->trie, above, call_tree_function(tree, node));
        call_tree_add(callees, places[node], tree->self.at[node]);
    }
    free(places);
    call_tree_finish(&sandwich->callers, stacks);
    call_tree_finish(callees, stacks);
}

void sandwich_free(Sandwich *sandwich)
{
    call_tree_free(&sandwich->callers);
    call_tree_free(&sandwich->callees);
}
