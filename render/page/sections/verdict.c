#include "page/sections/verdict.h"

#include "compare/own_changes.h"
#include "compare/profiles.h"
#include "compare/side_notes.h"
#include "compare/unread.h"
#include "doc/sides.h"
#include "page/appendices.h"
#include "page/html.h"
#include "page/sections/change_figures.h"
#include "page/sections/diff.h"

/* Columns of a statement in a sentence of Markdown. */
#define LONGEST_STATEMENT 160

Node *open_verdict(Doc *doc, Verdict verdict, Str headline)
{
    const char *tone = tone_class(tone_of_verdict(verdict));
    Node *box = doc_open(doc, NODE_BOX, arena_printf(&doc->arena, "diff-summary %s", tone).ptr);
    box->detail = STR("the verdict");
    bool is_undecided = tone_of_verdict(verdict) == TONE_NEUTRAL && verdict != VERDICT_NO_CHANGE;
    doc_open(doc, NODE_PARAGRAPH, "diff-answer");
    doc_add(doc, NODE_VERDICT, NULL, "%s", verdict_name(verdict))->tone =
        is_undecided ? TONE_DOUBTFUL : tone_of_verdict(verdict);
    doc_say(doc, NULL, "%.*s", STR_ARG(headline));
    return box;
}

/* `label` may be NULL, and `code` empty. Empty text adds nothing. */
static void add_remark(Doc *doc, const char *label, Str text, Str code)
{
    if (text.len == 0)
        return;
    doc_open(doc, NODE_ITEM, NULL);
    if (label)
        doc_say(doc, NULL, "**%s:** ", label);
    doc_say(doc, NULL, "%.*s%s", STR_ARG(text), code.len > 0 ? " " : "");
    if (code.len > 0)
        doc_add(doc, NODE_REASON, NULL, "%.*s", STR_ARG(code));
}

/* On a terminal the table is in sight, but it may have no room for the totals. */
static void add_largest_function(Page *page, const ProfileComparison *profiles)
{
    Doc *doc = &page->doc;
    LeadingChange leading = leading_change(profiles, ANY_WAY);
    if (doc->medium == MEDIUM_TERMINAL && !leading.with_callees)
        return;
    if (leading.function)
        doc_item(doc, NULL, "The largest change in %.*s is in `%.*s`%s, from %s to %s.",
                 STR_ARG(profiles->basis_text),
                 STR_ARG(function_name(&page->evidence->stacks, leading.function->function)),
                 leading.with_callees ? " and what it calls" : "",
                 spell_on_basis(profiles, leading.cost->before).text,
                 spell_on_basis(profiles, leading.cost->after).text);
    else if (profiles->tested && !has_confirmed_total(profiles))
        doc_item(doc, NULL, "No function changed beyond the noise.");
}

static void add_largest_statement(Doc *doc, const Comparison *comparison)
{
    const StatementComparison *queries = &comparison->queries;
    const StatementChange *statement = queries->statements.at;
    if (!statement || !change_confirmed(statement->change))
        return;
    size_t columns = doc->medium == MEDIUM_HTML ? SIZE_MAX : LONGEST_STATEMENT;
    doc_open(doc, NODE_ITEM, NULL);
    doc_code_line(doc, statement->query, columns);
    if (statement->replaced_by.len > 0) {
        Spelled before = spell_number(statement->calls.before);
        doc_say(doc, NULL, ", called %s time%s %s, was replaced by ", before.text,
                strcmp(before.text, "1") == 0 ? "" : "s", statement_basis(comparison));
        doc_code_line(doc, statement->replaced_by, columns);
        Spelled calls = spell_number(statement[1].calls.after);
        doc_say(doc, NULL, ", called %s time%s.", calls.text,
                strcmp(calls.text, "1") == 0 ? "" : "s");
        return;
    }
    doc_say(doc, NULL, " went from %s to %s calls %s.", spell_number(statement->calls.before).text,
            spell_number(statement->calls.after).text, statement_basis(comparison));
}

static bool is_confirmed(const Comparison *comparison)
{
    return tone_of_verdict(comparison->verdict) != TONE_NEUTRAL;
}

