/* The fuzz targets that make a report of their input. Lengths and checksums are worked out last, so
 * that a changed input still gets past them. */
#pragma once

#include "base/str.h"

/* Makes /saved.html of packed sections. The sections of attached files may follow the report's own.
 * False if they do not unpack. */
bool put_report(Str sections);

/* Extracts /saved.html, checks what was written where, and removes it. False if it is refused. */
bool fuzz_extract(void);
