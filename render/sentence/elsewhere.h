/* Whether a sentence says that its number was measured at another time, or on another system. */
#pragma once

#include "sentence/reading.h"

/* The words that say so, as "last year"; or empty. */
Str reading_elsewhere(const SentenceReading *reading);

/* The plain name that the number is said to belong to: "Billing has a p99 of", "Billing's p99",
 * "p99 for Billing", "the billing service". NULL if there is none. Only the captures know whether
 * the name is their own. */
const Word *reading_owner(const SentenceReading *reading);
