#include "formats/profile/v8/trace_collect.h"

#include "base/number.h"
#include "base/varint.h"
#include "formats/profile/v8/tree_json.h"

typedef struct {
    Trace *trace;
    Reading *reading;
    Json json;
    V8Reader v8;
    ChromeEvent event;
    Memo threads, profiles, frames;
    Buf key;
    size_t kept; /* spans, samples and nodes, in all */
} Gatherer;

static Fingerprint key_of(Gatherer *gatherer, const Buf *first, const Buf *second)
{
    Buf *key = &gatherer->key;
    key->len = 0;
    varint_add(key, first->len);
    buf_add(key, buf_str(first));
    buf_add(key, buf_str(second));
    return fingerprint_of(key->at, key->len);
}

static void note_kept(Gatherer *gatherer, size_t count)
{
    gatherer->kept += count;
    json_has_room(&gatherer->json, gatherer->kept, "threads, spans, samples and nodes");
}

static uint32_t thread_row(Gatherer *gatherer)
{
    Trace *trace = gatherer->trace;
    const ChromeEvent *event = &gatherer->event;
    Fingerprint key = key_of(gatherer, &event->pid, &event->tid);
    uint32_t row = memo_get(&gatherer->threads, key);
    if (row != NO_ID)
        return row;
    note_kept(gatherer, 1);
    memo_put(&gatherer->threads, key, (uint32_t)trace->threads.len);
    vec_push(&trace->threads, (TraceThread){.pid = arena_copy(&trace->arena, buf_str(&event->pid)),
                                            .tid = arena_copy(&trace->arena, buf_str(&event->tid)),
                                            .samples.end = NO_TIME});
    return (uint32_t)trace->threads.len - 1;
}

static TraceThread *thread_of(Gatherer *gatherer)
{
    uint32_t row = thread_row(gatherer);
    return &gatherer->trace->threads.at[row];
}

static TraceProfile *new_profile(Gatherer *gatherer)
{
    note_kept(gatherer, 1);
    vec_push(&gatherer->trace->profiles,
             (TraceProfile){.thread = NO_ID, .start = NO_TIME, .end = NO_TIME});
    return vec_last(&gatherer->trace->profiles);
}

/* Chunks come from the sampler's thread, so only the process and the id join them. */
static TraceProfile *profile_of(Gatherer *gatherer)
{
    Fingerprint key = key_of(gatherer, &gatherer->event.pid, &gatherer->event.id);
    uint32_t row = memo_get(&gatherer->profiles, key);
    if (row != NO_ID)
        return &gatherer->trace->profiles.at[row];
    memo_put(&gatherer->profiles, key, (uint32_t)gatherer->trace->profiles.len);
    return new_profile(gatherer);
}

/* Tracing, a debugger and the page itself can each profile one thread at the same time. */
static void open_profile(Gatherer *gatherer, TraceProfile *profile)
{
    const ChromeEvent *event = &gatherer->event;
    Str source = buf_str(&event->source);
    profile->thread = thread_row(gatherer);
    profile->rank = str_is(source, "Internal") ? 0 : str_is(source, "Inspector") ? 1 : 2;
    profile->start = event->start == NO_TIME ? event->time : event->start;
}

static void add_chunk(Gatherer *gatherer, TraceProfile *profile)
{
    ChromeEvent *event = &gatherer->event;
    if (event->samples.len != event->deltas.len) {
        json_fail(&gatherer->json, "a profile chunk has %zu samples but %zu time deltas",
                  event->samples.len, event->deltas.len);
        return;
    }
    note_kept(gatherer, 1 + event->samples.len + MAX(event->tree.nodes.len, event->tree.links.len));
    v8_tree_take(&profile->tree, &event->tree);
    vec_push(&profile->chunks, (TraceChunk){event->time, profile->ids.len, event->samples.len});
    for (size_t i = 0; i < event->samples.len; i++) {
        vec_push(&profile->ids, event->samples.at[i]);
        vec_push(&profile->deltas, event->deltas.at[i]);
    }
    gatherer->trace->sample_count += event->samples.len;
}

/* Before Chrome 69, one event held the whole profile. It gives way to chunks of the same thread. */
static void add_whole_profile(Gatherer *gatherer)
{
    TraceProfile *profile = new_profile(gatherer);
    open_profile(gatherer, profile);
    profile->rank++;
    profile->end = gatherer->event.end;
    add_chunk(gatherer, profile);
}

static uint32_t frame_of(Gatherer *gatherer)
{
    const ChromeEvent *event = &gatherer->event;
    Builder *builder = gatherer->reading->builder;
    /* Other tracers give the file that a span works on, not the one that its code is in. */
    const Buf none = {0},
              *file = event->line > 0 || gatherer->trace->from_py_spy ? &event->file : &none;
    Fingerprint key = key_of(gatherer, &event->name, file);
    uint32_t frame = memo_get(&gatherer->frames, key);
    if (frame == NO_ID) {
        frame = builder_frame(builder,
                              (FrameInfo){.name = buf_str(&event->name), .file = buf_str(file)});
        memo_put(&gatherer->frames, key, frame);
    }
    return builder_frame_at(builder, frame, file->len > 0 ? event->line : 0);
}

static void add_span(Gatherer *gatherer, char phase)
{
    Trace *trace = gatherer->trace;
    const ChromeEvent *event = &gatherer->event;
    trace->span_count++;
    if (trace->sample_count > 0)
        return;
    Span span = {event->time, event->time, 0, phase};
    if (phase == 'X' && event->duration > 0)
        span.end += event->duration;
    if (span.start == NO_TIME || span.end > INT64_MAX / 2 ||
        (phase == 'X' && event->duration < 0)) {
        artifact_skip(
            gatherer->reading->artifact,
            (Skipped){.reason = STR("spans without a valid time or duration"), .count = 1});
        return;
    }
    trace->from_py_spy |= str_is(buf_str(&event->category), "py-spy");
    span.frame = phase == 'E' ? 0 : frame_of(gatherer);
    note_kept(gatherer, 1);
    TraceThread *thread = thread_of(gatherer);
    vec_push(&thread->spans, span);
}

