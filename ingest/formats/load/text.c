#include "formats/load/text.h"

#include <math.h>

#include "base/number.h"
#include "base/time_unit.h"

bool load_read_lines(Reading *reading, bool (*read)(void *state, Str line), void *state)
{
    for (Str line; input_line(reading->in, &line);) {
        if (read(state, str_trim(line)))
            continue;
        if (reading->in->at_next_result)
            input_stop_before(reading->in, line);
        return reading->in->at_next_result;
    }
    return true;
}

bool load_stop_at_next_result(Reading *reading)
{
    reading->in->at_next_result = true;
    return false;
}

static TimeUnit find_time_unit(Str name)
{
    /* PowerShell garbles the micro sign. */
    bool is_micro = str_ends(name, "s") && load_is_symbol(str_head(name, name.len - 1));
    return time_unit_named(is_micro ? STR("us") : name);
}

/* Shifts the point in the decimal, so that 0.0348 s is the double nearest to 34.8 ms. */
static bool take_time_part(Str *text, double *ms)
{
    Decimal number;
    if (!parse_decimal(str_take_while(text, is_digit_or_dot), 9, &number))
        return false;
    TimeUnit unit = find_time_unit(str_trim(str_take_until(text, DIGITS ".")));
    if (unit.factor == 0)
        return false;
    int shift = unit.places - 6 - number.places;
    double value = (double)number.digits * unit.factor;
    *ms += shift < 0 ? value / (double)power_of_ten(-shift) : value * (double)power_of_ten(shift);
    return true;
}

bool load_parse_time(Str text, double *ms)
{
    text = str_trim(text);
    Str word = str_head(str_from(text, str_starts(text, "-") || str_starts(text, "+")), 3);
    if (str_is_caseless(word, "nan") || str_is_caseless(word, "inf")) {
        *ms = NAN;
        return true;
    }
    double sum = 0;
    do {
        if (!take_time_part(&text, &sum))
            return false;
    } while (text.len > 0);
    *ms = sum;
    return true;
}

bool load_parse_size(Str text, double kilo, double *bytes)
{
    text = str_trim(text);
    double value;
    if (!parse_double(str_take_while(&text, is_digit_or_dot), &value))
        return false;
    Str unit = str_trim(text);
    if (str_eat_end(&unit, "iB"))
        kilo = 1024;
    else if (!str_eat_end(&unit, "B") && !str_eat_end(&unit, "bytes"))
        return false;
    size_t power = unit.len == 1 ? str_find_char(STR(" kmgtp"), to_lower(unit.ptr[0])) : 0;
    if (unit.len > 1 || power == STR_NOWHERE)
        return false;
    *bytes = round(value * pow(kilo, (double)power));
    return true;
}

bool load_parse_count(Str text, double *count)
{
    return str_all(text, is_digit) && parse_double(text, count);
}

bool load_is_symbol(Str word)
{
    return str_all(word, is_beyond_ascii);
}

bool load_fail_expected(Reading *reading, const char *wanted, Str found)
{
    return fail_line(reading, "expected %s, found \"%.*s\"%s", wanted, STR_BRIEF(str_trim(found)),
                     reading->in->line_is_open ? "; the file may be cut off" : "");
}
