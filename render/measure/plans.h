/* The query plans of a group, and what is wrong with their nodes.
 *
 * Plans are repeats of one another when they are of one statement: when their statements have one
 * shape, when their nodes and conditions agree, or when their files have one name. */
#pragma once

#include "measure/kinds.h"

typedef struct {
    Artifact *artifact;
    const Plan *plan;
    uint32_t shape; /* equal for plans with the same nodes */
} PlanRun;

typedef struct {
    Str name; /* its statement, or else its file's name */
    Str key;  /* what it is known by in another group */
    VEC(PlanRun) runs;
    /* The plan of the run with the median time. Each figure is the median of the runs that have
     * the same nodes. */
    Plan typical;
    uint32_t shape;
    size_t unlike; /* runs that had other nodes */
} PlanSummary;

typedef VEC(PlanSummary) PlanSummaries;

/* The slowest comes first. Texts go in `arena`. */
PlanSummaries plans_summarise(const Group *group, Arena *arena);
void plan_summaries_free(PlanSummaries *plans);

/* What a node's time is a share of: the execution time, or the sum of own times if that is more. */
double plan_whole_ms(const Plan *plan);

/* The node with the most time of its own, or SIZE_MAX when the plan is not timed. */
size_t plan_slowest_node(const Plan *plan);

typedef enum {
    FLAG_DISCARDS = 1 << 0,    /* its filters drop most of the rows that it reads */
    FLAG_MISESTIMATE = 1 << 1, /* the planner's count of its rows is off a hundredfold */
    FLAG_SPILLS = 1 << 2,
} PlanFlag;

/* Each node's flags, to be given to free(). */
uint8_t *plan_flags(const Plan *plan);

/* The share of the rows that it read which a node's filters dropped. */
double node_discarded_share(const PlanNode *node);

/* As kinds of evidence. A Measurements of either holds PlanSummaries as its `own`. */
extern const EvidenceKind plan_kind, plan_node_kind;

/* What &id= calls a node. The text goes in `arena`. */
Str plan_node_id(const PlanSummaries *plans, const PlanSummary *plan, size_t node, Arena *arena);
