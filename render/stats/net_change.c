#include "stats/net_change.h"

/* The level for a change of the whole that no row explains, when the rows also set the scale.
 * Choosing the unchanged rows by their differences favours a difference in what is left. */
#define UNEXPLAINED_LEVEL 0.001

/* A row that would be confirmed at this rate of false alarms is likely to have changed. */
#define LIKELY_RATE 0.3

/* What may hide in the raw totals: so many thresholds, but no more than this part of the whole. */
#define MOST_HIDDEN_IN_TOTALS 6
#define WIDEST_ROOM_IN_TOTALS 0.3

/* What the rows say of the whole. Amounts are on the basis. */
typedef struct {
    double growth, shrinkage;       /* confirmed; both positive */
    double likely, likely_variance; /* the sum of confirmed and likely differences */
    Interval hidden;                /* the furthest that any one unconfirmed row could have moved */
    size_t suspect;
} Tally;

static double anchored_cost(const CostTest *test, const Estimates *estimates)
{
    double anchored = 0;
    for (size_t row = 0; row < estimates->count; row++)
        anchored += test->anchors[row] * estimates->rows[row].before;
    return anchored;
}

/* The scale is a weighted sum of the rows, so a row's error reaches the net change only as far as
 * the scale does not follow it. */
static Estimate estimate_net(const CostTest *test, const Estimates *estimates)
{
    Estimate net = estimates->whole;
    if (!test->scaled)
        return net;
    double mean = (net.before + net.after) / 2;
    double anchored = anchored_cost(test, estimates);
    double spread = 0;
    net.variance = anchored > 0 ? 0 : pow(test->scale_error * mean, 2);
    for (size_t row = 0; row < estimates->count; row++) {
        const Estimate *estimate = &estimates->rows[row];
        /* The rest stands for the rows that are too small to test, however small it is. */
        if (!estimate->testable && row < test->rows)
            continue;
        double followed = anchored > 0 ? test->anchors[row] * mean / anchored : 0;
        double part = pow(1 - followed, 2) * estimate->variance;
        net.variance += part;
        spread += part * part / estimate->freedom;
    }
    net.freedom = spread > 0 ? net.variance * net.variance / spread : INFINITY;
    return net;
}

/* How far a row could have moved. The scale follows the row by `leverage`, and so hides that part
 * of a rise, up to the `most` that the raw totals leave room for. */
static Interval possible_change(Estimate row, double level, double leverage, double most)
{
    Interval seen = estimate_interval(&row, level);
    double left = fmax(1 - leverage, 1e-6);
    double difference = estimate_difference(&row);
    double unseen = difference / left + (seen.high - difference) / sqrt(left);
    return (Interval){seen.low, fmax(seen.high, fmin(unseen, most))};
}

static Tally tally_rows(const CostTest *test, const Estimates *estimates,
                        const CostTestResult *result)
{
    Tally tally = {.suspect = SIZE_MAX};
    double tested = (double)result->tested;
    double least = cost_test_least_effect(test).of_whole * fabs(estimates->whole.before);
    double suspected = 0;
    double anchored = anchored_cost(test, estimates);
    double most = net_change_of_totals(test).interval.high * fabs(estimates->whole.before);
    for (size_t row = 0; row < estimates->count; row++) {
        Estimate estimate = cost_test_estimate(test, estimates, row);
        if (!estimate.testable)
            continue;
        double difference = estimate_difference(&estimate);
        bool confirmed = change_confirmed(result->rows[row].change);
        bool likely =
            fabs(difference) >= least && estimate_p(&estimate) <= fmin(0.05, LIKELY_RATE / tested);
        if (confirmed || likely) {
            tally.likely += difference;
            tally.likely_variance += estimate.variance;
        }
        if (confirmed) {
            *(difference > 0 ? &tally.growth : &tally.shrinkage) += fabs(difference);
            continue;
        }
        if (likely && row < test->rows && difference > suspected) {
            suspected = difference;
            tally.suspect = row;
        }
        /* The rest is one further question, and not one of many. */
        double level = row < test->rows ? DISCOVERY_RATE / tested : 0.05;
        double leverage = anchored > 0 ? test->anchors[row] * estimate.before / anchored : 0;
        Interval range = possible_change(estimate, level, leverage, most);
        tally.hidden.low = fmin(tally.hidden.low, range.low);
        tally.hidden.high = fmax(tally.hidden.high, range.high);
    }
    return tally;
}

static double base_of(const Estimate *whole)
{
    return whole->before != 0 ? fabs(whole->before) : fabs(whole->after);
}

