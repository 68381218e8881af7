/* Moments as RFC 3339 writes them. */
#pragma once

#include "base/str.h"

typedef struct {
    int64_t seconds; /* since the start of 1970 in UTC */
    int32_t nanoseconds;
} Timestamp;

/* "2026-12-25T04:09:33.87Z" or "2026-12-25 05:09:33+01:00"; without a zone, UTC. Takes the whole
 * text or fails, and leaves `*out` alone when it fails. */
bool parse_timestamp(Str text, Timestamp *out);

static inline double seconds_between(Timestamp from, Timestamp to)
{
    return (double)(to.seconds - from.seconds) + (to.nanoseconds - from.nanoseconds) / 1e9;
}
