/* Binary JFR recordings, from the JDK (8u262 and later) and async-profiler. A file is a run of
 * chunks. Each stands alone and is held whole, because its events point at constants anywhere. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "formats/profile/jfr/chunk.h"
#include "formats/profile/jfr/metadata.h"
#include "formats/profile/jfr/names.h"

#define MAGIC STR("FLR\0")
#define HEADER_BYTES 68

/* A flag of the checkpoint that ends each flush, from JDK 14. All before it is complete. */
#define CHECKPOINT_OF_HEADER 2

typedef struct {
    int64_t start, end;
} Span;

typedef struct {
    unsigned major;
    uint64_t size, metadata_at;
    int64_t start_ns, duration_ns, start_ticks, ticks_per_second;
    bool is_finished;
} Header;

typedef struct {
    JfrRecording recording;
    VEC(Span) spans; /* of the chunks */
    Ids frame_ids;

    /* Of one chunk; the keys are places in it. */
    Header header;
    JfrChunk chunk;
    Memo frames;
    IdMap threads, stack_rows;
    VEC(JfrStack) stacks;
} Jfr;

static uint64_t big_endian(Str bytes, size_t at, size_t len)
{
    uint64_t value = 0;
    while (len-- > 0)
        value = value << 8 | (uint8_t)bytes.ptr[at++];
    return value;
}

static Header header_of(Str bytes)
{
    return (Header){.major = (unsigned)big_endian(bytes, 4, 2),
                    .size = big_endian(bytes, 8, 8),
                    .metadata_at = big_endian(bytes, 24, 8),
                    .start_ns = (int64_t)big_endian(bytes, 32, 8),
                    .duration_ns = (int64_t)big_endian(bytes, 40, 8),
                    .start_ticks = (int64_t)big_endian(bytes, 48, 8),
                    .ticks_per_second = (int64_t)big_endian(bytes, 56, 8),
                    .is_finished = bytes.ptr[64] == 0};
}

/* Moves into the record at `*next`, gives its type and sets `*next` past it. False at the end. */
static bool next_record(JfrChunk *chunk, size_t *next, uint64_t *type)
{
    if (*next >= chunk->bytes.len || chunk->failed)
        return false;
    chunk->at = *next;
    chunk->end = chunk->bytes.len;
    uint64_t size = jfr_take_varint(chunk);
    if (size <= chunk->at - *next || size > chunk->end - *next) {
        chunk->at = *next;
        jfr_damaged(chunk, "a record whose size is impossible");
        return false;
    }
    chunk->end = *next += (size_t)size;
    *type = jfr_take_varint(chunk);
    return !chunk->failed;
}

static uint32_t frame_of(Jfr *jfr, const JfrStruct *frame)
{
    JfrChunk *chunk = &jfr->chunk;
    int64_t line = 0;
    jfr_number(chunk, frame->of[JFR_LINE_NUMBER], &line);
    uint64_t place = jfr_place(chunk, frame->of[JFR_METHOD]);
    Fingerprint key = {hash_number(place << 32 | (uint32_t)line), place};
    uint32_t id = memo_get(&jfr->frames, key);
    if (id != NO_ID)
        return id;
    JfrMethod names = {0};
    JfrStruct method;
    if (jfr_struct(chunk, frame->of[JFR_METHOD], &method)) {
        JfrStruct type;
        names.name = jfr_text(chunk, method.of[JFR_NAME]);
        names.descriptor = jfr_text(chunk, method.of[JFR_DESCRIPTOR]);
        if (jfr_struct(chunk, method.of[JFR_TYPE], &type))
            names.type = jfr_text(chunk, type.of[JFR_NAME]);
    }
    id = jfr_frame(&jfr->recording, names, line);
    memo_put(&jfr->frames, key, id);
    return id;
}

static JfrStack decode_stack(Jfr *jfr, JfrValue value)
{
    JfrChunk *chunk = &jfr->chunk;
    JfrStruct trace;
    if (!jfr_struct(chunk, value, &trace))
        return (JfrStack){0};
    int64_t truncated = 0;
    jfr_number(chunk, trace.of[JFR_TRUNCATED], &truncated);
    Ids *ids = &jfr->frame_ids;
    ids->len = 0;
    for (size_t left = jfr_enter_array(chunk, trace.of[JFR_FRAMES]);
         left > 0 && !chunk->failed && ids->len <= LIMIT_STACK_DEPTH; left--) {
        JfrStruct frame;
        jfr_take_struct(chunk, trace.of[JFR_FRAMES].member->type, &frame);
        size_t next = chunk->at;
        vec_push(ids, frame_of(jfr, &frame));
        chunk->at = next;
    }
    return (JfrStack){builder_stack(jfr->recording.reading->builder, ids->at, ids->len),
                      (uint32_t)ids->len, truncated ? JFR_CUT_BY_JVM : JFR_WHOLE};
}

