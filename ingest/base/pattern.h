/* PCRE2 patterns over UTF-8 text, with a ceiling on the work of each match. */
#pragma once

#include "base/error.h"

typedef struct Pattern Pattern;

typedef enum { PATTERN_MISS, PATTERN_HIT, PATTERN_TOO_COSTLY } PatternResult;

/* Compiles an unanchored pattern. `role` names it in errors, as in "--focus". NULL on failure. */
Pattern *pattern_compile(Str source, const char *role, Error *err);

/* Compiles one of the program's own patterns, which only a lack of memory can fail. */
Pattern *pattern_fixed(const char *source);

/* Looks for a match that starts at or after byte `from`. Invalid UTF-8 matches nothing.
 * One Pattern serves one thread at a time. */
PatternResult pattern_search(Pattern *pattern, Str text, size_t from);

/* Whether `text` matches; a match that costs too much is none. */
static inline bool pattern_finds(Pattern *pattern, Str text)
{
    return pattern_search(pattern, text, 0) == PATTERN_HIT;
}

/* Group `number` of the last hit, 0 being the whole match; `ptr` is NULL if it took no part. */
Str pattern_group(const Pattern *pattern, unsigned number);

/* Sets `*hit` to whether `text` matches. Fails when the match costs too much. */
bool pattern_test(Pattern *pattern, Str text, bool *hit, Error *err);

/* Fills `err` for a search that gave PATTERN_TOO_COSTLY, and returns false. */
bool pattern_too_costly(const Pattern *pattern, Error *err);

/* Accepts NULL. */
void pattern_free(Pattern *pattern);
