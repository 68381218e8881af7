/* The metrics in which the profiles of two sides can be compared. */
#pragma once

#include "compare/compare.h"

/* Chooses the metric of each side. False when there is no like pair; if both sides have profiles,
 * `differences` then gains a sentence. */
bool compare_metrics(Comparison *comparison, MetricInfo metrics[SIDE_COUNT], Buf *differences);
