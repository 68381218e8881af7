/* Reads JSON of any size straight from an Input, holding one token at a time.
 *
 *     json_object(json);
 *     for (Str key; json_key(json, &key);)
 *         if (str_is(key, "samples"))
 *             for (json_array(json); json_item(json);)
 *                 total += json_int(json);
 *
 * A value that the caller does not take is skipped by the next json_key, json_item or json_more.
 * An object or array that was entered must be read to its end.
 *
 * The first failure is kept in `error`. From then on every loop ends and every value is zero or
 * empty, so check `failed` before acting on what was read, not after each call. */
#pragma once

#include "decode/input.h"

typedef enum {
    JSON_NOTHING, /* after a failure */
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_BOOL,
    JSON_NULL,
} JsonType;

typedef struct {
    bool failed;
    bool cut; /* the failure is that the input ended inside a value */
    Error error;

    Input *in;
    const char *at, *end; /* the unread part of the input's window */
    uint64_t line_start;  /* the offset at which the current line began */
    size_t depth;
    bool due;   /* a value comes next and nobody has taken it */
    bool fresh; /* an object or array was just entered */
    Buf key, text, closers;
    char short_key[32]; /* in place of `key`: a copy of fixed size needs no call */
} Json;

/* Starts at the input's next byte. Nothing else may read `in` until json_close, which leaves it
 * after the last token taken. `in->line` counts the line ends passed. */
void json_open(Json *json, Input *in);

/* Frees the reader. If it has failed, copies the cause to `err`, unless NULL, and gives false. */
bool json_close(Json *json, Error *err);

/* Between top-level values, as in NDJSON: true when anything but white space follows. */
bool json_more(Json *json);

/* Forgets a failure and drops the rest of the line, to go on with the next top-level value. */
void json_drop_line(Json *json);

/* The type of the next value, which is not taken. Fails if no value starts here. */
JsonType json_peek(Json *json);

/* Enters an object. json_key then moves to each member, and is false after the last.
 * `key` lasts until the next json_key. */
void json_object(Json *json);
bool json_key(Json *json, Str *key);

/* Enters an array. json_item then moves to each item, and is false after the last. */
void json_array(Json *json);
bool json_item(Json *json);

/* Each takes one value and fails if it has another type. Texts last until the next call. */
Str json_string(Json *json);
double json_double(Json *json);
bool json_bool(Json *json);

/* The number times 10^places, worked out exactly and then rounded. Fails beyond 64 bits. */
int64_t json_scaled(Json *json, int places);

static inline int64_t json_int(Json *json)
{
    return json_scaled(json, 0);
}

/* Takes any value: a string's text, a number or a boolean as written, and otherwise nothing. */
Str json_text(Json *json);

/* Takes the next value if it is null, and says whether it was. */
bool json_null(Json *json);

/* Takes the next value, whatever it holds. */
void json_skip(Json *json);

/* For objects that repeat, and can be known by their text. Gives the next value as it is written,
 * up to its first "}"; or nothing, if that is not near. The text may be only a part of the value.
 */
Str json_look_at_object(Json *json);

/* Where reading has got to, in bytes. */
uint64_t json_offset(const Json *json);

/* Takes the next value unread. Its text, `written`, must be that of a whole value, on one
 * line, that was read before. */
void json_pass(Json *json, Str written);

/* Fails there for a reason of the caller's, unless something has failed already. */
void json_fail(Json *json, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For sniffers: whether `head`, which may end anywhere, opens an object with the member `key`. */
bool json_has_key(Str head, const char *key);

/* The same, giving everything from the start of the member's value; `ptr` is NULL without one. */
Str json_member(Str head, const char *key);
