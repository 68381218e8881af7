#include "cli/commands.h"
#include "doc/terminal.h"
#include "emit/json.h"
#include "findings/story_json.h"
#include "measure/load_caveats.h"
#include "measure/selected_endpoint.h"
#include "page/sections/trend.h"
#include "trend/leading.h"

/* A caveat on another profile than the headline's says which, or it would seem to weaken that. */
static void add_profile_caveats(const Story *story, const Charges *charges, Caveats *caveats,
                                Arena *arena)
{
    const Charges *lead = story->findings.at[0].charges;
    vec_each (caveat, &charges->view->caveats) {
        Caveat named = *caveat;
        if (lead && lead != charges)
            named.text = arena_printf(arena, "For %.*s: %.*s", STR_ARG(charges->view->metric.name),
                                      STR_ARG(caveat->text));
        caveats_add(caveats, named);
    }
}

static void add_caveats(const Story *story, Caveats *caveats, Arena *arena)
{
    group_load_caveats(story->group, caveats, arena);
    vec_each (finding, &story->findings)
        if (finding->charges)
            add_profile_caveats(story, finding->charges, caveats, arena);
    vec_each (caveat, &facts_queries(story->facts, story->group)->caveats)
        caveats_add(caveats, *caveat);
    size_t kept = 0;
    vec_each (caveat, caveats) {
        bool is_repeat = false;
        for (size_t i = 0; i < kept; i++)
            is_repeat |= str_equal(caveats->at[i].code, caveat->code);
        if (!is_repeat)
            caveats->at[kept++] = *caveat;
    }
    caveats->len = kept;
}

static void describe(Doc *doc, const Story *story, const Caveats *caveats)
{
    Node *box = doc_open(doc, NODE_BOX, NULL);
    if (story->group->label.len > 0)
        doc_add(doc, NODE_HEADING, NULL, "%.*s", STR_ARG(story->group->label))->number = 2;
    doc_open(doc, NODE_PARAGRAPH, "answer");
    say_headline(doc, story);
    describe_findings(doc, story);
    describe_budget(doc, story);
    doc_caveats(doc, caveats);
    doc_close(doc, box);
}

/* A filter need not suit every group, but it must suit some. */
static bool check_filter(Session *session, Facts *facts)
{
    const Fact *failed = NULL;
    vec_each (group, &session->grouping.groups) {
        if (default_metric(&group->artifacts).len == 0)
            continue;
        Target flame = {.kind = TARGET_FLAME, .name = STR("flame"), .function = NO_ID};
        failed = fact_resolve(facts, group, NULL, &flame);
        if (!failed->failure)
            return true;
    }
    return !failed || fail(&session->err, NOWHERE, "%.*s", STR_ARG(failed->why));
}

static void write_stories(Session *session, Facts *facts, const Artifacts *files)
{
    Doc doc = {.medium = MEDIUM_TERMINAL, .facts = facts};
    JsonWriter *json = &(JsonWriter){.out = &session->out};
    const Grouping *grouping = &session->grouping;
    bool wants_json = session->options->json;
    Trend trend;
    TrendPart series = trend_for_report(&trend, facts->stacks, files, grouping, facts->filter);
    if (series != TREND_ABSENT && !wants_json)
        describe_trend_answer(&doc, &trend);
    vec_each (group, &grouping->groups) {
        if (series == TREND_REPLACES && !wants_json)
            break;
        Story story;
        Caveats caveats = {0};
        story_build(&story, facts, group);
        add_caveats(&story, &caveats, &facts->arena);
        doc_about(&doc, group, NULL);
        if (!wants_json) {
            describe(&doc, &story, &caveats);
        } else if (group == grouping->groups.at) {
            emit_document(json);
            emit_story(json, &doc, &story, &caveats, series != TREND_ABSENT ? &trend : NULL);
            emit_array(on_new_line(json, 1), "other_groups");
        } else {
            emit_object(on_new_line(json, 1), NULL);
            emit_story(json, &doc, &story, &caveats, NULL);
            emit_end(json);
        }
        vec_free(&caveats);
        story_free(&story);
    }
    if (wants_json) {
        emit_end(json);
        emit_end(json);
    } else {
        terminal_write_doc(&session->out, session->terminal, &doc);
    }
    doc_free(&doc);
    trend_free(&trend);
}

Status command_summary(Session *session)
{
    Artifacts found = {0};
    Filter filter = session->options->filter;
    Facts facts = {.stacks = &session->evidence.stacks, .filter = &filter};
    bool ok = session_read(session, &session->options->inputs, &found) && session_seal(session) &&
              filter_find_endpoint(&filter, &session->evidence, &session->err);
    if (ok) {
        grouping_build(&session->grouping, &found);
        grouping_select_endpoint(&session->grouping, &filter);
    }
    if (ok && session->grouping.groups.len == 0)
        ok = fail(&session->err, NOWHERE, "every run is a warm-up, so nothing counts");
    ok = ok && check_filter(session, &facts);
    if (ok)
        write_stories(session, &facts, &found);
    facts_free(&facts);
    vec_free(&found);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
