#include "formats/profile/callgraph/estimate.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/sort.h"
#include "formats/profile/callgraph/cycle.h"

/* Holds cost that a total includes but no function of the file has as its own. Callgrind leaves
 * out a program's last instructions, and cProfile all but one of the functions that share a name
 * and a line, as those made by `eval` do. */
#define UNLISTED_NAME "[unlisted]"

/* The share of the whole that may be unlisted. Totals that claim more are taken to be wrong. */
#define MOST_UNLISTED 0.001

/* Some cost, and where it is or goes: a stack, a site or a route. */
typedef struct {
    uint32_t id;
    int64_t cost;
} Part;

typedef VEC(Part) Parts;

typedef struct {
    Builder *builder;
    const CallGraph *graph;
    GraphShape shape;
    Router router;
    size_t column;   /* of the graph's metrics */
    uint32_t metric; /* the builder's */
    int64_t finest;  /* no cost is shared out in smaller parts */
    Parts *arrivals; /* by routine: the stacks that call it */
    Parts *exits;    /* by routine: the stacks under which it spends, once past its cycle */
    Routes routes;
    int64_t *unlisted; /* by routine */
    int64_t allowance; /* how much more may be unlisted */
    uint32_t gap;
    int64_t worst_error; /* the most by which a total differs from the stated one */
    uint32_t worst_routine;
} Estimate;

typedef void (*Deliver)(Estimate *estimate, uint32_t stack, uint32_t target, int64_t cost);

static int by_cost(const void *first, const void *second)
{
    const Part *a = first, *b = second;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : ORDER(a->id, b->id);
}

/* Shares the cost of `stacks` among `targets`, which cost as much. Large parts go in proportion.
 * The rest goes whole to whatever has room, which keeps every sum and bounds the stacks. */
static void share(Estimate *estimate, Parts *stacks, Parts *targets, Deliver deliver)
{
    vec_sort(stacks, by_cost);
    vec_sort(targets, by_cost);
    double all = 0;
    vec_each (target, targets)
        all += (double)target->cost;
    double *fractions = mem_new(double, targets->len);
    for (size_t i = 0; i < targets->len; i++)
        fractions[i] = (double)targets->at[i].cost / all;
    vec_each (stack, stacks) {
        double cost = (double)stack->cost;
        for (size_t i = 0; i < targets->len && cost * fractions[i] >= (double)estimate->finest;
             i++) {
            Part *target = &targets->at[i];
            int64_t part = MIN(stack->cost, target->cost);
            if (cost * fractions[i] < (double)part)
                part = (int64_t)(cost * fractions[i]);
            stack->cost -= part;
            target->cost -= part;
            if (part > 0)
                deliver(estimate, stack->id, target->id, part);
        }
    }
    free(fractions);
    for (size_t from = 0, to = 0; from < stacks->len && to < targets->len;) {
        Part *stack = &stacks->at[from], *target = &targets->at[to];
        int64_t part = MIN(stack->cost, target->cost);
        if (part > 0)
            deliver(estimate, stack->id, target->id, part);
        from += (stack->cost -= part) == 0;
        to += (target->cost -= part) == 0;
    }
    vec_free(stacks);
    vec_free(targets);
}

/* The numbers past those of the sites stand for each routine's unlisted cost. */
static void deliver_to_site(Estimate *estimate, uint32_t stack, uint32_t id, int64_t cost)
{
    Builder *builder = estimate->builder;
    const CallGraph *graph = estimate->graph;
    Site site = {.callee = NO_ID};
    if (id < graph->sites.len) {
        site = graph->sites.at[id];
    } else {
        stack = builder_child(builder, stack, graph->routines.at[id - graph->sites.len].frame);
        site.frame = builder_frame(
            builder, (FrameInfo){.name = STR(UNLISTED_NAME), .flags = FUNCTION_RUNTIME});
    }
    stack = builder_child(builder, stack, site.frame);
    if (site.callee == NO_ID)
        builder_add(builder, estimate->metric,
                    (Sample){.stack = stack, .time = NO_TIME, .weight = cost});
    else if (!builder->failed)
        vec_push(&estimate->arrivals[site.callee], (Part){stack, cost});
}

static void deliver_to_route(Estimate *estimate, uint32_t stack, uint32_t id, int64_t cost)
{
    Builder *builder = estimate->builder;
    const CallGraph *graph = estimate->graph;
    const Ids *routines = &estimate->routes.at[id].routines;
    for (size_t i = 0; i + 1 < routines->len && !builder->failed; i++) {
        uint32_t call = cycle_call(&estimate->router, routines->at[i], routines->at[i + 1]);
        if (call != NO_ID) {
            stack = builder_child(builder, stack, graph->sites.at[call].frame);
            continue;
        }
        if (estimate->gap == NO_ID)
            estimate->gap = builder_frame(
                builder, (FrameInfo){.name = STR(GAP_NAME), .flags = FUNCTION_RUNTIME});
        stack = builder_child(builder, stack, graph->routines.at[routines->at[i]].frame);
        stack = builder_child(builder, stack, estimate->gap);
    }
    vec_push(&estimate->exits[*vec_last(routines)], (Part){stack, cost});
}

