#include "formats/jfr_printed.h"

#include "base/number.h"

#define SECOND_NS INT64_C(1000000000)

typedef struct {
    const char *name;
    int64_t size;
} Unit;

static bool is_in_number(char c)
{
    return is_digit(c) || c == '.' || c == ',';
}

static bool take_decimal(Str *rest, double *number)
{
    char digits[32];
    Str text = str_take_while(rest, is_in_number);
    if (text.len > sizeof digits)
        return false;
    for (size_t i = 0; i < text.len; i++)
        digits[i] = (char)(text.ptr[i] == ',' ? '.' : text.ptr[i]);
    return parse_double((Str){digits, text.len}, number);
}

/* Adds up one or more amounts, each a number and then one of `units`, which ends in a null row. */
static bool parse_amounts(Str text, const Unit *units, int64_t *total)
{
    double sum = 0;
    do {
        double number;
        if (!take_decimal(&text, &number))
            return false;
        str_eat(&text, " ");
        Str name = str_take_while(&text, is_letter);
        str_eat(&text, " ");
        const Unit *unit = units;
        while (unit->name && !str_is(name, unit->name))
            unit++;
        if (!unit->name)
            return false;
        sum += number * (double)unit->size;
    } while (text.len > 0);
    return round_to_i64(sum, total);
}

bool jfr_parse_span(Str text, int64_t *nanoseconds)
{
    static const Unit plain[] = {
        {"ns", 1},
        {"us", 1000},
        {"ms", 1000000},
        {"s", SECOND_NS},
        {"m", 60 * SECOND_NS},
        {"h", 3600 * SECOND_NS},
        {"d", 86400 * SECOND_NS},
        {0},
    };
    static const Unit iso[] = {
        {"S", SECOND_NS}, {"M", 60 * SECOND_NS}, {"H", 3600 * SECOND_NS}, {0}};
    bool is_iso = str_eat(&text, "PT");
    return parse_amounts(text, is_iso ? iso : plain, nanoseconds);
}

bool jfr_parse_size(Str text, int64_t *bytes)
{
    static const Unit units[] = {
        {"byte", 1},
        {"bytes", 1},
        {"kB", 1 << 10},
        {"MB", 1 << 20},
        {"GB", 1 << 30},
        {"TB", INT64_C(1) << 40},
        {"PB", INT64_C(1) << 50},
        {0},
    };
    return parse_amounts(text, units, bytes);
}

/* Takes `before` and then exactly `width` digits. */
static bool take_part(Str *rest, const char *before, size_t width, int64_t *part)
{
    Str after = *rest;
    Str digits = str_eat(&after, before) ? str_take_while(&after, is_digit) : STR("");
    if (digits.len != width)
        return false;
    *rest = after;
    return parse_i64(digits, part);
}

/* Counts from 1970, in years that start in March so that a leap day comes last. */
static bool take_date(Str *rest, const char *before, int64_t *days)
{
    const int64_t days_to_1970 = 719468;
    int64_t year, month, day;
    if (!take_part(rest, before, 4, &year) || !take_part(rest, "-", 2, &month) ||
        !take_part(rest, "-", 2, &day))
        return false;
    year -= month <= 2;
    *days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * ((month + 9) % 12) + 2) / 5 +
            day - 1 - days_to_1970;
    return true;
}

static bool parse_time(Str text, int64_t *nanoseconds)
{
    int64_t days = 0, hour, minute, second = 0, fraction = 0, zone_hour = 0, zone_minute = 0;
    bool is_iso = take_date(&text, "", &days);
    if (!take_part(&text, is_iso ? "T" : "", 2, &hour) || !take_part(&text, ":", 2, &minute))
        return false;
    take_part(&text, ":", 2, &second);
    if (str_eat(&text, ".")) {
        Str digits = str_head(str_take_while(&text, is_digit), 9);
        if (!parse_scaled(digits, 9 - (int)digits.len, &fraction))
            return false;
    }
    bool is_west = str_starts(text, "-");
    if (take_part(&text, is_west ? "-" : "+", 2, &zone_hour))
        take_part(&text, ":", 2, &zone_minute);
    take_date(&text, " (", &days);
    minute += (days * 24 + hour) * 60 + (zone_hour * 60 + zone_minute) * (is_west ? 1 : -1);
    *nanoseconds = minute * 60 + second;
    return checked_multiply(nanoseconds, SECOND_NS) && checked_add(nanoseconds, fraction);
}

void jfr_parse_number(JfrEvent *event, JfrField field, Str text)
{
    int64_t number;
    bool ok = field == JFR_START_TIME ? parse_time(text, &number)
              : field < JFR_END_OF_TIMES
                  ? jfr_parse_span(text, &number)
                  : parse_i64(text, &number) || jfr_parse_size(text, &number);
    if (ok)
        jfr_set_number(event, field, number);
}
