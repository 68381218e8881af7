/* Facts: what a target such as `p95`, or `total` with a function's name, is worth in a group of
 * runs, and the evidence behind it. Every number comes from the code in measure/ and compare/. */
#pragma once

#include "causes/charges.h"
#include "compare/compare.h"
#include "facts/target.h"
#include "measure/hot.h"
#include "trend/trend.h"

/* A rule that a citation of the fact would break. */
typedef struct {
    Code code;  /* a CAPTURE_RULE */
    Str text;   /* the cause and the remedy */
    Str waived; /* the reason in the capture's provenance; else empty */
} Objection;

typedef struct {
    Str what;                   /* "p95 latency", "Total CPU time" */
    Str subject;                /* the function, statement or row; else empty */
    double as[DIMENSION_COUNT]; /* NAN where it cannot be written that way */
    Dimension usual;            /* the way that fills an empty citation */
    Str words;                  /* the value, when it is not a number: a verdict, a stated value */
    bool is_change;             /* from a baseline; its values have signs */
    bool is_unconfirmed;        /* a change that the runs cannot tell from noise */
    bool is_total;              /* an amount that adds up over a run, and so grows with it */
    bool is_self;               /* about the cost of a function's own code */
    bool is_stated;             /* said by the user, not measured */
    bool is_adjusted;           /* a latency that includes autocannon's synthetic samples */
    bool is_rewritten;          /* a change between statements that `diff` does not take for one */
    bool more_is_better;

    Str method;   /* "measured (sampling, 11,820 samples, node@20.11)" */
    Strs details; /* sentences: each run's value, the divisor, the basis */
    Numbers runs; /* its value in each run, as `usual`; empty when it is pooled */
    Artifacts files;
    Caveats caveats;
    VEC(Objection) objections;

    const EvidenceKind *kind;     /* behind a measure of a subject; else NULL */
    Measure measure;              /* that measure */
    const View *view;             /* behind a fact or figure of one side's profiles; or NULL */
    const Comparison *comparison; /* behind a change; or NULL */
    const Trend *trend;           /* behind a fact or figure of a series; or NULL */
    uint32_t function;            /* or NO_ID */
    Location location;            /* of that function */

    Code failure; /* why the target did not resolve; else CODE_NONE */
    Str why;      /* the cause of that, and what is there */
} Fact;

typedef struct Analysis Analysis;

typedef struct {
    const Artifacts *files;
    Trend *trend;
} KnownTrend;

/* Resolves targets, and keeps the analyses that they share. Start with `{.stacks = ...}`. */
typedef struct {
    const Stacks *stacks;
    const Evidence *evidence; /* for the files that were not read; may be NULL */
    const Filter *filter;     /* NULL for citations, which no filter affects */
    VEC(Analysis *) analyses;
    VEC(KnownTrend) trends;
    VEC(Fact *) facts;
    uint8_t *kinds; /* CodeKind by function id; NULL until needed, unless its owner sets it */
    Arena arena;
} Facts;

/* The fact of `group`, or with `before` its change from that baseline; look at `failure` first.
 * A figure resolves to a fact without a value. The result lasts as long as `facts`, and so must the
 * groups. */
const Fact *fact_resolve(Facts *facts, const Group *group, const Group *before,
                         const Target *target);

/* The same for a target of a series, whose files may span many groups. */
const Fact *fact_resolve_trend(Facts *facts, const Artifacts *files, const Target *target);

/* What the files of one kind in `group` measure. */
const Measurements *facts_measurements(Facts *facts, const Group *group, const EvidenceKind *kind);

/* The statements of `group`. */
const QuerySummary *facts_queries(Facts *facts, const Group *group);

/* The profiles of `group`, which must have some, under the facts' filter. An empty `metric` is the
 * filter's, or else the default. NULL on failure. */
const View *facts_view(Facts *facts, const Group *group, Str metric, Error *err);

/* The cost of a view that one of these facts holds, charged to own code. */
const Charges *facts_charges(Facts *facts, const View *view);

void facts_free(Facts *facts);
