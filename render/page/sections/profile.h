/* The parts of a page that show profiles. Each draws a View of `group`. */
#pragma once

#include "page/page.h"

/* The least share of a static graph that a frame is drawn for: about three pixels. */
#define NARROWEST_ON_PAGE 0.003

/* The flamegraph with its legend, method and the line on how to read it; in text, a short call
 * tree. `filtered` says whether the view was built with the page's filter. */
void describe_flame(Page *page, const Group *group, const View *view, bool filtered);

/* The flamegraph and the hot functions of `view`, and then of each profile of another kind. */
void profile_sections(Page *page, const Group *group, const View *view);

/* How many frames a page's static graph of `view` should hold at the most. */
size_t flame_box_budget(const View *view);

/* Adds to the caption of the page's first graph what its terms mean. */
void explain_graph_terms(Page *page, Out *caption);
