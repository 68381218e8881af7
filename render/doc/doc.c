#include "doc/doc.h"

#include "base/number.h"
#include "base/utf8.h"

/* Names of up to this many bytes fit on a line of a table, and are left alone. */
#define SHORT_NAME 56
#define LONGEST_TOOLTIP 300
/* Bounds the search for closing brackets. */
#define LONGEST_READ 4096

void doc_about(Doc *doc, const Group *group, const Group *baseline)
{
    doc->path = (CitedPath){.group = group};
    doc->baseline = (CitedPath){.group = baseline};
}

static bool is_leaf(NodeKind kind)
{
    return (kind >= NODE_CODE_BLOCK && kind <= NODE_DRAWING) || kind == NODE_CAVEAT ||
           kind >= NODE_TEXT;
}

static bool can_hold(NodeKind outer, NodeKind inner)
{
    bool is_mixed = outer == NODE_ITEM || outer == NODE_VALUE || outer == NODE_CELL;
    switch (inner) {
    case NODE_CAPTION:
        return outer == NODE_TABLE || outer == NODE_DETAILS;
    case NODE_ITEM:
        return outer == NODE_LIST;
    case NODE_TERM:
        return outer == NODE_TERMS || outer == NODE_KEY_FIGURES;
    case NODE_VALUE:
        return outer == NODE_TERM;
    case NODE_ROW:
        return outer == NODE_TABLE;
    case NODE_CELL:
        return outer == NODE_ROW;
    case NODE_CAVEAT:
        return outer == NODE_CAVEATS;
    default:
        if (inner < NODE_SPAN)
            return is_mixed || outer <= NODE_QUOTE;
        return is_mixed || outer >= NODE_SPAN || outer == NODE_PARAGRAPH || outer == NODE_HEADING ||
               outer == NODE_CAPTION;
    }
}

static Node *append(Doc *doc, NodeKind kind)
{
    Node *parent = doc->open ? doc->open : &doc->root;
    while (parent->parent && !can_hold(parent->kind, kind))
        parent = parent->parent;
    Node *node = arena_new(&doc->arena, Node, 1);
    *node = (Node){.kind = kind, .parent = parent, .previous = parent->last};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    doc->open = is_leaf(kind) ? parent : node;
    return node;
}

Node *doc_open(Doc *doc, NodeKind kind, const char *role)
{
    if (kind >= NODE_SPAN && !(doc->open && can_hold(doc->open->kind, kind)))
        append(doc, NODE_PARAGRAPH);
    Node *node = append(doc, kind);
    node->role = role;
    if (kind == NODE_HEADING)
        node->number = 3;
    else if (kind == NODE_ITEM && node->previous)
        node->number = node->previous->number + 1;
    return node;
}

void doc_drop(Doc *doc, Node *node)
{
    doc->open = node->parent;
    doc->open->last = node->previous;
    *(node->previous ? &node->previous->next : &doc->open->first) = NULL;
}

void doc_close(Doc *doc, Node *node)
{
    doc->open = node->parent;
    bool is_empty = !node->last || node->last->kind == NODE_CAPTION;
    if (is_empty &&
        (node->kind == NODE_SECTION || (node->kind >= NODE_LIST && node->kind <= NODE_CAVEATS)))
        doc_drop(doc, node);
}

void doc_move_last(Node *node)
{
    Node *parent = node->parent;
    if (!node->next)
        return;
    node->next->previous = node->previous;
    *(node->previous ? &node->previous->next : &parent->first) = node->next;
    node->previous = parent->last;
    node->next = NULL;
    parent->last->next = node;
    parent->last = node;
}

Node *doc_leaf(Doc *doc, NodeKind kind, Str text)
{
    Node *node = doc_open(doc, kind, NULL);
    node->text = arena_copy(&doc->arena, text);
    return node;
}

