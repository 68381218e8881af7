/* Sorts files into the points of a series. */
#pragma once

#include "trend/trend.h"

/* Each fills the trend's points, and says what was assumed. */
void points_by_commit(Trend *trend, const Artifacts *files);
void points_by_rate(Trend *trend, const Artifacts *files, const Grouping *grouping);
void points_by_time(Trend *trend, const Artifacts *files);
