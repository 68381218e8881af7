#include "formats/profile/pprof/samples.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/varint.h"

/* A sample takes three look-ups in large tables, each needing the last one's result. So samples go
 * through each step in batches, and their waits for memory overlap. */
#define BATCH 16

/* A profile with more columns may have mostly zeros in them, so no room is made ahead. */
#define USUAL_COLUMNS 4

/* A stack, with what drop_frames has made of it so far. As in pprof, matches before the first
 * location that has none are spared, or whole stacks would vanish. */
typedef struct {
    uint32_t stack;
    bool is_past_start, is_pruned;
} Path;

typedef struct {
    Pprof *file;
    const PprofRecords *records;
    Builder *builder;
    Ids lone_frames; /* by location id: its frame, if it has just one and nothing is dropped */
    VEC(Path) paths; /* for the nodes of the records' callers so far */
    Str values;      /* of the records to come */
} Adding;

static void find_lone_frames(const Pprof *file, Ids *lone_frames)
{
    if (file->drops_frames)
        return;
    vec_each (row, &file->location_rows.dense) {
        bool is_lone = *row != NO_ID && file->locations.at[*row].count == 1;
        vec_push(lone_frames, is_lone ? file->frames.at[file->locations.at[*row].first] : NO_ID);
    }
}

static uint32_t lone_frame(const Adding *adding, uint32_t id)
{
    return id < adding->lone_frames.len ? adding->lone_frames.at[id] : NO_ID;
}

static Path through_lines(Adding *adding, Path path, PprofLocation location)
{
    if (path.is_pruned || !builder_allows_depth(adding->builder, location.count))
        return path;
    path.is_pruned = location.dropped > 0 && path.is_past_start;
    path.is_past_start |= location.dropped == 0;
    uint32_t dropped = path.is_pruned || location.dropped < location.count ? location.dropped : 0;
    for (uint32_t line = location.count; line-- > dropped;)
        path.stack = builder_child(adding->builder, path.stack,
                                   adding->file->frames.at[location.first + line]);
    return path;
}

/* `path` calling the location `id`, which `record` names. */
static Path extended(Adding *adding, Path path, uint32_t id, const PprofRecord *record)
{
    Pprof *file = adding->file;
    uint32_t frame = lone_frame(adding, id);
    if (frame != NO_ID)
        return (Path){.stack = builder_child(adding->builder, path.stack, frame)};
    uint64_t written = pprof_location_id(adding->records, id);
    uint32_t row = id_table_get(&file->location_rows, written);
    if (row != NO_ID)
        return through_lines(adding, path, file->locations.at[row]);
    pprof_fail_at(file, record->byte, "a sample names location %llu, which is not in the file",
                  (unsigned long long)written);
    return path;
}

static void find_callers(Adding *adding, const PprofRecord *record)
{
    while (adding->paths.len <= record->callers) {
        TrieNode node = adding->records->callers.nodes.at[adding->paths.len];
        Path path = extended(adding, adding->paths.at[node.parent], node.value, record);
        vec_push(&adding->paths, path);
    }
    trie_prefetch(&adding->builder->stacks.tree, adding->paths.at[record->callers].stack,
                  lone_frame(adding, record->leaf));
}

static Sample find_sample(Adding *adding, const PprofRecord *record)
{
    Sample sample = {.labels = record->labels, .time = NO_TIME};
    if (record->leaf != NO_ID)
        sample.stack =
            extended(adding, adding->paths.at[record->callers], record->leaf, record).stack;
    vec_each (column, &adding->file->columns)
        if (column->metric != NO_ID)
            builder_prefetch(adding->builder, column->metric, sample);
    return sample;
}

static void add_sample(Adding *adding, const PprofRecord *record, Sample sample)
{
    Pprof *file = adding->file;
    uint64_t values[LIMIT_METRICS + 1];
    for (size_t i = 0; i < file->columns.len; i++)
        varint_take(&adding->values, &values[i]);
    for (size_t i = 0; i < file->columns.len; i++) {
        const PprofColumn *column = &file->columns.at[i];
        if (column->metric == NO_ID)
            continue;
        /* A difference of profiles has negative counts, which tell nothing of how many samples
         * were taken. */
        int64_t count = column->counts == NO_ID ? 0 : (int64_t)values[column->counts];
        if (count < 0)
            adding->builder->profile.metrics.at[column->metric].info.counted = false;
        sample.count = MAX(count, 0);
        sample.weight = (int64_t)values[i];
        if (checked_multiply(&sample.weight, column->scale))
            builder_add(adding->builder, column->metric, sample);
        else
            pprof_fail_at(file, record->byte, "a value is too large for 64 bits of nanoseconds");
    }
}

/* Starts to fetch what find_callers will need. */
static void prefetch_record(const Adding *adding, const PprofRecord *record)
{
    __builtin_prefetch(&adding->paths.at[record->callers]);
    if (record->leaf < adding->lone_frames.len)
        __builtin_prefetch(&adding->lone_frames.at[record->leaf]);
}

static void add_batch(Adding *adding, const PprofRecord *records, size_t count)
{
    Sample samples[BATCH];
    for (size_t i = 0; i < count; i++)
        prefetch_record(adding, &records[i]);
    for (size_t i = 0; i < count; i++)
        find_callers(adding, &records[i]);
    for (size_t i = 0; i < count; i++)
        samples[i] = find_sample(adding, &records[i]);
    for (size_t i = 0; i < count && !adding->file->failed; i++)
        add_sample(adding, &records[i], samples[i]);
}

bool pprof_add_samples(Pprof *file, const PprofRecords *records)
{
    Adding adding = {file, records, file->reading->builder, .values = buf_str(&records->values)};
    size_t count = records->rows.len;
    find_lone_frames(file, &adding.lone_frames);
    vec_reserve(&adding.paths, records->callers.nodes.len);
    vec_reserve(&adding.builder->stacks.tree.nodes, records->callers.nodes.len + count);
    vec_push(&adding.paths, (Path){0});
    vec_each (column, &file->columns)
        if (column->metric != NO_ID && file->columns.len <= USUAL_COLUMNS)
            builder_expect(adding.builder, column->metric, count);
    for (size_t first = 0; first < count && !file->failed && !adding.builder->failed;
         first += BATCH)
        add_batch(&adding, &records->rows.at[first], MIN(BATCH, count - first));
    vec_free(&adding.lone_frames);
    vec_free(&adding.paths);
    return !file->failed && !adding.builder->failed;
}