Node *doc_section(Doc *doc, const char *id, const Group *group, const char *title)
{
    Node *section = doc_leaf(doc, NODE_SECTION, str_of(title));
    section->id = arena_copy(&doc->arena, str_of(id));
    section->group = group && group->label.len > 0 ? group : NULL;
    section->keep = KEEP_SECTION;
    return section;
}

Node *doc_table(Doc *doc, const char *role, const DocColumn *columns, size_t count)
{
    Node *table = doc_open(doc, NODE_TABLE, role);
    table->column_count = MIN(count, DOC_MOST_COLUMNS);
    DocColumn *copies = arena_new(&doc->arena, DocColumn, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        copies[i] = columns[i];
        copies[i].title = arena_copy(&doc->arena, str_of(columns[i].title)).ptr;
    }
    table->columns = copies;
    return table;
}

Node *doc_term(Doc *doc, const char *role, Str name)
{
    Node *term = doc_leaf(doc, NODE_TERM, name);
    term->role = role;
    doc_open(doc, NODE_VALUE, term->parent->kind == NODE_KEY_FIGURES ? "value" : NULL);
    return term;
}

static void add_aside(Doc *doc, NodeKind kind, const char *role, Str text)
{
    doc_leaf(doc, NODE_TEXT, STR(" "));
    Node *span = doc_open(doc, kind, role);
    doc_leaf(doc, NODE_TEXT, text);
    doc_close(doc, span);
}

void doc_flag(Doc *doc, const char *text)
{
    add_aside(doc, NODE_FLAG, NULL, str_of(text));
}

void doc_remark(Doc *doc, const char *role, Str text)
{
    add_aside(doc, NODE_REMARK, role, text);
}

Node *doc_place(Doc *doc, Str place)
{
    doc_leaf(doc, NODE_TEXT, STR(" "));
    Node *remark = doc_open(doc, NODE_REMARK, "place");
    doc_leaf(doc, NODE_NAME, place);
    doc_close(doc, remark);
    return remark;
}

void doc_caveats(Doc *doc, const Caveats *caveats)
{
    Node *list = doc_open(doc, NODE_CAVEATS, "caveats");
    vec_each (caveat, caveats)
        doc_leaf(doc, NODE_CAVEAT, caveat->text)->detail = arena_copy(&doc->arena, caveat->code);
    doc_close(doc, list);
}

/* The length of the bracketed arguments that start at `at`, or 0. Those of "operator<" and
 * "Cart.<init>" are not arguments. */
static size_t arguments_at(Str name, size_t at)
{
    if (at == 0 || name.ptr[at] != '<' || str_ends(str_head(name, at), "operator") ||
        !is_identifier_byte(name.ptr[at - 1]))
        return 0;
    size_t depth = 0;
    for (size_t i = at; i < name.len; i++) {
        depth += name.ptr[i] == '<';
        if (name.ptr[i] == '>' && name.ptr[i - 1] != '-' && --depth == 0)
            return i + 1 - at;
    }
    return 0;
}

/* `is_part` says that `text` has lost its end already. */
static Str cut_to(Doc *doc, Str text, size_t columns, bool is_part)
{
    Str kept = utf8_head(text, columns);
    Buf cut = {0};
    buf_add(&cut, kept);
    buf_add(&cut, is_part || kept.len < text.len ? STR("…") : STR(""));
    kept = arena_copy(&doc->arena, buf_str(&cut));
    vec_free(&cut);
    return kept;
}

void doc_name(Doc *doc, Str name, size_t longest)
{
    Str whole = utf8_head(name, LONGEST_READ);
    Buf brief = {0};
    for (size_t at = 0; at < whole.len;) {
        size_t skipped = name.len > SHORT_NAME ? arguments_at(whole, at) : 0;
        bool elides = skipped > strlen("<…>");
        buf_add(&brief, elides ? STR("<…>") : str_head(str_from(whole, at), 1));
        at += elides ? skipped : 1;
    }
    Node *node = doc_open(doc, NODE_NAME, NULL);
    node->text = cut_to(doc, buf_str(&brief), longest, whole.len < name.len);
    if (!str_equal(node->text, name))
        node->tooltip = cut_to(doc, name, LONGEST_TOOLTIP, false);
    vec_free(&brief);
}

