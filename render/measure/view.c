#include "measure/view.h"

#include <math.h>

#include "base/number.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "measure/pool.h"
#include "measure/sample_quality.h"
#include "model/samples.h"

/* Threads fill the sums and the tree side by side, each with a Filling of its own. */
enum { FILL_SUMS, FILL_TREE, FILL_TASKS };

typedef struct {
    View *view;
    ViewOptions options;
    Moments *moments;
    Traits traits;
    bool *set_passes;
    /* Of the sums. */
    Tally tally;
    Cost whole, idle;
    /* Of the tree. */
    CallTree tree;
    uint32_t *node_of_stack; /* plus one, so that the zeros of fresh memory mean "not yet" */
    uint32_t *root_of_stack; /* the root that that node is under, if there are roots */
    Ids pending;
} Filling;

static uint32_t counted_as(const Filling *filling, uint32_t function)
{
    return filling->options.function_map ? filling->options.function_map[function] : function;
}

static uint32_t child_for(Filling *filling, uint32_t parent, uint32_t stack)
{
    View *view = filling->view;
    uint32_t function = stack_frame(view->stacks, stack)->function;
    if (view->marks[function] & MARK_HIDE)
        return parent;
    return trie_child(&filling->tree.trie, parent, counted_as(filling, function));
}

/* Climbs only as far as a stack whose node is known. Under roots of labels, a stack has a node for
 * each root, and only the latest is known. */
static uint32_t node_for(Filling *filling, const Sample *sample)
{
    View *view = filling->view;
    const uint32_t *roots = filling->options.root_of_labels;
    uint32_t root = roots ? roots[sample->labels] : NO_ID;
    uint32_t stack = sample->stack;
    for (; stack != TRIE_ROOT &&
           (!filling->node_of_stack[stack] || (roots && filling->root_of_stack[stack] != root));
         stack = view->stacks->tree.nodes.at[stack].parent)
        vec_push(&filling->pending, stack);
    uint32_t node = stack != TRIE_ROOT ? filling->node_of_stack[stack] - 1
                    : root != NO_ID    ? trie_child(&filling->tree.trie, TRIE_ROOT, root)
                                       : TRIE_ROOT;
    while (filling->pending.len > 0) {
        stack = filling->pending.at[--filling->pending.len];
        node = child_for(filling, node, stack);
        filling->node_of_stack[stack] = node + 1;
        if (roots)
            filling->root_of_stack[stack] = root;
    }
    return node;
}

static bool within_slices(const Filling *filling, const Sample *sample)
{
    return filling->set_passes[sample->labels] &&
           filter_passes_time(filling->options.filter, sample->time);
}

/* Whether a sample within the slices belongs in the tree. */
static bool is_shown(const Filling *filling, const Sample *sample)
{
    return (filling->view->keeps_idle || !sample_is_idle(&filling->traits, sample)) &&
           filter_passes_marks(filling->options.filter,
                               filling->traits.of_stack[sample->stack].holds);
}

static void add_to_sums(Filling *filling, const Sample *sample)
{
    const View *view = filling->view;
    Cost cost = {sample->weight, sample->count};
    bool is_idle = sample_is_idle(&filling->traits, sample);
    tally_add(&filling->tally, &filling->traits, sample);
    if (is_idle)
        cost_add(&filling->idle, cost);
    if (!is_idle || view->keeps_idle)
        cost_add(&filling->whole, cost);
    if (!is_shown(filling, sample))
        return;
    cost_add(&view->frame_self[view->stacks->tree.nodes.at[sample->stack].value], cost);
    if (view->stack_self)
        cost_add(&view->stack_self[sample->stack], cost);
}

static void add_to_tree(Filling *filling, const Sample *sample)
{
    if (!is_shown(filling, sample))
        return;
    Cost cost = {sample->weight, sample->count};
    uint32_t node = node_for(filling, sample);
    call_tree_add(&filling->tree, node, cost);
    if (filling->moments)
        vec_push(filling->moments, (Moment){node, sample->time, cost});
}

static int compare_moments(const void *first, const void *second)
{
    const Moment *a = first, *b = second;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->node, b->node);
}

