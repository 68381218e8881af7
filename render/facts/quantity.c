#include "facts/quantity.h"

#include <math.h>

#include "base/time_unit.h"
#include "base/utf8.h"

#define MINUS_SIGN "\xE2\x88\x92"
#define EN_DASH "\xE2\x80\x93"

typedef struct {
    const char *spellings;
    Unit unit;
} UnitRow;

/* Case is ignored, except in spellings of one letter. */
static const UnitRow units[] = {
    {"B byte bytes", {AS_BYTES, 1, false}},
    {"kB kilobyte kilobytes", {AS_BYTES, 1e3, false}},
    {"MB megabyte megabytes", {AS_BYTES, 1e6, false}},
    {"GB gigabyte gigabytes", {AS_BYTES, 1e9, false}},
    {"TB terabyte terabytes", {AS_BYTES, 1e12, false}},
    {"KiB Ki", {AS_BYTES, 0x1p10, false}},
    {"MiB Mi", {AS_BYTES, 0x1p20, false}},
    {"GiB Gi", {AS_BYTES, 0x1p30, false}},
    {"TiB Ti", {AS_BYTES, 0x1p40, false}},
    {"rps qps tps iops fps", {AS_RATE, 1, false}},
    {"krps kqps ktps", {AS_RATE, 1e3, false}},
    {"rpm qpm", {AS_RATE, 1.0 / 60, false}},
    {"kbps mbps gbps kbit mbit gbit", {AS_BANDWIDTH, 1, false}},
    {"% ％ percent pct", {AS_SHARE, 0.01, false}},
    {"pp", {AS_POINTS, 0.01, false}},
    {"x X × fold", {AS_RATIO, 1, false}},
    {"sample samples", {AS_SAMPLES, 1, true}},
    {"request requests req reqs query queries call calls statement statements selects roundtrips "
     "trips",
     {AS_COUNT, 1, true}},
};

/* Words that may stand between a number and its noun. */
static const char qualifiers[] =
    "sql db database http api cpu total more fewer less extra additional separate identical slow "
    "individual distinct small sequential concurrent failed successful completed select stack "
    "duplicate redundant repeated unnecessary parallel outbound upstream downstream network round "
    "rpc grpc redis postgres mysql cache core";

static const char comparisons[] = "faster slower quicker more fewer less higher lower larger "
                                  "smaller bigger longer shorter cheaper better worse as";

static bool is_blank(uint32_t code)
{
    return code == ' ' || code == '\t' || code == '\n' || code == 0xA0 || code == 0x202F ||
           (code >= 0x2000 && code <= 0x200D) || code == 0x2060;
}

void skip_blanks(Str *rest)
{
    for (Str next = *rest; next.len > 0 && is_blank(utf8_take(&next));)
        *rest = next;
}

bool is_one_of(Str word, const char *words)
{
    for (Str rest = str_of(words); rest.len > 0;)
        if (str_equal_caseless(word, str_take(&rest, ' ')))
            return true;
    return false;
}

Str take_letters(Str *rest)
{
    str_take_while(rest, is_not_letter);
    return str_take_while(rest, is_letter);
}

/* A sign such as %, or letters, of which the first may be a micro sign. */
static Str take_unit_word(Str *rest)
{
    skip_blanks(rest);
    Str start = *rest;
    if (!str_eat(rest, "%") && !str_eat(rest, "％") && !str_eat(rest, "×")) {
        (void)(str_eat(rest, "µ") || str_eat(rest, "μ"));
        str_take_while(rest, is_letter);
    }
    return str_head(start, start.len - rest->len);
}

static Unit unit_named(Str word)
{
    /* In prose, days are a date or a plan, and no measurement. */
    int64_t ns = str_is(word, "d") ? 0 : time_unit_ns(word);
    if (ns > 0)
        return (Unit){AS_TIME, (double)ns / 1e6, false};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (Str rest = str_of(units[i].spellings); rest.len > 0;) {
            Str spelling = str_take(&rest, ' ');
            if (word.len == 1 ? str_equal(word, spelling) : str_equal_caseless(word, spelling))
                return units[i].unit;
        }
    return (Unit){0};
}

