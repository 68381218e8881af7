#include "trend/knee.h"

#include "base/number.h"
#include "trend/tracks.h"

/* A step fails when this share more of its requests fail than at the lightest step. */
#define FAILING_SHARE 0.01
#define KNEE_RATIO 3
/* The lightest step ran cold when its latency is this many times that of the next. */
#define COLD_RATIO 2
/* A cost per request rose when it is this many times that of the step before. */
#define RISEN_RATIO 1.25

static double at_point(const Track *track, size_t point)
{
    return track ? track_level(track, point, point + 1) : NAN;
}

/* The median over the step's runs. The stages of one run have a track for it. */
static double shortfall_at(const Trend *trend, size_t point)
{
    Numbers shares = {0};
    vec_each (group, &trend->points.at[point].grouping.groups)
        vec_each (run, &group->runs)
            if (run->load && run_is_counted(group, run))
                vec_push(&shares, load_shortfall(run->load->load));
    double share = trend->one_run ? at_point(trend_whole(trend, "missed"), point)
                                  : median_of(shares.at, shares.len);
    vec_free(&shares);
    return share;
}

static void add_joint(Buf *text)
{
    buf_add(text, text->len ? STR(", and ") : STR(""));
}

static Str breach_at(Trend *trend, size_t point)
{
    const Track *latency = trend_latency(trend), *errors = trend_whole(trend, "error-rate");
    Buf text = {0};
    double shortfall = shortfall_at(trend, point), failed = at_point(errors, point);
    if (shortfall > MOST_SHORTFALL)
        buf_printf(&text, "%s of its load was never sent", spell_share(shortfall).text);
    if (failed > FAILING_SHARE + (point ? fmin(at_point(errors, 0), FAILING_SHARE) : 0)) {
        add_joint(&text);
        buf_printf(&text, "%s of its requests failed", spell_share(failed).text);
    }
    bool ran_cold = point > 1 && at_point(latency, 0) >= COLD_RATIO * at_point(latency, 1);
    double lightest = at_point(latency, ran_cold ? 1 : 0), own = at_point(latency, point);
    if (latency && lightest > 0 && own >= KNEE_RATIO * lightest) {
        add_joint(&text);
        buf_printf(&text, "%s is %s, against %s at the %s", latency->measure.name,
                   spell_value(&latency->measure, own).text,
                   spell_value(&latency->measure, lightest).text,
                   ran_cold ? "second step (the first ran cold)" : "lightest step");
    }
    Str breach = arena_copy(&trend->arena, buf_str(&text));
    vec_free(&text);
    return breach;
}

static bool is_time_per_request(const Track *track)
{
    return measure_dimension(&track->measure) == AS_TIME &&
           (track->is_per_request || strcmp(track->measure.name, "time-per-request") == 0);
}

static double rise_in_ms(const Track *track, size_t knee)
{
    return measure_in_dimension(&track->measure, at_point(track, knee) - at_point(track, knee - 1));
}

/* The cost per request that rose most: a whole, or with `whole` a part of it. */
static const Track *most_risen(const Trend *trend, size_t knee, const Track *whole)
{
    const Track *best = NULL;
    vec_each (track, &trend->tracks) {
        bool is_wanted = whole ? track->subject.len > 0 && track->kind == whole->kind &&
                                     strcmp(track->measure.name, whole->measure.name) == 0
                               : track->subject.len == 0;
        if (is_wanted && is_time_per_request(track) &&
            at_point(track, knee) > RISEN_RATIO * at_point(track, knee - 1) &&
            (!best || rise_in_ms(track, knee) > rise_in_ms(best, knee)))
            best = track;
    }
    return best;
}

static const Track *first_cost(const Trend *trend, size_t knee)
{
    vec_each (track, &trend->tracks)
        if (track->subject.len == 0 && is_time_per_request(track) &&
            !isnan(rise_in_ms(track, knee)))
            return track;
    return NULL;
}

