#include "emit/out.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/spell.h"
#include "base/utf8.h"

#define FLUSH_AT KIB(128)

Out out_to_fd(int fd)
{
    return (Out){.streams = true, .fd = fd};
}

bool out_flush(Out *out)
{
    if (!out->streams)
        return true;
    for (Str rest = buf_str(&out->buf); rest.len > 0 && !out->error;) {
        ssize_t written = write(out->fd, rest.ptr, rest.len);
        if (written >= 0)
            rest = str_from(rest, (size_t)written);
        else if (errno != EINTR)
            out->error = errno;
    }
    out->buf.len = 0;
    return !out->error;
}

static void flush_if_full(Out *out)
{
    if (out->buf.len >= FLUSH_AT)
        out_flush(out);
}

void out_trusted(Out *out, Str bytes)
{
    buf_add(&out->buf, bytes);
    flush_if_full(out);
}

#define IN_HTML (1 << ESCAPE_HTML)
#define IN_JSON (1 << ESCAPE_JSON)
#define IN_MARKDOWN (1 << ESCAPE_MARKDOWN)

/* The contexts in which each printable ASCII character means something. */
static const unsigned char special[128] = {
    ['<'] = IN_HTML | IN_JSON | IN_MARKDOWN,
    ['>'] = IN_HTML | IN_MARKDOWN,
    ['&'] = IN_HTML | IN_MARKDOWN,
    ['"'] = IN_HTML | IN_JSON,
    ['\''] = IN_HTML,
    ['\\'] = IN_JSON | IN_MARKDOWN,
    ['`'] = IN_MARKDOWN,
    ['*'] = IN_MARKDOWN,
    ['_'] = IN_MARKDOWN,
    ['['] = IN_MARKDOWN,
    [']'] = IN_MARKDOWN,
    ['|'] = IN_MARKDOWN,
    ['~'] = IN_MARKDOWN,
    ['#'] = IN_MARKDOWN,
    ['$'] = IN_MARKDOWN,
    ['@'] = IN_MARKDOWN,
};

static bool is_plain(unsigned char c, Escape escape)
{
    return c >= ' ' && c < 0x7F && !(special[c] >> escape & 1);
}

static const char *html_entity(uint32_t code)
{
    switch (code) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    default:
        return "&#39;";
    }
}

static void add_escaped_code(Buf *buf, Escape escape, uint32_t code)
{
    bool is_blank = code == '\n' || code == '\t';
    if (escape == ESCAPE_JSON && is_blank) {
        buf_add(buf, code == '\n' ? STR("\\n") : STR("\\t"));
    } else if (escape == ESCAPE_JSON && (code == '<' || is_control(code))) {
        buf_printf(buf, "\\u%04x", code);
    } else if (is_blank) {
        buf_add_char(buf, (char)(escape == ESCAPE_HTML ? code : ' '));
    } else if (is_control(code) || code >= 0x80) {
        utf8_add(buf, is_control(code) ? UTF8_REPLACEMENT : code);
    } else if (escape == ESCAPE_HTML) {
        buf_add(buf, str_of(html_entity(code)));
    } else {
        buf_add_char(buf, '\\');
        buf_add_char(buf, (char)code);
    }
}

void out_escaped(Out *out, Escape escape, Str text)
{
    while (text.len > 0) {
        size_t plain = 0;
        while (plain < text.len && is_plain((unsigned char)text.ptr[plain], escape))
            plain++;
        buf_add(&out->buf, str_head(text, plain));
        text = str_from(text, plain);
        if (text.len > 0)
            add_escaped_code(&out->buf, escape, utf8_take(&text));
    }
    flush_if_full(out);
}

/* One conversion of a printf format, with any "*" resolved. */
typedef struct {
    Str flags, length;
    int width, precision; /* precision is negative when absent */
    char type;
} Conversion;

static int take_amount(Str *format, va_list *args)
{
    if (str_eat(format, "*"))
        return va_arg(*args, int);
    int amount = 0;
    for (; format->len > 0 && is_digit(format->ptr[0]); *format = str_from(*format, 1))
        amount = amount * 10 + (format->ptr[0] - '0');
    return amount;
}

static Conversion take_conversion(Str *format, va_list *args)
{
    Conversion conversion = {.flags = str_take_among(format, "-+ #0")};
    conversion.width = take_amount(format, args);
    conversion.precision = str_eat(format, ".") ? take_amount(format, args) : -1;
    conversion.length = str_take_among(format, "lzh");
    conversion.type = format->ptr[0];
    *format = str_from(*format, 1);
    return conversion;
}

static void add_string(Out *out, Escape escape, const Conversion *conversion, const char *chars)
{
    /* A precision is the length of a Str, which may hold NUL. */
    Str text =
        conversion->precision < 0 ? str_of(chars) : (Str){chars, (size_t)conversion->precision};
    int padding = conversion->width ? abs(conversion->width) - (int)utf8_width(text) : 0;
    bool to_left = conversion->width < 0 || str_has(conversion->flags, "-");
    if (padding > 0 && !to_left)
        buf_printf(&out->buf, "%*s", padding, "");
    out_escaped(out, escape, text);
    if (padding > 0 && to_left)
        buf_printf(&out->buf, "%*s", padding, "");
}

static long long take_integer(const Conversion *conversion, va_list *args)
{
    if (str_is(conversion->length, "ll"))
        return va_arg(*args, long long);
    if (str_is(conversion->length, "l") || str_is(conversion->length, "z"))
        return va_arg(*args, long);
    int value = va_arg(*args, int);
    return strchr("di", conversion->type) ? value : (long long)(unsigned)value;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void add_number(Buf *buf, const Conversion *conversion, va_list *args)
{
    if (conversion->type == 'd' && !conversion->flags.len && !conversion->width &&
        conversion->precision < 0) {
        buf_add(buf, str_of(spell_decimal(take_integer(conversion, args), 0).text));
        return;
    }
    bool is_real = strchr("feg", conversion->type);
    char format[24];
    snprintf(format, sizeof format, "%%%.*s*.*%s%c", STR_ARG(conversion->flags),
             is_real ? "" : "ll", conversion->type);
    if (is_real)
        buf_printf(buf, format, conversion->width, conversion->precision, va_arg(*args, double));
    else
        buf_printf(buf, format, conversion->width, conversion->precision,
                   take_integer(conversion, args));
}
#pragma GCC diagnostic pop

void out_vformat(Out *out, Escape escape, Str format, va_list *args)
{
    for (Str rest = format; rest.len > 0;) {
        buf_add(&out->buf, str_take(&rest, '%'));
        if (rest.len == 0)
            break;
        Conversion conversion = take_conversion(&rest, args);
        if (conversion.type == '%') {
            buf_add_char(&out->buf, '%');
        } else if (conversion.type == 's') {
            add_string(out, escape, &conversion, va_arg(*args, const char *));
        } else if (conversion.type == 'c') {
            char c = (char)va_arg(*args, int);
            out_escaped(out, escape, (Str){&c, 1});
        } else {
            add_number(&out->buf, &conversion, args);
        }
    }
    flush_if_full(out);
}

void out_format_(Out *out, Escape escape, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    out_vformat(out, escape, str_of(format), &args);
    va_end(args);
}
