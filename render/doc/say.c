#include "doc/say.h"

#include "facts/wording.h"

/* Columns of a topic's name. */
#define LONGEST_NAME 100

static void add_filter_options(const Filter *filter, Reference *reference, Arena *arena)
{
    reference_add_option(reference, "metric", filter->metric, arena);
    if (filter->threads.len == 1)
        reference_add_option(reference, "thread", filter->threads.at[0], arena);
    if (filter->keep_idle)
        reference_add_option(reference, "idle", STR("keep"), arena);
}

static TargetKind kind_of(Str fragment)
{
    return target_kind_named(str_take(&fragment, '&'));
}

static Reference reference_to(Doc *doc, const Topic *topic, Str braced)
{
    Arena *arena = &doc->facts->arena;
    Reference reference = {.path = &doc->path};
    if (str_eat(&braced, "before:"))
        reference.path = &doc->baseline;
    else if (str_eat(&braced, "change:"))
        reference.baseline = &doc->baseline;
    reference.name = arena_copy(arena, braced);
    TargetKind kind = kind_of(braced);
    if (topic) {
        /* A sentence about a function may also hold facts of the whole, which refuse a title. */
        if (target_takes_title(kind))
            reference.title = arena_copy(arena, topic->title);
        reference.options = topic->options;
    }
    if (doc->citing && !str_has(braced, "&metric=") &&
        (target_is_profile(kind) || kind == TARGET_FLAME || kind == TARGET_VERDICT))
        add_filter_options(doc->citing, &reference, arena);
    return reference;
}

static const Fact *resolve(Doc *doc, const Topic *topic, const Reference *reference)
{
    const Group *before = reference->baseline ? reference->baseline->group : NULL;
    if (!reference->path->group || (reference->baseline && !before))
        return NULL;
    if (doc->citing)
        return reference_resolve(doc->facts, reference);
    Arena *arena = &doc->facts->arena;
    /* Only a function's own facts are about the topic; a sentence may hold others beside them. */
    bool by_id = topic && topic->by_id && target_names_function(kind_of(reference->name));
    Str fragment = arena_printf(arena, "%.*s%s%.*s", STR_ARG(reference->name),
                                before ? "&vs=before/" : "", STR_ARG(reference->options));
    Target target;
    Buf why = {0};
    Str title = by_id ? STR("(by id)") : reference->title;
    bool parsed = target_parse(&target, fragment, title, arena, &why);
    vec_free(&why);
    if (!parsed)
        return NULL;
    if (by_id)
        target.function = topic->function;
    const Fact *fact = fact_resolve(doc->facts, reference->path->group, before, &target);
    return fact->failure ? NULL : fact;
}

const Fact *doc_fact(Doc *doc, const Topic *topic, const char *braced)
{
    Reference reference = reference_to(doc, topic, str_of(braced));
    return resolve(doc, topic, &reference);
}

bool objection_stands(const Objection *objection)
{
    return objection->waived.len == 0 && objection->code != CODE_INSIDE_NOISE;
}

static bool may_be_cited(const Fact *fact, Arena *arena)
{
    vec_each (objection, &fact->objections)
        if (objection_stands(objection))
            return false;
    Surroundings none = {0};
    return wording_check(fact, wording_fill(fact, none, arena), none, arena).agrees;
}

/* The citation is left empty, and the checker fills it in later. */
static bool add_citation(Doc *doc, const Topic *topic, Str braced, Str caption)
{
    Reference reference = reference_to(doc, topic, braced);
    const Fact *fact = resolve(doc, topic, &reference);
    bool is_figure = target_is_figure(kind_of(reference.name));
    if (!fact || (!is_figure && !may_be_cited(fact, &doc->arena)))
        return false;
    if (fact->is_unconfirmed)
        reference.options =
            arena_printf(&doc->arena, "%.*s&unconfirmed", STR_ARG(reference.options));
    Buf link = {0};
    reference_write(&reference, &link);
    Node *node = doc_leaf(doc, is_figure ? NODE_IMAGE : NODE_FACT, is_figure ? caption : STR(""));
    node->link = arena_copy(&doc->arena, buf_str(&link));
    node->fact = fact;
    vec_free(&link);
    if (fact->is_unconfirmed)
        doc_leaf(doc, NODE_TEXT, STR(" (unconfirmed)"));
    return true;
}

