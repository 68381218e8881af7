/* The tokens of JSON, for json.c alone: white space, strings and bare words. */
#pragma once

#include "decode/json.h"

/* What json_look gives at the end of the input, and after a failure. */
#define JSON_END (-1)

int json_look_past_space(Json *json);

/* The next byte that is not white space, without taking it. */
static inline int json_look(Json *json)
{
    if (json->at < json->end && (unsigned char)*json->at > ' ')
        return (unsigned char)*json->at;
    return json_look_past_space(json);
}

/* Tells the input how much has been taken. */
void json_sync(Json *json);

/* Sets the top bit of the lowest byte of `word` that equals `c`, and perhaps of higher ones. */
static inline uint64_t json_mark_byte(uint64_t word, unsigned char c)
{
    const uint64_t ones = 0x0101010101010101U;
    word ^= ones * c;
    return (word - ones) & ~word & ones << 7;
}

/* The offset of the first quote, backslash or line end from `at`; else at least `text.len`. */
static inline size_t json_find_special(Str text, size_t at)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    for (uint64_t word; at + sizeof word <= text.len; at += sizeof word) {
        memcpy(&word, text.ptr + at, sizeof word);
        uint64_t marks =
            json_mark_byte(word, '"') | json_mark_byte(word, '\\') | json_mark_byte(word, '\n');
        if (marks)
            return at + (size_t)__builtin_ctzll(marks) / 8;
    }
#endif
    while (at < text.len && text.ptr[at] != '"' && text.ptr[at] != '\\' && text.ptr[at] != '\n')
        at++;
    return at;
}

Str json_scan_any_string(Json *json);

/* Takes the string that starts here, and gives its text with escapes undone. */
static inline Str json_scan_string(Json *json)
{
    Str text = {json->at, (size_t)(json->end - json->at)};
    size_t end = json_find_special(text, 1);
    if (end >= text.len || text.ptr[end] != '"')
        return json_scan_any_string(json);
    json->at += end + 1;
    return (Str){text.ptr + 1, end - 1};
}

/* The number or literal that starts here, unchecked and not taken. */
Str json_scan_word(Json *json);

/* Fails because what comes next is not `wanted`. */
void json_unexpected(Json *json, const char *wanted);
