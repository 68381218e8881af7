#include "page/sections/profile_diff.h"

#include "base/number.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "compare/own_changes.h"
#include "compare/profiles.h"
#include "doc/sides.h"
#include "measure/code_kinds.h"
#include "page/sections/diff.h"
#include "page/sections/diff_flame.h"

/* Functions whose total changed although their self cost did not: mostly the callers of those
 * listed above them, so a few are enough. */
#define CALLER_ROWS 3

/* Own functions that head the table, for the change in them and what they call. */
#define OWN_ROWS 5

/* Changed functions that get a sandwich. */
#define SANDWICHES 3

/* How much of a renamed function's old name its row shows. */
#define OLD_NAME_BYTES 24

static void describe_totals(Doc *doc, const ProfileComparison *profiles)
{
    const DocColumn columns[] = {
        DIFF_NAMES("Side"),
        DIFF_NUMBER("Runs", 0),
        DIFF_NUMBER("Raw total", 0),
        DIFF_NUMBER("Samples", 0),
        DIFF_NUMBER("Duration", 0),
        DIFF_NUMBER("Idle", 1),
        DIFF_NUMBER(costs_are_scaled(profiles) ? "Scaled run" : "On the basis", 0),
    };
    Node *table = diff_table(doc, "Raw totals", columns, COUNT_OF(columns));
    each_side (side) {
        const View *view = &profiles->sides[side].view;
        double seconds = 0;
        vec_each (run, &profiles->sides[side].runs)
            seconds += run->duration_s;
        double samples = view->metric.counted ? (double)view->whole.count : NAN;
        double whole = side == BEFORE ? profiles->whole.before : profiles->whole.after;
        doc_row(doc, NULL, "%s | %zu | %s | %s | %s | %s | %s", side_name(side),
                profiles->sides[side].runs.len,
                spell_weight(&view->metric, (double)view->whole.weight).text,
                view->metric.instrumented ? "" : spell_count(samples).text,
                view->metric.instrumented ? "" : spell_ms(seconds * 1000).text,
                view->idle.weight ? spell_share(view_idle_share(view)).text : "",
                spell_on_basis(profiles, whole).text)
            ->role = "neutral";
    }
    diff_table_end(doc, table, 0);
}

/* A cost of each side, linked to the fact as it was recorded. */
static void add_costs(Doc *doc, const ProfileComparison *profiles, const Str names[SIDE_COUNT],
                      const char *target, const CostChange *cost)
{
    bool is_scaled = profiles->basis != BASIS_SHARE && profiles->basis != BASIS_REQUEST;
    if (profiles->basis == BASIS_REQUEST)
        target = arena_printf(&doc->arena, "%s&per=request", target).ptr;
    each_side (side) {
        Spelled text = spell_cost_in_cell(profiles, side == BEFORE ? cost->before : cost->after);
        Topic topic = {.title = names[side]};
        if (is_scaled)
            topic.remark = arena_printf(&doc->arena, "The comparison shows this as %s: %.*s.",
                                        text.text, STR_ARG(profiles->basis_text));
        diff_fact_cell(doc, &topic, side, target, text);
    }
}

/* Why an interval that excludes zero confirms nothing, and what the function was before. */
static void add_note(Doc *doc, const ProfileComparison *profiles, const FunctionChange *change)
{
    const Stacks *stacks = profiles->sides[AFTER].view.stacks;
    const char *succession = function_succession(profiles, change->function);
    Spelled doubt = spell_doubt(profiles, change->doubt);
    if (!*succession) {
        doc_add(doc, NODE_CELL, NULL, "%s", doubt.text);
        return;
    }
    uint32_t was = profiles->matching.was[change->function];
    Str from = strcmp(succession, "moved") == 0 ? str_basename(function_file(stacks, was))
                                                : function_name(stacks, was);
    Str head = utf8_head(from, OLD_NAME_BYTES);
    doc_add(doc, NODE_CELL, NULL, "%s%s%s from %.*s%s", doubt.text, *doubt.text ? "; " : "",
            succession, STR_ARG(head), head.len < from.len ? "…" : "");
}

