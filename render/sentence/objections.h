/* When the words around a number say that it is some other fact, and how surely. */
#pragma once

#include "sentence/fit.h"

typedef enum { OBJECTS_NOT, OBJECTS_IN_DOUBT, OBJECTS_PLAINLY } Objects;

/* Whether the words name another statistic, thing or side than the fact's, or the opposite
 * direction. Sets `*word` to the one that does. Another subject is for the caller to confirm, as
 * only the captures know what a name stands for. */
Objects fit_objects(const SentenceReading *reading, const Traits *traits, const Fit *fit,
                    const Word **word);
