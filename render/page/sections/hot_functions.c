#include "page/sections/hot_functions.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "draw/flame.h"
#include "measure/call_counts.h"
#include "measure/hot.h"
#include "text/call_tree.h"
#include "text/source.h"

#define SELF_ROWS 10
#define TOTAL_ROWS 8
#define OPEN_SANDWICHES 2
#define BRIEF_SANDWICHES 3
#define LONGEST_NAME 160
#define NODES_FOR_THREADS 20000

typedef struct {
    Page *page;
    const View *view;
    Ids sandwiched; /* the functions listed so far */
    Str anchor;     /* the start of their sandwiches' ids */
    double *calls;  /* by function, or NULL */
} Hot;

static void add_name(Doc *doc, const View *view, uint32_t function)
{
    doc_name(doc, function_name(view->stacks, function), LONGEST_NAME);
}

static void describe_linked_place(Doc *doc, const View *view, uint32_t function, Str place,
                                  Location location)
{
    Buf address = {0};
    source_link(view, function, location.line, &address);
    if (address.len == 0) {
        doc_place(doc, place)->tooltip = location.file;
        return;
    }
    doc_say(doc, NULL, " ");
    Node *link = doc_open(doc, NODE_LINK, "place");
    link->link = arena_copy(&doc->arena, buf_str(&address));
    doc_leaf(doc, NODE_NAME, place);
    doc_close(doc, link);
    vec_free(&address);
}

static void add_place(Doc *doc, const View *view, uint32_t function)
{
    Location location = function_location(view, function);
    Buf place = {0};
    location_describe(location, &place);
    if (place.len > 0 && !str_ends(function_name(view->stacks, function), buf_c_str(&place)))
        describe_linked_place(doc, view, function, buf_str(&place), location);
    vec_free(&place);
}

/* From 1; 0 when a brief page has no room for it, and leaves it to the viewer. */
static size_t sandwich_number(Hot *hot, uint32_t function)
{
    for (size_t i = 0; i < hot->sandwiched.len; i++)
        if (hot->sandwiched.at[i] == function)
            return i + 1;
    if (hot->page->is_brief && hot->sandwiched.len == BRIEF_SANDWICHES)
        return 0;
    vec_push(&hot->sandwiched, function);
    return hot->sandwiched.len;
}

/* The cells of a cost's share and amount. */
static void add_cost(Doc *doc, const View *view, int64_t weight)
{
    doc_add(doc, NODE_CELL, NULL, "%s", spell_share(view_share(view, weight)).text);
    doc_add(doc, NODE_CELL, NULL, "%s", spell_bare_weight(&view->metric, weight).text);
}

static void add_row(Hot *hot, uint32_t function, uint32_t caller, Ranking ranking)
{
    Page *page = hot->page;
    Doc *doc = &page->doc;
    const View *view = hot->view;
    const FunctionCost *cost = &view->functions[function];
    int64_t ranked = ranking == RANK_SELF ? cost->self.weight : cost->total.weight;
    int64_t other = ranking == RANK_SELF ? cost->total.weight : cost->self.weight;
    doc_data(doc, doc_open(doc, NODE_ROW, code_kind_name(page->kinds[function])), "function",
             str_of(spell_decimal(function, 0).text));
    doc_open(doc, NODE_CELL, NULL);
    size_t sandwich = sandwich_number(hot, function);
    Node *link = doc_open(doc, sandwich > 0 ? NODE_LINK : NODE_SPAN, "name");
    if (sandwich > 0)
        link->link = arena_printf(&doc->arena, "#%s.%zu", hot->anchor.ptr, sandwich);
    add_name(doc, view, function);
    doc_close(doc, link);
    add_place(doc, view, function);
    doc_open(doc, NODE_CELL, NULL);
    doc_open(doc, NODE_BAR, NULL)->share = view_share(view, ranked);
    add_cost(doc, view, ranked);
    doc_add(doc, NODE_CELL, NULL, "%s", spell_share(view_share(view, other)).text);
    doc_open(doc, NODE_CELL, NULL);
    if (hot->calls && hot->calls[function] > 0)
        doc_say(doc, NULL, "%s", spell_count(hot->calls[function]).text);
    doc_open(doc, NODE_CELL, NULL);
    if (caller != NO_ID) {
        add_name(doc, view, caller);
        add_place(doc, view, caller);
    }
}

