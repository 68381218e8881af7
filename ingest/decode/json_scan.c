#include "decode/json_scan.h"

#include "base/limits.h"
#include "base/utf8.h"

/* Past this column, a byte offset finds the place better than a line number does. */
#define LONG_LINE 4096

uint64_t json_offset(const Json *json)
{
    return json->in->dropped + (uint64_t)(json->at - json->in->buffer.at);
}

static Str unread(const Json *json)
{
    return (Str){json->at, (size_t)(json->end - json->at)};
}

void json_sync(Json *json)
{
    input_skip(json->in, (size_t)(json->at - input_window(json->in).ptr));
}

/* Where reading has got to: a line, or a byte when the line is too long to be of help. */
static Where json_where(const Json *json)
{
    if (json_offset(json) - json->line_start > LONG_LINE)
        return where_byte(json->in->path, json_offset(json));
    return where_line(json->in->path, json->in->line + 1);
}

void json_fail(Json *json, const char *format, ...)
{
    if (json->failed)
        return;
    va_list args;
    va_start(args, format);
    error_vset(&json->error, json_where(json), format, args);
    va_end(args);
    json->failed = true;
    json->end = json->at;
}

static void fail_cut(Json *json)
{
    if (!json->failed)
        json->cut = true;
    json_fail(json, "the JSON ends in the middle of a value, so the file is cut off");
}

void json_unexpected(Json *json, const char *wanted)
{
    Str rest = str_head(unread(json), 20);
    Str found = str_take(&rest, '\n');
    if (json->at == json->end)
        fail_cut(json);
    else
        json_fail(json, "expected %s in the JSON, found `%.*s`", wanted, STR_ARG(found));
}

/* Adds to the unread bytes, which may move. False at the end. */
static bool refill(Json *json)
{
    if (unread(json).len > LIMIT_LINE)
        json_fail(json, "a JSON value is longer than the limit of %zu MiB", LIMIT_LINE >> 20);
    if (json->failed)
        return false;
    json_sync(json);
    bool more = input_more(json->in);
    Str window = input_window(json->in);
    json->at = window.ptr;
    json->end = window.ptr + window.len;
    return more;
}

int json_look_past_space(Json *json)
{
    do {
        for (const char *at = json->at; at < json->end; at++) {
            if (*at == '\n') {
                json->at = at;
                json->in->line++;
                json->line_start = json_offset(json);
            } else if (!is_space(*at)) {
                json->at = at;
                return (unsigned char)*at;
            }
        }
        json->at = json->end;
    } while (refill(json));
    return JSON_END;
}

void json_drop_line(Json *json)
{
    Str window = input_window(json->in);
    json->end = window.ptr + window.len;
    json->failed = json->cut = json->due = json->fresh = false;
    json->depth = 0;
    const char *line_end;
    while (!(line_end = memchr(json->at, '\n', unread(json).len))) {
        json->at = json->end;
        if (!refill(json))
            return;
    }
    json->at = line_end;
}

/* Removes "u" and four hex digits. */
static bool take_code_unit(Str *rest, uint32_t *unit)
{
    if (rest->len < 5 || rest->ptr[0] != 'u' || !str_all((Str){rest->ptr + 1, 4}, is_hex))
        return false;
    *unit = 0;
    for (size_t i = 1; i < 5; i++) {
        char c = to_lower(rest->ptr[i]);
        *unit = *unit << 4 | (uint32_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    *rest = str_from(*rest, 5);
    return true;
}

/* Removes what follows a backslash, and appends what it stands for. */
static bool take_escape(Str *rest, Buf *text)
{
    uint32_t code, low;
    if (take_code_unit(rest, &code)) {
        Str after = *rest;
        if (is_high_surrogate(code) && str_eat(&after, "\\") && take_code_unit(&after, &low) &&
            is_low_surrogate(low)) {
            code = join_surrogates(code, low);
            *rest = after;
        }
        utf8_add(text, code);
        return true;
    }
    size_t which = str_find_char(STR("\"\\/bfnrt"), rest->ptr[0]);
    if (which == STR_NOWHERE)
        return false;
    buf_add_char(text, "\"\\/\b\f\n\r\t"[which]);
    *rest = str_from(*rest, 1);
    return true;
}

static Str unescape(Json *json, Str raw)
{
    json->text.len = 0;
    while (raw.len > 0) {
        buf_add(&json->text, str_take(&raw, '\\'));
        if (raw.len > 0 && !take_escape(&raw, &json->text)) {
            json_fail(json, "a JSON string holds the unknown escape \\%c", raw.ptr[0]);
            return STR("");
        }
    }
    return buf_str(&json->text);
}

Str json_scan_any_string(Json *json)
{
    bool escaped = false;
    for (size_t at = 1; !json->failed;) {
        Str text = unread(json);
        at = json_find_special(text, at);
        if (at >= text.len) {
            if (!refill(json))
                fail_cut(json);
        } else if (text.ptr[at] == '"') {
            Str raw = {text.ptr + 1, at - 1};
            json->at += at + 1;
            return escaped ? unescape(json, raw) : raw;
        } else if (text.ptr[at] == '\\') {
            escaped = true;
            at += 2;
        } else if (at + 1 == text.len && !refill(json)) {
            fail_cut(json);
        } else {
            json_fail(json, "a JSON string is not closed before the end of the line");
        }
    }
    return STR("");
}

static bool is_word_byte(char c)
{
    return is_digit(c) || c == '.' || c == '-' || c == '+' || is_letter(c);
}

Str json_scan_word(Json *json)
{
    size_t len = 0;
    do {
        Str text = unread(json);
        while (len < text.len && is_word_byte(text.ptr[len]))
            len++;
        if (len < text.len)
            return str_head(text, len);
    } while (refill(json));
    /* Within an object or array, 12 at the very end may be what is left of 1234. */
    if (json->depth > 0)
        fail_cut(json);
    return unread(json);
}
