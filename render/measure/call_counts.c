#include "measure/call_counts.h"

#include "model/samples.h"

double *call_counts(const View *view)
{
    if (!view->metric.instrumented || str_is(view->metric.name, METRIC_CALLS) ||
        view->tree.total[TRIE_ROOT].weight != view->whole.weight)
        return NULL;
    double *calls = mem_new(double, view->stacks->functions.len);
    vec_each (artifact, &view->artifacts) {
        const Metric *metric = profile_metric(&(*artifact)->profile, STR(METRIC_CALLS));
        if (!metric) {
            free(calls);
            return NULL;
        }
        each_sample (sample, metric)
            calls[stack_frame(view->stacks, sample->stack)->function] += (double)sample->weight;
    }
    return calls;
}
