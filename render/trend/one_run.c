#include "trend/one_run.h"

#include "base/number.h"
#include "base/sort.h"
#include "trend/tracks.h"

/* A second belongs to a stage while its rate is this near to the stage's, beyond chance. */
#define STAGE_TOLERANCE 0.15
/* A stage is a new step when it offers this many times the step before. */
#define STEP_RATIO 1.15
/* Times the usual p95: that of a warm-up, and that of a stall. */
#define WARM_RATIO 1.5
#define STALL_RATIO 5
/* A stall may also answer under this part of the usual requests. */
#define STALL_PART 0.25
/* With fewer in a point, its p95 is its one slowest request. */
#define MANY_REQUESTS 20

enum { LEAST_STAGE = 2, LEAST_SECONDS = 10, MOST_STALLS = 5 };

/* The last step of the series is cut short by the end of the run. */
static size_t whole_steps(const LoadRun *run)
{
    return run->series.len ? run->series.len - 1 : 0;
}

/* In requests, of which an iteration may have several. */
static double dropped_in(const LoadRun *run, size_t step)
{
    double each = run->requests / (run->iteration_rate * run->duration_s);
    return or_zero(run->series.at[step].dropped) * (isfinite(each) ? each : 1);
}

/* An earlier report knows only when requests ended. */
static double offered_in(const LoadRun *run, size_t step)
{
    const LoadStep *own = &run->series.at[step];
    return (isnan(own->started) ? own->requests : own->started) + dropped_in(run, step);
}

typedef struct {
    size_t from, until;
    double offered; /* the median of its steps */
} Stage;

typedef VEC(Stage) Stages;

/* Keeps only the stages that offer more than all before them, so a ramp down is left out. */
static void find_stages(const LoadRun *run, Stages *stages)
{
    Numbers offered = {0};
    for (size_t from = 0, step = 0; step <= whole_steps(run); step++) {
        double level = median_of(offered.at, offered.len);
        bool is_end = step == whole_steps(run);
        if (is_end || fabs(offered_in(run, step) - level) > STAGE_TOLERANCE * level + sqrt(level)) {
            Stage *last = stages->len ? vec_last(stages) : NULL;
            if (offered.len >= LEAST_STAGE && level > (last ? last->offered * STEP_RATIO : 0))
                vec_push(stages, (Stage){from, step, level});
            offered.len = 0;
            from = step;
        }
        if (!is_end)
            vec_push(&offered, offered_in(run, step));
    }
    vec_free(&offered);
}

size_t count_stages(const LoadRun *run)
{
    Stages stages = {0};
    find_stages(run, &stages);
    size_t count = stages.len;
    vec_free(&stages);
    return count;
}

enum { OF_P50, OF_P95, OF_RATE, OF_ERRORS, OF_MISSED, TRACK_COUNT };

static void add_tracks(Trend *trend)
{
    static const Measure measures[TRACK_COUNT] = {
        {"p50", "p50 latency", .unit = IN_MILLISECONDS},
        {"p95", "p95 latency", .unit = IN_MILLISECONDS},
        {"rate", "Achieved rate", IN_PER_SECOND, .better = MORE_IS_BETTER},
        {"error-rate", "Error rate", .unit = IN_FRACTION},
        {"missed", "Share of the load that was dropped", .unit = IN_FRACTION},
    };
    for (size_t i = 0; i < TRACK_COUNT; i++)
        vec_push(&trend->tracks,
                 (Track){.kind = &load_kind, .function = NO_ID, .measure = measures[i]});
}

static void add_dot(Trend *trend, size_t track, double value)
{
    if (isfinite(value))
        vec_push(&trend->tracks.at[track].dots,
                 (Dot){(uint32_t)trend->points.len - 1, value, value});
}

/* Gives the last point a dot for each step's latency and rate, and one for the shares of all. */
static void add_dots(Trend *trend, const LoadRun *run, size_t from, size_t until)
{
    double requests = 0, errors = 0, dropped = 0, offered = 0;
    for (size_t i = from; i < until; i++) {
        const LoadStep *step = &run->series.at[i];
        add_dot(trend, OF_P50, step->p50_ms);
        add_dot(trend, OF_P95, step->p95_ms);
        add_dot(trend, OF_RATE, step->requests / run->step_s);
        requests += step->requests;
        errors += step->errors;
        dropped += dropped_in(run, i);
        offered += offered_in(run, i);
    }
    add_dot(trend, OF_ERRORS, errors / requests);
    add_dot(trend, OF_MISSED, dropped / offered);
}

