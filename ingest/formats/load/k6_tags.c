#include "formats/load/k6_tags.h"

#include <math.h>

#include "base/limits.h"
#include "base/utf8.h"

/* Removes one "key:value" from a sub-metric's tags. A URL may hold commas, so it takes the rest. */
static bool take_tag(Str *tags, Str *key, Str *value)
{
    if (tags->len == 0)
        return false;
    *key = str_trim(str_take(tags, ':'));
    Str all = *tags;
    *value = str_trim(str_take(tags, ','));
    if (str_has(*value, "://") || str_has(*value, "?")) {
        *value = str_trim(all);
        *tags = STR("");
    }
    if (str_eat(value, "\"") || str_eat(value, "'"))
        *value = str_head(*value, value->len - 1);
    return true;
}

static bool names_outcome(Str key)
{
    return str_is(key, "expected_response") || str_is(key, "status") || str_is(key, "error_code");
}

typedef enum { NAMES_NOTHING, NAMES_ENDPOINT, NAMES_SLICE } Submetric;

/* Replaces the contents of `name` with what the sub-metric is called. */
static Submetric name_submetric(Str tags, Buf *name)
{
    Buf value_name = {0};
    size_t count = 0, outcomes = 0;
    bool is_endpoint = false;
    name->len = 0;
    for (Str key, value; name->len < BUDGET_ENDPOINT_NAME && take_tag(&tags, &key, &value);) {
        outcomes += names_outcome(key);
        is_endpoint = ++count == 1 && tags.len == 0 && (str_is(key, "name") || str_is(key, "url"));
        if (str_is(key, "group"))
            str_eat(&value, "::");
        endpoint_name(STR(""), value, &value_name);
        if (!is_endpoint)
            buf_printf(name, "%s%.*s:", count > 1 ? "," : "", STR_BRIEF(key));
        buf_add(name, buf_str(&value_name));
    }
    vec_free(&value_name);
    return outcomes == count || name->len == 0 ? NAMES_NOTHING
           : is_endpoint                       ? NAMES_ENDPOINT
                                               : NAMES_SLICE;
}

/* One spelling for the tags of a sub-metric, which keeps every value whole. */
static void add_tags(Str tags, Submetric kind, Buf *text)
{
    for (Str key, value; take_tag(&tags, &key, &value);) {
        if (str_is(key, "group"))
            str_eat(&value, "::");
        key = kind == NAMES_ENDPOINT ? STR("name") : key;
        buf_printf(text, "%s%.*s:%.*s", text->len > 0 ? "," : "", STR_ARG(key), STR_ARG(value));
    }
}

Endpoint *k6_submetric_row(Reading *reading, Str tags)
{
    Buf text = {0};
    Submetric kind = name_submetric(tags, &text);
    text.len = 0;
    add_tags(tags, kind, &text);
    LoadRun *run = reading->artifact->load;
    Endpoints *list = kind == NAMES_ENDPOINT ? &run->endpoints : &run->slices;
    Endpoint *row = kind == NAMES_NOTHING ? NULL : endpoints_find(list, buf_str(&text));
    if (!row && kind != NAMES_NOTHING && list->len < BUDGET_ENDPOINTS)
        row = endpoints_add(list, artifact_keep(reading->artifact, buf_str(&text)));
    else if (!row && kind != NAMES_NOTHING)
        skip_record(reading, "sub-metrics past the first " TEXT_OF(BUDGET_ENDPOINTS));
    vec_free(&text);
    return row;
}

/* k6 lists a sub-metric that no request fell in with times of 0. */
static bool is_used(const Endpoint *row)
{
    return row->requests > 0 || row->max_ms > 0 || row->mean_ms > 0 ||
           (row->percentiles.len > 0 && vec_last(&row->percentiles)->ms > 0);
}

static void name_rows(Artifact *artifact, Endpoints *list)
{
    Buf name = {0};
    Names seen = {0}, shared = {0};
    vec_each (row, list) {
        name_submetric(row->name, &name);
        row->name = artifact_keep(artifact, buf_str(&name));
        if (is_used(row))
            names_intern(names_find(&seen, row->name) == NO_ID ? &seen : &shared, row->name);
    }
    size_t kept = 0;
    vec_each (row, list) {
        bool is_shared = is_used(row) && names_find(&shared, row->name) != NO_ID;
        artifact_skip(
            artifact,
            (Skipped){STR("sub-metrics whose URLs differ only in an id, a host or a query"),
                      .count = is_shared});
        if (is_used(row) && !is_shared)
            list->at[kept++] = *row;
        else
            vec_free(&row->percentiles);
    }
    list->len = kept;
    names_free(&seen);
    names_free(&shared);
    vec_free(&name);
}

void k6_name_submetrics(Artifact *artifact)
{
    name_rows(artifact, &artifact->load->endpoints);
    name_rows(artifact, &artifact->load->slices);
}

