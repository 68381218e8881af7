/* The slots that point at code. What they list are candidates: only a person can say why. */
#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "draft/internal.h"
#include "findings/story.h"

#define MOST_COMPONENTS 6
#define FUNCTIONS_TRIED 30
/* A function stands for a hot spot while that is this much of its total. */
#define LEAST_PART (1.0 / 3)
/* A smaller share is left in the remainder. */
#define LEAST_SHARE 0.01

static double total_of(const View *view, uint32_t function)
{
    return fabs((double)view->functions[function].total.weight);
}

static int by_total(const void *view, uint32_t a, uint32_t b)
{
    return ORDER(total_of(view, b), total_of(view, a));
}

/* Adds the function if it can be cited and shares no stack with those chosen. */
static void choose(Drafter *drafter, const View *view, uint32_t function, Ids *chosen)
{
    Doc *doc = drafter->doc;
    Topic topic;
    int64_t rest = unattributed(view, chosen).weight;
    vec_push(chosen, function);
    bool fits =
        rest - unattributed(view, chosen).weight == view->functions[function].total.weight &&
        doc_function(doc, "total", function, &topic);
    chosen->len -= !fits;
}

/* Each function's cost if a stack belongs to its innermost own code, or else to its leaf. */
static double *blame(const Charges *charges)
{
    const CallTree *tree = &charges->view->tree;
    double *costs = mem_new(double, charges->view->stacks->functions.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t owner = charges->of_node[node].owner;
        costs[call_tree_function(tree, owner == TRIE_ROOT ? node : owner)] +=
            fabs((double)tree->self.at[node].weight);
    }
    return costs;
}

static int by_blame(const void *context, uint32_t a, uint32_t b)
{
    const double *costs = context;
    return ORDER(costs[b], costs[a]);
}

/* The hot spots, costliest first. They share no stack, so their totals add up. */
static void find_components(Drafter *drafter, Ids *chosen)
{
    Doc *doc = drafter->doc;
    const View *listed = draft_view(drafter);
    const Fact *whole = doc_fact(doc, NULL, "flame");
    if (!listed || !whole)
        return;
    const View *view = whole->view;
    double *costs = blame(facts_charges(&drafter->listed, listed));
    Ids ranked = {0};
    rank_functions(listed, RANK_SELF, &ranked);
    sort_ids(ranked.at, ranked.len, by_blame, costs);
    for (size_t i = 0; i < MIN(ranked.len, FUNCTIONS_TRIED) && chosen->len < MOST_COMPONENTS; i++) {
        uint32_t function = ranked.at[i];
        double least =
            fmax(LEAST_PART * total_of(view, function), LEAST_SHARE * (double)view->whole.weight);
        if (costs[function] > 0 && (i == 0 || costs[function] >= least))
            choose(drafter, view, function, chosen);
    }
    sort_ids(chosen->at, chosen->len, by_total, view);
    vec_free(&ranked);
    free(costs);
}

void draft_components(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    Ids chosen = {0};
    find_components(drafter, &chosen);
    static const DocColumn columns[] = {{.title = "Function, with what it calls"},
                                        {.title = "Share", .numeric = true}};
    Node *table = doc_table(doc, NULL, columns, COUNT_OF(columns));
    vec_each (function, &chosen) {
        Topic topic;
        doc_function(doc, "total", *function, &topic);
        doc_row(doc, &topic, "{name}{place} | {total?}");
    }
    if (chosen.len > 0)
        doc_row(doc, NULL, "Unattributed remainder | {remainder?}")->place = ROW_FOOT;
    doc_close(doc, table);
    vec_free(&chosen);
}

static void write_cause(Doc *doc, const Story *story, const Finding *finding)
{
    doc_say(doc, NULL, "**%s.** ", finding->title);
    say_finding(doc, story, finding);
    if (!finding->is_remedy)
        doc_say(doc, NULL, "\nTODO: Find it in the code, and say why it costs so much.");
}

/* `check` refuses an item of advice that cites no function or statement. */
static bool cites_a_subject(const Node *item)
{
    for (NodeWalk walk = {.top = item}; node_walk(&walk);)
        if (walk.node->fact && walk.node->fact->subject.len > 0)
            return true;
    return false;
}

/* Lists the findings, each as `write` has it. Causes that cannot be items follow the list. */
static void write_findings(Drafter *drafter, bool is_ranked,
                           void (*write)(Doc *doc, const Story *story, const Finding *finding))
{
    Doc *doc = drafter->doc;
    Story story;
    story_build(&story, &drafter->listed, doc->path.group);
    Node *list = doc_open(doc, NODE_LIST, NULL);
    list->number = is_ranked ? 1 : 0;
    bool is_listed[MOST_FINDINGS] = {0};
    for (size_t i = 0; i < story.findings.len; i++) {
        Node *item = doc_open(doc, NODE_ITEM, NULL);
        write(doc, &story, &story.findings.at[i]);
        is_listed[i] = cites_a_subject(item);
        if (!is_listed[i])
            doc_drop(doc, item);
    }
    doc_close(doc, list);
    for (size_t i = 0; write == write_cause && i < story.findings.len; i++)
        if (!is_listed[i]) {
            doc_open(doc, NODE_PARAGRAPH, NULL);
            write_cause(doc, &story, &story.findings.at[i]);
        }
    story_free(&story);
}

static void write_experiment(Doc *doc, const Story *story, const Finding *finding)
{
    if (finding->is_remedy || !finding->experiment)
        return;
    doc_say(doc, NULL, "TODO: What to change.\n");
    finding->say(doc, story, finding, true);
    say_experiment(doc, finding);
}

static void write_candidate(Doc *doc, const Story *story, const Finding *finding)
{
    if (finding->is_remedy)
        return;
    doc_say(doc, NULL, "Candidate: ");
    say_finding(doc, story, finding);
}

void draft_headline(Drafter *drafter)
{
    Story story;
    story_build(&story, &drafter->listed, drafter->doc->path.group);
    if (story.findings.len > 0)
        story.findings.at->say(drafter->doc, &story, story.findings.at, true);
    describe_budget(drafter->doc, &story);
    story_free(&story);
}

void draft_causes(Drafter *drafter)
{
    write_findings(drafter, true, write_cause);
}

void draft_optimisations(Drafter *drafter)
{
    write_findings(drafter, true, write_experiment);
}

void draft_candidates(Drafter *drafter)
{
    write_findings(drafter, false, write_candidate);
}

void draft_small_costs(Drafter *drafter)
{
    Doc *doc = drafter->doc;
    const Fact *collector = doc_fact(doc, NULL, "part&in=gc");
    Node *list = doc_open(doc, NODE_LIST, NULL);
    if (collector && collector->as[AS_SHARE] > 0 && collector->as[AS_SHARE] < SMALL_SHARE)
        doc_item(doc, NULL, "Garbage collection: {part&in=gc} of the profile.");
    const Fact *database = doc_fact(doc, NULL, "time&per=request");
    const Fact *latency = doc_fact(doc, NULL, "mean");
    if (database && latency && database->as[AS_TIME] < SMALL_SHARE * latency->as[AS_TIME])
        doc_item(doc, NULL,
                 "Time inside the database: {time&per=request} for each request,\n"
                 "against a mean latency of {mean}.");
    doc_close(doc, list);
}
