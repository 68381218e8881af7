/* The verdict when there are no load results: from profiles, or else from statements. */
#pragma once

#include "compare/compare.h"

/* Each gives the verdict, with its reasons and advice. */
Verdict verdict_from_profiles(Comparison *comparison, const Stacks *stacks);
Verdict verdict_from_statements(Comparison *comparison);
