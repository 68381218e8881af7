/* One measure of one subject across the runs of a group. */
#pragma once

#include "model/artifact.h"
#include "stats/statistics.h"

/* In the measure's unit. What the runs do not tell is NAN. */
typedef struct {
    Numbers values;    /* one for each repeat, in order */
    Artifacts sources; /* the file behind each value */
    size_t lacking;    /* runs that ought to hold the measure, and do not */
    double median, min, max;
    double band;   /* the furthest that a value lies from the median; NAN below two values */
    bool adjusted; /* a latency that includes autocannon's synthetic samples */
} Series;

/* Adds the value of one repeat, unless it is unknown. Returns whether it did. */
bool series_add(Series *series, double value, Artifact *source);

/* Works out the median, the range and the band, once every value is in. */
void series_settle(Series *series);

static inline Values series_values(const Series *series)
{
    return (Values){series->values.at, series->values.len};
}

/* Whether it has a value from every run that ought to give one. */
static inline bool series_is_whole(const Series *series)
{
    return series->values.len > 0 && series->lacking == 0;
}

void series_free(Series *series);

/* Frees the series, and returns a copy of its values in `arena`. */
Values series_keep_values(Series *series, Arena *arena);
