/* Whether a load result's latencies may be quoted. */
#pragma once

#include "base/buf.h"
#include "runs/runs.h"

/* Two rates are the same within this fraction. */
#define RATE_TOLERANCE 0.05

/* A percentile means little with fewer requests than this beyond it. */
#define REQUESTS_BEYOND 5

/* The requests that a run needs for so many to lie beyond the percentile. */
double requests_needed(double percent);

/* The share of its planned load that the run never started. k6 counts it; for other tools it is the
 * gap to the target rate, and NAN without one. */
double load_shortfall(const LoadRun *run);

#define MOST_SHORTFALL 0.05

/* A shortfall of more than that. */
bool load_missed_rate(const LoadRun *run);

/* Whether k6 kept its schedule although its own rate is over 5% below the target. */
bool load_rate_is_understated(const LoadRun *run);

/* For such a run whose file holds no plan, `other` stands in for one if it met the same target.
 * This is the share of `other`'s iterations that `run` lacks; NAN unless that is over 5%. */
double load_shortfall_against(const LoadRun *run, const LoadRun *other);

/* The share of all requests that were never answered, and a sentence on how to get them timed. */
double load_unanswered_share(const LoadRun *run);
const char *load_unanswered_remedy(const Artifact *load);

/* The rule `unanswered`: whether the answered requests reach this percentile, given that the
 * unanswered ones are the slowest. If not, and `why` is not NULL, appends cause and remedy. */
bool load_answers_reach(const Artifact *load, double percent, Buf *why);

/* Appends a sentence on how the load result fell short. */
void describe_shortfall(const Artifact *load, Buf *text);

/* Each says whether the load result passes one rule; if not, and `why` is not NULL, appends whole
 * sentences that give the cause and the exact remedy. They are the rules `closed-model` and
 * `no-command`. */
bool load_supports_latency(const Artifact *load, Buf *why);
bool load_has_command(const Artifact *load, Buf *why);

/* The first counted load result of the group that fails `rule`, one of those two, or NULL. */
const Artifact *group_first_unfit(const Group *group, bool (*rule)(const Artifact *, Buf *),
                                  Buf *why);

/* The reason that `waive.CODE` gives in the artifact's provenance; empty when there is none. */
Str artifact_waiver(const Artifact *artifact, Code code);
