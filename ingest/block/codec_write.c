#include "block/codec_write.h"

#include "base/varint.h"
#include "block/codec_records.h"
#include "block/fields.h"
#include "model/samples.h"

static Buf *column(Block *block, const char *name)
{
    return block_section(block, str_of(name));
}

static void put_functions(Block *block, const Stacks *stacks)
{
    Buf *name = column(block, "function.name"), *file = column(block, "function.file");
    Buf *line = column(block, "function.line"), *start = column(block, "function.column");
    Buf *flags = column(block, "function.flags");
    int64_t previous = 0;
    vec_each (function, &stacks->functions) {
        varint_add_signed(name, function->name - previous);
        varint_add_signed(file, function->file);
        varint_add_signed(line, function->line);
        varint_add_signed(start, function->column);
        varint_add_signed(flags, function->flags);
        previous = function->name;
    }
}

static void put_frames(Block *block, const Stacks *stacks)
{
    Buf *function = column(block, "frame.function"), *source = column(block, "frame.source");
    Buf *line = column(block, "frame.line");
    int64_t previous = 0;
    vec_each (frame, &stacks->frames) {
        varint_add_signed(function, frame->function - previous);
        varint_add_signed(source, frame->source);
        varint_add_signed(line, frame->line);
        previous = frame->function;
    }
}

static void put_trie(Block *block, const Trie *trie, const char *up_name, const char *value_name)
{
    Buf *up = column(block, up_name), *value = column(block, value_name);
    for (uint32_t node = 1; node < trie->nodes.len; node++) {
        varint_add_signed(up, node - trie->nodes.at[node].parent);
        varint_add_signed(value, trie->nodes.at[node].value);
    }
}

static void put_tables(Block *block, const Stacks *stacks)
{
    Buf *names = column(block, "names");
    vec_each (text, &stacks->names.texts)
        sized_add(names, *text);
    put_functions(block, stacks);
    put_frames(block, stacks);
    put_trie(block, &stacks->tree, "stack.up", "stack.frame");
    Buf *key = column(block, "label.key"), *value = column(block, "label.value");
    vec_each (label, &stacks->labels) {
        varint_add_signed(key, label->key);
        varint_add_signed(value, label->value);
    }
    put_trie(block, &stacks->label_sets, "set.up", "set.label");
}

/* The largest power of ten, up to a second, that divides every time. */
static int64_t time_step(const Metric *metric)
{
    int64_t step = 1000000000;
    each_sample (sample, metric)
        while (sample->time != NO_TIME && sample->time % step != 0)
            step /= 10;
    return step;
}

static void put_samples(Block *block, const Metric *metric, cJSON *json, int64_t *previous)
{
    Buf *stack = column(block, "sample.stack"), *labels = column(block, "sample.labels");
    Buf *time = column(block, "sample.time"), *weight = column(block, "sample.weight");
    Buf *count = column(block, "sample.count");
    int64_t step = time_step(metric);
    field_put_number(json, "rows", (double)metric->samples.len);
    field_put_number(json, "time_step", (double)step);
    each_sample (sample, metric) {
        varint_add_signed(stack, sample->stack - *previous);
        varint_add_signed(labels, sample->labels);
        varint_add_signed(time, sample->time == NO_TIME ? -1 : sample->time / step);
        varint_add_signed(weight, sample->weight);
        varint_add_signed(count, sample->count);
        *previous = sample->stack;
    }
}

void evidence_to_block(const Evidence *evidence, Block *block)
{
    put_tables(block, &evidence->stacks);
    cJSON *json = records_to_json(evidence);
    Artifact *const *artifact = evidence->artifacts.at;
    int64_t previous = 0;
    field_each (entry, json, "artifacts") {
        const Metric *metric = (*artifact++)->profile.metrics.at;
        field_each (described, entry, "metrics")
            put_samples(block, metric++, (cJSON *)described, &previous);
    }
    block_put_json(block, STR("evidence"), json);
    cJSON_Delete(json);
}
