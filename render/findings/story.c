#include <math.h>

#include "base/number.h"
#include "findings/internal.h"
#include "lines/lines.h"

Finding *add_finding(Story *story, const char *code, const char *title, SayFinding *say)
{
    vec_push(&story->findings,
             (Finding){.code = code, .title = title, .say = say, .function = NO_ID, .share = NAN});
    return &story->findings.at[story->findings.len - 1];
}

void take_cause(Finding *finding, CauseId cause)
{
    finding->code = causes[cause].code;
    finding->title = causes[cause].title;
    finding->experiment = causes[cause].experiment;
}

Finding *add_profile_finding(Story *story, const Charges *charges, uint32_t function,
                             SayFinding *say)
{
    Finding *finding = add_finding(story, NULL, NULL, say);
    finding->charges = charges;
    finding->metric = charges->view->metric.name;
    finding->function = function;
    if (function != NO_ID) {
        finding->share = view_share(charges->view, charges->own[function].weight);
        finding->spending = spending_of(charges, function);
    }
    take_cause(finding, finding->spending.cause);
    return finding;
}

/* The time that a profile holds, in nanoseconds. Bare samples are taken to fill its duration. */
static double time_in(const Charges *charges)
{
    if (!charges)
        return 0;
    const View *view = charges->view;
    if (str_is(view->metric.unit, UNIT_NANOSECONDS))
        return (double)view->whole.weight / (double)power_of_ten(view->metric.places);
    double sum = 0;
    vec_each (artifact, &view->artifacts)
        sum += (double)(*artifact)->profile.duration_ns;
    return sum;
}

/* A profile's time for each request, as a fraction of the mean latency; NAN when unknown. */
static double budget_stake(const Budget *budget, BudgetPart part)
{
    const Fact *whole = budget->sources[part];
    return whole && budget->mean > 0 ? whole->as[AS_TIME] / budget->mean : NAN;
}

double profile_stake(const Story *story, MetricRole role)
{
    double of_work = budget_stake(&story->budget, BUDGET_CPU);
    of_work = isnan(of_work) ? 1 : of_work;
    if (role == ROLE_WORK)
        return of_work;
    double stake = budget_stake(&story->budget, role == ROLE_LOCKS ? BUDGET_LOCKS : BUDGET_WAITS);
    if (!isnan(stake) || !story->profiles[ROLE_WORK])
        return isnan(stake) ? 1 : stake;
    double work = time_in(story->profiles[ROLE_WORK]);
    return work > 0 ? of_work * time_in(story->profiles[role]) / work : 0.5;
}

static const Charges *charges_for(Story *story, Str metric)
{
    Target target = {
        .kind = TARGET_FLAME, .name = STR("flame"), .metric = metric, .function = NO_ID};
    const Fact *fact = fact_resolve(story->facts, story->group, NULL, &target);
    return fact->failure ? NULL : facts_charges(story->facts, fact->view);
}

/* With --metric, the story is of that metric alone. */
static void find_profiles(Story *story)
{
    const Filter *filter = story->facts->filter;
    bool is_chosen = filter && filter->metric.len > 0;
    for (MetricRole role = 0; role < (is_chosen ? 1 : ROLE_COUNT); role++) {
        Str metric = is_chosen ? filter->metric : metric_for_role(&story->group->artifacts, role);
        const Charges *charges = metric.len > 0 ? charges_for(story, metric) : NULL;
        if (charges)
            story->profiles[metric_role(&charges->view->metric)] = charges;
    }
}

/* A stable sort: there are few, and ties keep the order in which they were found. */
static void rank(Story *story)
{
    Finding *all = story->findings.at;
    for (size_t i = 1; i < story->findings.len; i++)
        for (size_t j = i; j > 0 && all[j].saving > all[j - 1].saving; j--) {
            Finding moved = all[j];
            all[j] = all[j - 1];
            all[j - 1] = moved;
        }
}

