#include "trend/trend.h"

#include "base/number.h"
#include "base/path.h"
#include "base/sort.h"
#include "measure/selected_endpoint.h"
#include "runs/conditions.h"
#include "runs/partners.h"
#include "runs/steps.h"
#include "trend/growth.h"
#include "trend/history.h"
#include "trend/knee.h"
#include "trend/one_run.h"
#include "trend/point_names.h"
#include "trend/points.h"
#include "trend/profile_tracks.h"
#include "trend/tracks.h"

/* The ratio of the highest rate to the lowest from which groups are the steps of a ramp. */
#define RAMP_SPAN 1.15

enum { LEAST_SNAPSHOTS = 3, MOST_REPEATS_OF_STEP = 5 };

static const char *const axis_names[] = {"", "time", "rate", "commit"};

const char *trend_axis_name(TrendAxis axis)
{
    return axis_names[axis];
}

bool trend_axis_parse(Str name, TrendAxis *axis)
{
    for (*axis = BY_TIME; *axis <= BY_COMMIT; (*axis)++)
        if (str_is(name, axis_names[*axis]))
            return true;
    return false;
}

const char *trend_code_name(TrendCode code)
{
    static const char *const names[] = {"growth", "knee",       "step",    "drift",
                                        "moved",  "conditions", "warm-up", "stall"};
    return names[code];
}

void capitalise(Buf *text)
{
    if (text->len > 1 && text->at[0] >= 'a' && text->at[0] <= 'z' && !is_digit(text->at[1]))
        text->at[0] = (char)(text->at[0] - 'a' + 'A');
}

void trend_add_finding(Trend *trend, TrendFinding finding, Buf *text)
{
    capitalise(text);
    finding.text = arena_copy(&trend->arena, buf_str(text));
    if (finding.blamed && finding.function.len == 0)
        finding.function = finding.blamed->subject;
    if (finding.code != TREND_GROWTH) {
        finding.slope = NAN;
        finding.interval = NO_INTERVAL;
    }
    vec_push(&trend->findings, finding);
    vec_free(text);
}

static bool spans_rates(const Grouping *grouping)
{
    double lowest = INFINITY, highest = 0;
    size_t steps = 0;
    vec_each (group, &grouping->groups) {
        const Artifact *load = group->runs.len ? group->runs.at[0].load : NULL;
        if (!load || group->is_later_subject)
            continue;
        double rate = load_setup_of(load).rate;
        rate = isnan(rate) ? load_offered_rate(load->load) : rate;
        lowest = fmin(lowest, rate);
        highest = fmax(highest, rate);
        steps++;
    }
    return steps > 1 && highest > lowest * RAMP_SPAN;
}

size_t count_values(const Artifacts *files, const char *key)
{
    Names values = {0};
    vec_each (file, files)
        if (provenance_get(&(*file)->provenance, key).len > 0)
            names_intern(&values, provenance_get(&(*file)->provenance, key));
    size_t count = values.texts.len;
    names_free(&values);
    return count;
}

/* A closed model ramps by its connections. Many nights whose load was raised once are no ramp. */
static bool is_ramp(const Grouping *grouping, const Artifacts *files)
{
    bool has_rates = spans_rates(grouping);
    size_t steps = has_rates ? grouping->groups.len : count_values(files, "connections");
    return (has_rates || steps >= LEAST_STAGES) &&
           count_commits(files) <= MOST_REPEATS_OF_STEP * steps;
}

bool holds_level(const Artifact *file)
{
    const Profile *profile = &file->profile;
    return profile->metrics.len > 0 && profile->metrics.at[profile->default_metric].info.snapshot;
}

/* Snapshots in each of several folders are those of several processes. */
static bool are_snapshots(const Grouping *grouping, const Artifacts *files)
{
    size_t most = 0, levels = 0;
    Str folder = {0};
    vec_each (related, &grouping->relations) {
        if (related->relation != RELATION_SNAPSHOTS)
            continue;
        if (most > 0 && !str_equal(folder, shared_folder(&related->files)))
            return false;
        folder = shared_folder(&related->files);
        most = MAX(most, related->files.len);
    }
    vec_each (file, files)
        levels += holds_level(*file) &&
                  str_equal(path_folder((*file)->path), path_folder(files->at[0]->path));
    return most >= LEAST_SNAPSHOTS || levels == files->len;
}

/* The load result of the only run, if it has raw points. */
static const Artifact *only_timed_run(const Grouping *grouping)
{
    if (grouping->groups.len != 1)
        return NULL;
    const Artifact *found = NULL;
    vec_each (run, &grouping->groups.at[0].runs) {
        if (run->load && (found || run->load->load->series.len == 0))
            return NULL;
        found = run->load ? artifact_as_read(run->load) : found;
    }
    return found;
}

static void find_points(Trend *trend, const Artifacts *files)
{
    TrendAxis *axis = &trend->options.axis;
    bool names_commits = count_values(files, "commit") > 1 || count_values(files, "order") > 1;
    if (*axis == BY_COMMIT || (*axis == BY_INFERENCE && names_commits)) {
        *axis = BY_COMMIT;
        points_by_commit(trend, files);
        return;
    }
    Grouping grouping;
    grouping_build(&grouping, files);
    bool has_snapshots = are_snapshots(&grouping, files);
    const Artifact *run = has_snapshots && *axis != BY_RATE ? NULL : only_timed_run(&grouping);
    if (*axis == BY_INFERENCE && run)
        *axis = count_stages(run->load) >= LEAST_STAGES ? BY_RATE : BY_TIME;
    else if (*axis == BY_INFERENCE)
        *axis = is_ramp(&grouping, files) ? BY_RATE : has_snapshots ? BY_TIME : BY_COMMIT;
    trend->one_run = run;
    if (run && *axis == BY_RATE)
        follow_stages(trend, run->load);
    else if (run)
        follow_seconds(trend, run->load);
    else if (*axis == BY_RATE)
        points_by_rate(trend, files, spans_rates(&grouping) ? &grouping : NULL);
    else if (*axis == BY_TIME)
        points_by_time(trend, files);
    else
        points_by_commit(trend, files);
    grouping_free(&grouping);
}

