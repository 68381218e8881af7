/* What the text of a citation says: a number, a range or a fraction, with its unit, its hedge and
 * its direction. facts/wording.h sets that against the fact. */
#pragma once

#include "facts/direction.h"
#include "facts/fact.h"
#include "facts/precision.h"

/* The sign of a change of `fact` in that direction: -1, 0 or 1. */
int direction_sign(Direction direction, const Fact *fact);

/* What surrounds a citation, and may give a bare number its unit or its sign. */
typedef struct {
    Str following; /* the text after the link */
    Unit heading;  /* from the heading of its column or row in a table */
    Unit nearby; /* of a number beside it, or above its table; serves only a fact that needs one */
    bool is_hedged;      /* a word such as "about" stands before the number */
    Direction direction; /* as in "fell by" */
} Surroundings;

typedef enum {
    WRITTEN_NUMBER,
    WRITTEN_RANGE,
    WRITTEN_FRACTION,
    WRITTEN_MENTION, /* no number, but perhaps a name or a direction */
    WRITTEN_SEVERAL, /* numbers that are no range */
    WRITTEN_UNCLEAR, /* a size that cannot be read whole, as "twenty-two" */
} WrittenForm;

typedef struct {
    WrittenForm form;
    Quantity quantity; /* the number, or the high end of a range */
    Quantity low;      /* the first number */
    Fraction fraction;
    int direction; /* from a word such as "faster": -1, 1, or 0 when there is none */
    bool in_words; /* "no", "twenty", "twice" */
    Hedge hedge;
} Written;

/* The fact tells which way "faster" is, and which of the units around the text can serve. */
Written written_read(const Fact *fact, Str text, Surroundings around);

/* Whether `text`, or what follows it, says that a total is for each request or call. `dimension` is
 * how the text states the fact. */
bool calls_a_total_each(const Fact *fact, Dimension dimension, Str text, Surroundings around);
