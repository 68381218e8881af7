/* One captured file and everything read from it. Its texts live in its own arena. */
#pragma once

#include "model/benchmarks.h"
#include "model/code.h"
#include "model/excerpt.h"
#include "model/load.h"
#include "model/plan.h"
#include "model/profile.h"
#include "model/provenance.h"
#include "model/queries.h"
#include "model/table.h"
#include "model/traces.h"

/* A weakness of the evidence, shown with every figure that rests on it. */
typedef struct {
    Str code; /* the name of a Code, or one that a saved report brought */
    Str text; /* whole sentences in plain words, ending with the remedy */
} Caveat;

typedef VEC(Caveat) Caveats;

/* Records that were not used, for one reason. */
typedef struct {
    Str reason;
    uint64_t count;
    uint64_t first_line; /* 0 when unknown */
    bool harmless;       /* they never held a measurement, as with a banner; no caveat follows */
} Skipped;

/* An artifact is of the first kind that it holds. Tables come last, as a profile may bring some. */
typedef enum {
    KIND_PROFILE,
    KIND_LOAD,
    KIND_QUERIES,
    KIND_BENCHMARKS,
    KIND_PLAN,
    KIND_TRACES,
    KIND_TABLE,
    KIND_COUNT,
} ArtifactKind;

typedef struct {
    Str path;   /* as the user would name it; followed by a NUL */
    Str format; /* such as "perf-script" */
    Str sha256; /* of the stored bytes; empty when the command needed no hash */
    uint64_t size;
    bool embedded;  /* it came out of a report, so `path` may name no file */
    bool converted; /* `convert` wrote it; known only while files are gathered */

    struct StandIn *stand_in; /* set when it counts in place of a file; see runs/stand_in.h */

    Profile profile;
    const Stacks *stacks;     /* what its samples point into, once an Evidence holds it */
    LoadRun *load;            /* or NULL */
    QuerySet *queries;        /* or NULL */
    BenchmarkSet *benchmarks; /* or NULL */
    Plans plans;
    Traces *traces;    /* or NULL; they come with a profile */
    VEC(Table) tables; /* a profile may bring tables too, such as GC pauses */

    Excerpts excerpts; /* of a profile, under --source */
    Provenance provenance;
    Caveats caveats;
    VEC(Skipped) skipped;
    Arena arena;
} Artifact;

typedef VEC(Artifact *) Artifacts;

Artifact *artifact_new(Str path);
void artifact_free(Artifact *artifact);

/* The file that the artifact came from. That is its path, unless the file holds several results:
 * those are "load.txt@1" and "load.txt@2", and each has its number in the provenance's "result". */
Str artifact_file(const Artifact *artifact);

ArtifactKind artifact_kind(const Artifact *artifact);

/* "profile", "load", ... */
const char *artifact_kind_name(ArtifactKind kind);

/* The member of an artifact that holds a kind's records. Profiles have none: their samples have
 * a codec of their own. */
const Member *artifact_member(ArtifactKind kind);

/* The member that holds its excerpts, which are no part of the capture. */
extern const Member artifact_excerpts;

#define each_record_kind(kind) for (ArtifactKind kind = KIND_LOAD; (kind) < KIND_COUNT; (kind)++)

/* The artifact's record of that kind, made on first use with every number unknown. */
void *artifact_record(Artifact *artifact, ArtifactKind kind);

/* A copy of `text` that lasts as long as the artifact, and holds no NUL. */
Str artifact_keep(Artifact *artifact, Str text);

/* The artifact's load run or query set, made on first use. */
LoadRun *artifact_load(Artifact *artifact);
QuerySet *artifact_queries(Artifact *artifact);

/* Adds an empty table. The pointer lasts until the next is added. */
Table *artifact_add_table(Artifact *artifact, Str title);

/* Sets a provenance key, in place of any earlier value. Copies its texts. */
Detail *artifact_set(Artifact *artifact, Str key, Str value, Origin origin);

void artifact_caveat(Artifact *artifact, Code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Counts records that were not used. `reason` names them, as in "lines that are not samples". */
void artifact_skip(Artifact *artifact, Skipped skipped);

/* Adds `caveat` unless the list holds the same one. Does not copy its texts. */
void caveats_add(Caveats *caveats, Caveat caveat);
bool caveats_have(const Caveats *caveats, Code code);

/* The value of `key` in the provenance of the first file that states it; else empty. */
Str first_stated(const Artifacts *files, const char *key);
