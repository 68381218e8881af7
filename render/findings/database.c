/* Findings in statement statistics and query plans. */
#include "findings/database.h"

#include <math.h>

#include "findings/internal.h"

enum { MOST_STATEMENTS = 3, QUERY_COLUMNS = 70 };

static void say_n_plus_one(Doc *doc, const Topic *topic, bool is_headline)
{
    if (!doc_say(doc, topic, " runs {per-request} times for each request"))
        doc_say(doc, topic, " runs {calls} times, about once for each row of another statement");
    doc_say(doc, NULL, ": an N+1 candidate. ");
    if (!is_headline &&
        !doc_say(doc, topic,
                 "That takes {time-per-request} for each request in the database, besides the "
                 "round trips. "))
        doc_say(doc, topic, "In all, that takes {time} in the database, besides the round trips. ");
}

static void say_statement(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    const StatementSummary *statement = finding->subject;
    const QuerySummary *queries = facts_queries(story->facts, story->group);
    /* A draft's citations have their own summary, in the same order. */
    const QuerySummary *cited = facts_queries(doc->facts, story->group);
    Topic topic;
    bool is_citable = doc_statement(
        doc, "calls", &cited->statements.at[statement - queries->statements.at], &topic);
    doc_code_line(doc, statement->query, QUERY_COLUMNS);
    if (!is_citable) {
        doc_say(doc, NULL, " is among the costliest statements. ");
        return;
    }
    if (statement->n_plus_one) {
        say_n_plus_one(doc, &topic, is_headline);
        return;
    }
    if (!doc_say(doc, &topic, " takes {time}"))
        doc_say(doc, NULL, " is the most frequent statement");
    else
        doc_say(doc, NULL, " of the database’s %s{time}",
                caveats_have(&queries->caveats, CODE_PARTIAL_QUERY_LIST) ? "listed " : "");
    if (statement->median.calls == 1 ||
        !doc_say(doc, &topic, ", in {calls} calls of {per-call} each"))
        doc_say(doc, &topic, ", in {calls} call%s", plural(statement->median.calls));
    doc_say(doc, NULL, ". ");
    if (!is_headline)
        doc_say(doc, &topic, "That is {time-per-request} for each request. ");
}

/* The fraction of the time at stake that the database stands for. Without a load test to tie it to
 * a profile, neither is known to matter more. */
static double database_stake(const Story *story)
{
    double stake = story->budget.parts[BUDGET_DATABASE] / story->budget.mean;
    return isfinite(stake) ? stake : story->profiles[ROLE_WORK] ? 0.25 : 1;
}

/* The statement that reset the statistics is counted in them, but is none of the service's work. */
static bool resets_statistics(Str query)
{
    return str_has(query, "pg_stat_statements_reset") ||
           (str_starts(query, "TRUNCATE") && str_has(query, "performance_schema"));
}

static void find_statements(Story *story)
{
    const QuerySummary *queries = facts_queries(story->facts, story->group);
    size_t count = 0;
    vec_each (statement, &queries->statements) {
        double share = statement->median.total_ms / queries->all.median.total_ms;
        double saving = isfinite(share) ? share * database_stake(story) : 0;
        if (resets_statistics(statement->query) && queries->statements.len > 1)
            continue;
        bool matters = share >= 2 * SMALL_SHARE && saving >= SMALL_SHARE;
        if (count == MOST_STATEMENTS || !(statement->n_plus_one || count == 0 || matters))
            continue;
        Finding *finding =
            statement->n_plus_one
                ? add_finding(story, "n-plus-one", "N+1 queries", say_statement)
                : add_finding(story, "slow-statement", "A costly statement", say_statement);
        finding->experiment =
            statement->n_plus_one
                ? "Request one item and then many, and count its calls after each. If they grow "
                  "with the items, fetch all the keys in one statement."
                : "Run it under EXPLAIN ANALYZE with real values, and give the plan to flamecite.";
        finding->subject = statement;
        finding->share = share;
        finding->metric = STR("database time");
        /* Each call also costs a round trip, which the database does not count. */
        finding->saving = saving * (statement->n_plus_one ? 2 : 1);
        finding->stands_for_kind = count++ == 0 || statement->n_plus_one;
    }
}

static const PlanSummaries *plans_in(const Story *story)
{
    return facts_measurements(story->facts, story->group, &plan_kind)->own;
}

static Topic topic_of_node(Doc *doc, const PlanSummaries *plans, const PlanSummary *summary,
                           size_t place)
{
    Str name = summary->typical.nodes.at[place].name;
    Str id = plan_node_id(plans, summary, place, &doc->arena);
    return (Topic){.name = name,
                   .title = writable_part(name),
                   .options = arena_printf(&doc->arena, "&id=%s", id.ptr)};
}