Node *doc_code_line(Doc *doc, Str text, size_t longest)
{
    Buf line = {0};
    for (size_t width = 0; width <= longest && (text = str_trim_left(text)).len > 0;) {
        Str word = str_take_word(&text);
        width += utf8_width(word) + (line.len > 0);
        buf_add(&line, line.len > 0 ? STR(" ") : STR(""));
        buf_add(&line, word);
    }
    Node *code = doc_open(doc, NODE_CODE, NULL);
    doc_open(doc, NODE_TEXT, NULL)->text = cut_to(doc, buf_str(&line), longest, false);
    doc_close(doc, code);
    vec_free(&line);
    return code;
}

void doc_leave_out(Doc *doc, const char *what)
{
    names_intern(&doc->left_out, str_of(what));
}

Out *doc_figure(Doc *doc, const char *lost)
{
    if (doc->medium != MEDIUM_HTML) {
        if (lost)
            doc_leave_out(doc, lost);
        return NULL;
    }
    Out *drawing = arena_new(&doc->arena, Out, 1);
    vec_push(&doc->drawings, drawing);
    doc_open(doc, NODE_DRAWING, NULL)->drawing = drawing;
    return drawing;
}

void doc_data(Doc *doc, Node *node, const char *key, Str value)
{
    NodeData **end = &node->data;
    while (*end)
        end = &(*end)->next;
    *end = arena_new(&doc->arena, NodeData, 1);
    **end = (NodeData){key, arena_copy(&doc->arena, value), NULL};
}

void doc_clear(Doc *doc)
{
    vec_each (drawing, &doc->drawings)
        vec_free(&(*drawing)->buf);
    vec_free(&doc->drawings);
    arena_free(&doc->arena);
    doc->arena = (Arena){0};
    doc->root = (Node){0};
    doc->open = NULL;
}

void doc_free(Doc *doc)
{
    doc_clear(doc);
    names_free(&doc->left_out);
}

bool node_walk(NodeWalk *walk)
{
    const Node *node = walk->node;
    const Node *entered = !node             ? walk->top->first
                          : !walk->entering ? node->next
                          : walk->skip      ? NULL
                                            : node->first;
    if (entered)
        walk->node = entered;
    else if (node && !walk->entering)
        walk->node = node->parent;
    walk->entering = entered != NULL;
    walk->skip = false;
    return walk->node && walk->node != walk->top;
}

static void add_text(const Node *node, bool with_blocks, Buf *text)
{
    for (NodeWalk walk = {.top = node}; node && node_walk(&walk);) {
        NodeKind kind = walk.node->kind;
        if (!with_blocks && !node_is_span(walk.node))
            walk.skip = walk.entering;
        else if (kind == NODE_REMARK || kind == NODE_FLAG)
            buf_add_char(text, walk.entering ? '(' : ')');
        else if (kind == NODE_REASON)
            buf_add_char(text, walk.entering ? '[' : ']');
        else if (walk.entering && (kind == NODE_BREAK || kind == NODE_PARAGRAPH) && text->len > 0)
            buf_add_char(text, ' ');
        else if (walk.entering)
            buf_add(text, walk.node->text);
    }
}

void node_text(const Node *node, Buf *text)
{
    add_text(node, true, text);
}

void item_text(const Node *item, Buf *text)
{
    add_text(item, false, text);
}

const Node *row_cell(const Node *row, size_t column)
{
    const Node *cell = row->kind == NODE_ROW ? row->first : NULL;
    for (; cell && column > 0; column--)
        cell = cell->next;
    return cell;
}

bool table_column_filled(const Node *table, size_t column)
{
    for (const Node *row = table->first; row; row = row->next)
        for (NodeWalk walk = {.top = row_cell(row, column)}; walk.top && node_walk(&walk);)
            if (walk.node->text.len > 0 || walk.node->fact)
                return true;
    return false;
}
