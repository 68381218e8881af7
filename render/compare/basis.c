#include "compare/basis.h"

#include "compare/reasons.h"
#include "stats/run_scale.h"

/* Durations are alike when the longest is within this ratio of the shortest. */
#define ALIKE_DURATIONS 1.2

static bool all_known(const Numbers *values)
{
    vec_each (value, values)
        if (!(*value > 0))
            return false;
    return true;
}

/* Appends each side's divisors and their files, or what to add to get them. */
static void describe_requests(Comparison *comparison, const CostMatrix *matrix, Buf *text)
{
    Caveats caveats[SIDE_COUNT];
    RequestCost costs[SIDE_COUNT];
    each_side (side) {
        costs[side] = request_cost(comparison->groups[side], &matrix->sides[side].view,
                                   comparison->options.filter);
        caveats[side] = costs[side].caveats;
        Str divisor = str_trim(buf_str(&costs[side].text));
        str_eat_end(&divisor, ".");
        buf_printf(text, "%s: %.*s.", side == BEFORE ? "Before" : " After", STR_ARG(divisor));
        comparison->profiles.divisors[side] = arena_copy(&comparison->arena, divisor);
    }
    comparison->profiles.divisor_note = arena_copy(&comparison->arena, buf_str(text));
    compare_adopt_caveats(comparison, caveats);
    each_side (side)
        request_cost_free(&costs[side]);
}

static bool durations_are_alike(const CostMatrix *matrix)
{
    Interval range = range_of((Values){matrix->seconds.at, matrix->seconds.len});
    return all_known(&matrix->seconds) && range.high <= range.low * ALIKE_DURATIONS;
}

static bool has_requests(const CostMatrix *matrix)
{
    return all_known(&matrix->requests) && !matrix->by_samples;
}

/* A duration is that of the whole recording, and a level such as memory in use has no rate. */
static bool has_seconds(const CostMatrix *matrix, const Filter *filter)
{
    return all_known(&matrix->seconds) && !matrix->metric.snapshot && !filter->has_since &&
           !filter->has_until;
}

static bool check_basis(Basis basis, const CostMatrix *matrix, const Filter *filter, Error *err)
{
    if (basis == BASIS_REQUEST && !has_requests(matrix))
        return fail(err, NOWHERE,
                    "--basis request needs one load result beside each profile, and profiles in "
                    "one unit and without a slice of time");
    if (basis == BASIS_WORK && !all_known(&matrix->work))
        return fail(err, NOWHERE, "--basis work needs `work = N` in the provenance of every run");
    if (basis == BASIS_SECOND && !has_seconds(matrix, filter))
        return fail(err, NOWHERE,
                    "--basis second needs the duration of every profile, a metric that accrues "
                    "over time, and no slice of time");
    return true;
}

/* The patterns must not sway the scale: under --focus, the majority is the code that changed. */
static Majority scale_by_majority(const Comparison *comparison, CostMatrix *matrix, Filter filter,
                                  const MetricInfo metrics[SIDE_COUNT])
{
    CostTest *test = &matrix->self;
    if (filter.focus.len + filter.ignore.len + filter.hide.len == 0)
        return majority_scale(test);
    filter.focus = filter.ignore = filter.hide = (Strs){0};
    Majority majority = {0};
    CostMatrix all;
    Error ignored;
    if (cost_matrix_build(&all, comparison, matrix->sides[BEFORE].view.stacks, filter, metrics,
                          &ignored)) {
        all.self.assumed_noise = test->assumed_noise;
        majority = majority_scale(&all.self);
        memcpy(test->divisors, all.self.divisors, cost_test_columns(test) * sizeof(double));
        test->scaled = all.self.scaled;
        test->scale_error = all.self.scale_error;
        test->assumed_noise = all.self.assumed_noise;
    }
    cost_matrix_free(&all);
    return majority;
}

static void describe_majority(const CostTest *test, Majority majority, Buf *note)
{
    double size = 1 + cost_test_divisor_change(test);
    buf_printf(note,
               "%zu of the %zu functions with enough cost in every run kept their proportions, and "
               "tell the size of each run.",
               majority.agreeing, majority.voters);
    if (size != 1)
        buf_printf(note, " The after side is divided by %s, so its costs are scaled, not measured.",
                   spell_number(size).text);
}

