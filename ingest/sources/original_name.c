#include "sources/original_name.h"

#include "base/number.h"
#include "base/words.h"

/* How far a signature may reach on either side of its parameters, and a class above its
 * constructor. */
#define SIGNATURE_BYTES 2000
#define CLASS_BYTES 20000

static bool is_member_byte(char c)
{
    return is_name_byte(c) || c == '#';
}

static bool eat_word(Str *text, const char *word)
{
    Str rest = *text;
    if (!str_is(str_take_while(&rest, is_name_byte), word))
        return false;
    *text = str_trim_left(rest);
    return true;
}

static bool eat_last_word(Str *text, const char *word)
{
    Str rest = *text;
    if (!str_is(str_take_end_while(&rest, is_name_byte), word))
        return false;
    *text = str_trim_right(rest);
    return true;
}

/* Removes a bracketed start, if the text has one, and the space after it. */
static bool eat_brackets(Str *text, char open, char close)
{
    size_t depth = 0;
    for (size_t i = 0; i < text->len && text->ptr[0] == open; i++) {
        bool is_arrow = text->ptr[i] == '>' && i > 0 && text->ptr[i - 1] == '=';
        depth += text->ptr[i] == open;
        if (text->ptr[i] == close && !is_arrow && --depth == 0) {
            *text = str_trim_left(str_from(*text, i + 1));
            return true;
        }
    }
    return false;
}

/* Removes the type parameters that end `text`. */
static void eat_last_generics(Str *text)
{
    size_t depth = 0;
    for (size_t i = text->len; i-- > 0 && str_ends(*text, ">") && !str_ends(*text, "=>");) {
        depth += text->ptr[i] == '>';
        if (text->ptr[i] == '<' && --depth == 0) {
            *text = str_trim_right(str_head(*text, i));
            return;
        }
    }
}

/* Whether parameters, and then a body or a return type, start here. */
static bool starts_signature(Str text)
{
    eat_brackets(&text, '<', '>');
    return eat_brackets(&text, '(', ')') &&
           (str_starts(text, "{") || str_starts(text, "=>") || str_starts(text, ":"));
}

static bool starts_bare_arrow(Str text)
{
    return str_take_while(&text, is_name_byte).len > 0 && str_starts(str_trim_left(text), "=>");
}

/* The name that an expression takes from what stands before it: "const name: Type =", "name:". */
static Str assigned_name(Str before)
{
    if (str_eat_end(&before, ":")) {
        if (!str_eat_end(&before, "\""))
            str_eat_end(&before, "'");
        Str key = str_take_end_while(&before, is_name_byte);
        return str_ends(str_trim_right(before), "?") ? STR("") : key;
    }
    if (!str_eat_end(&before, "="))
        return STR("");
    Str line = str_from(before, str_find_last_char(before, '\n') + 1);
    size_t colon = str_find_char(line, ':');
    Str target = str_trim_right(str_head(line, colon));
    if (str_has(target, "(") || str_has(target, "{") || str_has(target, "="))
        target = str_trim_right(line);
    return str_take_end_while(&target, is_member_byte);
}

static Str class_name(Str before)
{
    before = str_from(before, before.len > CLASS_BYTES ? before.len - CLASS_BYTES : 0);
    for (size_t at; (at = str_find_last(before, STR("class "))) != STR_NOWHERE;) {
        Str rest = str_trim_left(str_from(before, at + strlen("class ")));
        Str name = str_take_while(&rest, is_name_byte);
        rest = str_trim_left(rest);
        before = str_head(before, at);
        if (str_is(name, "extends") || (name.len == 0 && str_starts(rest, "{")))
            return assigned_name(str_trim_right(before));
        if (str_starts(rest, "{") || str_starts(rest, "<") || eat_word(&rest, "extends") ||
            eat_word(&rest, "implements"))
            return name;
    }
    return STR("");
}

/* The name of the function whose parameters follow `before`. */
static Str name_before(Str before, bool is_bare_arrow)
{
    Str whole = before;
    before = str_from(before, before.len > SIGNATURE_BYTES ? before.len - SIGNATURE_BYTES : 0);
    before = str_trim_right(before);
    eat_last_generics(&before);
    if (str_eat_end(&before, "*"))
        before = str_trim_right(before);
    bool is_expression = eat_last_word(&before, "function") || is_bare_arrow;
    is_expression |= eat_last_word(&before, "async");
    Str rest = before, name = str_take_end_while(&rest, is_member_byte);
    if (is_expression || name.len == 0 || str_is(name, "return") || str_is(name, "default"))
        return assigned_name(before);
    return str_is(name, "constructor") ? class_name(whole) : name;
}

/* Passes the keywords and the name between the start of a function and its parameters. */
static Str skip_to_parameters(Str text)
{
    for (int words = 0; words < 6 && !starts_signature(text) && !starts_bare_arrow(text); words++) {
        if (!str_eat(&text, "*") && str_take_while(&text, is_member_byte).len == 0)
            break;
        text = str_trim_left(text);
    }
    return text;
}

/* Tools map a function's start to its first keyword, its name, its bracket or its first parameter.
 * A class without a constructor runs as a function too. */
static bool read_name(Str text, size_t at, Str *name)
{
    Str here = str_head(str_from(text, at), SIGNATURE_BYTES), rest = here;
    if (eat_word(&rest, "class")) {
        *name = class_name(str_head(text, at + MIN(str_find_char(here, '{'), here.len) + 1));
        return true;
    }
    rest = skip_to_parameters(here);
    Str before = str_trim_right(str_head(text, at));
    if (!starts_signature(rest) && !starts_bare_arrow(rest)) {
        if (!str_eat_end(&before, "("))
            return false;
        rest = str_head(str_from(text, before.len), SIGNATURE_BYTES);
        if (!starts_signature(rest))
            return false;
    }
    *name = name_before(str_head(text, (size_t)(rest.ptr - text.ptr)), starts_bare_arrow(rest));
    return !words_equal("if|for|while|switch|catch", *name) ||
           str_ends(str_trim_right(before), "}");
}

/* The mapping of the token that gives the function its name in the bundle; or NULL. */
static const Mapping *name_token(const SourceMap *map, Str generated, uint32_t line,
                                 uint32_t column)
{
    static const char *const between[] = {
        "", "=", ":", "=function", " = ", "=async ", "=async function", " = function "};
    generated = str_take_end_while(&generated, is_member_byte);
    for (size_t i = 0; generated.len > 0 && i < COUNT_OF(between); i++) {
        size_t back = generated.len + strlen(between[i]);
        const Mapping *token =
            back <= column ? source_map_find(map, line, column - (uint32_t)back) : NULL;
        if (token && token->column == column - back)
            return token;
    }
    return NULL;
}

Original original_function(const SourceMap *map, Str generated, uint32_t line, uint32_t column)
{
    Original original = {.mapping = source_map_find(map, line, column)};
    if (!original.mapping)
        return original;
    const CodeText *code = &map->sources.at[original.mapping->source].code;
    size_t at = code_offset(code, original.mapping->source_line, original.mapping->source_column);
    original.is_function = at != STR_NOWHERE && read_name(code->text, at, &original.name);
    if (original.is_function)
        return original;
    const Mapping *token = name_token(map, generated, line, column);
    original.name = token && token->name != NO_ID ? map->names.at[token->name] : STR("");
    original.is_function =
        code->text.len == 0 && (token || original.mapping->column == column || generated.len == 0);
    return original;
}
