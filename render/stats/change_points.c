#include "stats/change_points.h"

#include <string.h>

#include "base/map.h"
#include "base/number.h"

/* Residuals are cut off at this many standard deviations, so that an outlier has a bounded say. */
#define CLIP 3.0
/* The standard deviation of normal noise, in median absolute deviations. */
#define MAD_TO_DEVIATION 1.4826
/* A split is worth testing from this many standard errors. */
#define CANDIDATE 3.5
/* Without a step, a later start for a drift is sought only if one line is this unlikely. */
#define DRIFT_HINT 0.05

enum { MOST_CANDIDATES = 64, DRIFT_STARTS = 12, MOST_BORROWED_FREEDOM = 20 };

typedef struct {
    double variance, correlation, freedom;
    double misfit; /* the sum of squared residuals, each cut off */
} Scatter;

typedef struct {
    const Sequence *sequence;
    const double *y;
    size_t count;
    double jitter;      /* the deviation that neighbouring points show, which no step inflates */
    double correlation; /* likewise from differences */
    double *sums;       /* running sums of the values, without lone outliers */
    double *runs;       /* and of the runs */
    double *residuals;
    Ids cuts; /* 0, the first point after each step, and `count` */
} Search;

static double clipped(double value, double bound)
{
    return fmax(-bound, fmin(bound, value));
}

static double robust_deviation(const double *residuals, size_t count)
{
    double *sizes = mem_new(double, count);
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(residuals[i]);
    double deviation = MAD_TO_DEVIATION * or_zero(median_of(sizes, count));
    free(sizes);
    return deviation;
}

static double mean_square_of_differences(const Search *search, size_t lag, double bound)
{
    double sum = 0;
    for (size_t i = lag; i < search->count; i++)
        sum += pow(clipped(search->y[i] - search->y[i - lag], bound), 2);
    return sum / (double)(search->count - lag);
}

/* With correlation r between neighbours, differences over two points have 1 + r times the variance
 * of those over one. A short series cannot tell r this way. */
static void measure_differences(Search *search)
{
    search->jitter = fmax(jitter_of(search->sequence->values), search->sequence->least_noise);
    if (search->count < 30)
        return;
    double bound = CLIP * sqrt(2) * search->jitter;
    double near = mean_square_of_differences(search, 1, bound);
    double far = mean_square_of_differences(search, 2, bound);
    search->correlation = far / fmax(near, 2 * pow(search->sequence->least_noise, 2)) - 1;
}

static double runs_between(const Search *search, size_t from, size_t until)
{
    return search->runs[until] - search->runs[from];
}

/* A level that gives way to another must outlast one point, however many runs that has. */
static bool is_lasting(const Search *search, size_t from, size_t until)
{
    bool is_end = from == 0 || until == search->count;
    return runs_between(search, from, until) >= STEP_LEAST_RUNS && (is_end || until - from > 1);
}

static void add_up(Search *search)
{
    const double *y = search->y, *runs = search->sequence->runs;
    for (size_t i = 0; i < search->count; i++) {
        double own = runs ? runs[i] : 1;
        size_t first = MIN(i ? i - 1 : 0, search->count - 3);
        bool stands_alone = own >= STEP_LEAST_RUNS && (i == 0 || i + 1 == search->count);
        search->sums[i + 1] = search->sums[i] + (stands_alone ? y[i] : median_of(y + first, 3));
        search->runs[i + 1] = search->runs[i] + own;
    }
}

/* The split of [from, until) whose sides differ most. Narrow windows find a short-lived level. */
static double best_split(const Search *search, size_t from, size_t until, size_t *best)
{
    double most = 0;
    const double *sums = search->sums;
    for (size_t at = from + 1; at < until; at++) {
        if (!is_lasting(search, from, at) || !is_lasting(search, at, until))
            continue;
        for (size_t width = 4; width < 4 * MAX(until - from, 2); width *= 4) {
            size_t left = MIN(width, at - from), right = MIN(width, until - at);
            double difference = (sums[at + right] - sums[at]) / (double)right -
                                (sums[at] - sums[at - left]) / (double)left;
            double size = fabs(difference) / sqrt(1 / (double)left + 1 / (double)right);
            if (size > most) {
                most = size;
                *best = at;
            }
        }
    }
    return most / search->jitter;
}

