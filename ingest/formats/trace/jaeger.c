/* Jaeger's JSON, from its UI's download or /api/traces: {"data": [TRACE, ...]}, or one trace alone.
 * Times are microseconds. A span names its service by a key into the trace's "processes". */
#include "base/map.h"
#include "base/number.h"
#include "formats/trace/requests.h"

static Match sniff(Str head)
{
    head = str_head(head, 65536);
    bool opens = (json_has_key(head, "data") || json_has_key(head, "traceID") ||
                  json_has_key(head, "spans")) &&
                 str_has(head, "\"spanID\"") && str_has(head, "\"operationName\"");
    return opens ? MATCH_YES : MATCH_NO;
}

enum { MOST_MEMBERS = 3 };

/* Takes a list of objects, and gives `use` the values that each has under `keys`. */
static void read_objects(Spans *spans, Json *json, const char *const keys[MOST_MEMBERS],
                         void (*use)(Spans *spans, const Buf *values))
{
    Buf values[MOST_MEMBERS] = {0};
    for (bool entered = enter_array(json); entered && json_item(json);) {
        for (size_t i = 0; i < MOST_MEMBERS; i++)
            values[i].len = 0;
        json_object(json);
        for (Str key; json_key(json, &key);)
            for (size_t i = 0; i < MOST_MEMBERS && keys[i]; i++)
                if (str_is(key, keys[i]))
                    buf_add(&values[i], json_text(json));
        use(spans, values);
    }
    for (size_t i = 0; i < MOST_MEMBERS; i++)
        vec_free(&values[i]);
}

static const char *const tag_keys[MOST_MEMBERS] = {"key", "value"};
static const char *const reference_keys[MOST_MEMBERS] = {"refType", "spanID", "traceID"};

static void use_tag(Spans *spans, const Buf *tag)
{
    Str key = buf_str(&tag[0]), value = buf_str(&tag[1]);
    if (str_is(key, "span.kind"))
        spans->span.kind = span_kind_named(value);
    else if (str_is(key, "error") || str_is(key, "otel.status_code"))
        spans->span.failed |= str_is(value, "true") || str_is(value, "ERROR");
    else
        spans_attribute(spans, key, value);
}

/* The first CHILD_OF names the parent. Without one, a FOLLOWS_FROM does. */
static void use_reference(Spans *spans, const Buf *reference)
{
    bool is_child = str_is(buf_str(&reference[0]), "CHILD_OF");
    if (spans->fields[FIELD_PARENT].len == 0 || (is_child && spans->span.is_detached)) {
        spans_set(spans, FIELD_PARENT, buf_str(&reference[1]));
        spans_set(spans, FIELD_PARENT_TRACE, buf_str(&reference[2]));
        spans->span.is_detached = !is_child;
    }
}

static uint32_t read_process(Spans *spans, Json *json)
{
    uint32_t service = spans_service(spans, STR(""));
    for (Str key; json_key(json, &key);)
        if (str_is(key, "serviceName"))
            service = spans_service(spans, json_text(json));
    return service;
}

/* Leaves the key of the span's process as its service, unless it holds the process itself. */
static bool read_span(Spans *spans, Json *json)
{
    Span *span = &spans->span;
    uint32_t service = spans_service(spans, STR(""));
    int64_t duration = -1;
    spans_begin(spans);
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "traceID"))
            spans_set(spans, FIELD_TRACE, json_text(json));
        else if (str_is(key, "spanID"))
            spans_set(spans, FIELD_ID, json_text(json));
        else if (str_is(key, "operationName"))
            spans_set(spans, FIELD_NAME, json_text(json));
        else if (str_is(key, "references"))
            read_objects(spans, json, reference_keys, use_reference);
        else if (str_is(key, "startTime"))
            parse_scaled(json_text(json), 3, &span->start);
        else if (str_is(key, "duration"))
            parse_scaled(json_text(json), 3, &duration);
        else if (str_is(key, "tags"))
            read_objects(spans, json, tag_keys, use_tag);
        else if (str_is(key, "processID"))
            service = spans_service(spans, json_text(json));
        else if (str_is(key, "process") && enter_object(json))
            service = read_process(spans, json);
    }
    if (checked_add(&duration, span->start))
        span->end = duration;
    size_t count = spans->list.len;
    bool ok = json->failed || spans_end(spans);
    if (spans->list.len > count)
        vec_last(&spans->list)->service = service;
    return ok;
}

/* What is known of the trace that is being read. */
typedef struct {
    size_t first_span;
    IdMap services; /* by the number of a process's key */
} Trace;

static bool read_member(Spans *spans, Json *json, Str key, Trace *trace)
{
    if (str_is(key, "spans") && enter_array(json)) {
        while (json_item(json))
            if (!read_span(spans, json))
                return false;
    } else if (str_is(key, "processes") && enter_object(json)) {
        while (json_key(json, &key)) {
            uint32_t process = spans_service(spans, key);
            if (enter_object(json))
                id_map_put(&trace->services, process, read_process(spans, json));
        }
    }
    return true;
}

static void end_trace(Spans *spans, Trace *trace)
{
    for (; trace->first_span < spans->list.len; trace->first_span++) {
        Span *span = &spans->list.at[trace->first_span];
        uint32_t service = id_map_get(&trace->services, span->service);
        span->service = service == NO_ID ? span->service : service;
    }
    id_map_free(&trace->services);
}

static bool read_document(Spans *spans, Json *json)
{
    Trace trace = {.first_span = spans->list.len};
    bool ok = true;
    json_object(json);
    for (Str key; ok && json_key(json, &key);) {
        if (!str_is(key, "data")) {
            ok = read_member(spans, json, key, &trace);
            continue;
        }
        for (bool entered = enter_array(json); ok && entered && json_item(json);) {
            for (json_object(json); ok && json_key(json, &key);)
                ok = read_member(spans, json, key, &trace);
            end_trace(spans, &trace);
        }
    }
    end_trace(spans, &trace);
    return ok;
}

static bool read_jaeger(Reading *reading)
{
    return read_traces(reading, "jaeger", read_document);
}

const Reader jaeger_reader = {
    .name = "jaeger-json",
    .summary = "traces as Jaeger's UI and API give them",
    .sniff = sniff,
    .read = read_jaeger,
};
