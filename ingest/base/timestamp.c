#include "base/timestamp.h"

#include "base/number.h"

/* Removes exactly `digits` digits, which must make a number from `least` to `most`. */
static bool take_field(Str *text, size_t digits, uint64_t least, uint64_t most, int64_t *field)
{
    uint64_t value;
    if (text->len < digits || !parse_u64(str_head(*text, digits), &value) || value < least ||
        value > most)
        return false;
    *text = str_from(*text, digits);
    *field = (int64_t)value;
    return true;
}

/* Counts in years that start in March, so that a leap day comes last. */
static bool take_date(Str *text, int64_t *days)
{
    const int64_t days_before_1970 = 719469;
    int64_t year, month, day;
    if (!take_field(text, 4, 1, 9999, &year) || !str_eat(text, "-") ||
        !take_field(text, 2, 1, 12, &month) || !str_eat(text, "-") ||
        !take_field(text, 2, 1, 31, &day))
        return false;
    year -= month <= 2;
    int64_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day;
    *days = year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - days_before_1970;
    return true;
}

static bool take_hours_and_minutes(Str *text, int64_t *seconds)
{
    int64_t hours, minutes;
    if (!take_field(text, 2, 0, 23, &hours))
        return false;
    str_eat(text, ":");
    if (!take_field(text, 2, 0, 59, &minutes))
        return false;
    *seconds = hours * 3600 + minutes * 60;
    return true;
}

static bool parse_zone(Str text, int64_t *offset)
{
    *offset = 0;
    if (text.len == 0 || str_is(text, "Z"))
        return true;
    bool behind = str_eat(&text, "-");
    if ((!behind && !str_eat(&text, "+")) || !take_hours_and_minutes(&text, offset))
        return false;
    *offset = behind ? -*offset : *offset;
    return text.len == 0;
}

bool parse_timestamp(Str text, Timestamp *out)
{
    int64_t days, clock, seconds, offset;
    if (!take_date(&text, &days) || !(str_eat(&text, "T") || str_eat(&text, " ")) ||
        !take_hours_and_minutes(&text, &clock) || !str_eat(&text, ":") ||
        !take_field(&text, 2, 0, 60, &seconds))
        return false;
    Str fraction = str_eat(&text, ".") ? str_head(str_take_while(&text, is_digit), 9) : STR("0");
    uint64_t digits;
    if (!parse_u64(fraction, &digits) || !parse_zone(text, &offset))
        return false;
    out->seconds = days * 86400 + clock + seconds - offset;
    out->nanoseconds = (int32_t)((int64_t)digits * power_of_ten(9 - (int)fraction.len));
    return true;
}
