#include "compare/metrics.h"

#include "compare/reasons.h"

/* A metric, and the format that it came in. `info` is NULL when there is none. */
typedef struct {
    const MetricInfo *info;
    Str format;
} Found;

static Found find_metric(const Group *group, Str name)
{
    vec_each (artifact, &group->artifacts) {
        const Metric *metric = profile_metric(&(*artifact)->profile, name);
        if (metric)
            return (Found){&metric->info, (*artifact)->format};
    }
    return (Found){0};
}

static bool measures_time(const MetricInfo *metric)
{
    return str_is(metric->unit, UNIT_NANOSECONDS) || str_is(metric->unit, UNIT_SAMPLES) ||
           (str_is(metric->name, "samples") && str_is(metric->unit, UNIT_COUNT));
}

/* perf writes "cycles:u" or "cycles:P" for the event "cycles", depending on its privileges. */
static Str without_modifiers(Str name)
{
    size_t colon = str_find_last_char(name, ':');
    return colon != STR_NOWHERE && name.len - colon <= 4 ? str_head(name, colon) : name;
}

/* A saved report may hold Go's "delay:mutex" or "delay:block" as plain "delay". */
static bool is_plain_name_of(Str plain, Str name)
{
    return (str_eat_end(&name, ":mutex") || str_eat_end(&name, ":block")) && str_equal(plain, name);
}

static bool are_alike(Found before, Found after)
{
    const MetricInfo *a = before.info;
    const MetricInfo *b = after.info;
    if (!a || !b || (a->clock && b->clock && a->clock != b->clock))
        return false;
    /* Folded weights of no stated unit may be anything. */
    if (a->unit.len == 0 || b->unit.len == 0)
        return true;
    bool both_time = measures_time(a) && measures_time(b);
    if (!both_time && !str_equal(a->unit, b->unit))
        return false;
    if (str_equal(without_modifiers(a->name), without_modifiers(b->name)) ||
        is_plain_name_of(a->name, b->name) || is_plain_name_of(b->name, a->name))
        return true;
    if (str_equal(before.format, after.format))
        return both_time && a->clock && b->clock;
    return both_time || (str_is(a->unit, UNIT_BYTES) && a->snapshot == b->snapshot);
}

static void find_pair(const Comparison *comparison, Str name, Found pair[SIDE_COUNT])
{
    each_side (side)
        pair[side] = find_metric(comparison->groups[side], name);
}

static void choose_pair(const Comparison *comparison, const Found usual[SIDE_COUNT],
                        Found pair[SIDE_COUNT])
{
    const CompareOptions *options = &comparison->options;
    if (options->two_columns) {
        each_side (side)
            pair[side] =
                find_metric(comparison->groups[side],
                            str_of((side == AFTER) != options->swap_columns ? "after" : "before"));
        return;
    }
    if (options->filter && options->filter->metric.len > 0) {
        find_pair(comparison, options->filter->metric, pair);
        /* The side that lacks it may be in another format, with its own name for the same. */
        each_side (side)
            if (!pair[side].info && pair[!side].info)
                pair[side] = usual[side];
        return;
    }
    /* Work that moved into native code is the default metric of the after side alone. */
    bool after_first = str_is(usual[AFTER].info->name, METRIC_JAVA_AND_NATIVE);
    each_side (side) {
        find_pair(comparison, usual[after_first ? !side : side].info->name, pair);
        if (are_alike(pair[BEFORE], pair[AFTER]))
            return;
    }
    each_side (side)
        pair[side] = usual[side];
}

static Str describe_metric(Comparison *comparison, const MetricInfo *metric)
{
    Spelled measure = spell_measure(metric);
    if (str_is(metric->name, measure.text))
        return metric->name;
    return compare_text(comparison, "%.*s (%s)", STR_ARG(metric->name), measure.text);
}

bool compare_metrics(Comparison *comparison, MetricInfo metrics[SIDE_COUNT], Buf *differences)
{
    Found usual[SIDE_COUNT];
    each_side (side) {
        const Group *group = comparison->groups[side];
        usual[side] = find_metric(group, default_metric(&group->artifacts));
    }
    if (!usual[BEFORE].info != !usual[AFTER].info)
        compare_caveat(comparison, CODE_ONE_SIDED,
                       compare_text(comparison,
                                    "Only the %s side has profiles, so no functions are compared.",
                                    side_name(usual[BEFORE].info ? BEFORE : AFTER)));
    if (!usual[BEFORE].info || !usual[AFTER].info)
        return false;

    Found pair[SIDE_COUNT];
    choose_pair(comparison, usual, pair);
    if (!pair[BEFORE].info || !pair[AFTER].info) {
        /* Building the view then fails, and lists the metrics that there are. */
        const Filter *filter = comparison->options.filter;
        metrics[BEFORE] = metrics[AFTER] = (MetricInfo){.name = filter ? filter->metric : STR("")};
        return true;
    }
    each_side (side)
        metrics[side] = *pair[side].info;
    if (comparison->options.two_columns)
        return true;
    Str before = describe_metric(comparison, &metrics[BEFORE]);
    Str after = describe_metric(comparison, &metrics[AFTER]);
    if (!are_alike(pair[BEFORE], pair[AFTER])) {
        buf_printf(differences, "The metric differs: %.*s before, %.*s after. ", STR_ARG(before),
                   STR_ARG(after));
        return false;
    }
    if (!str_equal(pair[BEFORE].format, pair[AFTER].format) || !str_equal(before, after))
        compare_caveat(
            comparison, CODE_LIKE_METRIC,
            compare_text(
                comparison,
                "The before side is %.*s from %.*s, and the after side %.*s from %.*s. "
                "Profilers name and attribute frames differently, which can look like a change.",
                STR_ARG(before), STR_ARG(pair[BEFORE].format), STR_ARG(after),
                STR_ARG(pair[AFTER].format)));
    return true;
}