/* The order that keeps the samples of one root together, to be given to free(). */
static uint32_t *order_by_labels(const Stacks *stacks, const Sample *samples, size_t count)
{
    size_t sets = stacks->label_sets.nodes.len;
    uint32_t *order = mem_new(uint32_t, count), *next = mem_new(uint32_t, sets + 1);
    for (size_t i = 0; i < count; i++)
        next[samples[i].labels + 1]++;
    for (size_t set = 1; set < sets; set++)
        next[set] += next[set - 1];
    for (uint32_t i = 0; i < count; i++)
        order[next[samples[i].labels]++] = i;
    free(next);
    return order;
}

/* A sample takes a chain of look-ups in large tables. Each step is started for a later sample, some
 * rows before the next step needs it, so that the waits for memory overlap. */
#define STEP_AHEAD 6
#define STEPS 3

static void prefetch(const Filling *filling, size_t task, const uint32_t later[STEPS])
{
    const Stacks *stacks = filling->view->stacks;
    TrieNode near = stacks->tree.nodes.at[later[0]], far = stacks->tree.nodes.at[later[1]];
    __builtin_prefetch(&stacks->tree.nodes.at[later[2]]);
    __builtin_prefetch(&filling->traits.of_stack[later[2]]);
    if (later[0] == TRIE_ROOT || later[1] == TRIE_ROOT)
        return;
    __builtin_prefetch(&stacks->frames.at[far.value]);
    uint32_t function = stacks->frames.at[near.value].function;
    if (task == FILL_SUMS) {
        __builtin_prefetch(&filling->view->frame_self[far.value]);
        __builtin_prefetch(&stacks->functions.at[function]);
        return;
    }
    __builtin_prefetch(&filling->node_of_stack[later[1]]);
    __builtin_prefetch(&filling->node_of_stack[far.parent]);
    if (filling->node_of_stack[near.parent])
        trie_prefetch(&filling->tree.trie, filling->node_of_stack[near.parent] - 1,
                      counted_as(filling, function));
}

static void add_profile(Filling *filling, size_t task, const Metric *metric, SampleRows *scratch)
{
    const MetricInfo *pooled = &filling->view->metric;
    const Sample *samples = samples_array(metric, scratch);
    size_t count = metric->samples.len;
    int64_t factor = power_of_ten(pooled->places - metric->info.places);
    uint32_t *order = task == FILL_TREE && filling->options.root_of_labels
                          ? order_by_labels(filling->view->stacks, samples, count)
                          : NULL;
    for (size_t i = 0; i < count; i++) {
        uint32_t later[STEPS];
        for (size_t step = 0; step < STEPS; step++) {
            size_t row = MIN(i + (step + 1) * STEP_AHEAD, count - 1);
            later[step] = samples[order ? order[row] : row].stack;
        }
        prefetch(filling, task, later);
        Sample sample = samples[order ? order[i] : i];
        sample.weight *= factor;
        sample.count = pooled->counted ? sample.count : 0;
        if (!within_slices(filling, &sample))
            continue;
        if (task == FILL_SUMS)
            add_to_sums(filling, &sample);
        else
            add_to_tree(filling, &sample);
    }
    free(order);
}

static const Metric *metric_of(const View *view, const Artifact *artifact)
{
    return profile_metric(&artifact->profile, view->metric.name);
}

static void fill_sums(Filling *filling, SampleRows *scratch)
{
    View *view = filling->view;
    vec_each (artifact, &view->artifacts)
        add_profile(filling, FILL_SUMS, metric_of(view, *artifact), scratch);
    view->whole = filling->whole;
    view->idle = filling->idle;
    tally_caveats(&filling->tally, view->stacks, &view->metric, &view->arena, &view->caveats);
}

static void fill_tree(Filling *filling, SampleRows *scratch)
{
    View *view = filling->view;
    Moments *moments = filling->moments;
    call_tree_init(&filling->tree);
    call_tree_reserve(&filling->tree, view->stack_count);
    filling->node_of_stack = mem_new_written(uint32_t, view->stack_count);
    if (filling->options.root_of_labels)
        filling->root_of_stack = mem_new_written(uint32_t, view->stack_count);
    vec_each (artifact, &view->artifacts) {
        size_t earlier = moments ? moments->len : 0;
        add_profile(filling, FILL_TREE, metric_of(view, *artifact), scratch);
        if (moments && moments->len > earlier)
            qsort(moments->at + earlier, moments->len - earlier, sizeof(Moment), compare_moments);
    }
    view->tree = filling->tree;
    free(filling->node_of_stack);
    free(filling->root_of_stack);
    vec_free(&filling->pending);
}