static void add_remainder(Doc *doc, const View *view, const Ids *listed, Ranking ranking)
{
    int64_t rest = view->tree.total[TRIE_ROOT].weight;
    vec_each (function, listed)
        rest -= view->functions[*function].self.weight;
    if (ranking == RANK_TOTAL)
        rest = unattributed(view, listed).weight;
    doc_row(doc, NULL, "Unattributed remainder")->place = ROW_FOOT;
    doc_remark(doc, "place",
               ranking == RANK_SELF ? STR("all other functions")
                                    : STR("stacks with none of these"));
    doc_open(doc, NODE_CELL, NULL);
    add_cost(doc, view, rest);
    doc_open(doc, NODE_CELL, "");
    doc_open(doc, NODE_CELL, NULL);
    doc_open(doc, NODE_CELL, NULL);
}

static void choose_rows(const Hot *hot, Ranking ranking, Ids *listed)
{
    const View *view = hot->view;
    rank_functions(view, ranking, listed);
    if (ranking == RANK_TOTAL)
        drop_pass_throughs(view, listed);
    listed->len = MIN(listed->len, ranking == RANK_SELF ? SELF_ROWS : TOTAL_ROWS);
    while (ranking == RANK_SELF && listed->len > 0 &&
           view->functions[*vec_last(listed)].self.weight == 0)
        listed->len--;
}

/* Finding a row's caller walks the whole tree, so threads share the rows. */
typedef struct {
    const Hot *hot;
    Ranking ranking;
    const uint32_t *functions;
    uint32_t callers[MAX(SELF_ROWS, TOTAL_ROWS)];
} CallerSearch;

static void find_callers(void *context, size_t from, size_t to)
{
    CallerSearch *search = context;
    for (size_t row = from; row < to; row++)
        search->callers[row] = own_caller(search->hot->view, search->hot->page->kinds,
                                          search->functions[row], search->ranking);
}

static void describe_ranking(Hot *hot, Ranking ranking)
{
    Doc *doc = &hot->page->doc;
    const View *view = hot->view;
    bool by_self = ranking == RANK_SELF;
    const DocColumn columns[] = {
        {.title = "Function", .names_row = true, .is_long = true, .role = ""},
        {.title = "", .role = "bar"},
        {.title = by_self ? "Self" : "Total", .numeric = true},
        {.title = str_is(view->metric.unit, UNIT_SAMPLES) ? "Samples" : "Amount",
         .numeric = true,
         .role = "number quiet"},
        {.title = by_self ? "Total" : "Self", .numeric = true},
        {.title = "Calls", .numeric = true, .is_optional = true, .role = "number quiet"},
        {.title = "First own-code caller", .role = "caller", .dispensable = 1},
    };
    Node *table = doc_table(doc, "hot", columns, COUNT_OF(columns));
    table->is_bare = true;
    doc_data(doc, table, "metric", view->metric.name);
    doc_data(doc, table, "artifacts", page_artifact_list(hot->page, &view->artifacts));
    doc_open(doc, NODE_CAPTION, NULL);
    doc_add(doc, NODE_STRONG, "", "By %s%s", by_self ? "self" : "total",
            doc->medium == MEDIUM_HTML ? "" : ".");
    doc_say(doc, NULL, " %s",
            by_self
                ? (view->artifacts.at[0]->traces ? "The time that no span within it accounts for."
                                                 : "The cost of the function’s own code.")
                : "With everything that it calls. Frames that only pass the work down are "
                  "skipped.");
    Ids listed = {0};
    choose_rows(hot, ranking, &listed);
    CallerSearch search = {.hot = hot, .ranking = ranking, .functions = listed.at};
    parallel_for(listed.len, view->tree.self.len < NODES_FOR_THREADS ? SELF_ROWS : 1, find_callers,
                 &search);
    for (size_t row = 0; row < listed.len; row++)
        add_row(hot, listed.at[row], search.callers[row], ranking);
    add_remainder(doc, view, &listed, ranking);
    doc_close(doc, table);
    vec_free(&listed);
}

static void explain_briefly(Out *out, const Flame *flame, uint32_t node)
{
    Str name = function_name(flame->view->stacks, call_tree_function(flame->tree, node));
    Str kept = utf8_head(name, LONGEST_NAME / 2);
    out_html(out, "%.*s%s\n%s", STR_ARG(kept), kept.len < name.len ? "…" : "",
             spell_share(view_share(flame->view, flame->tree->total[node].weight)).text);
}

