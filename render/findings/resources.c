/* Findings in the profiles of locks, other waits, traces, memory and goroutines. */
#include <math.h>

#include "base/words.h"
#include "findings/internal.h"

enum { OWNERS_TRIED = 4 };
/* So many goroutines in one place suggest a leak. */
#define MANY_GOROUTINES 100
/* Waits that save less than this fraction of the time are not worth a finding. */
#define LEAST_WAIT 0.02
/* The weight of a wait that is probably a worker's for its next job. */
#define IDLE_WORKER 0.1

/* A goroutine that waits to receive, outside any request, most often has nothing to do. */
static bool awaits_work(const Finding *finding)
{
    const Spending *spending = &finding->spending;
    return spending->callee != NO_ID && spending->in_requests < 0.5 &&
           words_start("runtime.chanrecv|runtime.selectgo|sync.(*Cond).Wait",
                       function_name(finding->charges->view->stacks, spending->callee));
}

static void say_wait(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    Telling t = telling_of(doc, story, finding);
    bool is_lock = metric_role(&t.view->metric) == ROLE_LOCKS;
    /* Go charges a wait to the code that held the lock, and Java to the code that waited. */
    bool holds = str_is(t.view->metric.name, "delay:mutex");
    say_owner(&t, finding, is_headline);
    doc_say(doc, NULL, "%s",
            holds     ? " holds a lock that others wait for"
            : is_lock ? " waits for a lock"
                      : " waits");
    if (!is_lock && finding->spending.callee != NO_ID) {
        doc_say(doc, NULL, " in ");
        say_callee(doc, finding->charges, finding->spending.callee);
    }
    if (!doc_say(doc, &t.topic,
                 ": {%s&per=request} for each request, beside a mean latency of {mean}", t.cost))
        doc_say(doc, &t.topic, ": {%s} of the {sum%s} of %s", t.cost, t.metric,
                is_lock ? "lock wait" : "waiting");
    else if (!is_headline)
        doc_say(doc, &t.topic, ". That is {%s} of all %s", t.cost,
                is_lock ? "lock wait" : "waiting");
    doc_say(doc, NULL, ". ");
    if (finding->spending.parked > 0.5)
        doc_say(doc, NULL, "It only waits for other threads, so look at what those do. ");
    else if (awaits_work(finding))
        doc_say(doc, NULL, "It may be a worker with nothing to do. ");
}

static void say_holding(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    Telling t = telling_of(doc, story, finding);
    MetricRole role = metric_role(&t.view->metric);
    const char *verb = role == ROLE_ALLOCATION ? "makes" : "holds";
    const char *what = role == ROLE_ALLOCATION    ? "allocated"
                       : role == ROLE_LIVE_MEMORY ? "of memory in use"
                                                  : "goroutines";
    say_owner(&t, finding, is_headline);
    bool is_own = finding->charges->kinds[finding->function] == CODE_OWN;
    if (!doc_say(doc, &t.topic, " %s {%s%s} of the {sum%s} %s", verb, is_own ? t.cost : "self",
                 is_own ? "" : t.metric, t.metric, what))
        doc_say(doc, NULL, " heads the profile of %s", t.measure);
    if (role == ROLE_ALLOCATION && finding->spending.cause != CAUSE_ALLOCATING)
        say_spending(doc, finding);
    if (role != ROLE_ALLOCATION && finding->spending.in_callee > 0.5) {
        doc_say(doc, NULL, ", mostly in ");
        say_callee(doc, finding->charges, finding->spending.callee);
    }
    doc_say(doc, NULL, ". ");
}

/* A wait outside any request, or far longer than one, is a worker that idles by design. */
static bool is_background(const Story *story, const Finding *finding)
{
    return finding->spending.parked > 0.5 ||
           (finding->charges->serves && finding->spending.in_requests < 0.5) ||
           (story->budget.sources[BUDGET_WAITS] && finding->saving > 1.5);
}

