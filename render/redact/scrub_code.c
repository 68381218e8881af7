/* Source code gives a name its value in more ways than a command or a log does. */
#include "redact/scrub.h"
#include "redact/secrets.h"
#include "sources/code.h"

/* The most that is read of a declaration, back from its value. */
#define LONGEST_DECLARATION 120

static bool is_within_declaration(char c)
{
    return !is_among(c, ";{}(),\n");
}

/* As in Python's b"" and rb"", C#'s @"", C's u8"" and Rust's r#"". */
static bool is_literal_prefix(char c)
{
    return is_among(c, "bBrRuUfFL8@$#");
}

static bool is_between_names(char c)
{
    return !is_name_byte(c);
}

/* Whether `before` ends as `token :=`, `var token string =`, `'token' =>` or `#define TOKEN` do. */
static bool declares_secret(Scrubber *scrubber, Str before)
{
    if (before.len > LONGEST_DECLARATION)
        before = str_from(before, before.len - LONGEST_DECLARATION);
    str_take_end_while(&before, is_literal_prefix);
    Str words = str_trim(str_take_end_while(&before, is_within_declaration));
    bool assigns = str_ends(words, "=") || str_ends(words, "=>") || str_starts(words, "#define");
    while (assigns && words.len > 0) {
        str_take_while(&words, is_between_names);
        Str name = str_take_while(&words, is_name_byte);
        if (name.len > 0 && scrub_is_secret_name(scrubber, name))
            return true;
    }
    return false;
}

/* The length of the literal that starts `text`, without its quotes. It ends with its line. */
static size_t literal_length(Str text)
{
    size_t end = 1;
    for (; end < text.len && text.ptr[end] != text.ptr[0] && text.ptr[end] != '\n'; end++)
        end += text.ptr[end] == '\\' && end + 1 < text.len && text.ptr[end + 1] != '\n';
    return end - 1;
}

Str scrub_code(Scrubber *scrubber, Str text)
{
    Buf clean = {0};
    text = scrub_text(scrubber, text);
    for (size_t at = 0; at < text.len; at++) {
        buf_add_char(&clean, text.ptr[at]);
        if (!is_among(text.ptr[at], "\"'`") || !declares_secret(scrubber, str_head(text, at)))
            continue;
        Str literal = str_head(str_from(text, at + 1), literal_length(str_from(text, at)));
        bool is_clean = literal.len == 0 || str_has(literal, REDACTED_WORD);
        buf_add(&clean, is_clean ? literal : scrub_credential(scrubber, literal));
        at += literal.len;
        /* The closing quote opens nothing, even after a value that ends in "=". */
        if (at + 1 < text.len)
            buf_add_char(&clean, text.ptr[++at]);
    }
    Str result = arena_copy(&scrubber->results, buf_str(&clean));
    vec_free(&clean);
    return result;
}
