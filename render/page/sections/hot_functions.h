/* A profile's costliest functions, as tables and as sandwiches. */
#pragma once

#include "page/page.h"

/* Hot functions by self and by total, with the unattributed remainder. */
void describe_hot_functions(Page *page, const View *view);

/* Callers above and callees below, for one function. */
void describe_sandwich(Page *page, const View *view, uint32_t function);
