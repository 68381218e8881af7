/* Findings in the profile of work: the own functions that hold it, and the usual causes spread over
 * many of them. */
#include <math.h>

#include "findings/internal.h"

enum { MOST_OWNERS = 4 };
/* A cause that no one function accounts for is told from this share. */
#define SPREAD_SHARE 0.10
/* A second function with this much of the first one's share is named beside it. */
#define CLOSE 0.85
/* With fewer samples, a share can be off by about twenty points. */
#define LEAST_SAMPLES 30

/* A share that rests on a handful of samples may be chance. */
static bool has_samples(const View *view, Cost cost, int64_t least)
{
    return !view->metric.counted || view->metric.guessed || view->metric.traced ||
           (int64_t)cost.count >= least;
}

static bool has_enough_samples(const View *view, Cost cost)
{
    return has_samples(view, cost, 5);
}

static void say_filters(Doc *doc, const View *view)
{
    if (view->filters.len > 0 && !doc->citing)
        doc_say(doc, NULL, " under `%.*s`", STR_ARG(buf_str(&view->filters)));
}

static void say_hot_code(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    Telling t = telling_of(doc, story, finding);
    if (is_headline && !has_samples(t.view, t.view->whole, LEAST_SAMPLES))
        doc_say(doc, NULL, "There are too few samples to be sure, but ");
    say_owner(&t, finding, is_headline);
    bool is_self = finding->charges->kinds[finding->function] != CODE_OWN;
    if (!(is_self ? doc_say(doc, &t.topic, " holds {self%s} of %s", t.metric, t.measure)
                  : doc_say(doc, &t.topic, " holds {%s} of %s", t.cost, t.measure)))
        doc_say(doc, NULL, " is among the costliest code");
    say_filters(doc, t.view);
    say_spending(doc, finding);
    doc_say(doc, NULL, ". ");
    if (finding->built_in)
        doc_say(doc, NULL, "Its hot line calls `%s`, whose cost V8 counts as the caller’s. ",
                finding->built_in->call);
    if (is_self)
        say_kernel(&t, finding->charges);
    if (is_headline && finding->rival) {
        Telling rival = telling_of(doc, story, finding->rival);
        say_owner(&rival, finding->rival, true);
        doc_say(doc, &rival.topic, " is close behind, with {%s}", rival.cost);
        doc_say(doc, NULL, ". ");
    }
    if (is_headline)
        return;
    if (!is_self && story->budget.sources[BUDGET_CPU])
        doc_say(doc, &t.topic, "That is {%s&per=request} for each request. ", t.cost);
    for (CauseId cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        if (finding->lesser_causes & 1U << cause)
            doc_say(doc, &t.topic, "Within it, {own&in=%s%s} of %s goes to %s. ",
                    causes[cause].code, t.metric, t.measure, causes[cause].activity);
    if (finding->also) {
        Telling also = telling_of(doc, story, finding->also);
        doc_say(doc, &also.topic, "It also makes {%s} of the allocated memory. ", also.cost);
    }
}

static void say_top_allocator(Doc *doc, const Story *story)
{
    const Charges *allocation = story->profiles[ROLE_ALLOCATION];
    if (allocation && allocation->owners.len > 0) {
        uint32_t function = allocation->owners.at[0];
        Finding top = {.charges = allocation,
                       .function = function,
                       .share = view_share(allocation->view, allocation->own[function].weight)};
        Telling t = telling_of(doc, story, &top);
        doc_say(doc, &t.topic, "The top allocator is {name}, with {%s} of the bytes. ", t.cost);
    } else {
        doc_say(doc, NULL, "An allocation profile would name the code that makes the garbage. ");
    }
}

/* The fraction of a cause's cost that the other findings on the same profile count too. */
static double counted_elsewhere(const Story *story, const Charges *charges, CauseId cause)
{
    double counted = 0;
    vec_each (other, &story->findings) {
        if (other->charges != charges)
            continue;
        if (other->function != NO_ID)
            counted += (double)charged_for(charges, other->function, cause).weight;
        else if (strcmp(other->code, OUTSIDE_OWN_CODE) == 0 && cause != CAUSE_GC)
            counted += (double)charged_for(charges, NO_ID, cause).weight;
    }
    return counted / (double)charges->of_cause[cause].weight;
}

static void say_spread(Doc *doc, const Story *story, const Finding *finding, bool is_headline)
{
    Telling t = telling_of(doc, story, finding);
    const Cause *cause = finding->subject;
    doc_say(doc, NULL, "{part&in=%s%s} of %s goes to %s. ", cause->code, t.metric, t.measure,
            cause->activity);
    double twice =
        is_headline ? 0 : counted_elsewhere(story, finding->charges, (CauseId)(cause - causes));
    if (twice >= SMALL_SHARE)
        doc_say(doc, NULL, "%s of that is counted in other findings too. ",
                twice > 0.5 ? "Most" : "Part");
    if (cause == &causes[CAUSE_GC] && (!is_headline || story->profiles[ROLE_ALLOCATION]))
        say_top_allocator(doc, story);
}

/* Leaves a cause to the function already found that has most of it, and is true if there is one. */
static bool tell_with_owner(Story *story, const Charges *charges, CauseId cause)
{
    _Static_assert(CAUSE_COUNT <= 32, "lesser_causes has a bit for each");
    vec_each (finding, &story->findings) {
        if (finding->function == NO_ID ||
            (double)charged_for(charges, finding->function, cause).weight <=
                0.6 * (double)charges->of_cause[cause].weight)
            continue;
        if (finding->spending.cause != cause)
            finding->lesser_causes |= 1U << cause;
        return true;
    }
    return false;
}

/* Adds the causes that no function already found accounts for. Returns the largest share. */
static double find_spread_causes(Story *story, const Charges *charges, double stake)
{
    double largest = 0;
    for (CauseId cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++) {
        double share = view_share(charges->view, charges->of_cause[cause].weight);
        if (share < SPREAD_SHARE || !has_enough_samples(charges->view, charges->of_cause[cause]) ||
            tell_with_owner(story, charges, cause))
            continue;
        Finding *finding = add_profile_finding(story, charges, NO_ID, say_spread);
        take_cause(finding, cause);
        finding->subject = &causes[cause];
        finding->share = share;
        /* A cost with many sources is seldom mended whole, but a warm start avoids all start-up. */
        double mended = share * (cause == CAUSE_START_UP ? 1 : 0.7);
        finding->saving = stake * mended;
        largest = fmax(largest, mended);
    }
    return largest;
}

/* Without any own code, the largest self cost is the best that can be named. */
static double find_hottest(Story *story, const Charges *charges, double stake)
{
    uint32_t function = hottest_named(charges, false);
    if (function == NO_ID)
        return 0;
    Finding *finding = add_profile_finding(story, charges, function, say_hot_code);
    finding->share = view_share(charges->view, charges->view->functions[function].self.weight);
    finding->saving = stake * finding->share;
    return finding->share;
}

static void note_rival(Story *story)
{
    Finding *first = story->findings.at;
    if (story->findings.len < 2 || first[1].share < fmax(FLAT_SHARE, CLOSE * first->share))
        return;
    Finding *rival = arena_new(&story->facts->arena, Finding, 1);
    *rival = first[1];
    first->rival = rival;
}

static void find_blame(Story *story, const Charges *charges, const Ids *owners)
{
    const View *view = charges->view;
    double stake = profile_stake(story, ROLE_WORK);
    double largest = owners->len == 0 ? find_hottest(story, charges, stake) : 0;
    for (size_t i = 0; i < owners->len && i < MOST_OWNERS; i++) {
        double share = view_share(view, charges->own[owners->at[i]].weight);
        if ((share < SMALL_SHARE && (i > 0 || view->filters.len == 0)) ||
            (i > 0 && !has_enough_samples(view, charges->own[owners->at[i]])))
            break;
        add_profile_finding(story, charges, owners->at[i], say_hot_code)->saving = stake * share;
        largest = fmax(largest, share);
    }
    note_rival(story);
    find_no_culprit(story, owners->len > 0,
                    fmax(largest, find_spread_causes(story, charges, stake)));
}

/* Leaves out the functions that only wait for other threads, whose own stacks tell the story. */
static void list_workers(const Charges *charges, Ids *owners)
{
    const Ids *all = &charges->owners;
    for (size_t i = 0; i < all->len && owners->len < MOST_OWNERS; i++)
        if (charges->parked.weight == 0 || spending_of(charges, all->at[i]).parked <= 0.5)
            vec_push(owners, all->at[i]);
    if (owners->len == 0)
        vec_each (owner, all)
            vec_push(owners, *owner);
}

void find_in_work(Story *story)
{
    const Charges *charges = story->profiles[ROLE_WORK];
    if (!charges)
        return;
    Ids owners = {0};
    list_workers(charges, &owners);
    double largest = owners.len ? view_share(charges->view, charges->own[owners.at[0]].weight) : 0;
    if (!find_no_story(story, charges, largest))
        find_blame(story, charges, &owners);
    vec_free(&owners);
    Finding *best = story->findings.at;
    vec_each (finding, &story->findings)
        best = finding->saving > best->saving ? finding : best;
    if (best)
        best->stands_for_kind = true;
}
