/* Tells, in one pass over a text, which of some short words it may hold. A profile has thousands of
 * names and hardly any holds a secret, so few of them need meet a pattern. */
#pragma once

#include "base/names.h"

/* So many bytes at the start of each word are looked for. */
#define HINT_BYTES 3

/* A bit for each word. Past 64 words, several share one. */
typedef uint64_t HintSet;

/* All zero has no words. */
typedef struct {
    HintSet with_byte[HINT_BYTES][256]; /* the words that may have that byte at that place */
    Names starts;
} Hints;

/* Adds `words`, which are separated by "|", and returns their bits. */
HintSet hints_add(Hints *hints, const char *words);

/* Has the bit of every word that `text` holds, and perhaps others. */
HintSet hints_in(const Hints *hints, Str text);

void hints_free(Hints *hints);
