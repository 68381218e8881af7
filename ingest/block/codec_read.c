/* Rows are interned as they are read, so one that repeats or points ahead shows as an id other than
 * its place. */
#include "block/codec_read.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/varint.h"
#include "block/codec_records.h"
#include "block/fields.h"

typedef struct {
    const char *name;
    Str rest;
    const char **damaged; /* the name of the first column that was found damaged */
    int64_t previous;     /* for a column of differences */
} Cursor;

typedef struct {
    const Block *block;
    Stacks *stacks;
    const char *damaged;
} Decoder;

static Cursor open_column(Decoder *decoder, const char *name)
{
    return (Cursor){name, block_get(decoder->block, str_of(name)), &decoder->damaged, 0};
}

static void require(Cursor *column, bool condition)
{
    if (!condition && !*column->damaged)
        *column->damaged = column->name;
}

static bool has_more(Cursor *column, size_t rows)
{
    require(column, rows <= LIMIT_STACK_NODES);
    return column->rest.len > 0 && !*column->damaged;
}

static int64_t take(Cursor *column)
{
    int64_t value;
    require(column, varint_take_signed(&column->rest, &value));
    return value;
}

static uint32_t below(Cursor *column, int64_t value, size_t end)
{
    require(column, value >= 0 && (uint64_t)value < end);
    return *column->damaged ? 0 : (uint32_t)value;
}

static uint32_t take_below(Cursor *column, size_t end)
{
    return below(column, take(column), end);
}

static uint32_t take_step_below(Cursor *column, size_t end)
{
    require(column, checked_add(&column->previous, take(column)));
    return below(column, column->previous, end);
}

#define ANY_U32 ((size_t)UINT32_MAX + 1)

static void get_names(Decoder *decoder)
{
    Names *names = &decoder->stacks->names;
    Cursor column = open_column(decoder, "names");
    Str text = {0};
    require(&column, sized_take(&column.rest, &text) && text.len == 0);
    while (has_more(&column, names->texts.len)) {
        require(&column, sized_take(&column.rest, &text) && text.len <= LIMIT_NAME);
        names_append(names, text);
    }
}

static void get_functions(Decoder *decoder)
{
    Stacks *stacks = decoder->stacks;
    size_t names = stacks->names.texts.len;
    Cursor name = open_column(decoder, "function.name"),
           file = open_column(decoder, "function.file");
    Cursor line = open_column(decoder, "function.line");
    Cursor start = open_column(decoder, "function.column");
    Cursor flags = open_column(decoder, "function.flags");
    for (uint32_t id = 0; has_more(&name, id); id++) {
        Function function = {take_step_below(&name, names), take_below(&file, names),
                             take_below(&line, ANY_U32), take_below(&start, ANY_U32),
                             take_below(&flags, ANY_U32)};
        require(&name, stacks_function(stacks, function) == id);
    }
}

static void get_frames(Decoder *decoder)
{
    Stacks *stacks = decoder->stacks;
    Cursor function = open_column(decoder, "frame.function");
    Cursor source = open_column(decoder, "frame.source"), line = open_column(decoder, "frame.line");
    for (uint32_t id = 0; has_more(&function, id); id++) {
        Frame frame = {take_step_below(&function, stacks->functions.len),
                       take_below(&source, stacks->names.texts.len), take_below(&line, ANY_U32)};
        require(&function, stacks_frame(stacks, frame) == id);
    }
}

static void get_labels(Decoder *decoder)
{
    Stacks *stacks = decoder->stacks;
    size_t names = stacks->names.texts.len;
    Cursor key = open_column(decoder, "label.key"), value = open_column(decoder, "label.value");
    for (uint32_t id = 0; has_more(&key, id); id++)
        require(&key, stacks_label(stacks, (Label){take_below(&key, names),
                                                   take_below(&value, names)}) == id);
}

static void get_trie(Trie *trie, Cursor up, Cursor value, size_t values, uint32_t deepest)
{
    Ids depths = {0};
    vec_push(&depths, 0);
    for (uint32_t node = 1; has_more(&up, node); node++) {
        uint32_t parent = node - take_below(&up, (size_t)node + 1);
        require(&up, parent < node && depths.at[parent] < deepest);
        if (*up.damaged)
            break;
        vec_push(&depths, depths.at[parent] + 1);
        require(&up, trie_child(trie, parent, take_below(&value, values)) == node);
    }
    vec_free(&depths);
}

typedef struct {
    Cursor stack, labels, time, weight, count;
} SampleColumns;

static void get_samples(SampleColumns *from, const Stacks *stacks, Metric *metric,
                        const cJSON *json)
{
    int64_t step = (int64_t)field_whole(json, "time_step", INT32_MAX);
    for (uint64_t rows = field_whole(json, "rows", LIMIT_SAMPLE_ROWS);
         rows > 0 && !*from->stack.damaged; rows--) {
        Sample sample = {take_step_below(&from->stack, stacks->tree.nodes.len),
                         take_below(&from->labels, stacks->label_sets.nodes.len), take(&from->time),
                         take(&from->weight), take(&from->count)};
        require(&from->stack, sample.stack != TRIE_ROOT);
        if (sample.time == -1)
            sample.time = NO_TIME;
        else
            require(&from->time, sample.time >= 0 && checked_multiply(&sample.time, step));
        require(&from->weight, sample.weight != INT64_MIN &&
                                   checked_add(&metric->magnitude, llabs(sample.weight)) &&
                                   checked_add(&metric->weight, sample.weight));
        require(&from->count, sample.count >= 0 && checked_add(&metric->count, sample.count));
        vec_push(&metric->samples, sample);
    }
}

static void get_all_samples(Decoder *decoder, Evidence *evidence, const cJSON *json)
{
    SampleColumns from = {
        open_column(decoder, "sample.stack"), open_column(decoder, "sample.labels"),
        open_column(decoder, "sample.time"), open_column(decoder, "sample.weight"),
        open_column(decoder, "sample.count")};
    Artifact **artifact = evidence->artifacts.at;
    field_each (entry, json, "artifacts") {
        Metric *metric = (*artifact++)->profile.metrics.at;
        field_each (described, entry, "metrics")
            get_samples(&from, decoder->stacks, metric++, described);
    }
    require(&from.stack, from.stack.rest.len == 0);
}

bool evidence_from_block(Evidence *evidence, const Block *block, const char *path, Error *err)
{
    if (block_json_is_too_rich(block_get(block, STR("evidence"))))
        return fail(err, where_file(path), "the report's data has more values than the limit of %d",
                    LIMIT_BLOCK_VALUES);
    Stacks *stacks = &evidence->stacks;
    Decoder decoder = {block, stacks, NULL};
    get_names(&decoder);
    get_functions(&decoder);
    get_frames(&decoder);
    get_trie(&stacks->tree, open_column(&decoder, "stack.up"), open_column(&decoder, "stack.frame"),
             stacks->frames.len, LIMIT_STACK_DEPTH);
    get_labels(&decoder);
    get_trie(&stacks->label_sets, open_column(&decoder, "set.up"),
             open_column(&decoder, "set.label"), stacks->labels.len, LIMIT_LABEL_KEYS);
    cJSON *json = block_get_json(block, STR("evidence"));
    if (!decoder.damaged && !records_from_json(evidence, json))
        decoder.damaged = "evidence";
    if (!decoder.damaged)
        get_all_samples(&decoder, evidence, json);
    cJSON_Delete(json);
    return !decoder.damaged ||
           fail(err, where_file(path), "the report's data is damaged, or past a limit, in \"%s\"",
                decoder.damaged);
}
