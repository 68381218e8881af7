#include "model/profile.h"

#include <stdio.h>

#include "base/number.h"
#include "base/utf8.h"
#include "model/samples.h"

const Metric *profile_metric(const Profile *profile, Str name)
{
    vec_each (metric, &profile->metrics)
        if (str_equal(metric->info.name, name))
            return metric;
    return NULL;
}

bool metric_is_cumulative(const Profile *profile, const MetricInfo *metric)
{
    Str name = metric->name, stem = str_take(&name, ':');
    return profile->duration_ns == 0 &&
           (str_is(stem, "alloc_space") || str_is(stem, "alloc_objects") ||
            str_is(stem, "contentions") || str_is(stem, "delay"));
}

static void remap(Sample *sample, void *context)
{
    const StacksMap *map = context;
    sample->stack = map->stacks[sample->stack];
    sample->labels = map->label_sets[sample->labels];
}

void profile_remap(Profile *profile, const StacksMap *map)
{
    vec_each (metric, &profile->metrics)
        samples_edit(metric, remap, &(StacksMap){map->stacks, map->label_sets});
}

void profile_free(Profile *profile)
{
    vec_each (metric, &profile->metrics)
        samples_free(metric);
    vec_free(&profile->metrics);
}

Spelled spell_weight(const MetricInfo *metric, double weight)
{
    double value = weight / (double)power_of_ten(metric->places);
    if (str_is(metric->unit, UNIT_NANOSECONDS))
        return spell_ms(value / 1e6);
    if (str_is(metric->unit, UNIT_BYTES))
        return spell_bytes(value);
    Spelled out = spell_number(value);
    if (metric->unit.len > 0 && !str_is(metric->unit, UNIT_COUNT)) {
        Str unit = utf8_head(metric->unit, 24);
        if (value == 1)
            str_eat_end(&unit, "s");
        size_t len = strlen(out.text);
        snprintf(out.text + len, sizeof out.text - len, " %.*s", STR_ARG(unit));
    }
    return out;
}

Spelled spell_bare_weight(const MetricInfo *metric, int64_t weight)
{
    MetricInfo bare = *metric;
    if (!str_is(bare.unit, UNIT_NANOSECONDS) && !str_is(bare.unit, UNIT_BYTES))
        bare.unit = STR("");
    return spell_weight(&bare, (double)weight);
}

Spelled spell_measure(const MetricInfo *metric)
{
    bool is_time = str_is(metric->unit, UNIT_NANOSECONDS);
    bool is_samples = str_is(metric->unit, UNIT_SAMPLES) || str_is(metric->name, "samples");
    if (is_samples && metric->unit.len == 0)
        return (Spelled){"weight"};
    if (str_is(metric->name, "delay:mutex"))
        return (Spelled){"lock wait"};
    if (str_is(metric->name, "delay:block"))
        return (Spelled){"blocked time"};
    if (str_is(metric->name, METRIC_JAVA_AND_NATIVE))
        return (Spelled){"time in Java and native code"};
    if (metric->clock == CLOCK_CPU && (is_time || is_samples))
        return (Spelled){"CPU time"};
    if (metric->clock == CLOCK_WALL && (is_time || is_samples))
        return (Spelled){"wall-clock time"};
    if (str_is(metric->unit, UNIT_BYTES))
        return metric->snapshot ? (Spelled){"memory in use"} : (Spelled){"allocated memory"};
    if (is_samples)
        return (Spelled){"samples"};
    if (str_is(metric->unit, "instructions"))
        return (Spelled){"instructions"};
    Spelled out;
    snprintf(out.text, sizeof out.text, "%.*s", STR_ARG(utf8_head(metric->name, 48)));
    return out;
}
