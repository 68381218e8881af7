/* The usual causes of cost, and the frames by which each runtime shows them. */
#pragma once

#include "model/profile.h"

typedef enum {
    CAUSE_NONE,
    CAUSE_GC,
    CAUSE_PASSWORD,
    CAUSE_START_UP,
    CAUSE_PATTERN,
    CAUSE_TEMPLATE,
    CAUSE_LOGGING,
    CAUSE_SERIALISATION,
    CAUSE_ROW_BY_ROW,
    CAUSE_COPYING,
    CAUSE_SORTING,
    CAUSE_EXCEPTIONS,
    CAUSE_BLOCKED_LOOP,
    CAUSE_DATABASE,
    CAUSE_COMPRESSION,
    CAUSE_MATCHING,
    CAUSE_LOCK,
    CAUSE_LOCKING,
    CAUSE_STRINGS,
    CAUSE_REFLECTION,
    CAUSE_SEARCHING,
    CAUSE_WAITING,
    CAUSE_ALLOCATING,
    CAUSE_COUNT,
} CauseId;

typedef enum { RANK_INCIDENTAL, RANK_USUAL, RANK_DECISIVE } CauseRank;

typedef struct {
    const char *code;       /* in JSON, and after &in= */
    const char *title;      /* "Serialisation" */
    const char *activity;   /* completes "... goes to" */
    const char *experiment; /* what would confirm it */
    CauseRank rank;
} Cause;

extern const Cause causes[CAUSE_COUNT];

/* Which cause a stack has when its frames show several: whether `inner` takes the place of `outer`,
 * which calls it. As a rule the outer one holds, unless the inner one ranks higher. */
bool cause_prevails(CauseId inner, CauseId outer);

/* The cause that a function shows, which is not own code, in a profile of `metric`. */
CauseId cause_of_function(const Stacks *stacks, uint32_t function, const MetricInfo *metric);

/* The built-in that a line of JavaScript calls, among those that V8 gives no frame; or NULL. */
typedef struct {
    const char *call;
    CauseId cause;
} BuiltIn;
const BuiltIn *built_in_on_line(Str line);

/* CAUSE_NONE for an unknown code. */
CauseId cause_named(Str code);

/* What a frame says about the calls below it. */
typedef enum {
    ON_EVENT_LOOP = 1,
    IN_REQUEST = 2,
    PARKED = 4,          /* the thread waits for work, or for other threads to finish theirs */
    UNDER_RUST_MAIN = 8, /* the runtime has called `main`, so a whole stack holds own code */
    IN_PROFILER = 16 /* the cost of taking a profile, which the program does not otherwise have */
} CallContext;
unsigned context_of_function(const Stacks *stacks, uint32_t function);

/* Whether the function only marks where the profiler interrupted its caller. */
bool is_interruption(Str name);
