/* Values as the jfr command prints them. Each parser takes the whole text or fails. A decimal comma
 * is accepted, because the command follows the user's locale. */
#pragma once

#include "formats/jfr_events.h"

/* "21.8 ms", "1 m 5 s" or "PT1M5.2S", in nanoseconds. */
bool jfr_parse_span(Str text, int64_t *nanoseconds);

/* "16.5 MB", where a kB is 1024 bytes, or "512 bytes". */
bool jfr_parse_size(Str text, int64_t *bytes);

/* Gives `event` a field that is a number, unless the text is none, as "N/A" is. A time is
 * "2026-12-25T04:14:03.012Z", "04:14:03.012 (2026-12-25)" or, with no day, "04:14:03.012". */
void jfr_parse_number(JfrEvent *event, JfrField field, Str text);
