/* Whether a point was measured as the one before it was. */
#pragma once

#include "trend/trend.h"

/* Appends how the conditions of the point differ, and returns whether they do. */
bool describe_new_conditions(const Trend *trend, size_t point, Buf *text);
