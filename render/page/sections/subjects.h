/* The parts of a page that show subjects, such as benchmarks, with no code for any one kind. */
#pragma once

#include "compare/compare.h"
#include "page/page.h"

/* A section for each kind that gives a verdict of its own: every subject's medians, with a plot of
 * its values. */
void subject_sections(Page *page, const Group *group, const View *view);

/* A section for each kind whose subjects were compared; subjects_diff.c has it. */
void subject_diff_sections(Page *page, const Comparison *comparison);

/* "Benchmark" and `ending`, for the subject "benchmark". */
const char *subject_heading(Doc *doc, const EvidenceKind *kind, const char *ending);

Node *open_subject_section(Doc *doc, const EvidenceKind *kind, const Group *group);

/* Adds a cell with a median of one side, as a fact wherever a citation can reach it. `baseline`
 * chooses the before side. */
void add_median_cell(Doc *doc, Asked asked, double median, bool baseline);
