/* What the files that fill a draft's slots share. Private to this folder. */
#pragma once

#include "doc/say.h"
#include "draft/draft.h"

typedef struct {
    const Draft *draft;
    Doc *doc;            /* the slot's, about the path that it describes and any baseline */
    Facts facts, listed; /* as citations see them, and under the draft's filter */
} Drafter;

/* The path's profiles under the draft's filter, or NULL. */
const View *draft_view(Drafter *drafter);

/* The name of the percentile that stands for the path's latency, else "mean". */
Spelled draft_latency(const Drafter *drafter);

/* Opens a prompt for the author, "> TODO: ", which the caller goes on with and closes. */
Node *draft_prompt(Doc *doc);

/* Gives the reason for a prompt, as a comment that only the author sees. */
void draft_comment(Doc *doc, Str text);

/* Writes a prompt for each rule that keeps the fact from being cited, which `what` names. */
void draft_objections(Doc *doc, const char *braced, const char *what);

/* The slots. Each writes whole blocks, or nothing. */

/* slots_measured.c */
void draft_symptom(Drafter *drafter);
void draft_conditions(Drafter *drafter);
void draft_load(Drafter *drafter);
void draft_profile(Drafter *drafter);
void draft_statements(Drafter *drafter);
void draft_level(Drafter *drafter);

/* slots_suspects.c */
void draft_headline(Drafter *drafter);
void draft_components(Drafter *drafter);
void draft_causes(Drafter *drafter);
void draft_optimisations(Drafter *drafter);
void draft_candidates(Drafter *drafter);
void draft_small_costs(Drafter *drafter);

/* slots_change.c; these need a baseline. */
void draft_verdict(Drafter *drafter);
void draft_figures(Drafter *drafter);
void draft_changes(Drafter *drafter);
void draft_correctness(Drafter *drafter);

/* slots_subjects.c: the medians of endpoints and benchmarks, and their confirmed changes. */
void draft_subjects(Drafter *drafter);
void draft_subject_changes(Doc *doc, const Comparison *comparison);
