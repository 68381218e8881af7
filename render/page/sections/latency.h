/* The parts of a page that show load results. */
#pragma once

#include "page/page.h"

/* Every run's percentiles with their median and band, what was sent, and the charts. Says so when
 * the group has no load result. */
void describe_latency(Page *page, const Group *group);
void latency_section(Page *page, const Group *group, const View *view);
