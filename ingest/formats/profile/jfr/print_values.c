#include "formats/profile/jfr/print_values.h"

#include <stdio.h>

#include "base/number.h"
#include "base/time_unit.h"
#include "base/timestamp.h"
#include "base/words.h"
#include "decode/csv.h"

/* Adds up one or more amounts, each a number and then a unit whose size is not 0. */
static bool parse_amounts(Str text, int64_t (*size_of)(Str unit), int64_t *total)
{
    double sum = 0;
    do {
        double number;
        Str digits = str_take_among(&text, DIGITS ".,");
        if (!csv_number(digits, str_has(digits, ",") ? ',' : '.', &number))
            return false;
        str_eat(&text, " ");
        Str name = str_take_while(&text, is_letter);
        str_eat(&text, " ");
        int64_t size = size_of(name);
        if (size == 0)
            return false;
        sum += number * (double)size;
    } while (text.len > 0);
    return round_to_i64(sum, total);
}

static int64_t iso_unit_ns(Str unit)
{
    return unit.len == 1 ? time_unit_ns((Str){&(char){to_lower(unit.ptr[0])}, 1}) : 0;
}

/* "21.8 ms", "1 m 5 s" or "PT1M5.2S". */
static bool parse_span(Str text, int64_t *nanoseconds)
{
    bool is_iso = str_eat(&text, "PT");
    return parse_amounts(text, is_iso ? iso_unit_ns : time_unit_ns, nanoseconds);
}

static int64_t unit_bytes(Str unit)
{
    static const char *const names[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(unit, names[i]))
            return INT64_C(1) << 10 * i;
    return str_is(unit, "byte");
}

/* "16.5 MB", where a kB is 1024 bytes, or "512 bytes". */
static bool parse_size(Str text, int64_t *bytes)
{
    return parse_amounts(text, unit_bytes, bytes);
}

/* Java leaves out seconds that are zero, and the text form puts any date last. */
static bool parse_time(Str text, int64_t *nanoseconds)
{
    Str date = STR("1970-01-01");
    if (str_eat_end(&text, ")")) {
        date = str_take_last_word(&text);
        str_eat(&date, "(");
    } else if (str_has(text, "T")) {
        date = str_take(&text, 'T');
    }
    Str minute = str_head(str_trim(text), 5);
    Str rest = str_from(str_trim(text), minute.len);
    char whole[256];
    snprintf(whole, sizeof whole, "%.*sT%.*s%s%.*s", STR_BRIEF(date), STR_BRIEF(minute),
             str_starts(rest, ":") ? "" : ":00", STR_BRIEF(rest));
    Timestamp time;
    if (!parse_timestamp(str_of(whole), &time))
        return false;
    *nanoseconds = time.seconds;
    return checked_multiply(nanoseconds, 1000000000) && checked_add(nanoseconds, time.nanoseconds);
}

void jfr_parse_number(JfrEvent *event, JfrField field, Str text)
{
    int64_t number;
    bool ok = jfr_is_moment(field)       ? parse_time(text, &number)
              : field < JFR_END_OF_TIMES ? parse_span(text, &number)
                                         : parse_i64(text, &number) || parse_size(text, &number);
    if (ok)
        jfr_set_number(event, field, number);
}

const char *jfr_parse_cell(Str text, bool decimal_comma, double *number)
{
    int64_t amount;
    if (parse_span(text, &amount)) {
        *number = (double)amount / 1e6;
        return UNIT_MILLISECONDS;
    }
    if (parse_size(text, &amount)) {
        *number = (double)amount;
        return UNIT_BYTES;
    }
    const char *unit = str_eat_end(&text, "%") ? UNIT_PERCENT : UNIT_COUNT;
    return csv_number(text, decimal_comma ? ',' : '.', number) ? unit : NULL;
}

/* Percentages, sizes and times are never grouped, so a comma in one is the decimal sign. */
bool jfr_has_decimal_comma(Str text)
{
    for (size_t at; (at = str_find_char(text, ',')) != STR_NOWHERE;) {
        bool follows_digit = at > 0 && is_digit(text.ptr[at - 1]);
        text = str_from(text, at + 1);
        size_t places = str_take_while(&text, is_digit).len;
        if (follows_digit && places > 0 && places < 3 && words_start("%| ms| MB| kB| s", text))
            return true;
    }
    return false;
}
