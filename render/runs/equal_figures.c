#include "runs/equal_figures.h"

#include <math.h>

#include "base/hash.h"
#include "base/number.h"
#include "model/samples.h"

/* Two recordings of fewer samples may be the same by chance. */
#define LEAST_TELLING_SAMPLES 100

/* Go prints short times to four digits, so one timing tells a copy only when it has more. */
#define ROUNDED_DIGITS 4

static uint64_t mix(uint64_t digest, double value)
{
    value = isnan(value) ? -1 : value;
    return hash_number(digest + hash_bytes(&value, sizeof value));
}

static uint64_t load_digest(const Artifact *artifact)
{
    static const char *const keys[] = {"url", "script", "connections"};
    const LoadRun *run = artifact->load;
    const double figures[] = {run->requests,      run->errors, run->bytes,   run->duration_s,
                              run->achieved_rate, run->min_ms, run->mean_ms, run->max_ms};
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        digest = mix(digest, figures[i]);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        digest = hash_number(digest + hash_str(provenance_get(&artifact->provenance, keys[i])));
    vec_each (percentile, &run->percentiles)
        digest = mix(digest, percentile->ms);
    vec_each (threshold, &run->thresholds)
        digest = mix(digest, threshold->failed);
    return digest;
}

uint64_t stacks_digest(const Metric *metric)
{
    uint64_t digest = 0;
    each_sample (sample, metric)
        digest += (hash_number(sample->stack + 1ULL) | 1) * (uint64_t)sample->weight;
    return digest;
}

static uint64_t profile_digest(const Profile *profile)
{
    uint64_t digest = mix(mix(0, (double)profile->duration_ns), (double)profile->start_ms);
    vec_each (metric, &profile->metrics) {
        if (metric->samples.len == 0 ||
            (metric->info.counted && metric->count < LEAST_TELLING_SAMPLES))
            return 0;
        digest = hash_number(digest + hash_str(metric->info.name) + stacks_digest(metric));
        each_sample (sample, metric)
            digest += hash_number(sample->labels + 1ULL) * (uint64_t)sample->weight;
    }
    return mix(digest, (double)profile->default_metric);
}

/* Calls alone are the same in every repeat of a fixed load, so the times must be known. */
static uint64_t statements_digest(const QuerySet *set)
{
    uint64_t digest = 0;
    vec_each (statement, &set->statements) {
        if (!(statement->total_ms >= 0))
            return 0;
        digest += mix(mix(hash_str(statement->query), statement->calls), statement->total_ms);
    }
    return digest;
}

static bool is_rounded(double value)
{
    double digits = value * pow(10, ROUNDED_DIGITS - 1 - floor(log10(value)));
    return !(fabs(digits - round(digits)) > 1e-6);
}

/* Counts of bytes and allocations are the same in every repeat, so only timings tell a copy. The
 * sum makes the order of the lines immaterial. */
static uint64_t benchmarks_digest(const BenchmarkSet *set)
{
    uint64_t digest = set->failures.len;
    size_t telling = 0;
    vec_each (benchmark, &set->benchmarks) {
        uint64_t name = hash_number(hash_str(benchmark->name)) + hash_str(benchmark->measure);
        bool is_timing =
            str_is(benchmark->unit, UNIT_NANOSECONDS) || str_is(benchmark->unit, UNIT_PER_SECOND);
        vec_each (value, &benchmark->values) {
            digest += mix(name, *value);
            if (is_timing)
                telling += is_rounded(*value) ? 1 : 2;
        }
    }
    return telling >= 2 ? digest : 0;
}

uint64_t figures_digest(const Artifact *artifact)
{
    if (artifact->benchmarks)
        return benchmarks_digest(artifact->benchmarks);
    uint64_t digest = 0;
    if (artifact_kind(artifact) == KIND_PROFILE)
        digest = profile_digest(&artifact->profile);
    else if (artifact->load && artifact->load->mean_ms > 0)
        digest = load_digest(artifact);
    else if (artifact->queries)
        digest = statements_digest(artifact->queries);
    return digest ? digest + hash_str(artifact->format) : 0;
}
