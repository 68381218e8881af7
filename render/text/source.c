#include "text/source.h"

#include "base/number.h"
#include "base/utf8.h"

#define TAB_COLUMNS 4
#define LONGEST_LINE 200
#define BRIEF_LINES 14
#define BRIEF_HOT_LINES 3

/* A line that holds this much of its function is marked. */
#define HOT_SHARE 0.1

typedef struct {
    const View *view;
    FunctionLines source;
    int64_t total; /* of the function */
    size_t indent;
    uint32_t focus; /* a line that is always shown, or 0 */
} Listing;

static size_t take_indent(Str *text)
{
    size_t columns = 0;
    for (; text->len > 0 && is_space(text->ptr[0]); *text = str_from(*text, 1))
        columns += text->ptr[0] == '\t' ? TAB_COLUMNS - columns % TAB_COLUMNS : 1;
    return columns;
}

size_t indent_of(Str text)
{
    size_t indent = take_indent(&text);
    return text.len > 0 ? indent : SIZE_MAX;
}

void add_code_line(Buf *shown, Str text, size_t indent)
{
    size_t own = take_indent(&text);
    Str kept = utf8_head(text, LONGEST_LINE);
    buf_printf(shown, "%*s", (int)MIN(own - MIN(own, indent), LONGEST_LINE), "");
    for (size_t i = 0; i < kept.len; i++)
        buf_add_char(shown, (char)(kept.ptr[i] == '\t' ? ' ' : kept.ptr[i]));
    buf_add(shown, kept.len < text.len ? STR("…") : STR(""));
}

void describe_source_place(Doc *doc, const View *view, uint32_t function, Str path, uint32_t line)
{
    Buf address = {0};
    source_link(view, function, line, &address);
    Node *link =
        address.len > 0 && doc->medium != MEDIUM_TERMINAL ? doc_open(doc, NODE_LINK, NULL) : NULL;
    doc_leaf(doc, NODE_NAME,
             line ? arena_printf(&doc->arena, "%.*s:%u", STR_ARG(path), line) : path);
    if (link) {
        link->link = arena_copy(&doc->arena, buf_str(&address));
        doc_close(doc, link);
    } else if (address.len > 0) {
        doc_say(doc, NULL, " (%s)", buf_c_str(&address));
    }
    vec_free(&address);
}

static bool is_hot(const Listing *listing, const LineCost *row)
{
    return row->total.weight > 0 && (double)row->total.weight >= HOT_SHARE * (double)listing->total;
}

/* Keeps the first line, and the hottest few with a line on each side. */
static void shorten(Listing *listing)
{
    LineCost *rows = listing->source.lines.at;
    size_t count = listing->source.lines.len, kept = 0;
    bool *is_kept = mem_new(bool, count + 1), *is_centre = mem_new(bool, count);
    for (int round = 0; round < BRIEF_HOT_LINES; round++) {
        size_t best = count;
        for (size_t i = 0; i < count; i++)
            if (!is_centre[i] && (best == count || rows[i].total.weight > rows[best].total.weight))
                best = i;
        if (round > 0 && !is_hot(listing, &rows[best]))
            break;
        is_centre[best] = is_kept[best] = is_kept[best + 1] = is_kept[best - (best > 0)] = true;
    }
    for (size_t i = 0; i < count; i++)
        if (i == 0 || is_kept[i] || rows[i].line == listing->focus)
            rows[kept++] = rows[i];
    listing->source.lines.len = kept;
    free(is_centre);
    free(is_kept);
}

static Spelled spell_cost(const View *view, Cost cost)
{
    return cost.weight ? spell_bare_weight(&view->metric, cost.weight) : (Spelled){""};
}

static Spelled spell_part(const View *view, Cost cost)
{
    return cost.weight ? spell_share(view_share(view, cost.weight)) : (Spelled){""};
}

static bool follows_gap(const Listing *listing, const LineCost *row)
{
    return row > listing->source.lines.at && row->line > row[-1].line + 1 && row->text.ptr;
}

static void add_table(Doc *doc, const Listing *listing)
{
    static const DocColumn columns[] = {{.title = "Self", .numeric = true},
                                        {.title = "Total", .numeric = true},
                                        {.title = "Share", .numeric = true},
                                        {.title = "Line", .numeric = true, .role = "number quiet"},
                                        {.title = "Code", .is_optional = true, .role = "code"}};
    Node *table = doc_table(doc, "annotated", columns, COUNT_OF(columns));
    Buf code = {0};
    vec_each (row, &listing->source.lines) {
        const char *roles[2][2] = {{NULL, "hot-line"}, {"gap", "gap hot-line"}};
        doc_open(doc, NODE_ROW, roles[follows_gap(listing, row)][is_hot(listing, row)]);
        doc_add(doc, NODE_CELL, NULL, "%s", spell_cost(listing->view, row->self).text);
        doc_add(doc, NODE_CELL, NULL, "%s", spell_cost(listing->view, row->total).text);
        doc_add(doc, NODE_CELL, NULL, "%s", spell_part(listing->view, row->total).text);
        doc_add(doc, NODE_CELL, NULL, "%u", row->line);
        code.len = 0;
        add_code_line(&code, row->text, listing->indent);
        doc_open(doc, NODE_CELL, NULL);
        doc_leaf(doc, NODE_TEXT, buf_str(&code));
    }
    vec_free(&code);
    doc_close(doc, table);
}