static bool is_confirmed(const CostTest *test, const Estimate *net, const Tally *tally)
{
    double change = estimate_difference(net) / base_of(net);
    double explained = (tally->growth - tally->shrinkage) / base_of(net) * (change < 0 ? -1 : 1);
    double least = test->threshold * (test->repeatable ? 1 : EXPLAINED_PART);
    double p = estimate_p(net);
    if (fmin(explained, fabs(change)) >= least && explained >= fabs(change) / 2 && p <= WHOLE_LEVEL)
        return true;
    if (test->scaled && (fabs(change) < MOST_HIDDEN * test->threshold || p > UNEXPLAINED_LEVEL))
        return false;
    return fabs(change) >= cost_test_least_of_whole(test) && p <= WHOLE_LEVEL;
}

/* Whether the rows that are likely to have changed add up to a rise, which the whole does not
 * show to be made up for elsewhere. */
static bool rows_point_up(const CostTest *test, const Estimate *net, const Tally *tally)
{
    double room = test->scaled ? 2 * estimate_difference(net) : estimate_interval(net, 0.05).high;
    return !test->repeatable && tally->likely >= EXPLAINED_PART * test->threshold * base_of(net) &&
           tally->likely > 2 * sqrt(tally->likely_variance) && room >= tally->likely;
}

static NetChange as_fractions(const Estimate *whole, Interval interval)
{
    double base = base_of(whole);
    return (NetChange){.finding = NET_NONE,
                       .change = estimate_difference(whole) / base,
                       .interval = {fmax(-1, interval.low / base), interval.high / base},
                       .suspect = SIZE_MAX};
}

static bool sides_are_equal(const CostTest *test)
{
    size_t runs = test->runs[BEFORE];
    bool are_equal = runs == test->runs[AFTER];
    for (size_t row = 0; are_equal && row <= test->rows; row++) {
        const Amount *amounts = row < test->rows ? cost_test_row(test, row) : test->wholes;
        for (size_t run = 0; run < runs; run++)
            are_equal &= amounts[run].weight == amounts[runs + run].weight;
    }
    return are_equal;
}

/* Sample counts tell how far a profile is from its own process, and not from the next one. */
static void allow_for_processes(const CostTest *test, NetChange *net)
{
    if (cost_test_fewest_runs(test) >= NET_LEAST_RUNS || test->repeatable || net->is_self)
        return;
    net->interval.low = fmax(-1, fmin(net->interval.low, fmin(0, net->change) - BETWEEN_PROCESSES));
    net->interval.high = fmax(net->interval.high, fmax(0, net->change) + BETWEEN_PROCESSES);
}

NetChange net_change_judge(const CostTest *test, const CostTestResult *result)
{
    Estimates estimates = estimates_of(test);
    Estimate whole = estimate_net(test, &estimates);
    Tally tally = tally_rows(test, &estimates, result);
    bool confirmed = is_confirmed(test, &whole, &tally);
    Interval interval = estimate_interval(&whole, 0.05);
    if (test->scaled && !confirmed) {
        /* A change that is taken for noise moves the scale, and so leaves the whole as it was. */
        double known = tally.growth - tally.shrinkage;
        double difference = estimate_difference(&whole);
        interval.low = fmin(interval.low, fmax(known, fmin(0, difference)) + tally.hidden.low);
        interval.high = fmax(interval.high, fmin(known, fmax(0, difference)) + tally.hidden.high);
    }
    NetChange net = as_fractions(&whole, interval);
    net.moved = fmin(tally.growth, tally.shrinkage) / base_of(&whole);
    net.suspect = tally.suspect;
    net.is_self = sides_are_equal(test);
    if (!confirmed)
        allow_for_processes(test, &net);
    if (confirmed)
        net.finding = net.change > 0 ? NET_ROSE : NET_FELL;
    else if (rows_point_up(test, &whole, &tally) ||
             (net.change >= test->threshold && estimate_p(&whole) <= 0.05))
        net.finding = NET_MAY_HAVE_RISEN;
    else if (!(net.interval.high <= MOST_HIDDEN * test->threshold))
        net.finding = NET_NOISY;
    free(estimates.rows);
    return net;
}

double room_in_totals(double threshold)
{
    return fmax(MOST_HIDDEN * threshold,
                fmin(MOST_HIDDEN_IN_TOTALS * threshold, WIDEST_ROOM_IN_TOTALS));
}

NetChange net_change_of_totals(const CostTest *test)
{
    CostTest raw = *test;
    raw.divisors = mem_new(double, cost_test_columns(test));
    for (size_t run = 0; run < cost_test_columns(test); run++)
        raw.divisors[run] = 1;
    Estimate whole = estimate_of_whole(&raw);
    free(raw.divisors);
    NetChange net = as_fractions(&whole, estimate_interval(&whole, 0.05));
    if (net.change > test->threshold && net.interval.low > 0)
        net.finding = NET_MAY_HAVE_RISEN;
    else if (net.change > MOST_HIDDEN * test->threshold ||
             net.interval.high > room_in_totals(test->threshold))
        net.finding = NET_NOISY;
    return net;
}
