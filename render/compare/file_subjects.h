/* Sides whose files are of several subjects, such as list.json and search.json. Each subject is
 * compared on its own, under every rule, and the one that fares worst gives the verdict. */
#pragma once

#include "compare/compare.h"

/* Where the sides hold several subjects, moves `groups` to the first that both have. Only its
 * functions and statements are shown, so one that has any comes before those that do not. If there
 * is none, appends a sentence to `differences`. */
void choose_first_subject(Comparison *comparison, Buf *differences);

/* A subject of the before side that the after side lacks, or NULL. */
const Group *find_lost_subject(const Comparison *comparison);

/* Compares the rest of those subjects, and gives the comparison the verdict of the worst. Fails if
 * the options do not suit one with load results, which must not be left out of the verdict. */
bool compare_other_subjects(Comparison *comparison, const Stacks *stacks, Error *err);
