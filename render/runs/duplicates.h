/* Finds files that hold one measurement twice, so that it counts once. */
#pragma once

#include "model/artifact.h"

typedef struct {
    Artifact *original; /* the file that counts in its place; NULL for a merge of several */
    const char *why;    /* a phrase that the original's path completes; NULL when the file counts */
} Copy;

/* One Copy for each of `artifacts`, to be given to free(). */
Copy *find_copies(const Artifacts *artifacts);

/* The same for load results that were saved in several formats, and for no other copy. */
Copy *find_forms_of_loads(const Artifacts *artifacts);

/* Go's heap and allocs profiles hold the same four counters, so only one of a pair may be pooled.
 * True when another of `artifacts` speaks for `metric` in place of `artifact`. */
bool profile_is_shadowed(const Artifacts *artifacts, const Artifact *artifact, Str metric);
