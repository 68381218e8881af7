#include "measure/plans.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/words.h"
#include "decode/sql_shape.h"

/* Dropping fewer rows than this costs too little to mention. */
#define NOTABLE_ROWS 1000

#define NOTABLE_MISESTIMATE 100

typedef struct {
    PlanSummaries plans;
    Names shapes, signs;
    Ids plan_of_sign;
    Buf text, scratch;
    Arena *arena;
} Sorting;

static Str shape_of_sql(Sorting *sorting, const Artifact *artifact, Str sql)
{
    sql_fingerprint(sql, sql_dialect(artifact->format), &sorting->scratch);
    return buf_str(&sorting->scratch);
}

static uint32_t shape_of(Sorting *sorting, const Artifact *artifact, const Plan *plan)
{
    sorting->text.len = 0;
    vec_each (node, &plan->nodes)
        buf_printf(&sorting->text, "%zu %.*s\n%.*s\n", plan_parent(node), STR_ARG(node->name),
                   STR_ARG(shape_of_sql(sorting, artifact, node->condition)));
    return names_intern(&sorting->shapes, buf_str(&sorting->text));
}

/* The place in `plan_of_sign` of a text that a plan is known by. It holds NO_ID until it is set. */
static uint32_t sign_number(Sorting *sorting, Str sign)
{
    uint32_t id = names_intern(&sorting->signs, sign);
    if (id == sorting->plan_of_sign.len)
        vec_push(&sorting->plan_of_sign, NO_ID);
    return id;
}

static void add_run(Sorting *sorting, Artifact *artifact, size_t place)
{
    const Plan *plan = &artifact->plans.at[place];
    PlanRun run = {artifact, plan, shape_of(sorting, artifact, plan)};
    Str name = str_basename(artifact->path), key;
    if (plan->query.len > 0) {
        name = plan->query;
        key = arena_copy(sorting->arena, shape_of_sql(sorting, artifact, name));
    } else if (artifact->plans.len > 1) {
        key = name = arena_printf(sorting->arena, "%.*s, plan %zu", STR_ARG(name), place + 1);
    } else {
        key = name;
    }
    uint32_t by_key = sign_number(sorting, key), by_shape = by_key;
    if (plan->query.len == 0)
        by_shape = sign_number(sorting, arena_printf(sorting->arena, "/%u", run.shape));
    uint32_t *known = sorting->plan_of_sign.at;
    uint32_t summary = known[by_key] != NO_ID ? known[by_key] : known[by_shape];
    if (summary == NO_ID) {
        summary = (uint32_t)sorting->plans.len;
        vec_push(&sorting->plans, (PlanSummary){.name = name, .key = key});
    }
    known[by_key] = known[by_shape] = summary;
    vec_push(&sorting->plans.at[summary].runs, run);
}

/* Runs that were not timed come first. */
static int by_time(const void *context, uint32_t a, uint32_t b)
{
    const PlanRun *runs = context;
    return ORDER(fmax(-1, runs[a].plan->execution_ms), fmax(-1, runs[b].plan->execution_ms));
}

/* Replaces the numbers of `record` with their medians in `records`, which are like it. */
static void take_medians(void *record, const Schema *schema, const void **records, size_t count)
{
    Numbers values = {0};
    each_member (member, schema) {
        values.len = 0;
        for (size_t i = 0; i < count && member->type == MEMBER_NUMBER; i++)
            if (!isnan(MEMBER_AT(double, records[i], member)))
                vec_push(&values, MEMBER_AT(double, records[i], member));
        if (values.len > 0)
            MEMBER_AT(double, record, member) = median_of(values.at, values.len);
    }
    vec_free(&values);
}

static void find_typical(PlanSummary *summary)
{
    size_t count = summary->runs.len, untimed = 0;
    const void **records = mem_new(const void *, count);
    for (size_t i = 0; i < count; i++) {
        records[i] = summary->runs.at[i].plan;
        untimed += !(summary->runs.at[i].plan->execution_ms >= 0);
    }
    uint32_t *order = order_by(count, by_time, summary->runs.at);
    const PlanRun *median = &summary->runs.at[order[untimed == count ? 0 : (untimed + count) / 2]];
    free(order);
    summary->shape = median->shape;
    summary->typical = plan_unknown();
    summary->typical.query = median->plan->query;
    take_medians(&summary->typical, &plan_schema, records, count);
    for (size_t i = 0; i < median->plan->nodes.len; i++) {
        size_t like = 0;
        vec_each (run, &summary->runs)
            if (run->shape == median->shape && i < run->plan->nodes.len)
                records[like++] = &run->plan->nodes.at[i];
        vec_push(&summary->typical.nodes, median->plan->nodes.at[i]);
        take_medians(vec_last(&summary->typical.nodes), &plan_node_schema, records, like);
        summary->unlike = count - like;
    }
    free((void *)records);
}

