#include "compare/cost_matrix.h"

#include "base/number.h"
#include "base/parallel.h"
#include "base/sort.h"

/* Without sample counts, a function needs this share of either side to get a row. */
#define LEAST_SHARE 0.001

/* The profiles of one run that hold the metric. */
typedef struct {
    Str name;
    Artifacts profiles;
} Repeat;

typedef VEC(Repeat) Repeats;

static void find_repeats(const Group *group, const View *view, Repeats *repeats)
{
    IdMap places = {0};
    vec_each (artifact, &view->artifacts) {
        const Run *run = group_run_of(group, *artifact);
        uint32_t place = run ? id_map_get(&places, (uintptr_t)run) : NO_ID;
        if (place == NO_ID) {
            place = (uint32_t)repeats->len;
            vec_push(repeats, (Repeat){.name = run ? run->name : (*artifact)->path});
            id_map_put(&places, (uintptr_t)run, place);
        }
        vec_push(&repeats->at[place].profiles, *artifact);
    }
    id_map_free(&places);
}

/* Samples have no fixed worth in time, so when only one side is in time, both go by samples. */
static void choose_unit(CostMatrix *matrix)
{
    matrix->metric = matrix->sides[AFTER].view.metric;
    each_side (side) {
        const View *view = &matrix->sides[side].view;
        const MetricInfo *other = &matrix->sides[!side].view.metric;
        matrix->factors[side] = 1 / (double)power_of_ten(view->metric.places);
        bool other_is_samples =
            str_is(other->unit, UNIT_SAMPLES) || str_is(other->unit, UNIT_COUNT);
        if (other_is_samples && !str_equal(view->metric.unit, other->unit) &&
            view->metric.counted && view->whole.weight > 0 &&
            view->whole.weight != view->whole.count) {
            matrix->factors[side] = (double)view->whole.count / (double)view->whole.weight;
            matrix->metric = *other;
            matrix->by_samples = true;
        }
    }
    matrix->metric.places = 0;
}

static bool is_sampled(const View *view)
{
    return view->metric.counted && !view->metric.traced;
}

/* Valgrind counts instructions on a simulated processor, so a second run gives the same count. */
static bool is_repeatable(const View *view)
{
    return view->metric.traced && str_is(view->metric.unit, "instructions");
}

static int by_function(const void *stacks, uint32_t a, uint32_t b)
{
    return function_compare(stacks, a, b);
}

static void choose_rows(CostMatrix *matrix, const Stacks *stacks, bool counted, size_t runs)
{
    for (uint32_t id = 0; id < stacks->functions.len; id++) {
        double samples = 0;
        double share = 0;
        each_side (side) {
            const View *view = &matrix->sides[side].view;
            samples += (double)view->functions[id].total.count;
            share = fmax(share, fabs(view_share(view, view->functions[id].total.weight)));
        }
        if (counted ? samples >= COST_TEST_LEAST_SAMPLES * (double)runs : share >= LEAST_SHARE)
            vec_push(&matrix->functions, id);
    }
    sort_ids(matrix->functions.at, matrix->functions.len, by_function, stacks);
}

static Amount amount_of(const CostMatrix *matrix, Side side, Cost cost)
{
    return (Amount){(double)cost.weight * matrix->factors[side],
                    matrix->self.counted ? (double)cost.count : 0};
}

static void fill_column(CostMatrix *matrix, Side side, size_t column, const View *view)
{
    for (size_t row = 0; row < matrix->functions.len; row++) {
        const FunctionCost *cost = &view->functions[matrix->functions.at[row]];
        cost_test_row(&matrix->self, row)[column] = amount_of(matrix, side, cost->self);
        cost_test_row(&matrix->total, row)[column] = amount_of(matrix, side, cost->total);
    }
    matrix->self.wholes[column] = matrix->total.wholes[column] =
        amount_of(matrix, side, view->tree.total[TRIE_ROOT]);
}

/* Files of one run were captured together, so the longest gives the run's duration. */
static double duration_of(const Repeat *repeat)
{
    int64_t longest = 0;
    vec_each (artifact, &repeat->profiles)
        longest = MAX(longest, (*artifact)->profile.duration_ns);
    return longest > 0 ? (double)longest / 1e9 : NAN;
}

static double work_of(const Repeat *repeat)
{
    double work = NAN;
    vec_each (artifact, &repeat->profiles)
        parse_double(provenance_get(&(*artifact)->provenance, "work"), &work);
    return work;
}

