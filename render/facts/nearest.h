/* The few names that are most like a misspelt one. */
#pragma once

#include "base/buf.h"

#define NEAREST_COUNT 4

/* Start with `{.wanted = name}`. It does not copy names. */
typedef struct {
    Str wanted;
    Str names[NEAREST_COUNT];
    size_t distances[NEAREST_COUNT];
    size_t count;
} Nearest;

/* Of names that are equally near, the earlier offer wins. */
void nearest_offer(Nearest *nearest, Str name);

/* Appends them, quoted and nearest first. */
void nearest_list(const Nearest *nearest, Buf *text);

/* Appends the words of `text` with one space between them. */
void add_on_one_line(Buf *line, Str text);

/* The same in quotes, and cut to a length that suits a message. */
void add_quoted(Buf *text, Str name);