static int64_t stated_total(const Estimate *estimate, uint32_t routine)
{
    return graph_totals(estimate->graph, routine)[estimate->column];
}

/* The member of a component at which cost that has no caller enters it. */
static uint32_t root_of(const Estimate *estimate, uint32_t component)
{
    const Routine *routines = estimate->graph->routines.at;
    uint32_t best = NO_ID;
    lists_each (routine, &estimate->shape.members, component)
        if (best == NO_ID || routines[*routine].is_root > routines[best].is_root ||
            (routines[*routine].is_root == routines[best].is_root &&
             stated_total(estimate, *routine) > stated_total(estimate, best)))
            best = *routine;
    return best;
}

/* Makes what enters a component equal to what leaves it, which is known, since callees come first.
 * Calls that claim more are cut down, and the cost that no call claims starts a stack. */
static void balance(Estimate *estimate, uint32_t component)
{
    const GraphShape *shape = &estimate->shape;
    const Site *sites = estimate->graph->sites.at;
    int64_t *costs = estimate->router.costs, whole = 0;
    Flow *flows = estimate->router.flows;
    double claimed = 0;
    lists_each (routine, &shape->members, component) {
        flows[*routine] = (Flow){0};
        estimate->unlisted[*routine] = 0;
        lists_each (id, &shape->spends, *routine)
            flows[*routine].leaving += is_within_cycle(shape, &sites[*id]) ? 0 : costs[*id];
        lists_each (id, &shape->callers, *routine)
            claimed += is_within_cycle(shape, &sites[*id]) ? 0 : (double)costs[*id];
        whole += flows[*routine].leaving;
    }
    uint32_t root = root_of(estimate, component);
    double stated_at_root =
        estimate->graph->routines.at[root].is_root ? (double)stated_total(estimate, root) : 0;
    double unlisted = MAX(claimed, stated_at_root) - (double)whole;
    if (unlisted > 0 && unlisted <= (double)estimate->allowance) {
        estimate->unlisted[root] = (int64_t)unlisted;
        estimate->allowance -= estimate->unlisted[root];
        flows[root].leaving += estimate->unlisted[root];
        whole += estimate->unlisted[root];
    }
    int64_t left = whole;
    lists_each (routine, &shape->members, component) {
        lists_each (id, &shape->callers, *routine) {
            if (is_within_cycle(shape, &sites[*id]))
                continue;
            if (claimed > (double)whole)
                round_to_i64(ceil((double)costs[*id] * ((double)whole / claimed)), &costs[*id]);
            costs[*id] = MIN(costs[*id], left);
            left -= costs[*id];
            flows[*routine].entering += costs[*id];
        }
    }
    if (left > 0) {
        flows[root].entering += left;
        vec_push(&estimate->arrivals[root], (Part){TRIE_ROOT, left});
    }
    lists_each (routine, &shape->members, component) {
        Flow *flow = &flows[*routine];
        int64_t stated = stated_total(estimate, *routine);
        flow->total = MAX(MIN(stated, whole), MAX(flow->entering, flow->leaving));
        if (stated > 0 && llabs(flow->total - stated) > estimate->worst_error) {
            estimate->worst_error = llabs(flow->total - stated);
            estimate->worst_routine = *routine;
        }
    }
}

static int by_entry(const void *context, uint32_t a, uint32_t b)
{
    const Route *routes = context;
    return ORDER(routes[a].routines.at[0], routes[b].routines.at[0]);
}

/* Takes the stacks that arrive at a cycle along its routes. */
static void cross_cycle(Estimate *estimate)
{
    const Routes *routes = &estimate->routes;
    uint32_t *order = order_by(routes->len, by_entry, routes->at);
    Parts targets = {0};
    for (size_t i = 0; i < routes->len; i++) {
        const Route *route = &routes->at[order[i]];
        vec_push(&targets, (Part){order[i], route->cost});
        if (i + 1 == routes->len || by_entry(routes->at, order[i], order[i + 1]) != 0)
            share(estimate, &estimate->arrivals[route->routines.at[0]], &targets, deliver_to_route);
    }
    free(order);
}

/* Passes on what has arrived at a component, all of whose callers have had their turn. */
static bool descend(Estimate *estimate, uint32_t component)
{
    const GraphShape *shape = &estimate->shape;
    bool is_cycle = shape->members.starts[component + 1] - shape->members.starts[component] > 1;
    bool ok = !is_cycle || cycle_route(&estimate->router, component, &estimate->routes);
    if (ok && is_cycle)
        cross_cycle(estimate);
    routes_free(&estimate->routes);
    lists_each (routine, &shape->members, component) {
        Parts targets = {0};
        lists_each (id, &shape->spends, *routine)
            if (estimate->router.costs[*id] > 0 &&
                !is_within_cycle(shape, &estimate->graph->sites.at[*id]))
                vec_push(&targets, (Part){*id, estimate->router.costs[*id]});
        if (estimate->unlisted[*routine] > 0)
            vec_push(&targets, (Part){(uint32_t)estimate->graph->sites.len + *routine,
                                      estimate->unlisted[*routine]});
        share(estimate, is_cycle ? &estimate->exits[*routine] : &estimate->arrivals[*routine],
              &targets, deliver_to_site);
    }
    return ok;
}

