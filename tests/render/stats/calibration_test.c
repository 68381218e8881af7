/* How often comparisons are right and wrong, on simulated runs. */
#include "calibration.h"

#include "compare/compare.h"
#include "stats/run_scale.h"
#include "support/random.h"
#include "support/unit.h"

/* ---- Simulated profiles: 40 functions, the first holding 10% and the rest falling as 1/rank ----
 */

#define FUNCTIONS 40

typedef struct {
    size_t runs;
    double samples, noise; /* the noise is each function's own, from run to run */
    double drift;          /* noise that all functions of a run share */
    double rise;           /* of the first function */
    bool per_request;      /* runs are not scaled by the majority */
} Scene;

typedef struct {
    size_t found, others; /* flags on the function that rose, and on any other */
} Flags;

static double share_of(size_t function)
{
    double sum = 0;
    for (size_t other = 1; other < FUNCTIONS; other++)
        sum += 1 / (double)(other + 1);
    return function == 0 ? 0.1 : 0.9 / (double)(function + 1) / sum;
}

static Flags simulate(Scene scene, uint64_t *seed)
{
    CostTest test = cost_test_new(FUNCTIONS, scene.runs, scene.runs);
    test.counted = true;
    test.threshold = DEFAULT_THRESHOLD;
    for (size_t run = 0; run < cost_test_columns(&test); run++) {
        double size = scene.samples * exp(scene.drift * normal(seed));
        for (size_t row = 0; row < FUNCTIONS; row++) {
            double mean = size * share_of(row) * exp(scene.noise * normal(seed));
            mean *= row == 0 && run >= scene.runs ? 1 + scene.rise : 1;
            double count = fmax(0, round(mean + sqrt(mean) * normal(seed)));
            cost_test_row(&test, row)[run] = (Amount){count, count};
            test.wholes[run].weight = test.wholes[run].count += count;
        }
    }
    test.adds_up = true;
    test.assumed_noise = NOISE_UNSCALED;
    if (!scene.per_request)
        majority_scale(&test);
    CostTestResult result = cost_test_judge(&test);
    Flags flags = {0};
    for (size_t row = 0; row < FUNCTIONS; row++)
        *(row == 0 && scene.rise > 0 ? &flags.found : &flags.others) +=
            change_confirmed(result.rows[row].change);
    free(result.rows);
    cost_test_free(&test);
    return flags;
}

/* How often the rise is found or, when there is none, anything is. */
static double simulated_rate(Scene scene)
{
    uint64_t seed = 1;
    size_t tries = rounds(300, 10000);
    size_t hits = 0;
    for (size_t i = 0; i < tries; i++) {
        Flags flags = simulate(scene, &seed);
        hits += (scene.rise > 0 ? flags.found : flags.others) > 0;
    }
    char what[80];
    snprintf(what, sizeof what, "simulated, %zu a side, noise %.0f%%, drift %.0f%%, rise %.0f%%%s",
             scene.runs, scene.noise * 100, scene.drift * 100, scene.rise * 100,
             scene.per_request ? ", per request" : "");
    return rate(what, hits, tries);
}

TEST(calibration_more_runs_let_smaller_changes_through)
{
    assert_true(simulated_rate((Scene){3, 30000, .noise = 0.02, .rise = 0.3}) >= 0.9);
    assert_true(simulated_rate((Scene){5, 30000, .noise = 0.02, .rise = 0.15}) >= 0.9);
    assert_true(simulated_rate((Scene){10, 30000, .noise = 0.02, .rise = 0.1}) >= 0.9);
}

TEST(calibration_simulated_identical_runs_are_rarely_flagged)
{
    static const size_t runs[] = {1, 3, 5, 10};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        double most = runs[i] == 3 ? 0.01 : 0.05;
        assert_true(simulated_rate((Scene){runs[i], 30000, .noise = 0.02}) <= most);
        assert_true(simulated_rate((Scene){runs[i], 30000, .noise = 0.05}) <= most);
        assert_true(simulated_rate((Scene){runs[i], 30000, 0.02, 0.08, .per_request = true}) <=
                    most);
    }
}

/* ---- Simulated load tests: a percentile with log-normal noise ---- */

typedef struct {
    double slower, faster, undecided;
} Outcomes;

static Outcomes verdicts(size_t runs, double noise, double rise, double threshold)
{
    uint64_t seed = 1;
    size_t tries = rounds(400, 20000);
    Outcomes outcomes = {0};
    for (size_t i = 0; i < tries; i++) {
        double values[SIDE_COUNT][10];
        each_side (side)
            for (size_t run = 0; run < runs; run++)
                values[side][run] =
                    100 * (side == AFTER ? 1 + rise : 1) * exp(noise * normal(&seed));
        ShiftFinding finding = median_shift_judge((Values){values[BEFORE], runs},
                                                  (Values){values[AFTER], runs}, threshold)
                                   .finding;
        outcomes.slower += (finding == SHIFT_ROSE) / (double)tries;
        outcomes.faster += (finding == SHIFT_FELL) / (double)tries;
        outcomes.undecided +=
            (finding == SHIFT_NOISY || finding == SHIFT_MAY_HAVE_RISEN) / (double)tries;
    }
    return outcomes;
}

/* Each row is a row of the table in docs/statistics.md. */
static void check_verdicts(double threshold, double noise, size_t runs)
{
    Outcomes same = verdicts(runs, noise, 0, threshold);
    Outcomes twice = verdicts(runs, noise, 2 * threshold, threshold);
    Outcomes fourfold = verdicts(runs, noise, 4 * threshold, threshold);
    double passed = fmax(0, 1 - twice.slower - twice.undecided);
    if (getenv("CALIBRATION"))
        printf("| %.0f%% | %.0f%% | %zu | %.1f%% | %.1f%% | %.0f%% | %.1f%% | %.0f%% |\n",
               threshold * 100, noise * 100, runs, same.slower * 100, same.undecided * 100,
               twice.slower * 100, passed * 100, fourfold.slower * 100);
    assert_true(same.slower <= 0.06 && same.faster <= 0.06);
    assert_true(passed <= 0.2);
    if (noise <= threshold / 2)
        assert_true(twice.slower >= 0.9);
    if (noise <= threshold / 5)
        assert_true(same.slower + same.undecided <= 0.01);
}

TEST(calibration_the_verdict_has_power_and_few_false_alarms)
{
    static const double settings[][2] = {{0.05, 0.01}, {0.05, 0.02}, {0.05, 0.05}, {0.05, 0.1},
                                         {0.1, 0.02},  {0.1, 0.03},  {0.1, 0.05}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        check_verdicts(settings[i][0], settings[i][1], 3);
        check_verdicts(settings[i][0], settings[i][1], 5);
        check_verdicts(settings[i][0], settings[i][1], 10);
    }
}
