/* Costs on a tree of functions: what a flamegraph draws. */
#pragma once

#include "model/stacks.h"

typedef struct {
    int64_t weight;
    int64_t count; /* samples; 0 when the metric is not counted */
} Cost;

static inline void cost_add(Cost *sum, Cost cost)
{
    sum->weight += cost.weight;
    sum->count += cost.count;
}

/* Trie values are function ids. Fill `self` with call_tree_add, then call call_tree_finish. */
typedef struct {
    Trie trie;
    VEC(Cost) self;
    Cost *total;
    /* Children in the canonical order of their functions; TRIE_ROOT ends each list. */
    uint32_t *first_child, *next_sibling;
} CallTree;

void call_tree_init(CallTree *tree);

/* Spares the copying as the tree grows to `nodes`. Room that stays unused costs no memory. */
void call_tree_reserve(CallTree *tree, size_t nodes);

/* Adds to the self cost of a node, which trie_child(&tree->trie, ...) gave. */
void call_tree_add(CallTree *tree, uint32_t node, Cost cost);

/* Computes totals. No node can be added after it. */
void call_tree_sum(CallTree *tree);

/* Does that unless it is done, and orders children. */
void call_tree_finish(CallTree *tree, const Stacks *stacks);

void call_tree_free(CallTree *tree);

static inline uint32_t call_tree_function(const CallTree *tree, uint32_t node)
{
    return tree->trie.nodes.at[node].value;
}

static inline uint32_t call_tree_parent(const CallTree *tree, uint32_t node)
{
    return tree->trie.nodes.at[node].parent;
}

/* A depth-first walk of a finished tree, without recursion. It reaches each node but the root
 * twice, entering and leaving:
 *
 *     for (Walk walk = walk_start(tree); walk_next(&walk);)
 *         if (walk.entering) ...
 */
typedef struct {
    const CallTree *tree;
    uint32_t node;
    uint32_t depth; /* 1 for the root's children */
    bool entering;
    bool skip; /* set it on entering to pass over the node's descendants */
} Walk;

static inline Walk walk_start(const CallTree *tree)
{
    return (Walk){.tree = tree, .entering = true};
}

static inline bool walk_next(Walk *walk)
{
    const CallTree *tree = walk->tree;
    if (walk->entering && !walk->skip && tree->first_child[walk->node] != TRIE_ROOT) {
        walk->node = tree->first_child[walk->node];
        walk->depth++;
    } else if (walk->entering) {
        walk->entering = false;
    } else if (tree->next_sibling[walk->node] != TRIE_ROOT) {
        walk->node = tree->next_sibling[walk->node];
        walk->entering = true;
    } else {
        walk->node = call_tree_parent(tree, walk->node);
        walk->depth--;
    }
    walk->skip = false;
    return walk->node != TRIE_ROOT;
}

typedef struct {
    Cost self, total; /* a stack adds to `total` once, however often it holds the function */
} FunctionCost;

/* Each function's cost in a tree that has totals, by id, to be given to free(). */
FunctionCost *call_tree_function_costs(const CallTree *tree, const Stacks *stacks);

/* Builds, finished, the tree of the same stacks read from leaf to root. */
void call_tree_invert(CallTree *inverted, const CallTree *tree, const Stacks *stacks);

/* The two halves of a sandwich. In each, the root's one child is the function; `callers` runs
 * outwards from it. Both start from the outermost call, so recursion counts once. */
typedef struct {
    CallTree callers, callees;
} Sandwich;

void sandwich_build(Sandwich *sandwich, const CallTree *tree, uint32_t function,
                    const Stacks *stacks);
void sandwich_free(Sandwich *sandwich);
