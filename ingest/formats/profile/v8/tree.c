#include "formats/profile/v8/tree.h"

#include "base/number.h"
#include "base/sort.h"
#include "formats/profile/v8/ticks.h"

/* The parent of a node that names one which is not in the file. */
#define MISSING_PARENT (NO_ID - 1)

void v8_tree_take(V8Tree *tree, V8Tree *part)
{
    uint32_t first = (uint32_t)tree->nodes.len;
    vec_each (node, &part->nodes) {
        node->parent = node->parent == NO_ID ? NO_ID : first + node->parent;
        vec_push(&tree->nodes, *node);
    }
    vec_each (link, &part->links) {
        link->node += first;
        vec_push(&tree->links, *link);
    }
    vec_each (tick, &part->ticks) {
        tick->node += first;
        vec_push(&tree->ticks, *tick);
    }
    part->nodes.len = part->links.len = part->ticks.len = 0;
}

static bool index_nodes(V8Tree *tree, Reading *reading)
{
    for (uint32_t row = 0; row < tree->nodes.len; row++) {
        int64_t id = tree->nodes.at[row].id;
        if (id != V8_NO_ID && !id_table_add(&tree->rows, (uint64_t)id, row))
            return fail_file(reading, "two nodes of the call tree have the id %lld", (long long)id);
    }
    return true;
}

static bool join_links(V8Tree *tree, Reading *reading)
{
    vec_each (link, &tree->links) {
        uint32_t other = id_table_get(&tree->rows, (uint64_t)link->other_id);
        uint32_t child = link->other_is_child ? other : link->node;
        uint32_t parent = link->other_is_child ? link->node : MIN(other, MISSING_PARENT);
        if (child == NO_ID)
            continue;
        uint32_t *known = &tree->nodes.at[child].parent;
        if (*known != NO_ID && *known != parent)
            return fail_file(reading, "node %lld of the call tree has two parents",
                             (long long)tree->nodes.at[child].id);
        *known = parent;
    }
    vec_free(&tree->links);
    return true;
}

/* Gives a stack to `row` and those of its callers that lack one. False if they form a ring. */
static bool build_path(V8Tree *tree, Builder *builder, uint32_t row, bool *built, Ids *path)
{
    for (; row < MISSING_PARENT && !built[row]; row = tree->nodes.at[row].parent) {
        if (path->len == tree->nodes.len)
            return false;
        vec_push(path, row);
    }
    uint32_t stack = row < MISSING_PARENT ? tree->stacks[row] : row == NO_ID ? TRIE_ROOT : NO_ID;
    while (path->len > 0) {
        row = path->at[--path->len];
        if (stack != NO_ID && tree->nodes.at[row].frame != NO_ID)
            stack = builder_child(builder, stack, tree->nodes.at[row].frame);
        tree->stacks[row] = stack;
        built[row] = true;
    }
    return true;
}

bool v8_tree_build(V8Tree *tree, Reading *reading)
{
    if (!index_nodes(tree, reading) || !join_links(tree, reading))
        return false;
    tree->stacks = ids_unset(tree->nodes.len);
    vec_reserve(&reading->builder->stacks.tree.nodes, tree->nodes.len);
    bool *built = mem_new(bool, tree->nodes.len), ok = true;
    Ids path = {0};
    for (uint32_t row = 0; ok && row < tree->nodes.len; row++)
        ok = build_path(tree, reading->builder, row, built, &path);
    vec_free(&path);
    free(built);
    return ok || fail_file(reading, "a node of the call tree is its own caller");
}

void v8_tree_free(V8Tree *tree)
{
    vec_free(&tree->nodes);
    vec_free(&tree->links);
    vec_free(&tree->ticks);
    id_table_free(&tree->rows);
    free(tree->stacks);
}

static void skip_samples(Reading *reading, int64_t count)
{
    artifact_skip(reading->artifact,
                  (Skipped){.reason = STR("samples of nodes that are not in the call tree"),
                            .count = (uint64_t)count});
}

static bool add_sample(Reading *reading, uint32_t metric, Sample sample)
{
    if (sample.stack != NO_ID)
        return builder_add(reading->builder, metric, sample);
    if (sample.weight != 0 || sample.count != 0)
        skip_samples(reading, MAX(sample.count, 1));
    return true;
}

void v8_count_samples(V8Tree *tree, const Integers *ids, Reading *reading)
{
    vec_each (node, &tree->nodes)
        node->weight = 0;
    vec_each (id, ids) {
        uint32_t row = id_table_get(&tree->rows, (uint64_t)*id);
        if (row == NO_ID)
            skip_samples(reading, 1);
        else
            tree->nodes.at[row].weight++;
    }
}

bool v8_add_weights(const V8Tree *tree, Reading *reading, uint32_t metric, const int64_t *counts)
{
    for (size_t row = 0; row < tree->nodes.len; row++) {
        int64_t weight = tree->nodes.at[row].weight;
        Sample sample = {tree->stacks[row], NO_LABELS, NO_TIME, weight,
                         counts ? counts[row] : weight};
        if (!add_sample(reading, metric, sample))
            return false;
    }
    return true;
}

void v8_samples_free(V8Samples *samples)
{
    vec_free(&samples->ids);
    vec_free(&samples->times);
}

bool v8_sum_deltas(Integers *times, int64_t start, Reading *reading)
{
    vec_each (time, times) {
        if (!checked_add(&start, *time))
            return fail_file(reading, "the time deltas add up to more than 64 bits hold");
        *time = start;
    }
    return true;
}

static int compare_times(const void *times, uint32_t a, uint32_t b)
{
    return ORDER(((const int64_t *)times)[a], ((const int64_t *)times)[b]);
}

bool v8_add_samples(const V8Tree *tree, const V8Samples *samples, Reading *reading)
{
    size_t count = samples->ids.len;
    if (samples->times.len != count)
        return fail_file(reading, "a profile has %zu samples but %zu times", count,
                         samples->times.len);
    uint32_t metric = builder_metric(reading->builder, (MetricInfo){.name = STR("time"),
                                                                    .unit = STR(UNIT_NANOSECONDS),
                                                                    .clock = CLOCK_WALL,
                                                                    .counted = true});
    /* V8 merges samples from two queues, so a few are listed after later ones. */
    const int64_t *times = samples->times.at;
    uint32_t *order = order_by(count, compare_times, times);
    /* In a loop of their own, these look-ups of rows wait for memory together. */
    uint32_t *stacks = mem_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        stacks[i] = id_table_get(&tree->rows, (uint64_t)samples->ids.at[order[i]]);
    v8_place_samples(tree, reading->builder, stacks, count);
    enum { AHEAD = 8 };
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Sample sample = {stacks[i], samples->labels, times[order[i]], 0, 1};
        if (i + AHEAD < count)
            builder_prefetch(
                reading->builder, metric,
                (Sample){stacks[i + AHEAD], samples->labels, times[order[i + AHEAD]], 0, 0});
        int64_t next = i + 1 < count ? times[order[i + 1]] : MAX(samples->end, sample.time);
        ok = __builtin_sub_overflow(next, sample.time, &sample.weight)
                 ? fail_file(reading, "a timestamp is out of range")
                 : add_sample(reading, metric, sample);
    }
    free(stacks);
    free(order);
    return ok;
}
