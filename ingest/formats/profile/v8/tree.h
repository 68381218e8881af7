/* V8's call tree and its samples, as .cpuprofile, .heapprofile and Chrome's traces hold them.
 * Nodes may nest, list their children or name their parent, and may come in any order. */
#pragma once

#include "base/id_table.h"
#include "formats/json_file.h"

typedef struct {
    Buf name, url;
    uint32_t line, column;
} V8CallFrame;

/* A node whose closing brace has not come yet. */
typedef struct {
    uint32_t node;
    bool has_frame; /* from `callFrame`; else `call` gathers the members of the old layout */
    V8CallFrame call;
    int64_t parent_id;
} V8OpenNode;

/* Reads the nodes of any number of trees in one file. Start with `json` and `builder` set. */
typedef struct {
    Json *json;
    Builder *builder;
    Memo frames, frame_of_text;
    VEC(V8OpenNode) open;
} V8Reader;

/* Stands for the id of a node that has none, as in the heap profiles of Node 10. */
#define V8_NO_ID INT64_MIN

typedef struct {
    int64_t id;
    uint32_t frame;  /* NO_ID for "(root)" */
    uint32_t parent; /* a row, or NO_ID */
    int64_t weight;  /* `hitCount` or `selfSize` */
} V8Node;

/* A node that is known by its row, and a child or parent of it that is known by id. */
typedef struct {
    int64_t other_id;
    uint32_t node;
    bool other_is_child;
} V8Link;

/* How many of a node's own samples were on one line: an entry of `positionTicks`. */
typedef struct {
    uint32_t node, line;
    int64_t ticks;
} V8Tick;

/* All zero is an empty tree. */
typedef struct {
    VEC(V8Node) nodes;
    VEC(V8Link) links;
    VEC(V8Tick) ticks;
    /* Set by v8_tree_build. */
    IdTable rows;
    uint32_t *stacks; /* each row's stack, or NO_ID if a caller is missing */
} V8Tree;

/* Moves the nodes of `part` to the end of `tree`. */
void v8_tree_take(V8Tree *tree, V8Tree *part);

/* Makes a stack of each node, once all are read. Fails when they do not form a tree. */
bool v8_tree_build(V8Tree *tree, Reading *reading);
void v8_tree_free(V8Tree *tree);

/* Makes each node's weight the number of times that `ids` names it. */
void v8_count_samples(V8Tree *tree, const Integers *ids, Reading *reading);

/* Adds each node's weight to `metric`; as its count too, unless `counts` gives one for each row. */
bool v8_add_weights(const V8Tree *tree, Reading *reading, uint32_t metric, const int64_t *counts);

/* A CPU profile's samples. */
typedef struct {
    Integers ids;
    Integers times; /* nanoseconds, one for each id, not always rising */
    int64_t end;    /* when the last sample ends; if that is before it starts, it weighs nothing */
    uint32_t labels;
} V8Samples;

void v8_samples_free(V8Samples *samples);

/* Turns `times` from gaps, each before its sample, into times from `start`. */
bool v8_sum_deltas(Integers *times, int64_t start, Reading *reading);

/* Adds the samples to the metric "time". Each lasts until the next one in time. */
bool v8_add_samples(const V8Tree *tree, const V8Samples *samples, Reading *reading);
