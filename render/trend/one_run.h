/* Within one load run with raw points: its stages, or its warm-up, stalls and drift. */
#pragma once

#include "trend/trend.h"

#define LEAST_STAGES 3 /* that make a ramp */

size_t count_stages(const LoadRun *run);

/* Each fills the trend's points and tracks. */
void follow_stages(Trend *trend, const LoadRun *run);
void follow_seconds(Trend *trend, const LoadRun *run);

/* Adds the findings among those seconds, or a headline. */
void find_within_run(Trend *trend);