static void note_disagreement(Reading *reading, const Estimate *estimate, const MetricInfo *info)
{
    const Stacks *stacks = &estimate->builder->stacks;
    uint32_t frame = estimate->graph->routines.at[estimate->worst_routine].frame;
    if (!caveats_have(&reading->artifact->caveats, CODE_TOTALS_DISAGREE))
        artifact_caveat(reading->artifact, CODE_TOTALS_DISAGREE,
                        "The file's total costs do not add up from its self costs, as happens "
                        "when threads share one profiler or recording starts within a call. The "
                        "totals shown do add up, and so differ from the file's by up to %s (in "
                        "%.*s). Rely on the self costs.",
                        spell_weight(info, (double)estimate->worst_error).text,
                        STR_BRIEF(function_name(stacks, stacks->frames.at[frame].function)));
}

static bool add_metric(Reading *reading, Estimate *estimate, MetricInfo info)
{
    const CallGraph *graph = estimate->graph;
    int64_t whole = 0;
    for (size_t id = 0; id < graph->sites.len; id++) {
        estimate->router.costs[id] = graph->costs.at[id * graph->width + estimate->column];
        if (graph->sites.at[id].callee == NO_ID &&
            (!checked_add(&whole, estimate->router.costs[id]) || whole > INT64_MAX / 2))
            return fail_file(reading, "the costs add up to more than the limit of 2^62");
    }
    info.traced = info.instrumented = true;
    estimate->metric = builder_metric(estimate->builder, info);
    estimate->finest = whole / BUDGET_SHARED_PARTS + 1;
    estimate->allowance = (int64_t)(MOST_UNLISTED * (double)whole);
    estimate->worst_error = 0;
    for (uint32_t component = 0; component < estimate->shape.components; component++)
        balance(estimate, component);
    for (uint32_t component = estimate->shape.components; component-- > 0;)
        if (!descend(estimate, component))
            return fail_file(reading,
                             "its cycles of calls take more than the limit of %s steps to unfold",
                             spell_count(LIMIT_CYCLE_WORK).text);
    if (estimate->builder->failed)
        return false;
    if ((double)estimate->worst_error > MOST_UNLISTED * (double)whole)
        note_disagreement(reading, estimate, &info);
    return true;
}

/* Each function stands alone here, since the graph does not say on whose behalf it was called. */
static bool add_call_counts(Builder *builder, const CallGraph *graph)
{
    vec_each (routine, &graph->routines) {
        if (routine->calls == 0)
            continue;
        uint32_t metric = builder_metric(builder, (MetricInfo){.name = STR(METRIC_CALLS),
                                                               .unit = STR(UNIT_COUNT),
                                                               .traced = true,
                                                               .instrumented = true});
        Sample sample = {.stack = builder_child(builder, TRIE_ROOT, routine->frame),
                         .time = NO_TIME,
                         .weight = routine->calls};
        if (!builder_add(builder, metric, sample))
            return false;
    }
    return true;
}

static void add_caveat(Reading *reading, const Estimate *estimate)
{
    if (estimate->shape.callers.starts[estimate->graph->routines.len] == 0) {
        artifact_caveat(reading->artifact, CODE_NO_STACKS,
                        "The file holds no calls, as cachegrind's never do, so totals equal self "
                        "costs. To see callers, record with callgrind.");
        return;
    }
    artifact_caveat(reading->artifact, CODE_CALL_GRAPH_ONLY,
                    "The file holds callers, not stacks. Each function's self and total cost are "
                    "exact, but the flamegraph and any filtered figure are estimates: a function's "
                    "callees are shared among its callers by cost.%s For true stacks, use a "
                    "sampling profiler such as py-spy or perf.",
                    estimate->gap == NO_ID ? ""
                                           : " " GAP_NAME " stands for calls within a cycle, whose "
                                             "order is unknown.");
}

bool estimate_stacks(Reading *reading, const CallGraph *graph, const MetricInfo *metrics)
{
    size_t count = graph->routines.len;
    Estimate estimate = {.builder = reading->builder,
                         .graph = graph,
                         .shape = graph_shape(graph),
                         .arrivals = mem_new(Parts, count),
                         .exits = mem_new(Parts, count),
                         .unlisted = mem_new(int64_t, count),
                         .gap = NO_ID};
    router_init(&estimate.router, graph, &estimate.shape);
    bool ok = !reading->builder->failed;
    for (; ok && estimate.column < graph->width; estimate.column++)
        ok = add_metric(reading, &estimate, metrics[estimate.column]);
    add_caveat(reading, &estimate);
    for (size_t i = 0; i < count; i++) {
        vec_free(&estimate.arrivals[i]);
        vec_free(&estimate.exits[i]);
    }
    free(estimate.arrivals);
    free(estimate.exits);
    free(estimate.unlisted);
    router_free(&estimate.router);
    graph_shape_free(&estimate.shape);
    return ok && add_call_counts(reading->builder, graph);
}
