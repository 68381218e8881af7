/* Inflates one member of a gzip file, with ISA-L, which is twice as fast at it as zlib. */
#pragma once

#include "base/str.h"

typedef struct Gunzip Gunzip;

/* To be given to free(). */
Gunzip *gunzip_new(void);

/* Makes ready for the next member. */
void gunzip_restart(Gunzip *gunzip);

/* Takes what it can from `stored`, writes up to `room` bytes and sets `*got`. Returns NULL, or what
 * is damaged. */
const char *gunzip_read(Gunzip *gunzip, Str *stored, char *into, size_t room, size_t *got);

/* Whether the member has been read to its end, and its checksum was right. */
bool gunzip_has_ended(const Gunzip *gunzip);
