/* The first step of a ramp that does not hold, and the cost per request that rose there. */
#pragma once

#include "trend/trend.h"

/* Adds the findings, or a headline. */
void find_knee(Trend *trend);
