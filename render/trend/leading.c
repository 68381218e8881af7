#include "trend/leading.h"

#include "base/path.h"
#include "stats/rise.h"

/* With fewer points, each is worth its own sections. */
enum { LEAST_STEPS = 3, LEAST_COMMITS = 4 };

static bool may_be_series(const Artifacts *files, const Grouping *grouping)
{
    vec_each (related, &grouping->relations)
        if (related->relation == RELATION_SNAPSHOTS && related->files.len >= RISE_LEAST_POINTS)
            return true;
    size_t timed = 0, levels = 0;
    vec_each (file, files) {
        timed += (*file)->load && (*file)->load->series.len > 0;
        levels += holds_level(*file);
    }
    return timed == 1 || levels >= RISE_LEAST_POINTS || grouping->groups.len >= LEAST_STEPS ||
           count_values(files, "connections") >= LEAST_STEPS;
}

/* Groups may differ for other reasons, such as their datasets, and are then no history. */
static bool are_commits(const Artifacts *files)
{
    vec_each (file, files)
        if (provenance_get(&(*file)->provenance, "commit").len == 0 &&
            relation_stated(*file) != RELATION_STEPS)
            return false;
    return true;
}

/* A folder is read in natural order, so any other order was named. */
static void find_named_order(const Artifacts *files, Ids *named)
{
    bool is_natural = true;
    for (uint32_t i = 0; i < files->len; i++) {
        is_natural &= i == 0 || compare_naturally(files->at[i - 1]->path, files->at[i]->path) <= 0;
        vec_push(named, i);
    }
    if (is_natural)
        vec_free(named);
}

TrendPart trend_for_report(Trend *trend, const Stacks *stacks, const Artifacts *files,
                           const Grouping *grouping, const Filter *filter)
{
    *trend = (Trend){0};
    if (!may_be_series(files, grouping))
        return TREND_ABSENT;
    Ids named = {0};
    find_named_order(files, &named);
    TrendOptions options = {BY_INFERENCE, filter, DEFAULT_THRESHOLD, named.at};
    Error no_series;
    bool is_built = trend_build(trend, stacks, files, options, &no_series);
    vec_free(&named);
    trend->options.named = NULL;
    if (!is_built)
        return TREND_ABSENT;
    bool is_closed_ramp = trend->options.axis == BY_RATE && grouping->groups.len == 1;
    if (trend->one_run || trend->options.axis == BY_TIME || is_closed_ramp)
        return trend->findings.len > 0 && trend->findings.at[0].is_worse ? TREND_LEADS
                                                                         : TREND_ABSENT;
    Groups groups = {0};
    grouping_first_subjects(grouping, &groups);
    bool is_series =
        groups.len == trend->points.len &&
        (trend->options.axis == BY_RATE ? groups.len >= LEAST_STEPS
                                        : groups.len >= LEAST_COMMITS && are_commits(files));
    vec_free(&groups);
    return is_series ? TREND_REPLACES : TREND_ABSENT;
}
