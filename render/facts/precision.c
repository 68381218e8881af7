#include "facts/precision.h"

#include <math.h>

#include "base/number.h"

/* How far the value may lie from an approximate number, and from a fraction in words. */
#define ABOUT_TOLERANCE 0.05
#define FRACTION_TOLERANCE 0.1

/* Longer spellings come before their own endings. */
static const struct {
    const char *words;
    Precision precision;
    bool includes_bound;
} hedges[] = {
    {"no more than,not more than,at most,up to,≤,<=", PRECISION_BELOW, true},
    {"no less than,no fewer than,at least,≥,>=", PRECISION_ABOVE, true},
    {"just under,well under,less than,fewer than,under,below,<", PRECISION_BELOW, false},
    {"just over,well over,more than,over,above,>", PRECISION_ABOVE, false},
    {"about,around,roughly,approximately,approx.,approx,nearly,almost,close to,circa,some,~,≈",
     PRECISION_ABOUT, false},
};

static const struct {
    const char *words;
    double value;
    bool is_ratio;
} fractions[] = {
    {"halved,halves", 0.5, true},
    {"doubled,doubles", 2, true},
    {"tripled,triples", 3, true},
    {"quadrupled", 4, true},
    {"two thirds,two-thirds", 2.0 / 3, false},
    {"three quarters,three-quarters", 0.75, false},
    {"a half,one half,half", 0.5, false},
    {"a third,one third,one-third", 1.0 / 3, false},
    {"a quarter,one quarter,one-quarter", 0.25, false},
    {"a fifth,one fifth,one-fifth", 0.2, false},
    {"a tenth,one tenth,one-tenth", 0.1, false},
};

static bool ends_with_words(Str text, Str words)
{
    if (words.len > text.len || !str_equal_caseless(str_from(text, text.len - words.len), words))
        return false;
    if (words.len == text.len)
        return true;
    char before = text.ptr[text.len - words.len - 1];
    return is_letter(words.ptr[0]) ? !is_letter(before) : before != '-' && before != '=';
}

Hedge precision_before(Str before)
{
    Str text = str_trim_right(before);
    for (size_t i = 0; i < COUNT_OF(hedges); i++)
        for (Str rest = str_of(hedges[i].words); rest.len > 0;) {
            Str words = str_take(&rest, ',');
            if (ends_with_words(text, words))
                return (Hedge){hedges[i].precision, hedges[i].includes_bound, text.len - words.len};
        }
    return (Hedge){.from = before.len};
}

bool has_same_digits(double value, const Quantity *number)
{
    int places = MIN(number->places, MOST_PLACES);
    if (number->size == 0)
        return value == 0;
    /* Spelling a number is slow, and most values are nowhere near. */
    return fabs(fabs(value) - number->size) <= pow(10, -places) + 1e-9 * number->size &&
           strcmp(spell_fixed(fabs(value), places).text, spell_fixed(number->size, places).text) ==
               0;
}

/* "470" vouches for its tens, and "500" for its hundreds. */
static bool is_about(const Quantity *number, double value)
{
    double step = pow(10, -MIN(number->places, MOST_PLACES));
    for (int i = 0; i < MOST_PLACES && fmod(round(number->size / step), 10) == 0; i++)
        step *= 10;
    double gap = fabs(fabs(value) - number->size);
    return gap <= step / 2 && gap <= ABOUT_TOLERANCE * fabs(value);
}

static bool is_within_bound(Hedge hedge, double bound, double value)
{
    return (hedge.includes_bound && value == bound) ||
           (hedge.precision == PRECISION_BELOW ? value < bound : value > bound);
}

bool precision_admits(Hedge hedge, const Quantity *number, double value)
{
    if (hedge.precision >= PRECISION_BELOW)
        return is_within_bound(hedge, number->size, fabs(value)) ||
               (hedge.includes_bound && has_same_digits(value, number));
    return has_same_digits(value, number) ||
           (hedge.precision == PRECISION_ABOUT && is_about(number, value));
}

bool is_range(Str text, const Quantity *low, const Quantity *high)
{
    Str joint = str_trim(str_from(str_head(text, high->from), low->to));
    bool is_between = str_has(str_head(text, low->from), "etween");
    return is_one_of(joint, is_between ? "and" : "- – — to") &&
           !str_has(str_head(text, low->from), "from");
}

static bool fraction_at(Str text, Fraction *fraction)
{
    for (size_t i = 0; i < COUNT_OF(fractions); i++)
        for (Str rest = str_of(fractions[i].words); rest.len > 0;) {
            Str words = str_take(&rest, ','), after = str_from(text, words.len);
            if (!str_equal_caseless(str_head(text, words.len), words) ||
                (after.len > 0 && (is_letter(after.ptr[0]) || after.ptr[0] == '-')))
                continue;
            *fraction = (Fraction){fractions[i].value, fractions[i].is_ratio, 0, words.len};
            return true;
        }
    return false;
}

size_t fraction_length(Str text)
{
    Fraction fraction;
    return text.len > 0 && strchr("adhoqt", to_lower(text.ptr[0])) && fraction_at(text, &fraction)
               ? fraction.to
               : 0;
}

bool fraction_find(Str text, Fraction *fraction)
{
    for (Str rest = text; rest.len > 0;) {
        size_t at = (size_t)(take_letters(&rest).ptr - text.ptr);
        if (fraction_at(str_from(text, at), fraction)) {
            fraction->from = at;
            fraction->to += at;
            return true;
        }
    }
    return false;
}

bool fraction_admits(Hedge hedge, double fraction, double value)
{
    return hedge.precision >= PRECISION_BELOW
               ? is_within_bound(hedge, fraction, value)
               : fabs(value - fraction) <= FRACTION_TOLERANCE * fraction;
}
