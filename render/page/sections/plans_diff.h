/* The plans of two sides, node by node. Nodes of one name pair off in order, as subjects do. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

void describe_diff_plans(Page *page, const Comparison *comparison);
void plans_diff_section(Page *page, const Comparison *comparison);
