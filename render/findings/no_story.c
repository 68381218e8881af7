/* Why a profile of work may blame no function: it is unnamed, broken, flat, or not own code. */
#include <math.h>

#include "base/words.h"
#include "findings/internal.h"
#include "model/packages.h"

/* With this much unnamed, in the kernel, or outside own code, that is the story. */
#define MOST 0.5

uint32_t hottest_named(const Charges *charges, bool outside_only)
{
    const CallTree *tree = &charges->view->tree;
    double *weights = mem_new(double, charges->view->stacks->functions.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t function = call_tree_function(tree, node);
        const Charge *charge = &charges->of_node[node];
        if (charges->kinds[function] != CODE_OTHER && !(charge->context & (PARKED | IN_PROFILER)) &&
            !(outside_only && (charge->owner != TRIE_ROOT || charge->cause == CAUSE_GC)))
            weights[function] += (double)tree->self.at[node].weight;
    }
    uint32_t hottest = heaviest_function(charges->view->stacks, weights);
    free(weights);
    return hottest;
}

/* Says `opening`, the function and its self share, unless that is small. */
static void say_hottest(const Telling *t, const Charges *charges, uint32_t function,
                        const char *opening)
{
    Topic topic;
    const char *self = arena_printf(&t->doc->arena, "self%s", t->metric).ptr;
    if (function == NO_ID ||
        view_share(t->view, t->view->functions[function].self.weight) < SMALL_SHARE ||
        !doc_function(t->doc, self, function, &topic))
        return;
    doc_say(t->doc, NULL, "%s ", opening);
    say_callee(t->doc, charges, function);
    doc_say(t->doc, &topic, ", with {%s}", self);
    doc_say(t->doc, NULL, ". ");
}

/* The kernel unwinds its own stacks, so its part is known whatever became of the callers. */
void say_kernel(const Telling *t, const Charges *charges)
{
    const Stacks *stacks = t->view->stacks;
    double *entries = mem_new(double, stacks->functions.len);
    int64_t in_kernel = 0;
    for (uint32_t function = 0; function < stacks->functions.len; function++) {
        if (charges->kinds[function] != CODE_KERNEL)
            continue;
        in_kernel += t->view->functions[function].self.weight;
        if (words_match("^sys_|^SyS_|^__x64_sys_|^__arm64_sys_|^handle_mm_fault$",
                        function_name(stacks, function)))
            entries[function] = (double)t->view->functions[function].total.weight;
    }
    uint32_t entry = heaviest_function(stacks, entries);
    const char *total = arena_printf(&t->doc->arena, "total%s", t->metric).ptr;
    Topic topic;
    if (entry != NO_ID && view_share(t->view, in_kernel) > MOST &&
        doc_function(t->doc, total, entry, &topic))
        doc_say(t->doc, &topic, "The cost is mostly in the kernel, where {name} has {%s}. ", total);
    free(entries);
}

static void say_unnamed(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)is_headline;
    Telling t = telling_of(doc, story, finding);
    doc_say(doc, NULL,
            "No function can be blamed: {part&in=unnamed%s} of %s is in code that has no name, "
            "so the profile needs symbols. ",
            t.metric, t.measure);
}

static void say_broken(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    Telling t = telling_of(doc, story, finding);
    doc_say(doc, NULL,
            "No function can be blamed: most stacks are broken, probably for want of frame "
            "pointers, so they do not show what called the hot code. ");
    say_kernel(&t, finding->charges);
    if (!is_headline)
        say_hottest(&t, finding->charges, hottest_named(finding->charges, false),
                    "Self costs still hold, and the largest is that of");
}

static void say_no_work(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)story;
    (void)is_headline;
    doc_say(doc, NULL, "%s",
            finding->charges->view->filters.len ? "No sample passes the filters. "
                                                : "The profile shows no work being done. ");
}

static void say_only_profiler(Doc *doc, const Story *story, const Finding *finding,
                              bool is_headline)
{
    (void)is_headline;
    doc_say(doc, NULL, "The profile of %s shows only the profiler’s own cost. ",
            telling_of(doc, story, finding).measure);
}

bool find_only_profiler(Story *story, const Charges *charges)
{
    if (charges->profiler.weight == 0 ||
        charges->profiler.weight != charges->view->tree.total[TRIE_ROOT].weight)
        return false;
    Finding *finding = add_profile_finding(story, charges, NO_ID, say_only_profiler);
    finding->code = "no-work";
    finding->title = "No work";
    finding->experiment = "Record again while the program is under load.";
    finding->is_remedy = finding->stands_for_kind = true;
    return true;
}

static void say_flat(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)is_headline;
    Telling t = telling_of(doc, story, finding);
    const char *total = arena_printf(&doc->arena, "total%s", t.metric).ptr;
    Ids phases = story->phases;
    doc_say(doc, NULL, "The profile is flat, and no one function dominates");
    size_t said = 0;
    vec_each (phase, &phases) {
        Topic topic;
        if (!doc_function(doc, total, *phase, &topic))
            continue;
        doc_say(doc, NULL, "%s",
                said == 0 ? (phases.len > 1 ? "; its main phases are " : "; its main phase is ")
                : phase == phases.at + phases.len - 1 ? " and "
                                                      : ", ");
        say_callee(doc, finding->charges, *phase);
        doc_say(doc, &topic, " ({%s}%s%s)", total, said ? "" : " of ", said ? "" : t.measure);
        said++;
    }
    doc_say(doc, NULL, ". ");
}