static JfrStack stack_of(Jfr *jfr, JfrValue value)
{
    size_t place = jfr_place(&jfr->chunk, value);
    uint32_t row = id_map_get(&jfr->stack_rows, place);
    if (row == NO_ID) {
        row = (uint32_t)jfr->stacks.len;
        vec_push(&jfr->stacks, decode_stack(jfr, value));
        id_map_put(&jfr->stack_rows, place, row);
    }
    return jfr->stacks.at[row];
}

static uint32_t labels_of(Jfr *jfr, JfrValue value)
{
    JfrChunk *chunk = &jfr->chunk;
    size_t place = jfr_place(chunk, value);
    uint32_t labels = id_map_get(&jfr->threads, place);
    if (labels != NO_ID)
        return labels;
    JfrStruct thread;
    labels = NO_LABELS;
    if (jfr_struct(chunk, value, &thread)) {
        Str java_name = jfr_text(chunk, thread.of[JFR_JAVA_NAME]);
        labels = jfr_thread(&jfr->recording, java_name, jfr_text(chunk, thread.of[JFR_OS_NAME]));
    }
    id_map_put(&jfr->threads, place, labels);
    return labels;
}

/* Drops fractions as the JDK does, so that totals equal those of the printed forms. False for a
 * time beyond 64 bits. */
static bool to_nanoseconds(const Header *header, const JfrMember *member, int64_t *time)
{
    double ticks_per_ns = (double)header->ticks_per_second / 1e9;
    if (member->field == JFR_JVM_START_TIME) /* milliseconds since the epoch */
        return checked_multiply(time, 1000000);
    if (member->unit_ns > 0)
        return checked_multiply(time, member->unit_ns);
    bool is_moment = member->field == JFR_START_TIME;
    if (is_moment && __builtin_sub_overflow(*time, header->start_ticks, time))
        return false;
    return round_to_i64(trunc((double)*time / ticks_per_ns), time) &&
           (!is_moment || checked_add(time, header->start_ns));
}

static bool read_event(Jfr *jfr, const JfrType *type)
{
    JfrChunk *chunk = &jfr->chunk;
    JfrStruct fields;
    JfrEvent event = {.kind = type->kind};
    jfr_take_struct(chunk, type, &fields);
    for (JfrField field = 0; field < JFR_END_OF_TEXTS; field++) {
        JfrValue value = fields.of[field];
        int64_t number;
        if (!value.member)
            continue;
        if (field >= JFR_END_OF_NUMBERS)
            event.texts[field] = jfr_text(chunk, value);
        else if (jfr_number(chunk, value, &number) &&
                 (field >= JFR_END_OF_TIMES || to_nanoseconds(&jfr->header, value.member, &number)))
            jfr_set_number(&event, field, number);
    }
    if (fields.of[JFR_ID].member) {
        const JfrType *subject = jfr_type(chunk, (uint64_t)event.numbers[JFR_ID]);
        event.subject = subject ? subject->name : STR("");
    }
    if (fields.of[JFR_STACK_TRACE].member) {
        event.stack = stack_of(jfr, fields.of[JFR_STACK_TRACE]);
        event.labels = labels_of(jfr, fields.of[JFR_THREAD]);
    }
    return chunk->failed || jfr_add(&jfr->recording, &event);
}

static bool has_stack(JfrChunk *chunk, const JfrType *type)
{
    vec_each (member, &type->members) {
        if (member->field != JFR_STACK_TRACE)
            continue;
        JfrStruct fields;
        jfr_take_struct(chunk, type, &fields);
        return jfr_place(chunk, fields.of[JFR_STACK_TRACE]) != 0;
    }
    return false;
}

static bool read_records(Jfr *jfr)
{
    JfrChunk *chunk = &jfr->chunk;
    uint64_t id;
    size_t next = (size_t)jfr->header.metadata_at;
    if (jfr->header.metadata_at >= HEADER_BYTES && jfr->header.metadata_at < chunk->bytes.len &&
        next_record(chunk, &next, &id) && id == JFR_METADATA)
        jfr_take_metadata(chunk);
    else
        jfr_damaged(chunk, "no metadata where the chunk's header puts it");
    for (next = HEADER_BYTES; next_record(chunk, &next, &id);)
        if (id == JFR_CHECKPOINT)
            jfr_take_checkpoint(chunk);
    for (next = HEADER_BYTES; next_record(chunk, &next, &id);) {
        if (id == JFR_METADATA || id == JFR_CHECKPOINT)
            continue;
        const JfrType *type = jfr_type(chunk, id);
        if (!type)
            skip_record(jfr->recording.reading, "events of a type that the metadata lacks");
        else if (!type->kind)
            jfr_pass_over(&jfr->recording, type->name, has_stack(chunk, type));
        else if (!read_event(jfr, type))
            return false;
    }
    return true;
}

static bool read_chunk(Jfr *jfr, Str bytes)
{
    Reading *reading = jfr->recording.reading;
    jfr_chunk_open(&jfr->chunk, bytes);
    bool ok = read_records(jfr);
    if (ok && jfr->chunk.failed)
        ok = fail(reading->err,
                  where_byte(reading->in->path, input_offset(reading->in) + jfr->chunk.failed_at),
                  "the recording is damaged: found %s", jfr->chunk.failed);
    jfr_chunk_close(&jfr->chunk);
    memo_free(&jfr->frames);
    id_map_free(&jfr->threads);
    id_map_free(&jfr->stack_rows);
    jfr->stacks.len = 0;
    return ok;
}

