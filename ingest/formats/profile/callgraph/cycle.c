#include "formats/profile/callgraph/cycle.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/sort.h"

void router_init(Router *router, const CallGraph *graph, const GraphShape *shape)
{
    size_t count = graph->routines.len;
    *router = (Router){.graph = graph,
                       .shape = shape,
                       .flows = mem_new(Flow, count),
                       .costs = mem_new(int64_t, graph->sites.len),
                       .routes_with = mem_new(Ids, count),
                       .cursor = mem_new(uint32_t, count),
                       .seen = mem_new(uint32_t, count)};
    for (uint32_t id = 0; id < graph->sites.len; id++) {
        const Site *site = &graph->sites.at[id];
        if (!is_within_cycle(shape, site))
            continue;
        uint32_t known = cycle_call(router, site->routine, site->callee);
        if (known == NO_ID ||
            graph->costs.at[known * graph->width] < graph->costs.at[id * graph->width])
            id_map_put(&router->inner_calls, (uint64_t)site->routine << 32 | site->callee, id);
    }
}

void router_free(Router *router)
{
    id_map_free(&router->inner_calls);
    free(router->flows);
    free(router->costs);
    free(router->routes_with);
    free(router->cursor);
    free(router->seen);
}

void routes_free(Routes *routes)
{
    vec_each (route, routes)
        vec_free(&route->routines);
    vec_free(routes);
}

/* Each step that keeps memory counts for many, so that the limit on work bounds memory too. */
#define WORK_OF_KEEPING 16

static bool may_go_on(const Router *router)
{
    return router->work <= LIMIT_CYCLE_WORK;
}

static void add_route(Router *router, Routes *routes, Ids routines, int64_t cost)
{
    Route route = {.cost = cost};
    vec_each (routine, &routines) {
        vec_push(&route.routines, *routine);
        Ids *holders = &router->routes_with[*routine];
        if (holders->len == 0 || *vec_last(holders) != routes->len)
            vec_push(holders, (uint32_t)routes->len);
    }
    router->work += WORK_OF_KEEPING * routines.len;
    vec_push(routes, route);
}

/* From here on a routine's `total` is only what routes that pass through it have yet to bring. */
static void route_directly(Router *router, Routes *routes, uint32_t routine)
{
    Flow *flow = &router->flows[routine];
    int64_t both = MIN(flow->entering, flow->leaving);
    flow->size = flow->total;
    flow->total -= MAX(flow->entering, flow->leaving);
    flow->entering -= both;
    flow->leaving -= both;
    if (both > 0)
        add_route(router, routes, (Ids){&routine, 1, 1}, both);
}

/* The costliest call to `routine` from one that this walk has not seen and that has room. */
static uint32_t best_call(Router *router, uint32_t routine)
{
    uint32_t best = NO_ID;
    lists_each (id, &router->shape->callers, routine) {
        const Site *site = &router->graph->sites.at[*id];
        const Flow *caller = &router->flows[site->routine];
        router->work++;
        if (router->costs[*id] > (best == NO_ID ? 0 : router->costs[best]) &&
            is_within_cycle(router->shape, site) && router->seen[site->routine] != router->walks &&
            (caller->entering > 0 || caller->total > 0))
            best = *id;
    }
    return best;
}

/* Searches the callers of `last` for a routine at which cost enters. Leaves in `calls` the sites on
 * the way there, or if there is no way, those on the likeliest way as far as it goes. */
static void climb(Router *router, uint32_t last, Ids *calls)
{
    Ids likeliest = {0};
    calls->len = 0;
    router->seen[last] = ++router->walks;
    for (uint32_t at = last; router->flows[at].entering == 0;) {
        uint32_t call = best_call(router, at);
        if (call != NO_ID) {
            vec_push(calls, call);
            at = router->graph->sites.at[call].routine;
            router->seen[at] = router->walks;
            continue;
        }
        if (calls->len == 0) {
            vec_each (site, &likeliest)
                vec_push(calls, *site);
            break;
        }
        if (likeliest.len == 0)
            vec_each (site, calls)
                vec_push(&likeliest, *site);
        at = router->graph->sites.at[calls->at[--calls->len]].callee;
    }
    vec_free(&likeliest);
}

/* Adds one route to `last`, as costly as its calls and routines have room for. */
static void route_to(Router *router, Routes *routes, uint32_t last, uint32_t any_entry)
{
    Ids calls = {0}, routines = {0};
    climb(router, last, &calls);
    const Site *sites = router->graph->sites.at;
    if (calls.len == 0 || router->flows[sites[*vec_last(&calls)].routine].entering == 0)
        vec_push(&routines, any_entry);
    for (size_t i = calls.len; i-- > 0;)
        vec_push(&routines, sites[calls.at[i]].routine);
    vec_push(&routines, last);

    VEC(int64_t *) rooms = {0};
    vec_push(&rooms, &router->flows[routines.at[0]].entering);
    for (size_t i = 1; i + 1 < routines.len; i++)
        vec_push(&rooms, &router->flows[routines.at[i]].total);
    vec_push(&rooms, &router->flows[last].leaving);
    vec_each (call, &calls)
        vec_push(&rooms, &router->costs[*call]);
    int64_t cost = INT64_MAX;
    vec_each (room, &rooms)
        cost = MIN(cost, **room);
    vec_each (room, &rooms)
        **room -= cost;
    add_route(router, routes, routines, cost);
    vec_free(&rooms);
    vec_free(&calls);
    vec_free(&routines);
}

/* Puts `routine` in a route, after the one at `place`. The route then comes back to that one, if
 * it would otherwise lose its end or one of its recorded calls. */
