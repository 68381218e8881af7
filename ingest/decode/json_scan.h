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

/* Takes the string that starts here, and gives its text with escapes undone. */
Str json_scan_string(Json *json);

/* The number or literal that starts here, unchecked and not taken. */
Str json_scan_word(Json *json);

/* Fails because what comes next is not `wanted`. */
void json_unexpected(Json *json, const char *wanted);
