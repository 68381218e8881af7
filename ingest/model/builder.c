#include "model/builder.h"

#include "base/limits.h"
#include "base/number.h"
#include "model/pseudo_frames.h"

/* A time from here on, in 2001, counts from 1970: no machine has been running for 31 years. */
#define CALENDAR_TIMES INT64_C(1000000000000000000)

/* Thinning stops at this many buckets, however many rows they hold: time views need some width. */
#define FEWEST_BUCKETS 64

/* Times beyond 146 years from their origin are damage, and their differences could overflow. */
#define FURTHEST_TIME (INT64_MAX / 2)

#define give_up(builder, ...) \
    ((builder)->failed = true, fail(&(builder)->error, NOWHERE, __VA_ARGS__))

void builder_init(Builder *builder, BuildOptions options, Arena *texts)
{
    *builder = (Builder){
        .options = options, .texts = texts, .first_time = INT64_MAX, .last_time = INT64_MIN};
    stacks_init(&builder->stacks);
}

static void free_lookups(Builder *builder)
{
    vec_each (rows, &builder->rows)
        index_free(rows);
    memo_free(&builder->known_stacks);
}

void builder_free(Builder *builder)
{
    free_lookups(builder);
    stacks_free(&builder->stacks);
    profile_free(&builder->profile);
    vec_free(&builder->rows);
    vec_free(&builder->label_keys);
    vec_free(&builder->scratch);
}

static bool check_size(Builder *builder)
{
    if (!builder->failed && !stacks_within_limits(&builder->stacks, NOWHERE, &builder->error))
        builder->failed = true;
    return !builder->failed;
}

static uint32_t intern(Builder *builder, Str text)
{
    if (text.len == 0)
        return NO_NAME;
    if (text.len <= LIMIT_NAME)
        return names_intern(&builder->stacks.names, text);
    give_up(builder, "a name is longer than the limit of %zu MiB", LIMIT_NAME >> 20);
    return NO_NAME;
}

uint32_t builder_metric(Builder *builder, MetricInfo info)
{
    Profile *profile = &builder->profile;
    const Metric *known = profile_metric(profile, info.name);
    if (known)
        return (uint32_t)(known - profile->metrics.at);
    if (profile->metrics.len == LIMIT_METRICS) {
        give_up(builder, "more metrics than the limit of %d", LIMIT_METRICS);
        return 0;
    }
    info.name = arena_copy(builder->texts, info.name);
    info.unit = arena_copy(builder->texts, info.unit);
    vec_push(&profile->metrics, (Metric){.info = info});
    vec_push(&builder->rows, (Index){0});
    return (uint32_t)profile->metrics.len - 1;
}

static bool overflowed(Builder *builder, const Metric *metric)
{
    return give_up(builder, "the weights of \"%.*s\" add up to more than the limit of 2^63",
                   STR_BRIEF(metric->info.name));
}

void builder_rescale(Builder *builder, uint32_t metric, int places)
{
    Metric *scaled = &builder->profile.metrics.at[metric];
    int64_t factor = power_of_ten(places - scaled->info.places);
    if (!checked_multiply(&scaled->magnitude, factor)) {
        overflowed(builder, scaled);
        return;
    }
    scaled->info.places = places;
    scaled->weight *= factor;
    vec_each (sample, &scaled->samples)
        sample->weight *= factor;
}

uint32_t builder_frame(Builder *builder, FrameInfo frame)
{
    if (!check_size(builder))
        return 0;
    if (frame.name.len <= LIMIT_NAME)
        frame = frame_identity(frame, builder->options.exact_names, &builder->scratch);
    Function function = {intern(builder, frame.name), intern(builder, frame.file), frame.start_line,
                         frame.start_line ? frame.start_column : 0, frame.flags};
    if (builder->options.keeps_positions && function.column && function.file != NO_NAME)
        function.flags |= FUNCTION_BY_POSITION;
    uint32_t source = intern(builder, frame.source);
    return stacks_frame(&builder->stacks,
                        (Frame){stacks_function(&builder->stacks, function),
                                source == function.file ? NO_NAME : source, frame.line});
}

static Frame frame_at_line(const Stacks *stacks, uint32_t frame, uint32_t line)
{
    Frame moved = stacks->frames.at[frame];
    moved.line = line;
    return moved;
}

uint32_t builder_frame_at(Builder *builder, uint32_t frame, uint32_t line)
{
    if (line == 0 || !check_size(builder))
        return frame;
    return stacks_frame(&builder->stacks, frame_at_line(&builder->stacks, frame, line));
}

