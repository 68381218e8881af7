/* Separated values, as RFC 4180 and spreadsheets write them. */
#pragma once

#include "base/buf.h"

typedef enum {
    CSV_MORE,     /* another field of the same record follows */
    CSV_LAST,     /* the record is complete */
    CSV_UNCLOSED, /* the text ended within quotes */
} CsvEnd;

/* Takes one field and what ends it from `rest`, and puts it in `field` without its quoting. */
CsvEnd csv_take_field(Str *rest, char separator, Buf *field);

/* The decimal mark that a number proves: ',' for "605,2" and "1.204,5". Gives 0 for "1,204", which
 * can be read both ways, for a number with no mark, and for other text. */
char csv_decimal_mark(Str number);

/* Parses a number with the decimal mark `mark`, whose thousands may be grouped by the other mark,
 * a space or an apostrophe. */
bool csv_number(Str number, char mark, double *out);
