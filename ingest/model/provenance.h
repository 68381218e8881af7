/* How a capture was made: keys such as `command`, `tool` and `cache`, each with its origin. */
#pragma once

#include "base/mem.h"
#include "base/str.h"

typedef enum {
    ORIGIN_FILE,     /* a field of the capture */
    ORIGIN_INFERRED, /* worked out from the capture or its command */
    ORIGIN_STATED,   /* said by the user */
} Origin;

typedef struct {
    Str key, value;
    Origin origin;
    Str source; /* where it was stated: "before/evidence.ini:3", "--set"; else empty */
} Detail;

/* At most one Detail for each key. */
typedef VEC(Detail) Provenance;

static inline Detail *provenance_find(const Provenance *provenance, Str key)
{
    vec_each (detail, provenance)
        if (str_equal(detail->key, key))
            return detail;
    return NULL;
}

/* The value of `key`; empty when it is not known. */
static inline Str provenance_get(const Provenance *provenance, const char *key)
{
    const Detail *detail = provenance_find(provenance, str_of(key));
    return detail ? detail->value : STR("");
}
