/* A view's cost, charged to own code. Each sample belongs to its deepest frame of own code, its
 * owner, and the frames below that one show what the owner spent it on. */
#pragma once

#include "causes/patterns.h"
#include "measure/hot.h"

typedef struct {
    uint32_t owner;    /* a node; TRIE_ROOT when the stack holds no own code */
    uint32_t callee;   /* the node below the owner that leads here, or TRIE_ROOT */
    uint32_t shown_by; /* the node that shows the cause, or TRIE_ROOT */
    uint8_t cause;     /* a CauseId */
    uint8_t context;   /* CallContext flags */
} Charge;

typedef struct {
    const View *view;
    const uint8_t *kinds;
    Charge *of_node;
    Cost *own;  /* by function id */
    Ids owners; /* the functions that have an own cost, costliest first */
    Cost of_cause[CAUSE_COUNT];
    Cost outside;  /* what has no owner, apart from garbage collection and the profiler */
    Cost profiler; /* of taking profiles, which has no owner whoever asked for them */
    Cost unnamed;  /* what ends in a frame without a name */
    Cost parked;   /* of threads that wait for work or for one another, outside any request */
    bool serves;   /* some own code runs within a request */
} Charges;

/* `view` and `kinds` must outlast the result. */
void charges_build(Charges *charges, const View *view, const uint8_t *kinds);
void charges_free(Charges *charges);

/* The part of a function's own cost that has the cause; with NO_ID, of what has no owner. */
Cost charged_for(const Charges *charges, uint32_t function, CauseId cause);

/* What a function spends its own cost on. Fractions are of that cost. */
typedef struct {
    CauseId cause;   /* CAUSE_NONE unless one stands out */
    uint32_t callee; /* the function that shows the cause, else the costliest callee; or NO_ID */
    double in_callee, in_cause, in_itself, in_requests, parked;
} Spending;

Spending spending_of(const Charges *charges, uint32_t function);

/* For each function, its frame with the most own cost among those with a line, or NO_ID. To be
 * given to free(). `filter` is the view's, or NULL. */
uint32_t *hottest_own_frames(const Charges *charges, const Filter *filter);
