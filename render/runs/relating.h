/* What the steps that relate files share. Each step looks at sets of like files, and may replace a
 * file with a stand-in, tie it to another file's run, or leave it out. */
#pragma once

#include "base/map.h"
#include "base/names.h"
#include "runs/conditions.h"
#include "runs/runs.h"

typedef struct Candidate Candidate;

/* A file on its way into a run. */
struct Candidate {
    Artifact *artifact; /* the file, or its stand-in */
    Str stem;           /* its name without the extension */
    Str folder;         /* where the other files of its run are looked for */
    Conditions conditions;
    uint32_t series;   /* equal for like files: of one format, with the same metrics */
    Candidate *leader; /* the part whose run it joins, or NULL */
    bool is_left_out;
};

typedef VEC(Candidate *) Candidates;

typedef struct {
    Grouping *grouping;
    VEC(Candidate) files;
    Artifacts others;       /* read for something else, such as the other side */
    bool others_may_be_own; /* they were read with these files, so their folders may be ours too */
    Str shared;             /* the deepest folder that holds them all */
    Names series;
    IdMap loads;    /* how many load results a folder holds, by the hash of its path */
    IdMap families; /* how many sibling folders have like names, by a hash of those */
} Relating;

void relating_init(Relating *relating, Grouping *grouping, const Artifacts *artifacts);

/* Sets `others` to those of `all`, which may be NULL, that are not among `own`. */
void relating_set_others(Relating *relating, const Artifacts *own, const Artifacts *all);
void relating_free(Relating *relating);

/* Appends what like files have in common. Every load result gives the empty text. */
void series_key(const Artifact *artifact, Buf *key);
uint32_t relating_series(Relating *relating, const Artifact *artifact);

size_t relating_loads_in(const Relating *relating, Str folder);

/* Whether `folder` holds one run of several, as "run-2" does. */
bool folder_is_repeat(const Relating *relating, Str folder);

/* Appends the file's series, and what is stated of its run, role and relation. */
void candidate_key(const Candidate *file, Buf *key);

/* The same, and its conditions. */
void candidate_full_key(const Candidate *file, Buf *key);

/* Calls `visit` on each set of two or more files for which `key_of` appends the same text, in the
 * order of their paths. Files for which it returns false, and those left out, are in no set. */
typedef bool (*KeyOf)(const Relating *relating, const Candidate *file, Buf *key);
typedef void (*VisitSet)(Relating *relating, Candidates *set);
void relating_each_set(Relating *relating, KeyOf key_of, VisitSet visit);

StandIn *candidate_stand_in(Relating *relating, Candidate *file);
void candidate_leave_out(Relating *relating, Candidate *file, Str reason);

/* Records what was assumed of `files`, for `inspect` and the report. */
void grouping_add_related(Grouping *grouping, Relation relation, const Artifacts *files, Str why);
void relating_record(Relating *relating, Relation relation, const Candidates *set, Str why);

#define relating_text(relating, ...) arena_printf(&(relating)->grouping->arena, __VA_ARGS__)
