#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

void error_vset(Error *err, Where where, const char *format, va_list args)
{
    /* The arguments may point into `err`, when one failure is wrapped in another. */
    Error made = {0};
    vsnprintf(made.cause, sizeof made.cause, format, args);
    if (where.path && where.line)
        snprintf(made.place, sizeof made.place, "%s:%" PRIu64, where.path, where.line);
    else if (where.path && where.has_byte)
        snprintf(made.place, sizeof made.place, "%s: byte %" PRIu64, where.path, where.byte);
    else if (where.path)
        snprintf(made.place, sizeof made.place, "%s", where.path);
    *err = made;
}

void error_set(Error *err, Where where, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error_vset(err, where, format, args);
    va_end(args);
}
