/* Follows the measures of every kind of evidence, and prepares any track for the tests. */
#pragma once

#include "trend/trend.h"

void follow_measures(Trend *trend);

/* The median of the values that a track has at the points [from, until); NAN without any. */
double track_level(const Track *track, size_t from, size_t until);

/* Appends "p95 latency of checkout", "share of CPU time in parse". */
void track_describe(const Track *track, Buf *text);

/* Appends "p95 latency rose from 10 ms to 20 ms". */
void describe_move(const Track *track, double before, double after, Buf *text);

/* Appends the subject on one line, and a long statement cut short. */
void track_add_subject(const Track *track, Buf *text);

/* How well the track stands for its subject; the lowest is the one to name. */
int track_rank(const Track *track);

bool tracks_share_subject(const Track *a, const Track *b);

/* The track of the whole's measure called `name`, or NULL. */
const Track *trend_whole(const Trend *trend, const char *name);

/* The track of the percentile that ramps are judged by: p95, or the nearest that there is. */
const Track *trend_latency(const Trend *trend);

/* A track's points as the tests take them. It must not be copied. */
typedef struct {
    Sequence sequence;
    const Track *track;
    double threshold;
    bool is_logarithmic; /* otherwise the values are square roots */
    Numbers values, runs;
    Ids points; /* the point of each value */
} Prepared;

/* Of the points [from, until). `level` is the chance of a false finding. */
void track_prepare(Prepared *prepared, const Trend *trend, const Track *track, size_t from,
                   size_t until, double level);
void prepared_free(Prepared *prepared);

/* A prepared value as `judged` again. */
double prepared_restore(const Prepared *prepared, double value);

static inline bool track_worsens(const Track *track, double before, double after)
{
    return track->measure.better == MORE_IS_BETTER ? after < before : after > before;
}
