#include "formats/database/statements.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "decode/sql.h"

/* Any workload has a statement faster than this, and hardly anyone sets a threshold below it. */
#define LOWEST_THRESHOLD_MS 1.0

QuerySet *statements_begin(Reading *reading, const char *tool)
{
    artifact_set(reading->artifact, STR("tool"), str_of(tool), ORIGIN_INFERRED);
    return artifact_queries(reading->artifact);
}

bool statements_have_room(Reading *reading, size_t count)
{
    return count < LIMIT_ROWS || fail_file(reading, "passes the limit of %s distinct statements",
                                           spell_count(LIMIT_ROWS).text);
}

void statements_note_threshold(Artifact *artifact, double fastest_ms, const char *remedy)
{
    if (isfinite(fastest_ms) && fastest_ms >= LOWEST_THRESHOLD_MS)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "The fastest statement took %s, which suggests that the server logged only "
                        "slow ones. A threshold hides the cheap, frequent statement of an N+1, and "
                        "calls and shares are of the logged ones only. %s",
                        spell_ms(fastest_ms).text, remedy);
}

void statements_note_sampling(Artifact *artifact, double one_in)
{
    artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                    "The server logged one in %s statements or sessions, and the figures are not "
                    "scaled up. Record again with log_slow_rate_limit = 1.",
                    one_in > 1 ? spell_count(one_in).text : "several");
}

void statements_note_digest_limit(Artifact *artifact)
{
    const QuerySet *set = artifact->queries;
    double calls = set->omitted_calls;
    vec_each (statement, &set->statements)
        calls += statement->calls;
    if (set->omitted_calls > 0)
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "pt-query-digest left out %s statement%s (MISC) with %s of the %s calls, "
                        "which took %s. The cheap, frequent statement of an N+1 may be among them. "
                        "Run it again with --limit 100%%.",
                        spell_count(set->omitted_statements).text, plural(set->omitted_statements),
                        spell_count(set->omitted_calls).text, spell_count(calls).text,
                        spell_ms(set->omitted_ms).text);
}

void statements_note_round_count(Artifact *artifact, size_t rows, const char *source)
{
    if (rows == 5 || rows == 15 || rows == 25 || rows == 250 ||
        (rows > 0 && rows % (rows <= 50 ? 10 : 100) == 0))
        artifact_caveat(artifact, CODE_PARTIAL_QUERY_LIST,
                        "Exactly %s statements are listed, which suggests a LIMIT. A limit can "
                        "hide the cheap, frequent statement of an N+1, and shares are of the "
                        "listed rows only. Export the %s without LIMIT.",
                        spell_count((double)rows).text, source);
}

bool statements_fail_second_table(Reading *reading, uint64_t line)
{
    return fail(reading->err, where_line(reading->in->path, line),
                "a second table of statements starts here, and adding them could count calls "
                "twice; save one table to a file");
}

double statements_mysql_rows(Str query, double sent, double affected)
{
    if (!isnan(affected))
        return sent + affected;
    Str verb = STR("");
    while (query.len > 0 && verb.len == 0) {
        SqlToken token = sql_take(&query, SQL_MYSQL);
        verb = token.kind == SQL_WORD ? token.text : verb;
    }
    bool writes = str_is_caseless(verb, "insert") || str_is_caseless(verb, "update") ||
                  str_is_caseless(verb, "delete") || str_is_caseless(verb, "replace");
    return writes ? NAN : sent;
}

double statements_field(const cJSON *json, const char *key)
{
    double figure = field_number(json, key);
    return is_plausible_figure(figure) ? figure : NAN;
}

double statements_figure(Str word)
{
    double figure;
    return parse_double(word, &figure) && is_plausible_figure(figure) ? figure : NAN;
}
