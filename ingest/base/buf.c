#include "base/buf.h"

#include <stdio.h>

const char *buf_c_str(Buf *buf)
{
    vec_reserve(buf, 1);
    buf->at[buf->len] = '\0';
    return buf->at;
}

void buf_vprintf(Buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    vec_reserve(buf, 128);
    int needed = vsnprintf(buf->at + buf->len, buf->cap - buf->len, format, again);
    va_end(again);
    if (needed < 0)
        return;
    if ((size_t)needed >= buf->cap - buf->len) {
        vec_reserve(buf, (size_t)needed + 1);
        vsnprintf(buf->at + buf->len, buf->cap - buf->len, format, args);
    }
    buf->len += (size_t)needed;
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

static bool is_plain_in_shell(char c)
{
    return is_letter(c) || is_digit(c) || (c != '\0' && strchr("_-+=./,:@%", c));
}

void buf_add_shell_word(Buf *buf, Str word)
{
    if (word.len > 0 && str_all(word, is_plain_in_shell)) {
        buf_add(buf, word);
        return;
    }
    buf_add_char(buf, '\'');
    for (size_t i = 0; i < word.len; i++)
        buf_add(buf, word.ptr[i] == '\'' ? STR("'\\''") : (Str){word.ptr + i, 1});
    buf_add_char(buf, '\'');
}