static void propose_cuts(Search *search)
{
    Ids *cuts = &search->cuts;
    vec_push(cuts, 0);
    vec_push(cuts, (uint32_t)search->count);
    for (size_t i = 0; i + 1 < cuts->len && cuts->len < MOST_CANDIDATES;) {
        size_t at = 0;
        if (best_split(search, cuts->at[i], cuts->at[i + 1], &at) < CANDIDATE) {
            i++;
            continue;
        }
        vec_push(cuts, 0);
        memmove(&cuts->at[i + 2], &cuts->at[i + 1], (cuts->len - i - 2) * sizeof *cuts->at);
        cuts->at[i + 1] = (uint32_t)at;
    }
}

static ChangePoint step_at(const Search *search, size_t cut)
{
    const uint32_t *cuts = search->cuts.at;
    size_t from = cuts[cut - 1], at = cuts[cut], until = cuts[cut + 1];
    return (ChangePoint){from,
                         at,
                         until,
                         median_of(search->y + from, at - from),
                         median_of(search->y + at, until - at),
                         false};
}

/* Moves a cut to where the points are nearest to the level of their side. */
static void settle_cut(Search *search, size_t cut)
{
    ChangePoint step = step_at(search, cut);
    double bound = fabs(step.after - step.before), cost = 0, least = INFINITY;
    for (size_t at = step.from + 1; at < step.until; at++) {
        double value = search->y[at - 1];
        cost += pow(clipped(value - step.before, bound), 2) -
                pow(clipped(value - step.after, bound), 2);
        if (cost < least && is_lasting(search, step.from, at) &&
            is_lasting(search, at, step.until)) {
            least = cost;
            search->cuts.at[cut] = (uint32_t)at;
        }
    }
}

/* Cuts the residuals off, and measures them. The fit had `fitted` parameters, each of which hides
 * some of the correlation. */
static Scatter scatter_of(const Search *search, size_t fitted)
{
    const Sequence *sequence = search->sequence;
    double *residuals = search->residuals, count = (double)search->count;
    double bound = CLIP * fmax(robust_deviation(residuals, search->count), search->jitter);
    double squares = 0, products = 0, least = pow(sequence->least_noise, 2);
    for (size_t i = 0; i < search->count; i++) {
        residuals[i] = clipped(residuals[i], bound);
        squares += residuals[i] * residuals[i];
        products += i ? residuals[i] * residuals[i - 1] : 0;
    }
    double freedom = count - (double)fitted, variance = squares / fmax(freedom, 1);
    double r = products / fmax(squares, least * count);
    r = fmax(r + fmax(r, 0) * 4 * (double)fitted / count, search->correlation);
    /* The least noise, such as that of sampling, is new at every point. */
    r = fmax(0, fmin(r, fmin(MOST_CORRELATION, 1 - least / fmax(variance, least))));
    freedom *= (1 - r * r) / (1 + r * r);
    /* Where the points scatter no more than is known beforehand, that knowledge counts. */
    if (variance <= 2 * sequence->known_variance)
        freedom += fmin(sequence->known_freedom, MOST_BORROWED_FREEDOM);
    else if (variance <= least)
        freedom *= 2;
    variance = fmax(variance, fmax(least, sequence->known_variance));
    return (Scatter){variance, r, fmax(freedom, 1), squares};
}

