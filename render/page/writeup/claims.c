/* Citations, figures, waivers and errors in a write-up. */
#include <math.h>

#include "block/fields.h"
#include "page/html.h"
#include "page/notes_internal.h"
#include "page/sections/sections.h"
#include "page/writeup/internal.h"

/* Bytes of a claim that fit on one line of a phone. */
#define LONGEST_UNBROKEN 28

size_t first_problem_from(const Typesetter *setter, size_t part)
{
    size_t low = 0, high = setter->by_part.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (problem_at(setter, middle)->part < part)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void describe_unmeasured(Out *out, const Claim *claim)
{
    static const char *const texts[][2] = {
        [CLAIM_TARGET] = {"Target", "A goal that the author set"},
        [CLAIM_ESTIMATE] = {"Estimate", "The author's estimate"},
        [CLAIM_SETTING] = {"Setting", "A configured value"},
        [CLAIM_EXTERNAL] = {"Outside figure", "From another source"},
        [CLAIM_BROKEN] = {"Unresolved", "The citation leads to no fact"},
    };
    Str title = claim->kind == CLAIM_BROKEN ? STR("") : claim->target.title;
    out_html(out, "<p class=\"note-head\">%s: <b>%.*s</b></p><p>%s%s%.*s. Not measured here.</p>",
             texts[claim->kind][0], STR_ARG(claim->text), texts[claim->kind][1],
             title.len > 0 ? ": " : "", STR_ARG(title));
}

static void record_claim(Typesetter *setter, const Claim *claim, size_t note)
{
    static const char *const units[DIMENSION_COUNT] = {
        "count",    "samples", "ms",    "bytes", "per-second", "bytes-per-second",
        "fraction", "points",  "ratio",
    };
    const Part *link = &setter->parts[claim->part];
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "line",
                            (double)writeup_line_at(&setter->audit->writeup, link->at));
    cJSON_AddNumberToObject(json, "note", (double)note);
    cJSON_AddStringToObject(json, "kind", claim_kind_name(claim->kind));
    field_put_text(json, "target", link->text);
    field_put_text(json, "title", link->title);
    field_put_text(json, "text", claim->text);
    if (claim->fact && claim->fact->words.len > 0) {
        field_put_text(json, "value", claim->fact->words);
    } else if (claim->fact) {
        Dimension dimension =
            isfinite(claim->fact->as[claim->dimension]) ? claim->dimension : claim->fact->usual;
        cJSON_AddNumberToObject(json, "value", claim->fact->as[dimension]);
        cJSON_AddStringToObject(json, "unit", units[dimension]);
    }
    cJSON_AddItemToArray(setter->claims, json);
}

/* Adds the options that choose samples to the open tag, for the viewer. */
static void mark_slice(Out *out, const Target *target)
{
    if (target->thread.len > 0)
        out_html(out, " data-thread=\"%.*s\"", STR_ARG(target->thread));
    if (target->idle.len > 0)
        out_html(out, " data-idle=\"keep\"");
}

/* Names a caveat in the margin where it first applies. Later notes only have its colour. */
static void gloss_new_caveats(Typesetter *setter, const Fact *fact)
{
    vec_each (caveat, &fact->caveats) {
        size_t known = setter->caveats_named.texts.len;
        if (names_intern(&setter->caveats_named, caveat->code) < known)
            continue;
        out_html(&setter->glosses, " <b>caveat:");
        for (Str rest = caveat->code; rest.len > 0;) {
            Str word = str_take(&rest, '-');
            out_html(&setter->glosses, " %.*s", STR_ARG(word));
        }
        out_html(&setter->glosses, "</b>");
    }
}

/* Says beside the text which fact a figure is, so that it cannot pass for another. */
static void add_gloss(Typesetter *setter, const Claim *claim, size_t note)
{
    Out *out = &setter->glosses;
    const Fact *fact = claim->fact;
    out_html(out, "<div class=\"%s\"><i>%zu</i>%.*s", fact->caveats.len > 0 ? "weak" : "sound",
             note, STR_ARG(fact->what));
    if (fact->subject.len > 0)
        out_html(out, " <code>%.*s</code>", STR_ARG(claim->target.title));
    out_html(out, " <span>%.*s%s%.*s</span>", STR_ARG(claim->path), claim->before ? " vs " : "",
             STR_ARG(claim->target.vs));
    gloss_new_caveats(setter, fact);
    out_html(out, "</div>");
}

size_t note_of_claim(Typesetter *setter, const Claim *claim)
{
    Out more = {0};
    const Problem *problem;
    if (!claim->fact)
        describe_unmeasured(&more, claim);
    for (size_t place = first_problem_from(setter, claim->part);
         (problem = problem_at(setter, place)) && problem->part == claim->part; place++)
        note_write_rule(&more, problem->code, problem->text, problem->waived);
    size_t note = note_add(setter->page, claim->fact, &more);
    vec_free(&more.buf);
    return note;
}

