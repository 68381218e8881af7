/* A write-up with its measured parts filled in and cited. docs/drafts.md lists a template's slots.
 */
#pragma once

#include "emit/out.h"
#include "facts/citation_text.h"

typedef VEC(CitedPath) CitedPaths;

typedef struct {
    const Evidence *evidence;
    CitedPaths paths[SIDE_COUNT]; /* the after side is never empty; the before side may be */
    /* By place in the evidence: each load result on its own, where it has a group. */
    CitedPath *files;
    const Filter *filter; /* chooses what is listed; only a metric, a thread and idle are cited */
    Str provenance;       /* the text of an `evidence` block; may be empty */
    Str template;
    const char *template_name; /* for errors */
} Draft;

/* Appends the Markdown. Fails on a slot that it does not know. */
bool draft_write(const Draft *draft, Buf *markdown, Error *err);