static bool has_other_profile(const Story *story, MetricRole role)
{
    for (MetricRole other = 0; other < ROLE_COUNT; other++)
        if (other != role && story->profiles[other])
            return true;
    return false;
}

/* Keeps the finding that was just added, or takes it back. */
static bool judge_wait(Story *story, Finding *finding, MetricRole role)
{
    bool is_lock = role == ROLE_LOCKS || finding->spending.cause == CAUSE_LOCK;
    bool is_alone = !has_other_profile(story, role);
    finding->saving = finding->share * profile_stake(story, role);
    bool is_repeat = role == ROLE_WAITS && is_lock && story->profiles[ROLE_LOCKS];
    if (!is_alone && (is_repeat || finding->saving < LEAST_WAIT ||
                      (!is_lock && is_background(story, finding)))) {
        story->findings.len--;
        return false;
    }
    finding->code = is_lock ? causes[CAUSE_LOCK].code : "waiting";
    finding->title = is_lock ? causes[CAUSE_LOCK].title : "Waiting";
    finding->experiment = is_lock ? causes[CAUSE_LOCK].experiment
                                  : "A worker may wait by design. If a request waits here, stub "
                                    "what it waits for and run the same load.";
    /* Nothing says that anyone needed the result of such a wait sooner. */
    if (!is_lock && !is_alone && !story->budget.sources[BUDGET_WAITS])
        finding->saving = fmin(finding->saving, 1) * SMALL_SHARE;
    if (finding->spending.parked > 0.5)
        finding->saving = 0;
    else if (awaits_work(finding) && !story->budget.sources[BUDGET_WAITS])
        finding->saving *= IDLE_WORKER;
    return true;
}

/* The function with the most self cost, among those whose cost is not mostly the profiler's. */
static uint32_t largest_self(const Charges *charges)
{
    const View *view = charges->view;
    const CallTree *tree = &view->tree;
    double *for_profiler = mem_new(double, view->stacks->functions.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++)
        if (charges->of_node[node].context & IN_PROFILER)
            for_profiler[call_tree_function(tree, node)] += (double)tree->self.at[node].weight;
    Ids ranked = {0};
    rank_functions(view, RANK_SELF, &ranked);
    uint32_t function = NO_ID;
    vec_each (each, &ranked)
        if (function == NO_ID &&
            2 * fabs(for_profiler[*each]) < fabs((double)view->functions[*each].self.weight))
            function = *each;
    vec_free(&ranked);
    free(for_profiler);
    return function;
}

/* The own functions that hold most of a profile; without any, the largest self cost. */
static void list_holders(const Charges *charges, Ids *holders)
{
    holders->len = 0;
    vec_each (owner, &charges->owners)
        if (holders->len < OWNERS_TRIED &&
            view_share(charges->view, charges->own[*owner].weight) >= SMALL_SHARE)
            vec_push(holders, *owner);
    uint32_t function = holders->len == 0 ? largest_self(charges) : NO_ID;
    if (function != NO_ID && charges->view->whole.weight != 0)
        vec_push(holders, function);
}

static Finding *add_holder(Story *story, const Charges *charges, uint32_t function, SayFinding *say)
{
    Finding *finding = add_profile_finding(story, charges, function, say);
    if (charges->kinds[function] != CODE_OWN)
        finding->share = view_share(charges->view, charges->view->functions[function].self.weight);
    return finding;
}

static void find_waits(Story *story, MetricRole role, const Ids *holders)
{
    const Charges *charges = story->profiles[role];
    bool is_first = true;
    vec_each (function, holders) {
        if (charges->kinds[*function] != CODE_OWN && has_other_profile(story, role))
            continue;
        Finding *finding = add_holder(story, charges, *function, say_wait);
        if (judge_wait(story, finding, role)) {
            finding->stands_for_kind = is_first;
            is_first = false;
        }
    }
}

