/* The differential flamegraph and sandwich on a page, and what the viewer needs to redraw them. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* The differential flamegraph with its legend. `filtered` says whether the comparison was built
 * with the page's filter. */
void describe_diff_flame(Page *page, const Comparison *comparison, bool filtered);

/* Callers above and callees below, for one function of either side. */
void describe_diff_sandwich(Page *page, const Comparison *comparison, uint32_t function);
