/* The story that a group's captures tell: a headline, and a few findings ranked by what mending
 * each could save. `summary`, a report's first screen and `draft` all tell this one. */
#pragma once

#include "causes/roles.h"
#include "doc/say.h"
#include "facts/budget.h"

#define MOST_FINDINGS 5
/* A smaller share is too little to repay any work. */
#define SMALL_SHARE 0.05

typedef struct Story Story;
typedef struct Finding Finding;

/* Says a finding in whole sentences, each followed by a space. A headline gets only the first. */
typedef void SayFinding(Doc *doc, const Story *story, const Finding *finding, bool is_headline);

struct Finding {
    const char *code;       /* docs/findings.md lists them */
    const char *title;      /* "Lock contention" */
    const char *experiment; /* what would confirm it, or remedy the capture; may be NULL */
    SayFinding *say;
    /* What mending it could save, as a rough fraction of the time. It only ranks, and is never
     * shown. */
    double saving;
    bool stands_for_kind; /* the best of one kind of evidence, which is listed before any second */
    bool is_remedy;       /* it blames no code, and `experiment` is what to do next */

    const Charges *charges; /* of the profile that it is about, or NULL */
    uint32_t function;      /* or NO_ID */
    Location location;      /* its hot line; line 0 when the profile has none */
    Spending spending;      /* of that function */
    uint32_t lesser_causes; /* a bit for each other cause that lies mostly in that function */
    double share;           /* of the metric, or of what else it is about; may be NAN */
    Str metric;
    const void *subject;     /* for `say`: a statement, a plan, an endpoint */
    const Finding *also;     /* the same function's allocations, told with it; or NULL */
    const Finding *rival;    /* a function with nearly as much, named in the headline; or NULL */
    const BuiltIn *built_in; /* what its hot line calls that leaves no frame; or NULL */
};

struct Story {
    Facts *facts; /* under the command's filter */
    const Group *group;
    const Charges *profiles[ROLE_COUNT]; /* NULL where no profile has the role */
    Budget budget;
    Ids phases;            /* of a flat profile of work */
    VEC(Finding) findings; /* at most MOST_FINDINGS */
};

/* The story lasts no longer than `facts`. */
void story_build(Story *story, Facts *facts, const Group *group);
void story_free(Story *story);

/* Each of these writes into a Doc that is about the story's group. */

/* Continues the open paragraph with the leading finding and the symptom. */
void say_headline(Doc *doc, const Story *story);

/* Continues it with one finding, and with its experiment. */
void say_finding(Doc *doc, const Story *story, const Finding *finding);
void say_experiment(Doc *doc, const Finding *finding);

/* The numbered findings, and what was taken for own code. */
void describe_findings(Doc *doc, const Story *story);

/* The latency budget, as a picture or a table; nothing without one. */
void describe_budget(Doc *doc, const Story *story);
