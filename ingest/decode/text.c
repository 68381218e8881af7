#include "decode/text.h"

#include "base/number.h"
#include "base/utf8.h"

#define ESC '\x1b'

Encoding text_encoding(Str head, size_t *mark)
{
    *mark = 2;
    if (str_starts(head, "\xff\xfe"))
        return ENCODING_UTF16_LE;
    if (str_starts(head, "\xfe\xff"))
        return ENCODING_UTF16_BE;
    *mark = str_starts(head, "\xef\xbb\xbf") ? 3 : 0;

    /* Without a mark, UTF-16 shows in that every other byte of ASCII is zero. The borders of
     * a table, U+25xx, say nothing either way. */
    size_t units = 0, zeros[2] = {0, 0};
    for (size_t i = 0; i + 1 < MIN(head.len, 1024); i += 2) {
        if (head.ptr[i] == 0x25 || head.ptr[i + 1] == 0x25)
            continue;
        units++;
        zeros[0] += head.ptr[i] == '\0';
        zeros[1] += head.ptr[i + 1] == '\0';
    }
    if (zeros[1] * 2 > units && zeros[0] * 16 < units)
        return ENCODING_UTF16_LE;
    if (zeros[0] * 2 > units && zeros[1] * 16 < units)
        return ENCODING_UTF16_BE;
    return ENCODING_UTF8;
}

static void add_unit(Utf16State *state, uint32_t unit, Buf *utf8)
{
    uint32_t high = state->high_surrogate;
    state->high_surrogate = is_high_surrogate(unit) ? unit : 0;
    if (high && is_low_surrogate(unit)) {
        utf8_add(utf8, join_surrogates(high, unit));
        return;
    }
    if (high)
        utf8_add(utf8, UTF8_REPLACEMENT);
    if (!state->high_surrogate)
        utf8_add(utf8, unit);
}

void text_from_utf16(Utf16State *state, Encoding encoding, Str bytes, Buf *utf8)
{
    for (size_t i = 0; i < bytes.len; i++) {
        uint32_t first = state->half, second = (unsigned char)bytes.ptr[i];
        if (state->has_half)
            add_unit(state,
                     encoding == ENCODING_UTF16_LE ? second << 8 | first : first << 8 | second,
                     utf8);
        state->half = (unsigned char)second;
        state->has_half = !state->has_half;
    }
}

/* Takes `c` as part of an escape sequence and returns the state after it. */
static CleanState within_escape(CleanState state, char c)
{
    if (c == ESC)
        return CLEAN_ESCAPE;
    if (state == CLEAN_OSC)
        return c == '\a' ? CLEAN_PLAIN : CLEAN_OSC;
    if (state == CLEAN_CSI)
        return c >= ' ' && c < '@' ? CLEAN_CSI : CLEAN_PLAIN;
    if (c == '[' || c == ']')
        return c == '[' ? CLEAN_CSI : CLEAN_OSC;
    return c >= ' ' && c < '0' ? CLEAN_ESCAPE : CLEAN_PLAIN;
}

size_t text_clean(CleanState *state, char *bytes, size_t len)
{
    if (len == 0 ||
        (*state == CLEAN_PLAIN && !memchr(bytes, '\r', len) && !memchr(bytes, ESC, len)))
        return len;
    CleanState now = *state;
    size_t kept = 0;
    for (size_t i = 0; i < len; i++) {
        char c = bytes[i];
        if (c == '\r' || c == '\n') {
            /* A line end also ends an unfinished escape, so damage stays within its line. */
            if (now != CLEAN_AFTER_CR)
                bytes[kept++] = '\n';
            now = c == '\r' ? CLEAN_AFTER_CR : CLEAN_PLAIN;
        } else if (c == ESC || (now != CLEAN_PLAIN && now != CLEAN_AFTER_CR)) {
            now = within_escape(now, c);
        } else {
            bytes[kept++] = c;
            now = CLEAN_PLAIN;
        }
    }
    *state = now;
    return kept;
}
