#include "trend/profile_tracks.h"

#include "base/number.h"
#include "base/sort.h"
#include "measure/code_kinds.h"
#include "trend/tracks.h"

/* A function helps to tell a run's size if it usually has this many samples. */
#define LEAST_VOTING_SAMPLES 5
/* It agrees with that size within this ratio, or within three standard errors of its samples. */
#define AGREEMENT 0.2

enum { MOST_ROWS = 400, LEAST_VOTERS = 3 };

typedef struct {
    uint32_t point;
    double whole, samples;
    double divisor; /* its requests or its stated work; else NAN */
    bool has_requests;
    size_t first_cost; /* in `costs` */
} RunCosts;

typedef struct {
    uint32_t row;
    double weight;
} OwnCost;

typedef struct {
    Str name;
    uint32_t function; /* as the latest run has it; NO_ID for what no own code called */
    double peak;       /* its largest share of a run */
    Str caller;
    double from_caller; /* the largest share of a run that one call from that has had */
} Row;

/* One metric of one family, with a column for each run. */
typedef struct {
    Str family;
    MetricInfo metric;
    VEC(RunCosts) columns;
    VEC(OwnCost) costs;
    VEC(Row) rows;
    Names keys;                /* by row */
    uint32_t *row_of_function; /* NO_ID until it is first seen */
} OwnCosts;

typedef VEC(OwnCosts) MetricRuns;

/* Builds differ in their folders and in the names of their binaries. */
static uint32_t row_for(OwnCosts *table, const Stacks *stacks, uint32_t function)
{
    if (table->row_of_function[function] != NO_ID)
        return table->row_of_function[function];
    const Function *info = &stacks->functions.at[function];
    Str name = function_name(stacks, function);
    Str file = info->flags & FUNCTION_MODULE ? STR("") : function_file(stacks, function);
    Buf key = {0};
    buf_printf(&key, "%.*s\n%.*s\n%u", STR_ARG(name), STR_ARG(str_basename(file)),
               info->flags & FUNCTION_ANONYMOUS ? info->line : 0);
    uint32_t row = names_intern(&table->keys, buf_str(&key));
    if (row == table->rows.len)
        vec_push(&table->rows, (Row){.name = name, .function = function});
    vec_free(&key);
    return table->row_of_function[function] = row;
}

static void add_cost(OwnCosts *table, uint32_t row, double weight, double whole)
{
    vec_push(&table->costs, (OwnCost){row, weight});
    table->rows.at[row].peak = fmax(table->rows.at[row].peak, weight / whole);
}

static void note_call(OwnCosts *table, const View *view, uint32_t node, uint32_t caller)
{
    uint32_t function = call_tree_function(&view->tree, node);
    double share = view_share(view, view->tree.total[node].weight);
    if (caller == NO_ID || caller == function || !(share >= LEAST_FUNCTION_SHARE))
        return;
    uint32_t place = row_for(table, view->stacks, function);
    Row *row = &table->rows.at[place];
    if (share > row->from_caller) {
        row->caller = function_name(view->stacks, caller);
        row->from_caller = share;
    }
}

static void add_own_costs(OwnCosts *table, const View *view, const uint8_t *kinds, RunCosts *column)
{
    double scale = (double)power_of_ten(view->metric.places), rest = 0;
    const CallTree *tree = &view->tree;
    uint32_t *owner = ids_unset(tree->trie.nodes.len);
    double *own = mem_new(double, view->stacks->functions.len);
    for (uint32_t node = 1; node < tree->trie.nodes.len; node++) {
        uint32_t function = call_tree_function(tree, node);
        owner[node] = kinds[function] == CODE_OWN ? function : owner[call_tree_parent(tree, node)];
        if (kinds[function] == CODE_OWN)
            note_call(table, view, node, owner[call_tree_parent(tree, node)]);
        *(owner[node] == NO_ID ? &rest : &own[owner[node]]) += (double)tree->self.at[node].weight;
    }
    column->whole = (double)tree->total[TRIE_ROOT].weight / scale;
    for (uint32_t function = 0; function < view->stacks->functions.len; function++) {
        if (own[function] <= 0)
            continue;
        uint32_t row = row_for(table, view->stacks, function);
        table->rows.at[row].function = function;
        add_cost(table, row, own[function] / scale, column->whole);
    }
    if (rest > 0)
        add_cost(table, 0, rest / scale, column->whole);
    free(owner);
    free(own);
}

