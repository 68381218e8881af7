/* What the files that look for findings share. Private to this folder. */
#pragma once

#include "findings/story.h"

/* A profile is flat when no function and no cause holds this much. */
#define FLAT_SHARE 0.2

#define OUTSIDE_OWN_CODE "outside-own-code"

/* Each adds its candidates to the story's findings. */
void find_in_work(Story *story);
void find_in_resources(Story *story);
void find_in_database(Story *story);
void find_in_subjects(Story *story);

/* Adds the reason why the profile of work can blame no function, and is true if there is one. */
bool find_no_story(Story *story, const Charges *charges, double largest_own);

/* Adds that a profile holds nothing but the cost of taking it, and is true if so. */
bool find_only_profiler(Story *story, const Charges *charges);

/* Adds that the profile of work is flat or outside own code, if so. `largest` is the largest share
 * that a finding has. */
void find_no_culprit(Story *story, bool has_owners, double largest);

/* The named function with the most self cost, if asked only where no own code is above; or NO_ID.
 */
uint32_t hottest_named(const Charges *charges, bool outside_only);

/* Adds a candidate that names no function, and returns it; valid until the next is added. */
Finding *add_finding(Story *story, const char *code, const char *title, SayFinding *say);

/* The same, about a profile. With a `function`, it has that one's own share and spending. */
Finding *add_profile_finding(Story *story, const Charges *charges, uint32_t function,
                             SayFinding *say);

/* Gives a finding the code, title and experiment of a cause. */
void take_cause(Finding *finding, CauseId cause);

/* The fraction of the time at stake that all of a profile stands for. */
double profile_stake(const Story *story, MetricRole role);

/* What a finding's sentences are made of. */
typedef struct {
    Doc *doc;
    const View *view;
    Topic topic;         /* the function, at its hot line */
    const char *metric;  /* "&metric=NAME" where a target needs it; else empty */
    const char *cost;    /* the target of its own cost, with that option */
    const char *measure; /* "CPU time" */
} Telling;

Telling telling_of(Doc *doc, const Story *story, const Finding *finding);

/* Says a function's name, with its package where the name alone says little. */
void say_callee(Doc *doc, const Charges *charges, uint32_t function);

/* Says ", nearly all in `callee`", or what else the finding's function spends its cost on. */
void say_spending(Doc *doc, const Finding *finding);

/* Says the function of a Telling, its place unless this is a headline, and for one without a name
 * its caller. */
void say_owner(const Telling *telling, const Finding *finding, bool is_headline);

/* Says which system call or fault leads, if most of the profile is in the kernel. */
void say_kernel(const Telling *telling, const Charges *charges);

/* The few own functions that divide the profile between them without overlap, costliest first. */
void find_phases(const Charges *charges, Ids *phases);

/* The sentences on the load test. */
void say_latency(Doc *doc, const Story *story);
void say_failures(Doc *doc, const Story *story);

/* Whether a finding already says those. */
bool tells_latency(const Finding *finding);
bool tells_failures(const Finding *finding);
