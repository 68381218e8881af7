/* pt-query-digest --output json and json-anon. Times are strings, in seconds. */
#include <math.h>

#include "base/utf8.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/database/statements.h"

/* Keys come in any order, so a long list of classes may hide "global" from a sniffer. */
static Match sniff(Str head)
{
    bool has_part = json_has_key(head, "classes") || json_has_key(head, "global");
    return has_part && str_has(head, "\"Query_time\"") ? MATCH_YES : MATCH_NO;
}

static double plausible(double figure)
{
    return is_plausible_figure(figure) ? figure : NAN;
}

static double metric_of(const cJSON *owner, const char *metric, const char *statistic)
{
    const cJSON *metrics = field_object(owner, "metrics");
    return statements_field(field_object(metrics, metric), statistic);
}

/* The digest prints microseconds, so rounding to them is exact. */
static double to_ms(double seconds)
{
    return round(seconds * 1e6) / 1e3;
}

/* Version 3.2.1 takes the bytes of UTF-8 for Latin-1 and encodes them again: "cafÃ©". */
static Str keep_decoded(Artifact *artifact, Str text)
{
    Buf bytes = {0};
    bool is_doubled = true;
    for (Str rest = text; is_doubled && rest.len > 0;) {
        uint32_t code = utf8_take(&rest);
        is_doubled = code <= 0xFF;
        buf_add_char(&bytes, (char)code);
    }
    for (Str rest = buf_str(&bytes); is_doubled && rest.len > 0;)
        is_doubled = utf8_take(&rest) != UTF8_REPLACEMENT;
    text = artifact_keep(artifact, is_doubled ? buf_str(&bytes) : text);
    vec_free(&bytes);
    return text;
}

static bool read_class(Reading *reading, const cJSON *class)
{
    Artifact *artifact = reading->artifact;
    Str attribute = field_text(class, "attribute");
    if (attribute.len > 0 && !str_is(attribute, "fingerprint"))
        return fail_file(reading, DIGEST_NOT_BY_STATEMENT);
    Str query = field_text(field_object(class, "example"), "query");
    if (query.len > 0)
        artifact->format = STR("pt-query-digest-json");
    else
        query = field_text(class, "fingerprint");
    Statement statement = {
        .query = keep_decoded(artifact, str_trim(query)),
        .id = artifact_keep(artifact, field_text(class, "checksum")),
        .calls = statements_field(class, "query_count"),
        .total_ms = to_ms(metric_of(class, "Query_time", "sum")),
        .rows = statements_mysql_rows(query, metric_of(class, "Rows_sent", "sum"),
                                      metric_of(class, "Rows_affected", "sum")),
    };
    if (isnan(statement.calls) || statement.query.len == 0)
        artifact_skip(artifact,
                      (Skipped){STR("classes without a statement and a count"), 1, 0, false});
    else
        vec_push(&artifact->queries->statements, statement);
    return statements_have_room(reading, artifact->queries->statements.len);
}

/* There is no MISC entry: what the classes leave of the global figures is what was left out. */
static void note_omitted(Artifact *artifact, const cJSON *global)
{
    QuerySet *set = artifact->queries;
    double calls = field_number(global, "query_count");
    double ms = to_ms(metric_of(global, "Query_time", "sum"));
    vec_each (statement, &set->statements) {
        calls -= statement->calls;
        ms -= statement->total_ms;
    }
    set->omitted_statements =
        plausible(field_number(global, "unique_query_count") - (double)set->statements.len);
    set->omitted_calls = plausible(calls);
    set->omitted_ms = calls == 0 ? 0 : plausible(to_ms(ms / 1e3));
    statements_note_digest_limit(artifact);
    const cJSON *sampling = field_object(global, "rate_limit");
    double one_in = field_of(sampling, "diff") ? NAN : statements_field(sampling, "limit");
    if (sampling && one_in != 1)
        statements_note_sampling(artifact, one_in);
    statements_note_threshold(artifact, to_ms(metric_of(global, "Query_time", "min")),
                              MYSQL_LOG_ALL);
}

static bool read_digest(Reading *reading)
{
    cJSON *root = document_read(reading->in, reading->err);
    if (!root)
        return false;
    statements_begin(reading, "pt-query-digest");
    reading->artifact->format = STR("pt-query-digest-json-anon");
    const cJSON *classes = field_array(root, "classes");
    bool ok = classes || fail_file(reading, "expected pt-query-digest's list of \"classes\"");
    field_each (class, classes, NULL)
        ok = ok && read_class(reading, class);
    note_omitted(reading->artifact, field_object(root, "global"));
    cJSON_Delete(root);
    return ok;
}

const Reader pt_json_reader = {
    .name = "pt-query-digest-json",
    .summary = "pt-query-digest --output json or json-anon",
    .dialects = "pt-query-digest-json-anon",
    .sniff = sniff,
    .read = read_digest,
};