static void fill_half(void *shared, size_t task)
{
    Filling filling = *(const Filling *)shared;
    SampleRows scratch = {0};
    (task == FILL_SUMS ? fill_sums : fill_tree)(&filling, &scratch);
    vec_free(&scratch);
}

static bool fill(View *view, Moments *moments, ViewOptions options, Error *err)
{
    Filling filling = {.view = view,
                       .options = options,
                       .moments = moments,
                       .traits = traits_of(view->stacks, view->marks),
                       .set_passes = filter_mark_label_sets(options.filter, view->stacks)};
    bool ok = pool_check_slices(view, options.filter, filling.set_passes, err);
    size_t rows = 0;
    vec_each (artifact, &view->artifacts) {
        rows += metric_of(view, *artifact)->samples.len;
        if (ok && moments && !metric_of(view, *artifact)->timed)
            ok = fail(err, where_file((*artifact)->path.ptr),
                      "has no timestamps, which a flame chart needs");
    }
    if (ok)
        parallel_tasks(FILL_TASKS, rows, fill_half, &filling);
    traits_free(&filling.traits);
    free(filling.set_passes);
    return ok;
}

static bool fill_from_parts(View *view, Moments *moments, ViewOptions options, Error *err)
{
    Filter within = *options.filter;
    within.labels = (Strs){0};
    if (pool_choose_parts(&view->artifacts, options.filter, &within.labels))
        options.filter = &within;
    bool ok = fill(view, moments, options, err);
    vec_free(&within.labels);
    return ok;
}

static bool is_hotter(const View *view, uint32_t a, uint32_t b)
{
    const Stacks *stacks = view->stacks;
    const Frame *first = &stacks->frames.at[a], *second = &stacks->frames.at[b];
    if (view->frame_self[a].weight != view->frame_self[b].weight)
        return view->frame_self[a].weight > view->frame_self[b].weight;
    if (first->line != second->line)
        return first->line < second->line;
    return str_compare(stacks_text(stacks, first->source), stacks_text(stacks, second->source)) < 0;
}

static uint32_t *hottest_frames(const View *view)
{
    const Stacks *stacks = view->stacks;
    uint32_t *hottest = ids_unset(stacks->functions.len);
    for (uint32_t frame = 0; frame < stacks->frames.len; frame++) {
        uint32_t *best = &hottest[stacks->frames.at[frame].function];
        if (stacks->frames.at[frame].line && (*best == NO_ID || is_hotter(view, frame, *best)))
            *best = frame;
    }
    return hottest;
}

bool view_build_timed(View *view, Moments *moments, const Stacks *stacks,
                      const Artifacts *artifacts, ViewOptions options, Error *err)
{
    static const Filter nothing;
    if (!options.filter)
        options.filter = &nothing;
    *view = (View){.stacks = stacks,
                   .keeps_idle = options.filter->keep_idle,
                   .frame_self = mem_new_written(Cost, stacks->frames.len),
                   .stack_count = stacks->tree.nodes.len,
                   .function_map = options.function_map};
    bool wants_lines = !options.tree_only && !options.without_lines;
    for (size_t i = 0; wants_lines && !view->stack_self && i < stacks->frames.len; i++)
        if (stacks->frames.at[i].line)
            view->stack_self = mem_new(Cost, view->stack_count);
    filter_describe(options.filter, &view->filters);
    if (!pool_profiles(view, artifacts, options.filter->metric, err) ||
        !filter_mark_functions(options.filter, stacks, &view->marks, err) ||
        !fill_from_parts(view, moments, options, err))
        return false;
    /* In this order, the lists of children reuse the memory in which the costs were worked out. */
    call_tree_sum(&view->tree);
    if (!options.tree_only)
        view->functions = call_tree_function_costs(&view->tree, stacks);
    call_tree_finish(&view->tree, stacks);
    view->hottest_frame = hottest_frames(view);
    return true;
}

