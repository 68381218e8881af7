#include "page/sections/source_diff.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "compare/line_changes.h"
#include "compare/profiles.h"
#include "doc/sides.h"
#include "page/sections/diff.h"
#include "text/source.h"

#define SHOWN_FUNCTIONS 3

/* A line is marked when it holds this much of the difference on all the function's lines. */
#define MARKED_SHARE 0.1

enum { CELL_BEFORE, CELL_AFTER, CELL_CHANGE, CELL_OLD_LINE, CELL_NEW_LINE, NUMBER_CELLS };

static const DocColumn columns[] = {{.title = "Before", .numeric = true},
                                    {.title = "After", .numeric = true},
                                    {.title = "Change", .numeric = true},
                                    {.title = "Was", .numeric = true, .role = "number quiet"},
                                    {.title = "Line", .numeric = true, .role = "number quiet"},
                                    {.title = "Code", .role = "code"}};

typedef struct {
    Spelled cells[NUMBER_CELLS];
    Str code;
    bool is_marked;
} Row;

typedef VEC(Row) Rows;

static double difference_of(const LineChange *line)
{
    return line->cost[AFTER] - line->cost[BEFORE];
}

static Spelled spell_cost(const ProfileComparison *profiles, double cost)
{
    return cost == 0 ? (Spelled){""} : spell_cost_in_cell(profiles, cost);
}

static Rows rows_of(Doc *doc, const ProfileComparison *profiles, const LineChanges *changes)
{
    Rows rows = {0};
    Buf code = {0};
    double moved = 0;
    size_t indent = SIZE_MAX;
    vec_each (line, &changes->lines) {
        moved += fabs(difference_of(line));
        indent = MIN(indent, indent_of(line->text));
    }
    vec_each (line, &changes->lines) {
        double difference = difference_of(line);
        Row row = {.is_marked = difference != 0 && fabs(difference) >= MARKED_SHARE * moved};
        each_side (side) {
            row.cells[CELL_BEFORE + side] = spell_cost(profiles, line->cost[side]);
            if (line->line[side])
                row.cells[CELL_OLD_LINE + side] = spell_decimal(line->line[side], 0);
        }
        if (difference != 0)
            row.cells[CELL_CHANGE] =
                spell_signed(difference, spell_cost(profiles, fabs(difference)));
        code.len = 0;
        buf_printf(&code, "%c ", !line->line[BEFORE] ? '+' : !line->line[AFTER] ? '-' : ' ');
        add_code_line(&code, line->text, indent);
        row.code = arena_copy(&doc->arena, buf_str(&code));
        vec_push(&rows, row);
    }
    vec_free(&code);
    return rows;
}

static void add_table(Doc *doc, const Rows *rows)
{
    Node *table = doc_table(doc, "annotated", columns, COUNT_OF(columns));
    vec_each (row, rows) {
        doc_open(doc, NODE_ROW, row->is_marked ? "hot-line" : NULL);
        for (size_t i = 0; i < NUMBER_CELLS; i++)
            doc_add(doc, NODE_CELL, NULL, "%s", row->cells[i].text);
        doc_open(doc, NODE_CELL, NULL);
        doc_leaf(doc, NODE_TEXT, row->code);
    }
    doc_close(doc, table);
}

static void add_text(Doc *doc, const Rows *rows)
{
    size_t widths[NUMBER_CELLS];
    Out text = {0};
    for (size_t i = 0; i < NUMBER_CELLS; i++) {
        widths[i] = strlen(columns[i].title);
        vec_each (row, rows)
            widths[i] = MAX(widths[i], utf8_width(str_of(row->cells[i].text)));
        out_text(&text, "%*s", (int)widths[i] + (i ? 2 : 0), columns[i].title);
    }
    out_text(&text, "\n");
    vec_each (row, rows) {
        for (size_t i = 0; i < NUMBER_CELLS; i++)
            out_text(&text, "%*s%s",
                     (int)(widths[i] - utf8_width(str_of(row->cells[i].text)) + (i ? 2 : 0)), "",
                     row->cells[i].text);
        out_text(&text, " %c %.*s\n", row->is_marked ? '>' : ' ',
                 STR_ARG(str_trim_right(row->code)));
    }
    doc_leaf(doc, NODE_CODE_BLOCK, buf_str(&text.buf))->detail = STR("text");
    vec_free(&text.buf);
}