static void add_event(Gatherer *gatherer)
{
    const ChromeEvent *event = &gatherer->event;
    Str phase = buf_str(&event->phase), name = buf_str(&event->name);
    if (event->has_mean && str_starts(name, "Total "))
        artifact_skip(gatherer->reading->artifact,
                      (Skipped){STR("clang's totals, which repeat other spans"), 1, 0, true});
    else if (str_is(phase, "X") || str_is(phase, "B") || str_is(phase, "E"))
        add_span(gatherer, phase.ptr[0]);
    else if (str_is(phase, "P") && str_is(name, "Profile"))
        open_profile(gatherer, profile_of(gatherer));
    else if (str_is(name, "ProfileChunk"))
        add_chunk(gatherer, profile_of(gatherer));
    else if (str_is(name, "CpuProfile") && event->samples.len > 0)
        add_whole_profile(gatherer);
    else if (str_is(phase, "M") && str_is(name, "thread_name"))
        thread_of(gatherer)->name =
            arena_copy(&gatherer->trace->arena, buf_str(&event->given_name));
    else if (str_is(phase, "P") || event->samples.len > 0)
        artifact_skip(gatherer->reading->artifact,
                      (Skipped){.reason = STR("sample events of an unknown kind"), .count = 1});
    else if (!str_is(phase, "M") && phase.len > 0)
        artifact_skip(
            gatherer->reading->artifact,
            (Skipped){.reason = STR("events that are neither samples nor a thread's spans"),
                      .count = 1,
                      .harmless = true});
}

static bool take_event(Gatherer *gatherer)
{
    chrome_event_read(&gatherer->event, &gatherer->v8);
    if (gatherer->reading->builder->failed)
        json_fail(&gatherer->json, "%s", gatherer->reading->builder->error.cause);
    return !gatherer->json.failed;
}

/* False when the input ends within an event. */
static bool read_events(Gatherer *gatherer)
{
    Json *json = &gatherer->json;
    for (json_array(json); json_item(json) && json_peek(json) != JSON_NOTHING;) {
        if (!take_event(gatherer))
            return false;
        add_event(gatherer);
    }
    return true;
}

static void read_samples(Gatherer *gatherer)
{
    const ChromeEvent *event = &gatherer->event;
    for (json_array(&gatherer->json); json_item(&gatherer->json) && take_event(gatherer);) {
        if (event->time == NO_TIME)
            json_fail(&gatherer->json, "a sample has no valid `ts`");
        V8Samples *samples = &thread_of(gatherer)->samples;
        vec_push(&samples->ids, event->frame_id);
        vec_push(&samples->times, event->time);
        gatherer->trace->sample_count++;
        note_kept(gatherer, 1);
    }
}

static void read_stack_frames(Gatherer *gatherer)
{
    const ChromeEvent *event = &gatherer->event;
    V8Tree *tree = &gatherer->trace->stack_frames;
    json_object(&gatherer->json);
    for (Str key; json_key(&gatherer->json, &key);) {
        V8Node node = {.id = V8_NO_ID, .parent = NO_ID};
        parse_i64(key, &node.id);
        if (!take_event(gatherer))
            return;
        node.frame = frame_of(gatherer);
        if (event->parent_id != V8_NO_ID)
            vec_push(&tree->links, (V8Link){event->parent_id, (uint32_t)tree->nodes.len, false});
        vec_push(&tree->nodes, node);
        note_kept(gatherer, 1);
    }
}

static void read_object(Gatherer *gatherer)
{
    Json *json = &gatherer->json;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "traceEvents"))
            read_events(gatherer);
        else if (str_is(key, "samples") && json_peek(json) == JSON_ARRAY)
            read_samples(gatherer);
        else if (str_is(key, "stackFrames") && json_peek(json) == JSON_OBJECT)
            read_stack_frames(gatherer);
    }
}

bool trace_read(Trace *trace, Reading *reading)
{
    Gatherer gatherer = {.trace = trace, .reading = reading};
    Json *json = &gatherer.json;
    gatherer.v8 = (V8Reader){.json = json, .builder = reading->builder};
    json_open(json, reading->in);
    /* A bare array need not be closed, so that a program can stop writing at any event. */
    bool may_end_here = false;
    if (json_peek(json) == JSON_ARRAY)
        may_end_here = read_events(&gatherer);
    else
        read_object(&gatherer);
    v8_reader_free(&gatherer.v8);
    chrome_event_free(&gatherer.event);
    memo_free(&gatherer.threads);
    memo_free(&gatherer.profiles);
    memo_free(&gatherer.frames);
    vec_free(&gatherer.key);
    if (!json->cut || trace->sample_count + trace->span_count == 0)
        return json_file_close(json, reading);
    json_close(json, NULL);
    reading->cut_off = !may_end_here;
    return true;
}

void trace_free(Trace *trace)
{
    vec_each (thread, &trace->threads) {
        vec_free(&thread->spans);
        v8_samples_free(&thread->samples);
    }
    vec_each (profile, &trace->profiles) {
        v8_tree_free(&profile->tree);
        vec_free(&profile->ids);
        vec_free(&profile->deltas);
        vec_free(&profile->chunks);
    }
    vec_free(&trace->threads);
    vec_free(&trace->profiles);
    v8_tree_free(&trace->stack_frames);
    arena_free(&trace->arena);
}
