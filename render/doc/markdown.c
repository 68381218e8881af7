#include "doc/markdown.h"

#include "base/number.h"

#define DEEPEST_HEADING 6

typedef enum { GAP_NONE, GAP_LINE, GAP_BLANK_LINE } Gap;

typedef struct {
    Out *out;
    Buf prefix;    /* what starts each line inside the open quotes and items */
    Gap owed;      /* before the next text */
    bool is_fresh; /* the line has no text yet */
    size_t start;  /* of the line's text in `out`, once it has some */
    bool in_cell;
} Writer;

static void owe(Writer *writer, Gap gap)
{
    if (!writer->is_fresh)
        writer->owed = MAX(writer->owed, gap);
}

static void settle(Writer *writer)
{
    if (writer->owed == GAP_NONE)
        return;
    Buf *text = &writer->out->buf;
    while (str_ends(buf_str(text), " "))
        text->len--;
    if (writer->owed == GAP_BLANK_LINE)
        out_text(writer->out, "\n%.*s", STR_ARG(str_trim_right(buf_str(&writer->prefix))));
    out_text(writer->out, "\n%.*s", STR_ARG(buf_str(&writer->prefix)));
    writer->owed = GAP_NONE;
    writer->is_fresh = true;
}

/* Where the next text of the line goes. */
static Out *line(Writer *writer)
{
    settle(writer);
    if (writer->is_fresh)
        writer->start = writer->out->buf.len;
    writer->is_fresh = false;
    return writer->out;
}

static void write_text(Writer *writer, Str text)
{
    if (writer->is_fresh || writer->owed)
        text = str_trim_left(text);
    if (text.len == 0)
        return;
    Out *out = line(writer);
    /* At the start of a line, "- ", "1. " and "===" would make a block. */
    out_escaped(out, ESCAPE_MARKDOWN, str_take_while(&text, is_digit));
    Str before = str_from(buf_str(&out->buf), writer->start);
    bool ends_word = text.len < 2 || is_space(text.ptr[1]);
    if (text.len > 0 &&
        (before.len == 0 ? strchr("-+=:", text.ptr[0]) != NULL
                         : str_all(before, is_digit) && ends_word && strchr(".)", text.ptr[0])))
        out_text(out, "\\");
    out_escaped(out, ESCAPE_MARKDOWN, text);
}

