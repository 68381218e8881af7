/* Integers written seven bits at a time, low bits first, as in protocol buffers. */
#pragma once

#include "base/buf.h"

#define LONGEST_VARINT 10

static inline void varint_add(Buf *buf, uint64_t value)
{
    vec_reserve(buf, LONGEST_VARINT);
    char *at = buf->at + buf->len;
    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    buf->len = (size_t)(at - buf->at);
}

/* False, taking nothing, when the varint is cut off or too long. */
static inline bool varint_take(Str *rest, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < rest->len && i < LONGEST_VARINT; i++) {
        unsigned char byte = (unsigned char)rest->ptr[i];
        sum |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            *rest = (Str){rest->ptr + i + 1, rest->len - i - 1};
            *value = sum;
            return true;
        }
    }
    return false;
}

/* The same with the sign in the lowest bit ("zigzag"), so that small negative numbers are short. */
static inline void varint_add_signed(Buf *buf, int64_t value)
{
    varint_add(buf, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

static inline bool varint_take_signed(Str *rest, int64_t *value)
{
    uint64_t zigzag = 0;
    bool ok = varint_take(rest, &zigzag);
    *value = (int64_t)(zigzag >> 1 ^ (zigzag & 1 ? UINT64_MAX : 0));
    return ok;
}
