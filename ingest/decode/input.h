/* A buffered stream that readers parse in place.
 *
 * Text that an Input hands out is valid until the next call that may read. A failure of the stream
 * itself (a read error, damaged gzip, a limit) looks like the end of the input and is kept in
 * `error`; whoever opened the Input checks `failed` afterwards, and prefers that error. */
#pragma once

#include "decode/source.h"
#include "decode/text.h"
#include "decode/tidy.h"

typedef struct {
    const char *path;
    uint64_t line;       /* how many lines have been taken: the number of the last one */
    bool line_is_open;   /* the last line taken met the end of the input, not a line end */
    bool at_next_result; /* a reader has stopped where a second result starts */
    bool failed;
    Error error;

    Source *source;
    Buf buffer;
    size_t at;        /* the unread bytes are buffer.at[at .. buffer.len) */
    uint64_t dropped; /* bytes that came before the buffer */
    bool ended, is_text;
    Encoding encoding;
    Buf utf16; /* bytes that wait to be converted */
    CleanState clean;
    Tidy tidy;
} Input;

/* "-" is standard input. `path` must outlive the Input. */
bool input_open(Input *in, const char *path, SourceOptions options, Error *err);
void input_of_memory(Input *in, const char *path, Str bytes, SourceOptions options);
void input_close(Input *in);

/* From here on, gives UTF-8 with LF line ends and no byte order mark or colour codes. */
void input_as_text(Input *in);

/* From here on, also tidies the text. Takes over `tidy`. */
void input_tidy(Input *in, Tidy tidy);

/* The bytes that are buffered and unread. */
static inline Str input_window(const Input *in)
{
    return (Str){in->buffer.at + in->at, in->buffer.len - in->at};
}

/* Appends at least one byte to the window, which may move it. False at the end. */
bool input_more(Input *in);

/* The window, after reading until it holds `wanted` bytes or the input ends. */
Str input_peek(Input *in, size_t wanted);

/* Drops `count` bytes of the window, without counting lines. */
static inline void input_skip(Input *in, size_t count)
{
    in->at += count;
}

/* Takes `count` bytes of the window, which then stay valid in `*spare` while the input reads on
 * into the memory that `*spare` had. */
Str input_detach(Input *in, size_t count, Buf *spare);

/* A block of a plain file that is read before its turn, so that several threads can read at once.
 * It is only a guess at what will come next: one that is wrong is dropped, and read again. */
typedef struct {
    int64_t position; /* negative if the input cannot be read ahead */
    size_t len;
} ReadAhead;

/* The block that will be next once `waiting` others have been accepted. */
ReadAhead input_plan_ahead(const Input *in, size_t waiting);

/* Reads it into `spare`. Other threads may use the input meanwhile. */
void input_read_ahead(const Input *in, ReadAhead *ahead, Buf *spare);

/* Appends it to the window if it is next, by swapping buffers with `spare`. */
void input_accept(Input *in, ReadAhead ahead, Buf *spare);

/* How many bytes have been taken or skipped. */
static inline uint64_t input_offset(const Input *in)
{
    return in->dropped + in->at;
}

/* Takes the next line, without its line end. False at the end. */
bool input_line(Input *in, Str *line);

/* Puts back the line just taken, as the start of a second result, which is read on its own. */
void input_stop_before(Input *in, Str line);

/* Takes everything that is left. Fails past `limit` bytes, naming the input as `what`. */
bool input_rest(Input *in, size_t limit, const char *what, Str *rest, Error *err);

/* Frees the text that input_rest gave. */
void input_release(Input *in);

/* The last line taken. */
static inline Where input_where(const Input *in)
{
    return where_line(in->path, in->line);
}

/* True once compressed input has ended early. */
bool input_is_cut(const Input *in);

/* Appends the whole of a small text file, cleaned as input_as_text does, to `text`. */
bool read_text_file(const char *path, const char *what, Buf *text, Error *err);
