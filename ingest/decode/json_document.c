#include "decode/json_document.h"

#include <math.h>

#include "base/limits.h"
#include "base/number.h"

/* Follows brackets and strings, which is enough to find where a document ends. */
typedef struct {
    size_t depth;
    bool in_string, escaped;
} Outline;

static void outline_step(Outline *outline, char c)
{
    if (outline->escaped)
        outline->escaped = false;
    else if (c == '"')
        outline->in_string = !outline->in_string;
    else if (outline->in_string)
        outline->escaped = c == '\\';
    else if (c == '{' || c == '[')
        outline->depth++;
    else if ((c == '}' || c == ']') && outline->depth > 0)
        outline->depth--;
}

static void advance(Input *in, size_t count)
{
    in->line += str_count(str_head(input_window(in), count), '\n');
    input_skip(in, count);
}

static bool starts_with_one_of(Str text, const char *firsts)
{
    return text.len > 0 && is_among(text.ptr[0], firsts);
}

/* A prompt may start with a bracket too: "[me@host ~]$". */
static bool starts_document(Str text)
{
    Str inside = str_trim_left(str_from(text, 1));
    if (str_starts(text, "{"))
        return inside.len == 0 || starts_with_one_of(inside, "\"}");
    return str_starts(text, "[") && (inside.len == 0 || starts_with_one_of(inside, "\"{[]"));
}

/* Moves to the first byte of the next document. False at the end, and on failure. */
static bool find_start(Documents *documents, Error *err)
{
    Input *in = documents->in;
    for (Str text; (text = str_head(input_peek(in, 256), 256)).len > 0;) {
        size_t blanks = text.len - str_trim_left(text).len;
        if (blanks > 0) {
            advance(in, blanks);
        } else if (starts_document(text)) {
            return true;
        } else if (documents->line > 0 && starts_with_one_of(text, ",\"}]")) {
            documents->failed = true;
            return fail(err, where_line(in->path, in->line + 1),
                        "not valid JSON: more follows the closing bracket");
        } else if (input_line(in, &text)) {
            documents->other_lines++;
        } else {
            break;
        }
    }
    return false;
}

/* The text of the document that the window starts with; all that is left if it never closes. */
static bool find_end(Documents *documents, Str *text, Error *err)
{
    Input *in = documents->in;
    Where start = where_line(in->path, documents->line);
    Outline outline = {0};
    size_t len = 0;
    do {
        if (len == input_window(in).len && !input_more(in))
            break;
        outline_step(&outline, input_window(in).ptr[len++]);
        if (len > LIMIT_DOCUMENT)
            return fail(err, start, "the JSON document is over the limit of %zu MiB",
                        LIMIT_DOCUMENT >> 20);
        if (outline.depth > CJSON_NESTING_LIMIT)
            return fail(err, start, "the JSON document nests past the limit of %d levels",
                        CJSON_NESTING_LIMIT);
    } while (outline.depth > 0);
    documents->cut_off = outline.depth > 0;
    *text = str_head(input_window(in), len);
    return true;
}

static void explain(Documents *documents, Str text, size_t at, Error *err)
{
    Str rest = str_from(text, at);
    /* An unbalanced quote also hides the closing bracket, but stops cJSON before the last line. */
    if (str_find_char(str_trim(rest), '\n') != STR_NOWHERE)
        documents->cut_off = false;
    Where where =
        where_line(documents->in->path, documents->line + str_count(str_head(text, at), '\n'));
    Str near = str_trim(str_head(str_take(&rest, '\n'), 16));
    if (documents->cut_off)
        error_set(err, where, "the JSON is cut off; copy the file again");
    else
        error_set(err, where, "not valid JSON near \"%.*s\"", STR_ARG(near));
}

/* Python and C++ write NaN and Infinity, which JSON does not have. Each is copied as null. */
static void copy_as_json(Str text, Buf *json)
{
    Outline outline = {0};
    while (text.len > 0) {
        Str rest = text;
        str_eat(&rest, "-");
        if (!outline.in_string && (str_eat(&rest, "NaN") || str_eat(&rest, "Infinity"))) {
            buf_add(json, STR("null"));
            text = rest;
        } else {
            outline_step(&outline, text.ptr[0]);
            buf_add_char(json, text.ptr[0]);
            text = str_from(text, 1);
        }
    }
}

static cJSON *parse(Documents *documents, Str text, Error *err)
{
    Buf copy = {0};
    if (str_has(text, "NaN") || str_has(text, "Infinity")) {
        copy_as_json(text, &copy);
        text = buf_str(&copy);
    }
    /* cJSON_GetErrorPtr is one global for all threads, so the place comes from `stop`. */
    const char *stop = text.ptr;
    cJSON *root = cJSON_ParseWithLengthOpts(text.ptr, text.len, &stop, false);
    if (!root)
        explain(documents, text, (size_t)(stop - text.ptr), err);
    vec_free(&copy);
    return root;
}

cJSON *documents_next(Documents *documents, Error *err)
{
    if (documents->failed || !find_start(documents, err))
        return NULL;
    documents->line = documents->in->line + 1;
    documents->failed = true;
    Str text;
    if (!find_end(documents, &text, err))
        return NULL;
    cJSON *root = parse(documents, text, err);
    if (!root)
        return NULL;
    advance(documents->in, text.len);
    documents->failed = false;
    return root;
}

cJSON *document_read(Input *in, Error *err)
{
    Documents documents = {.in = in};
    cJSON *root = documents_next(&documents, err);
    if (!root && !documents.failed)
        error_set(err, where_file(in->path), "expected a JSON document");
    in->at_next_result = root && find_start(&documents, err);
    if (!documents.failed)
        return root;
    cJSON_Delete(root);
    return NULL;
}
