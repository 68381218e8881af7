/* Values as the jfr command prints them. A decimal comma is accepted, because the command follows
 * the user's locale. */
#pragma once

#include "formats/profile/jfr/events.h"

/* Gives `event` a field that is a number, unless the text is none, as "N/A" is. A time is
 * "2026-12-25T04:14:03.012Z", "04:14:03.012 (2026-12-25)" or, with no day, "04:14:03.012". */
void jfr_parse_number(JfrEvent *event, JfrField field, Str text);

/* Reads a cell of `jfr view` as a table holds it. Gives its unit, or NULL if it is text. */
const char *jfr_parse_cell(Str text, bool decimal_comma, double *number);

/* Whether a view was printed where "1.601" is a whole number. */
bool jfr_has_decimal_comma(Str text);
