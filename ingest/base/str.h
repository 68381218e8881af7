/* Text as a pointer and a length. A Str never owns its bytes and need not end in NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})

/* The two arguments that "%.*s" takes. */
#define STR_ARG(text) (int)(text).len, (text).len ? (text).ptr : ""

/* The same, cut to a length that suits a message. */
#define STR_BRIEF(text) (int)((text).len < 60 ? (text).len : 60), (text).len ? (text).ptr : ""

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* What the searches return when they find nothing. */
#define STR_NOWHERE SIZE_MAX

/* Wraps a C string; NULL gives the empty text. */
static inline Str str_of(const char *text)
{
    return text ? (Str){text, strlen(text)} : STR("");
}

static inline bool str_equal(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str text, const char *other)
{
    return str_equal(text, str_of(other));
}

/* The first `len` bytes, or all of a shorter text. */
static inline Str str_head(Str text, size_t len)
{
    return (Str){text.ptr, len < text.len ? len : text.len};
}

/* Everything from byte `from`; empty when `from` is past the end. */
static inline Str str_from(Str text, size_t from)
{
    if (text.len == 0)
        return text;
    from = from < text.len ? from : text.len;
    return (Str){text.ptr + from, text.len - from};
}

static inline bool str_has_prefix(Str text, Str prefix)
{
    return text.len >= prefix.len && str_equal((Str){text.ptr, prefix.len}, prefix);
}

static inline bool str_starts(Str text, const char *prefix)
{
    Str wanted = str_of(prefix);
    return str_equal(str_head(text, wanted.len), wanted);
}

static inline bool str_ends(Str text, const char *suffix)
{
    Str wanted = str_of(suffix);
    return text.len >= wanted.len && str_equal(str_from(text, text.len - wanted.len), wanted);
}

/* Removes `prefix` if `text` starts with it, and says whether it did. */
static inline bool str_eat(Str *text, const char *prefix)
{
    if (!str_starts(*text, prefix))
        return false;
    *text = str_from(*text, strlen(prefix));
    return true;
}

/* Removes `suffix` if `text` ends with it, and says whether it did. */
static inline bool str_eat_end(Str *text, const char *suffix)
{
    if (!str_ends(*text, suffix))
        return false;
    text->len -= strlen(suffix);
    return true;
}

/* ASCII classes that, unlike <ctype.h>, ignore the locale and accept any char. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_not_digit(char c)
{
    return !is_digit(c);
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_not_letter(char c)
{
    return !is_letter(c);
}

static inline bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_letter_or_digit(char c)
{
    return is_letter(c) || is_digit(c);
}

/* What a name in code is made of. */
static inline bool is_identifier_byte(char c)
{
    return is_letter_or_digit(c) || c == '_';
}

static inline bool is_identifier_or_dot(char c)
{
    return is_identifier_byte(c) || c == '.';
}

static inline bool is_digit_or_dot(char c)
{
    return is_digit(c) || c == '.';
}

static inline bool is_hex(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_beyond_ascii(char c)
{
    return (unsigned char)c > 127;
}

/* Whether `bytes` lists `c`. Unlike strchr, it never finds a NUL. */
static inline bool is_among(char c, const char *bytes)
{
    return c != '\0' && strchr(bytes, c);
}

static inline char to_lower(char c)
{
    return (char)(is_capital(c) ? c + ('a' - 'A') : c);
}

/* Orders by bytes, a prefix first: negative, zero or positive. */
int str_compare(Str a, Str b);

/* Equality that ignores ASCII case. */
bool str_is_caseless(Str text, const char *other);
bool str_equal_caseless(Str a, Str b);

/* The offset of the first or last occurrence, or STR_NOWHERE. */
size_t str_find(Str text, Str needle);
size_t str_find_last(Str text, Str needle);
size_t str_find_last_char(Str text, char c);

static inline size_t str_find_char(Str text, char c)
{
    const char *hit = text.len ? memchr(text.ptr, c, text.len) : NULL;
    return hit ? (size_t)(hit - text.ptr) : STR_NOWHERE;
}

bool str_has(Str text, const char *needle);
size_t str_count(Str text, char c);

Str str_trim(Str text);
Str str_trim_left(Str text);
Str str_trim_right(Str text);

/* Removes the text up to and including `sep`; returns it without `sep`. */
static inline Str str_take(Str *rest, char sep)
{
    Str field = str_head(*rest, str_find_char(*rest, sep));
    *rest = str_from(*rest, field.len + 1);
    return field;
}

/* Removes and returns the longest start, or end, whose bytes all pass `test`. */
static inline Str str_take_while(Str *rest, bool (*test)(char))
{
    Str taken = {rest->ptr, 0};
    while (taken.len < rest->len && test(rest->ptr[taken.len]))
        taken.len++;
    *rest = str_from(*rest, taken.len);
    return taken;
}

static inline Str str_take_end_while(Str *rest, bool (*test)(char))
{
    Str whole = *rest;
    while (rest->len > 0 && test(rest->ptr[rest->len - 1]))
        rest->len--;
    return str_from(whole, rest->len);
}

/* Removes and returns the longest start that has only, or none of, the listed `bytes`. */
Str str_take_among(Str *rest, const char *bytes);
Str str_take_until(Str *rest, const char *bytes);

/* For such lists: DIGITS ".,". */
#define DIGITS "0123456789"

/* True when `text` is not empty and every byte passes `test`. */
static inline bool str_all(Str text, bool (*test)(char))
{
    return str_take_while(&text, test).len > 0 && text.len == 0;
}

/* Removes and returns the first, or last, word that white space bounds. */
Str str_take_word(Str *rest);
Str str_take_last_word(Str *rest);

/* How many bytes at the start, or the end, of the two are equal. */
size_t str_common_prefix(Str a, Str b);
size_t str_common_suffix(Str a, Str b);

/* printf and cJSON stop at a NUL. This turns each into U+0001, which has the same length and shows
 * the same in every output. */
void replace_nuls(char *bytes, size_t len);

/* What follows the last slash or backslash. */
Str str_basename(Str path);

/* How many bytes must be added, removed, changed or swapped to turn one text into the other, for
 * suggesting what was meant. Only the first 128 bytes of each count. */
size_t str_distance(Str a, Str b);