/* Returns the function that holds most of the rise, if any does. */
static const Track *describe_cost(const Trend *trend, size_t knee, Buf *text)
{
    const Track *risen = most_risen(trend, knee, NULL), *steady = first_cost(trend, knee);
    const Track *mean = trend_whole(trend, "mean");
    double waited = mean ? rise_in_ms(mean, knee) : NAN;
    if (!risen && steady) {
        buf_add(text, STR(" No measured cost rose there: "));
        track_describe(steady, text);
        buf_printf(text, " was %s, and is %s.",
                   spell_value(&steady->measure, at_point(steady, knee - 1)).text,
                   spell_value(&steady->measure, at_point(steady, knee)).text);
    }
    const Track *part = risen ? most_risen(trend, knee, risen) : NULL;
    if (risen) {
        buf_add(text, STR(" There "));
        describe_move(risen, at_point(risen, knee - 1), at_point(risen, knee), text);
        part = part && rise_in_ms(part, knee) >= rise_in_ms(risen, knee) / 2 ? part : NULL;
        if (part) {
            buf_add(text, STR(", mostly in "));
            track_add_subject(part, text);
        }
        buf_add_char(text, '.');
    }
    if (steady && waited > 0 && waited > 2 * (risen ? rise_in_ms(risen, knee) : 0))
        buf_printf(text,
                   " Mean latency rose by %s, so requests wait: for a processor, a lock, a pool or "
                   "another service.",
                   spell_ms(waited).text);
    return part && part->function != NO_ID ? part : NULL;
}

static void tell_knee(Trend *trend, size_t knee)
{
    const TrendPoint *point = &trend->points.at[knee];
    const Track *latency = trend_latency(trend);
    size_t held = knee ? knee - 1 : 0;
    TrendFinding finding = {.code = TREND_KNEE,
                            .from = held,
                            .at = knee,
                            .until = knee + 1,
                            .track = latency ? latency : trend_whole(trend, "rate"),
                            .is_worse = true};
    finding.before = knee ? at_point(finding.track, held) : NAN;
    finding.after = at_point(finding.track, knee);
    finding.ratio = finding.after / finding.before;
    Buf text = {0};
    if (knee == 0) {
        buf_printf(&text, "Even the lightest step, %s requests a second, does not hold: %.*s.",
                   spell_number(point->x).text, STR_ARG(point->breach));
    } else {
        buf_printf(&text, "The service holds %s requests a second, but ",
                   spell_number(point[-1].x).text);
        /* A closed model may achieve less with more connections. */
        if (point->x > point[-1].x)
            buf_printf(&text, "not %s", spell_number(point->x).text);
        else
            buf_printf(&text, "only achieves %s at the next step, %.*s",
                       spell_number(point->x).text, STR_ARG(point->label));
        buf_printf(&text, ": %.*s.", STR_ARG(point->breach));
        finding.blamed = describe_cost(trend, knee, &text);
    }
    for (size_t later = knee + 1; later < trend->points.len; later++) {
        if (trend->points.at[later].breach.len > 0)
            continue;
        buf_printf(&text, " The step at %s holds again, so repeat this one.",
                   spell_number(trend->points.at[later].x).text);
        break;
    }
    trend_add_finding(trend, finding, &text);
}

void find_knee(Trend *trend)
{
    size_t knee = SIZE_MAX;
    for (size_t point = trend->points.len; point-- > 0;) {
        trend->points.at[point].breach = breach_at(trend, point);
        knee = trend->points.at[point].breach.len ? point : knee;
    }
    if (knee != SIZE_MAX)
        tell_knee(trend, knee);
    else
        trend->headline = arena_printf(&trend->arena,
                                       "Every step holds, up to %s requests a second, so the knee "
                                       "lies higher. Add a step at twice that rate.",
                                       spell_number(vec_last(&trend->points)->x).text);
}
