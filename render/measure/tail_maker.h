/* Finds the endpoint that makes the tail. */
#pragma once

#include "measure/endpoints.h"

/* The endpoint with the most requests among the slowest 5%. */
typedef struct {
    const Subject *subject; /* NULL when the files do not tell, or the tail is too small to */
    double share;           /* of those requests */
    bool is_least;          /* the share is a lower bound, from a summary's percentiles */
    bool makes_tail;        /* it holds most of them, and clearly more than its share of traffic */
} TailMaker;

TailMaker find_tail_maker(const Measurements *all);
