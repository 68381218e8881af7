#include "page/sections/statements_diff.h"

#include "page/sections/diff.h"

/* No test judges a statement against its replacement, so only a wide gap in time gets a tone. */
#define PAIR_RATIO 2

static Spelled spell_time(double ms)
{
    return ms == 0 ? (Spelled){"0"} : spell_ms(ms);
}

/* A statement and its replacement, which follows it, are better or worse together. */
static Tone tone_of_pair(const StatementChange *change)
{
    const StatementChange *old = change->replaces.len > 0 ? change - 1 : change, *new = old + 1;
    double before = old->time_ms.before, after = new->time_ms.after;
    return after < before / PAIR_RATIO   ? TONE_BETTER
           : after > before * PAIR_RATIO ? TONE_WORSE
                                         : TONE_NEUTRAL;
}

/* `calls_target` is NULL for a row that is no one statement. */
static void add_row(Doc *doc, const StatementChange *change, const char *calls_target)
{
    const CostChange *calls = &change->calls, *time = &change->time_ms;
    const Topic topic = {.title = change->query};
    bool is_paired = change->replaced_by.len > 0 || change->replaces.len > 0;
    diff_row(doc, is_paired ? tone_of_pair(change) : tone_of_change(change->change),
             is_paired || change_confirmed(change->change));
    if (calls_target || doc->medium == MEDIUM_HTML)
        diff_code_cell(doc, change->query, false);
    else
        doc_add(doc, NODE_CELL, NULL, "%.*s", STR_ARG(change->query));
    doc_add(doc, NODE_CELL, NULL, "%s",
            change->replaced_by.len > 0 ? "replaced"
            : is_paired                 ? "replacement"
                                        : change_word(change->change));
    diff_fact_cell(doc, &topic, BEFORE, calls_target, spell_number(calls->before));
    diff_fact_cell(doc, &topic, AFTER, calls_target, spell_number(calls->after));
    doc_add(doc, NODE_CELL, NULL, "%s", spell_time(time->before).text);
    doc_add(doc, NODE_CELL, NULL, "%s", spell_time(time->after).text);
    diff_change_cell(doc, time->before, time->after);
}

static void describe_table(Doc *doc, const StatementComparison *queries, RowLimit limit)
{
    static const DocColumn columns[] = {
        DIFF_CODE("Statement"),         DIFF_FINDING,
        DIFF_NUMBER("Calls before", 0), DIFF_NUMBER("Calls after", 0),
        DIFF_NUMBER("Time before", 0),  DIFF_NUMBER("Time after", 0),
        DIFF_NUMBER("Change", 1),
    };
    Node *table = diff_table(doc, "Statements", columns, COUNT_OF(columns));
    size_t listed = 0, others = 0;
    const StatementChange *last = NULL;
    vec_each (change, &queries->statements) {
        bool is_due = change->replaces.len > 0
                          ? last == change - 1
                          : listed < limit.confirmed &&
                                (change->change != CHANGE_NONE || others++ < limit.others);
        if (!is_due)
            continue;
        last = change;
        add_row(doc, change, queries->per_request ? "per-request" : "calls");
        listed++;
    }
    add_row(doc, &queries->whole, NULL);
    diff_table_end(doc, table, queries->statements.len - listed);
}

void describe_diff_statements(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    const StatementComparison *queries = &comparison->queries;
    if (diff_lacks(doc, queries->present, "statements"))
        return;
    if (doc->medium == MEDIUM_TERMINAL)
        doc_add(doc, NODE_PARAGRAPH, NULL, "%.*s", STR_ARG(queries->basis_note));
    else
        doc_add(doc, NODE_PARAGRAPH, NULL,
                "Figures are calls and database time **%s**, as medians of the runs.",
                statement_basis(comparison));
    describe_table(doc, queries, page->limit);
    if (doc->medium != MEDIUM_TERMINAL)
        diff_basis_note(page, comparison, queries->basis_note);
}

void statements_diff_section(Page *page, const Comparison *comparison)
{
    if (!comparison->queries.present)
        return;
    Node *section = doc_section(&page->doc, "statements", NULL, "Statements");
    section->gist = STR("Each database statement, before and after");
    section->detail = str_of(statement_basis(comparison));
    describe_diff_statements(page, comparison);
    doc_close(&page->doc, section);
}
