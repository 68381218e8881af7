#include "stats/statistics.h"

#include "base/mem.h"
#include "base/number.h"
#include "base/sort.h"

double median_of(const double *values, size_t count)
{
    Numbers known = {0};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            vec_push(&known, values[i]);
    vec_sort(&known, compare_doubles);
    double median = known.len ? (known.at[(known.len - 1) / 2] + known.at[known.len / 2]) / 2 : NAN;
    vec_free(&known);
    return median;
}

double noise_band(Values runs)
{
    double median = median_of(runs.at, runs.len), band = NAN;
    for (size_t i = 0; runs.len > 1 && i < runs.len; i++)
        band = fmax(band, fabs(runs.at[i] - median));
    return band;
}

Interval range_of(Values values)
{
    Interval range = NO_INTERVAL;
    for (size_t i = 0; i < values.len; i++)
        range = (Interval){fmin(range.low, values.at[i]), fmax(range.high, values.at[i])};
    return range;
}

FittedLine fit_line(const double *x, const double *y, size_t count)
{
    double mean_x = 0, mean_y = 0, spread = 0, products = 0;
    for (size_t i = 0; i < count; i++) {
        mean_x += x[i] / (double)count;
        mean_y += y[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        spread += (x[i] - mean_x) * (x[i] - mean_x);
        products += (x[i] - mean_x) * (y[i] - mean_y);
    }
    double slope = spread > 0 ? products / spread : 0;
    return (FittedLine){mean_y - slope * mean_x, slope, spread};
}

/* Values a side up to which the rank test counts orderings; then the normal curve is as good. */
#define EXACT_RANKS 50

static double normal_below(double z)
{
    return erfc(-z / sqrt(2)) / 2;
}

/* For each u up to n * m, the chance that at most u of the pairs are out of order when n and m
 * values are shuffled together. To be given to free(). */
static double *pair_distribution(size_t n, size_t m)
{
    size_t width = n * m + 1;
    /* Row i counts the orderings of i and j values. The last is either one of the j, or one of the
     * i, which then passes all j. */
    double *ways = mem_new(double, (n + 1) * width);
    for (size_t i = 0; i <= n; i++)
        ways[i * width] = 1;
    for (size_t j = 1; j <= m; j++)
        for (size_t i = 1; i <= n; i++)
            for (size_t u = j; u <= i * j; u++)
                ways[i * width + u] += ways[(i - 1) * width + u - j];
    double sum = 0;
    for (size_t u = 0; u < width; u++) {
        sum += ways[n * width + u];
        ways[u] = sum;
    }
    for (size_t u = 0; u < width; u++)
        ways[u] /= sum;
    return ways;
}

/* The differences of every after value from every before value, without listing them: a thousand
 * runs a side have a million. */
typedef struct {
    Numbers before, after; /* ascending */
    size_t count;
    double *exact; /* from pair_distribution; NULL where the normal distribution stands in */
} Pairs;

static Numbers ascending(Values values)
{
    Numbers sorted = {0};
    for (size_t i = 0; i < values.len; i++)
        vec_push(&sorted, values.at[i]);
    vec_sort(&sorted, compare_doubles);
    return sorted;
}

static double chance_of_at_most(const Pairs *pairs, size_t u)
{
    if (pairs->exact)
        return pairs->exact[u];
    double count = (double)pairs->count;
    double deviation = sqrt(count * (double)(pairs->before.len + pairs->after.len + 1) / 12);
    return normal_below(((double)u + 0.5 - count / 2) / deviation);
}

/* How the differences lie around a limit. */
typedef struct {
    size_t up_to;        /* how many are at most the limit */
    double below, above; /* the largest of those, and the smallest of the rest */
} Split;

static Split split_at(const Pairs *pairs, double limit)
{
    const Numbers *before = &pairs->before;
    Split split = {0, -INFINITY, INFINITY};
    size_t first = 0;
    vec_each (after, &pairs->after) {
        while (first < before->len && limit < *after - before->at[first])
            first++;
        split.up_to += before->len - first;
        if (first < before->len)
            split.below = fmax(split.below, *after - before->at[first]);
        if (first > 0)
            split.above = fmin(split.above, *after - before->at[first - 1]);
    }
    return split;
}

/* The difference at `place` in ascending order. Both bounds are always differences themselves. */
static double difference_at(const Pairs *pairs, size_t place)
{
    double low = split_at(pairs, -INFINITY).above, high = split_at(pairs, INFINITY).below;
    while (low < high) {
        double middle = low / 2 + high / 2;
        Split split = split_at(pairs, middle >= low && middle < high ? middle : low);
        if (split.up_to > place)
            high = split.below;
        else
            low = split.above;
    }
    return high;
}

/* What is left of the differences when each end gives up as many as `tail` allows. */
static Interval trimmed(const Pairs *pairs, double tail)
{
    if (chance_of_at_most(pairs, 0) > tail)
        return NO_INTERVAL;
    size_t cut = 0;
    for (size_t step = pairs->count; step > 0; step /= 2)
        while (cut + step < pairs->count && chance_of_at_most(pairs, cut + step) <= tail)
            cut += step;
    return (Interval){difference_at(pairs, cut), difference_at(pairs, pairs->count - 1 - cut)};
}

RankTest rank_test(Values before, Values after)
{
    if (before.len == 0 || after.len == 0)
        return (RankTest){NAN, NO_INTERVAL, NO_INTERVAL};
    bool is_exact = before.len <= EXACT_RANKS && after.len <= EXACT_RANKS;
    Pairs pairs = {ascending(before), ascending(after), before.len * after.len,
                   is_exact ? pair_distribution(before.len, after.len) : NULL};
    size_t not_up = split_at(&pairs, 0).up_to;
    size_t not_down = pairs.count - split_at(&pairs, nextafter(0, -1)).up_to;
    RankTest test = {
        .p = fmin(1, 2 * chance_of_at_most(&pairs, MIN(not_up, not_down))),
        .interval = trimmed(&pairs, 0.025),
        .bounds = trimmed(&pairs, 0.05),
    };
    free(pairs.exact);
    vec_free(&pairs.before);
    vec_free(&pairs.after);
    return test;
}

static double log_choose(double n, double k)
{
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
}

/* Steps of an exact tail: more than a billion requests need. */
#define TAIL_STEPS 200000

/* The chance that `k` or more of the `hits` fall among the `size` drawn, and the rest among the
 * `others`. `k` is at or above the mean, so the terms only fall. */
static double hypergeometric_tail(double k, double hits, double size, double others)
{
    if (k > fmin(hits, size))
        return 0;
    double term =
        exp(log_choose(size, k) + log_choose(others, hits - k) - log_choose(size + others, hits));
    double sum = term;
    for (int step = 0; step < TAIL_STEPS && term > sum * 1e-15; step++) {
        term *= (size - k) * (hits - k) / ((k + 1) * (others - hits + k + 1));
        sum += term;
        k++;
    }
    return fmin(sum, 1);
}

double fisher_rise(double hits_a, double size_a, double hits_b, double size_b)
{
    double hits = hits_a + hits_b;
    if (hits_b * size_a > hits_a * size_b)
        return hypergeometric_tail(hits_b, hits, size_b, size_a);
    return 1 - hypergeometric_tail(hits_a + 1, hits, size_a, size_b);
}

/* The regularised incomplete beta function by its continued fraction, which converges quickly
 * where x < (a + 1) / (a + b + 2). */
static double beta_fraction(double x, double a, double b)
{
    const double tiny = 1e-300;
    double value = 1;
    double above = 1;
    double below = 0;
    for (int step = 1; step < 1000; step++) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                               : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        below = 1 / (1 + term * below + tiny);
        above = 1 + term / above + tiny;
        value *= above * below;
        if (fabs(above * below - 1) < 1e-12)
            break;
    }
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / (a * value);
}

