#include "model/canonical.h"

#include "base/number.h"
#include "base/sort.h"
#include "model/samples.h"

/* For each table, what every old row is called in the new one. NO_ID marks a row that no sample
 * uses; until it is numbered, a used row is 0. */
typedef struct {
    const Stacks *old;
    Stacks fresh;
    uint32_t *names, *functions, *frames, *labels;
    StacksMap map;
} Renumbering;

static void mark_ancestors(const Trie *trie, uint32_t *nodes, uint32_t *values)
{
    for (size_t node = trie->nodes.len - 1; node > 0; node--)
        if (nodes[node] != NO_ID)
            nodes[trie->nodes.at[node].parent] = values[trie->nodes.at[node].value] = 0;
    nodes[TRIE_ROOT] = TRIE_ROOT;
}

static void mark_used(Renumbering *to, const Artifacts *artifacts)
{
    const Stacks *old = to->old;
    vec_each (artifact, artifacts)
        vec_each (metric, &(*artifact)->profile.metrics)
            each_sample (sample, metric)
                to->map.stacks[sample->stack] = to->map.label_sets[sample->labels] = 0;
    mark_ancestors(&old->tree, to->map.stacks, to->frames);
    mark_ancestors(&old->label_sets, to->map.label_sets, to->labels);
    for (size_t i = 0; i < old->frames.len; i++)
        if (to->frames[i] != NO_ID)
            to->functions[old->frames.at[i].function] = to->names[old->frames.at[i].source] = 0;
    for (size_t i = 0; i < old->functions.len; i++)
        if (to->functions[i] != NO_ID)
            to->names[old->functions.at[i].name] = to->names[old->functions.at[i].file] = 0;
    for (size_t i = 0; i < old->labels.len; i++)
        if (to->labels[i] != NO_ID)
            to->names[old->labels.at[i].key] = to->names[old->labels.at[i].value] = 0;
}

static int compare_names(const void *context, uint32_t a, uint32_t b)
{
    const Renumbering *to = context;
    return str_compare(stacks_text(to->old, a), stacks_text(to->old, b));
}

static int compare_functions(const void *context, uint32_t a, uint32_t b)
{
    return function_compare(((const Renumbering *)context)->old, a, b);
}

static Frame fresh_frame(const Renumbering *to, uint32_t old)
{
    Frame frame = to->old->frames.at[old];
    return (Frame){to->functions[frame.function], to->names[frame.source], frame.line};
}

static int compare_frames(const void *context, uint32_t first, uint32_t second)
{
    Frame a = fresh_frame(context, first), b = fresh_frame(context, second);
    if (a.function != b.function)
        return ORDER(a.function, b.function);
    return a.source != b.source ? ORDER(a.source, b.source) : ORDER(a.line, b.line);
}

static Label fresh_label(const Renumbering *to, uint32_t old)
{
    return (Label){to->names[to->old->labels.at[old].key],
                   to->names[to->old->labels.at[old].value]};
}

static int compare_labels(const void *context, uint32_t first, uint32_t second)
{
    Label a = fresh_label(context, first), b = fresh_label(context, second);
    return a.key != b.key ? ORDER(a.key, b.key) : ORDER(a.value, b.value);
}

static uint32_t add_name(Renumbering *to, uint32_t old)
{
    return old == NO_NAME ? NO_NAME : names_append(&to->fresh.names, stacks_text(to->old, old));
}

static uint32_t add_function(Renumbering *to, uint32_t old)
{
    Function function = to->old->functions.at[old];
    function.name = to->names[function.name];
    function.file = to->names[function.file];
    return stacks_function(&to->fresh, function);
}

static uint32_t add_frame(Renumbering *to, uint32_t old)
{
    return stacks_frame(&to->fresh, fresh_frame(to, old));
}

static uint32_t add_label(Renumbering *to, uint32_t old)
{
    return stacks_label(&to->fresh, fresh_label(to, old));
}

static void renumber(Renumbering *to, uint32_t *rows, size_t count, CompareIds compare,
                     uint32_t (*add)(Renumbering *, uint32_t))
{
    Ids used = {0};
    for (uint32_t row = 0; row < count; row++)
        if (rows[row] != NO_ID)
            vec_push(&used, row);
    sort_ids(used.at, used.len, compare, to);
    vec_each (row, &used)
        rows[*row] = add(to, *row);
    vec_free(&used);
}