/* Removes "/s", "per minute" or "a second" and gives its length in seconds, else 0. */
static double take_period(Str *rest)
{
    Str after = *rest;
    skip_blanks(&after);
    if (!str_eat(&after, "/") && !is_one_of(take_unit_word(&after), "per a an each every"))
        return 0;
    Unit period = unit_named(take_unit_word(&after));
    if (period.dimension != AS_TIME)
        return 0;
    *rest = after;
    return period.scale / 1e3;
}

/* Units of more than one word, of which `word` is the first. */
static Unit take_phrase(Str word, Str *rest)
{
    Str after = *rest, next = take_unit_word(&after);
    if (is_one_of(word, "times") && is_one_of(next, comparisons))
        return (Unit){AS_RATIO, 1, false};
    Unit unit = {0};
    if (is_one_of(word, "per") && is_one_of(next, "cent"))
        unit = (Unit){AS_SHARE, 0.01, false};
    else if (is_one_of(word, "percentage") && is_one_of(next, "point points"))
        unit = (Unit){AS_POINTS, 0.01, false};
    if (unit.scale > 0)
        *rest = after;
    return unit;
}

Unit unit_take(Str *rest)
{
    double seconds = take_period(rest);
    if (seconds > 0)
        return (Unit){AS_RATE, 1 / seconds, false};

    Str after = *rest;
    str_eat(&after, "+");
    str_eat(&after, "-");
    Str word = take_unit_word(&after);
    for (int i = 0; i < 2 && is_one_of(word, qualifiers); i++) {
        str_eat(&after, "-");
        word = take_unit_word(&after);
    }
    Unit unit = take_phrase(word, &after);
    if (unit.scale == 0)
        unit = unit_named(word);

    /* Anything at all may be counted per second: "300 orders/s". */
    bool countable = word.len > 0 && (unit.scale == 0 || unit.is_noun);
    if ((countable || unit.dimension == AS_BYTES) && (seconds = take_period(&after)) > 0)
        unit = countable ? (Unit){AS_RATE, 1 / seconds, false}
                         : (Unit){AS_BANDWIDTH, unit.scale / seconds, false};
    if (unit.scale == 0)
        return (Unit){0};
    bool runs_on = after.len > 0 && is_identifier_byte(after.ptr[0]) && is_letter(after.ptr[-1]);
    if (runs_on)
        return (Unit){0};
    *rest = after;
    return unit;
}

static Unit unit_of_heading(Str heading)
{
    Unit found = {0};
    for (Str rest = heading; rest.len > 0;) {
        bool bracketed = rest.ptr > heading.ptr && (rest.ptr[-1] == '(' || rest.ptr[-1] == '[');
        Str start = rest, word = take_unit_word(&start);
        Unit unit = unit_take(&rest);
        /* "Min" heads a column of minima, and "Query" one of statements. */
        bool misleads = !bracketed && is_one_of(word, "min m h x second query statement request");
        if (unit.scale == 0 && str_take_while(&rest, is_identifier_byte).len == 0)
            utf8_take(&rest);
        else if (unit.scale > 0 && (!misleads || unit.dimension == AS_RATE) &&
                 (found.scale == 0 || found.is_noun))
            found = unit;
        skip_blanks(&rest);
    }
    return found;
}

Unit unit_of_headings(Str column, Str row)
{
    Unit unit = unit_of_heading(column);
    return unit.scale > 0 ? unit : unit_of_heading(row);
}

/* Removes a separator of thousands, if exactly three digits follow it. */
static bool eat_separator(Str *rest)
{
    Str after = *rest;
    if (!str_eat(&after, ",") && !str_eat(&after, "\xE2\x80\xAF") &&
        !str_eat(&after, "\xE2\x80\x89") && !str_eat(&after, "\xC2\xA0") && !str_eat(&after, "_"))
        return false;
    Str digits = after;
    if (str_take_while(&digits, is_digit).len != 3)
        return false;
    *rest = after;
    return true;
}

