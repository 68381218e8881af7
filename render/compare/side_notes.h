/* What the two sides show of themselves: how much their runs vary, and whether they share files. */
#pragma once

#include "compare/compare.h"

/* Measures the noise of each side. */
void compare_noise(Comparison *comparison);

/* A sentence on that noise; empty when it is unknown. */
Str describe_noise_of_sides(const Comparison *comparison, Arena *arena);

/* Adds the caveats about the sides' files, such as `same-files` and `unlike-runs`. */
void compare_files(Comparison *comparison);
