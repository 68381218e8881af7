#include "page/sections/coverage.h"

#include <math.h>

#include "measure/load.h"
#include "measure/load_caveats.h"
#include "measure/pool.h"
#include "page/appendices.h"
#include "page/sections/plans.h"
#include "page/sections/subjects.h"

/* Unread files named for each lane; the evidence section lists them all. */
enum { REMEDIES_SHOWN = 2 };

static void begin_lane(Doc *doc, const char *name, bool ran)
{
    doc_term(doc, ran ? "ran" : "skipped", str_of(name));
}

static bool has_unread(const Evidence *evidence, Lane lane)
{
    vec_each (ignored, &evidence->ignored)
        if (ignored->lane == lane)
            return true;
    return false;
}

/* Says what to do about the files of this lane that were not read. */
static void describe_unread_files(Page *page, Lane lane)
{
    size_t count = 0;
    vec_each (ignored, &page->evidence->ignored)
        if (ignored->lane == lane && ++count <= REMEDIES_SHOWN)
            doc_add(&page->doc, NODE_PARAGRAPH, "remark", "**Not read:** `%.*s`: %.*s",
                    STR_ARG(ignored->path), STR_ARG(ignored->reason));
}

static void describe_skipped(Page *page, Lane lane, const char *name, const char *absence,
                             const char *unmeasured)
{
    Doc *doc = &page->doc;
    begin_lane(doc, name, false);
    doc_say(doc, NULL, "Not measured (%s): %s.",
            has_unread(page->evidence, lane) ? "its files could not be used" : absence, unmeasured);
}

static void describe_tool(Doc *doc, const Artifact *artifact)
{
    Str tool = provenance_get(&artifact->provenance, "tool");
    doc_say(doc, NULL, "%.*s", STR_ARG(tool.len ? tool : artifact->format));
}

static void describe_load_lane(Page *page, const Group *group)
{
    const Artifact *first = NULL;
    size_t counted = 0;
    size_t profiled = 0;
    bool failed = false;
    vec_each (run, &group->runs) {
        if (!run->load || !run_is_counted(group, run)) {
            profiled += run->load != NULL;
            continue;
        }
        first = first ? first : run->load;
        counted++;
        vec_each (threshold, &run->load->load->thresholds)
            failed |= threshold->failed;
    }
    if (!first) {
        describe_skipped(page, LANE_LOAD, "Load", "no load result",
                         "latency, throughput, errors, and any cost per request");
        return;
    }
    Doc *doc = &page->doc;
    begin_lane(doc, "Load", true);
    doc_say(doc, NULL, "%zu run%s of ", counted, plural((double)counted));
    describe_tool(doc, first);
    doc_say(doc, NULL, ", %s model", load_model_name(first->load->model));
    if (profiled > 0)
        doc_say(doc, NULL, ", and %zu more under the profiler", profiled);
    doc_say(doc, NULL, ".");
    if (failed)
        doc_flag(doc, "threshold failed");
}

static bool has_tables(const Group *group)
{
    vec_each (artifact, &group->artifacts)
        if ((*artifact)->tables.len > 0)
            return true;
    return false;
}

static void describe_other_profile_count(Doc *doc, const Group *group, const View *view)
{
    size_t others = 0;
    vec_each (artifact, &group->artifacts)
        others += (*artifact)->profile.metrics.len > 0 &&
                  !profile_metric(&(*artifact)->profile, view->metric.name);
    if (others > 0)
        doc_say(doc, NULL, " %zu more measure%s something else, and %s not added.", others,
                others == 1 ? "s" : "", others == 1 ? "is" : "are");
}

static bool caveat_gives_idle_share(const View *view)
{
    vec_each (caveat, &view->caveats)
        if (str_is(caveat->code, code_name(CODE_MOSTLY_IDLE)))
            return true;
    return false;
}

static void describe_profile_lane(Page *page, const Group *group, const View *view,
                                  const RequestCost *cost)
{
    if (!view) {
        describe_skipped(page, LANE_PROFILE, "Profile",
                         has_tables(group) ? "tables only, with no stacks" : "no profile",
                         "which code the time goes to");
        return;
    }
    Doc *doc = &page->doc;
    Buf method = {0};
    view_describe_method(view, &method);
    begin_lane(doc, "Profile", true);
    doc_say(doc, NULL, "%zu profile%s of %s, %s", view->artifacts.len,
            plural((double)view->artifacts.len), spell_view_measure(view).text, buf_c_str(&method));
    if (view->idle.weight > 0) {
        doc_say(doc, NULL, ". Idle time");
        if (!caveat_gives_idle_share(view))
            doc_say(doc, NULL, ", %s of the recording,", spell_share(view_idle_share(view)).text);
        doc_say(doc, NULL, " is %s", view->keeps_idle ? "counted" : "set aside");
    }
    doc_say(doc, NULL, ".");
    describe_other_profile_count(doc, group, view);
    Str divisor = buf_str(&cost->text);
    if (names_find(&page->divisors, divisor) != NO_ID)
        divisor = STR("the requests that the comparison names");
    if (!isnan(cost->requests))
        doc_add(&page->doc, NODE_SPAN, "remedy", " Cost per request is divided by %.*s.",
                STR_ARG(divisor));
    else if (group->all_loads.len > 0)
        doc_add(&page->doc, NODE_SPAN, "remedy", " Cost per request is unknown. %.*s",
                STR_ARG(buf_str(&cost->text)));
    vec_free(&method);
}