static size_t longest_ticks(Str text)
{
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void write_ticks(Out *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out_text(out, "`");
}

static void write_code(Writer *writer, Str code)
{
    Out *out = line(writer);
    size_t ticks = longest_ticks(code);
    const char *pad = ticks > 0 || code.len == 0 ? " " : "";
    /* Two code spans that touch would read as one. */
    out_text(out, "%s", str_ends(buf_str(&out->buf), "`") ? " " : "");
    write_ticks(out, ticks + 1);
    out_text(out, "%s", pad);
    for (size_t bar; writer->in_cell && (bar = str_find_char(code, '|')) != STR_NOWHERE;
         code = str_from(code, bar + 1))
        out_text(out, "%.*s\\|", STR_ARG(str_head(code, bar)));
    out_text(out, "%.*s%s", STR_ARG(code), pad);
    write_ticks(out, ticks + 1);
}

static void write_address(Out *out, Str address)
{
    bool may_hold_entity = str_has(address, ";");
    for (size_t i = 0; i < address.len; i++) {
        unsigned char c = (unsigned char)address.ptr[i];
        if (c <= ' ' || c >= 0x7F || strchr("()<>\\|`\"", c))
            out_text(out, "%%%02X", c);
        else if (c == '&' && may_hold_entity)
            out_text(out, "&amp;");
        else
            out_text(out, "%c", c);
    }
}

static void write_link(Writer *writer, const Node *link, bool entering)
{
    if (link->link.len == 0 || str_starts(link->link, "#"))
        return;
    Out *out = entering ? line(writer) : writer->out;
    /* After "!", a link would be an image, which the tracker would fetch. */
    if (entering && str_ends(buf_str(&out->buf), "!")) {
        out->buf.len--;
        out_text(out, "\\!");
    }
    out_text(out, "%s", entering ? "[" : "](");
    if (!entering) {
        write_address(out, link->link);
        out_text(out, ")");
    }
}

static void write_leaf(Writer *writer, const Node *node)
{
    if (node->kind == NODE_NAME) {
        write_code(writer, node->text);
    } else if (node->kind == NODE_BREAK && writer->in_cell) {
        out_text(writer->out, " ");
    } else if (node->kind == NODE_BREAK) {
        out_text(writer->out, "%s", node->is_hard && node->next && !writer->is_fresh ? "\\" : "");
        owe(writer, GAP_LINE);
    } else if (node->link.len > 0) {
        out_markdown(line(writer), "%s[%.*s](", node->kind == NODE_IMAGE ? "!" : "",
                     STR_ARG(node->text));
        out_text(writer->out, "%.*s)", STR_ARG(node->link));
    } else {
        write_text(writer, node->text);
    }
}

static void write_span(Writer *writer, NodeWalk *walk)
{
    static const char *const marks[][2] = {
        [NODE_STRONG] = {"**", "**"},    [NODE_EMPHASIS] = {"*", "*"}, [NODE_STRUCK] = {"~~", "~~"},
        [NODE_REMARK] = {"(", ")"},      [NODE_REASON] = {"(", ")"},   [NODE_FLAG] = {"(**", "**)"},
        [NODE_VERDICT] = {"**", "**: "},
    };
    const Node *node = walk->node;
    if (node->kind >= NODE_TEXT) {
        if (walk->entering)
            write_leaf(writer, node);
    } else if (node->kind == NODE_LINK) {
        write_link(writer, node, walk->entering);
    } else if (node->kind == NODE_CODE && walk->entering) {
        Buf code = {0};
        node_text(node, &code);
        write_code(writer, buf_str(&code));
        vec_free(&code);
        walk->skip = true;
    } else if (marks[node->kind][0] && node->first) {
        out_text(walk->entering ? line(writer) : writer->out, "%s",
                 marks[node->kind][!walk->entering]);
    }
}

/* Writes what `node` holds on one line. */
static void write_cell(Writer *writer, const Node *node, bool is_strong)
{
    const char *mark = is_strong && node && node->first ? "**" : "";
    out_text(line(writer), "| %s", mark);
    writer->in_cell = true;
    for (NodeWalk walk = {.top = node}; node && node_walk(&walk);) {
        if (node_is_span(walk.node))
            write_span(writer, &walk);
        else if (walk.entering && walk.node->previous)
            out_text(writer->out, " ");
    }
    writer->in_cell = false;
    out_text(writer->out, "%s ", mark);
}

static void end_row(Writer *writer)
{
    out_text(line(writer), "|");
    owe(writer, GAP_LINE);
}

static void write_table(Writer *writer, const Node *table)
{
    size_t shown[DOC_MOST_COLUMNS], count = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->heads_itself ||
            (table_column_filled(table, i) &&
             !(table->columns[0].is_long && table->columns[i].dispensable > 1)))
            shown[count++] = i;
    const Node *row = table->first;
    if (row && row->kind == NODE_CAPTION) {
        for (NodeWalk walk = {.top = row}; node_walk(&walk);)
            write_span(writer, &walk);
        owe(writer, GAP_BLANK_LINE);
        row = row->next;
    }
    for (size_t i = 0; i < count; i++)
        if (table->heads_itself)
            write_cell(writer, row_cell(row, shown[i]), false);
        else
            out_markdown(line(writer), "| %s ", table->columns[shown[i]].title);
    end_row(writer);
    for (size_t i = 0; i < count; i++)
        out_text(line(writer), "|--%c", table->columns[shown[i]].numeric ? ':' : '-');
    end_row(writer);
    for (row = table->heads_itself && row ? row->next : row; row; row = row->next) {
        for (size_t i = 0; i < count; i++)
            write_cell(writer, row_cell(row, shown[i]),
                       (table->columns[shown[i]].is_finding && row->tone != TONE_NEUTRAL) ||
                           (i == 0 && row->place != ROW_BODY));
        end_row(writer);
    }
}

static void write_key_figures(Writer *writer, const Node *figures)
{
    for (const Node *term = figures->first; term; term = term->next)
        out_markdown(line(writer), "| %.*s ", STR_ARG(term->text));
    end_row(writer);
    for (const Node *term = figures->first; term; term = term->next)
        out_text(line(writer), "|---");
    end_row(writer);
    for (const Node *term = figures->first; term; term = term->next)
        write_cell(writer, term->first, true);
    end_row(writer);
    for (const Node *term = figures->first; term; term = term->next)
        write_cell(writer, term->first->next, false);
    end_row(writer);
}

static void write_code_block(Writer *writer, const Node *block)
{
    size_t ticks = MAX(longest_ticks(block->text) + 1, 3);
    Str info = block->detail, language = str_take_while(&info, is_letter);
    write_ticks(line(writer), ticks);
    out_text(writer->out, "%.*s", STR_ARG(language));
    for (Str rest = block->text; rest.len > 0;) {
        out_text(writer->out, "\n%.*s", STR_ARG(buf_str(&writer->prefix)));
        Str text = str_take(&rest, '\n');
        for (size_t tab; (tab = str_find_char(text, '\t')) != STR_NOWHERE;
             text = str_from(text, tab + 1))
            out_text(writer->out, "%.*s\t", STR_ARG(str_head(text, tab)));
        out_text(writer->out, "%.*s", STR_ARG(text));
    }
    out_text(writer->out, "\n%.*s", STR_ARG(buf_str(&writer->prefix)));
    write_ticks(writer->out, ticks);
}

static void write_section_heading(Out *out, const Node *section)
{
    Buf title = {0};
    buf_add(&title, section->text);
    if (section->group)
        buf_printf(&title, " (%.*s)", STR_ARG(section->group->label));
    if (section->is_folded)
        out_html(out, "<details><summary>%.*s</summary>", STR_ARG(buf_str(&title)));
    else
        out_markdown(out, "### %.*s", STR_ARG(buf_str(&title)));
    vec_free(&title);
}

