#include "model/endpoints.h"

#include <math.h>

#include "base/limits.h"
#include "base/utf8.h"

static bool is_valid(const void *record)
{
    const Endpoint *endpoint = record;
    return endpoint->percentiles.len <= LIMIT_PERCENTILES &&
           percentiles_ascend(&endpoint->percentiles);
}

const Schema endpoint_schema =
    SCHEMA(Endpoint, is_valid, MEMBER(Endpoint, name, TEXT), MEMBER(Endpoint, requests, NUMBER),
           MEMBER(Endpoint, errors, NUMBER), MEMBER(Endpoint, in_tail, NUMBER),
           MEMBER(Endpoint, min_ms, NUMBER), MEMBER(Endpoint, mean_ms, NUMBER),
           MEMBER(Endpoint, max_ms, NUMBER), MEMBER(Endpoint, percentile_error, NUMBER),
           MEMBER(Endpoint, percentiles, LIST, .schema = &percentile_schema));

Endpoint *endpoints_add(Endpoints *list, Str name)
{
    vec_push(list, (Endpoint){name, NAN, NAN, NAN, NAN, NAN, NAN, .percentile_error = NAN});
    return vec_last(list);
}

Endpoint *endpoints_find(const Endpoints *list, Str name)
{
    vec_each (endpoint, list)
        if (str_equal(endpoint->name, name))
            return endpoint;
    return NULL;
}

void endpoints_copy(Endpoints *list, const Endpoints *from, Arena *arena)
{
    vec_each (endpoint, from) {
        Endpoint copy = *endpoint;
        copy.name = arena_copy(arena, endpoint->name);
        copy.percentiles = (Percentiles){0};
        vec_each (point, &endpoint->percentiles)
            vec_push(&copy.percentiles, *point);
        vec_push(list, copy);
    }
}

static bool is_hex_or_hyphen(char c)
{
    return is_hex(c) || c == '-';
}

/* Routers write a parameter as {id}, :id, <id>, [id] or *, and k6's http.url as ${}. */
static bool is_parameter(Str segment)
{
    return segment.len > 0 && is_among(segment.ptr[0], "{:<[*$");
}

/* Words with a short number, such as v2, oauth2 and sha256, are not ids. */
static bool is_id(Str segment)
{
    size_t digits = 0, capitals = 0;
    for (size_t i = 0; i < segment.len; i++) {
        digits += is_digit(segment.ptr[i]);
        capitals += is_capital(segment.ptr[i]);
    }
    Str stem = segment;
    bool is_numbered = str_take_end_while(&stem, is_digit).len > 0 &&
                       (stem.len == 0 || str_ends(stem, "-") || str_ends(stem, "_"));
    bool is_hash = segment.len >= 8 && digits > 0 && str_all(segment, is_hex_or_hyphen);
    bool is_token = segment.len >= 16 && (digits > 1 || capitals > segment.len / 4);
    return is_numbered || digits >= 4 || is_hash || is_token || str_has(segment, "@") ||
           str_has(segment, "%40");
}

static void add_segment(Str segment, Buf *name)
{
    segment = str_take(&segment, ';');
    size_t dot = str_find_last_char(segment, '.');
    Str ending = str_from(segment, dot);
    bool is_file = ending.len <= 5 && str_all(str_from(ending, 1), is_letter) &&
                   !str_has(segment, "@") && !str_has(segment, "%40");
    Str stem = is_file ? str_head(segment, dot) : segment;
    buf_add(name, is_parameter(stem) || is_id(stem) ? STR("{id}") : stem);
    buf_add(name, is_file ? ending : STR(""));
}

/* Removes the "GET " of "GET /orders", and returns it without the space. */
static Str take_method(Str *text)
{
    Str rest = *text, method = str_take_while(&rest, is_capital);
    if (method.len == 0 || !str_eat(&rest, " ") || !(str_starts(rest, "/") || str_has(rest, "://")))
        return STR("");
    *text = rest;
    return method;
}

void endpoint_name(Str method, Str target, Buf *name)
{
    name->len = 0;
    target = str_trim(target);
    Str rest = target, own_method = take_method(&rest), path = str_take_until(&rest, "?#");
    size_t scheme_end = str_find(path, STR("://"));
    if (scheme_end != STR_NOWHERE) {
        path = str_from(path, scheme_end + 3);
        str_take_until(&path, "/");
    } else if (!str_starts(path, "/")) {
        bool has_query = str_starts(rest, "?") && str_has(rest, "=");
        buf_add(name, utf8_head(has_query ? path : target, BUDGET_ENDPOINT_NAME));
        return;
    }
    buf_add(name, own_method.len > 0 ? own_method : method);
    buf_add(name, name->len > 0 ? STR(" /") : STR("/"));
    for (str_eat(&path, "/"); path.len > 0;) {
        size_t slash = str_find_char(path, '/');
        add_segment(str_take(&path, '/'), name);
        buf_add(name, slash == STR_NOWHERE ? STR("") : STR("/"));
    }
    if (name->len > BUDGET_ENDPOINT_NAME)
        name->len = utf8_head(buf_str(name), BUDGET_ENDPOINT_NAME).len;
}

Str endpoint_path(Str name)
{
    take_method(&name);
    return name;
}