/* A rate that was counted from so many requests is as round as one request more or less allows, and
 * has two digits at the most. */
static double round_rate(double rate, double requests)
{
    int places = -(int)floor(log10(rate));
    double round = round_places(rate, places);
    return fabs(round / rate - 1) <= 1 / requests + ROUNDING ? round
                                                             : round_places(rate, places + 1);
}

void follow_stages(Trend *trend, const LoadRun *run)
{
    Stages stages = {0};
    find_stages(run, &stages);
    add_tracks(trend);
    vec_each (stage, &stages) {
        double rate = round_rate(stage->offered / run->step_s, stage->offered);
        Str label = arena_printf(&trend->arena, "%s/s (%s–%s s)", spell_number(rate).text,
                                 spell_number((double)stage->from * run->step_s).text,
                                 spell_number((double)stage->until * run->step_s).text);
        vec_push(&trend->points, (TrendPoint){.label = label, .x = rate});
        add_dots(trend, run, stage->from, stage->until);
    }
    vec_free(&stages);
    trend->assumed = arena_printf(
        &trend->arena,
        "Each point is a stage of one run, found from the requests that were sent or dropped. "
        "Its latency is the median over its intervals of %s.",
        spell_ms(run->step_s * 1000).text);
}

void follow_seconds(Trend *trend, const LoadRun *run)
{
    add_tracks(trend);
    trend->has_clock = true;
    for (size_t i = 0; i < whole_steps(run); i++) {
        double start = run->series.at[i].start_s;
        Str label = arena_printf(&trend->arena, "%s s", spell_number(start).text);
        vec_push(&trend->points, (TrendPoint){.label = label, .x = start});
        add_dots(trend, run, i, i + 1);
    }
    trend->assumed = arena_printf(
        &trend->arena, "Each point holds the responses that ended within %s of one run.%s",
        spell_ms(run->step_s * 1000).text,
        count_stages(run) >= LEAST_STAGES ? " Its load rises in stages, which --by rate judges."
                                          : "");
}

static TrendFinding finding_in(const Trend *trend, TrendCode code, size_t at, size_t until)
{
    return (TrendFinding){
        .code = code, .from = at, .at = at, .until = until, .track = &trend->tracks.at[OF_P95]};
}

/* Returns the first point after it. What lasts over a third of the run is no warm-up. */
static size_t find_warm_up(Trend *trend)
{
    const LoadRun *run = trend->one_run->load;
    const Track *p95 = &trend->tracks.at[OF_P95];
    size_t count = trend->points.len, end = 0;
    double usual = track_level(p95, count / 3, 2 * count / 3);
    Numbers values = {0};
    for (size_t i = count / 3; i < count; i++)
        if (!isnan(run->series.at[i].p95_ms))
            vec_push(&values, run->series.at[i].p95_ms);
    vec_sort(&values, compare_doubles);
    double late = values.len ? values.at[values.len * 9 / 10] : NAN;
    vec_free(&values);
    while (end < count && run->series.at[end].p95_ms > WARM_RATIO * usual)
        end++;
    double early = track_level(p95, 0, end);
    if (end == 0 || end > count / 3 || !(run->series.at[0].p95_ms > WARM_RATIO * late))
        return 0;
    TrendFinding finding = finding_in(trend, TREND_WARM_UP, 0, end);
    finding.before = early;
    finding.after = track_level(p95, end, count);
    finding.ratio = finding.after / finding.before;
    Buf text = {0};
    buf_printf(&text,
               "The first %s are a warm-up: p95 is %s there, and %s afterwards. The run's own "
               "percentiles include it, so warm the service first.",
               spell_ms((double)end * run->step_s * 1000).text, spell_ms(early).text,
               spell_ms(finding.after).text);
    trend_add_finding(trend, finding, &text);
    return end;
}

static bool is_stalled(const LoadStep *step, double p95_ms, double requests)
{
    return step->p95_ms > STALL_RATIO * p95_ms || step->requests < STALL_PART * requests;
}

