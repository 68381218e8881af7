#include "causes/roles.h"

#include "base/words.h"
#include "measure/view.h"

MetricRole metric_role(const MetricInfo *metric)
{
    if (str_is(metric->unit, UNIT_BYTES))
        return metric->snapshot ? ROLE_LIVE_MEMORY : ROLE_ALLOCATION;
    if (words_equal("delay:mutex|jdk.JavaMonitorEnter|profiler.NativeLock|lock", metric->name))
        return ROLE_LOCKS;
    if (words_equal("delay:block|delay|jdk.ThreadPark|jdk.SocketRead|jdk.SocketWrite|off-cpu",
                    metric->name))
        return ROLE_WAITS;
    if (str_is(metric->name, "critical-path"))
        return ROLE_SPANS;
    return words_equal("goroutine|goroutines", metric->name) ? ROLE_GOROUTINES : ROLE_WORK;
}

/* The default of all comes first, then a file's default. Other metrics of work, such as Go's count
 * of samples, only repeat one of those. */
Str metric_for_role(const Artifacts *artifacts, MetricRole role)
{
    Str usual = default_metric(artifacts), best = {0};
    int best_rank = 0;
    vec_each (artifact, artifacts) {
        const Profile *profile = &(*artifact)->profile;
        vec_each (metric, &profile->metrics) {
            int rank = str_equal(metric->info.name, usual) ? 3
                       : metric == profile->metrics.at + profile->default_metric
                           ? 2
                           : role != ROLE_WORK;
            if (metric_role(&metric->info) == role && rank > best_rank) {
                best = metric->info.name;
                best_rank = rank;
            }
        }
    }
    return best;
}
