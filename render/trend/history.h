/* Steps and drift along commits. Each track is tested alone. */
#pragma once

#include "trend/trend.h"

/* Adds the findings, or a headline. */
void find_changes(Trend *trend);

/* The chance of a false step that one track is allowed, once find_changes has run. */
double level_for(const Trend *trend, const Track *track);
