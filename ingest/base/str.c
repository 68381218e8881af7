#include "base/str.h"

#include "base/number.h"

int str_compare(Str a, Str b)
{
    size_t common = a.len < b.len ? a.len : b.len;
    int order = common ? memcmp(a.ptr, b.ptr, common) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_is_caseless(Str text, const char *other)
{
    return str_equal_caseless(text, str_of(other));
}

bool str_equal_caseless(Str a, Str b)
{
    for (size_t i = 0; a.len == b.len && i < a.len; i++)
        if (to_lower(a.ptr[i]) != to_lower(b.ptr[i]))
            return false;
    return a.len == b.len;
}

size_t str_find(Str text, Str needle)
{
    if (needle.len == 0)
        return 0;
    for (size_t at = 0; at + needle.len <= text.len; at++) {
        const char *hit = memchr(text.ptr + at, needle.ptr[0], text.len - needle.len - at + 1);
        if (!hit)
            break;
        at = (size_t)(hit - text.ptr);
        if (memcmp(hit, needle.ptr, needle.len) == 0)
            return at;
    }
    return STR_NOWHERE;
}

static bool word_has(const char *eight_bytes, char c)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, eight_bytes, sizeof word);
    word ^= ones * (unsigned char)c;
    return (word - ones) & ~word & ones << 7;
}

size_t str_find_last_char(Str text, char c)
{
    size_t at = text.len;
    while (at >= sizeof(uint64_t) && !word_has(text.ptr + at - sizeof(uint64_t), c))
        at -= sizeof(uint64_t);
    while (at-- > 0)
        if (text.ptr[at] == c)
            return at;
    return STR_NOWHERE;
}

size_t str_find_last(Str text, Str needle)
{
    if (needle.len == 0 || needle.len > text.len)
        return needle.len ? STR_NOWHERE : text.len;
    for (size_t at = text.len - needle.len + 1; at-- > 0;)
        if (text.ptr[at] == needle.ptr[0] && memcmp(text.ptr + at, needle.ptr, needle.len) == 0)
            return at;
    return STR_NOWHERE;
}

bool str_has(Str text, const char *needle)
{
    return str_find(text, str_of(needle)) != STR_NOWHERE;
}

size_t str_count(Str text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] == c;
    return count;
}

static Str take_listed(Str *rest, const char *bytes, bool listed)
{
    Str taken = {rest->ptr, 0};
    while (taken.len < rest->len && is_among(rest->ptr[taken.len], bytes) == listed)
        taken.len++;
    *rest = str_from(*rest, taken.len);
    return taken;
}

Str str_take_among(Str *rest, const char *bytes)
{
    return take_listed(rest, bytes, true);
}

Str str_take_until(Str *rest, const char *bytes)
{
    return take_listed(rest, bytes, false);
}

Str str_trim_left(Str text)
{
    str_take_while(&text, is_space);
    return text;
}

Str str_trim_right(Str text)
{
    str_take_end_while(&text, is_space);
    return text;
}

Str str_trim(Str text)
{
    return str_trim_left(str_trim_right(text));
}

static bool is_not_space(char c)
{
    return !is_space(c);
}

Str str_take_word(Str *rest)
{
    *rest = str_trim_left(*rest);
    return str_take_while(rest, is_not_space);
}

Str str_take_last_word(Str *rest)
{
    *rest = str_trim_right(*rest);
    return str_take_end_while(rest, is_not_space);
}

static bool is_not_slash(char c)
{
    return c != '/' && c != '\\';
}

size_t str_common_prefix(Str a, Str b)
{
    enum { STEP = 16 };
    size_t most = a.len < b.len ? a.len : b.len, common = 0;
    while (common + STEP <= most && memcmp(a.ptr + common, b.ptr + common, STEP) == 0)
        common += STEP;
    while (common < most && a.ptr[common] == b.ptr[common])
        common++;
    return common;
}

size_t str_common_suffix(Str a, Str b)
{
    enum { STEP = 16 };
    size_t most = a.len < b.len ? a.len : b.len, common = 0;
    while (common + STEP <= most &&
           memcmp(a.ptr + a.len - common - STEP, b.ptr + b.len - common - STEP, STEP) == 0)
        common += STEP;
    while (common < most && a.ptr[a.len - common - 1] == b.ptr[b.len - common - 1])
        common++;
    return common;
}

Str str_basename(Str path)
{
    return str_take_end_while(&path, is_not_slash);
}

size_t str_distance(Str a, Str b)
{
    enum { LONGEST = 128 };
    a = str_head(a, LONGEST);
    b = str_head(b, LONGEST);
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *further = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.len; j++) {
            row[j] = i + j;
            if (i == 0 || j == 0)
                continue;
            row[j] = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(row[j], above[j - 1] + (a.ptr[i - 1] != b.ptr[j - 1]));
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                row[j] = MIN(row[j], further[j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void replace_nuls(char *bytes, size_t len)
{
    for (size_t i = 0; i < len; i++)
        if (bytes[i] == '\0')
            bytes[i] = '\1';
}
