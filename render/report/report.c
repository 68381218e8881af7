#include "report/report.h"

#include "block/fields.h"
#include "measure/selected_endpoint.h"
#include "page/appendices.h"
#include "page/graph_paths.h"
#include "page/notes.h"
#include "page/sections/coverage.h"
#include "page/sections/evidence.h"
#include "page/sections/sections.h"
#include "page/sections/summary.h"
#include "page/sections/trend.h"
#include "page/title.h"
#include "page/writeup/writeup.h"
#include "trend/leading.h"
#include "writeup/cited_groups.h"

/* A group, and its view in the page's metric if it has a profile. */
typedef struct {
    const Group *group;
    const View *view;
} GroupPart;

typedef VEC(GroupPart) GroupParts;

static bool has_profile(const Group *group)
{
    return default_metric(&group->artifacts).len > 0;
}

/* A filter need not suit every group, as when a thread runs in only one, but it must suit some. */
static bool build_views(Page *page, GroupParts *parts)
{
    bool any_failed = false, any_built = false;
    vec_each (part, parts) {
        if (!has_profile(part->group))
            continue;
        part->view = facts_view(&page->facts, part->group, STR(""), page->err);
        any_built |= part->view != NULL;
        any_failed |= !part->view;
    }
    return any_built || !any_failed;
}

static void describe_opening(Page *page, const GroupParts *parts)
{
    size_t count = parts->len;
    if (count > 1 && parts->at[0].group->next_subject)
        doc_add(&page->doc, NODE_PARAGRAPH, "aside",
                "The names of these files say that they measure different things, so each subject "
                "is shown on its own. If they are repeats, state relation = repeats.");
    else if (count != 1)
        doc_add(&page->doc, NODE_PARAGRAPH, "aside", "%s",
                count ? "These runs were made under different conditions, so each group is shown "
                        "on its own. To compare two of them, use flamecite diff."
                      : "Every run is a warm-up, so nothing counts.");
    vec_each (part, parts) {
        /* One box, so that Markdown never keeps an answer and leaves out its caveats. */
        Node *box = doc_open(&page->doc, NODE_BOX, NULL);
        box->detail = arena_printf(&page->arena, "the summary%s%.*s", count > 1 ? " of " : "",
                                   STR_ARG(count > 1 ? part->group->label : STR("")));
        describe_summary(page, part->group, part->view);
        describe_caveats(page, part->group, part->view);
        doc_close(&page->doc, box);
    }
}

/* A write-up that spans several groups is itself the answer, so their summaries wait for it. */
static void describe_top(Page *page, const Report *report, Str title, const GroupParts *parts)
{
    if (!report->audit) {
        describe_opening(page, parts);
        return;
    }
    number_writeup_notes(page, report->audit);
    if (report->is_draft)
        describe_draft_stamp(page, report->audit);
    if (parts->len == 1)
        describe_opening(page, parts);
    else
        describe_writeup_verdict(page, report->audit);
    writeup_section(page, report->audit, title);
    describe_claim_counts(page, report->audit);
}

/* A group's sections lead the page only when nothing else does. */
static void describe_group(Page *page, const GroupPart *part, bool has_writeup, size_t count)
{
    Doc *doc = &page->doc;
    const View *view = part->view;
    if (has_writeup && count > 1) {
        Node *section = appendix_open(doc, "runs", part->group, "Summary",
                                      "The key figures, the findings and the caveats");
        section->keep = KEEP_ANSWER;
        describe_summary(page, part->group, view);
        describe_caveats(page, part->group, view);
        doc_close(doc, section);
    }
    const Node *earlier = doc->root.last;
    describe_sections(page, part->group, view);
    fold_sections(doc, earlier, !has_writeup && count == 1 ? (view ? 1 : 2) : 0);
    coverage_section(page, part->group, view);
}

static void describe_attachments(Page *page, const Attachments *attachments)
{
    doc_add(&page->doc, NODE_PARAGRAPH, "remark attached",
            "**The attached originals are not redacted.** "
            "This page holds %s file%s (%s) exactly as %s written, with any credentials and "
            "personal data. `flamecite extract` takes them out.",
            spell_count((double)attachments->count).text, plural((double)attachments->count),
            spell_bytes((double)attachments->bytes).text,
            attachments->count == 1 ? "it was" : "they were");
    attachments_describe(attachments, page->manifest);
    if (attachments->block.sections.len > 0)
        page->originals = &attachments->block;
}

/* Whoever opens a report of profiles alone expects their flamegraph at once. Where some measure
 * something else, such as lock waits, the headline may not be about that graph. */
static bool leads_with_flamegraph(const Page *page, const Report *report, const GroupParts *parts)
{
    if (page->doc.medium != MEDIUM_HTML || report->audit || parts->len != 1 || !parts->at->view)
        return false;
    vec_each (artifact, &parts->at->group->artifacts)
        if (artifact_kind(*artifact) != KIND_PROFILE ||
            !profile_metric(&(*artifact)->profile, parts->at->view->metric.name))
            return false;
    return true;
}