static void add_row(Doc *doc, const ProfileComparison *profiles, const FunctionChange *change)
{
    const Stacks *stacks = profiles->sides[AFTER].view.stacks;
    const CostChange *self = &change->self, *total = &change->total;
    bool by_total = !change_confirmed(self->change) && change_confirmed(total->change);
    Change shown = by_total ? total->change : self->change;
    double difference = self->after - self->before;
    Str file = function_file(stacks, change->function);
    Str name = arena_printf(
        &doc->arena, "%.*s%s", STR_ARG(function_name(stacks, change->function)),
        profiles->matching.grouped[change->function] ? " and other moved anonymous functions" : "");
    diff_row(doc, tone_of_change(shown), change_confirmed(self->change));
    diff_code_cell(doc, name, true);
    if (doc->medium != MEDIUM_TERMINAL && file.len > 0 &&
        str_find(name, str_basename(file)) == STR_NOWHERE)
        doc_place(doc, str_basename(file))->tooltip = file;
    doc_add(doc, NODE_CELL, NULL, "%s%s", by_total ? "total " : "", change_word(shown));
    uint32_t was = profiles->matching.was[change->function];
    Str names[SIDE_COUNT] = {was == NO_ID ? name : function_name(stacks, was), name};
    add_costs(doc, profiles, names, "self", self);
    doc_add(doc, NODE_CELL, NULL, "%s",
            spell_signed(difference, spell_cost_in_cell(profiles, fabs(difference))).text);
    diff_change_cell(doc, self->before, self->after);
    diff_interval_cell(doc, self->interval, spell_cost_in_cell(profiles, fabs(self->interval.low)),
                       spell_cost_in_cell(profiles, fabs(self->interval.high)));
    add_note(doc, profiles, change);
    add_costs(doc, profiles, names, "total", total);
    diff_change_cell(doc, total->before, total->after);
}

/* How much of a total changed: 1 for code that came or went, little for `main`. */
static double turnover(const CostChange *cost)
{
    return fabs(cost->after - cost->before) / fmax(fabs(cost->before), fabs(cost->after));
}

static int by_turnover(const void *context, uint32_t a, uint32_t b)
{
    const FunctionChange *functions = context;
    return ORDER(turnover(&functions[b].total), turnover(&functions[a].total));
}

static bool is_leader(const Ids *rows, size_t count, uint32_t row)
{
    for (size_t i = 0; i < count; i++)
        if (rows->at[i] == row)
            return true;
    return false;
}

/* Fills `rows` with places in `functions`: the own functions that the changes belong to, those
 * whose self cost changed, a few more whose total did, then the largest unconfirmed differences. */
static void choose_rows(const Page *page, const ProfileComparison *profiles, Ids *rows)
{
    const FunctionChange *functions = profiles->functions.at;
    RowLimit limit = page->limit;
    Ids callers = {0}, others = {0};
    size_t most_others = profiles->tested ? limit.others : MAX(limit.others, limit.confirmed);
    LeadingChange leading = leading_change(profiles, ANY_WAY);
    if (leading.function && !leading.with_callees && limit.confirmed > 0)
        vec_push(rows, profiles->row_of[leading.function->function]);
    vec_each (own, &profiles->own_changes)
        if (rows->len < MIN(OWN_ROWS, limit.confirmed) &&
            (leading.with_callees || !change_confirmed(functions[own->row].self.change)))
            vec_push(rows, own->row);
    size_t leaders = rows->len;
    for (uint32_t row = 0; row < profiles->functions.len; row++) {
        if (is_leader(rows, leaders, row))
            continue;
        if (change_confirmed(functions[row].self.change)) {
            if (rows->len < limit.confirmed)
                vec_push(rows, row);
        } else if (change_confirmed(functions[row].total.change)) {
            vec_push(&callers, row);
        } else if (others.len < most_others) {
            vec_push(&others, row);
        }
    }
    sort_ids(callers.at, callers.len, by_turnover, functions);
    /* Markdown has no flamegraph to show which own code the change lies under, so it lists that. */
    bool lists_own = page->doc.medium == MEDIUM_MARKDOWN;
    for (size_t i = 0; i < callers.len && rows->len < limit.confirmed; i++)
        if (i < CALLER_ROWS || limit.others == SIZE_MAX ||
            (lists_own && page->kinds[functions[callers.at[i]].function] == CODE_OWN))
            vec_push(rows, callers.at[i]);
    for (size_t i = 0; i < others.len && rows->len < limit.confirmed; i++)
        vec_push(rows, others.at[i]);
    vec_free(&callers);
    vec_free(&others);
}

