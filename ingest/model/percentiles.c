#include "model/percentiles.h"

#include <math.h>

const Schema percentile_schema =
    SCHEMA(Percentile, NULL, MEMBER(Percentile, percent, NUMBER), MEMBER(Percentile, ms, NUMBER));

bool percentiles_ascend(const Percentiles *list)
{
    double last = -1;
    vec_each (percentile, list) {
        if (!(percentile->percent > last && percentile->percent <= 100 && percentile->ms >= 0))
            return false;
        last = percentile->percent;
    }
    return true;
}

static Percentile *find(const Percentiles *list, double percent)
{
    vec_each (point, list)
        if (fabs(point->percent - percent) < 1e-9)
            return point;
    return NULL;
}

void percentiles_set(Percentiles *list, double percent, double ms)
{
    Percentile *known = find(list, percent);
    if (known) {
        known->ms = ms;
        return;
    }
    vec_push(list, (Percentile){percent, ms});
    for (Percentile *at = vec_last(list); at > list->at && at[-1].percent > percent; at--) {
        at[0] = at[-1];
        at[-1] = (Percentile){percent, ms};
    }
}

double percentiles_get(const Percentiles *list, double percent)
{
    const Percentile *point = find(list, percent);
    return point ? point->ms : NAN;
}
