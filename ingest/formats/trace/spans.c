#include "formats/trace/spans.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "base/varint.h"
#include "base/words.h"
#include "decode/sql_shape.h"

/* An id has 32 digits at the most. */
#define LONGEST_ID 64

void spans_begin(Spans *spans)
{
    spans->span = (Span){.start = -1, .end = -1, .parent = NO_ID, .statement = NO_ID};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        spans->fields[i].len = 0;
}

void spans_set(Spans *spans, SpanField field, Str text)
{
    spans->fields[field].len = 0;
    buf_add(&spans->fields[field], str_head(text, field <= FIELD_PARENT ? LONGEST_ID : LIMIT_NAME));
}

SpanKind span_kind_named(Str name)
{
    static const char *const names[] = {"", "internal", "server", "client", "producer", "consumer"};
    str_eat(&name, "SPAN_KIND_");
    for (size_t kind = 1; kind < COUNT_OF(names); kind++)
        if (str_is_caseless(name, names[kind]) ||
            (name.len == 1 && name.ptr[0] == (char)('0' + kind)))
            return (SpanKind)kind;
    return SPAN_UNSPECIFIED;
}

void spans_attribute(Spans *spans, Str key, Str value)
{
    static const struct {
        const char *key;
        SpanField field;
    } used[] = {
        {"http.request.method", FIELD_METHOD},
        {"http.method", FIELD_METHOD},
        {"http.route", FIELD_ROUTE},
        {"url.template", FIELD_ROUTE},
        {"url.path", FIELD_PATH},
        {"url.full", FIELD_PATH},
        {"http.target", FIELD_PATH},
        {"http.url", FIELD_PATH},
        {"db.system.name", FIELD_DATABASE},
        {"db.system", FIELD_DATABASE},
        {"db.query.text", FIELD_STATEMENT},
        {"db.statement", FIELD_STATEMENT},
    };
    for (size_t i = 0; i < COUNT_OF(used); i++)
        if (str_is(key, used[i].key))
            spans_set(spans, used[i].field, value);
}

uint32_t spans_service(Spans *spans, Str name)
{
    return names_intern(&spans->names,
                        name.len ? utf8_head(name, BUDGET_ENDPOINT_NAME) : STR("unknown_service"));
}

static Str field(const Spans *spans, SpanField which)
{
    return buf_str(&spans->fields[which]);
}

static bool is_in_operation(char c)
{
    return is_letter_or_digit(c) || is_among(c, " ._-:/");
}

static bool is_in_word(char c)
{
    return is_letter(c) || c == '.' || c == '_';
}

/* The commands of Redis and the like have values that look like names, so they cannot be masked. */
static bool speaks_sql(Str database, Str statement)
{
    static const char *const verbs[] = {"select", "insert", "update",   "delete", "with",
                                        "begin",  "commit", "rollback", "call",   "merge"};
    if (words_equal("redis|valkey|memcached|elasticsearch|opensearch", database))
        return false;
    statement = str_trim_left(statement);
    Str verb = str_take_while(&statement, is_letter);
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (str_is_caseless(verb, verbs[i]))
            return true;
    return str_starts(statement, "/*") || str_has(database, "sql");
}

/* Some libraries name a database span by its whole statement, literals and all. */
static Str operation_of(const Spans *spans)
{
    Str name = str_trim(field(spans, FIELD_NAME)), rest = name;
    Str word = str_take_while(&rest, is_in_word), tail = str_trim_left(rest);
    str_take_word(&tail);
    bool is_sql = speaks_sql(field(spans, FIELD_DATABASE), field(spans, FIELD_STATEMENT));
    return is_sql && tail.len == 0 && str_all(name, is_in_operation) ? name
           : word.len > 0                                            ? word
                                                                     : STR("query");
}

static void note_statement(Spans *spans)
{
    Str database = field(spans, FIELD_DATABASE), text = str_trim(field(spans, FIELD_STATEMENT));
    bool is_mysql = str_is(database, "mysql") || str_is(database, "mariadb");
    spans->scratch.len = 0;
    if (text.len > 0 && speaks_sql(database, text))
        sql_mask(text, is_mysql ? SQL_MYSQL : SQL_POSTGRES, &spans->scratch);
    else
        buf_printf(&spans->scratch, "%.*s %.*s", STR_BRIEF(database),
                   STR_BRIEF(operation_of(spans)));
    spans->span.statement = names_intern(&spans->statements, str_trim(buf_str(&spans->scratch)));
}

