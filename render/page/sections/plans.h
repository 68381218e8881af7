/* Query plans: each as a flamegraph and a table of nodes. */
#pragma once

#include "measure/plans.h"
#include "page/page.h"

void describe_plans(Page *page, const Group *group);
void plans_section(Page *page, const Group *group, const View *view);

/* What plans_diff.c uses too. */

const PlanSummaries *plans_of(Doc *doc, const Group *group);

/* The plan's statement or file as a heading, where that says anything. */
void describe_plan_name(Doc *doc, const PlanSummaries *plans, const PlanSummary *plan);

/* The flamegraph, in HTML. `label` starts its caption. */
void describe_plan_flame(Doc *doc, const Plan *plan, const char *label);

/* A cell with a node's name, indented by its depth. */
void add_node_cell(Doc *doc, const Plan *plan, size_t node);