void builder_frames_at(Builder *builder, uint32_t *frames, const uint32_t *lines, size_t count)
{
    enum { AHEAD = 8 };
    Stacks *stacks = &builder->stacks;
    for (size_t i = 0; i < count && !builder->failed; i++) {
        if (i + AHEAD < count)
            stacks_prefetch_frame(stacks,
                                  frame_at_line(stacks, frames[i + AHEAD], lines[i + AHEAD]));
        frames[i] = builder_frame_at(builder, frames[i], lines[i]);
    }
}

uint32_t builder_child(Builder *builder, uint32_t parent, uint32_t frame)
{
    Trie *tree = &builder->stacks.tree;
    bool has_room = !builder->failed && tree->nodes.len <= LIMIT_STACK_NODES;
    return has_room || check_size(builder) ? trie_child(tree, parent, frame) : TRIE_ROOT;
}

uint32_t builder_no_stack(Builder *builder)
{
    return builder_child(builder, TRIE_ROOT,
                         builder_frame(builder, (FrameInfo){.name = STR(NO_STACK_NAME)}));
}

bool builder_allows_depth(Builder *builder, size_t depth)
{
    return depth <= LIMIT_STACK_DEPTH ||
           give_up(builder, "a stack is deeper than the limit of %s frames",
                   spell_count(LIMIT_STACK_DEPTH).text);
}

uint32_t builder_stack(Builder *builder, const uint32_t *frames, size_t count)
{
    if (!builder_allows_depth(builder, count) || builder->failed || count == 0)
        return TRIE_ROOT;
    Fingerprint key = fingerprint_of(frames, count * sizeof *frames);
    uint32_t stack = memo_get(&builder->known_stacks, key);
    if (stack != NO_ID)
        return stack;
    stack = TRIE_ROOT;
    while (count > 0)
        stack = trie_child(&builder->stacks.tree, stack, frames[--count]);
    memo_put(&builder->known_stacks, key, stack);
    check_size(builder);
    return stack;
}

static LabelKey *label_key(Builder *builder, uint32_t key)
{
    vec_each (known, &builder->label_keys)
        if (known->key == key)
            return known;
    if (builder->label_keys.len == LIMIT_LABEL_KEYS) {
        give_up(builder, "more label keys than the limit of %d", LIMIT_LABEL_KEYS);
        return NULL;
    }
    vec_push(&builder->label_keys, (LabelKey){.key = key});
    return vec_last(&builder->label_keys);
}

static bool is_dropped(const LabelKey *key)
{
    return key->values > BUDGET_LABEL_VALUES;
}

uint32_t builder_label(Builder *builder, uint32_t labels, Str key, Str value)
{
    LabelKey *known = check_size(builder) ? label_key(builder, intern(builder, key)) : NULL;
    if (!known || is_dropped(known))
        return labels;
    size_t before = builder->stacks.labels.len;
    labels =
        stacks_with_label(&builder->stacks, labels, (Label){known->key, intern(builder, value)});
    known->values += builder->stacks.labels.len > before;
    return labels;
}

static uint64_t hash_row(Sample sample)
{
    return hash_number(((uint64_t)sample.stack << 32 | sample.labels) ^
                       hash_number((uint64_t)sample.time));
}

void builder_expect(Builder *builder, uint32_t metric, size_t count)
{
    index_reserve(&builder->rows.at[metric], count);
    vec_reserve(&builder->profile.metrics.at[metric].samples, count);
}

void builder_prefetch(const Builder *builder, uint32_t metric, Sample sample)
{
    if (builder->options.times == TIMES_DROPPED)
        sample.time = NO_TIME;
    index_prefetch(&builder->rows.at[metric], hash_row(sample));
}

/* Adds `sample`, whose time is already in the metric's buckets, to its row. */
static void add_to_row(Metric *metric, Index *rows, Sample sample)
{
    uint64_t hash = hash_row(sample);
    Probe probe = index_probe(rows, hash);
    for (uint32_t row; probe_next(&probe, &row);) {
        Sample *known = &metric->samples.at[row];
        if (known->stack == sample.stack && known->labels == sample.labels &&
            known->time == sample.time) {
            known->weight += sample.weight;
            known->count += sample.count;
            return;
        }
    }
    index_add(rows, hash, (uint32_t)metric->samples.len);
    vec_push(&metric->samples, sample);
}

static int64_t bucket_of(int64_t time, int shift)
{
    return time == NO_TIME ? NO_TIME : (int64_t)((uint64_t)time >> shift << shift);
}

