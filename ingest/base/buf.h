/* A growing run of bytes. All zero is empty; free it with vec_free. */
#pragma once

#include <stdarg.h>

#include "base/mem.h"
#include "base/str.h"

typedef VEC(char) Buf;

static inline void buf_add(Buf *buf, Str text)
{
    vec_reserve(buf, text.len);
    if (text.len > 0)
        memcpy(buf->at + buf->len, text.ptr, text.len);
    buf->len += text.len;
}

static inline void buf_add_char(Buf *buf, char c)
{
    vec_push(buf, c);
}

/* The bytes so far; valid until the next addition. */
static inline Str buf_str(const Buf *buf)
{
    return (Str){buf->at ? buf->at : "", buf->len};
}

/* The same as a C string. */
const char *buf_c_str(Buf *buf);

void buf_printf(Buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_vprintf(Buf *buf, const char *format, va_list args) __attribute__((format(printf, 2, 0)));

/* Appends `word` so that a shell reads it as one argument, in quotes only if it needs them. */
void buf_add_shell_word(Buf *buf, Str word);
