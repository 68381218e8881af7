#include "page/sections/summary.h"

#include "page/sections/key_figures.h"

#define LEADING_FINDINGS 3

/* Opens the summary's box with the answer. */
static Node *begin_summary(Doc *doc, const Story *story)
{
    const Group *group = story->group;
    doc_about(doc, group, NULL);
    Node *box = doc_open(doc, NODE_BOX, "summary");
    /* An appendix names its group itself. */
    if (group->label.len && !box->parent->is_folded)
        doc_add(doc, NODE_HEADING, "group-label", "%.*s", STR_ARG(group->label))->number = 2;
    doc_open(doc, NODE_PARAGRAPH, "answer");
    say_headline(doc, story);
    return box;
}

/* Whether a list of the findings would only repeat the answer. */
static bool answer_says_all(Doc *doc, const Story *story, const Node *answer)
{
    if (story->findings.len != 1 || story->findings.at->charges)
        return false;
    Node *trial = doc_open(doc, NODE_PARAGRAPH, NULL);
    say_finding(doc, story, story->findings.at);
    Buf said = {0}, finding = {0};
    node_text(answer, &said);
    node_text(trial, &finding);
    doc_drop(doc, trial);
    bool repeats = str_find(buf_str(&said), str_trim(buf_str(&finding))) != STR_NOWHERE;
    vec_free(&said);
    vec_free(&finding);
    return repeats;
}

void describe_summary(Page *page, const Group *group, const View *view)
{
    Story story;
    story_build(&story, page->doc.facts, group);
    Node *box = begin_summary(&page->doc, &story);
    const Node *answer = box->last;
    describe_key_figures(page, group, view);
    describe_budget(&page->doc, &story);
    if (answer_says_all(&page->doc, &story, answer)) {
        doc_open(&page->doc, NODE_PARAGRAPH, "findings");
        say_experiment(&page->doc, story.findings.at);
    } else {
        describe_findings(&page->doc, &story);
    }
    doc_close(&page->doc, box);
    story_free(&story);
}

void describe_answer(Doc *doc, const Story *story)
{
    doc_close(doc, begin_summary(doc, story));
}

void findings_section(Page *page, const Story *story, const View *view)
{
    Doc *doc = &page->doc;
    doc_about(doc, story->group, NULL);
    Node *section = doc_section(doc, "findings", NULL, "Findings");
    describe_findings(doc, story);
    describe_key_figures(page, story->group, view);
    describe_budget(doc, story);
    /* The whole is all that a lone figure could be, and the graph gives that. */
    if (section->last->kind == NODE_KEY_FIGURES && section->last->first == section->last->last)
        doc_drop(doc, section->last);
    doc_close(doc, section);
}

void describe_leading_findings(Doc *doc, const Group *group, const char *label)
{
    Story story;
    story_build(&story, doc->facts, group);
    doc_about(doc, group, NULL);
    Node *box = doc_open(doc, NODE_BOX, "leading-findings");
    doc_add(doc, NODE_PARAGRAPH, NULL, "**%s**", label);
    doc_open(doc, NODE_LIST, NULL)->number = 1;
    for (size_t i = 0; i < story.findings.len && i < LEADING_FINDINGS; i++) {
        const Finding *finding = &story.findings.at[i];
        doc_item(doc, NULL, "**%s.** ", finding->title);
        finding->say(doc, &story, finding, true);
    }
    (story.findings.len > 0 ? doc_close : doc_drop)(doc, box);
    story_free(&story);
}
