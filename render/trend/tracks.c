#include "trend/tracks.h"

#include "base/number.h"
#include "base/words.h"

/* The least noise of a measure, as a fraction of it, and the least change of a share. */
#define LEAST_NOISE 0.005
#define LEAST_SHARE_CHANGE 0.005
/* A function, and a total that follows the machine, must change by this many thresholds. */
#define COARSE_THRESHOLDS 4
/* The bytes of a statement that a sentence quotes, about. */
#define LONGEST_SUBJECT 80

/* Extremes are one request's luck, and counts follow the length of the run. */
#define UNFOLLOWED "min|max|max-time|requests|errors|failed-checks|dropped|cost"

/* The measures that best stand for a subject, in order. */
static const char *const leading[] = {"p95", "time-per-request", "time", "per-call", "p99", "p90"};

int track_rank(const Track *track)
{
    size_t place = 0;
    while (place < COUNT_OF(leading) && strcmp(track->measure.name, leading[place]) != 0)
        place++;
    return (int)place;
}

bool tracks_share_subject(const Track *a, const Track *b)
{
    return a->kind == b->kind && a->role == b->role && str_equal(a->subject, b->subject) &&
           str_equal(a->family, b->family) &&
           (a->kind || strcmp(a->measure.name, b->measure.name) == 0);
}

/* A total follows the load, so it is followed only along commits, and where nothing divides it by
 * requests. */
static bool is_followed(const Trend *trend, Asked asked)
{
    const Measure *measure = asked.measure;
    if (measure->better == BETTER_UNKNOWN || words_equal(UNFOLLOWED, str_of(measure->name)))
        return false;
    Measure divided;
    if (!measure->per_request ||
        !kind_find_measure(asked.all->kind, str_of(measure->per_request), NULL, &divided))
        return !measure->is_total || trend->options.axis == BY_COMMIT;
    Series series = series_of(asked.all, asked.subject, &divided);
    bool is_divided = series.values.len > 0;
    series_free(&series);
    return !is_divided && trend->options.axis == BY_COMMIT;
}

typedef struct {
    Trend *trend;
    Names keys; /* by track */
    Buf key, subject;
} Following;

static Track *track_for(Following *following, Asked asked)
{
    Trend *trend = following->trend;
    const Measurements *all = asked.all;
    following->key.len = 0;
    buf_printf(&following->key, "%s\n%s\n%d\n%.*s\n%.*s", all->kind->name, asked.measure->name,
               asked.measure->unit, STR_ARG(all->group->subject),
               STR_ARG(buf_str(&following->subject)));
    uint32_t place = names_intern(&following->keys, buf_str(&following->key));
    if (place < trend->tracks.len)
        return &trend->tracks.at[place];
    Track track = {.role = asked.subject->is_whole ? TRACK_WHOLE : TRACK_SUBJECT,
                   .kind = all->kind,
                   .family = all->group->subject,
                   .subject = arena_copy(&trend->arena, asked.subject->name),
                   .function = NO_ID,
                   .measure = *asked.measure};
    track.measure.name = arena_copy(&trend->arena, str_of(track.measure.name)).ptr;
    track.measure.title = arena_copy(&trend->arena, str_of(track.measure.title)).ptr;
    track.least_change = track.measure.unit == IN_FRACTION ? LEAST_SHARE_CHANGE : 0;
    vec_push(&trend->tracks, track);
    return vec_last(&trend->tracks);
}

static void follow_subject(Following *following, uint32_t point, Asked asked)
{
    subject_key(asked.all, asked.subject, &following->subject);
    vec_each (measure, &asked.all->measures) {
        asked.measure = measure;
        if (!is_followed(following->trend, asked))
            continue;
        Series series = series_of(asked.all, asked.subject, measure);
        Track *track = series.values.len ? track_for(following, asked) : NULL;
        for (size_t i = 0; track && i < series.values.len; i++)
            vec_push(&track->dots, (Dot){point, series.values.at[i], series.values.at[i]});
        series_free(&series);
    }
}

void follow_measures(Trend *trend)
{
    Following following = {.trend = trend};
    for (uint32_t point = 0; point < trend->points.len; point++) {
        vec_each (group, &trend->points.at[point].grouping.groups) {
            each_evidence_kind (kind) {
                Measurements all;
                measurements_build(&all, *kind, group);
                vec_each (subject, &all.subjects)
                    follow_subject(&following, point, (Asked){&all, subject, NULL});
                measurements_free(&all);
            }
        }
    }
    names_free(&following.keys);
    vec_free(&following.key);
    vec_free(&following.subject);
}

double track_level(const Track *track, size_t from, size_t until)
{
    size_t first = 0;
    for (size_t end = track->dots.len; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (track->dots.at[middle].point < from)
            first = middle + 1;
        else
            end = middle;
    }
    Numbers values = {0};
    for (size_t i = first; i < track->dots.len && track->dots.at[i].point < until; i++)
        vec_push(&values, track->dots.at[i].value);
    double level = median_of(values.at, values.len);
    vec_free(&values);
    return level;
}