static OwnCosts *costs_for(MetricRuns *metrics, const View *view, Str family)
{
    vec_each (table, metrics)
        if (str_equal(table->family, family) && str_equal(table->metric.name, view->metric.name))
            return table;
    vec_push(metrics, (OwnCosts){.family = family,
                                 .metric = view->metric,
                                 .row_of_function = ids_unset(view->stacks->functions.len)});
    OwnCosts *table = vec_last(metrics);
    names_intern(&table->keys, STR(""));
    vec_push(&table->rows,
             (Row){.name = STR("code that no own function called"), .function = NO_ID});
    return table;
}

static void find_divisor(const Trend *trend, const Group *group, const View *view, RunCosts *column)
{
    RequestCost cost = request_cost(group, view, trend->options.filter);
    column->divisor = cost.requests;
    column->has_requests = cost.requests > 0;
    request_cost_free(&cost);
    Str work = provenance_get(&view->artifacts.at[0]->provenance, "work");
    if (!column->has_requests && work.len > 0)
        parse_double(work, &column->divisor);
}

/* Along time, a level is followed in place of a counter that can only rise. */
static Str metric_to_follow(const Trend *trend, const Artifact *file)
{
    const Profile *profile = &file->profile;
    if (profile->metrics.len == 0)
        return STR("");
    if (trend->options.filter->metric.len > 0)
        return profile_metric(profile, trend->options.filter->metric)
                   ? trend->options.filter->metric
                   : STR("");
    const MetricInfo *usual = &profile->metrics.at[profile->default_metric].info;
    if (trend->options.axis != BY_TIME || !metric_is_cumulative(profile, usual))
        return usual->name;
    vec_each (metric, &profile->metrics)
        if (metric->info.snapshot && str_is(metric->info.unit, UNIT_BYTES))
            return metric->info.name;
    return STR("");
}

typedef struct {
    Trend *trend;
    const uint8_t *kinds;
    MetricRuns metrics;
    bool has_failed; /* a filter need not suit every run, but it must suit some */
    Error *err;
} Collecting;

static void read_run(Collecting *collecting, uint32_t point, const Group *group, const Run *run)
{
    Trend *trend = collecting->trend;
    Names seen = {0};
    vec_each (file, &run->artifacts) {
        Filter filter = *trend->options.filter;
        filter.metric = metric_to_follow(trend, *file);
        size_t known = seen.texts.len;
        if (filter.metric.len == 0 || names_intern(&seen, filter.metric) < known)
            continue;
        View view;
        bool is_built = view_build(&view, trend->stacks, &run->artifacts,
                                   (ViewOptions){.filter = &filter}, collecting->err);
        collecting->has_failed |= !is_built;
        if (is_built && (view.whole.weight > 0 || view.metric.snapshot)) {
            OwnCosts *table = costs_for(&collecting->metrics, &view, group->subject);
            RunCosts column = {.point = point,
                               .samples = (double)view.tree.total[TRIE_ROOT].count,
                               .first_cost = table->costs.len};
            add_own_costs(table, &view, collecting->kinds, &column);
            find_divisor(trend, group, &view, &column);
            vec_push(&table->columns, column);
        }
        view_free(&view);
    }
    names_free(&seen);
}

/* The costliest rows of a metric, with a weight for every run. */
typedef struct {
    const OwnCosts *table;
    uint32_t *order; /* the row at each place */
    size_t rows, runs;
    double *weights; /* place by place */
    double *usual;   /* each place's median share */
} Matrix;

static int by_peak(const void *context, uint32_t a, uint32_t b)
{
    const OwnCosts *table = context;
    int order = ORDER(table->rows.at[b].peak, table->rows.at[a].peak);
    return order ? order : str_compare(names_text(&table->keys, a), names_text(&table->keys, b));
}

