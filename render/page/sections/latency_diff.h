/* The load results of two sides: their percentile curves on one chart, and their figures. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* Both sides' percentile curves on one chart with every run as a dot, and the figures. */
void describe_diff_latency(Page *page, const Comparison *comparison);
void latency_diff_section(Page *page, const Comparison *comparison);