static bool add_fact(Doc *doc, const Topic *topic, Str braced, Str words)
{
    const Fact *fact = NULL;
    /* Given its words, only HTML has a use for the fact, and resolving one can be slow. */
    if (words.len == 0 || doc->medium == MEDIUM_HTML) {
        Reference reference = reference_to(doc, topic, braced);
        fact = resolve(doc, topic, &reference);
    }
    if (!fact && words.len == 0)
        return false;
    Node *node =
        doc_leaf(doc, fact ? NODE_FACT : NODE_TEXT,
                 words.len > 0 ? words : wording_fill(fact, (Surroundings){0}, &doc->arena));
    node->fact = fact;
    node->detail = topic ? arena_copy(&doc->arena, topic->remark) : STR("");
    if (words.len == 0 && fact->is_unconfirmed)
        doc_leaf(doc, NODE_TEXT, STR(" (unconfirmed)"));
    return true;
}

static void add_name(Doc *doc, const Topic *topic)
{
    if (!topic->by_id) {
        doc_code_line(doc, topic->name, LONGEST_NAME);
        return;
    }
    Node *code = doc_open(doc, NODE_CODE, NULL);
    doc_name(doc, topic->name, LONGEST_NAME);
    doc_close(doc, code);
}

/* A format that is being said. */
typedef struct {
    Doc *doc;
    const Topic *topic;
    va_list *args; /* NULL when the format has no conversions */
    Out text;
} Sentence;

/* The next piece of the format with its arguments in place; valid until the next call. */
static Str fill(Sentence *sentence, Str piece)
{
    sentence->text.buf.len = 0;
    if (!sentence->args)
        return piece;
    out_vformat(&sentence->text, ESCAPE_TERMINAL, piece, sentence->args);
    return buf_str(&sentence->text.buf);
}

static bool say_braced(Sentence *sentence, Str braced)
{
    Doc *doc = sentence->doc;
    const Topic *topic = sentence->topic;
    if (topic && str_is(braced, "name")) {
        add_name(doc, topic);
        return true;
    }
    if (topic && str_is(braced, "place")) {
        if (topic->place.len > 0)
            doc_place(doc, topic->place);
        return true;
    }
    bool is_optional = str_eat_end(&braced, "?");
    Str target = arena_copy(&doc->arena, fill(sentence, str_take(&braced, '|')));
    if ((doc->citing ? add_citation : add_fact)(doc, topic, target, fill(sentence, braced)))
        return true;
    doc_leaf(doc, NODE_TEXT, STR("–"));
    return is_optional;
}

static void toggle(Doc *doc, NodeKind kind)
{
    if (doc->open && doc->open->kind == kind)
        doc_close(doc, doc->open);
    else
        doc_open(doc, kind, NULL);
}

static bool starts_markup(Str rest, bool in_row)
{
    return strchr("{`\n", rest.ptr[0]) || str_starts(rest, "**") ||
           (in_row && str_starts(rest, " | "));
}

static bool say_pieces(Sentence *sentence, Str rest, bool in_row)
{
    Doc *doc = sentence->doc;
    while (rest.len > 0) {
        size_t plain = 0;
        while (plain < rest.len && !starts_markup(str_from(rest, plain), in_row))
            plain++;
        Str text = fill(sentence, str_head(rest, plain));
        if (text.len > 0)
            doc_leaf(doc, NODE_TEXT, text);
        rest = str_from(rest, plain);
        if (str_eat(&rest, "`"))
            toggle(doc, NODE_CODE);
        else if (str_eat(&rest, "**"))
            toggle(doc, NODE_STRONG);
        else if (str_eat(&rest, "\n"))
            doc_open(doc, NODE_BREAK, NULL);
        else if (str_eat(&rest, " | "))
            doc_open(doc, NODE_CELL, NULL);
        else if (str_eat(&rest, "{") && !say_braced(sentence, str_take(&rest, '}')))
            return false;
    }
    return true;
}