/* What is left when nothing states the work. BASIS_BEST means that the costs stay raw. */
static Basis infer_basis(Comparison *comparison, CostMatrix *matrix, Filter filter,
                         const MetricInfo metrics[SIDE_COUNT], Buf *note)
{
    Majority majority = scale_by_majority(comparison, matrix, filter, metrics);
    if (majority.found) {
        describe_majority(&matrix->self, majority, note);
        return BASIS_MAJORITY;
    }
    bool per_second = has_seconds(matrix, &filter) && durations_are_alike(matrix);
    Str votes =
        majority.agreeing * 2 < majority.voters
            ? compare_text(comparison, "%zu of %zu agree", majority.agreeing, majority.voters)
            : STR("those that agree hold too little of the cost");
    compare_caveat(
        comparison, CODE_NO_MAJORITY,
        compare_text(comparison,
                     "There is no unchanged majority of functions to scale by (%.*s), so "
                     "%s. Add load results, state `work = N`, or use --basis total if "
                     "every run did the same work.",
                     STR_ARG(votes),
                     per_second ? "both sides are taken to have had the same load"
                                : "the costs are raw, and follow the size of each run"));
    return per_second ? BASIS_SECOND : BASIS_BEST;
}

static void divide_by(CostTest *test, const Numbers *divisors)
{
    memcpy(test->divisors, divisors->at, divisors->len * sizeof(double));
}

/* The totals are on the basis of the self costs, but have no part in its scale. */
static void share_divisors(CostMatrix *matrix)
{
    memcpy(matrix->total.divisors, matrix->self.divisors,
           cost_test_columns(&matrix->self) * sizeof(double));
    matrix->total.assumed_noise = matrix->self.assumed_noise;
}

bool basis_for_verdict(Comparison *comparison, CostMatrix *matrix, Filter filter,
                       const MetricInfo metrics[SIDE_COUNT], Buf *note, Error *err)
{
    CostTest *test = &matrix->self;
    Basis basis = comparison->options.basis;
    if (!check_basis(basis, matrix, &filter, err))
        return false;
    if (basis == BASIS_BEST || basis == BASIS_SHARE)
        basis = has_requests(matrix)       ? BASIS_REQUEST
                : all_known(&matrix->work) ? BASIS_WORK
                : test->repeatable         ? BASIS_TOTAL
                                           : BASIS_MAJORITY;
    test->assumed_noise = test->repeatable ? NOISE_REPEATABLE : NOISE_UNSCALED;
    if (basis == BASIS_MAJORITY)
        basis = infer_basis(comparison, matrix, filter, metrics, note);
    if (basis == BASIS_REQUEST) {
        divide_by(test, &matrix->requests);
        describe_requests(comparison, matrix, note);
    } else if (basis == BASIS_WORK) {
        divide_by(test, &matrix->work);
        buf_printf(note, "Each run is divided by the work that its provenance states.");
    } else if (basis == BASIS_SECOND) {
        divide_by(test, &matrix->seconds);
        buf_printf(note, "Each run is divided by its duration.");
    } else if (basis == BASIS_TOTAL) {
        buf_printf(note, "Every run is taken to have done the same work.");
    } else if (basis == BASIS_BEST) {
        buf_printf(
            note,
            "Nothing tells how much work each run did, so growth and shrinkage are untested.");
    }
    share_divisors(matrix);
    ProfileComparison *profiles = &comparison->profiles;
    profiles->net_basis = basis;
    profiles->basis = basis == BASIS_BEST ? BASIS_TOTAL : basis;
    profiles->size_change = test->scaled ? cost_test_divisor_change(test) : NAN;
    return true;
}

void basis_of_shares(Comparison *comparison, CostMatrix *matrix, Buf *note)
{
    CostTest *test = &matrix->self;
    double *divisor = test->divisors;
    each_side (side)
        vec_each (run, &matrix->sides[side].runs)
            *divisor++ =
                run->whole.weight ? fabs((double)run->whole.weight) * matrix->factors[side] : 1;
    test->assumed_noise = fmin(test->assumed_noise, NOISE_SCALED);
    test->scale_error = 0;
    share_divisors(matrix);
    comparison->profiles.basis = BASIS_SHARE;
    comparison->profiles.size_change = cost_test_divisor_change(test);
    note->len = 0;
    buf_printf(note, "When one function shrinks, the share of every other grows.");
}

Str basis_describe(Comparison *comparison, Basis basis)
{
    static const char *const endings[] = {
        [BASIS_BEST] = "per run",
        [BASIS_REQUEST] = "per request",
        [BASIS_WORK] = "per unit of work",
        [BASIS_MAJORITY] = "per run, relative to the unchanged majority of functions",
        [BASIS_SECOND] = "per second",
        [BASIS_TOTAL] = "per run",
        [BASIS_SHARE] = "as a share of the run",
    };
    MetricInfo metric = comparison->profiles.metric;
    if (comparison->options.two_columns)
        metric.name = STR("weight");
    const ProfileSide *sides = comparison->profiles.sides;
    const View *busy = &sides[view_is_of_busy_time(&sides[BEFORE].view) ? BEFORE : AFTER].view;
    Spelled measure =
        view_is_of_busy_time(busy) ? spell_view_measure(busy) : spell_measure(&metric);
    return compare_text(comparison, "%s %s", measure.text, endings[basis]);
}
