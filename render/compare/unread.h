/* The files that were not read, and whether any of them may have held evidence. */
#pragma once

#include "compare/reasons.h"

/* Lists the files that were not read. */
void compare_unread(Comparison *comparison);

Breach find_unread_evidence(Comparison *comparison);

/* That list as a sentence; empty when there are none. */
Str describe_unread(const Comparison *comparison, Arena *arena);
