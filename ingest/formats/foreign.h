/* Files that are recognised but not read, and what to do about each. */
#pragma once

#include "model/evidence.h"

/* If `head`, the first inflated bytes of the file at `path`, is of a known kind that no reader
 * takes, fills `*found` with texts in `arena` and returns true. The reason is one line: what the
 * file is, then the command that converts it or why it is refused. */
bool foreign_sniff(Str head, Str path, Arena *arena, Ignored *found);
