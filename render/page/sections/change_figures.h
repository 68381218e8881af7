/* The row of large before-and-after figures under a verdict. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* Latency, cost and queries, before and after. Nothing when the sides cannot be compared. */
void describe_change_figures(Doc *doc, const Comparison *comparison);