static void add_text(Doc *doc, const Listing *listing)
{
    const View *view = listing->view;
    int width = (int)strlen("Total");
    vec_each (row, &listing->source.lines)
        width = MAX(width, (int)MAX(utf8_width(str_of(spell_cost(view, row->self).text)),
                                    utf8_width(str_of(spell_cost(view, row->total).text))));
    Out text = {0};
    Buf line = {0};
    out_text(&text, "%*s  %*s  %6s  %5s\n", width, "Self", width, "Total", "Share", "Line");
    vec_each (row, &listing->source.lines) {
        if (follows_gap(listing, row))
            out_text(&text, "%*s…\n", 2 * width + 16, "");
        line.len = 0;
        const Spelled costs[] = {spell_cost(view, row->self), spell_cost(view, row->total)};
        for (size_t i = 0; i < COUNT_OF(costs); i++)
            buf_printf(&line, "%*s%s  ", width - (int)utf8_width(str_of(costs[i].text)), "",
                       costs[i].text);
        buf_printf(&line, "%6s  %5u %c ", spell_part(view, row->total).text, row->line,
                   is_hot(listing, row) ? '>' : ' ');
        add_code_line(&line, row->text, listing->indent);
        out_text(&text, "%.*s\n", STR_ARG(str_trim_right(buf_str(&line))));
    }
    doc_leaf(doc, NODE_CODE_BLOCK, buf_str(&text.buf))->detail = STR("text");
    vec_free(&line);
    vec_free(&text.buf);
}

static void say_what_is_missing(Doc *doc, const Listing *listing, int64_t unshown)
{
    const View *view = listing->view;
    Cost unplaced = listing->source.unplaced;
    int64_t least = MAX(listing->total / 100, 1);
    if (unplaced.weight == listing->total)
        doc_say(doc, NULL, " The profile does not say which lines its cost is on.");
    else if (unplaced.weight >= least)
        doc_say(doc, NULL, " Another %s is %s.", spell_part(view, unplaced).text,
                listing->source.places_calls ? "in code from other files, or on no known line"
                                             : "in calls, for which V8 records no line");
    if (unshown >= least)
        doc_say(doc, NULL, " Another %s is on minor lines, in a namesake, or in inlined code.",
                spell_share(view_share(view, unshown)).text);
}

static bool add_source(Doc *doc, const View *view, uint32_t function, SourceExtent extent,
                       uint32_t focus)
{
    Listing listing = {view, function_lines(view, function), view->functions[function].total.weight,
                       SIZE_MAX, focus};
    FunctionLines *source = &listing.source;
    const Excerpt *excerpt = source->excerpt;
    bool is_stale = excerpt && excerpt->stale.len > 0, has_text = excerpt && excerpt->lines.len > 0;
    int64_t unshown = has_text ? keep_lines_with_text(source) : 0;
    bool lists = source->lines.len > 0 && (has_text || extent == SOURCE_OR_LINES);
    if (is_stale) {
        Node *note =
            doc_add(doc, NODE_PARAGRAPH, "source-note stale",
                    "**The source is stale.** `%.*s` is not the file that was profiled: %.*s. Give "
                    "--source the code of that build.",
                    STR_ARG(excerpt->path), STR_ARG(excerpt->stale));
        doc_close(doc, note);
    }
    if (lists) {
        if (extent == SOURCE_BRIEF && source->lines.len > BRIEF_LINES)
            shorten(&listing);
        vec_each (row, &source->lines)
            listing.indent = MIN(listing.indent, indent_of(row->text));
        uint32_t hottest = hottest_line(view, function).line;
        bool leaves_calls = false;
        vec_each (row, &source->lines)
            leaves_calls |= row->line == focus && hottest && focus != hottest;
        hottest = leaves_calls ? focus : hottest;
        Node *note = doc_open(doc, NODE_PARAGRAPH, "source-note");
        doc_say(doc, NULL, "%s",
                leaves_calls ? "Apart from its calls to own code, hottest at "
                : hottest    ? "Hottest at "
                             : "From ");
        Str path = has_text ? excerpt->path : str_basename(source->file);
        describe_source_place(doc, view, function, path.len ? path : STR("line"),
                              hottest ? hottest : source->lines.at[0].line);
        doc_say(doc, NULL, ".");
        say_what_is_missing(doc, &listing, unshown);
        doc_close(doc, note);
        (doc->medium == MEDIUM_HTML ? add_table : add_text)(doc, &listing);
    }
    vec_free(&source->lines);
    return is_stale || lists;
}

bool describe_source(Doc *doc, const View *view, uint32_t function, SourceExtent extent)
{
    return add_source(doc, view, function, extent, 0);
}

void describe_source_around(Doc *doc, const View *view, uint32_t function, uint32_t line)
{
    bool has_source = false;
    vec_each (artifact, &view->artifacts)
        has_source |= (*artifact)->excerpts.len > 0;
    if (has_source)
        add_source(doc, view, function, SOURCE_BRIEF, line);
}