/* What the runs could have shown, which matters most when they show no change. */
static void add_noise(Doc *doc, const Comparison *comparison)
{
    if (!comparison->from_load || comparison->rests_on_percentile || comparison->others.len > 0)
        add_remark(doc, NULL, comparison->sensitivity, STR(""));
    add_remark(doc, NULL, describe_noise_of_sides(comparison, &doc->arena), STR(""));
}

/* A page lists the codes in an appendix. Markdown leaves out those that only repeat the verdict. */
static Str code_to_show(const Doc *doc, Str code)
{
    bool repeats = str_is(code, "faster") || str_is(code, "slower");
    bool is_hidden = doc->medium == MEDIUM_HTML || (doc->medium == MEDIUM_MARKDOWN && repeats);
    return is_hidden ? STR("") : code;
}

void describe_verdict(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    Node *box = open_verdict(doc, comparison->verdict, comparison->headline);
    bool is_page = doc->medium == MEDIUM_HTML;
    if (is_page)
        describe_change_figures(doc, comparison);
    doc_open(doc, NODE_LIST, NULL)->is_bare = true;
    vec_each (reason, &comparison->reasons)
        add_remark(doc, NULL, reason->text, code_to_show(doc, reason->code));
    add_remark(doc, NULL, comparison->shape_note, STR(""));
    if (comparison->gains_are_void && (comparison->profiles.present || comparison->queries.present))
        add_remark(doc, NULL, STR(NO_GAINS), STR(""));
    if (!is_page || !is_confirmed(comparison))
        add_noise(doc, comparison);
    add_remark(doc, "Not read", describe_unread(comparison, &doc->arena), STR(""));
    add_remark(doc, "To decide", comparison->advice, STR(""));
    vec_each (waiver, &comparison->waivers) {
        bool needed = comparison_reason(comparison, code_named(waiver->code)) != NULL;
        add_remark(doc, needed ? "Waived" : "Waived, but not needed", waiver->reason, waiver->code);
    }
    if (comparison->from_load && !comparison->gains_are_void)
        add_largest_function(page, &comparison->profiles);
    /* On a terminal, the table that says the same is in sight. */
    if (doc->medium != MEDIUM_TERMINAL && !comparison->gains_are_void)
        add_largest_statement(doc, comparison);
    doc_close(doc, box);
}

void describe_sides(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    Node *sides =
        doc_open(doc, doc->medium == MEDIUM_MARKDOWN ? NODE_PARAGRAPH : NODE_TERMS, "diff-sides");
    sides->is_bare = true;
    each_side (side) {
        const Group *group = comparison->groups[side];
        const char *source = side_source(comparison, side, &doc->arena).ptr;
        const char *name = side == BEFORE ? "Before" : "After";
        size_t runs = group->runs.len;
        Str commit = provenance_get(&group->artifacts.at[0]->provenance, "commit");
        if (doc->medium == MEDIUM_TERMINAL) {
            doc_term(doc, NULL, str_of(side_name(side)));
            doc_say(doc, NULL, "%s (%zu run%s)", source, runs, plural((double)runs));
            continue;
        }
        if (doc->medium == MEDIUM_HTML)
            doc_term(doc, NULL, str_of(name));
        else
            doc_say(doc, NULL, "%s**%s:** ", side == AFTER ? ". " : "", name);
        doc_say(doc, NULL, "`%s`, %zu run%s%s%.*s", source, runs, plural((double)runs),
                commit.len ? " of commit " : "", STR_ARG(commit));
    }
    if (doc->medium == MEDIUM_MARKDOWN)
        doc_say(doc, NULL, ".");
    doc_close(doc, sides);
}

void describe_judging(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    Node *section = appendix_open(doc, "judging", NULL, "The verdict",
                                  "What the runs could detect, and the codes that scripts see");
    Node *list = doc_open(doc, NODE_LIST, "judging");
    if (is_confirmed(comparison))
        add_noise(doc, comparison);
    vec_each (reason, &comparison->reasons)
        doc_item(doc, NULL, "Reason code: `%.*s`", STR_ARG(reason->code));
    doc_close(doc, list);
    doc_close(doc, section);
}
