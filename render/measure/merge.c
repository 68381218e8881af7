#include "measure/merge.h"

#include "base/limits.h"
#include "measure/pool.h"
#include "measure/sample_quality.h"
#include "model/canonical.h"
#include "model/samples.h"

typedef struct {
    Stacks *stacks;
    const Filter *filter;
    Artifact *result;
    uint8_t *marks;
    bool *set_passes;
    Traits traits;
    uint32_t *visible; /* each stack without its hidden frames; NULL when none is hidden */
} Merger;

static uint32_t all_hidden_stack(Stacks *stacks)
{
    Function function = {.name = names_intern(&stacks->names, STR(ALL_HIDDEN))};
    Frame frame = {.function = stacks_function(stacks, function)};
    return trie_child(&stacks->tree, TRIE_ROOT, stacks_frame(stacks, frame));
}

static uint32_t *without_hidden(Stacks *stacks, const uint8_t *marks)
{
    size_t count = stacks->tree.nodes.len;
    uint32_t *visible = mem_new(uint32_t, count);
    for (uint32_t stack = 1; stack < count; stack++) {
        TrieNode node = stacks->tree.nodes.at[stack];
        visible[stack] = marks[stacks->frames.at[node.value].function] & MARK_HIDE
                             ? visible[node.parent]
                             : trie_child(&stacks->tree, visible[node.parent], node.value);
    }
    uint32_t nothing_left = all_hidden_stack(stacks);
    for (size_t stack = 1; stack < count; stack++)
        if (visible[stack] == TRIE_ROOT)
            visible[stack] = nothing_left;
    return visible;
}

static bool is_kept(const Merger *merger, const Sample *sample)
{
    return filter_passes_time(merger->filter, sample->time) && merger->set_passes[sample->labels] &&
           filter_passes_marks(merger->filter, merger->traits.of_stack[sample->stack].holds);
}

static void add_samples(const Merger *merger, Metric *sum, IdMap *rows, const Metric *metric)
{
    int64_t factor = power_of_ten(sum->info.places - metric->info.places);
    each_sample (sample, metric) {
        if (!is_kept(merger, sample))
            continue;
        uint32_t stack = merger->visible ? merger->visible[sample->stack] : sample->stack;
        uint64_t key = (uint64_t)stack << 32 | sample->labels;
        uint32_t row = id_map_get(rows, key);
        if (row == NO_ID) {
            row = (uint32_t)sum->samples.len;
            id_map_put(rows, key, row);
            vec_push(&sum->samples, (Sample){stack, sample->labels, NO_TIME, 0, 0});
        }
        sum->samples.at[row].weight += sample->weight * factor;
        sum->samples.at[row].count += sum->info.counted ? sample->count : 0;
    }
}

/* Weights of opposite signs can cancel. */
static void drop_empty_samples(Metric *metric)
{
    size_t kept = 0;
    vec_each (sample, &metric->samples) {
        if (sample->weight == 0 && sample->count == 0)
            continue;
        metric->weight += sample->weight;
        metric->count += sample->count;
        metric->magnitude += llabs(sample->weight);
        metric->samples.at[kept++] = *sample;
    }
    metric->samples.len = kept;
}

static void add_metric(Merger *merger, const View *pool)
{
    Artifact *result = merger->result;
    Metric sum = {.info = pool->metric};
    IdMap rows = {0};
    vec_each (artifact, &pool->artifacts)
        add_samples(merger, &sum, &rows, profile_metric(&(*artifact)->profile, sum.info.name));
    id_map_free(&rows);
    drop_empty_samples(&sum);
    vec_push(&result->profile.metrics, sum);
    vec_each (caveat, &pool->caveats)
        caveats_add(&result->caveats, (Caveat){caveat->code, artifact_keep(result, caveat->text)});
}

