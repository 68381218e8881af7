/* The false-alarm rate and the power of the test of many subjects, in seeded simulations. With
 * CALIBRATION set, it prints the table in docs/statistics.md. */
#include "support/unit.h"

#include "calibration.h"
#include "stats/joint_shift.h"
#include "support/random.h"

enum { SUBJECTS = 100, MOST_VALUES = 20 };

typedef struct {
    size_t values;
    double noise;    /* the standard deviation of a value's logarithm */
    double outliers; /* the share of values that something else on the machine doubles */
} Scene;

/* Compares a hundred benchmarks, of which the first is slower by `rise`. Returns whether that one
 * was confirmed worse or, with no rise, whether any was confirmed to have changed. */
static bool is_flagged(Scene scene, double rise, uint64_t *seed)
{
    static double values[SUBJECTS][SIDE_COUNT][MOST_VALUES];
    JointShift shifts[SUBJECTS] = {0}, *all[SUBJECTS];
    for (size_t i = 0; i < SUBJECTS; i++) {
        all[i] = &shifts[i];
        each_side (side) {
            for (size_t k = 0; k < scene.values; k++) {
                double value =
                    exp(scene.noise * normal(seed)) * (i == 0 && side == AFTER ? 1 + rise : 1);
                values[i][side][k] = uniform(seed) < scene.outliers ? 2 * value : value;
            }
            shifts[i].runs[side] = (Values){values[i][side], scene.values};
        }
    }
    joint_shifts_judge(all, SUBJECTS, 0.05);
    bool any = false;
    for (size_t i = 0; i < SUBJECTS; i++)
        any |= joint_shift_confirmed(&shifts[i]);
    return rise > 0 ? shifts[0].finding == JOINT_WORSE : any;
}

static double rate_of(Scene scene, double rise, size_t tries)
{
    uint64_t seed = 1;
    int flagged = 0;
    for (size_t i = 0; i < tries; i++)
        flagged += is_flagged(scene, rise, &seed);
    return (double)flagged / (double)tries;
}

TEST(calibration_a_hundred_benchmarks_raise_few_false_alarms)
{
    static const Scene scenes[] = {{5, 0.02, 0}, {6, 0.02, 0},    {5, 0.05, 0},    {6, 0.05, 0},
                                   {6, 0.2, 0},  {6, 0.05, 0.05}, {10, 0.05, 0.05}};
    for (const Scene *scene = scenes; scene < scenes + COUNT_OF(scenes); scene++) {
        double alarms = rate_of(*scene, 0, rounds(300, 4000));
        if (getenv("CALIBRATION"))
            printf("| %zu | %.0f%% | %.0f%% | %.1f%% | %.0f%% | %.0f%% |\n", scene->values,
                   100 * scene->noise, 100 * scene->outliers, 100 * alarms,
                   100 * rate_of(*scene, 0.15, 500), 100 * rate_of(*scene, 0.5, 500));
        assert_true(alarms <= FALSE_ALARM_RATE);
    }
}

TEST(calibration_one_slower_benchmark_is_found_among_a_hundred)
{
    assert_true(rate_of((Scene){5, 0.02, 0}, 0.15, 50) >= 0.9);
    assert_true(rate_of((Scene){6, 0.05, 0}, 0.5, 50) >= 0.9);
    assert_true(rate_of((Scene){6, 0.05, 0.05}, 0.5, 50) >= 0.5);
}

TEST(joint_shift_tests_a_long_series_in_batches)
{
    static double values[SIDE_COUNT][100000];
    uint64_t seed = 1;
    JointShift shift = {.more_is_better = true};
    each_side (side) {
        for (size_t i = 0; i < COUNT_OF(values[side]); i++)
            values[side][i] = (side == AFTER ? 90 : 100) + normal(&seed);
        shift.runs[side] = (Values){values[side], COUNT_OF(values[side])};
    }
    joint_shifts_judge((JointShift *[]){&shift}, 1, 0.05);
    assert_int_equal(shift.finding, JOINT_WORSE);
    assert_near(shift.interval.low, -10, 0.1);
}
