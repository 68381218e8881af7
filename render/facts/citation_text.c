#include "facts/citation_text.h"

#include "base/utf8.h"
#include "facts/quantity.h"

/* Bytes of a name and of a statement that are tried first; each try doubles them. */
#define SHORTEST_NAME 100
#define SHORTEST_QUOTATION 24

static void write_fragment(const Reference *reference, Buf *text)
{
    buf_add(text, reference->name);
    if (reference->baseline) {
        buf_add(text, STR("&vs="));
        link_encode(reference->baseline->path, text);
    }
    if (reference->path->group->subject.len > 0) {
        buf_add(text, STR("&subject="));
        link_encode(reference->path->group->subject, text);
    }
    buf_add(text, reference->options);
}

const Fact *reference_resolve(Facts *facts, const Reference *reference)
{
    Buf text = {0};
    write_fragment(reference, &text);
    Str fragment = arena_copy(&facts->arena, buf_str(&text));
    text.len = 0;
    Target target;
    bool parsed = target_parse(&target, fragment, reference->title, &facts->arena, &text);
    vec_free(&text);
    if (!parsed)
        return NULL;
    const Fact *fact =
        fact_resolve(facts, reference->path->group,
                     reference->baseline ? reference->baseline->group : NULL, &target);
    return fact->failure ? NULL : fact;
}

/* The parser undoes entities before backslashes, so only an entity protects "&lt;". */
static void write_title(Str title, Buf *text)
{
    buf_add(text, STR(" \""));
    for (size_t i = 0; i < title.len; i++) {
        char c = title.ptr[i];
        if (c == '"' || c == '\\' || c == '|')
            buf_add_char(text, '\\');
        buf_add_char(text, c);
        if (c == '&' && str_find_char(str_from(title, i), ';') != STR_NOWHERE)
            buf_add(text, STR("amp;"));
    }
    buf_add_char(text, '"');
}

void reference_write_target(const Reference *reference, Buf *text)
{
    link_encode(reference->path->path, text);
    buf_add_char(text, '#');
    write_fragment(reference, text);
}

void reference_write(const Reference *reference, Buf *text)
{
    reference_write_target(reference, text);
    if (reference->title.len > 0)
        write_title(reference->title, text);
}

void reference_add_option(Reference *reference, const char *key, Str value, Arena *arena)
{
    if (value.len == 0)
        return;
    Buf text = {0};
    buf_printf(&text, "%.*s&%s=", STR_ARG(reference->options), key);
    /* After the #, a colon cannot be taken for the end of a scheme. */
    for (size_t colon; (colon = str_find_char(value, ':')) != STR_NOWHERE;
         value = str_from(value, colon + 1)) {
        link_encode(str_head(value, colon), &text);
        buf_add_char(&text, ':');
    }
    link_encode(value, &text);
    reference->options = arena_copy(arena, buf_str(&text));
    vec_free(&text);
}

Str writable_part(Str text)
{
    Str longest = str_head(text, 0), run = longest;
    for (Str rest = text; rest.len > 0;) {
        uint32_t code = utf8_take(&rest);
        if (code < ' ' || code == UTF8_REPLACEMENT || is_control(code))
            run = str_head(rest, 0);
        else
            run.len = (size_t)(rest.ptr - run.ptr);
        longest = run.len > longest.len ? run : longest;
    }
    return longest;
}

static bool leads_to_function(Facts *facts, Reference *reference, uint32_t function)
{
    Str file = function_file(facts->stacks, function);
    Str line = arena_printf(&facts->arena, "%u", facts->stacks->functions.at[function].line);
    const struct {
        Str file, id;
    } choices[] = {
        {{0}, {0}},
        {str_basename(file), {0}},
        {str_basename(file), line},
        {file, line},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Reference tried = *reference;
        reference_add_option(&tried, "file", writable_part(choices[i].file), &facts->arena);
        reference_add_option(&tried, "id", choices[i].id, &facts->arena);
        const Fact *fact = reference_resolve(facts, &tried);
        if (fact && fact->function == function) {
            *reference = tried;
            return true;
        }
    }
    return false;
}

bool reference_choose_function(Facts *facts, Reference *reference, uint32_t function)
{
    Str name = writable_part(function_name(facts->stacks, function));
    for (size_t columns = SHORTEST_NAME;; columns *= 2) {
        reference->title = utf8_head(name, columns);
        if (leads_to_function(facts, reference, function))
            return true;
        if (reference->title.len == name.len)
            return false;
    }
}

static bool leads_to_subject(Facts *facts, const Reference *reference, Str query)
{
    const Fact *fact = reference->title.len > 0 ? reference_resolve(facts, reference) : NULL;
    return fact && !fact->is_rewritten && str_equal(fact->subject, query);
}

/* "FROM orders" says more than a statement's first words do. */
static Str from_clause(Str query)
{
    while (query.len > 0) {
        Str word = str_take_word(&query), table = str_take_word(&(Str){query.ptr, query.len});
        if (is_one_of(word, "from") && table.len > 0 && !str_starts(table, "("))
            return (Str){word.ptr, (size_t)(table.ptr + table.len - word.ptr)};
    }
    return STR("");
}

static Str on_one_line(Str text, Arena *arena)
{
    Buf line = {0};
    add_on_one_line(&line, text);
    Str kept = arena_copy(arena, buf_str(&line));
    vec_free(&line);
    return kept;
}

/* What stands for the id of a statement that has none: its rank among those of the same text. */
static Str rank_among_namesakes(Facts *facts, const Reference *reference,
                                const StatementSummary *statement)
{
    size_t rank = 0;
    vec_each (each, &facts_queries(facts, reference->path->group)->statements) {
        rank += str_equal(each->query, statement->query);
        if (each == statement)
            return arena_printf(&facts->arena, "%zu", rank);
    }
    return STR("");
}

bool reference_choose_subject(Facts *facts, Reference *reference, const Subject *subject)
{
    Str query = subject->name, id = subject->id;
    Str text = writable_part(on_one_line(query, &facts->arena));
    reference->title = from_clause(text);
    for (size_t end = SHORTEST_QUOTATION; !leads_to_subject(facts, reference, query); end *= 2) {
        if (reference->title.len == text.len) {
            reference_add_option(reference, "id", id, &facts->arena);
            return leads_to_subject(facts, reference, query);
        }
        while (end < text.len && text.ptr[end] != ' ')
            end++;
        reference->title = str_head(text, end);
    }
    return true;
}

bool reference_choose_statement(Facts *facts, Reference *reference,
                                const StatementSummary *statement)
{
    Str id =
        statement->id.len > 0 ? statement->id : rank_among_namesakes(facts, reference, statement);
    return reference_choose_subject(facts, reference, &(Subject){statement->query, .id = id});
}
