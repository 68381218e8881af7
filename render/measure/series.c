#include "measure/series.h"

bool series_add(Series *series, double value, Artifact *source)
{
    if (!isfinite(value))
        return false;
    vec_push(&series->values, value);
    vec_push(&series->sources, source);
    return true;
}

void series_settle(Series *series)
{
    Interval range = range_of(series_values(series));
    series->min = range.low;
    series->max = range.high;
    series->median = median_of(series->values.at, series->values.len);
    series->band = noise_band(series_values(series));
}

void series_free(Series *series)
{
    vec_free(&series->values);
    vec_free(&series->sources);
}

Values series_keep_values(Series *series, Arena *arena)
{
    double *kept = arena_new(arena, double, series->values.len);
    Values values = {kept, series->values.len};
    vec_each (value, &series->values)
        *kept++ = *value;
    series_free(series);
    return values;
}