static Matrix matrix_of(const OwnCosts *table)
{
    size_t rows = MIN(table->rows.len, (size_t)MOST_ROWS), runs = table->columns.len;
    Matrix matrix = {table, order_by(table->rows.len, by_peak, table), rows,
                     runs,  mem_alloc(rows, runs * sizeof(double)),    mem_new(double, rows)};
    uint32_t *place = ranks_by(table->rows.len, by_peak, table);
    for (size_t run = 0, i = 0; i < table->costs.len; i++) {
        while (run + 1 < runs && table->columns.at[run + 1].first_cost <= i)
            run++;
        OwnCost cost = table->costs.at[i];
        if (place[cost.row] < rows)
            matrix.weights[place[cost.row] * runs + run] += cost.weight;
    }
    double *shares = mem_new(double, runs);
    for (size_t row = 0; row < rows; row++) {
        for (size_t run = 0; run < runs; run++)
            shares[run] = matrix.weights[row * runs + run] / table->columns.at[run].whole;
        matrix.usual[row] = or_zero(median_of(shares, runs));
    }
    free(shares);
    free(place);
    return matrix;
}

/* The whole that the run would have had if every function had its usual cost. It follows the speed
 * of the machine and the length of the run, but not a function that changed. NAN when too few
 * functions can tell. */
static double size_of_run(const Matrix *matrix, size_t run)
{
    double samples = matrix->table->columns.at[run].samples;
    double least = samples > 0 ? LEAST_VOTING_SAMPLES / samples : LEAST_FUNCTION_SHARE;
    Numbers sizes = {0};
    for (size_t row = 0; row < matrix->rows; row++)
        if (matrix->usual[row] >= least)
            vec_push(&sizes, matrix->weights[row * matrix->runs + run] / matrix->usual[row]);
    double size = sizes.len < LEAST_VOTERS ? NAN : median_of(sizes.at, sizes.len);
    vec_free(&sizes);
    double weight = 0, share = 0;
    for (size_t row = 0; size > 0 && row < matrix->rows; row++) {
        double usual = matrix->usual[row], own = matrix->weights[row * matrix->runs + run];
        double slack = fmax(AGREEMENT, samples > 0 ? 3 / sqrt(usual * samples) : 0);
        /* The root keeps one large function from setting the size by itself. */
        if (usual >= least && fabs(own / usual / size - 1) <= slack) {
            weight += own / sqrt(usual);
            share += sqrt(usual);
        }
    }
    return share > 0 ? weight / share : size;
}

static Measure measure_of_metric(Trend *trend, const MetricInfo *metric, const char *prefix,
                                 const char *suffix)
{
    MeasureUnit unit = str_is(metric->unit, UNIT_NANOSECONDS) ? IN_NANOSECONDS
                       : str_is(metric->unit, UNIT_BYTES)     ? IN_BYTES
                                                              : IN_COUNT;
    if (metric->snapshot && str_is(metric->name, "goroutine"))
        suffix = " count";
    return (Measure){
        arena_copy(&trend->arena, metric->name).ptr,
        arena_printf(&trend->arena, "%s%s%s", prefix, spell_measure(metric).text, suffix).ptr,
        .unit = *prefix ? IN_FRACTION : unit};
}

/* What each run's weights are divided by, to be shown and to be judged. */
typedef struct {
    double *shown, *judged;
} Divisors;

static void add_function_tracks(Trend *trend, const Matrix *matrix, Track like, Divisors divisors)
{
    const OwnCosts *table = matrix->table;
    Numbers wholes = {0}, grains = {0};
    for (size_t run = 0; run < matrix->runs; run++) {
        const RunCosts *column = &table->columns.at[run];
        vec_push(&wholes, column->whole / divisors.judged[run]);
        vec_push(&grains, column->samples > 0 ? *vec_last(&wholes) / column->samples : NAN);
    }
    like.role = TRACK_FUNCTION;
    like.least_change = LEAST_FUNCTION_SHARE * or_zero(median_of(wholes.at, wholes.len));
    like.grain = or_zero(median_of(grains.at, grains.len));
    for (size_t place = 0; place < matrix->rows; place++) {
        const Row *row = &table->rows.at[matrix->order[place]];
        if (row->peak < LEAST_FUNCTION_SHARE)
            break;
        Track track = like;
        track.subject = row->name;
        track.function = row->function;
        track.caller = row->caller;
        for (size_t run = 0; run < matrix->runs; run++) {
            double weight = matrix->weights[place * matrix->runs + run];
            vec_push(&track.dots,
                     (Dot){table->columns.at[run].point, or_zero(weight / divisors.shown[run]),
                           or_zero(weight / divisors.judged[run])});
        }
        vec_push(&trend->tracks, track);
    }
    vec_free(&wholes);
    vec_free(&grains);
}

