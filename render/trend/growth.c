#include "trend/growth.h"

#include "base/number.h"
#include "stats/rise.h"
#include "trend/tracks.h"

/* A function holds the growth of a whole when it has this part of its slope. */
#define HOLDING_PART 0.5
/* Growth counts from this part of the level that it reaches, and of the whole's. */
#define LEAST_GROWTH 0.1
#define LEAST_OF_WHOLE 0.05

typedef struct {
    const Track *track;
    Rise rise;
    size_t first, last; /* the points that it spans */
    bool ends_idle;
} Growth;

static const Track *whole_of(const Trend *trend, const Track *part)
{
    vec_each (track, &trend->tracks)
        if (track->subject.len == 0 && track->kind == part->kind &&
            str_equal(track->family, part->family) &&
            strcmp(track->measure.name, part->measure.name) == 0)
            return track;
    return NULL;
}

/* A point may hold several runs, which show nothing of time. */
static size_t count_points(const Track *track)
{
    size_t points = 0;
    vec_each (dot, &track->dots)
        points += dot == track->dots.at || dot[-1].point != dot->point;
    return points;
}

static bool is_long(const Track *track)
{
    return count_points(track) >= RISE_LEAST_POINTS;
}

static bool is_large(const Trend *trend, const Track *track)
{
    const Track *whole = track->role == TRACK_FUNCTION ? whole_of(trend, track) : NULL;
    if (!is_long(track) || track->measure.better != LESS_IS_BETTER)
        return false;
    double last = vec_last(&track->dots)->value, least = last;
    vec_each (dot, &track->dots)
        least = fmin(least, dot->value);
    return last - least > LEAST_GROWTH * last &&
           (!whole || last - least >= LEAST_OF_WHOLE * vec_last(&whole->dots)->value);
}

/* A leak stops when the load does, which would look like the end of a warm-up. So snapshots of an
 * idle process are left out, as long as the level stays up through them. */
static Growth growth_of(const Trend *trend, const Track *track, double level, bool skips_idle)
{
    Numbers x = {0}, y = {0};
    Ids points = {0};
    vec_each (dot, &track->dots) {
        if (skips_idle && trend->points.at[dot->point].is_idle)
            continue;
        vec_push(&x, trend->points.at[dot->point].x);
        vec_push(&y, dot->value);
        vec_push(&points, dot->point);
    }
    Growth growth = {.track = track, .rise = find_rise(x.at, (Values){y.at, y.len}, level)};
    if (points.len > 0 && growth.rise.keeps_rising) {
        const Dot *end = vec_last(&track->dots);
        growth.first = points.at[growth.rise.from];
        growth.last = *vec_last(&points);
        growth.ends_idle = growth.last != end->point;
        growth.rise.keeps_rising = end->value >= (y.at[growth.rise.from] + *vec_last(&y)) / 2;
    }
    vec_free(&x);
    vec_free(&y);
    vec_free(&points);
    return growth;
}

static void tell(Trend *trend, const Growth *growth, const Growth *holder)
{
    const Track *track = growth->track;
    const Measure *measure = &track->measure;
    const TrendPoint *first = &trend->points.at[growth->first];
    const TrendPoint *last = &trend->points.at[growth->last];
    TrendFinding finding = {.code = TREND_GROWTH,
                            .from = growth->first,
                            .at = growth->first,
                            .until = growth->last + 1,
                            .track = track,
                            .blamed =
                                holder && holder->track->function != NO_ID ? holder->track : NULL,
                            .before = track_level(track, growth->first, growth->first + 1),
                            .after = track_level(track, growth->last, growth->last + 1),
                            .is_worse = true,
                            .slope = growth->rise.slope,
                            .interval = growth->rise.interval};
    finding.blamed_slope = holder ? holder->rise.slope : NAN;
    finding.ratio = finding.after / finding.before;
    const char *per = trend->has_clock ? "a second" : "a snapshot";
    Buf text = {0};
    track_describe(track, &text);
    buf_printf(&text, " keeps rising, by %s %s", spell_value(measure, finding.slope).text, per);
    Spelled low = spell_value(measure, finding.interval.low);
    Spelled high = spell_value(measure, finding.interval.high);
    if (strcmp(low.text, high.text) != 0)
        buf_printf(&text, " (%s to %s, at 95%%)", low.text, high.text);
    buf_printf(&text, ": from %s to %s in ", spell_value(measure, finding.before).text,
               spell_value(measure, finding.after).text);
    if (trend->has_clock)
        buf_printf(&text, "%s.", spell_ms((last->x - first->x) * 1000).text);
    else
        buf_printf(&text, "%zu snapshots.", growth->last - growth->first + 1);
    if (holder && holder != growth) {
        buf_add(&text, STR(" It grows in "));
        track_add_subject(holder->track, &text);
        buf_printf(&text, ", by %s %s.", spell_value(measure, holder->rise.slope).text, per);
    }
    if (growth->ends_idle)
        buf_add(&text, STR(" The process was then idle, and the level stayed up."));
    trend_add_finding(trend, finding, &text);
}

