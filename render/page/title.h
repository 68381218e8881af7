/* The title of a page that was given none: what it measured, and where. `view` is that of its
 * leading profiles, or NULL. */
#pragma once

#include "page/page.h"

/* "CPU time: cpu.pprof", "Latency and queries: orders". */
Str report_title(Page *page, const View *view);

/* "Latency and CPU time, before and after". */
Str diff_title(Page *page, const View *view);

/* `name` with a capital, unless it is a metric's own, such as jdk.JavaMonitorEnter. */
Str as_heading(Arena *arena, Str name);
