/* The rules that stand between two sides and a pass. A rule is a function that finds a Breach, and
 * a row in gate.c, whose order is that of the table in docs/comparing.md. */
#pragma once

#include "compare/compare.h"

/* Gives the verdict of sides that both have load results, with its reasons and advice. */
Verdict gate_judge_load(Comparison *comparison);

/* Takes a verdict from other evidence, and holds it to the rule `unread-evidence`. */
Verdict gate_judge_others(Comparison *comparison, Verdict verdict);
