/* What a citation points at: the part after the # in `after/#p95&vs=before/`, and its title. */
#pragma once

#include "base/map.h"
#include "facts/nearest.h"
#include "measure/kinds.h"

typedef enum {
    /* Profiles. */
    TARGET_SELF,
    TARGET_TOTAL,
    TARGET_OWN,
    TARGET_PART,
    TARGET_SUM,
    TARGET_SAMPLES,
    TARGET_IDLE,
    TARGET_REMAINDER,
    /* Any capture. */
    TARGET_BUDGET,
    TARGET_DURATION,
    TARGET_RUNS,
    TARGET_VERDICT,
    TARGET_CELL,
    TARGET_STATED,
    /* A series. */
    TARGET_GROWTH,
    TARGET_KNEE,
    TARGET_HELD,
    TARGET_STEP,
    TARGET_STEP_AT,
    TARGET_DRIFT,
    /* Figures. */
    TARGET_FLAME,
    TARGET_SANDWICH,
    TARGET_SOURCE,
    TARGET_TOP,
    TARGET_LATENCY,
    TARGET_QUERIES,
    TARGET_PLAN,
    TARGET_TREND,
    TARGET_SUMMARY,
    /* Not measured here. */
    TARGET_GOAL,
    TARGET_ESTIMATE,
    TARGET_SETTING,
    TARGET_EXTERNAL,
    /* Any measure of a kind of evidence, by the target's name. */
    TARGET_MEASURE,
} TargetKind;

/* An option that was not given is empty. */
typedef struct {
    TargetKind kind;
    Str name, title;
    Str vs, of, metric, thread, idle, file, id, column, per, in, plus, subject, line;
    bool unconfirmed;
    uint32_t function; /* in place of the title; else NO_ID */
    const Ids *cited;  /* for the remainder: the functions that are accounted for; may be NULL */
} Target;

static inline bool target_is_profile(TargetKind kind)
{
    return kind <= TARGET_REMAINDER;
}

static inline bool target_is_figure(TargetKind kind)
{
    return kind >= TARGET_FLAME && kind <= TARGET_SUMMARY;
}

static inline bool target_is_of_series(TargetKind kind)
{
    return (kind >= TARGET_GROWTH && kind <= TARGET_DRIFT) || kind == TARGET_TREND;
}

static inline bool target_is_unmeasured(TargetKind kind)
{
    return kind >= TARGET_GOAL && kind <= TARGET_EXTERNAL;
}

static inline bool target_names_function(TargetKind kind)
{
    return kind == TARGET_SELF || kind == TARGET_TOTAL || kind == TARGET_OWN ||
           kind == TARGET_SANDWICH || kind == TARGET_SOURCE;
}

/* Parses what follows the #. Texts go in `arena`. On failure, appends the cause to `why`. */
bool target_parse(Target *target, Str fragment, Str title, Arena *arena, Buf *why);

/* TARGET_MEASURE for any name that no other kind has. */
TargetKind target_kind_named(Str name);

/* False for a fact of the whole, such as #sum, which has no use for a title. */
bool target_takes_title(TargetKind kind);

/* Appends that no fact has the name that `nearest` wants, and the nearest that some fact has. */
void explain_unknown_fact(Nearest *nearest, Buf *why);

typedef enum {
    LINK_PLAIN,    /* the web, a heading, a document or source code */
    LINK_UNSAFE,   /* a scheme that could run something */
    LINK_CITATION, /* of a figure, when it is an image */
    LINK_PICTURE,  /* a local image */
} LinkKind;

LinkKind link_kind(Str destination, bool is_image);

/* Appends `path` as a link's destination spells it. */
void link_encode(Str path, Buf *text);
