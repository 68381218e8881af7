/* The conditions that a capture was made under, as its provenance and its name tell them. */
#pragma once

#include "base/buf.h"
#include "model/artifact.h"

/* What sets groups apart, whatever the kind of file. */
typedef enum {
    CONDITION_GROUP,   /* stated, or a word such as "before" in the path */
    CONDITION_SUBJECT, /* which of several tests or services, such as "search" */
    CONDITION_STEP,    /* which step of a series that no other condition tells apart */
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

/* True when `whole` states everything that `part` does. */
bool conditions_within(const Conditions *part, const Conditions *whole);

/* Appends a text that is equal for equal conditions. */
void conditions_add_key(const Conditions *conditions, Buf *key);

/* -1 for a name whose first word is like "before" or "older", 1 for the opposite, and else 0. */
int group_name_rank(Str name);

/* The deepest folder that holds all of `artifacts`. */
Str shared_folder(const Artifacts *artifacts);

/* One for each of `artifacts`, to be given to free(). Group names go in `arena`. `shared` is the
 * length of the folders that all their paths start with, which tell none apart. */
Conditions *conditions_of_all(const Artifacts *artifacts, size_t shared, Arena *arena);

/* What the provenance alone states. */
Conditions stated_conditions(const Artifact *artifact);
