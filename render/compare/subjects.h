/* Pairs the subjects of both sides, for every kind that has them compared, and judges them all
 * together. */
#pragma once

#include "compare/compare.h"

/* Returns whether both sides have a kind whose subjects give the verdict if no load results do. */
bool compare_subjects(Comparison *comparison, Buf *differences);
