#include "trend/newest.h"

#include "base/number.h"
#include "base/path.h"
#include "gather/gather.h"
#include "trend/conditions.h"
#include "trend/history.h"
#include "trend/point_names.h"
#include "trend/profile_tracks.h"
#include "trend/tracks.h"

enum { LEAST_LEVEL = 3, LONGEST_LEVEL = 30 };

/* The newest point of one track. */
typedef struct {
    const Track *track;
    size_t from;    /* the first point of the level before it */
    bool is_judged; /* that level is long enough */
    int direction;  /* 1 if it lies beyond the level's noise and is worse; -1 if better; else 0 */
    bool is_firm;   /* more than one run's luck shows it */
    double amount;  /* its difference from the level, as judged */
    double hidden;  /* the largest loss that could hide, as a fraction of the level */
} Latest;

typedef VEC(Latest) LatestOfAll;

/* The level starts at the last step, and at the last change of conditions. */
static size_t start_of_level(const Trend *trend, const Track *track, size_t earliest)
{
    size_t newest = trend->points.len - 1;
    Prepared history;
    ChangePoints changes = {0};
    track_prepare(&history, trend, track, earliest, newest, level_for(trend, track));
    find_change_points(&history.sequence, &changes);
    size_t count = history.points.len, start = count > LONGEST_LEVEL ? count - LONGEST_LEVEL : 0;
    if (changes.len > 0)
        start = MAX(start,
                    changes.at[0].is_drift ? count - DRIFT_LEAST_POINTS : vec_last(&changes)->at);
    size_t from = count ? history.points.at[start] : newest;
    vec_free(&changes);
    prepared_free(&history);
    return from;
}

/* Sampling explains a function's noise, and a count without scatter has none. Any other measure
 * needs repeats, or the point before it to agree. A profile's whole follows the machine. */
static bool is_firm(const Prepared *level, const Prepared *newest, double centre, double margin)
{
    double side = newest->values.at[0] > centre ? 1 : -1;
    bool is_repeated = newest->runs.at[0] >= STEP_LEAST_RUNS ||
                       side * (*vec_last(&level->values) - centre) > margin;
    return level->track->is_scaled || noise_band(level->sequence.values) == 0 ||
           (is_repeated && level->track->role != TRACK_PROFILE);
}

static Latest latest_of(const Trend *trend, const Track *track, size_t earliest)
{
    size_t last = trend->points.len - 1;
    Latest latest = {.track = track, .from = start_of_level(trend, track, earliest)};
    Prepared level, newest;
    track_prepare(&level, trend, track, latest.from, last, 0);
    track_prepare(&newest, trend, track, last, last + 1, 0);
    latest.is_judged = level.values.len >= LEAST_LEVEL && newest.values.len == 1;
    if (latest.is_judged) {
        Forecast forecast = forecast_next(&level.sequence);
        double value = newest.values.at[0], worse = track_worsens(track, 0, 1) ? 1 : -1;
        double margin =
            forecast.error * student_quantile(2 * level_for(trend, track), forecast.freedom);
        if (fabs(value - forecast.centre) > margin &&
            level.sequence.matters(&level, forecast.centre, value))
            latest.direction = track_worsens(track, forecast.centre, value) ? 1 : -1;
        latest.is_firm = is_firm(&level, &newest, forecast.centre, margin);
        double centre = prepared_restore(&level, forecast.centre);
        double bound = value + worse * forecast.error * student_quantile(0.1, forecast.freedom);
        latest.amount = prepared_restore(&level, value) - centre;
        latest.hidden = worse * (prepared_restore(&level, bound) / centre - 1);
    }
    prepared_free(&level);
    prepared_free(&newest);
    return latest;
}

/* Cost that only moved between functions is no change. */
static void cancel_moves(const Trend *trend, LatestOfAll *all)
{
    vec_each (whole, all) {
        if (whole->track->role != TRACK_PROFILE)
            continue;
        double net = 0, least = 0;
        for (Latest *part = whole + 1; part <= vec_last(all) && part->track->role == TRACK_FUNCTION;
             part++) {
            net += part->direction ? part->amount : 0;
            least = part->track->least_change / LEAST_FUNCTION_SHARE * EXPLAINED_PART *
                    trend->options.threshold;
        }
        for (Latest *part = whole + 1; part <= vec_last(all) && part->track->role == TRACK_FUNCTION;
             part++)
            if (part->direction * net < least)
                part->direction = 0;
    }
}

