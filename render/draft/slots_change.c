/* The slots that compare a path with its baseline. */
#include "draft/internal.h"

#define LISTED_CHANGES 8

void draft_verdict(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    const Fact *verdict = doc_fact(doc, NULL, "change:verdict");
    if (!verdict || !doc_say(doc, NULL, "The verdict is {change:verdict}.\n"))
        return;
    const Comparison *comparison = verdict->comparison;
    Spelled latency = draft_latency(drafter);
    const char *name = latency.text;
    if (!doc_say(doc, NULL,
                 "The %s latency went from {before:%s} to {%s},\na change of {change:%s}.", name,
                 name, name, name))
        doc_say(doc, NULL, "The profiled cost changed by {change:sum}.");
    const LoadChange *deciding = comparison->deciding;
    if (comparison->verdict == VERDICT_NO_CHANGE && deciding && comparison->others.len == 0 &&
        deciding->shift.finding == SHIFT_MAY_HAVE_FALLEN)
        doc_say(doc, NULL, "\nFor %s that is a pass: " UNCONFIRMED_FALL ".\n%.*s",
                deciding->name.ptr, STR_ARG(comparison->advice));
    if (comparison->gate != GATE_UNDECIDED)
        draft_objections(doc, arena_printf(&doc->arena, "change:%s", name).ptr, "a latency");
    if (comparison->gate == GATE_PASS)
        return;
    Node *prompt = draft_prompt(doc);
    doc_say(doc, NULL, "%s",
            comparison->gate == GATE_FAIL
                ? "Say what got worse, and whether it is to be mended or accepted."
                : "These runs do not decide. Say what you will measure next.");
    doc_close(doc, prompt);
    vec_each (reason, &comparison->reasons)
        draft_comment(doc, reason->text);
    if (comparison->advice.len > 0)
        draft_comment(doc, comparison->advice);
}

typedef struct {
    const char *label, *fact;
} Row;

/* Lists the figures that both sides hold; without any, writes nothing. */
static void write_rows(Drafter *drafter, const Row *rows, size_t count, bool with_change)
{
    Doc *doc = drafter->doc;
    static const DocColumn columns[] = {
        {.title = "Figure"},
        {.title = "Before", .numeric = true},
        {.title = "After", .numeric = true},
        {.title = "Change", .numeric = true},
    };
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    for (const Row *row = rows; row < rows + count; row++)
        if (doc_row(doc, NULL, "%s | {before:%s} | {%s}", row->label, row->fact, row->fact) &&
            with_change)
            doc_add(doc, NODE_CELL, NULL, "{change:%s?}", row->fact);
    doc_close(doc, table);
}

void draft_figures(Drafter *drafter)
{
    static const Row rows[] = {
        {"p50 latency", "p50"},
        {"p95 latency", "p95"},
        {"p97.5 latency", "p97.5"},
        {"p99 latency", "p99"},
        {"Achieved rate", "rate"},
        {"Profiled cost per request", "sum&per=request"},
        {"Queries per request", "per-request"},
        {"Database time per request", "time&per=request"},
    };
    write_rows(drafter, rows, COUNT_OF(rows), true);
}

void draft_correctness(Drafter *drafter)
{
    static const Row rows[] = {
        {"Requests in a run", "requests"},
        {"Failed requests", "errors"},
        {"Size of a response", "response-bytes"},
    };
    write_rows(drafter, rows, COUNT_OF(rows), false);
}

/* Lists the own functions whose change lies mostly in what they call, and returns how many. */
static size_t write_own_functions(Doc *doc, const ProfileComparison *profiles)
{
    static const DocColumn columns[] = {
        {.title = "Own function"}, {.title = "Total cost"}, {.title = "Change", .numeric = true}};
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    size_t listed = 0;
    vec_each (own, &profiles->own_changes) {
        const FunctionChange *each = &profiles->functions.at[own->row];
        if (listed == LISTED_CHANGES ||
            (change_confirmed(each->self.change) &&
             fabs(each->self.after - each->self.before) >= own->size / 2))
            continue;
        listed++;
        Topic topic;
        bool is_named = doc_function(doc, "change:total", each->function, &topic);
        doc_row(doc, &topic, "{name}{place} | %s | ", change_name(each->total.change));
        doc_say_wording(doc, &topic, is_named ? "{change:total?}" : "–");
    }
    doc_close(doc, table);
    return listed;
}

static void write_functions(Doc *doc, const ProfileComparison *profiles)
{
    static const DocColumn columns[] = {
        {.title = "Function"}, {.title = "Self cost"}, {.title = "Change", .numeric = true}};
    doc_say(doc, NULL, "{change:flame|What changed}");
    size_t own = write_own_functions(doc, profiles);
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    size_t listed = 0;
    vec_each (each, &profiles->functions) {
        if (!change_confirmed(each->self.change) || listed++ == LISTED_CHANGES)
            break;
        Topic topic;
        bool is_named = doc_function(doc, "change:self", each->function, &topic);
        doc_row(doc, &topic, "{name}{place} | %s | ", change_name(each->self.change));
        doc_say_wording(doc, &topic, is_named ? "{change:self?}" : "–");
    }
    doc_close(doc, table);
    if (own + listed == 0)
        doc_add(doc, NODE_PARAGRAPH, NULL, "%s",
                profiles->tested ? "No function changed beyond the noise."
                                 : "These profiles cannot tell a change from noise.");
}

static void write_statements(Doc *doc, const StatementComparison *queries)
{
    static const DocColumn columns[] = {
        {.title = "Statement"},
        {.title = "Cost"},
        {.title = "Change in calls", .numeric = true},
        {.title = "Change in time", .numeric = true},
    };
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    size_t listed = 0;
    vec_each (each, &queries->statements) {
        if (!change_confirmed(each->change) || listed++ == LISTED_CHANGES)
            break;
        Topic topic;
        const char *change = change_name(each->change);
        if (doc_statement(doc, "change:calls", &(StatementSummary){.query = each->query}, &topic))
            doc_row(doc, &topic, "{name} | %s | {change:calls?} | {change:time?}", change);
        else
            doc_row(doc, &topic, "{name} | %s | – | –", change);
    }
    doc_close(doc, table);
    if (listed == 0)
        doc_add(doc, NODE_PARAGRAPH, NULL, "%s",
                queries->tested ? "No statement changed beyond the noise."
                                : "These SQL statistics cannot tell a change from noise.");
}

void draft_changes(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    const Fact *verdict = doc_fact(doc, NULL, "change:verdict");
    if (verdict)
        draft_subject_changes(doc, verdict->comparison);
    if (verdict && verdict->comparison->profiles.present)
        write_functions(doc, &verdict->comparison->profiles);
    if (verdict && verdict->comparison->queries.present)
        write_statements(doc, &verdict->comparison->queries);
}
