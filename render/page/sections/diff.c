#include "page/sections/diff.h"

#include "compare/profiles.h"
#include "doc/sides.h"
#include "page/html.h"

/* Columns of a name on a page, and in a pull request, which has little room. */
#define LONGEST_NAME 160
#define LONGEST_IN_MARKDOWN 90

Node *diff_table(Doc *doc, const char *label, const DocColumn *columns, size_t count)
{
    Node *table = doc_table(doc, "wide", columns, count);
    table->detail = str_of(label);
    return table;
}

void diff_table_end(Doc *doc, Node *table, size_t left_out)
{
    bool has_three_rows = table->first && table->first->next && table->first->next->next;
    if (!has_three_rows && !table->columns[0].is_long)
        table->role = "narrow";
    doc_close(doc, table);
    if (left_out == 0 || !table->first)
        return;
    Spelled count = spell_count((double)left_out);
    if (doc->medium == MEDIUM_TERMINAL)
        doc_add(doc, NODE_PARAGRAPH, NULL, "and %s more; --limit 0 lists all", count.text);
    else
        doc_add(doc, NODE_PARAGRAPH, "aside", "%s more %s not listed.", count.text,
                left_out == 1 ? "is" : "are");
}

void diff_row(Doc *doc, Tone tone, bool is_stressed)
{
    tone = doc->mutes_gains && tone == TONE_BETTER ? TONE_NEUTRAL : tone;
    Str role = arena_printf(&doc->arena, "%s%s", tone_class(tone), is_stressed ? " stressed" : "");
    Node *row = doc_open(doc, NODE_ROW, role.ptr);
    row->tone = tone;
    row->is_stressed = is_stressed;
}

void diff_code_cell(Doc *doc, Str code, bool is_function)
{
    bool is_markdown = doc->medium == MEDIUM_MARKDOWN;
    doc_open(doc, NODE_CELL, NULL);
    if (is_function && doc->medium != MEDIUM_TERMINAL) {
        Node *span = doc_open(doc, NODE_CODE, NULL);
        doc_name(doc, code, is_markdown ? LONGEST_IN_MARKDOWN : LONGEST_NAME);
        doc_close(doc, span);
    } else if (is_markdown) {
        doc_code_line(doc, code, LONGEST_IN_MARKDOWN);
    } else {
        doc_say(doc, NULL, "`%.*s`", STR_ARG(code));
    }
}

void diff_fact_cell(Doc *doc, const Topic *topic, Side side, const char *target, Spelled text)
{
    doc_open(doc, NODE_CELL, NULL);
    if (!target || strcmp(text.text, "0") == 0)
        doc_say(doc, NULL, "%s", text.text);
    else
        doc_say(doc, topic, "{%s%s|%s}", side == BEFORE ? "before:" : "", target, text.text);
}

void diff_change_cell(Doc *doc, double before, double after)
{
    doc_add(doc, NODE_CELL, NULL, "%s", spell_relative(before, after).text);
}

void diff_interval_cell(Doc *doc, Interval interval, Spelled low, Spelled high)
{
    doc_open(doc, NODE_CELL, NULL);
    if (!isnan(interval.low))
        doc_say(doc, NULL, "%s to %s", spell_signed(interval.low, low).text,
                spell_signed(interval.high, high).text);
}

Tone tone_of_change(Change change)
{
    if (!change_confirmed(change))
        return TONE_NEUTRAL;
    return change_is_growth(change) ? TONE_WORSE : TONE_BETTER;
}

Tone tone_of_verdict(Verdict verdict)
{
    if (verdict == VERDICT_REGRESSION)
        return TONE_WORSE;
    return verdict == VERDICT_IMPROVEMENT ? TONE_BETTER : TONE_NEUTRAL;
}

Spelled spell_cost_in_cell(const ProfileComparison *profiles, double cost)
{
    bool is_bare = profiles->basis != BASIS_SHARE && str_is(profiles->metric.unit, UNIT_SAMPLES);
    return is_bare ? spell_number(cost) : spell_on_basis(profiles, cost);
}

const char *change_word(Change change)
{
    return change == CHANGE_NONE ? "unconfirmed" : change_name(change);
}

void say_why_unconfirmed(Doc *doc, const Comparison *comparison, Interval interval, double change,
                         const char *otherwise)
{
    if (!(interval.low > 0 || interval.high < 0))
        return;
    double threshold = comparison->options.threshold;
    if (fabs(change) < threshold)
        doc_say(doc, NULL, ": under %s%%", spell_number(threshold * 100).text);
    else
        doc_say(doc, NULL, ": %s", otherwise);
}

const char *statement_basis(const Comparison *comparison)
{
    return comparison->queries.per_request ? "per request" : "per run";
}

bool diff_lacks(Doc *doc, bool present, const char *what)
{
    if (!present)
        doc_add(doc, NODE_PARAGRAPH, "aside", "The two sides have no %s to compare.", what);
    return !present;
}

void diff_basis_note(Page *page, const Comparison *comparison, Str note)
{
    const ProfileComparison *profiles = &comparison->profiles;
    Str rest = note;
    if (page->doc.medium == MEDIUM_MARKDOWN && profiles->divisor_note.len > 0 &&
        str_eat(&rest, profiles->divisor_note.ptr)) {
        size_t known = page->divisors.texts.len;
        each_side (side)
            names_intern(&page->divisors, profiles->divisors[side]);
        if (page->divisors.texts.len == known)
            note = str_trim(rest);
    }
    if (note.len > 0)
        doc_add(&page->doc, NODE_PARAGRAPH, "aside", "%.*s", STR_ARG(note));
}
