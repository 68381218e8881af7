#include "decode/input.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/poison.h"

/* Small enough to stay in the processor's cache between the read and the parse. */
#define BLOCK KIB(256)

/* Left free before a block that is read ahead, for the unfinished record that it goes on with. */
#define HEADROOM KIB(64)

static void start(Input *in, const char *path, Source *source)
{
    *in = (Input){.path = path, .source = source};
    vec_reserve(&in->buffer, 1);
}

bool input_open(Input *in, const char *path, SourceOptions options, Error *err)
{
    start(in, path, source_open(path, options, err));
    if (in->source)
        return true;
    input_close(in);
    return false;
}

void input_of_memory(Input *in, const char *path, Str bytes, SourceOptions options)
{
    start(in, path, source_of_memory(path, bytes, options));
}

void input_close(Input *in)
{
    source_close(in->source);
    in->source = NULL;
    vec_free(&in->buffer);
    vec_free(&in->utf16);
    tidy_free(&in->tidy);
}

static void tidy_text(Input *in, size_t from)
{
    Buf *buffer = &in->buffer;
    Buf tidied = {0};
    tidy_add(&in->tidy, str_from(buf_str(buffer), from), in->ended, &tidied);
    unpoison(buffer->at, buffer->cap);
    buffer->len = from;
    buf_add(buffer, buf_str(&tidied));
    vec_free(&tidied);
}

void input_tidy(Input *in, Tidy tidy)
{
    in->tidy = tidy;
    if (tidy_is_needed(&tidy))
        tidy_text(in, in->at);
}

/* Turns the buffer from `from` onwards, which is fresh from the source, into clean text. */
static void decode_text(Input *in, size_t from)
{
    Buf *buffer = &in->buffer;
    if (in->encoding != ENCODING_UTF8) {
        unpoison(buffer->at, buffer->cap);
        buf_add(&in->utf16, str_from(buf_str(buffer), from));
        buffer->len = from;
        Str rest = buf_str(&in->utf16);
        if (!text_convert(in->encoding, ENCODING_UTF8, &rest, buffer)) {
            in->failed = in->ended = true;
            error_set(
                &in->error, where_file(in->path),
                "its byte order mark says UTF-16, but the text is not valid UTF-16; save it again");
        }
        if (rest.len > 0)
            memmove(in->utf16.at, rest.ptr, rest.len);
        in->utf16.len = rest.len;
    }
    buffer->len = from + text_clean(&in->clean, buffer->at + from, buffer->len - from);
    if (tidy_is_needed(&in->tidy))
        tidy_text(in, from);
}

void input_as_text(Input *in)
{
    size_t mark;
    in->encoding = text_encoding(input_peek(in, 3), &mark);
    in->is_text = true;
    input_skip(in, mark);
    decode_text(in, in->at);
}

bool input_more(Input *in)
{
    Buf *buffer = &in->buffer;
    if (in->ended)
        return false;
    if (in->at > 0) {
        memmove(buffer->at, buffer->at + in->at, buffer->len - in->at);
        buffer->len -= in->at;
        in->dropped += in->at;
        in->at = 0;
    }
    size_t had = buffer->len;
    while (buffer->len == had && !in->ended) {
        size_t got;
        vec_reserve(buffer, BLOCK);
        in->failed = !source_read(in->source, buffer->at + had, BLOCK, &got, &in->error);
        in->ended = in->failed || got == 0;
        buffer->len += got;
        if (in->is_text)
            decode_text(in, had);
    }
    if (in->ended)
        poison(buffer->at + buffer->len, MIN(buffer->cap - buffer->len, KIB(4)));
    return buffer->len > had;
}

Str input_peek(Input *in, size_t wanted)
{
    while (input_window(in).len < wanted && input_more(in))
        ;
    return input_window(in);
}

Str input_detach(Input *in, size_t count, Buf *spare)
{
    Str window = input_window(in);
    Buf fresh = *spare;
    fresh.len = 0;
    unpoison(fresh.at, fresh.cap);
    buf_add(&fresh, str_from(window, count));
    *spare = in->buffer;
    in->buffer = fresh;
    in->dropped += in->at + count;
    in->at = 0;
    return str_head(window, count);
}

ReadAhead input_plan_ahead(const Input *in, size_t waiting)
{
    int64_t position = source_position(in->source);
    return (ReadAhead){.position = position < 0 ? -1 : position + (int64_t)(waiting * BLOCK)};
}

void input_read_ahead(const Input *in, ReadAhead *ahead, Buf *spare)
{
    unpoison(spare->at, spare->cap);
    spare->len = 0;
    vec_reserve(spare, HEADROOM + BLOCK);
    ahead->len = source_read_at(in->source, ahead->position, spare->at + HEADROOM, BLOCK);
}

void input_accept(Input *in, ReadAhead ahead, Buf *spare)
{
    Str window = input_window(in);
    if (ahead.len == 0 || in->ended || window.len > HEADROOM ||
        !source_accept(in->source, ahead.position, (Str){spare->at + HEADROOM, ahead.len}))
        return;
    Buf joined = *spare;
    size_t start = HEADROOM - window.len;
    memcpy(joined.at + start, window.ptr, window.len);
    joined.len = HEADROOM + ahead.len;
    *spare = in->buffer;
    in->dropped = input_offset(in) - start;
    in->buffer = joined;
    in->at = start;
    if (in->is_text)
        decode_text(in, HEADROOM);
}

bool input_line(Input *in, Str *line)
{
    size_t searched = 0;
    const char *end;
    while (
        !(end = memchr(input_window(in).ptr + searched, '\n', input_window(in).len - searched))) {
        searched = input_window(in).len;
        if (searched > LIMIT_LINE || !input_more(in))
            break;
    }
    Str window = input_window(in);
    *line = end ? (Str){window.ptr, (size_t)(end - window.ptr)} : window;
    if (line->len > LIMIT_LINE) {
        in->failed = in->ended = true;
        return fail(&in->error, where_line(in->path, in->line + 1),
                    "the line is longer than the limit of %zu MiB", LIMIT_LINE >> 20);
    }
    if (window.len == 0 || (in->failed && !end))
        return false;
    input_skip(in, line->len + (end != NULL));
    in->line++;
    in->line_is_open = !end;
    return true;
}

void input_stop_before(Input *in, Str line)
{
    in->at = (size_t)(line.ptr - in->buffer.at);
    in->line--;
    in->line_is_open = false;
    in->at_next_result = true;
}

bool input_rest(Input *in, size_t limit, const char *what, Str *rest, Error *err)
{
    *rest = input_peek(in, limit + 1);
    if (in->failed) {
        *err = in->error;
        return false;
    }
    if (rest->len > limit)
        return fail(err, where_file(in->path), "larger than the limit of %zu MiB for %s",
                    limit >> 20, what);
    input_skip(in, rest->len);
    return true;
}

void input_release(Input *in)
{
    in->dropped += in->buffer.len;
    in->at = 0;
    vec_free(&in->buffer);
    vec_reserve(&in->buffer, 1);
}

bool input_is_cut(const Input *in)
{
    return source_is_cut(in->source);
}

bool read_text_file(const char *path, const char *what, Buf *text, Error *err)
{
    Input in;
    if (!input_open(&in, path, (SourceOptions){0}, err))
        return false;
    input_as_text(&in);
    Str all;
    bool ok = input_rest(&in, LIMIT_DOCUMENT, what, &all, err);
    if (ok && input_is_cut(&in))
        ok = fail(err, where_file(path), "the compressed data is cut off");
    if (ok)
        buf_add(text, all);
    input_close(&in);
    return ok;
}
