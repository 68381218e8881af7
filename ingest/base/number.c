#include "base/number.h"

#include <math.h>
#include <stdlib.h>

/* The parts of "-12.50e3". */
typedef struct {
    bool negative;
    Str whole, fraction;
    int64_t exponent;
} Parts;

bool parse_u64(Str text, uint64_t *out)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!is_digit(text.ptr[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, (uint64_t)(text.ptr[i] - '0'), &value))
            return false;
    if (text.len > 0)
        *out = value;
    return text.len > 0;
}

static bool take_minus(Str *text)
{
    return !str_eat(text, "+") && str_eat(text, "-");
}

bool parse_i64(Str text, int64_t *out)
{
    bool negative = take_minus(&text);
    uint64_t size;
    if (!parse_u64(text, &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *out = (int64_t)(negative ? 0 - size : size);
    return true;
}

static bool split_number(Str text, Parts *parts)
{
    *parts = (Parts){.negative = take_minus(&text)};
    parts->whole = str_take_while(&text, is_digit);
    if (str_eat(&text, "."))
        parts->fraction = str_take_while(&text, is_digit);
    if (parts->whole.len + parts->fraction.len == 0)
        return false;
    if (str_eat(&text, "e") || str_eat(&text, "E"))
        return parse_i64(text, &parts->exponent) && parts->exponent > -1000 &&
               parts->exponent < 1000;
    return text.len == 0;
}

bool parse_double(Str text, double *out)
{
    char copy[400];
    Parts parts;
    if (text.len == 0 || text.len >= sizeof copy || !split_number(text, &parts))
        return false;
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    double value = strtod(copy, NULL);
    if (!isfinite(value))
        return false;
    *out = value;
    return true;
}

/* Digit `at` of the whole part and the fraction written together; 0 outside them. */
static int digit_at(const Parts *parts, int64_t at)
{
    if (at < 0 || (size_t)at >= parts->whole.len + parts->fraction.len)
        return 0;
    size_t i = (size_t)at;
    return (i < parts->whole.len ? parts->whole.ptr[i]
                                 : parts->fraction.ptr[i - parts->whole.len]) -
           '0';
}

static bool scale_parts(const Parts *parts, int places, int64_t *out)
{
    int64_t kept = (int64_t)parts->whole.len + parts->exponent + places;
    int64_t value = 0;
    for (int64_t at = 0; at < kept; at++)
        if (!checked_multiply(&value, 10) || !checked_add(&value, digit_at(parts, at)))
            return false;
    if (!checked_add(&value, digit_at(parts, kept) >= 5))
        return false;
    *out = parts->negative ? -value : value;
    return true;
}

bool parse_decimal(Str text, int max_places, Decimal *out)
{
    Parts parts;
    if (!split_number(text, &parts))
        return false;
    int64_t written = (int64_t)parts.fraction.len - parts.exponent;
    Decimal value = {.places = (int)MAX(0, MIN(written, max_places))};
    if (!scale_parts(&parts, value.places, &value.digits))
        return false;
    *out = value;
    return true;
}

bool parse_scaled(Str text, int places, int64_t *out)
{
    Parts parts;
    return split_number(text, &parts) && scale_parts(&parts, places, out);
}

bool round_to_i64(double value, int64_t *out)
{
    if (!(fabs(value) < 0x1p63))
        return false;
    *out = llround(value);
    return true;
}

int64_t power_of_ten(int exponent)
{
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}
