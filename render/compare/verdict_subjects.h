/* The verdict that rests on subjects, such as benchmarks: that of the one which fares worst. */
#pragma once

#include "compare/reasons.h"

/* Gives the verdict, with its reasons and advice, where there are no load results. */
Verdict verdict_from_subjects(Comparison *comparison);

/* Beside load results, subjects have only these rules of the gate. */
Breach find_slower_subject(Comparison *comparison);
Breach find_missing_subject(Comparison *comparison);

/* Adds to the sensitivity the largest loss that a subject's noise could hide, if that is large. */
void describe_noisy_subject(Comparison *comparison);
