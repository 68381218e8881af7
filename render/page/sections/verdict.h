/* The opening of a comparison: its verdict, the reasons, and what was compared. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* Opens a box in the tone of the verdict, and in it a paragraph with that and its headline. */
Node *open_verdict(Doc *doc, Verdict verdict, Str headline);

/* That, with the key figures, the reasons, and any waivers. */
void describe_verdict(Page *page, const Comparison *comparison);

/* The folder or file that each side came from. */
void describe_sides(Page *page, const Comparison *comparison);

/* On a page, the appendix with the noise and the reasons' codes. */
void describe_judging(Page *page, const Comparison *comparison);