/* Many functions tell better than one how far costs scatter beyond their sampling. */
static void share_dispersion(Trend *trend, size_t first)
{
    Numbers ratios = {0};
    for (size_t i = first; i < trend->tracks.len && trend->tracks.at[i].grain > 0; i++) {
        Prepared prepared;
        track_prepare(&prepared, trend, &trend->tracks.at[i], 0, trend->points.len, 0);
        const Sequence *sequence = &prepared.sequence;
        double usual = median_of(prepared.values.at, prepared.values.len);
        if (usual * usual >= LEAST_VOTING_SAMPLES * trend->tracks.at[i].grain)
            vec_push(&ratios, pow(jitter_of(sequence->values) / sequence->least_noise, 2));
        prepared_free(&prepared);
    }
    double dispersion = ratios.len < LEAST_VOTERS ? 0 : fmax(median_of(ratios.at, ratios.len), 1);
    for (size_t i = first; i < trend->tracks.len; i++)
        trend->tracks.at[i].dispersion = dispersion;
    vec_free(&ratios);
}

static void add_tracks(Trend *trend, const OwnCosts *table)
{
    Matrix matrix = matrix_of(table);
    bool is_divided = !table->metric.snapshot, has_requests = true;
    bool is_scaled = !table->metric.snapshot && trend->options.axis == BY_COMMIT;
    Divisors divisors = {mem_new(double, matrix.runs), mem_new(double, matrix.runs)};
    for (size_t run = 0; run < matrix.runs; run++) {
        is_divided &= table->columns.at[run].divisor > 0;
        has_requests &= table->columns.at[run].has_requests;
        divisors.judged[run] = is_scaled ? size_of_run(&matrix, run) : NAN;
        is_scaled &= divisors.judged[run] > 0;
    }
    const char *per = !is_divided ? "" : has_requests ? " per request" : " per unit of work";
    Track whole = {.role = TRACK_PROFILE,
                   .family = table->family,
                   .function = NO_ID,
                   .measure = measure_of_metric(trend, &table->metric, "", per),
                   .is_per_request = is_divided && has_requests};
    Track function = whole;
    whole.follows_machine = !is_divided && !table->metric.snapshot && !table->metric.traced;
    function.is_scaled = is_scaled;
    if (is_scaled && !is_divided)
        function.measure = measure_of_metric(trend, &table->metric, "share of ", "");
    for (size_t run = 0; run < matrix.runs; run++) {
        const RunCosts *column = &table->columns.at[run];
        double divisor = is_divided ? column->divisor : 1, value = column->whole / divisor;
        vec_push(&whole.dots, (Dot){column->point, value, value});
        divisors.shown[run] = is_scaled && !is_divided ? column->whole : divisor;
        divisors.judged[run] = is_scaled ? divisors.judged[run] : divisor;
    }
    vec_push(&trend->tracks, whole);
    size_t first = trend->tracks.len;
    add_function_tracks(trend, &matrix, function, divisors);
    share_dispersion(trend, first);
    free(divisors.shown);
    free(divisors.judged);
    free(matrix.order);
    free(matrix.weights);
    free(matrix.usual);
}

bool follow_profiles(Trend *trend, Error *err)
{
    const Filter *filter = trend->options.filter;
    uint8_t *marks;
    bool ok = filter_mark_functions(filter, trend->stacks, &marks, err);
    uint8_t *kinds = code_kinds(trend->stacks, filter, marks);
    Collecting collecting = {.trend = trend, .kinds = kinds, .err = err};
    for (uint32_t point = 0; ok && point < trend->points.len; point++)
        vec_each (group, &trend->points.at[point].grouping.groups)
            vec_each (run, &group->runs)
                read_run(&collecting, point, group, run);
    ok = ok && (collecting.metrics.len > 0 || !collecting.has_failed);
    if (ok && collecting.metrics.len == 0 && filter->metric.len > 0)
        ok = fail(err, NOWHERE,
                  "no profile has the metric \"%.*s\"; \"flamecite inspect\" lists them",
                  STR_BRIEF(filter->metric));
    vec_each (table, &collecting.metrics) {
        add_tracks(trend, table);
        vec_free(&table->columns);
        vec_free(&table->costs);
        vec_free(&table->rows);
        names_free(&table->keys);
        free(table->row_of_function);
    }
    vec_free(&collecting.metrics);
    free(kinds);
    free(marks);
    return ok;
}
