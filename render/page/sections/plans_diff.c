#include "page/sections/plans_diff.h"

#include <math.h>

#include "base/number.h"
#include "page/sections/diff.h"
#include "page/sections/plans.h"

enum { PLANS_COMPARED = 10, NODES_COMPARED = 100 };

static double rows_read(const PlanNode *node)
{
    return node->rows + fmax(0, node->rows_removed);
}

static double own_time(const PlanNode *node)
{
    return node->self_ms;
}

static double blocks(const PlanNode *node)
{
    return node->blocks_hit + node->blocks_read;
}

static double estimated_cost(const PlanNode *node)
{
    return node->loops >= 0 ? NAN : node->cost;
}

/* `pair` has NULL for the side that lacks the node. */
static void add_cells(Doc *doc, const PlanNode *const pair[SIDE_COUNT],
                      double (*figure)(const PlanNode *), Spelled (*spell)(double))
{
    each_side (side) {
        double value = pair[side] ? figure(pair[side]) : NAN;
        doc_add(doc, NODE_CELL, NULL, "%s", isnan(value) ? "" : spell(value).text);
    }
}

/* The verdict on the own time of the after side's node that &id= calls `id`. */
static Verdict verdict_on(const Comparison *comparison, Str id)
{
    vec_each (change, &comparison->subjects)
        if (change->kind == &plan_node_kind && str_equal(change->subjects[AFTER]->id, id))
            return change->verdict;
    return VERDICT_NO_CHANGE;
}

static void add_row(Doc *doc, const Plan *plan, size_t node, const PlanNode *const pair[SIDE_COUNT],
                    Verdict verdict)
{
    bool is_confirmed = verdict == VERDICT_REGRESSION || verdict == VERDICT_IMPROVEMENT;
    diff_row(doc, is_confirmed ? tone_of_verdict(verdict) : TONE_NEUTRAL, is_confirmed);
    add_node_cell(doc, plan, node);
    doc_add(doc, NODE_CELL, NULL, "%s",
            !pair[BEFORE]                   ? "new"
            : !pair[AFTER]                  ? "gone"
            : !is_confirmed                 ? ""
            : verdict == VERDICT_REGRESSION ? "slower"
                                            : "faster");
    add_cells(doc, pair, own_time, spell_ms);
    add_cells(doc, pair, estimated_cost, spell_number);
    add_cells(doc, pair, rows_read, spell_count);
    add_cells(doc, pair, blocks, spell_count);
}

static void describe_nodes(Doc *doc, const Comparison *comparison, const Plan *before,
                           const PlanSummary *summary)
{
    const PlanSummaries *plans = plans_of(doc, comparison->groups[AFTER]);
    const Plan *after = &summary->typical;
    static const DocColumn columns[] = {
        {.title = "Node", .is_long = true, .role = "", .head_role = "text"},
        DIFF_FINDING,
        DIFF_NUMBER("Own time before", 0),
        DIFF_NUMBER("after", 0),
        DIFF_NUMBER("Cost before", 0),
        DIFF_NUMBER("after", 0),
        DIFF_NUMBER("Rows read before", 1),
        DIFF_NUMBER("after", 1),
        DIFF_NUMBER("Blocks before", 2),
        DIFF_NUMBER("after", 2),
    };
    Node *table = diff_table(doc, "Nodes", columns, COUNT_OF(columns));
    bool *is_paired = mem_new(bool, before->nodes.len);
    size_t rows = 0;
    for (size_t i = 0; i < after->nodes.len; i++) {
        const PlanNode *pair[SIDE_COUNT] = {[AFTER] = &after->nodes.at[i]};
        for (size_t old = 0; old < before->nodes.len && !pair[BEFORE]; old++) {
            if (!is_paired[old] && str_equal(before->nodes.at[old].name, pair[AFTER]->name)) {
                is_paired[old] = true;
                pair[BEFORE] = &before->nodes.at[old];
            }
        }
        if (rows++ < NODES_COMPARED)
            add_row(doc, after, i, pair,
                    verdict_on(comparison, plan_node_id(plans, summary, i, &doc->arena)));
    }
    for (size_t old = 0; old < before->nodes.len; old++)
        if (!is_paired[old] && rows++ < NODES_COMPARED)
            add_row(doc, before, old,
                    (const PlanNode *[SIDE_COUNT]){[BEFORE] = &before->nodes.at[old]},
                    VERDICT_NO_CHANGE);
    diff_table_end(doc, table, rows - MIN(rows, NODES_COMPARED));
    free(is_paired);
}

static bool have_same_nodes(const Plan *a, const Plan *b)
{
    bool same = a->nodes.len == b->nodes.len;
    for (size_t i = 0; i < a->nodes.len && same; i++)
        same = str_equal(a->nodes.at[i].name, b->nodes.at[i].name) &&
               plan_parent(&a->nodes.at[i]) == plan_parent(&b->nodes.at[i]);
    return same;
}

static void describe_pair(Doc *doc, const Comparison *comparison, const PlanSummary *before,
                          const PlanSummary *after)
{
    doc_add(doc, NODE_PARAGRAPH, NULL, "%s",
            have_same_nodes(&before->typical, &after->typical) ? "The plan has the same nodes. "
                                                               : "The plan changed. ");
    if (before->typical.execution_ms >= 0 && after->typical.execution_ms >= 0)
        doc_say(doc, NULL, "The statement took %s before and %s after%s.",
                spell_ms(before->typical.execution_ms).text,
                spell_ms(after->typical.execution_ms).text,
                MIN(before->runs.len, after->runs.len) > 1
                    ? ", as medians of the runs"
                    : ". Times vary between runs, far more than rows and blocks do");
    if (doc->medium == MEDIUM_HTML) {
        describe_plan_flame(doc, &before->typical, "Before. ");
        describe_plan_flame(doc, &after->typical, "After. ");
    }
    describe_nodes(doc, comparison, &before->typical, after);
}

void describe_diff_plans(Page *page, const Comparison *comparison)
{
    Doc *doc = &page->doc;
    const PlanSummaries *olds = plans_of(doc, comparison->groups[BEFORE]);
    const PlanSummaries *news = plans_of(doc, comparison->groups[AFTER]);
    size_t pairs = 0;
    vec_each (after, news) {
        vec_each (before, olds) {
            if (!str_equal(before->key, after->key) || ++pairs > PLANS_COMPARED)
                continue;
            describe_plan_name(doc, news, after);
            describe_pair(doc, comparison, before, after);
        }
    }
    if (!diff_lacks(doc, pairs > 0, "plans of one statement") && pairs > PLANS_COMPARED)
        doc_add(doc, NODE_PARAGRAPH, "aside", "%zu more plans; `--json` compares all.",
                pairs - PLANS_COMPARED);
}

void plans_diff_section(Page *page, const Comparison *comparison)
{
    each_side (side)
        if (plans_of(&page->doc, comparison->groups[side])->len == 0)
            return;
    Node *section = doc_section(&page->doc, "plan-nodes", NULL, "Plans, node by node");
    section->gist = STR("Each step of the plans, before and after");
    describe_diff_plans(page, comparison);
    doc_close(&page->doc, section);
}