/* The library that is innermost on most of the stacks without own code; or empty. */
static Str main_library(const Charges *charges)
{
    const CallTree *tree = &charges->view->tree;
    const Stacks *stacks = charges->view->stacks;
    uint32_t *library = ids_unset(tree->trie.nodes.len);
    double *weights = mem_new(double, stacks->functions.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t function = call_tree_function(tree, node);
        library[node] = charges->kinds[function] == CODE_LIBRARY
                            ? function
                            : library[call_tree_parent(tree, node)];
        if (library[node] != NO_ID && charges->of_node[node].owner == TRIE_ROOT &&
            !(charges->of_node[node].context & IN_PROFILER))
            weights[library[node]] += (double)tree->self.at[node].weight;
    }
    double weight;
    Str name = heaviest_package(stacks, weights, &weight).name;
    free(weights);
    free(library);
    return weight >= 0.25 * (double)charges->outside.weight ? name : STR("");
}

static void say_outside(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    (void)is_headline;
    Telling t = telling_of(doc, story, finding);
    Str library = main_library(finding->charges);
    doc_say(doc, NULL, "Libraries and the runtime, with no own code on the stack, hold ");
    if (!doc_say(doc, NULL, "{part&in=outside%s} of %s", t.metric, t.measure))
        doc_say(doc, NULL, "much of the profile");
    if (library.len > 0)
        doc_say(doc, &(Topic){.name = library}, ", most of all {name}");
    doc_say(doc, NULL, ". ");
    say_hottest(&t, finding->charges, hottest_named(finding->charges, true),
                "The hottest function there is");
}

/* The share that has no own code and no known cause either. */
static double unexplained_outside(const Charges *charges)
{
    const CallTree *tree = &charges->view->tree;
    int64_t weight = 0;
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++)
        if (charges->of_node[node].owner == TRIE_ROOT &&
            !(charges->of_node[node].context & (PARKED | IN_PROFILER)) &&
            causes[charges->of_node[node].cause].rank == RANK_INCIDENTAL)
            weight += tree->self.at[node].weight;
    return view_share(charges->view, weight);
}

static Finding *add_remedy(Story *story, const char *code, const char *title, SayFinding *say,
                           const char *remedy)
{
    Finding *finding = add_profile_finding(story, story->profiles[ROLE_WORK], NO_ID, say);
    finding->code = code;
    finding->title = title;
    finding->experiment = remedy;
    finding->is_remedy = finding->stands_for_kind = true;
    finding->saving = profile_stake(story, ROLE_WORK);
    return finding;
}

/* Without frame pointers a stack may skip frames and still reach its root. */
static bool skips_main(const Charges *charges)
{
    const CallTree *tree = &charges->view->tree;
    int64_t weight = 0;
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++)
        if (charges->of_node[node].owner == TRIE_ROOT &&
            charges->of_node[node].context & UNDER_RUST_MAIN)
            weight += tree->self.at[node].weight;
    return view_share(charges->view, weight) >= MOST;
}

bool find_no_story(Story *story, const Charges *charges, double largest_own)
{
    const View *view = charges->view;
    double unnamed = view_share(view, charges->unnamed.weight);
    const Filter *filter = story->facts->filter;
    bool is_guess = view->filters.len == 0 && !(filter && filter->own.len > 0);
    bool is_broken = is_guess && skips_main(charges);
    vec_each (caveat, &view->caveats)
        is_broken |= str_is(caveat->code, code_name(CODE_BROKEN_STACKS));
    if (view->tree.trie.nodes.len == 1 || view->whole.weight == 0)
        add_remedy(story, "no-work", "No work", say_no_work, NULL)->saving = 0;
    else if (unnamed >= MOST && (largest_own < FLAT_SHARE || is_broken))
        add_remedy(story, "no-symbols", "No symbols", say_unnamed,
                   "Install debug symbols or build without stripping, or have a JIT write its "
                   "symbol map (node --perf-basic-prof), and record again.")
            ->share = unnamed;
    else if (is_broken)
        add_remedy(story, "broken-stacks", "Broken stacks", say_broken,
                   frame_pointer_remedy(view->stacks));
    else
        return find_only_profiler(story, charges);
    return true;
}

void find_no_culprit(Story *story, bool has_owners, double largest)
{
    const Charges *charges = story->profiles[ROLE_WORK];
    const View *view = charges->view;
    double stake = profile_stake(story, ROLE_WORK);
    double active = view_share(view, view->tree.total[TRIE_ROOT].weight - charges->parked.weight -
                                         charges->profiler.weight);
    if (has_owners && active > 0 && unexplained_outside(charges) >= MOST * active) {
        Finding *finding =
            add_remedy(story, OUTSIDE_OWN_CODE, "Outside own code", say_outside,
                       "Less work for each request, or fewer layers, is what can lower this. If "
                       "some of that code is yours, name it with --own.");
        finding->share = view_share(view, charges->outside.weight);
        finding->saving = stake * fmax(FLAT_SHARE, finding->share * 0.4);
    } else if (largest < FLAT_SHARE * active) {
        find_phases(charges, &story->phases);
        add_remedy(story, "flat", "A flat profile", say_flat,
                   "No small change will save much. Try doing less of the largest phase: skip, "
                   "cache or divide its input.")
            ->saving = stake * FLAT_SHARE;
    }
}
