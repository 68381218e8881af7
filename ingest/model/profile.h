/* The samples of one capture. They point into a Stacks, which is kept beside the profile. */
#pragma once

#include "base/buf.h"
#include "base/spell.h"
#include "model/stacks.h"

/* Units with one meaning in every format. Time is always held in nanoseconds. */
#define UNIT_NANOSECONDS "nanoseconds"
#define UNIT_BYTES "bytes"
#define UNIT_SAMPLES "samples"
#define UNIT_COUNT "count"

/* The metric in which a call graph keeps how often each function was called. */
#define METRIC_CALLS "calls"

/* JFR's execution and native samples together, each weighed by its period. */
#define METRIC_JAVA_AND_NATIVE "java+native"

#define NO_TIME INT64_MIN

typedef enum { CLOCK_UNKNOWN, CLOCK_CPU, CLOCK_WALL } Clock;

typedef struct {
    Str name; /* the producer's own */
    Str unit; /* one of the UNIT_ names, another of the producer's, or empty if unknown */
    Clock clock;
    bool counted;      /* the file knows how many samples lie behind each weight */
    bool guessed;      /* the counts are bare weights that were taken for counts */
    bool traced;       /* from recording every event, not from sampling */
    bool instrumented; /* traced as a call graph, so the stacks are estimated */
    bool snapshot;     /* a moment, such as memory in use: never added to another profile */
    int places;        /* weights are held multiplied by 10^places */
} MetricInfo;

/* Everything sampled with one stack, one set of labels and one time. */
typedef struct {
    uint32_t stack, labels;
    int64_t time; /* nanoseconds after the profile's first sample, or NO_TIME */
    int64_t weight;
    int64_t count; /* 0 unless the metric is counted */
} Sample;

typedef VEC(Sample) SampleRows;

typedef struct {
    MetricInfo info;
    /* In no particular order. Once the profile is in an Evidence, and until that is put in
     * canonical order, reach them through model/samples.h. */
    SampleRows samples;
    Buf *packed;
    int64_t weight, count; /* their sums */
    int64_t magnitude;     /* the sum of absolute weights, so that no partial sum can overflow */
    bool timed;            /* samples have times */
    bool ordered;          /* in place of times, samples have only their places in order */
    int time_shift;        /* times were thinned to buckets of 2^time_shift ns; 0 if exact */
} Metric;

/* A stretch in which the garbage collector stopped the program. */
typedef struct {
    double start_s; /* after the profile's first sample */
    double ms;
} Pause;

typedef struct {
    VEC(Metric) metrics; /* empty when the capture is not a profile */
    size_t default_metric;
    int64_t duration_ns;   /* 0 when unknown */
    int64_t start_ms;      /* since 1970, or for V8 since the machine started; 0 when unknown */
    double first_sample_s; /* since 1970; 0 unless the samples carry the time of day */
    const Pause *pauses;   /* in the artifact's arena */
    size_t pause_count;
} Profile;

/* The metric called `name`, or NULL. */
const Metric *profile_metric(const Profile *profile, Str name);

/* Whether the metric counts from the start of its process: Go's allocations and waits, unless they
 * were fetched with ?seconds=, which gives the profile a duration. */
bool metric_is_cumulative(const Profile *profile, const MetricInfo *metric);

/* Renumbers the samples after their Stacks was merged into another. */
void profile_remap(Profile *profile, const StacksMap *map);

void profile_free(Profile *profile);

/* A weight in its unit: "2.53 s", "1.5 MiB", "1,204 samples". */
Spelled spell_weight(const MetricInfo *metric, double weight);

/* The same for a column, which names no unit but a time's or a size's: "2.53 s", "1,204". */
Spelled spell_bare_weight(const MetricInfo *metric, int64_t weight);

/* What the metric measures, as a noun for sentences: "CPU time", "allocated memory". */
Spelled spell_measure(const MetricInfo *metric);
