/* The functions of two sides' profiles. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* The changed functions, then the largest of the unconfirmed differences. */
void describe_diff_functions(Page *page, const Comparison *comparison);
void profile_diff_sections(Page *page, const Comparison *comparison);