static void describe_database_lane(Page *page, const Group *group, const QuerySummary *queries,
                                   const RequestCost *cost)
{
    const PlanSummaries *plans = plans_of(&page->doc, group);
    if (queries->sources.len == 0 && plans->len > 0) {
        begin_lane(&page->doc, "Database", true);
        doc_say(&page->doc, NULL, "%zu query plan%s from ", plans->len, plural((double)plans->len));
        describe_tool(&page->doc, plans->at[0].runs.at[0].artifact);
        doc_say(&page->doc, NULL, ".");
        doc_add(&page->doc, NODE_SPAN, "remedy", " How often a statement runs is unknown.");
        return;
    }
    if (queries->sources.len == 0) {
        describe_skipped(page, LANE_DATABASE, "Database", "no statement statistics",
                         "slow statements, queries per request, and the need for any index");
        return;
    }
    Doc *doc = &page->doc;
    size_t count = queries->statements.len;
    begin_lane(doc, "Database", true);
    doc_say(doc, NULL, "%s statement%s from ", spell_count((double)count).text,
            plural((double)count));
    describe_tool(doc, queries->sources.at[0]);
    if (queries->sources.len > 1)
        doc_say(doc, NULL, ", in %zu repeats", queries->sources.len);
    doc_say(doc, NULL, ".");
    if (count == 0)
        return;
    Buf divisor = {0};
    query_summary_describe_divisor(queries, &divisor);
    if (isnan(queries->all.median.per_request))
        doc_add(doc, NODE_SPAN, "remedy", " Queries per request are unknown. %s",
                buf_c_str(&divisor));
    else
        doc_add(doc, NODE_SPAN, "remedy", " Calls are divided by %s.",
                str_equal(buf_str(&divisor), buf_str(&cost->text)) ? "the same requests"
                                                                   : buf_c_str(&divisor));
    vec_free(&divisor);
}

static void add_all(Caveats *all, const Caveats *some)
{
    vec_each (caveat, some)
        caveats_add(all, *caveat);
}

/* A lane for each kind, such as benchmarks, that an investigation may well do without. */
static void describe_subject_lanes(Doc *doc, const Group *group)
{
    each_evidence_kind (kind) {
        const Measurements *all =
            (*kind)->gives_verdict ? facts_measurements(doc->facts, group, *kind) : NULL;
        if (!all || all->sources.len == 0)
            continue;
        begin_lane(doc, subject_heading(doc, *kind, "s"), true);
        doc_say(doc, NULL, "%s in %zu file%s.", spell_count((double)all->subjects.len).text,
                all->sources.len, plural((double)all->sources.len));
    }
}

/* Repeats tend to share their weaknesses, so only the first of each kind shows at once. */
static void list_caveats(Page *page, const Caveats *all)
{
    Caveats first = {0};
    Caveats rest = {0};
    vec_each (caveat, all) {
        bool is_repeat = false;
        vec_each (known, &first)
            is_repeat |= str_equal(known->code, caveat->code);
        Caveats *list = is_repeat ? &rest : &first;
        vec_push(list, *caveat);
    }
    doc_caveats(&page->doc, &first);
    Node *more = rest.len > 0 ? doc_more(&page->doc, "repeats of the same caveats for other files",
                                         "%zu more like these", rest.len)
                              : NULL;
    if (more) {
        doc_caveats(&page->doc, &rest);
        doc_close(&page->doc, more);
    }
    vec_free(&first);
    vec_free(&rest);
}

void describe_caveats(Page *page, const Group *group, const View *view)
{
    Facts *facts = page->doc.facts;
    RequestCost cost = view ? request_cost(group, view, page->filter) : (RequestCost){0};
    Caveats caveats = {0};
    each_evidence_kind (kind)
        if ((*kind)->gives_verdict)
            add_all(&caveats, &facts_measurements(facts, group, *kind)->caveats);
    group_load_caveats(group, &caveats, &page->arena);
    if (view)
        add_all(&caveats, &view->caveats);
    add_all(&caveats, &cost.caveats);
    add_all(&caveats, &facts_queries(facts, group)->caveats);
    vec_each (artifact, &group->artifacts)
        vec_each (caveat, &(*artifact)->caveats)
            if (!(*artifact)->load && pool_uses_caveat(&group->artifacts, *artifact, caveat))
                caveats_add(&caveats, *caveat);
    list_caveats(page, &caveats);
    /* Beside a load result, an unread file of that lane is only the test's script. */
    if (group->all_loads.len == 0)
        describe_unread_files(page, LANE_LOAD);
    describe_unread_files(page, LANE_PROFILE);
    describe_unread_files(page, LANE_DATABASE);
    vec_free(&caveats);
    request_cost_free(&cost);
}

void coverage_section(Page *page, const Group *group, const View *view)
{
    Doc *doc = &page->doc;
    RequestCost cost = view ? request_cost(group, view, page->filter) : (RequestCost){0};
    Node *section = appendix_open(doc, "coverage", group, "Method",
                                  "What was measured, with which tools, and what was not");
    section->keep = KEEP_ANSWER;
    doc_open(doc, NODE_TERMS, "lanes");
    describe_subject_lanes(doc, group);
    describe_load_lane(page, group);
    describe_profile_lane(page, group, view, &cost);
    describe_database_lane(page, group, facts_queries(doc->facts, group), &cost);
    doc_close(doc, section);
    request_cost_free(&cost);
}
