/* The load measures of both sides, and the percentile that the verdict rests on. */
#pragma once

#include "compare/compare.h"

void compare_load(Comparison *comparison);