typedef VEC(Growth) Growths;

/* Wholes first, then the measure that best stands for a subject, then the steepest. */
static int by_importance(const void *first, const void *second)
{
    const Growth *a = first, *b = second;
    int order = ORDER(a->track->subject.len > 0, b->track->subject.len > 0);
    order = order ? order : ORDER(track_rank(a->track), track_rank(b->track));
    order = order ? order : ORDER(b->rise.slope, a->rise.slope);
    return order ? order : ORDER(a->track, b->track);
}

static void tell_all(Trend *trend, Growths *growths)
{
    vec_sort(growths, by_importance);
    vec_each (growth, growths) {
        if (!growth->rise.keeps_rising)
            continue;
        const Growth *holder = growth->track->role == TRACK_FUNCTION ? growth : NULL;
        for (Growth *other = growth + 1; other <= vec_last(growths); other++) {
            if (!holder && other->track->subject.len > 0 &&
                whole_of(trend, other->track) == growth->track &&
                other->rise.slope >= HOLDING_PART * growth->rise.slope)
                holder = other;
            if (tracks_share_subject(other->track, growth->track) ||
                (holder && tracks_share_subject(other->track, holder->track)))
                other->rise.keeps_rising = false;
        }
        tell(trend, growth, holder);
    }
}

static void note_short_series(Trend *trend)
{
    trend->is_undecided = true;
    vec_each (track, &trend->tracks)
        trend->is_undecided &= !is_long(track);
    vec_each (track, &trend->tracks) {
        if (trend->is_undecided || track->role != TRACK_PROFILE || is_long(track))
            continue;
        Str text =
            arena_printf(&trend->arena,
                         "Only %zu snapshots hold the %s, which is too few to tell growth from "
                         "noise. Take %d or more.",
                         count_points(track), track->measure.title, RISE_LEAST_POINTS);
        caveats_add(&trend->caveats, (Caveat){code_str(CODE_FEW_POINTS), text});
    }
}

void find_growth(Trend *trend)
{
    TrackList tested = {0};
    Growths growths = {0};
    vec_each (track, &trend->tracks)
        if (is_large(trend, track))
            vec_push(&tested, track);
    vec_each (track, &tested) {
        double level = FALSE_ALARM_RATE / (double)MAX(tested.len, (size_t)2);
        Growth growth = growth_of(trend, *track, level, true);
        if (!growth.rise.keeps_rising)
            growth = growth_of(trend, *track, level, false);
        if (growth.rise.keeps_rising)
            vec_push(&growths, growth);
    }
    tell_all(trend, &growths);
    note_short_series(trend);
    if (trend->is_undecided)
        trend->headline = arena_printf(
            &trend->arena,
            "Undecided: these snapshots are too few to tell growth from noise, or hold only "
            "counters. Take %d or more of a level such as memory in use, under steady load.",
            RISE_LEAST_POINTS);
    else if (growths.len == 0)
        trend->headline = arena_printf(&trend->arena,
                                       "Nothing keeps rising over these %s snapshots. A warm-up, "
                                       "one jump and a sawtooth do not count as growth.",
                                       spell_count((double)trend->points.len).text);
    vec_free(&tested);
    vec_free(&growths);
}
