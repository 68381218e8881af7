/* Everything that one command has read. */
#pragma once

#include "base/error.h"
#include "model/artifact.h"

/* The three kinds of evidence that a whole investigation has. */
typedef enum { LANE_NONE, LANE_LOAD, LANE_PROFILE, LANE_DATABASE } Lane;

/* A file in an input folder that was not read. */
typedef struct {
    Str path;
    Str reason; /* what it is, and the remedy if there is one */
    Lane lane;  /* the lane that it would have served */
} Ignored;

/* How much of one kind of secret was removed. */
typedef struct {
    Str what;
    uint64_t count;
} Redacted;

typedef struct {
    Stacks stacks;
    Artifacts artifacts; /* owned; in the order of the inputs, and by path within a folder */
    VEC(Ignored) ignored;
    Names ignored_paths; /* so that each is listed once */
    VEC(Redacted) redacted;
    bool is_redacted;  /* false under --no-redact */
    VEC(Str) warnings; /* whole lines for standard error */
    Arena arena;       /* the texts above, and any that analyses make */
} Evidence;

void evidence_init(Evidence *evidence);
void evidence_free(Evidence *evidence);

/* Takes over `artifacts` and `stacks`, the tables that their samples point into, and leaves
 * `stacks` empty. Fails when the shared tables pass a limit. */
bool evidence_adopt(Evidence *evidence, Artifact *const *artifacts, size_t count, Stacks *stacks,
                    Error *err);

void evidence_ignore(Evidence *evidence, Ignored ignored);
void evidence_count_redacted(Evidence *evidence, Redacted redacted);
void evidence_warn(Evidence *evidence, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Fails, naming the limit, when `stacks` has outgrown one. */
bool stacks_within_limits(const Stacks *stacks, Where where, Error *err);