/* Only the default metric must hold the threads and labels that are asked for. */
static bool merge_metric(Merger *merger, const Artifacts *profiles, Str name, bool is_default,
                         Error *err)
{
    const Filter *filter = merger->filter;
    Filter times = {.has_since = filter->has_since, .has_until = filter->has_until};
    View pool = {.stacks = merger->stacks};
    bool ok = pool_profiles(&pool, profiles, name, err) &&
              pool_check_slices(&pool, is_default ? filter : &times, merger->set_passes, err);
    if (ok)
        add_metric(merger, &pool);
    view_free(&pool);
    return ok;
}

static bool merge_metrics(Merger *merger, const Artifacts *profiles, Error *err)
{
    if (!merge_metric(merger, profiles, merger->filter->metric, true, err))
        return false;
    for (size_t i = 0; i < profiles->len && merger->filter->metric.len == 0; i++) {
        vec_each (metric, &profiles->at[i]->profile.metrics) {
            const Profile *merged = &merger->result->profile;
            if (profile_metric(merged, metric->info.name))
                continue;
            if (merged->metrics.len == LIMIT_METRICS)
                return fail(err, where_file(profiles->at[i]->path.ptr),
                            "with the other profiles, it has more metrics than the limit of %d",
                            LIMIT_METRICS);
            if (!merge_metric(merger, profiles, metric->info.name, false, err))
                return false;
        }
    }
    return true;
}

/* Gives Go's profiles the order that Go gives them. */
static int compare_metrics(const void *first, const void *second)
{
    Str a = ((const Metric *)first)->info.name, b = ((const Metric *)second)->info.name;
    int order = ORDER(str_is(b, "samples"), str_is(a, "samples"));
    return order ? order : str_compare(a, b);
}

static void sort_metrics(Profile *profile)
{
    Str shown = profile->metrics.at[0].info.name;
    vec_sort(&profile->metrics, compare_metrics);
    profile->default_metric = (size_t)(profile_metric(profile, shown) - profile->metrics.at);
}

static int64_t total_duration(const Artifacts *profiles, const Filter *filter)
{
    int64_t total = 0;
    vec_each (artifact, profiles) {
        const Profile *profile = &(*artifact)->profile;
        if (profile->duration_ns == 0)
            return 0;
        int64_t end =
            filter->has_until ? MIN(filter->until_ns, profile->duration_ns) : profile->duration_ns;
        int64_t start = filter->has_since ? MAX(filter->since_ns, 0) : 0;
        if (end > start && !checked_add(&total, end - start))
            return 0;
    }
    return total;
}

static bool has_samples(const Profile *profile)
{
    vec_each (metric, &profile->metrics)
        if (metric->samples.len > 0)
            return true;
    return false;
}

bool merge_profiles(Merged *merged, Stacks *stacks, const Artifacts *profiles, const Filter *filter,
                    Error *err)
{
    Artifact *result = artifact_new(STR("merged"));
    *merged =
        (Merged){&merged->owner.stacks, &result->profile, &result->caveats, {.stacks = *stacks}};
    stacks_init(stacks);
    vec_push(&merged->owner.artifacts, result);
    Merger merger = {.stacks = &merged->owner.stacks, .filter = filter, .result = result};
    bool ok = filter_mark_functions(filter, merger.stacks, &merger.marks, err);
    if (ok) {
        merger.set_passes = filter_mark_label_sets(filter, merger.stacks);
        merger.traits = traits_of(merger.stacks, merger.marks);
        merger.visible = filter->hide.len > 0 ? without_hidden(merger.stacks, merger.marks) : NULL;
        ok = merge_metrics(&merger, profiles, err);
    }
    traits_free(&merger.traits);
    free(merger.marks);
    free(merger.set_passes);
    free(merger.visible);
    if (!ok)
        return false;
    if (!has_samples(&result->profile))
        return fail(err, NOWHERE, "no sample is left to write; loosen the filters");
    sort_metrics(&result->profile);
    result->profile.duration_ns = total_duration(profiles, filter);
    evidence_canonicalize(&merged->owner);
    return true;
}

void merged_free(Merged *merged)
{
    evidence_free(&merged->owner);
}
