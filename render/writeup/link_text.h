/* The text that a link around an uncited number would have: "about 470 ms", "20× faster". */
#pragma once

#include "facts/precision.h"
#include "sentence/reading.h"
#include "writeup/audit.h"
#include "writeup/passage.h"

typedef struct {
    Str text;        /* a part of the paragraph's */
    size_t from, to; /* its bytes in the source; both 0 if markup stands in the way of a link */
} LinkText;

typedef struct {
    LinkText whole;
    LinkText bare; /* without its hedge, for "under 40 req/s", where that is no bound */
    Precision precision;
    /* Its last number, with any unit from around it, and the first number of a range. One that is
     * not there, as in a fraction, has no multiplier. */
    Quantity quantity, low;
    Fraction fraction;
    Surroundings around;
} NumberText;

/* `passage` is the whole text of the number's block, and `reading` is that of the number. */
NumberText number_text(const WriteUp *writeup, const Passage *passage, const PlainNumber *number,
                       const SentenceReading *reading);
