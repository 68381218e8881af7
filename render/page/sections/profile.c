#include "page/sections/profile.h"

#include "base/number.h"
#include "draw/flame.h"
#include "page/sections/hot_functions.h"
#include "text/call_tree.h"

/* The static graph's markup is kept in proportion to the profile: a small one makes a small page.
 */
#define LEAST_BYTES 16000
#define BYTES_PER_SAMPLE 10
#define MOST_BYTES 350000
#define BYTES_PER_FRAME 190

#define BRIEF_BOXES 40

#define DEEPEST 160

size_t flame_box_budget(const View *view)
{
    double samples = view->metric.counted ? (double)view->whole.count : (double)view->tree.self.len;
    double bytes = MIN(LEAST_BYTES + BYTES_PER_SAMPLE * samples, MOST_BYTES);
    const Names *names = &view->stacks->names;
    return (size_t)(bytes /
                    (BYTES_PER_FRAME + MIN((double)names->bytes / (double)names->texts.len, 300)));
}

static void write_legend(Out *out, const Flame *flame)
{
    unsigned present = flame_kinds_present(flame);
    out_html(out, "<ul class=\"legend\">");
    for (CodeKind kind = 0; kind < CODE_KIND_COUNT; kind++)
        if (present >> kind & 1)
            out_html(out, "<li class=\"%s\">%s</li>", code_kind_name(kind), code_kind_label(kind));
    out_html(out, "</ul>\n");
}

void explain_graph_terms(Page *page, Out *caption)
{
    if (!page->explained_terms)
        out_html(caption,
                 "<span class=\"terms\"><b>Self</b> is the cost of a function’s own code, "
                 "and <b>total</b> adds what it calls. A <b>sandwich</b> shows one function "
                 "between its callers and its callees.</span>");
    page->explained_terms = true;
}

static void draw_flame(Page *page, Out *out, const Group *group, const View *view, bool filtered)
{
    Flame flame = {.view = view,
                   .tree = &view->tree,
                   .kinds = page->kinds,
                   .icicle = true,
                   .min_width = NARROWEST_ON_PAGE,
                   .max_boxes = page->is_brief ? BRIEF_BOXES : flame_box_budget(view),
                   .max_depth = DEEPEST};
    page_graph(page, out, group, view->metric.name, filtered);
    bool is_of_spans = view->artifacts.at[0]->traces != NULL;
    if (!is_of_spans)
        write_legend(out, &flame);
    out_html(out, "<div class=\"canvas\">");
    FlameLayout layout =
        flame_write(out, &flame, "Flamegraph; the tables of hot functions give its figures");
    Buf reading = {0}, method = {0};
    flame_describe(&flame, &reading);
    view_describe_briefly(view, &method);
    out_html(out, "</div>\n<figcaption><span class=\"reading\">%.*s%s</span> ",
             STR_ARG(buf_str(&reading)),
             is_of_spans ? " Each box is a span."
             : page->filter->own.len
                 ? " Colour is the kind of code."
                 : " Colour is the kind of code, guessed from names and files.");
    if (layout.too_narrow || layout.too_deep)
        out_html(out,
                 "<span class=\"static\">The %s frames are drawn only when scripts run.</span> ",
                 layout.too_deep ? "narrowest and deepest" : "narrowest");
    out_html(out, "<span class=\"method\">The whole is %.*s</span>", STR_ARG(buf_str(&method)));
    if (!is_of_spans)
        explain_graph_terms(page, out);
    out_html(out, "</figcaption>\n");
    out_html(out, "</figure>\n");
    vec_free(&reading);
    vec_free(&method);
}

void describe_flame(Page *page, const Group *group, const View *view, bool filtered)
{
    Doc *doc = &page->doc;
    Out *drawing = doc_figure(doc, "the flamegraphs");
    if (drawing) {
        draw_flame(page, drawing, group, view, filtered);
        return;
    }
    Buf method = {0};
    view_describe_briefly(view, &method);
    describe_call_tree(doc, view, &view->tree, page->kinds, true);
    doc_add(doc, NODE_PARAGRAPH, "aside",
            "A function is indented under its caller, and “…” stands for frames that only pass the "
            "work down. Shares are of %.*s",
            STR_ARG(buf_str(&method)));
    vec_free(&method);
}

static void describe_other_metrics(Doc *doc, const View *view)
{
    Names others = {0};
    names_intern(&others, view->metric.name);
    vec_each (artifact, &view->artifacts)
        vec_each (metric, &(*artifact)->profile.metrics)
            if (metric->samples.len > 0)
                names_intern(&others, metric->info.name);
    if (others.texts.len > 1)
        doc_add(doc, NODE_PARAGRAPH, "aside",
                "Drawn from `%.*s`. Also recorded: ", STR_ARG(view->metric.name));
    for (uint32_t i = 1; i < others.texts.len; i++)
        doc_say(doc, NULL, "%.*s%s", STR_ARG(names_text(&others, i)),
                i + 1 < others.texts.len ? ", " : ".");
    names_free(&others);
}

/* The sections of any view but a group's first name their metric and carry their own caveats. */
static void describe_profile(Page *page, const Group *group, const View *view, bool is_first)
{
    Doc *doc = &page->doc;
    Str metric =
        is_first ? STR("") : arena_printf(&page->arena, ": %.*s", STR_ARG(view->metric.name));
    const char *name = doc->medium == MEDIUM_HTML ? "Flamegraph" : "Call tree";
    Node *section = doc_section(doc, "flamegraph", group,
                                arena_printf(&page->arena, "%s%s", name, metric.ptr).ptr);
    section->gist = STR("Where the cost lies, stack by stack");
    if (!is_first)
        doc_caveats(doc, &view->caveats);
    describe_flame(page, group, view, true);
    describe_other_metrics(doc, view);
    doc_close(doc, section);
    if (!is_first && doc->medium != MEDIUM_HTML) {
        section->keep = KEEP_LAST;
        doc_leave_out(doc, "the hot functions of further metrics");
        return;
    }

    bool is_of_spans = view->artifacts.at[0]->traces != NULL;
    section = doc_section(doc, "hot-functions", group,
                          arena_printf(&page->arena, "%s%s",
                                       is_of_spans ? "Slowest spans" : "Hot functions", metric.ptr)
                              .ptr);
    section->gist = is_of_spans ? STR("Where the traced requests spend their time")
                                : STR("The costliest functions, and what calls them");
    describe_hot_functions(page, view);
    doc_close(doc, section);
}

/* Profiles of another kind, such as a heap profile beside a CPU profile, get their own sections. */
static void describe_other_profiles(Page *page, const Group *group, const View *first)
{
    Names shown = {0};
    names_intern(&shown, first->metric.name);
    vec_each (artifact, &group->artifacts) {
        Str metric = default_metric(&(Artifacts){artifact, 1, 1});
        size_t known = shown.texts.len;
        if (metric.len == 0 || profile_metric(&(*artifact)->profile, first->metric.name) ||
            names_intern(&shown, metric) < known)
            continue;
        Error unsuited;
        const View *view = facts_view(&page->facts, group, metric, &unsuited);
        if (view)
            describe_profile(page, group, view, false);
        else
            doc_add(&page->doc, NODE_PARAGRAPH, "aside", "%s is not drawn: %s.",
                    (*artifact)->path.ptr, unsuited.cause);
    }
    names_free(&shown);
}

void profile_sections(Page *page, const Group *group, const View *view)
{
    if (view)
        describe_profile(page, group, view, true);
    if (view && page->filter->metric.len == 0)
        describe_other_profiles(page, group, view);
}