/* The variance of the mean of `count` neighbouring points. */
static double variance_of_mean(Scatter scatter, size_t count)
{
    double n = (double)count, r = scatter.correlation;
    double inflation = (1 + r) / (1 - r) - 2 * r * (1 - pow(r, n)) / (n * (1 - r) * (1 - r));
    return scatter.variance * inflation / n;
}

static Scatter fit_levels(const Search *search)
{
    for (size_t i = 0; i + 1 < search->cuts.len; i++) {
        size_t from = search->cuts.at[i], until = search->cuts.at[i + 1];
        double level = median_of(search->y + from, until - from);
        for (size_t point = from; point < until; point++)
            search->residuals[point] = search->y[point] - level;
    }
    return scatter_of(search, search->cuts.len - 1);
}

static double mean_residual(const Search *search, size_t from, size_t until)
{
    double sum = 0;
    for (size_t i = from; i < until; i++)
        sum += search->residuals[i];
    return sum / (double)(until - from);
}

/* The medians and the means must both show the step, so two bad runs among three make none. */
static double step_size(const Search *search, const ChangePoint *step, Scatter scatter)
{
    double of_medians = step->after - step->before;
    double of_means = of_medians + mean_residual(search, step->at, step->until) -
                      mean_residual(search, step->from, step->at);
    double error = sqrt(variance_of_mean(scatter, step->at - step->from) +
                        variance_of_mean(scatter, step->until - step->at));
    return fmin(fabs(of_medians), fabs(of_means)) / error;
}

/* Whether every point of a short level lies nearer to it than to the other level. */
static bool is_unanimous(const Search *search, size_t from, size_t until, double own, double other)
{
    for (size_t i = from; until - from <= STEP_LEAST_RUNS && i < until; i++)
        if (fabs(search->y[i] - own) > fabs(search->y[i] - other))
            return false;
    return true;
}

/* Removes the weakest cut until all that are left are significant. */
static Scatter prune_cuts(Search *search)
{
    Ids *cuts = &search->cuts;
    for (;;) {
        for (size_t cut = 1; cut + 1 < cuts->len; cut++)
            settle_cut(search, cut);
        Scatter scatter = fit_levels(search);
        size_t weakest = 0;
        double least = INFINITY;
        for (size_t cut = 1; cut + 1 < cuts->len; cut++) {
            ChangePoint step = step_at(search, cut);
            bool holds = is_unanimous(search, step.from, step.at, step.before, step.after) &&
                         is_unanimous(search, step.at, step.until, step.after, step.before);
            double size = holds ? step_size(search, &step, scatter) : 0;
            if (size < least) {
                least = size;
                weakest = cut;
            }
        }
        double places = fmax((double)search->count - 2 * STEP_LEAST_RUNS + 1, 2);
        if (!weakest || student_p(least, scatter.freedom) * places < search->sequence->level)
            return scatter;
        cuts->len--;
        memmove(&cuts->at[weakest], &cuts->at[weakest + 1],
                (cuts->len - weakest) * sizeof *cuts->at);
    }
}

typedef struct {
    ChangePoint change;
    Scatter scatter;
    double p;
} Slope;

/* A level up to `start`, and a straight line from there. */
static Slope fit_slope(const Search *search, size_t start)
{
    size_t count = search->count;
    double *x = mem_new(double, count), *smooth = search->residuals;
    for (size_t i = 0; i < count; i++) {
        x[i] = i > start ? (double)(i - start) : 0;
        smooth[i] = search->sums[i + 1] - search->sums[i];
    }
    FittedLine line = fit_line(x, smooth, count);
    for (size_t i = 0; i < count; i++)
        search->residuals[i] = search->y[i] - line.start - line.slope * x[i];
    Scatter scatter = scatter_of(search, 2);
    double error = sqrt(variance_of_mean(scatter, count) * (double)count / line.spread);
    Slope slope = {{0, start, count, line.start, line.start + line.slope * x[count - 1], true},
                   scatter,
                   student_p(line.slope / error, scatter.freedom)};
    free(x);
    return slope;
}