/* MySQL gives a scan's filter a node of its own. */
static bool is_filtered_above(const Plan *plan, const uint8_t *flags, size_t place)
{
    size_t above = plan_parent(&plan->nodes.at[place]);
    return above != SIZE_MAX && flags[above] & FLAG_DISCARDS &&
           str_is(plan->nodes.at[above].name, "Filter");
}

static void say_node(Doc *doc, const PlanSummaries *plans, const PlanSummary *summary, size_t place)
{
    const Plan *plan = &summary->typical;
    const PlanNode *node = &plan->nodes.at[place];
    size_t above = plan_parent(node);
    Topic topic = topic_of_node(doc, plans, summary, place);
    Topic filter = topic_of_node(doc, plans, summary, above == SIZE_MAX ? place : above);
    uint8_t *flags = plan_flags(plan);
    doc_say(doc, &topic, "Its slowest node is {name}");
    doc_say(doc, &topic, ", with {self} of its own");
    if (node->loops >= 10)
        doc_say(doc, &topic, " over {loops} loops");
    if (flags[place] & FLAG_DISCARDS)
        doc_say(doc, &topic, "; it discards {rows-removed} rows to keep {rows}");
    else if (is_filtered_above(plan, flags, place))
        doc_say(doc, &filter, "; the filter above it discards {discarded} of its rows");
    else if (flags[place] & FLAG_SPILLS)
        doc_say(doc, NULL, "; it spills to disk");
    doc_say(doc, NULL, ". ");
    free(flags);
}

void say_plan_time(Doc *doc, const PlanSummaries *plans, const PlanSummary *summary)
{
    const Plan *plan = &summary->typical;
    Topic whole = {.options = arena_printf(&doc->arena, "&id=p%td", summary - plans->at + 1)};
    size_t slowest = plan_slowest_node(plan);
    if (!plan_was_run(plan))
        doc_say(doc, NULL, "The plan holds only estimates, so it cannot say where the time goes. ");
    else if (plan->planning_ms > plan->execution_ms)
        doc_say(doc, &whole, "The statement took {time} to run and {planning-time} to plan. ");
    else if (!doc_say(doc, &whole, "The statement took {time}. "))
        doc_say(doc, NULL, "The plan does not give the statement’s time. ");
    if (slowest != SIZE_MAX)
        say_node(doc, plans, summary, slowest);
}

static void say_plan(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)is_headline;
    const PlanSummaries *plans = plans_in(story);
    const PlanSummary *summary = finding->subject;
    if (plans->len > 1 && summary->typical.execution_ms >= 0) {
        doc_say(doc, NULL, "The slowest plan is that of ");
        doc_code_line(doc, summary->name, QUERY_COLUMNS);
        doc_say(doc, NULL, ". ");
    }
    say_plan_time(doc, plans, summary);
}

static void find_plan(Story *story)
{
    const PlanSummaries *plans = plans_in(story);
    if (!plans || plans->len == 0)
        return;
    const Plan *plan = &plans->at->typical;
    size_t slowest = plan_slowest_node(plan);
    uint8_t *flags = plan_flags(plan);
    unsigned flag = slowest == SIZE_MAX ? 0 : flags[slowest];
    if (slowest != SIZE_MAX && is_filtered_above(plan, flags, slowest))
        flag |= FLAG_DISCARDS;
    free(flags);
    if (slowest != SIZE_MAX &&
        plan->nodes.at[slowest].self_ms < 2 * SMALL_SHARE * plan_whole_ms(plan))
        flag = 0;
    Finding *finding = add_finding(story, "slow-plan", "A query plan", say_plan);
    if (flag & FLAG_DISCARDS) {
        finding->code = "discarding-scan";
        finding->title = "A scan that discards most rows";
        finding->experiment = "On a copy of the data, index the columns of its filter and run "
                              "EXPLAIN ANALYZE again.";
    } else if (flag & FLAG_SPILLS) {
        finding->experiment = "Raise work_mem for one session, and run EXPLAIN ANALYZE again.";
    } else if (flag & FLAG_MISESTIMATE) {
        finding->experiment = "The planner misjudged its rows. Run ANALYZE, and explain it again.";
    } else if (slowest == SIZE_MAX) {
        finding->is_remedy = true;
        finding->experiment = "Run EXPLAIN ANALYZE, with timing on.";
    }
    finding->subject = plans->at;
    finding->metric = STR("execution time");
    if (slowest != SIZE_MAX)
        finding->share = plan->nodes.at[slowest].self_ms / plan_whole_ms(plan);
    /* A plan is one call, so statistics of the whole run come before it. */
    finding->saving = SMALL_SHARE * database_stake(story);
    finding->stands_for_kind = true;
}

void find_in_database(Story *story)
{
    find_statements(story);
    find_plan(story);
}