static void describe_changes(Page *page, const ProfileComparison *profiles)
{
    /* Markdown has no flamegraph to show the totals. */
    int totals = page->doc.medium == MEDIUM_MARKDOWN ? 0 : 3;
    bool scaled = costs_are_scaled(profiles);
    const DocColumn columns[] = {
        DIFF_CODE("Function"),
        DIFF_FINDING,
        DIFF_NUMBER("Self before", 0),
        DIFF_NUMBER(scaled ? "After, scaled" : "Self after", 0),
        DIFF_NUMBER("Difference", 2),
        DIFF_NUMBER("Change", 0),
        DIFF_NUMBER("95% interval", 1),
        {.title = "Note",
         .is_optional = true,
         .dispensable = 1,
         .role = "each-run dispensable",
         .head_role = "text dispensable"},
        DIFF_NUMBER("Total before", totals),
        DIFF_NUMBER(scaled ? "Total after, scaled" : "Total after", totals),
        DIFF_NUMBER("Total change", 0),
    };
    Doc *doc = &page->doc;
    Ids rows = {0};
    choose_rows(page, profiles, &rows);
    if (rows.len == 0)
        doc_add(doc, NODE_PARAGRAPH, NULL, "There is no confirmed change.");
    Node *table = diff_table(doc, "Changed functions", columns, COUNT_OF(columns));
    vec_each (row, &rows)
        add_row(doc, profiles, &profiles->functions.at[*row]);
    diff_table_end(doc, table, profiles->functions.len - rows.len);
    vec_free(&rows);
}

void describe_diff_functions(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    const ProfileComparison *profiles = &comparison->profiles;
    if (diff_lacks(doc, profiles->present, "like profiles"))
        return;
    Str filters = comparison_filters(comparison);
    if (doc->medium == MEDIUM_TERMINAL) {
        /* A terminal ends with the table that matters, as its last lines stay in sight. */
        doc_add(doc, NODE_PARAGRAPH, NULL, "%.*s", STR_ARG(profiles->basis_note));
        if (filters.len > 0)
            doc_add(doc, NODE_PARAGRAPH, NULL, "Filtered by %.*s", STR_ARG(filters));
        describe_totals(doc, profiles);
        describe_changes(page, profiles);
        return;
    }
    doc_add(doc, NODE_PARAGRAPH, NULL, "Figures are **%.*s**%s%.*s.", STR_ARG(profiles->basis_text),
            filters.len ? ", filtered by " : "", STR_ARG(filters));
    describe_changes(page, profiles);
    describe_totals(doc, profiles);
    diff_basis_note(page, comparison, profiles->basis_note);
}

static void describe_sandwich(Page *page, const Comparison *comparison, uint32_t function)
{
    doc_add(&page->doc, NODE_HEADING, NULL, "Around `%.*s`",
            STR_ARG(function_name(&page->evidence->stacks, function)));
    describe_diff_sandwich(page, comparison, function);
}

static void describe_sandwiches(Page *page, const Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    const FunctionChange *leader = leading_change(profiles, ANY_WAY).function;
    size_t shown = leader != NULL;
    if (leader)
        describe_sandwich(page, comparison, leader->function);
    vec_each (change, &profiles->functions) {
        if (change == leader)
            continue;
        if (change->self.change == CHANGE_NONE || shown++ == SANDWICHES)
            break;
        describe_sandwich(page, comparison, change->function);
    }
}

void profile_diff_sections(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    if (!comparison->profiles.present)
        return;
    Node *section = doc_section(doc, "flamegraph", NULL, "What changed");
    describe_diff_flame(page, comparison, true);
    doc_close(doc, section);
    section = doc_section(doc, "functions", NULL, "Functions");
    section->detail = comparison->profiles.basis_text;
    section->gist = STR("Each function’s cost, before and after");
    describe_diff_functions(page, comparison);
    if (doc->medium == MEDIUM_HTML)
        describe_sandwiches(page, comparison);
    doc_close(doc, section);
}