/* A browser ends a comment at "--!>", as well as at "-->". */
static void write_comment(Out *out, Str text)
{
    out_text(out, "<!-- ");
    for (size_t end; (end = str_find_char(text, '>')) != STR_NOWHERE;
         text = str_from(text, end + 1)) {
        Str before = str_head(text, end);
        bool would_end = str_ends(before, "--") || str_ends(before, "--!");
        out_text(out, "%.*s%s>", STR_ARG(before), would_end ? " " : "");
    }
    out_text(out, "%.*s -->", STR_ARG(text));
}

/* Starts a quote or an item. The prefix holds one such mark, or as many spaces, for each. */
static void indent(Writer *writer, const char *mark, bool repeats)
{
    out_text(line(writer), "%s", mark);
    buf_printf(&writer->prefix, "%*s", (int)strlen(mark), repeats ? mark : "");
    writer->is_fresh = true;
}

static Spelled item_mark(const Node *item)
{
    Spelled mark = {"- "};
    if (item->kind == NODE_ITEM && item->parent->number > 0) {
        mark = spell_decimal((int64_t)item->parent->number + item->number, 0);
        memcpy(mark.text + strlen(mark.text), ". ", sizeof ". ");
    }
    return mark;
}

static void enter_part(Writer *writer, const Node *node)
{
    owe(writer, GAP_LINE);
    indent(writer, item_mark(node).text, false);
    if (node->kind == NODE_TERM)
        out_markdown(line(writer), "**%.*s:** ", STR_ARG(node->text));
    if (node->kind == NODE_ITEM && node->detail.len > 0)
        out_text(writer->out, "%.*s ", STR_ARG(node->detail));
    if (node->kind == NODE_CAVEAT) {
        write_text(writer, node->text);
        out_markdown(line(writer), " (%.*s)", STR_ARG(node->detail));
    }
}

static void enter_block(Writer *writer, NodeWalk *walk)
{
    const Node *node = walk->node;
    bool is_sublist = node->kind == NODE_LIST && node->number <= 1 && node->parent &&
                      node->parent->kind == NODE_ITEM;
    owe(writer, is_sublist ? GAP_LINE : GAP_BLANK_LINE);
    switch (node->kind) {
    case NODE_SECTION:
        write_section_heading(line(writer), node);
        break;
    case NODE_HEADING: /* A tracker has its own title, so headings are one level down. */
        out_text(line(writer), "%.*s ", MIN(node->number + 1, DEEPEST_HEADING), "######");
        break;
    case NODE_DETAILS: {
        Buf caption = {0};
        node_text(node->first, &caption);
        out_html(line(writer), "<details><summary>%.*s</summary>", STR_ARG(buf_str(&caption)));
        vec_free(&caption);
        break;
    }
    case NODE_QUOTE:
        indent(writer, "> ", true);
        break;
    case NODE_CAVEATS:
        out_text(line(writer), "**%s**", node->first->next ? "Caveats" : "Caveat");
        owe(writer, GAP_BLANK_LINE);
        break;
    case NODE_TABLE:
    case NODE_KEY_FIGURES:
        (node->kind == NODE_TABLE ? write_table : write_key_figures)(writer, node);
        walk->skip = true;
        break;
    case NODE_CODE_BLOCK:
        write_code_block(writer, node);
        break;
    case NODE_COMMENT:
        write_comment(line(writer), node->text);
        break;
    case NODE_RULE:
        out_text(line(writer), "***");
        break;
    default:
        break;
    }
}

static void write_step(Writer *writer, NodeWalk *walk)
{
    const Node *node = walk->node;
    bool is_part = node->kind == NODE_ITEM || node->kind == NODE_TERM || node->kind == NODE_CAVEAT;
    if (node_is_span(node)) {
        write_span(writer, walk);
    } else if (node->kind == NODE_CAPTION || node->kind == NODE_VALUE) {
        walk->skip = node->kind == NODE_CAPTION;
    } else if (walk->entering) {
        if (is_part)
            enter_part(writer, node);
        else
            enter_block(writer, walk);
    } else if (is_part || node->kind == NODE_QUOTE) {
        writer->prefix.len -= strlen(is_part ? item_mark(node).text : "> ");
        writer->is_fresh = false;
    } else if (node->kind == NODE_DETAILS || node->is_folded) {
        owe(writer, GAP_BLANK_LINE);
        out_text(line(writer), "</details>");
    }
}

void markdown_write_node(Out *out, const Node *node)
{
    Out text = {0};
    Writer writer = {.out = &text, .is_fresh = true};
    NodeWalk walk = {.top = node, .node = node, .entering = true};
    write_step(&writer, &walk);
    if (!walk.skip)
        for (walk = (NodeWalk){.top = node}; node_walk(&walk);)
            write_step(&writer, &walk);
    write_step(&writer, &(NodeWalk){.top = node, .node = node});
    out_trusted(out, str_trim_right(buf_str(&text.buf)));
    vec_free(&text.buf);
    vec_free(&writer.prefix);
}
