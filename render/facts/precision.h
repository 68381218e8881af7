/* How exactly a claim states its value: "about 470 ms", "under 10%", "20–25 ms", "a third". */
#pragma once

#include "facts/quantity.h"

/* Decimal places that count; a double holds no more. */
#define MOST_PLACES 15

typedef enum { PRECISION_EXACT, PRECISION_ABOUT, PRECISION_BELOW, PRECISION_ABOVE } Precision;

typedef struct {
    Precision precision;
    bool includes_bound; /* "at most", as opposed to "under" */
    size_t from;         /* where its words start; the end of the text when there are none */
} Hedge;

/* The hedge that ends `before`, the text up to a number. */
Hedge precision_before(Str before);

/* Whether `value`, in the unit of the number, is what the number and its hedge say. */
bool precision_admits(Hedge hedge, const Quantity *number, double value);

/* Whether `value` rounds to the digits of the number. Only zero is rightly written as zero. */
bool has_same_digits(double value, const Quantity *number);

/* Whether only a dash or a word of range stands between two numbers of `text`. */
bool is_range(Str text, const Quantity *low, const Quantity *high);

/* A simple fraction or multiple in words. */
typedef struct {
    double value;
    bool is_ratio; /* of after to before, as "halved" is; else a share */
    size_t from, to;
} Fraction;

/* The bytes of the fraction that starts `text`, or 0. */
size_t fraction_length(Str text);
bool fraction_find(Str text, Fraction *fraction);

/* Whether `value` is within a tenth of the fraction, or on the right side of it as a bound. */
bool fraction_admits(Hedge hedge, double fraction, double value);
