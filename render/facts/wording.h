/* Whether the text of a citation says what its fact does. */
#pragma once

#include "facts/written.h"

typedef struct {
    bool agrees;
    Dimension dimension; /* how the text states the fact */
    Str why;             /* when it does not agree: the cause and the right value */
    size_t from, to;     /* the bytes of the text that `fix` replaces */
    Str fix;             /* empty when a new number alone would not mend it */
} Agreement;

/* Texts in the result go in `arena`. */
Agreement wording_check(const Fact *fact, Str text, Surroundings around, Arena *arena);

/* Whether a unit follows an empty citation, and the fact cannot be filled in as that. */
bool wording_fill_clashes(const Fact *fact, Surroundings around);

/* The text that fills an empty citation; it agrees with the fact. */
Str wording_fill(const Fact *fact, Surroundings around, Arena *arena);
