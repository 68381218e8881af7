/* A story as a headline, a list of findings and a budget. */
#include <math.h>

#include "findings/internal.h"
#include "model/packages.h"
#include "text/source.h"

enum { OWN_PLACES_NAMED = 3 };

static bool blames_code(const Finding *finding)
{
    return finding->charges || str_is(finding->metric, "database time");
}

/* A cause follows a lead that names none, and N+1 follows any, as no profile shows its cost.
 * A flat profile is followed by its largest function, unless that is small, and a statement in
 * traces by the slowest hop. */
static const Finding *second_lead(const Story *story)
{
    const Finding *lead = story->findings.at;
    if (strcmp(lead->code, "flat") == 0 && story->findings.len > 1 && lead[1].function != NO_ID &&
        lead[1].charges == lead->charges && lead[1].share >= 2 * SMALL_SHARE)
        return lead + 1;
    for (const Finding *next = lead + 1; next < lead + story->findings.len; next++)
        if (!lead->charges && strcmp(next->code, "slow-hop") == 0)
            return next;
    for (const Finding *next = lead + 1; next < lead + story->findings.len; next++)
        if (blames_code(lead)
                ? strcmp(next->code, "n-plus-one") == 0 && strcmp(lead->code, next->code) != 0
                : blames_code(next))
            return next;
    return NULL;
}

void say_headline(Doc *doc, const Story *story)
{
    const Finding *lead = story->findings.at;
    if (story->findings.len == 0) {
        doc_say(doc, NULL, "%s",
                default_metric(&story->group->artifacts).len > 0
                    ? "No sample passes the filters, or the profile is empty."
                    : "These files hold no stacks, latencies or statements, so they cannot say "
                      "where the time goes.");
        return;
    }
    lead->say(doc, story, lead, true);
    const Finding *second = second_lead(story);
    if (second)
        second->say(doc, story, second, true);
    if (group_has_load(story->group) && !tells_latency(lead))
        say_latency(doc, story);
    if (group_has_load(story->group) && !tells_failures(lead))
        say_failures(doc, story);
}

void say_finding(Doc *doc, const Story *story, const Finding *finding)
{
    finding->say(doc, story, finding, false);
}

void say_experiment(Doc *doc, const Finding *finding)
{
    const char *text = finding->experiment;
    if (text)
        doc_add(doc, NODE_SPAN, "experiment", "%s: %s", finding->is_remedy ? "Next" : "To confirm",
                text);
}

/* Names the packages, or else the files, that hold most of the own cost. */
static void describe_own_code(Doc *doc, const Story *story)
{
    const Charges *charges = NULL;
    for (MetricRole role = ROLE_COUNT; role-- > 0;)
        charges = story->profiles[role] ? story->profiles[role] : charges;
    const Filter *filter = story->facts->filter;
    if (!charges || (filter && filter->own.len > 0) || charges->view->artifacts.at[0]->traces)
        return;
    const Ids owners = charges->owners;
    Names places = {0};
    doc_open(doc, NODE_PARAGRAPH, "aside own-code");
    doc_say(doc, NULL, "Own code is a guess");
    for (size_t i = 0; i < owners.len && places.texts.len <= OWN_PLACES_NAMED; i++) {
        Str place = package_of(charges->view->stacks, owners.at[i]).name;
        if (place.len == 0)
            place = str_basename(function_file(charges->view->stacks, owners.at[i]));
        Str name = function_name(charges->view->stacks, owners.at[i]);
        if (place.len == 0 && str_has(name, ".")) /* a JVM method has no file */
            place = str_take(&name, '.');
        size_t known = places.texts.len;
        if (place.len == 0 || str_starts(place, "<") || names_intern(&places, place) != known)
            continue;
        if (known == OWN_PLACES_NAMED)
            doc_say(doc, NULL, " and more");
        else
            doc_say(doc, &(Topic){.name = place}, "%s {name}", known ? "," : ":");
    }
    doc_say(doc, NULL, "%s. `--own PATTERN` corrects it.",
            owners.len == 0 ? ", and none was found" : "");
    names_free(&places);
}

void describe_findings(Doc *doc, const Story *story)
{
    Node *box = doc_open(doc, NODE_BOX, "findings");
    Node *list = doc_open(doc, NODE_LIST, NULL);
    list->number = 1;
    vec_each (finding, &story->findings) {
        doc_item(doc, NULL, "**%s.** ", finding->title);
        say_finding(doc, story, finding);
        bool is_repeat = false;
        for (const Finding *earlier = story->findings.at; earlier < finding; earlier++)
            is_repeat |= earlier->experiment == finding->experiment;
        if (!is_repeat)
            say_experiment(doc, finding);
        if (finding->function != NO_ID)
            describe_source_around(doc, finding->charges->view, finding->function,
                                   finding->location.line);
    }
    doc_close(doc, list);
    describe_own_code(doc, story);
    doc_close(doc, box);
}

static void draw_budget(Out *out, const Budget *budget)
{
    double rest = budget->parts[BUDGET_REMAINDER], whole = budget->mean - fmin(rest, 0);
    out_html(out, "<div class=\"budget-bar\" aria-hidden=\"true\">");
    for (BudgetPart part = 0; part < BUDGET_PARTS; part++)
        if (budget->parts[part] > 0)
            out_html(out, "<i class=\"%s\" style=\"width:%.1f%%\"></i>", budget_part_name(part),
                     100 * budget->parts[part] / whole);
    out_html(out, "</div>");
}

void describe_budget(Doc *doc, const Story *story)
{
    const Budget *budget = &story->budget;
    if (isnan(budget->parts[BUDGET_REMAINDER]) || !(budget->mean > 0))
        return;
    Node *box = doc_open(doc, NODE_BOX, "budget");
    if (!doc_say(doc, NULL, "**Latency budget** of a mean request, which takes {mean}. ")) {
        doc_drop(doc, box);
        return;
    }
    doc_say(doc, NULL, "The parts overlap and include background work%s.",
            budget->parts[BUDGET_REMAINDER] < 0 ? ", and here they add up to more" : "");
    if (doc->medium == MEDIUM_HTML)
        draw_budget(doc_figure(doc, NULL), budget);
    Node *list = doc_open(doc, NODE_LIST, NULL);
    for (BudgetPart part = 0; part < BUDGET_PARTS; part++) {
        Node *item = !(budget->parts[part] >= 0)
                         ? NULL
                         : doc_item(doc, NULL, "%s: {budget&in=%s}",
                                    budget_part_title(budget, part), budget_part_name(part));
        if (item)
            item->role = budget_part_name(part);
    }
    doc_close(doc, list);
    doc_close(doc, box);
}
