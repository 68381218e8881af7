/* Whether two sides were measured alike: their stated conditions, and how the load was applied. */
#pragma once

#include "compare/compare.h"

/* Appends a sentence to `differences` for each condition in which the sides differ. */
void compare_conditions(Comparison *comparison, Buf *differences);

/* The same for one provenance key. */
void compare_stated(Comparison *comparison, const char *key, Buf *differences);
