#include "model/latencies.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"

#define BINS_PER_OCTAVE 512
#define LEAST_MS 0x1p-20

static uint64_t *octave_bins(Latencies *set, int octave)
{
    if (!set->octaves[octave])
        set->octaves[octave] = mem_new(uint64_t, BINS_PER_OCTAVE);
    return set->octaves[octave];
}

static void keep(Latencies *set, double ms)
{
    if (!set->coarse) {
        vec_push(&set->exact, ms);
        set->sorted = false;
    } else if (ms < LEAST_MS) {
        set->zeros++;
    } else {
        int exponent;
        double fraction = frexp(ms / LEAST_MS, &exponent) * 2 - 1;
        octave_bins(set, exponent - 1)[(int)(fraction * BINS_PER_OCTAVE)]++;
    }
}

static void add_totals(Latencies *set, uint64_t count, double sum, double min, double max)
{
    set->min = set->count ? MIN(set->min, min) : min;
    set->max = MAX(set->max, max);
    set->count += count;
    set->sum += sum;
}

void latencies_add(Latencies *set, double ms)
{
    add_totals(set, 1, ms, ms, ms);
    keep(set, ms);
}

void latencies_coarsen(Latencies *set)
{
    set->coarse = true;
    for (size_t i = 0; i < set->exact.len; i++)
        keep(set, set->exact.at[i]);
    vec_free(&set->exact);
}

void latencies_absorb(Latencies *set, Latencies *from)
{
    if (from->coarse)
        latencies_coarsen(set);
    if (from->count > 0)
        add_totals(set, from->count, from->sum, from->min, from->max);
    vec_each (ms, &from->exact)
        keep(set, *ms);
    set->zeros += from->zeros;
    for (int octave = 0; octave < LATENCIES_OCTAVES; octave++)
        for (int bin = 0; from->octaves[octave] && bin < BINS_PER_OCTAVE; bin++)
            octave_bins(set, octave)[bin] += from->octaves[octave][bin];
    latencies_free(from);
}

static double coarse_time_at(const Latencies *set, uint64_t rank)
{
    uint64_t passed = set->zeros;
    if (rank < passed)
        return 0;
    for (int octave = 0; octave < LATENCIES_OCTAVES; octave++) {
        for (int bin = 0; set->octaves[octave] && bin < BINS_PER_OCTAVE; bin++) {
            passed += set->octaves[octave][bin];
            if (rank < passed)
                return ldexp(LEAST_MS * (1 + (bin + 0.5) / BINS_PER_OCTAVE), octave);
        }
    }
    return set->max;
}

/* The time that has `rank` others before it. */
static double time_at(Latencies *set, uint64_t rank)
{
    if (set->coarse)
        return fmin(fmax(coarse_time_at(set, rank), set->min), set->max);
    if (!set->sorted)
        vec_sort(&set->exact, compare_doubles);
    set->sorted = true;
    return set->exact.at[rank];
}

double latencies_percentile(Latencies *set, double percent)
{
    if (set->count == 0)
        return NAN;
    double rank = percent / 100 * (double)(set->count - 1);
    double below = time_at(set, (uint64_t)floor(rank));
    double above = time_at(set, (uint64_t)ceil(rank));
    return below + (above - below) * (rank - floor(rank));
}

uint64_t latencies_up_to(Latencies *set, double ms)
{
    uint64_t low = 0, high = set->count;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (time_at(set, middle) <= ms)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void latencies_free(Latencies *set)
{
    vec_free(&set->exact);
    for (int octave = 0; octave < LATENCIES_OCTAVES; octave++)
        free(set->octaves[octave]);
    *set = (Latencies){0};
}
