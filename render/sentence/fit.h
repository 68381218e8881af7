/* How the reading of a sentence fits a fact: what in the words speaks for it, and what against. */
#pragma once

#include "sentence/reading.h"
#include "sentence/traits.h"

/* One respect in which words describe a fact. */
typedef struct {
    const Hint *support; /* the nearest word that agrees, or NULL */
    const Hint *rival;   /* the nearest that names another, or NULL */
} Respect;

typedef struct {
    Respect statistic, thing, subject, side;
    int subject_weight;    /* grows with each word that names the subject */
    Senses unsaid;         /* the fact's qualifiers that no word has */
    Senses unmet;          /* qualifiers attached to the number that the fact lacks */
    const Hint *narrowing; /* the nearest word with one of those */
    Dimension dimension;
} Fit;

/* `dimension` is how the number is written. */
Fit fit_of(const SentenceReading *reading, const Traits *traits, Dimension dimension);

static inline Tie tie_of(const Hint *hint)
{
    return hint ? hint->tie : TIE_NONE;
}

static inline int weight_of(const Hint *hint)
{
    return hint ? hint->weight : 0;
}

static inline void keep_nearer(const Hint **kept, const Hint *hint)
{
    if (hint->weight > weight_of(*kept))
        *kept = hint;
}
