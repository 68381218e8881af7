/* Builds a Profile and its Stacks from what a reader finds. Copies every text that it is given.
 *
 * A builder that reaches a limit sets `failed`, keeps the cause and from then on does nothing but
 * return harmless ids. A reader need only stop when builder_add returns false; the cause is then
 * reported for it, with the place that the input has reached. */
#pragma once

#include "base/memo.h"
#include "model/evidence.h"
#include "model/identity.h"

typedef enum {
    TIMES_DROPPED,  /* the command has no use for them */
    TIMES_BUDGETED, /* exact up to BUDGET_TIMED_ROWS, then thinned */
    TIMES_EXACT,
    TIMES_IN_ORDER, /* exact, and folded lines are numbered in place of times; needs one thread */
} TimeKeeping;

typedef struct {
    bool exact_names;
    TimeKeeping times;
    bool keeps_positions; /* a function that has a column is FUNCTION_BY_POSITION */
} BuildOptions;

typedef struct {
    uint32_t key;
    uint32_t values; /* how many distinct ones so far; past the budget, the key is dropped */
} LabelKey;

typedef struct {
    BuildOptions options;
    Stacks stacks;
    Profile profile; /* a reader may set `default_metric` and `duration_ns`, and edit metric info */
    bool failed;
    Error error;

    Arena *texts;
    VEC(Index) rows; /* for each metric, finds the sample to add to */
    VEC(LabelKey) label_keys;
    Memo known_stacks;
    int64_t first_time, last_time;
    Buf scratch;
} Builder;

/* Metric names and units are copied to `texts`, which must outlive the profile. */
void builder_init(Builder *builder, BuildOptions options, Arena *texts);
void builder_free(Builder *builder);

/* The metric called `info.name`, added if it is new. The first is the default. */
uint32_t builder_metric(Builder *builder, MetricInfo info);

/* Multiplies a metric's weights so that they have `places` decimal places, more than now. */
void builder_rescale(Builder *builder, uint32_t metric, int places);

/* Interns a frame, after frame_identity. Costs a few hashes, so remember the result. An empty
 * name is an anonymous function. */
uint32_t builder_frame(Builder *builder, FrameInfo frame);

/* The same frame at another line, for one hash. Line 0 changes nothing. */
uint32_t builder_frame_at(Builder *builder, uint32_t frame, uint32_t line);

/* Replaces each of `frames` likewise, which is quicker for many. */
void builder_frames_at(Builder *builder, uint32_t *frames, const uint32_t *lines, size_t count);

/* The stack that is `parent`, or TRIE_ROOT, calling `frame`. For formats that hold a tree. */
uint32_t builder_child(Builder *builder, uint32_t parent, uint32_t frame);

/* The stack of a sample that has no frames: "[no stack]". */
uint32_t builder_no_stack(Builder *builder);

/* Whether a stack may have `depth` frames. If not, the builder has failed. */
bool builder_allows_depth(Builder *builder, size_t depth);

/* The stack of `count` frames, leaf first. A repeated stack costs one hash. */
uint32_t builder_stack(Builder *builder, const uint32_t *frames, size_t count);

/* The set `labels`, or NO_LABELS, with one more label. */
uint32_t builder_label(Builder *builder, uint32_t labels, Str key, Str value);

/* Adds to a metric. `sample.time` is in nanoseconds from any fixed moment, or NO_TIME; a stack of
 * TRIE_ROOT goes under "[no stack]". In a metric that the reader has marked `ordered`, the time
 * is a place from 0. False once the builder has failed. */
bool builder_add(Builder *builder, uint32_t metric, Sample sample);

/* Makes room for `count` more samples of a metric, for a reader that knows how many will come. */
void builder_expect(Builder *builder, uint32_t metric, size_t count);

/* Starts to fetch what builder_add will need. */
void builder_prefetch(const Builder *builder, uint32_t metric, Sample sample);

/* Says that a sample which was added lasted until `time`, and so did the profile. */
void builder_extend(Builder *builder, int64_t time);

/* Adds everything in `other`, which read another part of the same file, or takes its failure. */
void builder_merge(Builder *builder, const Builder *other);

/* Validates the profile and moves it to `artifact`; `builder->stacks` then goes with it. A builder
 * with no metric leaves the artifact alone. */
bool builder_finish(Builder *builder, Artifact *artifact, Error *err);