/* Without a route, HTTP instrumentation names a span by its method alone. */
static void note_name(Spans *spans)
{
    Str name = field(spans, FIELD_NAME), method = str_head(field(spans, FIELD_METHOD), 16);
    Str target = field(spans, spans->fields[FIELD_ROUTE].len ? FIELD_ROUTE : FIELD_PATH);
    Str bare = name;
    str_eat(&bare, "HTTP ");
    bool is_request = endpoint_path(name).len < name.len && method.len > 0; /* DELETE /a?b=1 */
    if (spans->span.statement != NO_ID)
        name = speaks_sql(field(spans, FIELD_DATABASE), field(spans, FIELD_STATEMENT))
                   ? operation_of(spans)
                   : names_text(&spans->statements, spans->span.statement);
    else if (!is_request && speaks_sql(STR(""), name) && (str_has(name, "'") || str_has(name, "=")))
        name = operation_of(spans);
    else if (target.len > 0 && str_equal(bare, method))
        name = target;
    endpoint_name(method, name.len > 0 ? name : STR("(unnamed)"), &spans->scratch);
    spans->span.name = names_intern(&spans->names, buf_str(&spans->scratch));
}

/* A span's id is unique only within its trace. */
static uint32_t intern_id(Spans *spans, Str id)
{
    spans->scratch.len = 0;
    varint_add(&spans->scratch, spans->span.trace);
    buf_add(&spans->scratch, id);
    uint32_t number = names_intern(&spans->ids, buf_str(&spans->scratch));
    while (spans->span_of_id.len <= number)
        vec_push(&spans->span_of_id, NO_ID);
    return number;
}

static bool is_zero(char c)
{
    return c == '0';
}

/* Jaeger writes OpenTelemetry's links among the references to parents. */
static bool links_to_other_trace(const Spans *spans)
{
    Str trace = field(spans, FIELD_PARENT_TRACE);
    return spans->span.is_detached && trace.len > 0 && !str_equal(trace, field(spans, FIELD_TRACE));
}

bool spans_end(Spans *spans)
{
    Span *span = &spans->span;
    Str parent = field(spans, FIELD_PARENT);
    if (span->start <= 0 || span->end < span->start || span->end >= LATEST_TIME ||
        field(spans, FIELD_TRACE).len == 0 || field(spans, FIELD_ID).len == 0) {
        skip_record(spans->reading, "spans without valid ids and times");
        return true;
    }
    if (spans->list.len == LIMIT_SPANS)
        return fail_file(spans->reading,
                         "holds more spans than the limit of %s; export fewer traces",
                         spell_count(LIMIT_SPANS).text);
    if (spans->names.bytes + spans->statements.bytes > LIMIT_NAME_BYTES)
        return fail_file(spans->reading, "its distinct names pass the limit of %zu MiB",
                         LIMIT_NAME_BYTES >> 20);
    span->trace = names_intern(&spans->traces, field(spans, FIELD_TRACE));
    uint32_t id = intern_id(spans, field(spans, FIELD_ID));
    if (spans->span_of_id.at[id] != NO_ID) {
        skip_harmless(spans->reading, "spans that were exported twice");
        return true;
    }
    spans->span_of_id.at[id] = (uint32_t)spans->list.len;
    if (parent.len > 0 && !str_all(parent, is_zero) && !links_to_other_trace(spans))
        span->parent = intern_id(spans, parent);
    if (field(spans, FIELD_DATABASE).len + field(spans, FIELD_STATEMENT).len > 0)
        note_statement(spans);
    note_name(spans);
    span->service = spans_service(spans, STR(""));
    span->is_detached |= span->kind == SPAN_CONSUMER;
    vec_push(&spans->list, *span);
    return true;
}

uint32_t spans_parent(const Spans *spans, const Span *span)
{
    return span->parent == NO_ID ? NO_ID : spans->span_of_id.at[span->parent];
}

void spans_free(Spans *spans)
{
    vec_free(&spans->list);
    names_free(&spans->traces);
    names_free(&spans->ids);
    names_free(&spans->names);
    names_free(&spans->statements);
    vec_free(&spans->span_of_id);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        vec_free(&spans->fields[i]);
    vec_free(&spans->scratch);
}