/* A sandwich that is folded away is drawn smaller, to keep the page small. */
static void draw_sandwich(Page *page, Out *out, const View *view, uint32_t function, bool is_small)
{
    Sandwich sandwich;
    sandwich_build(&sandwich, &view->tree, function, view->stacks);
    Flame flame = {.view = view,
                   .tree = &sandwich.callers,
                   .kinds = page->kinds,
                   .without_root = true,
                   .explain = explain_briefly,
                   .min_width = is_small ? 0.05 : 0.01,
                   .max_boxes = is_small ? 4 : 12,
                   .max_depth = is_small ? 4 : 7};
    out_html(out, "<div class=\"sandwich\"><span>Callers</span>");
    flame.without_trunk = true;
    if (sandwich.callers.trie.nodes.len > 2)
        flame_write(out, &flame, "Callers");
    else
        out_html(out, "<span>none</span>");
    flame.tree = &sandwich.callees;
    flame.icicle = true;
    flame.without_trunk = false;
    out_html(out, "<span class=\"lower\">%s</span>",
             sandwich.callees.trie.nodes.len > 2 ? "Callees" : "");
    flame_write(out, &flame, "The function and its callees");
    out_html(out, "</div>\n");
    sandwich_free(&sandwich);
}

void describe_sandwich(Page *page, const View *view, uint32_t function)
{
    Doc *doc = &page->doc;
    Out *drawing = doc_figure(doc, NULL);
    if (drawing) {
        draw_sandwich(page, drawing, view, function, false);
        return;
    }
    Sandwich sandwich;
    sandwich_build(&sandwich, &view->tree, function, view->stacks);
    doc_add(doc, NODE_PARAGRAPH, NULL, "The callers of ");
    add_name(doc, view, function);
    doc_say(doc, NULL, ", outwards:");
    describe_call_tree(doc, view, &sandwich.callers, page->kinds, false);
    doc_add(doc, NODE_PARAGRAPH, NULL, "Its callees:");
    describe_call_tree(doc, view, &sandwich.callees, page->kinds, true);
    sandwich_free(&sandwich);
}

static void describe_sandwiches(Hot *hot)
{
    Doc *doc = &hot->page->doc;
    const View *view = hot->view;
    doc_add(doc, NODE_HEADING, NULL, "Sandwiches");
    doc_add(doc, NODE_PARAGRAPH, "aside",
            "Each function fills the width, with its nearest callers above and callees below; "
            "minor ones are left blank. A recursive call counts once.");
    for (size_t i = 0; i < hot->sandwiched.len; i++) {
        uint32_t function = hot->sandwiched.at[i];
        const FunctionCost *cost = &view->functions[function];
        Node *details = doc_open(doc, NODE_DETAILS, "filling");
        details->is_open = i < OPEN_SANDWICHES && !hot->page->is_brief;
        doc_open(doc, NODE_CAPTION, NULL)->id =
            arena_printf(&doc->arena, "%s.%zu", hot->anchor.ptr, i + 1);
        Node *name = doc_open(doc, NODE_SPAN, "name");
        add_name(doc, view, function);
        doc_close(doc, name);
        doc_remark(doc, "place",
                   arena_printf(&doc->arena, "%s total, %s self",
                                spell_share(view_share(view, cost->total.weight)).text,
                                spell_share(view_share(view, cost->self.weight)).text));
        draw_sandwich(hot->page, doc_figure(doc, NULL), view, function, !details->is_open);
        describe_source(doc, view, function, SOURCE_BRIEF);
        doc_close(doc, details);
    }
}

void describe_hot_functions(Page *page, const View *view)
{
    Hot hot = {page, view, {0}, page_anchor(page, "sandwich"), call_counts(view)};
    Buf method = {0};
    view_describe_briefly(view, &method);
    doc_add(&page->doc, NODE_PARAGRAPH, "aside", "Shares are of %.*s", STR_ARG(buf_str(&method)));
    vec_free(&method);
    describe_ranking(&hot, RANK_SELF);
    describe_ranking(&hot, RANK_TOTAL);
    if (page->doc.medium == MEDIUM_HTML)
        describe_sandwiches(&hot);
    else
        doc_leave_out(&page->doc, "each hot function’s callers and callees");
    vec_free(&hot.sandwiched);
    free(hot.calls);
}
