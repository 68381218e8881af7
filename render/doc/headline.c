#include "doc/headline.h"

#include <math.h>

#include "measure/load_rules.h"

LoadMeasure headline_latency(const Group *group)
{
    static const double wanted[] = {95, 90, 50};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        double percent = group_nearest_percent(group, wanted[i]);
        if (!isnan(percent))
            return LOAD_PERCENTILE(percent);
    }
    return LOAD_MEASURE(MEASURE_MEAN);
}

/* The report leads with p95. */
static bool answers_reach_p95(const Artifact *load, Buf *why)
{
    return load_answers_reach(load, 95, why);
}

const QuotingRule latency_rules[LATENCY_RULES] = {{CODE_CLOSED_MODEL, load_supports_latency},
                                                  {CODE_UNANSWERED, answers_reach_p95},
                                                  {CODE_NO_COMMAND, load_has_command}};

const char *latency_label(const Artifact *load)
{
    const char *label = NULL;
    for (size_t i = 0; i < COUNT_OF(latency_rules); i++) {
        if (latency_rules[i].passes(load, NULL))
            continue;
        if (artifact_waiver(load, latency_rules[i].code).len == 0)
            return "unfit to quote";
        label = "waived";
    }
    return label;
}

const char *series_latency_label(const Series *latency)
{
    const char *worst = NULL;
    vec_each (load, &latency->sources) {
        const char *label = latency_label(*load);
        if (label && (!worst || strcmp(label, "waived") != 0))
            worst = label;
    }
    return worst;
}