/* A trend repeats its files' caveats, which the summary that follows it gives too. */
static void drop_caveats_of_files(Trend *trend, const Artifacts *files)
{
    size_t kept = 0;
    vec_each (caveat, &trend->caveats) {
        bool is_of_file = false;
        vec_each (file, files)
            is_of_file |= caveats_have(&(*file)->caveats, code_named(caveat->code));
        if (!is_of_file)
            trend->caveats.at[kept++] = *caveat;
    }
    trend->caveats.len = kept;
}

static bool describe_body(Page *page, const Report *report, Str title, const Groupings *groupings)
{
    GroupParts parts = {0};
    Trend trend = {0};
    TrendPart series = groupings->len == 1 ? trend_for_report(&trend, &page->evidence->stacks,
                                                              &page->evidence->artifacts,
                                                              groupings->at[0], page->filter)
                                           : TREND_ABSENT;
    vec_each (grouping, groupings)
        vec_each (group, &(*grouping)->groups)
            if (series != TREND_REPLACES)
                vec_push(&parts, (GroupPart){.group = group});
    bool ok = build_views(page, &parts);
    if (ok) {
        if (report->attachments)
            describe_attachments(page, report->attachments);
        if (series == TREND_LEADS && parts.len == 1)
            drop_caveats_of_files(&trend, &parts.at->group->artifacts);
        if (series != TREND_ABSENT)
            describe_trend_answer(&page->doc, &trend);
        const GroupPart *lone = leads_with_flamegraph(page, report, &parts) ? parts.at : NULL;
        Story story = {0};
        if (lone) {
            story_build(&story, &page->facts, lone->group);
            describe_answer(&page->doc, &story);
            describe_caveats(page, lone->group, lone->view);
        } else if (series != TREND_REPLACES || report->audit) {
            describe_top(page, report, title, &parts);
        }
        if (series != TREND_ABSENT)
            trend_sections(page, &trend);
        page->is_brief = report->audit != NULL;
        vec_each (part, &parts)
            describe_group(page, part, report->audit != NULL, parts.len);
        if (lone)
            findings_section(page, &story, lone->view);
        story_free(&story);
        appendices_go_last(&page->doc);
        write_notes_section(page);
        evidence_section(page, (const Grouping *const *)groupings->at, groupings->len, false);
    }
    vec_free(&parts);
    trend_free(&trend);
    return ok;
}

/* The view of the first group that has the metric that the whole evidence leads with, or else of
 * the first that has any profile. NULL if there is none. */
static const View *leading_view(Page *page, const Groupings *groupings)
{
    Str metric = default_metric(&page->evidence->artifacts);
    const Group *first = NULL;
    Error unsuited;
    vec_each (grouping, groupings) {
        vec_each (group, &(*grouping)->groups) {
            if (!has_profile(group))
                continue;
            if (str_equal(default_metric(&group->artifacts), metric))
                return facts_view(&page->facts, group, STR(""), &unsuited);
            first = first ? first : group;
        }
    }
    return first ? facts_view(&page->facts, first, STR(""), &unsuited) : NULL;
}

static Str title_of(Page *page, const Report *report, const Groupings *groupings)
{
    Str title = report->title;
    if (title.len == 0 && report->audit)
        title = writeup_title(report->audit, &page->arena);
    return title.len > 0 ? title : report_title(page, leading_view(page, groupings));
}

bool report_page_write(const Report *report, Out *file, Error *err)
{
    Page page;
    Groupings groupings = {0};
    group_for_report(report->evidence, report->audit, &groupings);
    vec_each (grouping, &groupings)
        grouping_select_endpoint(*grouping, report->filter);
    bool ok = page_begin(&page, report->evidence, report->filter, "report", report->medium, err);
    Str title = title_of(&page, report, &groupings);
    ok = ok && describe_body(&page, report, title, &groupings);
    if (ok) {
        field_put_text(page.manifest, "title", report->title);
        if (report->audit) {
            cJSON_AddBoolToObject(page.manifest, "draft", report->is_draft);
            cite_graphs(&page, report->audit->cited_files);
        }
        page_finish(&page, title, file);
    }
    page_free(&page);
    groupings_free(&groupings);
    return ok;
}

bool report_page_rewrite(Evidence *evidence, const Block *block, Out *file, Error *err)
{
    cJSON *manifest = block_get_json(block, STR("page"));
    Filter filter = filter_from_json(field_of(manifest, "filter"));
    CitedFiles cited_files = {0};
    Audit audit = {0};
    Attachments attachments;
    Report report = {.evidence = evidence,
                     .filter = &filter,
                     .title = field_text(manifest, "title"),
                     .audit = block_has_cited_files(block) ? &audit : NULL,
                     .is_draft = cJSON_IsTrue(field_of(manifest, "draft")),
                     .attachments =
                         attachments_described(&attachments, manifest) ? &attachments : NULL};
    bool ok = (!report.audit || (cited_files_load(&cited_files, evidence, block, err) &&
                                 audit_run(&audit, &cited_files, evidence, err))) &&
              report_page_write(&report, file, err);
    attachments_free(&attachments);
    audit_free(&audit);
    cited_files_free(&cited_files);
    filter_free(&filter);
    cJSON_Delete(manifest);
    return ok;
}
