/* An after run with fewer pods, hosts or workers than the runs before: a part that was not recorded
 * looks the same as a saving. */
#pragma once

#include "compare/reasons.h"

Breach find_missing_part(Comparison *comparison);

/* Where the work is known, fewer parts are only a caveat. */
void note_fewer_parts(Comparison *comparison);
