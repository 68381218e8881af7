/* The row of large figures under a report's opening sentences. */
#pragma once

#include "page/page.h"

/* `view` is the group's view under the page's filter, or NULL when the group has no profile. */
void describe_key_figures(Page *page, const Group *group, const View *view);