/* A point with one subject has no name for it, and takes the one that its neighbour uses. */
static void name_lone_subject(Grouping *grouping, const Grouping *neighbour)
{
    if (grouping->groups.len != 1 || grouping->groups.at[0].subject.len > 0 ||
        neighbour->groups.len == 0)
        return;
    const Group *partner = partner_of(grouping->groups.at, neighbour->groups.at);
    if (partner)
        grouping->groups.at[0].subject = arena_copy(&grouping->arena, partner->subject);
}

/* Along commits, the points beside one show its subjects, as the other side does in `diff`. */
static void group_points(Trend *trend)
{
    TrendPoint *points = trend->points.at;
    size_t count = trend->points.len;
    bool by_commit = trend->options.axis == BY_COMMIT;
    Artifacts beside = {0};
    for (size_t i = 0; i < count; i++) {
        beside.len = 0;
        for (size_t other = i > 0 ? i - 1 : 1; by_commit && other < MIN(i + 2, count); other += 2)
            vec_each (file, &points[other].files)
                vec_push(&beside, *file);
        grouping_build_among(&points[i].grouping, &points[i].files, &beside);
        grouping_select_endpoint(&points[i].grouping, trend->options.filter);
    }
    vec_free(&beside);
    for (size_t i = 1; by_commit && i < count; i++)
        name_lone_subject(&points[i].grouping, &points[i - 1].grouping);
    for (size_t i = count - 1; by_commit && i > 0; i--)
        name_lone_subject(&points[i - 1].grouping, &points[i].grouping);
}

/* One of each code stands for the rest. A ramp is meant to miss its rate, and a series of snapshots
 * to count from the start. */
static void adopt_caveats(Trend *trend, const Artifacts *files)
{
    Names codes = {0};
    names_intern(&codes, code_str(CODE_CUMULATIVE));
    if (trend->options.axis == BY_RATE)
        names_intern(&codes, code_str(CODE_RATE_MISSED));
    vec_each (file, files) {
        vec_each (caveat, &(*file)->caveats) {
            size_t known = codes.texts.len;
            bool names_file = str_has(caveat->text, (*file)->path.ptr);
            if (names_intern(&codes, caveat->code) == known)
                vec_push(&trend->caveats,
                         (Caveat){caveat->code,
                                  arena_printf(&trend->arena, "%s%s%.*s",
                                               names_file ? "" : (*file)->path.ptr,
                                               names_file ? "" : ": ", STR_ARG(caveat->text))});
        }
    }
    names_free(&codes);
}

/* Losses that still last come first, then other losses, gains, and what is neither. */
static int urgency(const Trend *trend, const TrendFinding *finding)
{
    if (finding->is_worse)
        return finding->until == trend->points.len ? 0 : 1;
    if (finding->code == TREND_CONDITIONS || finding->code == TREND_WARM_UP)
        return 4;
    return finding->code == TREND_MOVED ? 3 : 2;
}

static int by_urgency(const void *context, uint32_t a, uint32_t b)
{
    const Trend *trend = context;
    return ORDER(urgency(trend, &trend->findings.at[a]), urgency(trend, &trend->findings.at[b]));
}

bool trend_build(Trend *trend, const Stacks *stacks, const Artifacts *files, TrendOptions options,
                 Error *err)
{
    static const char *const needs[] = {
        [BY_TIME] = "several snapshots of one process, or the raw points of one load run",
        [BY_RATE] = "load results at several rates, or the raw points of one run with stages",
        [BY_COMMIT] = "a file, a folder or a report for each of several commits",
    };
    *trend = (Trend){.options = options, .stacks = stacks};
    find_points(trend, files);
    TrendAxis axis = trend->options.axis;
    if (trend->points.len < 2)
        return fail(err, NOWHERE, "the inputs make %s, and a trend by %s needs %s",
                    trend->points.len ? "one point" : "no point", axis_names[axis], needs[axis]);
    if (trend->one_run && options.filter->endpoint.len > 0)
        return fail(err, where_file(trend->one_run->path.ptr),
                    "has latency over time only for the whole run; leave out --label");
    if (!trend->one_run) {
        group_points(trend);
        follow_measures(trend);
        if (!follow_profiles(trend, err))
            return false;
    }
    if (axis == BY_RATE)
        find_knee(trend);
    else if (axis == BY_COMMIT)
        find_changes(trend);
    else if (trend->one_run)
        find_within_run(trend);
    else
        find_growth(trend);
    if (axis == BY_COMMIT || trend->one_run)
        sort_items(trend->findings.at, trend->findings.len, sizeof(TrendFinding), by_urgency,
                   trend);
    adopt_caveats(trend, files);
    if (trend->headline.len == 0 && trend->findings.len > 0)
        trend->headline = trend->findings.at[0].text;
    return true;
}

void trend_free(Trend *trend)
{
    vec_each (point, &trend->points) {
        grouping_free(&point->grouping);
        vec_free(&point->files);
    }
    vec_each (track, &trend->tracks)
        vec_free(&track->dots);
    vec_free(&trend->points);
    vec_free(&trend->tracks);
    vec_free(&trend->findings);
    vec_free(&trend->caveats);
    stand_ins_free(&trend->stand_ins);
    arena_free(&trend->arena);
}