static bool is_named(const Story *story, const bool *chosen, uint32_t function)
{
    for (size_t i = 0; function != NO_ID && i < story->findings.len; i++)
        if (chosen[i] && story->findings.at[i].function == function)
            return true;
    return false;
}

/* Each kind of evidence is heard once before any is heard twice. */
static void choose(Story *story)
{
    bool *chosen = mem_new(bool, story->findings.len);
    size_t count = 0, kept = 0;
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < story->findings.len && count < MOST_FINDINGS; i++) {
            const Finding *finding = &story->findings.at[i];
            bool wanted = round == 0 ? finding->stands_for_kind || i == 0
                                     : !chosen[i] && !is_named(story, chosen, finding->function);
            count += wanted;
            chosen[i] |= wanted;
        }
    for (size_t i = 0; i < story->findings.len; i++)
        if (chosen[i])
            story->findings.at[kept++] = story->findings.at[i];
    story->findings.len = kept;
    free(chosen);
}

/* The source gives a JVM method its file, and shows the calls that V8 gives no frame. */
static void consult_source(Finding *finding)
{
    const View *view = finding->charges->view;
    const Excerpt *excerpt = excerpt_of(view->artifacts.at[0], view->stacks, finding->function);
    if (!excerpt || excerpt->stale.len > 0)
        return;
    if (finding->location.file.len == 0)
        finding->location.file = excerpt->path;
    if (strcmp(finding->code, causes[CAUSE_NONE].code) != 0 || finding->spending.in_itself <= 0.5 ||
        !str_is(view->artifacts.at[0]->format, "cpuprofile"))
        return;
    LineCost hottest = hottest_line(view, finding->function);
    /* A long line does too many things for one call to be blamed. */
    enum { LONGEST_TELLING_LINE = 120 };
    if (hottest.self.weight > finding->charges->own[finding->function].weight / 2 &&
        hottest.text.len <= LONGEST_TELLING_LINE)
        finding->built_in = built_in_on_line(hottest.text);
    if (finding->built_in)
        take_cause(finding, finding->built_in->cause);
}

static void locate_in(Story *story, const Charges *charges)
{
    const Stacks *stacks = charges->view->stacks;
    uint32_t *hottest = NULL;
    vec_each (finding, &story->findings) {
        if (finding->charges != charges || finding->function == NO_ID)
            continue;
        hottest = hottest ? hottest : hottest_own_frames(charges, story->facts->filter);
        uint32_t id = hottest[finding->function];
        if (charges->kinds[finding->function] != CODE_OWN)
            id = charges->view->hottest_frame[finding->function];
        const Frame *frame = id == NO_ID ? &(Frame){0} : &stacks->frames.at[id];
        finding->location = (Location){frame->source ? stacks_text(stacks, frame->source)
                                                     : function_file(stacks, finding->function),
                                       frame->line};
        consult_source(finding);
    }
    free(hottest);
}

/* Advice to capture statement statistics is of no use to someone who has them. */
static void point_to_statements(Story *story)
{
    bool has_statistics = false;
    vec_each (artifact, &story->group->artifacts)
        has_statistics |= (*artifact)->queries != NULL;
    vec_each (finding, &story->findings)
        if (has_statistics && finding->experiment == causes[CAUSE_DATABASE].experiment)
            finding->experiment = "Batch or cache the statement with the most calls, and profile "
                                  "again.";
}

void story_build(Story *story, Facts *facts, const Group *group)
{
    *story = (Story){.facts = facts, .group = group};
    find_profiles(story);
    story->budget = budget_of(facts, group);
    find_in_work(story);
    find_in_resources(story);
    find_in_database(story);
    find_in_subjects(story);
    rank(story);
    choose(story);
    for (MetricRole role = 0; role < ROLE_COUNT; role++)
        if (story->profiles[role])
            locate_in(story, story->profiles[role]);
    point_to_statements(story);
}

void story_free(Story *story)
{
    vec_free(&story->phases);
    vec_free(&story->findings);
}
