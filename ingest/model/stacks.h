/* The tables that samples point into: functions, frames, call stacks and sets of labels.
 * All the profiles of one Evidence share one Stacks, so equal ids mean equal things.
 * Ids follow the order of arrival, which threads may change: never let them order output. */
#pragma once

#include "base/names.h"
#include "base/trie.h"

/* The number of the empty text in `Stacks.names`. */
#define NO_NAME 0U

/* The one frame of a sample that came with none. */
#define NO_STACK_NAME "[no stack]"

/* Stands in an estimated stack for the calls within a cycle that a call graph does not place. */
#define GAP_NAME "[recursion]"

typedef enum {
    FUNCTION_KERNEL = 1 << 0,
    FUNCTION_JIT = 1 << 1,         /* managed code, compiled at run time or interpreted */
    FUNCTION_MODULE = 1 << 2,      /* `file` is a binary, not a source file */
    FUNCTION_ANONYMOUS = 1 << 3,   /* told apart by line and column */
    FUNCTION_IDLE = 1 << 4,        /* a stack that holds it is idle */
    FUNCTION_UNRESOLVED = 1 << 5,  /* the profiler found no symbol */
    FUNCTION_RUNTIME = 1 << 6,     /* the producer says that it belongs to the language's runtime */
    FUNCTION_IN_SOURCE = 1 << 7,   /* its file was found under --source, and is no package's */
    FUNCTION_MAPPED = 1 << 8,      /* a source map gave its name and position */
    FUNCTION_BY_POSITION = 1 << 9, /* told apart from its namesakes until source maps are applied */
} FunctionFlag;

/* A name plus a file or module; when anonymous, also a position. */
typedef struct {
    uint32_t name, file;
    uint32_t line, column; /* where it starts, from 1; 0 when unknown */
    uint32_t flags;
} Function;

/* A function at one line. */
typedef struct {
    uint32_t function;
    uint32_t source; /* the file of `line` when that is not the function's; else NO_NAME */
    uint32_t line;   /* from 1; 0 when unknown */
} Frame;

typedef struct {
    uint32_t key, value;
} Label;

/* Keys with one meaning in every format. */
#define LABEL_THREAD "thread"
#define LABEL_PID "pid"
#define LABEL_TID "tid"
#define LABEL_IDLE "(idle)" /* with any value, marks a sample as idle */

#define NO_LABELS TRIE_ROOT

typedef struct {
    Names names;
    VEC(Function) functions;
    VEC(Frame) frames;
    VEC(Label) labels;
    Trie tree;       /* a stack is a node; values are frames, outermost first */
    Trie label_sets; /* a set is a node; values are labels, in order of key */
    Index function_index, frame_index, label_index;
} Stacks;

void stacks_init(Stacks *stacks);
void stacks_free(Stacks *stacks);

/* Interns a function. A known one gains the new flags and keeps the earlier position. */
uint32_t stacks_function(Stacks *stacks, Function function);
uint32_t stacks_frame(Stacks *stacks, Frame frame);
uint32_t stacks_label(Stacks *stacks, Label label);

/* Starts to fetch what stacks_frame will need. */
void stacks_prefetch_frame(const Stacks *stacks, Frame frame);

/* The set `labels` with `label` added, in place of any label with the same key. */
uint32_t stacks_with_label(Stacks *stacks, uint32_t labels, Label label);

/* The value of `key` in a set, or the empty text with a NULL `ptr`. */
Str stacks_label_value(const Stacks *stacks, uint32_t labels, Str key);

static inline Str stacks_text(const Stacks *stacks, uint32_t name)
{
    return names_text(&stacks->names, name);
}

static inline Str function_name(const Stacks *stacks, uint32_t function)
{
    return stacks_text(stacks, stacks->functions.at[function].name);
}

static inline Str function_file(const Stacks *stacks, uint32_t function)
{
    return stacks_text(stacks, stacks->functions.at[function].file);
}

/* The innermost frame of any stack but the root. */
static inline const Frame *stack_frame(const Stacks *stacks, uint32_t stack)
{
    return &stacks->frames.at[stacks->tree.nodes.at[stack].value];
}

/* The canonical order of functions: by name, file and position. */
int function_compare(const Stacks *stacks, uint32_t a, uint32_t b);

/* What each stack and label set of one Stacks is called in another. */
typedef struct {
    uint32_t *stacks, *label_sets;
} StacksMap;

/* Adds everything in `from` to `into`. */
StacksMap stacks_merge(Stacks *into, const Stacks *from);
void stacks_map_free(StacksMap *map);