void track_add_subject(const Track *track, Buf *text)
{
    size_t end = text->len + (track->kind ? LONGEST_SUBJECT : track->subject.len);
    Str rest = str_trim(track->subject);
    while (rest.len > 0 && text->len < end) {
        buf_add(text, str_take_word(&rest));
        buf_add(text, rest.len ? STR(" ") : STR(""));
    }
    buf_add(text, rest.len ? STR("…") : STR(""));
}

void track_describe(const Track *track, Buf *text)
{
    Str title = str_of(track->measure.title);
    /* "Mean latency" loses its capital, and "CPU time" keeps it. */
    if (title.len > 1 && to_lower(title.ptr[1]) == title.ptr[1]) {
        buf_add_char(text, to_lower(title.ptr[0]));
        title = str_from(title, 1);
    }
    buf_add(text, title);
    if (track->subject.len > 0) {
        buf_add(text, track->role == TRACK_FUNCTION ? STR(" in ") : STR(" of "));
        track_add_subject(track, text);
    }
    if (track->family.len > 0)
        buf_printf(text, " (%.*s)", STR_ARG(track->family));
}

void describe_move(const Track *track, double before, double after, Buf *text)
{
    bool is_share = track->is_scaled && track->measure.unit == IN_FRACTION;
    buf_add(text, is_share ? STR("the ") : STR(""));
    track_describe(track, text);
    buf_printf(text, " %s from %s to %s", after > before ? "rose" : "fell",
               spell_value(&track->measure, before).text, spell_value(&track->measure, after).text);
}

const Track *trend_whole(const Trend *trend, const char *name)
{
    vec_each (track, &trend->tracks)
        if (track->role == TRACK_WHOLE && track->kind == &load_kind &&
            strcmp(track->measure.name, name) == 0)
            return track;
    return NULL;
}

const Track *trend_latency(const Trend *trend)
{
    static const char *const names[] = {"p95", "p97.5", "p99", "p90", "mean"};
    const Track *track = NULL;
    for (size_t i = 0; !track && i < COUNT_OF(names); i++)
        track = trend_whole(trend, names[i]);
    return track;
}

double prepared_restore(const Prepared *prepared, double value)
{
    return prepared->is_logarithmic ? exp(value) : pow(fmax(value, 0), 2);
}

static bool change_matters(const void *context, double before, double after)
{
    const Prepared *prepared = context;
    before = prepared_restore(prepared, before);
    after = prepared_restore(prepared, after);
    double change = fabs(after - before);
    bool is_coarse = prepared->track->role == TRACK_FUNCTION || prepared->track->follows_machine;
    double part = prepared->threshold * (is_coarse ? COARSE_THRESHOLDS : 1);
    return change > 0 && change >= part * fmin(before, after) &&
           change >= prepared->track->least_change;
}

/* Adds a point from the runs in `values`, and their scatter to the sequence's sums. */
static void add_point(Prepared *prepared, uint32_t point, const Numbers *values)
{
    double median = median_of(values->at, values->len), runs = (double)values->len, mean = 0;
    vec_each (value, values)
        mean += *value / runs;
    vec_each (value, values)
        prepared->sequence.known_variance += pow(*value - mean, 2) / runs;
    prepared->sequence.known_freedom += runs - 1;
    vec_push(&prepared->values, median);
    vec_push(&prepared->runs, runs);
    vec_push(&prepared->points, point);
}

/* Timing noise grows with the value, which logarithms even out. Square roots do that for counts of
 * samples, and allow zeros. */
void track_prepare(Prepared *prepared, const Trend *trend, const Track *track, size_t from,
                   size_t until, double level)
{
    *prepared = (Prepared){.track = track,
                           .threshold = trend->options.threshold,
                           .is_logarithmic = track->role != TRACK_FUNCTION};
    double mean = 0;
    vec_each (dot, &track->dots) {
        prepared->is_logarithmic &= dot->judged > 0;
        mean += fabs(dot->judged) / (double)track->dots.len;
    }
    Numbers values = {0};
    vec_each (dot, &track->dots) {
        if (dot->point < from || dot->point >= until)
            continue;
        vec_push(&values, prepared->is_logarithmic ? log(dot->judged) : sqrt(fmax(dot->judged, 0)));
        if (dot == vec_last(&track->dots) || dot[1].point != dot->point) {
            add_point(prepared, dot->point, &values);
            values.len = 0;
        }
    }
    vec_free(&values);
    Sequence *sequence = &prepared->sequence;
    double runs = fmax(or_zero(median_of(prepared->runs.at, prepared->runs.len)), 1);
    double of_root = sqrt(fmax(track->grain / runs, mean * LEAST_NOISE * LEAST_NOISE)) / 2;
    sequence->values = (Values){prepared->values.at, prepared->values.len};
    sequence->runs = prepared->runs.at;
    sequence->least_noise = prepared->is_logarithmic ? LEAST_NOISE : fmax(of_root, 1e-12);
    sequence->known_variance /= fmax(sequence->known_freedom, 1);
    if (track->dispersion > 0) {
        sequence->known_variance =
            fmax(sequence->known_variance, track->dispersion * of_root * of_root);
        sequence->known_freedom = INFINITY;
    }
    sequence->level = level;
    sequence->matters = change_matters;
    sequence->context = prepared;
}

void prepared_free(Prepared *prepared)
{
    vec_free(&prepared->values);
    vec_free(&prepared->runs);
    vec_free(&prepared->points);
}
