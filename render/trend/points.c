#include "trend/points.h"

#include "base/number.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/timestamp.h"
#include "runs/counters.h"
#include "runs/steps.h"
#include "trend/point_names.h"

/* A number in a step's name is its rate when the load offered is this near to it. */
#define NAMED_RATE_TOLERANCE 0.15
/* A process is idle when its counters rise by less than this part of their usual pace. */
#define IDLE_PACE 0.05

static Str order_of(const TrendPoint *point)
{
    return first_stated(&point->files, "order");
}

static int by_path(const TrendPoint *a, const TrendPoint *b)
{
    return compare_naturally(origin_of(a->files.at[0]), origin_of(b->files.at[0]));
}

static int by_x_then_path(const void *first, const void *second)
{
    const TrendPoint *a = first, *b = second;
    int order = a->x != b->x ? ORDER(a->x, b->x) : by_path(a, b);
    return order ? order : str_compare(a->label, b->label);
}

static int by_x_then_order(const void *first, const void *second)
{
    const TrendPoint *a = first, *b = second;
    int order = a->x != b->x ? ORDER(a->x, b->x) : compare_naturally(order_of(a), order_of(b));
    return order ? order : by_x_then_path(a, b);
}

/* Each point's x is the place of the input that first named it. */
static void split_by_name(Trend *trend, const Artifacts *files)
{
    Naming naming = choose_naming(files);
    Names names = {0};
    const uint32_t *named = trend->options.named;
    for (size_t i = 0; i < files->len; i++) {
        Str name = point_name_of(files->at[i], naming, &trend->arena);
        uint32_t place = names_intern(&names, name);
        if (place == trend->points.len)
            vec_push(&trend->points, (TrendPoint){.label = name.len ? name : STR("other files"),
                                                  .x = named ? named[i] : 0});
        vec_push(&trend->points.at[place].files, files->at[i]);
    }
    names_free(&names);
}

/* A shell sorts "v10" before "v9". */
static void doubt_named_order(Trend *trend)
{
    const TrendPoint *points = trend->points.at, *misplaced = NULL;
    for (size_t i = 1; i < trend->points.len; i++) {
        const TrendPoint *a = &points[i - 1], *b = &points[i];
        if (str_compare(origin_of(a->files.at[0]), origin_of(b->files.at[0])) > 0)
            return;
        int stated = compare_naturally(order_of(a), order_of(b));
        if (!misplaced && (stated ? stated : by_path(a, b)) > 0)
            misplaced = a;
    }
    if (misplaced)
        caveats_add(
            &trend->caveats,
            (Caveat){code_str(CODE_ORDER_UNCLEAR),
                     arena_printf(&trend->arena,
                                  "%.*s was named before %.*s, as a shell sorts them. To "
                                  "order them by number or by `order`, name their folder.",
                                  STR_ARG(misplaced[0].label), STR_ARG(misplaced[1].label))});
}

void points_by_commit(Trend *trend, const Artifacts *files)
{
    split_by_name(trend, files);
    bool states_order = true;
    vec_each (point, &trend->points)
        states_order &= order_of(point).len > 0;
    vec_sort(&trend->points, states_order ? by_x_then_order : by_x_then_path);
    vec_each (point, &trend->points)
        point->x = (double)(point - trend->points.at) + 1;
    if (trend->options.named)
        doubt_named_order(trend);
    trend->assumed = arena_printf(&trend->arena, "Each point is taken for a commit, %s.",
                                  trend->options.named ? "in the order named"
                                  : states_order       ? "in the order that `order` states"
                                                       : "in the natural order of the paths");
}

/* A saturated run drains after its end, so its own figures understate what it was offered. */
static double rate_of_step(const TrendPoint *point)
{
    Numbers rates = {0};
    bool is_stated = true;
    vec_each (file, &point->files) {
        if (!(*file)->load)
            continue;
        double stated = load_setup_of(*file).rate;
        is_stated &= !isnan(stated);
        vec_push(&rates, isnan(stated) ? load_offered_rate((*file)->load) : stated);
    }
    double rate = median_of(rates.at, rates.len), named;
    vec_free(&rates);
    Str rest = point->label;
    for (Str word = take_name_word(&rest); !is_stated && word.len; word = take_name_word(&rest))
        if (is_digit(word.ptr[0]) && parse_double(word, &named) &&
            fabs(rate / named - 1) < NAMED_RATE_TOLERANCE)
            return named;
    return rate;
}