/* Returns false if the requests are too few to tell. */
static bool find_stalls(Trend *trend, size_t from)
{
    const LoadRun *run = trend->one_run->load;
    size_t count = trend->points.len, stalls = 0;
    double usual = track_level(&trend->tracks.at[OF_P95], from, count);
    double requests = track_level(&trend->tracks.at[OF_RATE], from, count) * run->step_s;
    if (!(requests >= MANY_REQUESTS))
        return false;
    /* A run that starts gently has few requests, and no stall. */
    while (from < count && run->series.at[from].requests < STALL_PART * requests)
        from++;
    for (size_t at = from, until; at < count; at = until + 1) {
        double longest = 0;
        for (until = at; until < count && is_stalled(&run->series.at[until], usual, requests);)
            longest = fmax(longest, run->series.at[until++].max_ms);
        if (until == at || until == count || !(longest > STALL_RATIO * usual) ||
            stalls++ >= MOST_STALLS)
            continue;
        TrendFinding finding = finding_in(trend, TREND_STALL, at, until);
        finding.before = usual;
        finding.after = track_level(finding.track, at, until);
        finding.ratio = finding.after / usual;
        finding.is_worse = true;
        Buf text = {0};
        buf_printf(&text,
                   "The service stalled between %s s and %s s: a request took %s, where p95 is "
                   "usually %s.",
                   spell_number(trend->points.at[at].x).text,
                   spell_number(trend->points.at[until].x).text, spell_ms(longest).text,
                   spell_ms(usual).text);
        trend_add_finding(trend, finding, &text);
    }
    if (stalls > MOST_STALLS) {
        Str *last = &vec_last(&trend->findings)->text;
        *last = arena_printf(&trend->arena, "%.*s It stalled %zu more times.", STR_ARG(*last),
                             stalls - MOST_STALLS);
    }
    return true;
}

/* Neighbouring seconds share a queue, so only a change that lasts to the end of the run counts. */
static bool find_drift_in(Trend *trend, const Track *track, size_t from)
{
    Prepared prepared;
    ChangePoints changes = {0};
    size_t count = trend->points.len;
    track_prepare(&prepared, trend, track, from, count, FALSE_ALARM_RATE / 4);
    find_change_points(&prepared.sequence, &changes);
    size_t end = MAX((count - from) / 8, (size_t)STEP_LEAST_RUNS);
    double before = track_level(track, from, from + end);
    double after = track_level(track, count - end, count);
    bool found = changes.len > 0 && fabs(log(after / before)) > log(1 + STAGE_TOLERANCE);
    if (found) {
        bool is_step = changes.len == 1 && !changes.at[0].is_drift;
        TrendFinding finding = {.code = is_step ? TREND_STEP : TREND_DRIFT,
                                .from = from,
                                .at = prepared.points.at[changes.at[0].at],
                                .until = count,
                                .track = track,
                                .before = before,
                                .after = after,
                                .ratio = after / before,
                                .is_worse = after > before};
        Buf text = {0};
        buf_printf(&text, "%s %.*s, ", is_step ? "At" : "Slowly, since",
                   STR_ARG(trend->points.at[finding.at].label));
        describe_move(track, before, after, &text);
        buf_add(&text, STR(", so the run's percentiles depend on its length."));
        trend_add_finding(trend, finding, &text);
    }
    vec_free(&changes);
    prepared_free(&prepared);
    return found;
}

void find_within_run(Trend *trend)
{
    trend->is_undecided = trend->points.len < LEAST_SECONDS;
    if (trend->is_undecided) {
        trend->headline = arena_printf(
            &trend->arena,
            "Undecided: the run is too short to tell a warm-up or a drift. Run for over %d s.",
            LEAST_SECONDS);
        return;
    }
    size_t warm = find_warm_up(trend);
    if (!find_drift_in(trend, &trend->tracks.at[OF_P95], warm))
        find_drift_in(trend, &trend->tracks.at[OF_P50], warm);
    bool shows_stalls = find_stalls(trend, warm);
    if (trend->findings.len > 0)
        return;
    trend->is_undecided = !shows_stalls;
    trend->headline =
        shows_stalls
            ? STR("The run is steady: no warm-up, stall or drift stands out.")
            : arena_printf(&trend->arena,
                           "Undecided: no warm-up or drift stands out, but it takes %d requests in "
                           "each %s to tell a stall. Raise the rate.",
                           MANY_REQUESTS, spell_ms(trend->one_run->load->step_s * 1000).text);
}