/* Tells a function's allocations with its work, where it has a finding for that. */
static void join_to_work(Story *story, const Finding *allocation)
{
    vec_each (work, &story->findings) {
        if (work->charges != story->profiles[ROLE_WORK] || work->function != allocation->function ||
            work->charges->kinds[work->function] != CODE_OWN)
            continue;
        Finding *also = arena_new(&story->facts->arena, Finding, 1);
        *also = *allocation;
        work->also = also;
        work->stands_for_kind |= allocation->stands_for_kind;
        story->findings.len--;
        return;
    }
}

static const struct {
    const char *code, *title, *experiment;
} holdings[ROLE_COUNT] = {
    [ROLE_ALLOCATION] = {"allocation", "Allocation",
                         "Reuse or presize what it allocates, and compare the collector’s time."},
    [ROLE_LIVE_MEMORY] = {"live-memory", "Memory in use",
                          "One snapshot cannot tell a leak from a cache. Take another later, under "
                          "the same load, and see whether this grew."},
    [ROLE_GOROUTINES] = {"goroutines", "Goroutines",
                         "Stop the load and count again. Those that remain have leaked."},
};

/* Memory saves no time that can be measured, so it ranks below the work that can. */
static double holding_stake(const Story *story, MetricRole role)
{
    const View *view = story->profiles[role]->view;
    if (role == ROLE_GOROUTINES && view->whole.weight < MANY_GOROUTINES)
        return 0;
    bool is_main = str_equal(view->metric.name, default_metric(&story->group->artifacts));
    return (is_main ? 1 : 0.02) * profile_stake(story, ROLE_WORK);
}

static void find_holdings(Story *story, MetricRole role, const Ids *holders)
{
    vec_each (function, holders) {
        bool is_first = function == holders->at;
        if (!is_first && role != ROLE_ALLOCATION && story->profiles[ROLE_WORK])
            break;
        Finding *finding = add_holder(story, story->profiles[role], *function, say_holding);
        finding->code = holdings[role].code;
        finding->title = holdings[role].title;
        finding->experiment = holdings[role].experiment;
        finding->saving = finding->share * holding_stake(story, role);
        finding->stands_for_kind = is_first;
        if (role == ROLE_ALLOCATION)
            join_to_work(story, finding);
    }
}

static void say_hop(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)is_headline;
    Telling t = telling_of(doc, story, finding);
    doc_say(doc, &t.topic, "%s {name}",
            finding->stands_for_kind ? "The slowest hop is" : "Then comes");
    doc_say(doc, &t.topic, ", with {%s} of the traced requests’ time", t.cost);
    if (finding->spending.in_callee > 0.5)
        doc_say(doc, NULL, ", mostly where no span says what it does");
    doc_say(doc, NULL, ". ");
}

static void find_hops(Story *story, const Ids *holders)
{
    vec_each (span, holders) {
        Finding *finding = add_holder(story, story->profiles[ROLE_SPANS], *span, say_hop);
        finding->code = "slow-hop";
        finding->title = "A slow hop";
        finding->experiment = finding->spending.in_callee > 0.5
                                  ? "Add spans inside it, or profile that service."
                                  : "Stub that call, and trace the same requests.";
        finding->saving = finding->share;
        finding->stands_for_kind = span == holders->at;
    }
}

void find_in_resources(Story *story)
{
    Ids holders = {0};
    for (MetricRole role = ROLE_WORK + 1; role < ROLE_COUNT; role++) {
        if (!story->profiles[role])
            continue;
        list_holders(story->profiles[role], &holders);
        if (role == ROLE_SPANS)
            find_hops(story, &holders);
        else if (holdings[role].code)
            find_holdings(story, role, &holders);
        else
            find_waits(story, role, &holders);
    }
    vec_free(&holders);
    for (MetricRole role = ROLE_WORK + 1; role < ROLE_COUNT && story->findings.len == 0; role++)
        if (story->profiles[role])
            find_only_profiler(story, story->profiles[role]);
}
