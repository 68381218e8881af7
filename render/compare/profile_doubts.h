/* Ways in which two sets of profiles can mislead although every figure in them is right. */
#pragma once

#include "compare/reasons.h"

/* One side is a sliver of the other, and nothing known explains it. */
Breach doubt_of_size(Comparison *comparison);

/* The sides share little of their cost, or one has lost its names. */
Breach doubt_of_likeness(Comparison *comparison, const Stacks *stacks);

/* Nothing tells how much work the runs did. This one comes without advice. */
Breach doubt_of_basis(Comparison *comparison);

/* The runs are windows of one length on a program that may be always busy, so their totals would
 * not show code that got slower everywhere. */
Breach doubt_of_windows(Comparison *comparison);

/* A function whose total cost grew with nothing to make up for it, or NO_ID. A rise that is spread
 * over many callees shows in none of them, and the majority's scale absorbs it. */
uint32_t caller_that_grew(const Comparison *comparison);