static void describe_pairs(Doc *doc, const ProfileComparison *profiles, uint32_t function,
                           const LineChanges *changes)
{
    Side side = changes->excerpts[AFTER] ? AFTER : BEFORE;
    const Excerpt *excerpt = changes->excerpts[side];
    Node *note = doc_add(doc, NODE_PARAGRAPH, "source-note", "From ");
    describe_source_place(doc, &profiles->sides[side].view, function, excerpt->path,
                          excerpt->lines.len > 0 ? (uint32_t)excerpt->lines.at[0] : 0);
    doc_say(doc, NULL,
            ". Costs include calls, and are %.*s. Single lines are not tested against noise.",
            STR_ARG(profiles->basis_text));
    if (!changes->is_edited)
        doc_say(doc, NULL, " The code given for the two sides is the same.");
    const CostChange *total = &profiles->functions.at[profiles->row_of[function]].total;
    if (changes->unshown[BEFORE] + changes->unshown[AFTER] > 0.02 * (total->before + total->after))
        doc_say(doc, NULL, " On none of these lines: %s before, and %s after.",
                spell_on_basis(profiles, MAX(changes->unshown[BEFORE], 0)).text,
                spell_on_basis(profiles, MAX(changes->unshown[AFTER], 0)).text);
    doc_close(doc, note);
    Rows rows = rows_of(doc, profiles, changes);
    (doc->medium == MEDIUM_HTML ? add_table : add_text)(doc, &rows);
    vec_free(&rows);
}

bool describe_source_change(Page *page, const Comparison *comparison, uint32_t function)
{
    Doc *doc = &page->doc;
    const ProfileComparison *profiles = &comparison->profiles;
    LineChanges changes = line_changes(profiles, function);
    if (changes.lines.len > 0 && profiles->row_of[function] != NO_ID) {
        describe_pairs(doc, profiles, function, &changes);
    } else {
        each_side (side) {
            if (!changes.excerpts[side])
                continue;
            doc_close(doc, doc_add(doc, NODE_PARAGRAPH, "source-note",
                                   "**The %s side, as recorded:**", side_name(side)));
            describe_source(doc, &profiles->sides[side].view, function, SOURCE_BRIEF);
        }
    }
    vec_free(&changes.lines);
    return changes.excerpts[BEFORE] || changes.excerpts[AFTER];
}

/* A function that has source and whose change is confirmed. */
typedef struct {
    uint32_t function, row;
    double size;
    bool is_edited;
} Changed;

/* An edited function comes before its callers, which only pass its change on. */
static int compare_changed(const void *first, const void *second)
{
    const Changed *a = first, *b = second;
    if (a->is_edited != b->is_edited)
        return ORDER(b->is_edited, a->is_edited);
    return a->size != b->size ? ORDER(b->size, a->size) : ORDER(a->row, b->row);
}

void source_diff_section(Page *page, const Comparison *comparison)
{
    const ProfileComparison *profiles = &comparison->profiles;
    const Stacks *stacks = &page->evidence->stacks;
    VEC(Changed) changed = {0};
    for (uint32_t row = 0; profiles->present && row < profiles->functions.len; row++) {
        const FunctionChange *change = &profiles->functions.at[row];
        if ((change->self.change == CHANGE_NONE && change->total.change == CHANGE_NONE) ||
            !(stacks->functions.at[change->function].flags & FUNCTION_IN_SOURCE))
            continue;
        LineChanges lines = line_changes(profiles, change->function);
        double size = fmax(fabs(change->total.after - change->total.before),
                           fabs(change->self.after - change->self.before));
        /* Unedited lines say nothing of a change that is on none of them. */
        bool is_elsewhere = lines.lines.len > 0 && !lines.is_edited &&
                            fabs(lines.unshown[AFTER] - lines.unshown[BEFORE]) > size / 2;
        if ((lines.excerpts[BEFORE] || lines.excerpts[AFTER]) && !is_elsewhere)
            vec_push(&changed, (Changed){change->function, row, size, lines.is_edited});
        vec_free(&lines.lines);
    }
    vec_sort(&changed, compare_changed);
    if (changed.len == 0)
        return;
    Node *section = doc_section(&page->doc, "lines", NULL, "Lines");
    section->gist = STR("The source of the functions that changed");
    for (size_t i = 0; i < MIN(changed.len, SHOWN_FUNCTIONS); i++) {
        doc_close(&page->doc,
                  doc_add(&page->doc,
                          page->doc.medium == MEDIUM_TERMINAL ? NODE_PARAGRAPH : NODE_HEADING, NULL,
                          "In `%.*s`", STR_ARG(function_name(stacks, changed.at[i].function))));
        describe_source_change(page, comparison, changed.at[i].function);
    }
    doc_close(&page->doc, section);
    vec_free(&changed);
}
