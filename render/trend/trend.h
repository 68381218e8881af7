/* A trend: every measure and function, followed along an ordered series of points, and what was
 * found in them. It needs no file system, so it also serves the artifacts of an earlier page.
 * docs/trends.md describes it. */
#pragma once

#include "compare/compare.h"
#include "stats/change_points.h"

typedef enum { BY_INFERENCE, BY_TIME, BY_RATE, BY_COMMIT } TrendAxis;

/* A snapshot, a step of a ramp, a commit, or a part of one load run. */
typedef struct {
    Str label;
    double x;          /* seconds, requests a second, or a number from 1 */
    Artifacts files;   /* none for a part of one run */
    Grouping grouping; /* of those files alone */
    bool is_idle;      /* a snapshot of a process that did nothing since the one before */
    Str breach;        /* how a step of a ramp did not hold; else empty */
} TrendPoint;

/* One run's value. */
typedef struct {
    uint32_t point;
    double value;  /* as measured, in the measure's unit */
    double judged; /* what the tests see: for a function, its cost against the unchanged majority */
} Dot;

typedef enum {
    TRACK_WHOLE,    /* a measure of all that the files of one kind hold, such as p95 */
    TRACK_SUBJECT,  /* a measure of a benchmark, a statement, an endpoint */
    TRACK_PROFILE,  /* the whole cost of one metric */
    TRACK_FUNCTION, /* the own cost of a function in that metric */
} TrackRole;

/* One measure of one subject along the series. */
typedef struct {
    TrackRole role;
    const EvidenceKind *kind; /* NULL for profiles */
    Str family;               /* the subject of its groups, such as "search"; usually empty */
    Str subject;              /* the name of the subject or the function; empty for a whole */
    uint32_t function;        /* NO_ID for anything else */
    Measure measure;          /* for profiles, its name is the metric's */
    bool is_per_request;      /* a profile's cost, divided by requests */
    bool follows_machine;     /* the raw total of a sampled profile */
    bool is_scaled;           /* `judged` is a fraction of a usual run's whole */
    double least_change;      /* of `judged`, however large it is in proportion */
    double grain;             /* what one sample adds to `judged`; else 0 */
    double dispersion; /* how many times its sampling variance the usual function has; else 0 */
    Str caller;        /* of a function: the own function that calls it most; else empty */
    VEC(Dot) dots;     /* in the order of their points */
} Track;

typedef VEC(const Track *) TrackList;

typedef enum {
    TREND_GROWTH,
    TREND_KNEE,
    TREND_STEP,
    TREND_DRIFT,
    TREND_MOVED,
    TREND_CONDITIONS,
    TREND_WARM_UP,
    TREND_STALL,
} TrendCode;

typedef struct {
    TrendCode code;
    Str text;               /* whole sentences */
    size_t from, at, until; /* the points before are [from, at), and those after [at, until) */
    const Track *track;     /* NULL for a change of conditions */
    Str function;           /* the own function that accounts for it; else empty */
    const Track *blamed;    /* the track that shows that, which may be `track`; else NULL */
    double before, after;   /* in the track's unit; NAN without one */
    double ratio;           /* of after to before, as the tests saw them */
    bool is_worse;
    double slope; /* of growth, for each unit of x; else NAN */
    Interval interval;
    double blamed_before, blamed_after, blamed_slope; /* those of `blamed`, if it is another */
} TrendFinding;

typedef struct {
    TrendAxis axis;
    const Filter *filter; /* not NULL */
    double threshold;     /* the least change that counts, as a fraction */
    /* For each file, the place of the input that brought it. NULL when no order was named. */
    const uint32_t *named;
} TrendOptions;

typedef struct {
    TrendOptions options; /* with the axis settled */
    const Stacks *stacks;
    const Artifact *one_run; /* the load result whose seconds or stages are the points; or NULL */
    bool has_clock;          /* on the axis of time, x is in seconds */
    Str assumed;             /* sentences: what the points are, and how they were ordered */
    VEC(TrendPoint) points;
    VEC(Track) tracks;
    size_t whole_tracks;        /* along commits: how many of them have no subject */
    VEC(TrendFinding) findings; /* the most important first */
    bool is_undecided;          /* the points are too few to find anything */
    Str headline;
    Caveats caveats;
    StandIns stand_ins;
    Arena arena;
} Trend;

/* Fails when the files make no series, and on a bad filter. They must outlast the trend. Call
 * trend_free whatever the result. */
bool trend_build(Trend *trend, const Stacks *stacks, const Artifacts *files, TrendOptions options,
                 Error *err);
void trend_free(Trend *trend);

/* "time", "rate" or "commit", and back. */
const char *trend_axis_name(TrendAxis axis);
bool trend_axis_parse(Str name, TrendAxis *axis);

/* "growth", "knee", ... */
const char *trend_code_name(TrendCode code);

/* Starts a text with a capital, unless it starts with a name such as "p95". */
void capitalise(Buf *text);

/* How many different values the files have for a key of their provenance. */
size_t count_values(const Artifacts *files, const char *key);

/* Whether it is a profile of a level, such as memory in use. */
bool holds_level(const Artifact *file);

/* Adds a finding, and frees `text`, whose first letter becomes a capital. */
void trend_add_finding(Trend *trend, TrendFinding finding, Buf *text);