/* Of a chunk that the file's end has cut, reads what the JVM had flushed whole. */
static bool read_cut_chunk(Jfr *jfr, Str bytes)
{
    JfrChunk scan;
    jfr_chunk_open(&scan, bytes);
    size_t whole = 0;
    size_t metadata_at = 0;
    uint64_t id;
    for (size_t at = HEADER_BYTES, next = at; next_record(&scan, &next, &id); at = next) {
        if (id == JFR_METADATA)
            metadata_at = at;
        if (id != JFR_CHECKPOINT || metadata_at == 0)
            continue;
        if (jfr_take_checkpoint_flags(&scan) & CHECKPOINT_OF_HEADER) {
            whole = next;
            jfr->header.metadata_at = metadata_at;
        }
    }
    jfr->recording.reading->cut_off = true;
    /* The header's duration no longer holds, so the samples' own times must give it. */
    jfr->spans.len = 0;
    return whole == 0 || read_chunk(jfr, str_head(bytes, whole));
}

static bool check_header(const Jfr *jfr, Str bytes)
{
    Reading *reading = jfr->recording.reading;
    const Header *header = &jfr->header;
    Where where = where_byte(reading->in->path, input_offset(reading->in));
    if (!str_has_prefix(bytes, MAGIC))
        return fail(reading->err, where, "expected the start of a JFR chunk");
    if (header->major != 1 && header->major != 2)
        return fail(reading->err, where,
                    "JFR format %u is not read; record with OpenJDK 8u262 or later", header->major);
    if (header->metadata_at == 0)
        return true;
    if (header->size < HEADER_BYTES || header->ticks_per_second <= 0)
        return fail(reading->err, where,
                    "the recording is damaged: a chunk's header is impossible");
    if (header->size > LIMIT_HELD)
        return fail(reading->err, where,
                    "a chunk is larger than the limit of %zu MiB; record with a smaller "
                    "-XX:FlightRecorderOptions=maxchunksize, or async-profiler's --chunksize",
                    LIMIT_HELD >> 20);
    return true;
}

static bool read_chunks(Jfr *jfr)
{
    Reading *reading = jfr->recording.reading;
    Header *header = &jfr->header;
    for (Str bytes; (bytes = input_peek(reading->in, HEADER_BYTES)).len > 0;) {
        /* A JVM that dies leaves, past the size that it last wrote, events with no constants. */
        bool is_tail = !header->is_finished && !str_has_prefix(bytes, MAGIC);
        if (bytes.len < HEADER_BYTES || is_tail) {
            reading->cut_off = true;
            return true;
        }
        *header = header_of(bytes);
        if (!check_header(jfr, bytes))
            return false;
        if (header->metadata_at == 0) {
            reading->cut_off = true;
            return true;
        }
        bytes = str_head(input_peek(reading->in, (size_t)header->size), (size_t)header->size);
        if (bytes.len < header->size)
            return read_cut_chunk(jfr, bytes);
        if (!read_chunk(jfr, bytes))
            return false;
        input_skip(reading->in, bytes.len);
        Span span = {header->start_ns, header->start_ns};
        if (span.start > 0 && header->duration_ns > 0 &&
            checked_add(&span.end, header->duration_ns))
            vec_push(&jfr->spans, span);
    }
    reading->cut_off = !header->is_finished;
    return true;
}

static int by_start(const void *a, const void *b)
{
    return ORDER(((const Span *)a)->start, ((const Span *)b)->start);
}

/* Joined recordings leave gaps, and async-profiler's --jfrsync writes chunks that overlap. */
static int64_t time_covered(Jfr *jfr)
{
    int64_t covered = 0;
    int64_t reached = 0;
    vec_sort(&jfr->spans, by_start);
    vec_each (span, &jfr->spans) {
        covered += MAX(span->end, reached) - MAX(span->start, reached);
        reached = MAX(span->end, reached);
    }
    return covered;
}

static bool read_jfr(Reading *reading)
{
    Jfr jfr = {.recording = {.reading = reading}, .header = {.is_finished = true}};
    bool ok = read_chunks(&jfr);
    reading->builder->profile.duration_ns = time_covered(&jfr);
    reading->builder->profile.start_ms = jfr.spans.len ? jfr.spans.at[0].start / 1000000 : 0;
    vec_free(&jfr.spans);
    vec_free(&jfr.frame_ids);
    vec_free(&jfr.stacks);
    return jfr_finish(&jfr.recording, ok);
}

static Match sniff_jfr(Str head)
{
    return str_has_prefix(head, MAGIC) ? MATCH_YES : MATCH_NO;
}

const Reader jfr_reader = {.name = "jfr",
                           .summary = "Java Flight Recorder and async-profiler recordings",
                           .binary = true,
                           .sniff = sniff_jfr,
                           .read = read_jfr};