/* Copies the used nodes depth first, with children in the order of their new values. */
static void renumber_trie(Trie *fresh, const Trie *old, uint32_t *nodes, const uint32_t *values)
{
    uint32_t *first_child = mem_new(uint32_t, old->nodes.len);
    uint32_t *next_sibling = mem_new(uint32_t, old->nodes.len);
    for (uint32_t node = 1; node < old->nodes.len; node++) {
        if (nodes[node] == NO_ID)
            continue;
        next_sibling[node] = first_child[old->nodes.at[node].parent];
        first_child[old->nodes.at[node].parent] = node;
    }
    /* The last is taken first, so values are stored inverted. */
    VEC(uint64_t) pending = {0};
    vec_push(&pending, TRIE_ROOT);
    while (pending.len > 0) {
        uint32_t node = (uint32_t)pending.at[--pending.len];
        TrieNode row = old->nodes.at[node];
        if (node != TRIE_ROOT)
            nodes[node] = trie_child(fresh, nodes[row.parent], values[row.value]);
        size_t start = pending.len;
        for (uint32_t child = first_child[node]; child; child = next_sibling[child])
            vec_push(&pending, (uint64_t)~values[old->nodes.at[child].value] << 32 | child);
        if (pending.len > start + 1)
            qsort(pending.at + start, pending.len - start, sizeof *pending.at, compare_u64);
    }
    vec_free(&pending);
    free(next_sibling);
    free(first_child);
}

static int compare_samples(const void *first, const void *second)
{
    const Sample *a = first, *b = second;
    if (a->stack != b->stack)
        return ORDER(a->stack, b->stack);
    return a->labels != b->labels ? ORDER(a->labels, b->labels) : ORDER(a->time, b->time);
}

/* A large metric is sorted by counting its stacks, and then the few samples of each stack. */
static void sort_samples(Metric *metric, size_t stack_count)
{
    size_t count = metric->samples.len;
    if (count < stack_count / 16) {
        vec_sort(&metric->samples, compare_samples);
        return;
    }
    uint32_t *next = mem_new(uint32_t, stack_count + 1);
    vec_each (sample, &metric->samples)
        next[sample->stack + 1]++;
    for (size_t stack = 1; stack < stack_count; stack++)
        next[stack] += next[stack - 1];
    Sample *sorted = mem_new(Sample, count);
    vec_each (sample, &metric->samples)
        sorted[next[sample->stack]++] = *sample;
    for (size_t stack = 0, start = 0; stack < stack_count; start = next[stack++])
        if (next[stack] - start > 1)
            qsort(sorted + start, next[stack] - start, sizeof *sorted, compare_samples);
    free(next);
    free(metric->samples.at);
    metric->samples.at = sorted;
    metric->samples.cap = count;
}

void evidence_canonicalize(Evidence *evidence)
{
    const Stacks *old = &evidence->stacks;
    Renumbering to = {
        .old = old,
        .names = ids_unset(old->names.texts.len),
        .functions = ids_unset(old->functions.len),
        .frames = ids_unset(old->frames.len),
        .labels = ids_unset(old->labels.len),
        .map = {ids_unset(old->tree.nodes.len), ids_unset(old->label_sets.nodes.len)}};
    stacks_init(&to.fresh);
    mark_used(&to, &evidence->artifacts);
    renumber(&to, to.names, old->names.texts.len, compare_names, add_name);
    renumber(&to, to.functions, old->functions.len, compare_functions, add_function);
    renumber(&to, to.frames, old->frames.len, compare_frames, add_frame);
    renumber(&to, to.labels, old->labels.len, compare_labels, add_label);
    renumber_trie(&to.fresh.tree, &old->tree, to.map.stacks, to.frames);
    renumber_trie(&to.fresh.label_sets, &old->label_sets, to.map.label_sets, to.labels);
    vec_each (artifact, &evidence->artifacts) {
        vec_each (metric, &(*artifact)->profile.metrics)
            samples_unpack(metric);
        profile_remap(&(*artifact)->profile, &to.map);
        vec_each (metric, &(*artifact)->profile.metrics)
            sort_samples(metric, to.fresh.tree.nodes.len);
    }
    stacks_free(&evidence->stacks);
    evidence->stacks = to.fresh;
    stacks_map_free(&to.map);
    free(to.names);
    free(to.functions);
    free(to.frames);
    free(to.labels);
}