void typeset_claim_start(Typesetter *setter, const Claim *claim)
{
    Out *out = &setter->page->body;
    size_t note = note_of_claim(setter, claim);
    if (claim->fact && setter->has_margin)
        add_gloss(setter, claim, note);

    claim_begin(setter->page, claim_kind_name(claim->kind), note, claim->fact);
    out_html(out, " data-claim=\"%zu\"", setter->claim_count++);
    if (claim->text.len > LONGEST_UNBROKEN)
        out_html(out, " data-long");
    if (claim->fact && claim->fact->view && claim->fact->function != NO_ID) {
        out_html(out, " data-metric=\"%.*s\"", STR_ARG(claim->fact->view->metric.name));
        mark_slice(out, &claim->target);
    }
    out_html(out, ">%.*s", STR_ARG(claim->filled ? claim->text : STR("")));
    record_claim(setter, claim, note);
}

size_t claim_marks(const Claim *claim, const char *marks[MOST_MARKS])
{
    size_t count = 0;
    if (claim->fact && claim->fact->is_adjusted)
        marks[count++] = "adjusted";
    if (claim->kind == CLAIM_WAIVED && claim->fact && claim->fact->is_unconfirmed)
        marks[count++] = "unconfirmed";
    bool is_marked =
        claim->kind == CLAIM_UNCONFIRMED && str_starts(claim->around.following, " (unconfirmed)");
    if (claim->kind != CLAIM_MEASURED && !is_marked)
        marks[count++] = claim->kind == CLAIM_BROKEN ? "error" : claim_kind_name(claim->kind);
    return count;
}

void typeset_claim_end(Typesetter *setter, const Claim *claim)
{
    Out *out = &setter->page->body;
    out_html(out, "</a>");
    const char *marks[MOST_MARKS];
    for (size_t i = 0, count = claim_marks(claim, marks); i < count; i++)
        out_html(out, " <span class=\"claim-mark %s\">%s</span>", marks[i], marks[i]);
    if (claim->fact && claim->locates) {
        Buf place = {0};
        location_describe(claim->fact->location, &place);
        out_html(out, " <span class=\"claim-place\">(%s)</span>", buf_c_str(&place));
        vec_free(&place);
    }
}

/* Tells the viewer what the figure's own options were; `graph` may be NULL. */
static void describe_graph(cJSON *graph, const Claim *claim)
{
    Str thread = claim->target.thread;
    Filter filter = {.threads = {&thread, thread.len > 0, 1},
                     .keep_idle = claim->target.idle.len > 0};
    if (graph && (filter.threads.len > 0 || filter.keep_idle))
        cJSON_AddItemToObject(graph, "filter", filter_to_json(&filter));
}

void typeset_figure(Typesetter *setter, const Claim *claim)
{
    Page *page = setter->page;
    out_html(&page->body, "<figure class=\"cited\"");
    mark_slice(&page->body, &claim->target);
    out_html(&page->body, ">");
    if (claim->text.len > 0) {
        out_html(&page->body, "<figcaption>");
        typeset_spans(setter, claim->part);
        out_html(&page->body, "</figcaption>\n");
    }
    cJSON *graphs = cJSON_GetObjectItem(page->manifest, "graphs");
    int place = cJSON_GetArraySize(graphs);
    if (claim->fact)
        describe_cited_figure(page, claim->target.kind, claim->group, claim->fact);
    page_flush(page);
    describe_graph(cJSON_GetArrayItem(graphs, place), claim);
    out_html(&page->body, "</figure>\n");
}

static void add_code(Doc *doc, Code code)
{
    doc_say(doc, NULL, " ");
    doc_add(doc, doc->medium == MEDIUM_HTML ? NODE_SPAN : NODE_REASON, "note-code", "%s",
            code_name(code));
}

void typeset_remarks(Typesetter *setter, size_t end)
{
    Doc *doc = &setter->page->doc;
    const Problem *problem, *last = NULL;
    for (; (problem = problem_at(setter, setter->remarked)) && problem->part < end;
         setter->remarked++) {
        if (problem->waived.len == 0 && !problem->is_warning) {
            doc_open(doc, NODE_PARAGRAPH, "remark error");
            doc_add(doc, NODE_STRONG, "", "Error");
            doc_say(doc, NULL, " at line %zu: %.*s", problem->line, STR_ARG(problem->text));
            add_code(doc, problem->code);
        }
        if (problem->waived.len == 0 ||
            (last && str_equal(last->waived, problem->waived) && last->code == problem->code))
            continue;
        doc_open(doc, NODE_PARAGRAPH, "remark waived");
        doc_add(doc, NODE_STRONG, "", "Waived");
        add_code(doc, problem->code);
        doc_say(doc, NULL, " %.*s", STR_ARG(problem->waived));
        last = problem;
    }
    page_flush(setter->page);
}
