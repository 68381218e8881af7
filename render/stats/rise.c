#include "stats/rise.h"

#include "stats/change_points.h"

/* The last quarter of a rise must add this part of it, and the others a third as much. On a
 * straight line, each adds 0.33. */
#define PART_OF_RISE 0.15

enum { QUARTERS = 4, LEAST_PLATEAU = 4 };

/* A sawtooth returns to its floor and a warm-up levels off, so the lowest value of each quarter
 * must lie above that of the one before. */
static bool floor_rises(const double *y, size_t count)
{
    double floors[QUARTERS];
    for (size_t quarter = 0; quarter < QUARTERS; quarter++) {
        size_t from = quarter * count / QUARTERS, until = (quarter + 1) * count / QUARTERS;
        floors[quarter] = range_of((Values){y + from, until - from}).low;
    }
    double least = PART_OF_RISE * (floors[3] - floors[0]);
    return least > 0 && fmin(floors[1] - floors[0], floors[2] - floors[1]) >= least / 3 &&
           floors[3] - floors[2] >= least;
}

/* A cache fills at a steady pace, and then stops. So the last third must span at least half of what
 * the slope would add over it. */
static bool levels_off(const double *x, const double *y, size_t count, double slope)
{
    size_t first = count - count / 3;
    Interval range = range_of((Values){y + first, count - first});
    return count - first >= LEAST_PLATEAU &&
           range.high - range.low < slope * (x[count - 1] - x[first]) / 2;
}

static Rise rise_from(const double *x, Values y, size_t from, double level)
{
    size_t count = y.len - from;
    Rise rise = {.from = from, .slope = NAN, .interval = NO_INTERVAL};
    if (count < RISE_LEAST_POINTS)
        return rise;
    FittedLine line = fit_line(x + from, y.at + from, count);
    double squares = 0, products = 0, previous = 0, freedom = (double)count - 2;
    for (size_t i = from; i < y.len; i++) {
        double residual = y.at[i] - line.start - line.slope * x[i];
        squares += residual * residual;
        products += residual * previous;
        previous = residual;
    }
    double r = squares > 0 ? fmax(0, fmin(products / squares, MOST_CORRELATION)) : 0;
    double error = sqrt(squares / freedom / line.spread * (1 + r) / (1 - r));
    double margin = student_quantile(0.05, freedom) * error;
    rise.slope = line.slope;
    rise.interval = (Interval){line.slope - margin, line.slope + margin};
    rise.keeps_rising = line.slope > student_quantile(level, freedom) * error &&
                        floor_rises(y.at + from, count) &&
                        !levels_off(x + from, y.at + from, count, line.slope);
    return rise;
}

/* A rise may start late, or follow a warm-up that dwarfs it, so the later half has its own test. */
Rise find_rise(const double *x, Values y, double level)
{
    Rise whole = rise_from(x, y, 0, level), late = rise_from(x, y, y.len / 2, level / 4);
    return whole.keeps_rising || !late.keeps_rising ? whole : late;
}