/* Joins, in place, the rows that a change of buckets or labels has made equal. */
static void regroup(Metric *metric, Index *rows)
{
    size_t count = metric->samples.len;
    metric->samples.len = 0;
    index_clear(rows);
    for (size_t i = 0; i < count; i++) {
        Sample sample = metric->samples.at[i];
        sample.time = bucket_of(sample.time, metric->time_shift);
        add_to_row(metric, rows, sample);
    }
}

/* The buckets end up the narrowest that fit, whatever the order of the samples, so a file read in
 * parts by several threads gives the same result. */
static void thin(Builder *builder, Metric *metric, Index *rows)
{
    /* Narrower buckets than these, about a millisecond, join next to nothing. */
    const int first_shift = 20;
    while (metric->timed && metric->samples.len > BUDGET_TIMED_ROWS &&
           (builder->last_time - builder->first_time) >> metric->time_shift > FEWEST_BUCKETS) {
        metric->time_shift = MAX(metric->time_shift + 1, first_shift);
        regroup(metric, rows);
    }
}

static void note_time(Builder *builder, int64_t time)
{
    builder->first_time = MIN(builder->first_time, time);
    builder->last_time = MAX(builder->last_time, time);
}

static bool store(Builder *builder, uint32_t id, Sample sample)
{
    Metric *metric = &builder->profile.metrics.at[id];
    if (sample.weight == INT64_MIN || sample.count < 0 ||
        !checked_add(&metric->magnitude, llabs(sample.weight)) ||
        !checked_add(&metric->count, sample.count))
        return overflowed(builder, metric);
    metric->weight += sample.weight;
    metric->timed |= sample.time != NO_TIME && !metric->ordered;
    sample.time = bucket_of(sample.time, metric->time_shift);
    add_to_row(metric, &builder->rows.at[id], sample);
    if (builder->options.times == TIMES_BUDGETED)
        thin(builder, metric, &builder->rows.at[id]);
    if (metric->samples.len > LIMIT_SAMPLE_ROWS)
        return give_up(builder, "more distinct samples than the limit of %s",
                       spell_count(LIMIT_SAMPLE_ROWS).text);
    return true;
}

bool builder_add(Builder *builder, uint32_t metric, Sample sample)
{
    if (sample.weight == 0 && sample.count == 0)
        return !builder->failed;
    if (sample.stack == TRIE_ROOT)
        sample.stack = builder_no_stack(builder);
    if (builder->failed)
        return false;
    if (sample.time != NO_TIME && !builder->profile.metrics.at[metric].ordered) {
        if (sample.time > FURTHEST_TIME || sample.time < -FURTHEST_TIME)
            return give_up(builder, "a timestamp is out of range");
        note_time(builder, sample.time);
    }
    if (builder->options.times == TIMES_DROPPED)
        sample.time = NO_TIME;
    return store(builder, metric, sample);
}

void builder_extend(Builder *builder, int64_t time)
{
    if (builder->first_time <= time && time <= FURTHEST_TIME)
        note_time(builder, time);
}

static void merge_label_keys(Builder *builder, const Builder *other)
{
    Stacks *stacks = &builder->stacks;
    vec_each (theirs, &other->label_keys) {
        LabelKey *ours =
            label_key(builder, intern(builder, stacks_text(&other->stacks, theirs->key)));
        if (!ours)
            return;
        ours->values = 0;
        vec_each (label, &stacks->labels)
            ours->values += label->key == ours->key;
    }
}

void builder_merge(Builder *builder, const Builder *other)
{
    if (other->failed && !builder->failed) {
        builder->failed = true;
        builder->error = other->error;
    }
    if (builder->failed)
        return;
    StacksMap map = stacks_merge(&builder->stacks, &other->stacks);
    merge_label_keys(builder, other);
    if (other->first_time <= other->last_time) {
        note_time(builder, other->first_time);
        note_time(builder, other->last_time);
    }
    vec_each (theirs, &other->profile.metrics) {
        uint32_t id = builder_metric(builder, theirs->info);
        Metric *ours = &builder->profile.metrics.at[id];
        if (theirs->info.places > ours->info.places)
            builder_rescale(builder, id, theirs->info.places);
        if (theirs->time_shift > ours->time_shift) {
            ours->time_shift = theirs->time_shift;
            regroup(ours, &builder->rows.at[id]);
        }
        int64_t factor = power_of_ten(ours->info.places - theirs->info.places);
        for (size_t i = 0; i < theirs->samples.len && !builder->failed; i++) {
            Sample sample = theirs->samples.at[i];
            sample.stack = map.stacks[sample.stack];
            sample.labels = map.label_sets[sample.labels];
            if (checked_multiply(&sample.weight, factor))
                store(builder, id, sample);
            else
                overflowed(builder, ours);
        }
    }
    stacks_map_free(&map);
    check_size(builder);
}