/* A step has the name that its load results share, else the label of its group. */
static void add_step(Trend *trend, const Group *first, Naming naming)
{
    TrendPoint point = {.label = arena_copy(&trend->arena, first->label)};
    Names names = {0};
    for (const Group *group = first; group; group = group->next_subject) {
        vec_each (artifact, &group->artifacts) {
            if ((*artifact)->load)
                names_intern(&names, name_from_path(*artifact, naming, &names.arena));
            vec_push(&point.files, artifact_as_read(*artifact));
        }
    }
    if (names.texts.len == 1 && names_text(&names, 0).len > 0)
        point.label = arena_copy(&trend->arena, names_text(&names, 0));
    names_free(&names);
    vec_push(&trend->points, point);
}

void points_by_rate(Trend *trend, const Artifacts *files, const Grouping *grouping)
{
    Naming naming = choose_naming(files);
    naming.is_mixed = false;
    if (!grouping) {
        split_by_name(trend, files);
    } else {
        vec_each (group, &grouping->groups)
            if (!group->is_later_subject)
                add_step(trend, group, naming);
    }
    size_t kept = 0;
    bool is_closed = false;
    vec_each (point, &trend->points) {
        vec_each (file, &point->files)
            is_closed |= (*file)->load && (*file)->load->model == MODEL_CLOSED;
        if (isnan(rate_of_step(point)))
            vec_free(&point->files);
        else
            trend->points.at[kept++] = *point;
    }
    trend->points.len = kept;
    /* More connections need not achieve more, so the rate does not order closed runs. */
    vec_each (point, &trend->points)
        point->x = is_closed ? point->x : rate_of_step(point);
    vec_sort(&trend->points, by_x_then_path);
    vec_each (point, &trend->points)
        point->x = rate_of_step(point);
    trend->assumed =
        is_closed ? STR("Each point is taken for a step of a ramp, in the order of the paths. A "
                        "closed model offers only what the service achieves.")
                  : STR("Each point is taken for a step of a ramp. Its rate is the stated target, "
                        "else the number in its name if the load bears that out, else the requests "
                        "that were sent or dropped.");
}

static bool has_like(const TrendPoint *point, const Artifact *file)
{
    vec_each (held, &point->files)
        if (are_of_one_sort(*held, file))
            return true;
    return false;
}

static Str number_in(Str label)
{
    Str end = numbered_end(label);
    return str_take(&end, '/');
}

/* Snapshots of several sorts that share a number, such as heap-5 and goroutine-5, are one point. */
static void join_moments(Trend *trend)
{
    const Artifact *final = trend->points.len ? vec_last(&trend->points)->files.at[0] : NULL;
    size_t kept = 0;
    vec_each (point, &trend->points) {
        TrendPoint *last = kept ? &trend->points.at[kept - 1] : NULL;
        if (last && !has_like(last, point->files.at[0]) &&
            str_equal(number_in(last->label), number_in(point->label))) {
            vec_push(&last->files, point->files.at[0]);
            last->label = are_of_one_sort(point->files.at[0], final) ? point->label : last->label;
            vec_free(&point->files);
        } else {
            trend->points.at[kept++] = *point;
        }
    }
    trend->points.len = kept;
}

static int by_x_then_number(const void *first, const void *second)
{
    const TrendPoint *a = first, *b = second;
    int order = compare_naturally(numbered_end(a->label), numbered_end(b->label));
    return a->x == b->x && order ? order : by_x_then_order(a, b);
}

