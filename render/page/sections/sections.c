#include "page/sections/sections.h"

#include "page/sections/diff_flame.h"
#include "page/sections/endpoints.h"
#include "page/sections/hot_functions.h"
#include "page/sections/latency.h"
#include "page/sections/latency_diff.h"
#include "page/sections/plans.h"
#include "page/sections/plans_diff.h"
#include "page/sections/profile.h"
#include "page/sections/profile_diff.h"
#include "page/sections/source_diff.h"
#include "page/sections/statements.h"
#include "page/sections/statements_diff.h"
#include "page/sections/subjects.h"
#include "page/sections/summary.h"
#include "page/sections/tables.h"
#include "page/sections/trend.h"
#include "page/sections/verdict.h"
#include "text/source.h"

/* Each opens its own sections, and none when it lacks the evidence. Facts in braces are those of
 * the group, or of the after side against the before side. Either may be NULL. */
static const struct {
    void (*report)(Page *page, const Group *group, const View *view);
    void (*diff)(Page *page, const Comparison *comparison);
} sections[] = {
    {latency_section, latency_diff_section},
    {endpoints_section, NULL},
    {subject_sections, subject_diff_sections},
    {profile_sections, profile_diff_sections},
    {NULL, source_diff_section},
    {statements_section, statements_diff_section},
    {plans_section, plans_diff_section},
    {tables_section, NULL},
};

void describe_sections(Page *page, const Group *group, const View *view)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        doc_about(&page->doc, group, NULL);
        if (sections[i].report)
            sections[i].report(page, group, view);
    }
}

void describe_diff_sections(Page *page, const Comparison *comparison)
{
    page->doc.mutes_gains = comparison->gains_are_void;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        doc_about(&page->doc, comparison->groups[AFTER], comparison->groups[BEFORE]);
        if (sections[i].diff)
            sections[i].diff(page, comparison);
    }
}

/* A figure of a function's lines: with its code under --source, and else their costs alone. */
static void describe_cited_source(Page *page, const Fact *fact)
{
    const Comparison *comparison = fact->comparison;
    if (!(comparison ? describe_source_change(page, comparison, fact->function)
                     : describe_source(&page->doc, fact->view, fact->function, SOURCE_OR_LINES)))
        doc_add(
            &page->doc, NODE_PARAGRAPH, "aside",
            "This report holds no source for `%.*s`; --source DIR adds that of the hot functions.",
            STR_ARG(fact->subject));
}

static void describe_compared(Page *page, TargetKind kind, const Fact *fact)
{
    const Comparison *comparison = fact->comparison;
    page->doc.mutes_gains = comparison->gains_are_void;
    doc_about(&page->doc, comparison->groups[AFTER], comparison->groups[BEFORE]);
    if (kind == TARGET_FLAME && page->doc.medium == MEDIUM_HTML)
        describe_diff_flame(page, comparison, false);
    else if (kind == TARGET_FLAME || kind == TARGET_TOP)
        describe_diff_functions(page, comparison);
    else if (kind == TARGET_SANDWICH)
        describe_diff_sandwich(page, comparison, fact->function);
    else if (kind == TARGET_LATENCY)
        describe_diff_latency(page, comparison);
    else if (kind == TARGET_QUERIES)
        describe_diff_statements(page, comparison);
    else if (kind == TARGET_PLAN)
        describe_diff_plans(page, comparison);
    else
        describe_verdict(page, comparison);
}

void describe_cited_figure(Page *page, TargetKind kind, const Group *group, const Fact *fact)
{
    if (fact->trend) {
        describe_trend_figure(page, fact->trend);
        return;
    }
    doc_about(&page->doc, group, NULL);
    if (kind == TARGET_SOURCE)
        describe_cited_source(page, fact);
    else if (fact->comparison)
        describe_compared(page, kind, fact);
    else if (kind == TARGET_FLAME)
        describe_flame(page, group, fact->view, false);
    else if (kind == TARGET_SANDWICH)
        describe_sandwich(page, fact->view, fact->function);
    else if (kind == TARGET_TOP)
        describe_hot_functions(page, fact->view);
    else if (kind == TARGET_LATENCY)
        describe_latency(page, group);
    else if (kind == TARGET_QUERIES)
        describe_statements(page, group);
    else if (kind == TARGET_PLAN)
        describe_plans(page, group);
    else
        describe_summary(page, group, fact->view);
}
