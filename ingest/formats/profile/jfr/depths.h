/* Notices that the stacks of a JFR recording lost their outer frames, in the JVM or in printing. */
#pragma once

#include "formats/reader.h"

typedef enum {
    JFR_WHOLE, /* as far as the file says */
    JFR_CUT_BY_JVM,
    JFR_CUT_IN_PRINT,
    JFR_CUT_BY_EITHER, /* the text form has one mark for both */
} JfrCut;

typedef struct {
    uint32_t id, depth; /* TRIE_ROOT and 0 for an event with no stack */
    JfrCut cut;
} JfrStack;

typedef struct {
    uint64_t stacks, cut;
} JfrStackCount;

/* All zero has seen no stack. */
typedef struct {
    bool hides_cuts; /* the form does not always show that printing cut a stack */
    uint64_t stacks, cuts[JFR_CUT_BY_EITHER + 1];
    VEC(JfrStackCount) by_metric; /* for vec_free */
    uint32_t deepest;
    uint64_t at_deepest;
} JfrDepths;

void jfr_depths_count(JfrDepths *depths, uint32_t metric, JfrStack stack);

/* Adds the caveat `truncated-stacks` if it is due. Call it before the metrics are reordered. */
void jfr_depths_warn(const JfrDepths *depths, Reading *reading, bool is_async_profiler);