double student_p(double t, double freedom)
{
    if (isinf(freedom) || isinf(t * t) || t == 0)
        return 2 * normal_below(-fabs(t));
    double x = freedom / (freedom + t * t);
    double a = freedom / 2;
    return x < (a + 1) / (a + 2.5) ? beta_fraction(x, a, 0.5) : 1 - beta_fraction(1 - x, 0.5, a);
}

static double student_density(double t, double freedom)
{
    if (isinf(freedom))
        return exp(-t * t / 2) / sqrt(2 * M_PI);
    return exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2) -
               (freedom + 1) / 2 * log1p(t * t / freedom)) /
           sqrt(freedom * M_PI);
}

/* Newton's method on the logarithms of t and p, where the curve is concave. */
double student_quantile(double p, double freedom)
{
    double t = 2;
    for (int round = 0; round < 50; round++) {
        double tail = student_p(t, freedom);
        double step = log(tail / p) * tail / (2 * t * student_density(t, freedom));
        t *= exp(fmax(-1, fmin(step, 0.5)));
        if (fabs(step) < 1e-5)
            break;
    }
    return t;
}

double discovery_cutoff(Values p, double rate)
{
    Numbers sorted = ascending(p);
    double cutoff = -1;
    for (size_t i = 0; i < sorted.len; i++)
        if (sorted.at[i] <= rate * (double)(i + 1) / (double)p.len)
            cutoff = sorted.at[i];
    vec_free(&sorted);
    return cutoff;
}
