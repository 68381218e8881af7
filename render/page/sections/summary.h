/* The top of a report. `view` is the group's view under the page's filter, or NULL when
 * the group has no profile. */
#pragma once

#include "findings/story.h"
#include "page/page.h"

/* The answer in a sentence or three, the key figures, the budget and the findings. */
void describe_summary(Page *page, const Group *group, const View *view);

/* The same in two parts, for a page that has a flamegraph between them. */
void describe_answer(Doc *doc, const Story *story);
void findings_section(Page *page, const Story *story, const View *view);

/* The first few findings under `label`, in a sentence each. */
void describe_leading_findings(Doc *doc, const Group *group, const char *label);
