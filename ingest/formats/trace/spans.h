/* The spans of a file of distributed traces, whichever format it has. They come in any order, so
 * all are held, up to LIMIT_SPANS. Of their attributes, only what names a span or a statement is.
 */
#pragma once

#include "base/names.h"
#include "formats/reader.h"

/* In the year 2116. Sums and differences of two times up to this fit in 64 bits. */
#define LATEST_TIME ((int64_t)1 << 62)

/* As OTLP numbers them. */
typedef enum {
    SPAN_UNSPECIFIED,
    SPAN_INTERNAL,
    SPAN_SERVER,
    SPAN_CLIENT,
    SPAN_PRODUCER,
    SPAN_CONSUMER,
} SpanKind;

typedef struct {
    int64_t start, end;     /* in nanoseconds since 1970 */
    uint32_t trace;         /* in `traces` */
    uint32_t parent;        /* in `ids`, or NO_ID */
    uint32_t service, name; /* in `names` */
    uint32_t statement;     /* in `statements`, or NO_ID */
    SpanKind kind;
    bool failed;
    bool is_detached; /* its parent did not wait for it */
} Span;

typedef enum {
    FIELD_TRACE,
    FIELD_ID,
    FIELD_PARENT_TRACE, /* where the format names it */
    FIELD_PARENT,
    FIELD_NAME,
    FIELD_METHOD,
    FIELD_ROUTE,
    FIELD_PATH,
    FIELD_DATABASE,
    FIELD_STATEMENT,
    FIELD_COUNT,
} SpanField;

/* Start with `{.reading = ...}`. */
typedef struct {
    Reading *reading;
    VEC(Span) list;
    Names traces, ids, names, statements;
    Ids span_of_id; /* NO_ID for an id that only a child has named */

    /* The span that is being read. */
    Span span;
    Buf fields[FIELD_COUNT];
    Buf scratch;
} Spans;

/* A reader calls spans_begin, sets `span` and the fields, and then calls spans_end. That fails at a
 * limit. It leaves `service` to the reader, as a file may name it after the span. */
void spans_begin(Spans *spans);
void spans_set(Spans *spans, SpanField field, Str text);
bool spans_end(Spans *spans);

/* Takes an attribute under OpenTelemetry's old or new conventions, if it is one that is used. */
void spans_attribute(Spans *spans, Str key, Str value);

/* "server" or "SPAN_KIND_SERVER". */
SpanKind span_kind_named(Str name);

/* The number of a service's name. */
uint32_t spans_service(Spans *spans, Str name);

/* The place of the span's parent in `list`, or NO_ID. */
uint32_t spans_parent(const Spans *spans, const Span *span);

void spans_free(Spans *spans);