void k6_add_failed_check(Reading *reading, Str name, double failures)
{
    LoadRun *run = reading->artifact->load;
    name = utf8_head(name, BUDGET_ENDPOINT_NAME);
    if (!(failures > 0 && failures < 1e17) || name.len == 0)
        return;
    vec_each (check, &run->failed_checks) {
        if (str_equal(check->name, name)) {
            check->failures += failures;
            return;
        }
    }
    if (run->failed_checks.len < BUDGET_FAILED_CHECKS)
        vec_push(&run->failed_checks,
                 (FailedCheck){artifact_keep(reading->artifact, name), failures});
}

void k6_tags_read(K6Tags *tags, Json *json)
{
    tags->tags.len = tags->text.len = 0;
    if (json_peek(json) != JSON_OBJECT)
        return;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (tags->tags.len == LIMIT_LABEL_KEYS || tags->text.len > LIMIT_NAME)
            continue;
        K6Tag tag = {tags->text.len, key.len, 0};
        buf_add(&tags->text, key);
        Str value = json_text(json);
        buf_add(&tags->text, value);
        tag.value_len = value.len;
        vec_push(&tags->tags, tag);
    }
}

Str k6_tags_get(const K6Tags *tags, Str key)
{
    vec_each (tag, &tags->tags) {
        Str both = str_from(buf_str(&tags->text), tag->start);
        if (str_equal(str_head(both, tag->key_len), key))
            return str_head(str_from(both, tag->key_len), tag->value_len);
    }
    return STR("");
}

/* Every scenario and group is a slice, declared or not. */
static bool is_counted_anyway(Str tags)
{
    Str key, value;
    return take_tag(&tags, &key, &value) && tags.len == 0 &&
           (str_is(key, "scenario") || str_is(key, "group"));
}

void k6_tags_declare(K6Tags *tags, Json *json)
{
    if (json_peek(json) != JSON_ARRAY)
        return;
    for (json_array(json); json_item(json);) {
        json_object(json);
        for (Str key; json_key(json, &key);) {
            Str suffix = str_is(key, "suffix") ? json_text(json) : STR("");
            if (tags->declared.texts.len < BUDGET_ENDPOINTS && suffix.len <= BUDGET_ENDPOINT_NAME &&
                name_submetric(suffix, &tags->name) == NAMES_SLICE && !is_counted_anyway(suffix))
                names_intern(&tags->declared, suffix);
        }
    }
}

static bool has_all(const K6Tags *tags, Str wanted)
{
    for (Str key, value; take_tag(&wanted, &key, &value);)
        if (!str_equal(k6_tags_get(tags, key), value))
            return false;
    return true;
}

static void count_as(EndpointPoints *points, const Buf *name, double ms)
{
    if (name->len > 0 && isnan(ms))
        endpoint_points_add_failure(points, buf_str(name));
    else if (name->len > 0)
        endpoint_points_add(points, buf_str(name), ms);
}

static void count_slice(K6Tags *tags, Str key, double ms)
{
    Str value = k6_tags_get(tags, key);
    str_eat(&value, "::");
    if (value.len == 0)
        return;
    tags->name.len = 0;
    buf_add(&tags->name, key);
    buf_add_char(&tags->name, ':');
    buf_add(&tags->name, utf8_head(value, BUDGET_ENDPOINT_NAME));
    count_as(&tags->slices, &tags->name, ms);
}

void k6_tags_count(K6Tags *tags, double ms)
{
    /* Without a name from the script, `name` is the URL. */
    Str target = k6_tags_get(tags, STR("name"));
    endpoint_name(k6_tags_get(tags, STR("method")),
                  target.len > 0 ? target : k6_tags_get(tags, STR("url")), &tags->name);
    count_as(&tags->endpoints, &tags->name, ms);
    count_slice(tags, STR("scenario"), ms);
    count_slice(tags, STR("group"), ms);
    vec_each (wanted, &tags->declared.texts) {
        if (has_all(tags, *wanted)) {
            name_submetric(*wanted, &tags->name);
            count_as(&tags->slices, &tags->name, ms);
        }
    }
}

void k6_tags_finish(K6Tags *tags, Reading *reading)
{
    LoadRun *run = reading->artifact->load;
    EndpointContext context = {load_run_percentile(run, TAIL_PERCENT), !isnan(run->errors)};
    endpoint_points_finish(&tags->endpoints, context, reading->artifact, &run->endpoints);
    endpoint_points_finish(&tags->slices, context, reading->artifact, &run->slices);
}

void k6_tags_free(K6Tags *tags)
{
    vec_free(&tags->text);
    vec_free(&tags->tags);
    vec_free(&tags->name);
    names_free(&tags->declared);
    endpoint_points_free(&tags->endpoints);
    endpoint_points_free(&tags->slices);
}