bool view_build(View *view, const Stacks *stacks, const Artifacts *artifacts, ViewOptions options,
                Error *err)
{
    return view_build_timed(view, NULL, stacks, artifacts, options, err);
}

void view_free(View *view)
{
    vec_free(&view->artifacts);
    call_tree_free(&view->tree);
    free(view->functions);
    free(view->frame_self);
    free(view->stack_self);
    free(view->hottest_frame);
    free(view->marks);
    vec_free(&view->filters);
    vec_free(&view->caveats);
    arena_free(&view->arena);
    *view = (View){0};
}

double view_share(const View *view, int64_t weight)
{
    return view->whole.weight == 0 ? NAN : (double)weight / fabs((double)view->whole.weight);
}

double view_idle_share(const View *view)
{
    int64_t all = view->whole.weight + (view->keeps_idle ? 0 : view->idle.weight);
    return all == 0 ? 0 : (double)view->idle.weight / (double)all;
}

bool view_is_of_busy_time(const View *view)
{
    return view->metric.clock == CLOCK_WALL && view->idle.weight > 0 && !view->keeps_idle;
}

Spelled spell_view_measure(const View *view)
{
    return view_is_of_busy_time(view) ? (Spelled){"busy time"} : spell_measure(&view->metric);
}

void view_describe_method(const View *view, Buf *text)
{
    const MetricInfo *metric = &view->metric;
    double count = (double)view->whole.count;
    buf_printf(text, "measured (%s",
               metric->instrumented ? "instrumentation"
               : metric->traced     ? "tracing"
                                    : "sampling");
    if (metric->counted)
        buf_printf(text, ", %s %s%s", spell_count(count).text, metric->traced ? "event" : "sample",
                   plural(count));
    else if (!metric->instrumented && !metric->traced)
        buf_add(text, STR(", sample count unknown"));
    Names tools = {0};
    vec_each (artifact, &view->artifacts) {
        Str tool = provenance_get(&(*artifact)->provenance, "tool");
        size_t known = tools.texts.len;
        if (tool.len > 0 && names_intern(&tools, tool) == known)
            buf_printf(text, ", %.*s", STR_ARG(tool));
    }
    if (tools.texts.len == 0)
        buf_add(text, STR(", tool unknown"));
    names_free(&tools);
    buf_add_char(text, ')');
}

/* Appends what shares are of: "2.53 s of CPU time in 3 profiles". */
static void view_describe_whole(const View *view, Buf *text)
{
    Spelled whole = spell_weight(&view->metric, (double)view->whole.weight);
    Spelled measure = spell_view_measure(view);
    buf_printf(text, "%s", whole.text);
    if (!str_ends(str_of(whole.text), measure.text) && !str_is(str_of(measure.text), "samples"))
        buf_printf(text, " of %s", measure.text);
    if (view->artifacts.len > 1)
        buf_printf(text, " in %s profiles", spell_count((double)view->artifacts.len).text);
}

/* Appends sentences, each after a space, on filters and guessed counts. */
static void view_describe_scope(const View *view, Buf *text)
{
    if (view->metric.guessed)
        buf_add(text, STR(" Whole-number weights are taken as sample counts."));
    if (view->filters.len > 0)
        buf_printf(text, " Filtered by %.*s.", STR_ARG(buf_str(&view->filters)));
}

void view_describe(const View *view, Buf *text)
{
    view_describe_whole(view, text);
    buf_add(text, STR(", "));
    view_describe_method(view, text);
    buf_add_char(text, '.');
    if (view->idle.weight != 0)
        buf_printf(text, " Idle samples, %s of the recording, are %s.",
                   spell_share(view_idle_share(view)).text,
                   view->keeps_idle ? "counted" : "set aside");
    view_describe_scope(view, text);
}

void view_describe_briefly(const View *view, Buf *text)
{
    view_describe_whole(view, text);
    if (view->idle.weight != 0 && !view_is_of_busy_time(view))
        buf_printf(text, ", %s idle samples", view->keeps_idle ? "with" : "without");
    buf_add_char(text, '.');
    view_describe_scope(view, text);
}
