#include "decode/json.h"

#include "base/limits.h"
#include "base/number.h"
#include "decode/json_scan.h"

/* So many digits always fit 63 bits. */
#define SAFE_DIGITS 18

void json_open(Json *json, Input *in)
{
    Str window = input_window(in);
    *json = (Json){
        .in = in, .at = window.ptr, .end = window.ptr + window.len, .line_start = input_offset(in)};
}

bool json_close(Json *json, Error *err)
{
    json_sync(json);
    vec_free(&json->key);
    vec_free(&json->text);
    vec_free(&json->closers);
    if (json->failed && err)
        *err = json->error;
    return !json->failed;
}

bool json_more(Json *json)
{
    if (json->due)
        json_skip(json);
    json->due = json_look(json) != JSON_END;
    return json->due;
}

JsonType json_peek(Json *json)
{
    int c = json_look(json);
    if (c == '-' || is_digit((char)c))
        return JSON_NUMBER;
    switch (c) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case '"':
        return JSON_STRING;
    case 't':
    case 'f':
        return JSON_BOOL;
    case 'n':
        return JSON_NULL;
    default:
        json_unexpected(json, "a value");
        return JSON_NOTHING;
    }
}

static inline bool comes_next(Json *json, char c, const char *wanted)
{
    if (json_look(json) == c)
        return true;
    json_unexpected(json, wanted);
    return false;
}

static inline void enter(Json *json, char opener, const char *wanted)
{
    json->due = false;
    if (!comes_next(json, opener, wanted))
        return;
    json->at++;
    json->fresh = true;
    if (++json->depth > LIMIT_NESTING)
        json_fail(json, "the JSON is nested deeper than the limit of %d levels", LIMIT_NESTING);
}

void json_object(Json *json)
{
    enter(json, '{', "an object");
}

void json_array(Json *json)
{
    enter(json, '[', "an array");
}

/* Moves to the next member or item; false after `closer`. */
static inline bool advance(Json *json, char closer)
{
    int c = json_look(json);
    bool fresh = json->fresh;
    json->fresh = false;
    if (c == closer) {
        json->at++;
        json->depth--;
        return false;
    }
    if (c == ',' && !fresh) {
        json->at++;
    } else if (c == JSON_END || !fresh) {
        json_unexpected(json, closer == '}' ? "a comma or }" : "a comma or ]");
        return false;
    }
    return true;
}

static inline bool take_colon(Json *json)
{
    if (!comes_next(json, ':', "a colon"))
        return false;
    json->at++;
    return true;
}

/* Keys are copied, since reading their values may move the window. */
static inline Str take_key(Json *json)
{
    const char *start = json->at + 1;
    bool has_slack = (size_t)(json->end - start) >= sizeof json->short_key;
    Str key = json_scan_string(json);
    if (has_slack && key.ptr == start && key.len + 1 < sizeof json->short_key) {
        memcpy(json->short_key, start, sizeof json->short_key);
        return (Str){json->short_key, key.len};
    }
    json->key.len = 0;
    buf_add(&json->key, key);
    return buf_str(&json->key);
}

bool json_key(Json *json, Str *key)
{
    if (json->due)
        json_skip(json);
    if (!advance(json, '}') || !comes_next(json, '"', "a key"))
        return false;
    *key = take_key(json);
    json->due = take_colon(json);
    return json->due;
}

bool json_item(Json *json)
{
    if (json->due)
        json_skip(json);
    json->due = advance(json, ']');
    return json->due;
}

Str json_string(Json *json)
{
    json->due = false;
    return comes_next(json, '"', "a string") ? json_scan_string(json) : STR("");
}

static bool eat_digits(Str *rest)
{
    size_t len = 0;
    while (len < rest->len && is_digit(rest->ptr[len]))
        len++;
    *rest = str_from(*rest, len);
    return len > 0;
}

static bool is_number(Str word)
{
    str_eat(&word, "-");
    if (!eat_digits(&word) || (str_eat(&word, ".") && !eat_digits(&word)))
        return false;
    if (!str_eat(&word, "e") && !str_eat(&word, "E"))
        return word.len == 0;
    if (!str_eat(&word, "+"))
        str_eat(&word, "-");
    return eat_digits(&word) && word.len == 0;
}

/* The next number or literal, not yet taken. */
static Str look_at_word(Json *json)
{
    json->due = false;
    json_look(json);
    return json_scan_word(json);
}

static Str take_word(Json *json, Str word, bool valid, const char *wanted)
{
    if (!valid) {
        json_unexpected(json, wanted);
        return STR("");
    }
    json->at += word.len;
    return word;
}

/* Takes a number, as it is written. */
static Str json_number(Json *json)
{
    Str word = look_at_word(json);
    return take_word(json, word, is_number(word), "a number");
}

