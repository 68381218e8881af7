/* The last section of every page: how the files were grouped, and each with its hash, tool,
 * command and conditions; then what was skipped, ignored and redacted. */
#pragma once

#include "page/page.h"

/* In Markdown it is a short footer. A comparison gives a grouping for each side. */
void evidence_section(Page *page, const Grouping *const *groupings, size_t count,
                      bool is_comparison);
