/* Turns the frame lines of one `perf script` sample into a stack, remembering what it has seen. */
#pragma once

#include "formats/parts.h"

/* All zero at the start. */
typedef struct {
    Str lines;       /* from this caller's to the end of the sample */
    Fingerprint key; /* of its own lines */
} PerfCaller;

typedef struct {
    /* Return addresses repeat, but the leaf's address seldom does. So the lines below the leaf are
     * looked up as one text, and only a new text is taken apart. */
    Memo stack_of_callers;
    Memo frame_of_line, frame_of_symbol;
    VEC(PerfCaller) callers;
    Ids frames;
} PerfStacks;

/* `lines` starts with the leaf's line; TRIE_ROOT if it is empty. */
uint32_t perf_stack(PerfStacks *known, Builder *builder, Str lines);

void perf_stacks_free(PerfStacks *known);