static void insert(Router *router, Ids *routines, size_t place, uint32_t routine)
{
    uint32_t caller = routines->at[place];
    uint32_t next = place + 1 < routines->len ? routines->at[place + 1] : NO_ID;
    bool comes_back = next == NO_ID || (cycle_call(router, caller, next) != NO_ID &&
                                        cycle_call(router, routine, next) == NO_ID);
    size_t added = comes_back ? 2 : 1;
    vec_reserve(routines, added);
    uint32_t *after = routines->at + place + 1;
    memmove(after + added, after, (routines->len - place - 1) * sizeof *after);
    routines->len += added;
    after[added - 1] = caller;
    after[0] = routine;
    router->work += WORK_OF_KEEPING * added + routines->len;
}

/* Where `caller` calls `routine`: before the first that costs less, as it must be outside that
 * one, and else at the caller's last place. */
static size_t place_for(const Router *router, const Ids *routines, uint32_t caller,
                        uint32_t routine)
{
    size_t place = 0;
    for (size_t i = 0; i < routines->len; i++) {
        if (routines->at[i] != caller)
            continue;
        place = i;
        if (i + 1 < routines->len &&
            router->flows[routines->at[i + 1]].size < router->flows[routine].size)
            break;
    }
    return place;
}

/* The routine whose total is being made up, and which routes hold it already. */
typedef struct {
    uint32_t routine;
    Ids last_in;    /* by route: the last such routine that was found in it or put there */
    bool is_choosy; /* it takes only routes that go on to something that it calls */
} Shortfall;

static bool holds_a_callee(Router *router, const Route *route, uint32_t routine)
{
    router->work += route->routines.len;
    for (size_t i = 1; i < route->routines.len; i++)
        if (cycle_call(router, routine, route->routines.at[i]) != NO_ID)
            return true;
    return false;
}

/* Adds the routine below `caller` in routes that cost up to `most` together. */
static void pass_through(Router *router, Routes *routes, Shortfall *shortfall, uint32_t caller,
                         int64_t most)
{
    uint32_t routine = shortfall->routine;
    int64_t *wanted = &router->flows[routine].total;
    const Ids *offered = &router->routes_with[caller];
    most = MIN(most, *wanted);
    for (size_t left = offered->len; left > 0 && most > 0 && may_go_on(router); left--) {
        /* Each routine takes up where the last stopped, so that they do not pile on one route. */
        uint32_t id = offered->at[router->cursor[caller]++ % offered->len];
        router->cursor[caller] %= (uint32_t)offered->len;
        router->work++;
        if (shortfall->last_in.at[id] == routine ||
            (shortfall->is_choosy && !holds_a_callee(router, &routes->at[id], routine)))
            continue;
        if (routes->at[id].cost > most) {
            add_route(router, routes, routes->at[id].routines, routes->at[id].cost - most);
            vec_push(&shortfall->last_in, NO_ID);
            routes->at[id].cost = most;
        }
        Route *route = &routes->at[id];
        insert(router, &route->routines, place_for(router, &route->routines, caller, routine),
               routine);
        shortfall->last_in.at[id] = routine;
        vec_push(&router->routes_with[routine], id);
        most -= route->cost;
        *wanted -= route->cost;
    }
}

/* Recursion holds a function on stacks that its shortest routes do not pass. It is put on others:
 * between its callers and its callees, then below its callers by what their calls cost, then below
 * any caller, and last below any entry. */
static void make_up_total(Router *router, Routes *routes, Shortfall *shortfall, const Ids *entries)
{
    uint32_t routine = shortfall->routine;
    vec_each (id, &router->routes_with[routine])
        shortfall->last_in.at[*id] = routine;
    for (int pass = 0; pass < 3; pass++) {
        shortfall->is_choosy = pass == 0;
        lists_each (id, &router->shape->callers, routine) {
            const Site *site = &router->graph->sites.at[*id];
            if (is_within_cycle(router->shape, site) && site->routine != routine)
                pass_through(router, routes, shortfall, site->routine,
                             pass < 2 ? router->costs[*id] : INT64_MAX);
        }
    }
    for (size_t i = 0; i < entries->len && router->flows[routine].total > 0; i++)
        if (entries->at[i] != routine && may_go_on(router))
            pass_through(router, routes, shortfall, entries->at[i], INT64_MAX);
}

static int by_total(const void *context, uint32_t a, uint32_t b)
{
    const Flow *flows = context;
    return ORDER(flows[b].total, flows[a].total);
}

bool cycle_route(Router *router, uint32_t component, Routes *routes)
{
    Ids members = {0}, entries = {0};
    lists_each (routine, &router->shape->members, component)
        vec_push(&members, *routine);
    sort_ids(members.at, members.len, by_total, router->flows);
    vec_each (routine, &members) {
        if (router->flows[*routine].entering > 0)
            vec_push(&entries, *routine);
        route_directly(router, routes, *routine);
    }
    size_t entry = 0;
    vec_each (routine, &members) {
        while (router->flows[*routine].leaving > 0 && entry < entries.len && may_go_on(router)) {
            if (router->flows[entries.at[entry]].entering > 0)
                route_to(router, routes, *routine, entries.at[entry]);
            else
                entry++;
        }
    }
    Shortfall shortfall = {0};
    for (size_t i = 0; i < routes->len; i++)
        vec_push(&shortfall.last_in, NO_ID);
    vec_each (routine, &members) {
        shortfall.routine = *routine;
        if (router->flows[*routine].total > 0 && shortfall.last_in.len > 0)
            make_up_total(router, routes, &shortfall, &entries);
    }
    vec_each (routine, &members)
        vec_free(&router->routes_with[*routine]);
    vec_free(&shortfall.last_in);
    vec_free(&members);
    vec_free(&entries);
    return may_go_on(router);
}
