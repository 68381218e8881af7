/* The parts of a page that show database statements. */
#pragma once

#include "page/page.h"

/* Statements by total time, with calls per request and N+1 candidates. Says so when the group has
 * no statistics. */
void describe_statements(Page *page, const Group *group);
void statements_section(Page *page, const Group *group, const View *view);
