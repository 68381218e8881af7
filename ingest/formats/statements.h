/* What the readers of database statistics and logs have in common. */
#pragma once

#include "formats/reader.h"

/* The caveat for statements that a file leaves out. */
#define PARTIAL_LIST "partial-query-list"

/* Gives the artifact its query set, and `tool` as the producer that the format implies. */
QuerySet *statements_begin(Reading *reading, const char *tool);

/* Fails, naming the limit, when no statement may be added to `count` others. */
bool statements_have_room(Reading *reading, size_t count);

/* True for a count or a time that a database could report. Sums of these stay finite. */
static inline bool is_plausible_figure(double figure)
{
    return figure >= 0 && figure < 1e19;
}
