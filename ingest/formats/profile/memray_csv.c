/* What `memray transform csv` writes: a row for each stack that held memory at the peak. A stack is
 * "function;file;line" for each frame, leaf first, joined by "|". */
#include "base/limits.h"
#include "base/number.h"
#include "decode/csv.h"
#include "decode/prompt.h"
#include "formats/reader.h"

enum { ALLOCATOR, ALLOCATIONS, SIZE, TID, THREAD, STACK, COLUMN_COUNT };

#define HEADER "allocator,num_allocations,size,tid,thread_name,stack_trace"

static Match sniff(Str head)
{
    head = str_head(head, 128);
    Str line = str_take(&head, '\n');
    return str_has(line, "num_allocations") && str_has(line, "stack_trace") ? MATCH_YES : MATCH_NO;
}

static bool split_row(Str line, Buf cells[COLUMN_COUNT])
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (csv_take_field(&line, ',', &cells[i]) != (i == STACK ? CSV_LAST : CSV_MORE))
            return false;
    return cells[THREAD].len > 0;
}

static uint32_t stack_of(Builder *builder, Str text, Ids *frames)
{
    frames->len = 0;
    while (text.len > 0 && frames->len <= LIMIT_STACK_DEPTH) {
        Str frame = str_take(&text, '|');
        FrameInfo info = {.name = str_take(&frame, ';')};
        info.file = str_take(&frame, ';');
        uint64_t line;
        if (parse_u64(frame, &line) && line <= UINT32_MAX)
            info.line = (uint32_t)line;
        vec_push(frames, builder_frame(builder, info));
    }
    return builder_stack(builder, frames->at, frames->len);
}

/* A whole row ends with a line number; one that is cut off would lack its outer frames. */
static bool is_cut_row(const Input *in, Str line)
{
    str_eat_end(&line, "\"");
    return in->line_is_open && !is_prompt(line) && !is_runner_line(line) &&
           (str_take_end_while(&line, is_digit).len == 0 || !str_ends(line, ";"));
}

static bool read_memray(Reading *reading)
{
    Str line;
    if (!input_line(reading->in, &line) || !str_is(str_trim(line), HEADER))
        return fail_line(reading,
                         "expected the columns " HEADER "; use the file as memray wrote it");
    Builder *builder = reading->builder;
    MetricInfo info = {
        .name = STR("peak"), .unit = STR(UNIT_BYTES), .traced = true, .snapshot = true};
    uint32_t bytes = builder_metric(builder, info);
    info.name = STR("peak-allocations");
    info.unit = STR(UNIT_COUNT);
    uint32_t blocks = builder_metric(builder, info);
    artifact_set(reading->artifact, STR("tool"), STR("memray"), ORIGIN_INFERRED);
    Buf cells[COLUMN_COUNT] = {0};
    Ids frames = {0};
    while (!builder->failed && input_line(reading->in, &line)) {
        int64_t size, count;
        if (!str_has(line, ",")) {
            if (str_trim(line).len > 0)
                skip_harmless(reading, "lines outside the table");
            continue;
        }
        if (is_cut_row(reading->in, line)) {
            reading->cut_off = true;
            break;
        }
        if (!split_row(line, cells) || !parse_i64(buf_str(&cells[SIZE]), &size) ||
            !parse_i64(buf_str(&cells[ALLOCATIONS]), &count) || size < 0 || count < 0) {
            if (is_prompt(line) || is_runner_line(line))
                skip_harmless(reading, "shell prompts");
            else
                skip_record(reading, "lines that are not whole rows");
            continue;
        }
        Sample sample = {.stack = stack_of(builder, str_trim(buf_str(&cells[STACK])), &frames),
                         .time = NO_TIME,
                         .weight = size};
        sample.labels =
            builder_label(builder, NO_LABELS, STR(LABEL_THREAD), buf_str(&cells[THREAD]));
        builder_add(builder, bytes, sample);
        sample.weight = count;
        builder_add(builder, blocks, sample);
    }
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        vec_free(&cells[i]);
    vec_free(&frames);
    if (!builder->failed && builder->profile.metrics.at[bytes].samples.len == 0)
        return fail_file(reading,
                         "no row holds memory in whole numbers; use the file as memray wrote it");
    return !builder->failed;
}

const Reader memray_csv_reader = {.name = "memray-csv",
                                  .summary = "memray transform csv: Python's memory at its peak",
                                  .sniff = sniff,
                                  .read = read_memray};
