/* The one table of formats. It drives detection, --format and the help text. */
#pragma once

#include "formats/reader.h"

/* Among readers that are equally sure, the earlier wins. */
extern const Reader *const readers[];
extern const size_t reader_count;

/* The reader called `name`, or with a dialect of that name; else NULL. */
const Reader *reader_named(Str name);