/* A line is significant with less evidence than a step, whose place must be paid for. So where no
 * step has passed, the best one is kept if it fits better than the line. */
static bool keep_better_step(Search *search, Scatter of_line)
{
    size_t at = 0;
    best_split(search, 0, search->count, &at);
    if (at == 0)
        return false;
    search->cuts.at[1] = (uint32_t)at;
    vec_push(&search->cuts, (uint32_t)search->count);
    settle_cut(search, 1);
    Scatter of_step = fit_levels(search);
    if (of_step.misfit < of_line.misfit - of_step.variance)
        return true;
    search->cuts.at[1] = (uint32_t)search->count;
    search->cuts.len = 2;
    return false;
}

static bool find_drift(Search *search, Scatter of_steps, ChangePoint *drift)
{
    if (search->count < DRIFT_LEAST_POINTS)
        return false;
    Slope best = fit_slope(search, 0);
    if (best.p > DRIFT_HINT && search->cuts.len == 2)
        return false;
    size_t stride = search->count / DRIFT_STARTS + 1;
    for (size_t start = stride; start + DRIFT_LEAST_POINTS <= search->count; start += stride) {
        Slope slope = fit_slope(search, start);
        if (slope.scatter.misfit < best.scatter.misfit - slope.scatter.variance)
            best = slope;
    }
    /* Each further step has a place and a level to fit, and must pay for them. So must a late
     * start. */
    double steps = (double)search->cuts.len - 2;
    double allowance =
        (2 * steps - (best.change.at ? 2 : 1)) * log((double)search->count) * of_steps.variance;
    *drift = best.change;
    if (best.p * DRIFT_STARTS < search->sequence->level)
        return search->cuts.len == 2 ? !keep_better_step(search, best.scatter)
                                     : best.scatter.misfit <= of_steps.misfit + allowance;
    return false;
}

double jitter_of(Values values)
{
    double *differences = mem_new(double, values.len);
    for (size_t i = 1; i < values.len; i++)
        differences[i - 1] = values.at[i] - values.at[i - 1];
    double jitter = robust_deviation(differences, values.len ? values.len - 1 : 0) / sqrt(2);
    free(differences);
    return jitter;
}

static Search search_begin(const Sequence *sequence)
{
    size_t count = sequence->values.len;
    Search search = {.sequence = sequence,
                     .y = sequence->values.at,
                     .count = count,
                     .sums = mem_new(double, count + 1),
                     .runs = mem_new(double, count + 1),
                     .residuals = mem_new(double, count)};
    measure_differences(&search);
    return search;
}

static void search_free(Search *search)
{
    free(search->sums);
    free(search->runs);
    free(search->residuals);
    vec_free(&search->cuts);
}

void find_change_points(const Sequence *sequence, ChangePoints *found)
{
    if (sequence->values.len < 3)
        return;
    Search search = search_begin(sequence);
    add_up(&search);
    propose_cuts(&search);
    ChangePoint change;
    bool drifts = find_drift(&search, prune_cuts(&search), &change);
    if (drifts && sequence->matters(sequence->context, change.before, change.after))
        vec_push(found, change);
    for (size_t cut = 1; !drifts && cut + 1 < search.cuts.len; cut++) {
        change = step_at(&search, cut);
        if (sequence->matters(sequence->context, change.before, change.after))
            vec_push(found, change);
    }
    search_free(&search);
}

Forecast forecast_next(const Sequence *sequence)
{
    Search search = search_begin(sequence);
    vec_push(&search.cuts, 0);
    vec_push(&search.cuts, (uint32_t)search.count);
    Scatter scatter = fit_levels(&search);
    Forecast forecast = {median_of(search.y, search.count),
                         sqrt(scatter.variance + variance_of_mean(scatter, search.count)),
                         scatter.freedom};
    search_free(&search);
    return forecast;
}