/* Statistics that were never reset count less the snapshot before, and the first only as a base. */
static void subtract_statements(Trend *trend)
{
    Artifact *earlier = NULL;
    TrendPoint *first = NULL;
    bool subtracted = false;
    vec_each (point, &trend->points) {
        vec_each (slot, &point->files) {
            Artifact *file = *slot;
            if (artifact_kind(file) != KIND_QUERIES || !is_usually_cumulative(file))
                continue;
            if (earlier && str_equal(earlier->format, file->format) &&
                counters_change(earlier, file).fell == 0) {
                stand_in_subtract(stand_in_for(slot, &trend->stand_ins), earlier);
                subtracted = true;
            }
            first = first ? first : point;
            earlier = file;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; subtracted && i < first->files.len; i++)
        if (artifact_kind(first->files.at[i]) != KIND_QUERIES)
            first->files.at[kept++] = first->files.at[i];
    if (subtracted)
        first->files.len = kept;
}

/* The bytes that the process had allocated, where a heap snapshot counts them. */
static double allocated_by(const TrendPoint *point)
{
    vec_each (file, &point->files)
        vec_each (metric, &(*file)->profile.metrics)
            if (str_is(metric->info.unit, UNIT_BYTES) &&
                metric_is_cumulative(&(*file)->profile, &metric->info))
                return (double)metric->weight;
    return NAN;
}

static void mark_idle(Trend *trend)
{
    TrendPoint *points = trend->points.at;
    Numbers paces = {0}, sorted = {0};
    for (size_t i = 1; i < trend->points.len; i++) {
        double added = allocated_by(&points[i]) - allocated_by(&points[i - 1]);
        vec_push(&paces, added / (points[i].x - points[i - 1].x));
        if (isfinite(*vec_last(&paces)))
            vec_push(&sorted, *vec_last(&paces));
    }
    vec_sort(&sorted, compare_doubles);
    for (size_t i = 0; sorted.len > 0 && i < paces.len; i++)
        points[i + 1].is_idle =
            paces.at[i] >= 0 && paces.at[i] < IDLE_PACE * sorted.at[sorted.len * 3 / 4];
    vec_free(&paces);
    vec_free(&sorted);
}

/* When a snapshot was taken, in milliseconds since 1970; 0 if nothing says. */
static int64_t moment_of(const Artifact *file)
{
    Timestamp stated;
    if (file->profile.start_ms <= 0 &&
        parse_timestamp(provenance_get(&file->provenance, "time"), &stated))
        return stated.seconds * 1000 + stated.nanoseconds / 1000000;
    return file->profile.start_ms;
}

/* The seconds of load that lie beside a snapshot. */
static double load_seconds(const TrendPoint *point)
{
    double seconds = 0;
    vec_each (file, &point->files)
        if ((*file)->load)
            seconds = fmax(seconds, (*file)->load->duration_s);
    return seconds;
}

/* Where a load result led up to each snapshot but the first, their lengths are the clock. */
static bool time_by_load(Trend *trend)
{
    TrendPoint *points = trend->points.at;
    for (size_t i = 1; i < trend->points.len; i++)
        if (load_seconds(&points[i]) <= 0 || points[i].files.len < 2)
            return false;
    for (size_t i = 0; i < trend->points.len; i++)
        points[i].x = i ? points[i - 1].x + load_seconds(&points[i]) : 0;
    return true;
}

void points_by_time(Trend *trend, const Artifacts *files)
{
    Naming naming = choose_naming(files);
    naming = (Naming){.shared = naming.shared, .depth = SIZE_MAX};
    int64_t first = INT64_MAX, last = 0;
    vec_each (file, files) {
        if ((*file)->load)
            continue;
        first = MIN(first, moment_of(*file));
        last = MAX(last, moment_of(*file));
    }
    trend->has_clock = first > 0 && last > first;
    for (size_t i = 0; i < files->len; i++) {
        Artifact *file = files->at[i];
        if (file->load && trend->has_clock)
            continue;
        TrendPoint point = {.label = name_from_path(file, naming, &trend->arena),
                            .x = trend->has_clock ? (double)(moment_of(file) - first) / 1e3 : 0};
        vec_push(&point.files, file);
        vec_push(&trend->points, point);
    }
    vec_sort(&trend->points, by_x_then_number);
    join_moments(trend);
    bool counts_load = !trend->has_clock && time_by_load(trend);
    trend->has_clock |= counts_load;
    vec_each (point, &trend->points)
        point->x = trend->has_clock ? point->x : (double)(point - trend->points.at) + 1;
    subtract_statements(trend);
    mark_idle(trend);
    trend->assumed =
        counts_load ? STR("The files are taken for snapshots, each at the end of the load result "
                          "beside it. Only the seconds of load count.")
        : trend->has_clock
            ? STR("The files are taken for snapshots of one process, at their recorded or stated "
                  "times.")
            : STR("The files are taken for snapshots, in the natural order of their names. They "
                  "record no times, so growth is given for each snapshot; state each one's `time` "
                  "for a rate.");
}
