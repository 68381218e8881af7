/* Levels that keep rising over time, and the own function that holds the growth. */
#pragma once

#include "trend/trend.h"

/* Adds the findings, or a headline. */
void find_growth(Trend *trend);
