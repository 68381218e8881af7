/* A set of response times in milliseconds. It holds each one until it is coarsened, and from then
 * on counts them in bins whose number is bounded. All zero is empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/mem.h"

/* A bin's middle is within this fraction of every time in it. */
#define LATENCIES_COARSE_ERROR (1.0 / 1024)

/* Bins cover this many doublings from 2^-20 ms, just under a nanosecond. Less counts as 0. */
#define LATENCIES_OCTAVES 64
#define LATENCIES_MAX_MS 0x1p43

typedef struct {
    uint64_t count;
    double sum, min, max; /* always exact */

    bool coarse, sorted;
    VEC(double) exact;
    uint64_t zeros;
    uint64_t *octaves[LATENCIES_OCTAVES]; /* each is made on first use */
} Latencies;

/* `ms` must be from 0 to LATENCIES_MAX_MS. */
void latencies_add(Latencies *set, double ms);

void latencies_coarsen(Latencies *set);

/* Moves all of `from` into `set`, which becomes coarse if `from` is. */
void latencies_absorb(Latencies *set, Latencies *from);

/* Interpolates between the two times around rank percent / 100 × (count - 1), as k6 does. NAN for
 * an empty set. */
double latencies_percentile(Latencies *set, double percent);

/* How many times are at most `ms`. */
uint64_t latencies_up_to(Latencies *set, double ms);

/* Leaves the set empty. */
void latencies_free(Latencies *set);
