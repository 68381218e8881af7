/* Numbers from text, and arithmetic that notices overflow. Each parser takes the whole text or
 * fails, and leaves `*out` alone when it fails. The program never leaves the C locale. */
#pragma once

#include "base/str.h"

/* Digits only. */
bool parse_u64(Str text, uint64_t *out);

/* Digits with an optional sign. */
bool parse_i64(Str text, int64_t *out);

/* A finite decimal number, with optional sign, fraction and exponent. */
bool parse_double(Str text, double *out);

/* An exact decimal number: digits / 10^places. */
typedef struct {
    int64_t digits;
    int places;
} Decimal;

/* Parses as parse_double does, but exactly; places past `max_places` are rounded off. */
bool parse_decimal(Str text, int max_places, Decimal *out);

/* Parses a decimal number and multiplies it by 10^places: "1.5" with 9 places is 1500000000. */
bool parse_scaled(Str text, int places, int64_t *out);

/* Rounds to the nearest integer. Fails for NaN and for anything beyond 64 bits. */
bool round_to_i64(double value, int64_t *out);

/* 10^exponent, for 0 <= exponent <= 18. */
int64_t power_of_ten(int exponent);

/* Adds to, or multiplies, `*total`. On overflow, returns false and changes nothing. */
static inline bool checked_add(int64_t *total, int64_t amount)
{
    int64_t sum;
    if (__builtin_add_overflow(*total, amount, &sum))
        return false;
    *total = sum;
    return true;
}

static inline bool checked_multiply(int64_t *total, int64_t factor)
{
    int64_t product;
    if (__builtin_mul_overflow(*total, factor, &product))
        return false;
    *total = product;
    return true;
}

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
