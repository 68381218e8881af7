#include "trend/history.h"

#include "base/number.h"
#include "trend/conditions.h"
#include "trend/shifts.h"
#include "trend/tracks.h"

static void add_shift(Shifts *shifts, const Prepared *prepared, const ChangePoint *change)
{
    const Track *track = prepared->track;
    const uint32_t *points = prepared->points.at;
    double before = prepared_restore(prepared, change->before);
    double after = prepared_restore(prepared, change->after);
    TrendFinding finding = {.code = change->is_drift ? TREND_DRIFT : TREND_STEP,
                            .from = points[change->from],
                            .at = points[change->at],
                            .until = points[change->until - 1] + 1,
                            .track = track,
                            .blamed = track->function == NO_ID ? NULL : track,
                            .ratio = after / before,
                            .is_worse = track_worsens(track, before, after)};
    /* A drift is told by the measured values at its two ends. */
    size_t end = MAX((change->until - change->at) / 8, (size_t)STEP_LEAST_RUNS);
    finding.before = track_level(track, finding.from,
                                 change->is_drift ? points[MAX(change->at, end)] : finding.at);
    finding.after = track_level(track, change->is_drift ? points[change->until - end] : finding.at,
                                finding.until);
    vec_push(shifts, (Shift){finding, after - before, false});
}

/* The few wholes get a fifth of the false alarms. All together get under half of the rate allowed,
 * because a short series understates the correlation of its noise. */
double level_for(const Trend *trend, const Track *track)
{
    bool is_whole = track->subject.len == 0;
    double peers =
        (double)(is_whole ? trend->whole_tracks : trend->tracks.len - trend->whole_tracks);
    return FALSE_ALARM_RATE * (is_whole ? 1 : 4) / 12 / peers;
}

static void find_shifts(const Trend *trend, Shifts *shifts)
{
    vec_each (track, &trend->tracks) {
        Prepared prepared;
        ChangePoints changes = {0};
        track_prepare(&prepared, trend, track, 0, trend->points.len, level_for(trend, track));
        find_change_points(&prepared.sequence, &changes);
        vec_each (change, &changes)
            add_shift(shifts, &prepared, change);
        vec_free(&changes);
        prepared_free(&prepared);
    }
}

static void mark_conditions(Trend *trend)
{
    for (size_t point = 1; point < trend->points.len; point++) {
        Buf text = {0};
        buf_printf(&text, "At %.*s, ", STR_ARG(trend->points.at[point].label));
        if (describe_new_conditions(trend, point, &text)) {
            buf_add_char(&text, '.');
            trend_add_finding(trend,
                              (TrendFinding){.code = TREND_CONDITIONS,
                                             .from = point - 1,
                                             .at = point,
                                             .until = point + 1,
                                             .before = NAN,
                                             .after = NAN,
                                             .ratio = NAN},
                              &text);
        }
        vec_free(&text);
    }
}

/* With fewer runs, only a change that dwarfs the noise can be confirmed. */
static bool has_enough(const Trend *trend)
{
    vec_each (track, &trend->tracks)
        if (track->dots.len >= DRIFT_LEAST_POINTS && trend->points.len > STEP_LEAST_RUNS)
            return true;
    return false;
}

void find_changes(Trend *trend)
{
    vec_each (track, &trend->tracks)
        trend->whole_tracks += track->subject.len == 0;
    Shifts shifts = {0};
    find_shifts(trend, &shifts);
    tell_shifts(trend, &shifts);
    mark_conditions(trend);
    trend->is_undecided = shifts.len == 0 && !has_enough(trend);
    if (trend->is_undecided)
        trend->headline = arena_printf(
            &trend->arena,
            "Undecided: %zu commits with these runs are too few to tell a change from noise. Give "
            "%d commits or more, or %d with several runs each; to compare two, use flamecite diff.",
            trend->points.len, DRIFT_LEAST_POINTS, STEP_LEAST_RUNS + 1);
    else if (shifts.len == 0)
        trend->headline = arena_printf(
            &trend->arena,
            "No lasting change stands out from the noise in %s commits. One in the last %d runs "
            "would not show yet; --gate judges the newest.",
            spell_count((double)trend->points.len).text, STEP_LEAST_RUNS - 1);
    vec_free(&shifts);
}
