/* The output of EXPLAIN, saved from a client: PostgreSQL's text or JSON, or MySQL's tree. */
#include "base/limits.h"
#include "base/words.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/database/plan_frame.h"
#include "formats/database/plan_json.h"
#include "formats/database/plan_text.h"

static Str take_line(Str *text)
{
    *text = str_trim_left(*text);
    return str_trim(str_take(text, '\n'));
}

/* The text from its first line that is no heading. */
static Str below_heading(Str text)
{
    Str rest = text, line = take_line(&rest);
    return str_trim_left(str_is(line, "QUERY PLAN") || str_is(line, "EXPLAIN") ? rest : text);
}

static bool is_json(Str text)
{
    if (str_eat(&text, "["))
        text = str_trim_left(text);
    return json_has_key(text, "Plan");
}

/* Why a plan that starts so is not read, or NULL. */
static const char *refusal(Str text)
{
    if (str_starts(text, "- Plan:") || str_starts(text, "<explain xmlns="))
        return "a plan in YAML or XML is not read; use EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)";
    if (json_has_key(text, "query_block") || json_has_key(text, "query_plan"))
        return "MySQL's plans in JSON are not read; use EXPLAIN ANALYZE or EXPLAIN FORMAT=TREE";
    return NULL;
}

static Match sniff(Str head)
{
    Buf plain = {0};
    Str first = head;
    /* Every text file comes by here, once for each line of its banner, so most are let go early. */
    first = str_head(str_take(&first, '\n'), KIB(64));
    head = str_head(head, first.len + KIB(8));
    if (!str_has(head, "QUERY PLAN") && !str_has(head, "Plan\"") && !str_has(head, "rows=") &&
        !str_has(head, "\"query_") && !refusal(head))
        return MATCH_NO;
    plan_unframe(head, &plain);
    Str text = buf_str(&plain), line = str_trim(str_take(&text, '\n'));
    Str body = below_heading(buf_str(&plain));
    bool is_plan =
        str_is(line, "QUERY PLAN") || plan_text_starts(line) ||
        (line.len > 0 && (is_json(body) || refusal(body))) ||
        (str_starts(line, "-> ") && (str_has(body, "(cost=") || str_has(body, "(actual ")));
    vec_free(&plain);
    return is_plan ? MATCH_YES : MATCH_NO;
}

static bool keep(Reading *reading, const Printed *printed)
{
    Artifact *artifact = reading->artifact;
    if (printed->nodes.len == 0)
        return true;
    if (artifact->plans.len == LIMIT_PLANS)
        return fail_file(reading, "holds more plans than the limit of %s",
                         spell_count(LIMIT_PLANS).text);
    if (printed->is_mysql)
        artifact->format = STR("mysql-explain");
    vec_push(&artifact->plans, printed_keep(printed, artifact));
    return true;
}

static bool read_json_plan(Reading *reading, const cJSON *json, uint64_t line)
{
    Printed printed = printed_begin();
    bool ok = plan_json_read(json, &printed, where_line(reading->in->path, line), reading->err) &&
              keep(reading, &printed);
    printed_free(&printed);
    return ok;
}

static bool read_json(Reading *reading, Str text, uint64_t lines_above)
{
    Input in;
    input_of_memory(&in, reading->in->path, text, (SourceOptions){0});
    input_as_text(&in);
    in.line = lines_above;
    Documents documents = {.in = &in};
    bool ok = true;
    for (cJSON *json; ok && (json = documents_next(&documents, reading->err));) {
        if (field_array(json, NULL)) {
            field_each (item, json, NULL)
                ok = ok && read_json_plan(reading, item, documents.line);
        } else {
            ok = read_json_plan(reading, json, documents.line);
        }
        cJSON_Delete(json);
    }
    input_close(&in);
    return ok && !documents.failed;
}

static bool read_text(Reading *reading, Str text, uint64_t lines_above)
{
    Where where = where_line(reading->in->path, lines_above + 1);
    bool ok = true;
    while (ok && text.len > 0) {
        Printed printed = printed_begin();
        ok = plan_text_take(&text, &printed, &where, reading->err) && keep(reading, &printed);
        printed_free(&printed);
    }
    return ok;
}

/* How many nodes must stand straight below this one of MySQL's. */
static size_t inputs_needed(Str name)
{
    if (str_starts(name, "Nested loop") || str_has(name, " hash join"))
        return 2;
    return words_start("Limit|Sort|Filter|Aggregate|Group|Window|Stream|Select #|Remove|Hash|"
                       "Table scan on <temporary>",
                       name)
               ? 1
               : 0;
}

/* MySQL's tree has no closing line, but a cut leaves the last node or one above it without input.
 */
static bool lacks_input(const Plan *plan)
{
    size_t *inputs = mem_new(size_t, plan->nodes.len);
    vec_each (node, &plan->nodes)
        if (plan_parent(node) != SIZE_MAX)
            inputs[plan_parent(node)]++;
    bool lacks = false;
    for (size_t at = plan->nodes.len - 1; at != SIZE_MAX; at = plan_parent(&plan->nodes.at[at]))
        lacks |= inputs[at] < inputs_needed(plan->nodes.at[at].name);
    free(inputs);
    return lacks;
}

/* A plan that lacks its last lines would give the time of the missing nodes to those above them. */
static void note_missing_end(Artifact *artifact)
{
    const Plan *last = vec_last(&artifact->plans);
    bool is_mysql = str_starts(artifact->format, "mysql");
    if (is_mysql ? lacks_input(last)
                 : plan_is_timed(last) && !(last->execution_ms >= 0) && last->query.len == 0)
        artifact_caveat(artifact, CODE_TRUNCATED_FILE,
                        "The plan %s, so it may be cut off. The time of any missing node counts "
                        "as that of the node above it. Save the whole plan.",
                        is_mysql ? "has a node that lacks its input"
                                 : "does not end with its execution time");
}

static bool read_explain(Reading *reading)
{
    Artifact *artifact = reading->artifact;
    uint64_t lines_above = reading->in->line;
    Str framed;
    if (!input_rest(reading->in, LIMIT_DOCUMENT, "a plan", &framed, reading->err))
        return false;
    Buf plain = {0};
    plan_unframe(framed, &plain);
    Str text = buf_str(&plain), body = below_heading(text);
    bool ok = refusal(body)   ? fail_file(reading, "%s", refusal(body))
              : is_json(body) ? read_json(reading, text, lines_above)
                              : read_text(reading, text, lines_above);
    vec_free(&plain);
    if (!ok || artifact->plans.len == 0)
        return ok && fail_file(reading, "holds no plan");
    artifact_set(artifact, STR("tool"),
                 str_starts(artifact->format, "mysql") ? STR("mysql") : STR("postgresql"),
                 ORIGIN_INFERRED);
    plans_add_caveats(artifact);
    note_missing_end(artifact);
    return true;
}

const Reader explain_reader = {.name = "postgres-explain",
                               .summary = "query plans: PostgreSQL's EXPLAIN, and MySQL's tree",
                               .dialects = "mysql-explain",
                               .sniff = sniff,
                               .read = read_explain};
