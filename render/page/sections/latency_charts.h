/* The charts of the latency section. */
#pragma once

#include "page/page.h"

/* The percentile curve, and latency over time and a histogram where there are points. */
void draw_latency_charts(Page *page, Out *out, const Group *group);