static void add_runs(CostMatrix *matrix, Side side, const Group *group, const Repeats *repeats,
                     ViewOptions options)
{
    const View *pooled = &matrix->sides[side].view;
    vec_each (repeat, repeats) {
        View own = {0};
        const View *view = repeats->len > 1 ? &own : pooled;
        ProfiledRun run = {.name = repeat->name, .duration_s = duration_of(repeat)};
        RequestCost cost = {.requests = NAN};
        /* The pooled view was built, so this fails only for a run that the slices leave empty. */
        Error ignored;
        if (view == pooled ||
            view_build(&own, pooled->stacks, &repeat->profiles, options, &ignored)) {
            fill_column(matrix, side, matrix->work.len, view);
            run.whole = view->whole;
            cost = request_cost(group, view, options.filter);
        }
        vec_push(&matrix->sides[side].runs, run);
        vec_push(&matrix->requests, cost.requests);
        vec_push(&matrix->work, work_of(repeat));
        vec_push(&matrix->seconds, run.duration_s);
        request_cost_free(&cost);
        view_free(&own);
    }
}

/* The view of each side, which a thread of its own builds. */
typedef struct {
    CostMatrix *matrix;
    const Comparison *comparison;
    const Stacks *stacks;
    Filter filters[SIDE_COUNT];
    bool built[SIDE_COUNT];
    Error errors[SIDE_COUNT];
} Pooling;

static ViewOptions options_of(const Pooling *pooling, size_t side)
{
    const Matching *matching = &pooling->comparison->profiles.matching;
    return (ViewOptions){.filter = &pooling->filters[side],
                         .function_map = matching->merges ? matching->map : NULL};
}

static void pool_side(void *context, size_t side)
{
    Pooling *pooling = context;
    pooling->built[side] = view_build(&pooling->matrix->sides[side].view, pooling->stacks,
                                      &pooling->comparison->groups[side]->artifacts,
                                      options_of(pooling, side), &pooling->errors[side]);
}

bool cost_matrix_build(CostMatrix *matrix, const Comparison *comparison, const Stacks *stacks,
                       Filter filter, const MetricInfo metrics[SIDE_COUNT], Error *err)
{
    *matrix = (CostMatrix){0};
    Pooling pooling = {matrix, comparison, stacks, .filters = {filter, filter}};
    each_side (side)
        pooling.filters[side].metric = metrics[side].name;
    parallel_tasks(SIDE_COUNT, stacks->tree.nodes.len, pool_side, &pooling);
    each_side (side) {
        if (!pooling.built[side]) {
            *err = pooling.errors[side];
            return false;
        }
    }
    Repeats repeats[SIDE_COUNT] = {{0}, {0}};
    each_side (side)
        find_repeats(comparison->groups[side], &matrix->sides[side].view, &repeats[side]);
    bool counted =
        is_sampled(&matrix->sides[BEFORE].view) && is_sampled(&matrix->sides[AFTER].view);
    choose_unit(matrix);
    choose_rows(matrix, stacks, counted, repeats[BEFORE].len + repeats[AFTER].len);
    matrix->self = cost_test_new(matrix->functions.len, repeats[BEFORE].len, repeats[AFTER].len);
    matrix->total = cost_test_new(matrix->functions.len, repeats[BEFORE].len, repeats[AFTER].len);
    matrix->self.counted = matrix->total.counted = counted;
    matrix->self.repeatable = matrix->total.repeatable =
        is_repeatable(&matrix->sides[BEFORE].view) && is_repeatable(&matrix->sides[AFTER].view);
    matrix->self.threshold = matrix->total.threshold = comparison->options.threshold;
    matrix->self.adds_up = true;
    each_side (side) {
        add_runs(matrix, side, comparison->groups[side], &repeats[side],
                 options_of(&pooling, side));
        vec_each (repeat, &repeats[side])
            vec_free(&repeat->profiles);
        vec_free(&repeats[side]);
    }
    return true;
}

void cost_matrix_free(CostMatrix *matrix)
{
    each_side (side) {
        view_free(&matrix->sides[side].view);
        vec_free(&matrix->sides[side].runs);
    }
    vec_free(&matrix->functions);
    cost_test_free(&matrix->self);
    cost_test_free(&matrix->total);
    vec_free(&matrix->requests);
    vec_free(&matrix->work);
    vec_free(&matrix->seconds);
}
