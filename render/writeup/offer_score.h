/* How strongly the words around an uncited number speak for one fact of the catalogue. Its value is
 * compared elsewhere: an equal value alone is a coincidence. */
#pragma once

#include "sentence/reading.h"
#include "writeup/catalogue.h"

/* An uncited number, as it is written. */
typedef struct {
    const SentenceReading *reading;
    Dimension dimension;
    int digits;     /* significant ones; 0 for a bound or a fraction */
    bool is_change; /* it has a sign, or is a ratio */
    bool is_range;
    bool is_measurement; /* `check` takes it for one; else it may be any number at all */
} Wanted;

/* Above 0 if the words lead to the offer, and the higher the more plainly. */
int offer_score(const Catalogue *catalogue, const Offer *offer, const Wanted *wanted);

/* Whether the offer's measure, and its subject if it has one, are attached to the number. */
bool offer_is_named(const Offer *offer, const Wanted *wanted);

/* The words that give the number to another time or system than the offer's; or empty. */
Str offer_elsewhere(const Catalogue *catalogue, const Offer *offer, const SentenceReading *reading);
