/* The statements of two sides. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* The statements that changed, then the largest of the unconfirmed differences. */
void describe_diff_statements(Page *page, const Comparison *comparison);
void statements_diff_section(Page *page, const Comparison *comparison);