static const Latest *first_with(const LatestOfAll *all, int direction, bool must_be_firm)
{
    const Latest *best = NULL;
    vec_each (latest, all) {
        if (latest->direction != direction || (must_be_firm && !latest->is_firm))
            continue;
        const Track *track = latest->track;
        bool is_larger =
            best && track->role == TRACK_FUNCTION &&
            (best->track->role == TRACK_PROFILE ||
             (best->track->role == TRACK_FUNCTION && fabs(latest->amount) > fabs(best->amount)));
        if (!best || is_larger || track_rank(track) < track_rank(best->track))
            best = latest;
    }
    return best;
}

/* The first of the tracks whose noise decides: a load test's latency, else each subject's time,
 * else the whole of the first profile. */
static const Track *deciding_track(const Trend *trend)
{
    const Track *lead = NULL;
    vec_each (track, &trend->tracks)
        if (track->role != TRACK_FUNCTION && (!lead || track_rank(track) < track_rank(lead)))
            lead = track;
    const Track *latency = trend_latency(trend);
    return latency ? latency : lead;
}

static void describe(const Trend *trend, const Latest *latest, Buf *text)
{
    size_t last = trend->points.len - 1;
    describe_move(latest->track, track_level(latest->track, latest->from, last),
                  track_level(latest->track, last, last + 1), text);
    buf_printf(text, ", against the %zu commits before it.", last - latest->from);
}

/* Whether they are one measure, of the same or another subject. */
static bool are_peers(const Track *a, const Track *b)
{
    return a->kind == b->kind && a->role == b->role &&
           strcmp(a->measure.name, b->measure.name) == 0;
}

/* A whole that the point before has, and the newest lacks. */
static const Track *missing_whole(const Trend *trend)
{
    const Track *latency = trend_latency(trend);
    vec_each (track, &trend->tracks) {
        bool is_needed = track->role == TRACK_PROFILE || (latency && are_peers(track, latency)) ||
                         (track->kind && track->kind->gives_verdict);
        if (is_needed && vec_last(&track->dots)->point + 2 == trend->points.len)
            return track;
    }
    return NULL;
}

/* Among load tests the noisiest gives the verdict, as in `diff`. Among other subjects the typical
 * one does, and a noisier one is named. */
static Verdict judge_noise(const Trend *trend, const LatestOfAll *all, Buf *text)
{
    const Track *lead = deciding_track(trend);
    const Latest *noisiest = NULL;
    Numbers hidden = {0};
    vec_each (latest, all) {
        if (!latest->is_judged || !are_peers(latest->track, lead))
            continue;
        vec_push(&hidden, latest->hidden);
        noisiest = !noisiest || latest->hidden > noisiest->hidden ? latest : noisiest;
    }
    double usual = median_of(hidden.at, hidden.len);
    vec_free(&hidden);
    if (!noisiest || isnan(usual)) {
        buf_printf(text,
                   "nothing can be judged yet. The level before it needs %d commits under the same "
                   "conditions.",
                   LEAST_LEVEL);
        return VERDICT_INSUFFICIENT_RUNS;
    }
    if (lead->role == TRACK_WHOLE)
        usual = noisiest->hidden;
    double threshold = trend->options.threshold;
    double allowed =
        lead->role == TRACK_PROFILE ? room_in_totals(threshold) : MOST_HIDDEN * threshold;
    if (usual > allowed) {
        buf_printf(text, "a loss of %s could hide in the noise. Add runs, or quieten the machine.",
                   spell_share(usual).text);
        return VERDICT_TOO_NOISY;
    }
    const Latest *better = first_with(all, -1, true);
    const Latest *shown = better ? better : first_with(all, -1, false);
    if (shown)
        describe(trend, shown, text);
    else
        buf_printf(text,
                   "nothing lies beyond the noise of the level before. A loss of %s could hide.",
                   spell_share(fmax(usual, threshold)).text);
    if (shown && !better) {
        buf_add(text, STR(" That is a pass: " UNCONFIRMED_FALL "."));
        if (shown->track->role == TRACK_PROFILE)
            buf_add(text, STR(" No function accounts for it, so it may be a faster machine."));
        else
            buf_printf(text, " %d runs would decide.", STEP_LEAST_RUNS);
    }
    if (noisiest->hidden > allowed) {
        buf_printf(text, " The noise is greatest in the ");
        track_describe(noisiest->track, text);
        buf_printf(text, ", where a loss of %s could hide.", spell_share(noisiest->hidden).text);
    }
    return better ? VERDICT_IMPROVEMENT : VERDICT_NO_CHANGE;
}