/* Takes a short integer that is wholly in the window, as nearly every number is. */
static inline bool take_plain_integer(Json *json, int64_t *value)
{
    bool negative = json_look(json) == '-';
    if (json->end - json->at < SAFE_DIGITS + 2)
        return false;
    const char *first = json->at + negative, *at = first;
    int64_t size = 0;
    for (; at < first + SAFE_DIGITS && is_digit(*at); at++)
        size = size * 10 + (*at - '0');
    if (at == first || (*at != ',' && *at != '}' && *at != ']' && *at != '\n'))
        return false;
    json->at = at;
    json->due = false;
    *value = negative ? -size : size;
    return true;
}

int64_t json_scaled(Json *json, int places)
{
    int64_t value = 0;
    bool fits;
    if (places >= 0 && places <= SAFE_DIGITS && take_plain_integer(json, &value)) {
        fits = places == 0 || checked_multiply(&value, power_of_ten(places));
    } else {
        Str word = json_number(json);
        fits = (places == 0 && parse_i64(word, &value)) || parse_scaled(word, places, &value);
    }
    if (!fits)
        json_fail(json, "a number is too large for 64 bits");
    return fits ? value : 0;
}

double json_double(Json *json)
{
    int64_t whole;
    if (take_plain_integer(json, &whole))
        return (double)whole;
    double value = 0;
    Str word = json_number(json);
    if (!parse_double(word, &value))
        json_fail(json, "the number %.*s is out of range", STR_BRIEF(word));
    return value;
}

bool json_bool(Json *json)
{
    Str word = look_at_word(json);
    bool value = str_is(word, "true");
    take_word(json, word, value || str_is(word, "false"), "true or false");
    return value;
}

bool json_null(Json *json)
{
    if (json_look(json) != 'n')
        return false;
    Str word = look_at_word(json);
    return take_word(json, word, str_is(word, "null"), "a value").len > 0;
}

/* Takes a value that holds no others, or enters one that does and notes its closer. */
static void skip_token(Json *json)
{
    int64_t unused;
    switch (json_peek(json)) {
    case JSON_OBJECT:
        json_object(json);
        buf_add_char(&json->closers, '}');
        break;
    case JSON_ARRAY:
        json_array(json);
        buf_add_char(&json->closers, ']');
        break;
    case JSON_STRING:
        json_scan_string(json);
        break;
    case JSON_NUMBER:
        if (!take_plain_integer(json, &unused))
            json_number(json);
        break;
    case JSON_BOOL:
        json_bool(json);
        break;
    default:
        json_null(json);
    }
}

void json_skip(Json *json)
{
    Buf *closers = &json->closers;
    json->due = false;
    do {
        skip_token(json);
        while (closers->len > 0 && !advance(json, *vec_last(closers)))
            closers->len--;
        if (closers->len > 0 && *vec_last(closers) == '}' && comes_next(json, '"', "a key")) {
            json_scan_string(json);
            take_colon(json);
        }
    } while (closers->len > 0);
}

Str json_look_at_object(Json *json)
{
    enum { NEAR = 4096 };
    json_look(json);
    Str ahead = str_head((Str){json->at, (size_t)(json->end - json->at)}, NEAR);
    size_t end = str_find_char(ahead, '}');
    return str_head(ahead, end == STR_NOWHERE ? 0 : end + 1);
}

void json_pass(Json *json, Str written)
{
    json->at += written.len;
    json->due = false;
}

Str json_text(Json *json)
{
    switch (json_peek(json)) {
    case JSON_STRING:
        return json_string(json);
    case JSON_NUMBER:
        return json_number(json);
    case JSON_BOOL:
        return json_bool(json) ? STR("true") : STR("false");
    default:
        json_skip(json);
        return STR("");
    }
}

/* Removes the string that `rest` starts with, and gives it as it is written, without quotes. */
static Str take_raw_string(Str *rest)
{
    size_t end = 1;
    while (end < rest->len && rest->ptr[end] != '"')
        end += rest->ptr[end] == '\\' ? 2 : 1;
    Str raw = str_from(str_head(*rest, end), 1);
    *rest = str_from(*rest, end + 1);
    return raw;
}

Str json_member(Str head, const char *key)
{
    Str rest = str_trim_left(head);
    /* Every sniffer asks, most of them in vain, and a search is far quicker than a walk. */
    size_t depth = str_eat(&rest, "{") && str_has(rest, key);
    while (depth > 0 && rest.len > 0) {
        char c = rest.ptr[0];
        if (c != '"') {
            depth += c == '{' || c == '[';
            depth -= c == '}' || c == ']';
            rest = str_from(rest, 1);
        } else if (str_is(take_raw_string(&rest), key) && depth == 1) {
            rest = str_trim_left(rest);
            if (str_eat(&rest, ":"))
                return str_trim_left(rest);
        }
    }
    return (Str){0};
}

bool json_has_key(Str head, const char *key)
{
    return json_member(head, key).ptr != NULL;
}