static void drop_label(Builder *builder, uint32_t key)
{
    Trie *sets = &builder->stacks.label_sets;
    size_t count = sets->nodes.len;
    uint32_t *without = mem_new(uint32_t, count);
    for (size_t set = 1; set < count; set++) {
        TrieNode last = sets->nodes.at[set];
        without[set] = builder->stacks.labels.at[last.value].key == key
                           ? without[last.parent]
                           : trie_child(sets, without[last.parent], last.value);
    }
    for (size_t i = 0; i < builder->profile.metrics.len; i++) {
        Metric *metric = &builder->profile.metrics.at[i];
        vec_each (sample, &metric->samples)
            sample->labels = without[sample->labels];
        regroup(metric, &builder->rows.at[i]);
    }
    free(without);
}

static void drop_crowded_labels(Builder *builder, Artifact *artifact)
{
    vec_each (key, &builder->label_keys) {
        if (!is_dropped(key))
            continue;
        drop_label(builder, key->key);
        artifact_caveat(artifact, CODE_LABEL_DROPPED,
                        "The label \"%.*s\" has over %s values and was dropped; its samples are "
                        "all kept. To slice by it, record it with fewer values.",
                        STR_BRIEF(stacks_text(&builder->stacks, key->key)),
                        spell_count(BUDGET_LABEL_VALUES).text);
    }
}

static void check_depth(Builder *builder)
{
    const Trie *tree = &builder->stacks.tree;
    if (tree->nodes.len <= LIMIT_STACK_DEPTH)
        return;
    uint32_t *depth = mem_new(uint32_t, tree->nodes.len);
    for (size_t node = 1; node < tree->nodes.len && !builder->failed; node++) {
        depth[node] = depth[tree->nodes.at[node].parent] + 1;
        builder_allows_depth(builder, depth[node]);
    }
    free(depth);
}

static void check_stacks(Builder *builder)
{
    const Stacks *stacks = &builder->stacks;
    bool any_sample = false;
    vec_each (metric, &builder->profile.metrics) {
        vec_each (sample, &metric->samples) {
            any_sample = true;
            if (!str_is(function_name(stacks, stack_frame(stacks, sample->stack)->function),
                        NO_STACK_NAME))
                return;
        }
    }
    give_up(builder, "%s",
            any_sample
                ? "no sample names a function, so there is no stack to report; record with "
                  "call stacks (for perf, -g)"
                : "the profile holds no samples; record for longer, while the program is busy");
}

static void settle_metric(const Builder *builder, Metric *metric)
{
    if (!metric->info.counted)
        metric->count = 0;
    vec_each (sample, &metric->samples) {
        if (sample->time != NO_TIME && !metric->ordered)
            sample->time = MAX(sample->time, builder->first_time) - builder->first_time;
        if (!metric->info.counted)
            sample->count = 0;
    }
    vec_trim(&metric->samples);
}

bool builder_finish(Builder *builder, Artifact *artifact, Error *err)
{
    Profile *profile = &builder->profile;
    if (check_size(builder) && profile->metrics.len > 0) {
        check_depth(builder);
        if (!builder->failed && !builder->options.exact_names &&
            pseudo_frames_remove(builder, artifact))
            for (size_t i = 0; i < profile->metrics.len; i++)
                regroup(&profile->metrics.at[i], &builder->rows.at[i]);
        if (!builder->failed)
            check_stacks(builder);
    }
    if (builder->failed)
        return fail(err, where_file(artifact->path.ptr), "%s", builder->error.cause);
    if (profile->metrics.len == 0)
        return true;
    drop_crowded_labels(builder, artifact);
    free_lookups(builder);
    vec_each (metric, &profile->metrics)
        settle_metric(builder, metric);
    if (profile->duration_ns <= 0)
        profile->duration_ns =
            builder->first_time < builder->last_time ? builder->last_time - builder->first_time : 0;
    if (builder->first_time >= CALENDAR_TIMES && builder->first_time <= builder->last_time)
        profile->first_sample_s = (double)builder->first_time / 1e9;
    artifact->profile = *profile;
    *profile = (Profile){0};
    return true;
}
