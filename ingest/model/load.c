#include "model/load.h"

#include <math.h>

#include "base/number.h"

static const char *const model_names[] = {"unknown", "open", "paced", "closed"};

void load_run_init(LoadRun *run)
{
    *run = (LoadRun){0};
    run->requests = run->errors = run->dropped = run->bytes = run->duration_s = NAN;
    run->achieved_rate = run->iteration_rate = run->target_rate = NAN;
    run->min_ms = run->mean_ms = run->max_ms = run->step_s = NAN;
}

void load_run_free(LoadRun *run)
{
    vec_free(&run->percentiles);
    vec_free(&run->thresholds);
    vec_free(&run->curve);
    vec_free(&run->histogram);
    vec_free(&run->series);
}

static Percentile *find(const Percentiles *list, double percent)
{
    vec_each (point, list)
        if (fabs(point->percent - percent) < 1e-9)
            return point;
    return NULL;
}

static int by_percent(const void *a, const void *b)
{
    return ORDER(((const Percentile *)a)->percent, ((const Percentile *)b)->percent);
}

void load_run_set_percentile(LoadRun *run, double percent, double ms)
{
    Percentile *known = find(&run->percentiles, percent);
    if (known) {
        known->ms = ms;
        return;
    }
    vec_push(&run->percentiles, (Percentile){percent, ms});
    vec_sort(&run->percentiles, by_percent);
}

double load_run_percentile(const LoadRun *run, double percent)
{
    const Percentile *point = find(&run->percentiles, percent);
    if (!point)
        point = find(&run->curve, percent);
    return point ? point->ms : NAN;
}

const char *load_model_name(LoadModel model)
{
    return model_names[model];
}

bool load_model_parse(Str name, LoadModel *model)
{
    for (size_t i = 0; i < COUNT_OF(model_names); i++) {
        if (str_is_caseless(name, model_names[i])) {
            *model = (LoadModel)i;
            return true;
        }
    }
    return false;
}
