/* Follows profiles: the whole of each metric, and the own cost of each function. Own costs never
 * overlap, so one cause shows in one function, and not in each of its callers. */
#pragma once

#include "trend/trend.h"

/* A function is followed if some run gives it this share, and a smaller change never counts. */
#define LEAST_FUNCTION_SHARE 0.01

/* Adds their tracks. Fails on a filter that suits no run. */
bool follow_profiles(Trend *trend, Error *err);
