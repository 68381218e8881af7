/* A fact in the terms of the vocabulary, so that words can be set against it. */
#pragma once

#include "facts/fact.h"
#include "sentence/words.h"

typedef struct {
    const Fact *fact;
    Senses senses;
    Senses tolerated; /* words that may stand beside it without naming it or denying it */
    double statistic;
    WordRole side;     /* WORD_BEFORE or WORD_AFTER, as its path is called; else WORD_OTHER */
    Str subject;       /* what words would name it by; empty for the whole */
    Str other_subject; /* of a sum of two; else empty */
    bool is_own_cost;  /* it is an #own, whose title has the same word as a #self */
    bool is_default;   /* it is what a subject's number means when no measure is named */
} Traits;

/* `path` is the one that the fact is cited by. */
Traits fact_traits(const Vocabulary *vocabulary, const Fact *fact, Str path, Arena *arena);

/* The side that a file's or a folder's name gives it, or WORD_OTHER. With `only_plain`, names
 * such as "main" and "new-orders" give none. */
WordRole side_of_path(const Vocabulary *vocabulary, Str path, bool only_plain);
