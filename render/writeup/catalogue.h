/* The facts that a write-up could cite: every measure in the table of kinds, the profiles' totals,
 * the provenance, and the changes of them all, for the subjects that the text could be naming. */
#pragma once

#include "facts/citation_text.h"
#include "sentence/traits.h"
#include "writeup/audit.h"

/* A folder or a file that could be cited. */
typedef struct {
    Str path; /* relative to the write-up; a folder's ends with a slash */
    Artifacts artifacts;
} Candidate;

typedef VEC(Candidate) Candidates;

typedef struct {
    Reference reference;
    Traits traits;
    /* Of a run or a file inside another path: the name that words must call it by. Else empty. */
    Str inner_name;
    bool is_aside; /* other paths are called before and after, and so are what the text is about */
} Offer;

typedef struct {
    Facts facts;
    const Vocabulary *vocabulary;
    Str source;      /* of the write-up */
    Str title;       /* the line of its first heading; or empty */
    Names mentioned; /* every word of the write-up, in lower case */
    VEC(Grouping *) groupings;
    VEC(Offer) offers;
} Catalogue;

/* `candidates` has each folder before what is in it, and must outlive the catalogue, as must
 * `evidence`, which holds their artifacts. */
void catalogue_build(Catalogue *catalogue, const Audit *audit, const Candidates *candidates,
                     const Evidence *evidence);
void catalogue_free(Catalogue *catalogue);