static Verdict judge(const Trend *trend, const LatestOfAll *all, Buf *text)
{
    const Latest *firm = first_with(all, 1, true), *doubtful = first_with(all, 1, false);
    const Track *missing = missing_whole(trend);
    /* A step that the newest runs have only just confirmed is not yet the level. */
    vec_each (finding, &trend->findings) {
        if (finding->code != TREND_STEP || !finding->is_worse ||
            finding->at + STEP_LEAST_RUNS < trend->points.len ||
            (firm && firm->track != finding->track))
            continue;
        text->len = 0;
        buf_add(text, finding->text);
        return !firm && finding->track->role == TRACK_PROFILE ? VERDICT_SUSPECTED_REGRESSION
                                                              : VERDICT_REGRESSION;
    }
    if (firm) {
        describe(trend, firm, text);
        return VERDICT_REGRESSION;
    }
    if (doubtful) {
        describe(trend, doubtful, text);
        if (doubtful->track->role == TRACK_PROFILE)
            buf_add(text, STR(" No function accounts for it, so it may be a slower machine."));
        else
            buf_printf(text, " That may be one bad run; %d runs would decide.", STEP_LEAST_RUNS);
        return VERDICT_SUSPECTED_REGRESSION;
    }
    if (missing) {
        track_describe(missing, text);
        buf_add(text, STR(" was not measured, as it was for the commit before."));
        return VERDICT_NOT_COMPARABLE;
    }
    return judge_noise(trend, all, text);
}

/* Were tonight's capture empty, last night's would be judged again, and pass. */
static const Ignored *unread_at_end(const Trend *trend, const Evidence *evidence)
{
    const TrendPoint *newest = vec_last(&trend->points), *before = newest - 1;
    Str last = origin_of(*vec_last(&before->files));
    vec_each (ignored, &evidence->ignored) {
        if (compare_naturally(ignored->path, last) <= 0 ||
            str_is(ignored->reason, REPORT_OF_SEVERAL))
            continue;
        vec_each (file, &newest->files) {
            Str path = origin_of(*file);
            bool is_alike = str_equal(path_folder(path), path_folder(last))
                                ? str_equal(path_extension(path), path_extension(ignored->path))
                                : str_equal(str_basename(path), str_basename(ignored->path));
            if (is_alike)
                return ignored;
        }
    }
    return NULL;
}

Newest judge_newest(Trend *trend, const Evidence *evidence)
{
    size_t last = trend->points.len - 1, earliest = 0;
    vec_each (finding, &trend->findings)
        if (finding->code == TREND_CONDITIONS)
            earliest = MAX(earliest, finding->at);
    Buf text = {0};
    buf_printf(&text, "At %.*s, ", STR_ARG(trend->points.at[last].label));
    Verdict verdict = VERDICT_NOT_COMPARABLE;
    LatestOfAll all = {0};
    const Ignored *unread = unread_at_end(trend, evidence);
    if (unread) {
        text.len = 0;
        buf_printf(&text, "%.*s may be the newest capture, but was not read: %.*s.",
                   STR_ARG(unread->path), STR_ARG(unread->reason));
    } else if (describe_new_conditions(trend, last, &text)) {
        buf_add_char(&text, '.');
    } else {
        vec_each (track, &trend->tracks)
            vec_push(&all, latest_of(trend, track, earliest));
        cancel_moves(trend, &all);
        verdict = judge(trend, &all, &text);
    }
    bool passes = verdict == VERDICT_NO_CHANGE || verdict == VERDICT_IMPROVEMENT;
    Newest newest = {verdict,
                     passes                          ? GATE_PASS
                     : verdict == VERDICT_REGRESSION ? GATE_FAIL
                                                     : GATE_UNDECIDED,
                     arena_copy(&trend->arena, buf_str(&text))};
    vec_free(&all);
    vec_free(&text);
    return newest;
}
