#include "decode/csv.h"

#include "base/number.h"

static bool take_quoted(Str *rest, Buf *field)
{
    for (;;) {
        size_t quote = str_find_char(*rest, '"');
        buf_add(field, str_head(*rest, quote));
        *rest = str_from(*rest, quote);
        if (!str_eat(rest, "\""))
            return false;
        if (!str_eat(rest, "\""))
            return true;
        buf_add_char(field, '"');
    }
}

CsvEnd csv_take_field(Str *rest, char separator, Buf *field)
{
    field->len = 0;
    if (str_eat(rest, "\"") && !take_quoted(rest, field))
        return CSV_UNCLOSED;
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != separator && rest->ptr[end] != '\n')
        end++;
    buf_add(field, str_head(*rest, end));
    bool more = end < rest->len && rest->ptr[end] == separator;
    *rest = str_from(*rest, end + 1);
    return more ? CSV_MORE : CSV_LAST;
}

static bool eat_group_mark(Str *rest, char decimal_mark)
{
    return str_eat(rest, decimal_mark == '.' ? "," : ".") || str_eat(rest, " ") ||
           str_eat(rest, "'") || str_eat(rest, "\u2019") || str_eat(rest, "\u00A0") ||
           str_eat(rest, "\u202F");
}

bool csv_number(Str number, char mark, double *out)
{
    char plain[64];
    Str rest = str_trim(number);
    if (rest.len > sizeof plain)
        return false;
    Str digits = str_take_while(&rest, is_digit);
    bool may_group = digits.len >= 1 && digits.len <= 3 && digits.ptr[0] != '0';
    size_t len = 0;
    for (;;) {
        for (size_t i = 0; i < digits.len; i++)
            plain[len++] = digits.ptr[i];
        if (!may_group || !eat_group_mark(&rest, mark))
            break;
        digits = str_take_while(&rest, is_digit);
        if (digits.len != 3)
            return false;
    }
    for (size_t i = 0; i < rest.len; i++) {
        char c = rest.ptr[i];
        if (c == '.' && mark != '.')
            return false;
        plain[len++] = (char)(c == mark ? '.' : c);
    }
    return parse_double((Str){plain, len}, out);
}

char csv_decimal_mark(Str number)
{
    double value;
    bool with_point = csv_number(number, '.', &value), with_comma = csv_number(number, ',', &value);
    if (with_point == with_comma)
        return 0;
    return with_point ? '.' : ',';
}
