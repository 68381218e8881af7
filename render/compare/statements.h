/* Pairs the statements of both sides by their shape, and judges their calls and time. */
#pragma once

#include "compare/compare.h"

void compare_statements(Comparison *comparison);