static bool starts_fraction(Str text)
{
    return text.len > 1 && text.ptr[0] == '.' && is_digit(text.ptr[1]);
}

static size_t take_digits(Str *rest, double *value)
{
    Str digits = str_take_while(rest, is_digit);
    for (size_t i = 0; i < digits.len; i++)
        *value = *value * 10 + (digits.ptr[i] - '0');
    return digits.len;
}

static void take_number(Str *rest, Quantity *quantity)
{
    double digits = 0;
    take_digits(rest, &digits);
    while (eat_separator(rest)) {
        quantity->grouped = true;
        take_digits(rest, &digits);
    }
    size_t places = 0;
    if (starts_fraction(*rest)) {
        str_eat(rest, ".");
        places = take_digits(rest, &digits);
    }
    quantity->places = places < 100 ? (int)places : 100;
    quantity->size = digits / pow(10, quantity->places);
}

double multiplier_take(Str *rest)
{
    Str after = *rest, word = take_unit_word(&after);
    bool attached = word.ptr == rest->ptr;
    double multiplier = 1;
    if (is_one_of(word, attached ? "k" : "thousand"))
        multiplier = 1e3;
    else if (str_is(word, "M") || (!attached && is_one_of(word, "million")))
        multiplier = 1e6;
    else if (is_one_of(word, "bn billion"))
        multiplier = 1e9;
    else if (is_one_of(word, "hundred"))
        multiplier = 100;
    else if (is_one_of(word, "dozen"))
        multiplier = 12;
    if (multiplier > 1)
        *rest = after;
    return multiplier;
}

/* Go and k6 print "1m30s". Makes that one number, in its last unit. */
static void take_smaller_units(Str *rest, Quantity *quantity)
{
    while (rest->len > 1 && (rest->ptr[0] == 'h' || rest->ptr[0] == 'm') &&
           is_digit(rest->ptr[1])) {
        Quantity part = *quantity;
        Str after = str_from(*rest, 1);
        take_number(&after, &part);
        if (!str_starts(after, rest->ptr[0] == 'h' ? "m" : "s"))
            return;
        part.size += quantity->size * 60;
        *quantity = part;
        *rest = after;
    }
}

/* Moves `from` back over a sign, unless that is a hyphen or the dash of a range. */
static void take_sign(Str text, Quantity *quantity)
{
    Str before = str_head(text, quantity->from);
    int sign = 1;
    if (str_eat_end(&before, "-") || str_eat_end(&before, MINUS_SIGN) ||
        str_eat_end(&before, EN_DASH))
        sign = -1;
    else if (!str_eat_end(&before, "+"))
        return;
    if (before.len > 0 && (is_identifier_byte(before.ptr[before.len - 1]) || str_ends(before, "%")))
        return;
    quantity->sign = sign;
    quantity->from = before.len;
}

bool quantity_find(Str text, size_t from, Quantity *quantity)
{
    for (Str rest = str_from(text, from); rest.len > 0;) {
        if (!is_digit(rest.ptr[0]) && !starts_fraction(rest)) {
            if (!is_letter(rest.ptr[0]))
                rest = str_from(rest, 1);
            else
                str_take_while(&rest, is_identifier_or_dot);
            continue;
        }
        *quantity = (Quantity){.from = text.len - rest.len};
        take_number(&rest, quantity);
        take_smaller_units(&rest, quantity);
        quantity->digits_to = text.len - rest.len;
        quantity->multiplier = multiplier_take(&rest);
        quantity->unit = unit_take(&rest);
        quantity->to = text.len - rest.len;
        bool runs_on = rest.len > 0 && (is_identifier_byte(rest.ptr[0]) || starts_fraction(rest));
        if (quantity->unit.scale > 0 || !runs_on) {
            take_sign(text, quantity);
            return true;
        }
        str_take_while(&rest, is_identifier_or_dot);
    }
    return false;
}
