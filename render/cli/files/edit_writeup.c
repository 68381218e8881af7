#include "cli/files/edit_writeup.h"

#include "base/limits.h"
#include "base/number.h"
#include "decode/text.h"

/* Walks the stored text line by line. */
typedef struct {
    const WriteUp *audited;
    Str rest; /* from the start of line number `line` */
    size_t line;
} Finder;

static Str stored_line(Finder *finder, size_t line)
{
    for (; finder->line < line; finder->line++) {
        str_take_until(&finder->rest, "\r\n");
        if (!str_eat(&finder->rest, "\r\n"))
            finder->rest = str_from(finder->rest, 1);
    }
    return str_take_until(&(Str){finder->rest.ptr, finder->rest.len}, "\r\n");
}

/* The stored bytes for those from `from` to `to`, of the line that holds `at`; no `ptr` if they
 * cannot be found. */
static Str find_stored(Finder *finder, size_t at, size_t from, size_t to)
{
    size_t number = writeup_line_at(finder->audited, at),
           start = finder->audited->lines.at[number - 1];
    Str line = writeup_line(finder->audited, number), stored = stored_line(finder, number);
    from = MAX(from, start) - start;
    size_t len = MIN(to - start, line.len) - MIN(from, line.len);
    size_t found = offset_in_variant(line, from, len, stored);
    return found == STR_NOWHERE || found + len > stored.len ? (Str){0}
                                                            : (Str){stored.ptr + found, len};
}

static void make_edits(const WriteUp *audited, Str stored, Edits *edits, Buf *text)
{
    Finder finder = {audited, stored, 1};
    str_eat(&finder.rest, "\xEF\xBB\xBF");
    const char *copied = stored.ptr;
    vec_each (edit, edits) {
        Str first = find_stored(&finder, edit->from, edit->from, edit->to);
        Str last = find_stored(&finder, edit->to - 1, edit->from, edit->to);
        edit->is_made = first.ptr && last.ptr && first.ptr >= copied && last.ptr >= first.ptr;
        if (!edit->is_made)
            continue;
        buf_add(text, (Str){copied, (size_t)(first.ptr - copied)});
        buf_add(text, edit->before);
        copied = last.ptr + last.len;
        if (!edit->removes)
            buf_add(text, (Str){first.ptr, (size_t)(copied - first.ptr)});
        buf_add(text, edit->after);
    }
    buf_add(text, str_from(stored, (size_t)(copied - stored.ptr)));
}

/* Gives the stored bytes as UTF-8, with their line ends and any byte order mark. False when they
 * could not be written back as they were. */
static bool decode(Str stored, Encoding encoding, Buf *text)
{
    return text_convert(encoding, ENCODING_UTF8, &stored, text) && stored.len == 0 &&
           str_find_char(buf_str(text), '\0') == STR_NOWHERE;
}

bool edit_writeup(const Citing *citing, Edits *edits, Buf *bytes, Error *err)
{
    Buf stored = {0}, text = {0}, edited = {0};
    size_t mark;
    bool ok = read_file_bytes(citing->path, 2 * LIMIT_WRITEUP + 2, &stored, err);
    Encoding encoding = text_encoding(buf_str(&stored), &mark);
    if (ok && !decode(buf_str(&stored), encoding, &text))
        ok = fail(err, where_file(citing->path),
                  "flamecite rewrites only plain UTF-8 or UTF-16; save the write-up as that first");
    if (ok)
        make_edits(&citing->audit.writeup, buf_str(&text), edits, &edited);
    Str result = buf_str(&edited);
    if (ok && !text_convert(ENCODING_UTF8, encoding, &result, bytes))
        ok = fail(err, where_file(citing->path), "a correction cannot be written as UTF-16");
    vec_free(&stored);
    vec_free(&text);
    vec_free(&edited);
    return ok;
}