static int by_typical_time(const void *context, uint32_t a, uint32_t b)
{
    const PlanSummary *plans = context;
    return ORDER(fmax(-1, plans[b].typical.execution_ms), fmax(-1, plans[a].typical.execution_ms));
}

PlanSummaries plans_summarise(const Group *group, Arena *arena)
{
    Sorting sorting = {.arena = arena};
    vec_each (artifact, &group->artifacts)
        for (size_t i = 0; i < (*artifact)->plans.len; i++)
            add_run(&sorting, *artifact, i);
    vec_each (summary, &sorting.plans) {
        find_typical(summary);
        /* A lone plan is that of the other side's lone plan, whatever their files are called. */
        if (sorting.plans.len == 1 && summary->typical.query.len == 0)
            summary->key = STR("");
    }
    sort_items(sorting.plans.at, sorting.plans.len, sizeof(PlanSummary), by_typical_time,
               sorting.plans.at);
    names_free(&sorting.shapes);
    names_free(&sorting.signs);
    vec_free(&sorting.plan_of_sign);
    vec_free(&sorting.text);
    vec_free(&sorting.scratch);
    return sorting.plans;
}

void plan_summaries_free(PlanSummaries *plans)
{
    vec_each (summary, plans) {
        vec_free(&summary->runs);
        vec_free(&summary->typical.nodes);
    }
    vec_free(plans);
}

double plan_whole_ms(const Plan *plan)
{
    double sum = 0;
    vec_each (node, &plan->nodes)
        sum += fmax(0, node->self_ms);
    return plan_is_timed(plan) ? fmax(plan->execution_ms, sum) : plan->execution_ms;
}

size_t plan_slowest_node(const Plan *plan)
{
    size_t slowest = SIZE_MAX;
    for (size_t i = 0; i < plan->nodes.len; i++)
        if (plan->nodes.at[i].self_ms > (slowest == SIZE_MAX ? 0 : plan->nodes.at[slowest].self_ms))
            slowest = i;
    return slowest;
}

double node_discarded_share(const PlanNode *node)
{
    return node->rows_removed / (node->rows_removed + node->rows);
}

/* Actual rows over estimated ones, counting at least one of each for every loop. */
static double node_estimate_ratio(const PlanNode *node)
{
    if (!(node->loops > 0) || isnan(node->estimated_rows) || isnan(node->rows))
        return NAN;
    return fmax(node->rows, node->loops) / fmax(node->estimated_rows, node->loops);
}

/* An estimate is of all the rows that a node could give, and some nodes stop asking before that. */
static bool may_stop_child(const PlanNode *node, bool may_be_stopped)
{
    if (words_match("^Limit|^Merge | Semi |semijoin| Anti |antijoin", node->name) ||
        (str_has(node->name, "Join") && node->rows == 0))
        return true;
    return may_be_stopped && !words_match("^Sort|^HashAggregate|^Aggregate|Hash$", node->name);
}

uint8_t *plan_flags(const Plan *plan)
{
    uint8_t *flags = mem_new(uint8_t, plan->nodes.len);
    bool *may_be_stopped = mem_new(bool, plan->nodes.len);
    for (size_t i = 0; i < plan->nodes.len; i++) {
        const PlanNode *node = &plan->nodes.at[i];
        size_t parent = plan_parent(node);
        may_be_stopped[i] =
            node->role.len > 0 || str_starts(node->name, "Select #") ||
            (parent != SIZE_MAX && may_stop_child(&plan->nodes.at[parent], may_be_stopped[parent]));
        double ratio = node_estimate_ratio(node);
        if (node->rows_removed >= NOTABLE_ROWS && node_discarded_share(node) > 0.5)
            flags[i] |= FLAG_DISCARDS;
        bool never_counts_rows = words_start("BitmapAnd|BitmapOr", node->name);
        if (ratio >= NOTABLE_MISESTIMATE ||
            (ratio <= 1.0 / NOTABLE_MISESTIMATE && !may_be_stopped[i] && !never_counts_rows))
            flags[i] |= FLAG_MISESTIMATE;
        if (node->spills)
            flags[i] |= FLAG_SPILLS;
    }
    free(may_be_stopped);
    return flags;
}
