#include "measure/route_cost.h"

#include <math.h>

#include "base/names.h"
#include "measure/per_request.h"
#include "model/samples.h"

/* What one profile spent on one endpoint. */
typedef struct {
    const Run *run;
    Artifact *profile, *load;
    const Endpoint *endpoint;
    double ms, samples;
    double requests; /* to the endpoint, while the profile ran */
} RouteCost;

struct RouteCosts {
    VEC(RouteCost) list; /* by run */
};

static const char *const route_keys[] = {"route",   "http.route", "http_route", "endpoint",
                                         "handler", "path",       "url",        "trace endpoint"};

bool is_route_key(Str key)
{
    for (size_t i = 0; i < COUNT_OF(route_keys); i++)
        if (str_is(key, route_keys[i]))
            return true;
    return false;
}

static Str without_slash(Str path)
{
    str_eat(&path, "/");
    return path;
}

const Endpoint *endpoint_of_route(const Endpoints *endpoints, Str route)
{
    Buf name = {0};
    endpoint_name(STR(""), route, &name);
    Str wanted = buf_str(&name), path = endpoint_path(wanted);
    const Endpoint *exact = endpoints_find(endpoints, wanted), *found = NULL;
    size_t matches = 0;
    vec_each (row, endpoints) {
        Str own = endpoint_path(row->name);
        bool both_have_methods = own.len < row->name.len && path.len < wanted.len;
        if (!both_have_methods && str_equal(without_slash(own), without_slash(path))) {
            found = row;
            matches++;
        }
    }
    vec_free(&name);
    return exact ? exact : matches == 1 ? found : NULL;
}

static const Metric *cpu_metric(const Profile *profile)
{
    vec_each (metric, &profile->metrics)
        if (metric->info.clock == CLOCK_CPU && str_is(metric->info.unit, UNIT_NANOSECONDS))
            return metric;
    return NULL;
}

static Str route_of(const Stacks *stacks, uint32_t labels)
{
    Str route = {0};
    for (size_t i = 0; i < COUNT_OF(route_keys) && route.len == 0; i++)
        route = stacks_label_value(stacks, labels, str_of(route_keys[i]));
    return route;
}

/* Sums the samples into `costs`, which has a place for each of the endpoints. */
static bool sum_by_endpoint(const Artifact *profile, const Metric *cpu, const Endpoints *endpoints,
                            RouteCost *costs)
{
    Names routes = {0};
    VEC(const Endpoint *) of_route = {0};
    bool any = false;
    each_sample (sample, cpu) {
        Str route = route_of(profile->stacks, sample->labels);
        if (route.len == 0)
            continue;
        uint32_t id = names_intern(&routes, route);
        while (of_route.len <= id)
            vec_push(&of_route, endpoint_of_route(endpoints, route));
        if (!of_route.at[id])
            continue;
        RouteCost *cost = &costs[of_route.at[id] - endpoints->at];
        cost->ms += (double)sample->weight / 1e6;
        cost->samples += (double)sample->count;
        any = true;
    }
    names_free(&routes);
    vec_free(&of_route);
    return any;
}

/* Extra requests, or those of several load results, cannot be split among the endpoints. */
static void add_profile(RouteCosts *costs, const Group *group, const Run *run, Artifact *profile)
{
    const Metric *cpu = cpu_metric(&profile->profile);
    if (!cpu || profile->stacks->labels.len == 0)
        return;
    Divisor divisor = divisor_of(group, profile);
    Artifact *load = divisor.loads.len == 1 && divisor.extra == 0 ? divisor.loads.at[0] : NULL;
    const Endpoints *endpoints = load ? &load->load->endpoints : &(Endpoints){0};
    RouteCost *sums = mem_new(RouteCost, endpoints->len);
    if (endpoints->len > 0 && sum_by_endpoint(profile, cpu, endpoints, sums)) {
        for (size_t i = 0; i < endpoints->len; i++) {
            const Endpoint *endpoint = &endpoints->at[i];
            double requests = divisor.requests * endpoint->requests / load->load->requests;
            if (sums[i].ms > 0 && requests > 0)
                vec_push(&costs->list, (RouteCost){run, profile, load, endpoint, sums[i].ms,
                                                   sums[i].samples, requests});
        }
    }
    free(sums);
    divisor_free(&divisor);
}

RouteCosts *route_costs_new(const Group *group)
{
    RouteCosts *costs = mem_new(RouteCosts, 1);
    vec_each (run, &group->runs)
        if (run->load && run->load->load->endpoints.len > 0)
            vec_each (artifact, &run->artifacts)
                add_profile(costs, group, run, *artifact);
    return costs;
}

void route_costs_free(RouteCosts *costs)
{
    vec_free(&costs->list);
    free(costs);
}

/* The profiles of one run are those of its processes, and add up. */
void route_costs_collect(const RouteCosts *costs, Str endpoint, Series *series)
{
    const Run *last = NULL;
    vec_each (cost, &costs->list) {
        if (!str_equal(cost->endpoint->name, endpoint))
            continue;
        if (cost->run == last)
            *vec_last(&series->values) += cost->ms / cost->requests;
        else if (series_add(series, cost->ms / cost->requests, cost->profile))
            last = cost->run;
    }
}

void route_costs_explain(const RouteCosts *costs, Str endpoint, Grounds *grounds)
{
    double samples = 0;
    vec_each (cost, &costs->list) {
        if (!str_equal(cost->endpoint->name, endpoint))
            continue;
        samples += cost->samples;
        vec_push(&grounds->files, cost->profile);
        vec_push(&grounds->files, cost->load);
    }
    buf_add(&grounds->method, STR("CPU profile"));
    if (samples > 0)
        buf_printf(&grounds->method, ", %s sample%s with this route", spell_count(samples).text,
                   plural(samples));
    buf_add(&grounds->detail,
            STR("The CPU time labelled with the route, divided by the requests to it. Work outside "
                "its handler, such as background garbage collection, is left out."));
}
