/* How often comparisons are right and wrong, on recorded runs. Each folder holds one program's
 * unchanged runs, `same-*`, and three runs with each planted change. */
#include "calibration.h"
#include "compare/inputs.h"
#include "gather/gather.h"
#include "support/unit.h"

typedef struct {
    Evidence evidence;
    Artifacts files;
    unsigned same_runs;
} Recordings;

/* Appends the runs of `variant` that `chosen` has a bit for. */
static void choose(const Recordings *series, const char *variant, unsigned chosen, Artifacts *side)
{
    vec_each (file, &series->files) {
        if (!str_starts(str_basename((*file)->path), variant))
            continue;
        if (chosen & 1)
            vec_push(side, *file);
        chosen >>= 1;
    }
}

static void read_series(Recordings *series, const char *folder)
{
    *series = (Recordings){0};
    evidence_init(&series->evidence);
    Error err;
    assert_true(evidence_gather(&series->evidence, &(Texts){&folder, 1, 1}, &(GatherOptions){0},
                                &series->files, &err));
    vec_each (file, &series->files)
        series->same_runs += str_starts(str_basename((*file)->path), "same");
    assert_true(series->same_runs >= 10);
}

static void free_series(Recordings *series)
{
    vec_free(&series->files);
    evidence_free(&series->evidence);
}

/* What was planted: the runs that have it, how the changed functions' names start, and how many
 * they are. */
typedef struct {
    const char *variant, *name;
    size_t functions;
} Planted;

#define NOTHING ((Planted){"same", NULL, 0})

/* Counts of comparisons. */
typedef struct {
    size_t tries;
    size_t found;  /* every planted function is flagged */
    size_t blamed; /* some other function is */
    size_t firm;   /* REGRESSION or IMPROVEMENT */
    size_t passed;
} Outcomes;

static void compare_once(const Recordings *series, unsigned before, unsigned after, Planted planted,
                         Outcomes *outcomes)
{
    const Stacks *stacks = &series->evidence.stacks;
    Sides sides = {0};
    Error err;
    choose(series, "same", before, &sides.inputs[BEFORE]);
    choose(series, planted.variant, after, &sides.inputs[AFTER]);
    assert_true(sides_compare(&sides, stacks, COMPARE_DEFAULTS, &err));
    const Comparison *comparison = &sides.comparison;
    assert_int_equal(comparison->profiles.sides[BEFORE].runs.len, __builtin_popcount(before));
    size_t found = 0;
    size_t others = 0;
    vec_each (change, &comparison->profiles.functions) {
        bool expected =
            planted.name && str_starts(function_name(stacks, change->function), planted.name);
        *(expected ? &found : &others) += change_confirmed(change->self.change);
    }
    outcomes->tries++;
    outcomes->found += found == planted.functions;
    outcomes->blamed += others > 0;
    outcomes->firm +=
        comparison->verdict == VERDICT_REGRESSION || comparison->verdict == VERDICT_IMPROVEMENT;
    outcomes->passed += comparison->gate == GATE_PASS;
    sides_free(&sides);
}

/* Of every `stride`-th way to choose `runs` runs a side, with no run on both. */
static Outcomes compare_ways(const Recordings *series, int runs, Planted planted, size_t stride)
{
    Outcomes outcomes = {0};
    unsigned all = 1U << series->same_runs;
    size_t ways = 0;
    for (unsigned before = 1; before < all; before++) {
        if (__builtin_popcount(before) != runs)
            continue;
        for (unsigned after = 1; after < (planted.name ? 8 : all); after++)
            if (__builtin_popcount(after) == runs && (planted.name || !(before & after)) &&
                ways++ % stride == 0)
                compare_once(series, before, after, planted, &outcomes);
    }
    return outcomes;
}

static double share(size_t hits, Outcomes of)
{
    return (double)hits / (double)of.tries;
}

typedef struct {
    const char *folder, *function;
    /* With three runs a side: the least share of identical code that must pass, and of the planted
     * change that must be found. */
    double passed, found;
} Program;

/* Each call prints a row of the tables in docs/statistics.md. */
static void check_program(Program program, int runs)
{
    Recordings series;
    read_series(&series, program.folder);
    Outcomes same = compare_ways(&series, runs, NOTHING, runs == 1 ? 1 : rounds(101, 1));
    Outcomes slower = compare_ways(&series, runs, (Planted){"slower", program.function, 1},
                                   runs < NET_LEAST_RUNS ? 1 : rounds(7, 1));
    free_series(&series);
    if (getenv("CALIBRATION"))
        printf("| %s | %d | %.1f%% | %.1f%% | %.0f%% | %.0f%% | %.0f%% |\n", program.folder, runs,
               100 * share(same.blamed, same), 100 * share(same.firm, same),
               100 * share(same.passed, same), 100 * share(slower.found, slower),
               100 * share(slower.passed, slower));
    if (runs < NET_LEAST_RUNS) {
        assert_int_equal(slower.passed, 0);
        return;
    }
    /* Of the quick subset's 42 comparisons, four may be flagged and two firm. */
    assert_true(share(same.blamed, same) <= 0.1 && share(same.firm, same) <= 0.05);
    assert_true(share(same.passed, same) >= program.passed);
    assert_true(share(slower.found, slower) >= program.found);
    assert_true(share(slower.passed, slower) <= 0.15);
}

TEST(calibration_recorded_runs_of_each_runtime_are_told_apart)
{
    static const Program programs[] = {
        {"tests/fixtures/runtimes/go-index", "main.score", 0.92, 0.6},
        {"tests/fixtures/runtimes/python-index", "score", 0.6, 0.2},
        {"tests/fixtures/runtimes/jvm-index", "Index.score", 0.8, 0},
        {"tests/fixtures/runtimes/node-index", "score", 0.5, 0},
        {"tests/fixtures/runtimes/node-router", "hashBody", 0, 0},
        {"tests/fixtures/runtimes/node-loops", "hashBody", 0, 0},
        {"tests/fixtures/series", "parse_json_body", 0.78, 1},
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        check_program(programs[i], 3);
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        for (int runs = 1; runs < NET_LEAST_RUNS; runs++)
            if (getenv("CALIBRATION") || strstr(programs[i].folder, "node-index"))
                check_program(programs[i], runs);
}

/* The share of comparisons that flag the planted change. Few may flag anything else. */
static double exactly_found(const Recordings *series, int runs, Planted planted)
{
    Outcomes outcomes = compare_ways(series, runs, planted, runs == 1 ? 1 : rounds(5, 1));
    char what[80];
    snprintf(what, sizeof what, "recorded, %s, %d a side: found", planted.variant, runs);
    assert_true(share(outcomes.blamed, outcomes) <= (runs == 1 ? 0.15 : 0));
    return rate(what, outcomes.found, outcomes.tries);
}

TEST(calibration_recorded_changes_are_found_and_nothing_else_is_blamed)
{
    Recordings series;
    read_series(&series, "tests/fixtures/series");
    Outcomes single = compare_ways(&series, 1, NOTHING, 1);
    assert_true(share(single.blamed, single) <= 0.05);
    Planted doubled = {"doubled", "escape_html", 1};
    Planted removed = {"removed", "audit_", 3};
    assert_true(exactly_found(&series, 3, doubled) == 1);
    assert_true(exactly_found(&series, 3, removed) == 1);
    assert_true(exactly_found(&series, 1, doubled) >= 0.7);
    assert_true(exactly_found(&series, 1, removed) >= 0.7);
    free_series(&series);
}
