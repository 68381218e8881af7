/* The first half of grouping: which files were captured together. */
#pragma once

#include "analysis/runs.h"

/* What sets groups apart, whatever the kind of file. */
typedef enum {
    CONDITION_GROUP, /* stated, or a word such as "before" in the path */
    CONDITION_COMMIT,
    CONDITION_BUILD,
    CONDITION_CACHE,
    CONDITION_DATASET,
    CONDITION_ENVIRONMENT,
    CONDITION_COUNT,
} Condition;

/* Empty where nothing is stated. */
typedef struct {
    Str of[CONDITION_COUNT];
} Conditions;

/* The provenance key. */
const char *condition_key(Condition condition);

/* False when both state a condition, differently. */
bool conditions_agree(const Conditions *a, const Conditions *b);

/* Orders "before" ahead of "after", and the like; 0 for any other name. */
int group_name_rank(Str name);

typedef struct {
    Run run;
    Conditions conditions;
} PairedRun;

typedef VEC(PairedRun) PairedRuns;

/* Puts each of `artifacts`, among which are no copies, in one run. The caller frees each run's
 * list of artifacts; names go in `arena`. */
void pair_into_runs(const Artifacts *artifacts, PairedRuns *runs, Arena *arena);