static bool say(Doc *doc, const Topic *topic, const char *format, va_list *args, bool in_row)
{
    Node *holder = doc->open ? doc->open : &doc->root, *last = holder->last;
    Sentence sentence = {.doc = doc, .topic = topic, .args = args};
    bool said = say_pieces(&sentence, str_of(format), in_row);
    vec_free(&sentence.text.buf);
    while (!said && holder->last != last)
        doc_drop(doc, holder->last);
    if (!said)
        doc->open = holder;
    return said;
}

bool doc_say(Doc *doc, const Topic *topic, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool said = say(doc, topic, format, &args, false);
    va_end(args);
    return said;
}

bool doc_say_wording(Doc *doc, const Topic *topic, const char *wording)
{
    return say(doc, topic, wording, NULL, false);
}

Node *doc_add(Doc *doc, NodeKind kind, const char *role, const char *format, ...)
{
    Node *node = doc_open(doc, kind, role);
    va_list args;
    va_start(args, format);
    say(doc, NULL, format, &args, false);
    va_end(args);
    if (node_is_span(node))
        doc_close(doc, node);
    return node;
}

static Node *say_part(Doc *doc, NodeKind kind, const Topic *topic, const char *format,
                      va_list *args)
{
    Node *part = doc_open(doc, kind, NULL);
    if (kind == NODE_ROW)
        doc_open(doc, NODE_CELL, NULL);
    if (say(doc, topic, format, args, kind == NODE_ROW))
        return part;
    doc_drop(doc, part);
    return NULL;
}

Node *doc_row(Doc *doc, const Topic *topic, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Node *row = say_part(doc, NODE_ROW, topic, format, &args);
    va_end(args);
    return row;
}

Node *doc_item(Doc *doc, const Topic *topic, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Node *item = say_part(doc, NODE_ITEM, topic, format, &args);
    va_end(args);
    return item;
}

Node *doc_more(Doc *doc, const char *lost, const char *caption, ...)
{
    if (doc->medium != MEDIUM_HTML) {
        if (lost)
            doc_leave_out(doc, lost);
        return NULL;
    }
    Node *details = doc_open(doc, NODE_DETAILS, "more");
    va_list args;
    va_start(args, caption);
    say_part(doc, NODE_CAPTION, NULL, caption, &args);
    va_end(args);
    doc->open = details;
    return details;
}

/* Keeps of the reference's options only those that choosing added. */
static void take_choice(Topic *topic, const Reference *chosen, size_t shared)
{
    topic->title = chosen->title;
    topic->options = str_from(chosen->options, shared);
}

bool doc_function(Doc *doc, const char *braced, uint32_t function, Topic *topic)
{
    *topic = (Topic){.name = function_name(doc->facts->stacks, function),
                     .by_id = !doc->citing,
                     .function = function};
    Reference reference = reference_to(doc, NULL, str_of(braced));
    size_t shared = reference.options.len;
    if (doc->citing && !reference_choose_function(doc->facts, &reference, function))
        return false;
    take_choice(topic, &reference, shared);
    const Fact *fact = resolve(doc, topic, &reference);
    if (!fact)
        return false;
    Buf place = {0};
    location_describe(fact->location, &place);
    topic->place = arena_copy(&doc->facts->arena, buf_str(&place));
    vec_free(&place);
    return true;
}

bool doc_statement(Doc *doc, const char *braced, const StatementSummary *statement, Topic *topic)
{
    Reference reference = reference_to(doc, NULL, str_of(braced));
    *topic = (Topic){.name = statement->query};
    if (!reference_choose_statement(doc->facts, &reference, statement))
        return false;
    take_choice(topic, &reference, 0);
    return true;
}
