/* Grouping and the figures that rest on it, over artifacts made by hand. */
#include <math.h>

#include "measure/capture_caveats.h"
#include "measure/load.h"
#include "measure/load_caveats.h"
#include "measure/load_rules.h"
#include "measure/statements.h"
#include "support/unit.h"

typedef struct {
    Evidence evidence;
    Grouping grouping;
} Folder;

static Folder new_folder(void)
{
    Folder folder = {0};
    evidence_init(&folder.evidence);
    return folder;
}

static void free_folder(Folder *folder)
{
    grouping_free(&folder->grouping);
    evidence_free(&folder->evidence);
}

static Artifact *add(Folder *folder, const char *path, const char *format)
{
    Artifact *artifact = artifact_new(str_of(path));
    artifact->format = str_of(format);
    vec_push(&folder->evidence.artifacts, artifact);
    return artifact;
}

static Artifact *say(Artifact *artifact, const char *key, const char *value)
{
    artifact_set(artifact, str_of(key), str_of(value), ORIGIN_STATED);
    return artifact;
}

/* 1,000 requests in 10 s. */
static Artifact *add_load(Folder *folder, const char *path, double p95)
{
    Artifact *artifact = add(folder, path, "k6-summary-export");
    LoadRun *run = artifact_load(artifact);
    run->requests = 1000;
    run->duration_s = 10;
    run->achieved_rate = 100;
    run->mean_ms = p95 / 2;
    percentiles_set(&run->percentiles, 95, p95);
    return say(artifact, "tool", "k6");
}

static Artifact *add_profile(Folder *folder, const char *path, int64_t seconds)
{
    Artifact *artifact = add(folder, path, "cpuprofile");
    vec_push(&artifact->profile.metrics, (Metric){.info.name = STR("cpu")});
    artifact->profile.duration_ns = seconds * 1000000000;
    return artifact;
}

static Artifact *add_statement(Artifact *artifact, const char *query, const char *id, double calls)
{
    vec_push(&artifact_queries(artifact)->statements,
             (Statement){str_of(query), str_of(id), calls, calls / 10, calls, NULL});
    return artifact;
}

static Artifact *add_queries(Folder *folder, const char *path, double calls)
{
    return add_statement(add(folder, path, "pgss-csv"), "SELECT * FROM t WHERE id = $1", "", calls);
}

static const Group *regroup(Folder *folder, size_t groups)
{
    grouping_free(&folder->grouping);
    evidence_add_caveats(&folder->evidence);
    grouping_build(&folder->grouping, &folder->evidence.artifacts);
    assert_int_equal(folder->grouping.groups.len, groups);
    return folder->grouping.groups.at;
}

static void expect_p95(const Group *group, size_t runs, double median)
{
    Series figure = load_series(group, LOAD_PERCENTILE(95));
    assert_int_equal(figure.values.len, runs);
    assert_near(figure.median, median, 1e-9);
    series_free(&figure);
}

static double requests_for(const Group *group, const Artifact *artifact)
{
    Divisor divisor = divisor_of(group, artifact);
    double requests = divisor.requests;
    divisor_free(&divisor);
    return requests;
}

TEST(the_band_is_the_furthest_run_from_the_median)
{
    Folder folder = new_folder();
    add_load(&folder, "1/k6.json", 88);
    add_load(&folder, "2/k6.json", 93);
    add_load(&folder, "3/k6.json", 90);
    Series figure = load_series(regroup(&folder, 1), LOAD_PERCENTILE(95));
    assert_near(figure.median, 90, 0);
    assert_near(figure.band, 3, 0);
    series_free(&figure);
    free_folder(&folder);
}

TEST(warm_ups_and_profiled_runs_stay_out_of_the_median)
{
    Folder folder = new_folder();
    say(add_load(&folder, "0.json", 500), "role", "warmup");
    Artifact *first = add_load(&folder, "1.json", 10);
    Artifact *second = add_load(&folder, "2.json", 20);
    say(add_load(&folder, "3.json", 90), "role", "profiled");
    expect_p95(regroup(&folder, 1), 2, 15);
    say(first, "role", "profiled");
    say(second, "role", "profiled");
    expect_p95(regroup(&folder, 1), 3, 20);
    free_folder(&folder);
}

TEST(repeats_in_different_formats_are_not_one_run_though_their_counts_agree)
{
    Folder folder = new_folder();
    add_load(&folder, "a.json", 10);
    Artifact *text = add_load(&folder, "b.txt", 12);
    text->format = STR("k6-text");
    expect_p95(regroup(&folder, 1), 2, 11);
    text->load->mean_ms = 4.99;
    expect_p95(regroup(&folder, 1), 1, 10);
    free_folder(&folder);
}

TEST(files_in_a_flat_folder_pair_by_the_part_of_their_names_that_differs)
{
    Folder folder = new_folder();
    add_load(&folder, "k6-run1.json", 10);
    add_load(&folder, "k6-run2.json", 20)->load->requests = 900;
    Artifact *first = add_queries(&folder, "pgss_01.csv", 5);
    Artifact *second = add_queries(&folder, "pgss_02.csv", 6);
    const Group *group = regroup(&folder, 1);
    assert_int_equal(group->runs.len, 2);
    assert_near(requests_for(group, first), 1000, 0);
    assert_near(requests_for(group, second), 900, 0);
    free_folder(&folder);
}

TEST(statistics_beside_several_loads_have_no_divisor_until_covers_gives_one)
{
    Folder folder = new_folder();
    say(add_load(&folder, "warmup.json", 50), "role", "warmup");
    add_load(&folder, "k6.json", 10);
    Artifact *queries = add_queries(&folder, "pgss.csv", 5);
    assert_true(isnan(requests_for(regroup(&folder, 1), queries)));
    say(queries, "covers", "*.json");
    assert_near(requests_for(regroup(&folder, 1), queries), 2000, 0);
    say(queries, "extra-requests", "50");
    assert_near(requests_for(regroup(&folder, 1), queries), 2050, 0);
    say(queries, "covers", "k6.json, missing.json");
    assert_true(isnan(requests_for(regroup(&folder, 1), queries)));
    free_folder(&folder);
}

TEST(a_name_or_a_lone_load_does_not_pair_statistics_that_could_be_anothers)
{
    Folder folder = new_folder();
    add_load(&folder, "a/k6-1.json", 10);
    add_load(&folder, "a/k6-2.json", 11);
    Artifact *spanning = add_queries(&folder, "a/pgss-1-4.csv", 5);
    add_load(&folder, "b/k6.json", 12);
    Artifact *cumulative = add_queries(&folder, "b/pgss-after.csv", 2);
    add_queries(&folder, "b/pgss-before.csv", 9);
    regroup(&folder, 3);
    vec_each (group, &folder.grouping.groups) {
        assert_true(isnan(requests_for(group, spanning)));
        assert_true(isnan(requests_for(group, cumulative)));
    }
    free_folder(&folder);
}

TEST(opposite_words_part_only_files_of_one_kind)
{
    Folder folder = new_folder();
    add_load(&folder, "baseline.json", 10);
    Artifact *queries = add_queries(&folder, "statements-after.csv", 5);
    assert_near(requests_for(regroup(&folder, 1), queries), 1000, 0);
    free_folder(&folder);
}

TEST(a_run_of_unknown_rate_joins_a_group_only_when_there_is_one)
{
    Folder folder = new_folder();
    add_load(&folder, "a.json", 10);
    add_load(&folder, "b.json", 20)->load->target_rate = 100;
    expect_p95(regroup(&folder, 1), 2, 15);
    add_load(&folder, "c.json", 30)->load->target_rate = 200;
    expect_p95(regroup(&folder, 3), 1, 20);
    free_folder(&folder);
}

TEST(covers_does_not_reach_into_a_sibling_folder_that_has_its_own_match)
{
    Folder folder = new_folder();
    add_load(&folder, "before/run-1/k6.json", 10);
    add_load(&folder, "before/run-2/k6.json", 11);
    Artifact *queries = say(add_queries(&folder, "before/pgss.csv", 5), "covers", "k6.json");
    add_load(&folder, "after/run-1/k6.json", 5);
    const Group *before = regroup(&folder, 2);
    assert_str(before->label, "before");
    assert_near(requests_for(before, queries), 2000, 0);
    free_folder(&folder);
}

TEST(a_profile_over_ten_percent_off_the_loads_duration_divides_rates)
{
    Folder folder = new_folder();
    add_load(&folder, "k6.json", 10);
    Artifact *profile = add_profile(&folder, "cpu.prof", 11);
    assert_near(requests_for(regroup(&folder, 1), profile), 1000, 0);
    profile->profile.duration_ns = 4000000000;
    assert_near(requests_for(regroup(&folder, 1), profile), 400, 1e-9);
    free_folder(&folder);
}

TEST(profiles_of_several_processes_in_one_run_share_its_requests)
{
    Folder folder = new_folder();
    View view = {.whole.weight = 5000};
    say(add_load(&folder, "k6.json", 10), "run", "a");
    vec_push(&view.artifacts, say(add_profile(&folder, "main.prof", 10), "run", "a"));
    vec_push(&view.artifacts, say(add_profile(&folder, "worker.prof", 10), "run", "a"));
    RequestCost cost = request_cost(regroup(&folder, 1), &view, NULL);
    assert_near(cost.weight, 5, 0);
    request_cost_free(&cost);
    vec_free(&view.artifacts);
    free_folder(&folder);
}

TEST(runs_at_different_target_rates_are_different_groups)
{
    Folder folder = new_folder();
    add_load(&folder, "a.json", 10)->load->target_rate = 100;
    add_load(&folder, "b.json", 20)->load->target_rate = 200;
    const Group *groups = regroup(&folder, 2);
    assert_str(groups[1].label, "rate 200/s");
    Error err;
    assert_null(grouping_only(&folder.grouping, "prof/", &err));
    assert_true(str_has(str_of(err.cause), "rate 100/s (a.json); rate 200/s (b.json)"));
    free_folder(&folder);
}

TEST(statements_match_by_id_then_text_and_an_absent_one_has_no_calls)
{
    Folder folder = new_folder();
    add_statement(add_statement(add(&folder, "1/q.csv", "pgss-csv"), "cut", "1", 90), "cut", "2",
                  10);
    add_statement(add_statement(add(&folder, "2/q.csv", "pgss-csv"), "cut", "2", 20), "cut", "1",
                  80);
    add_statement(add_statement(add(&folder, "3/q.csv", "pgss-csv"), "cut", "7", 70), "x", "8", 5);
    QuerySummary figures;
    query_summary_build(&figures, regroup(&folder, 1));
    assert_int_equal(figures.statements.len, 3);
    assert_near(figures.statements.at[0].median.calls, 80, 0);
    assert_near(figures.statements.at[1].median.calls, 10, 0);
    assert_near(figures.statements.at[2].median.calls, 0, 0);
    assert_near(figures.all.median.calls, 100, 0);
    query_summary_free(&figures);
    free_folder(&folder);
}

TEST(only_repeated_statements_on_rows_are_n_plus_one_candidates)
{
    Folder folder = new_folder();
    add_load(&folder, "k6.json", 10);
    Artifact *queries = add_queries(&folder, "pgss.csv", 20000);
    add_statement(add_statement(queries, "BEGIN", "", 5000), "SELECT * FROM u", "", 1000);
    QuerySummary figures;
    query_summary_build(&figures, regroup(&folder, 1));
    assert_near(figures.all.median.per_request, 26, 0);
    assert_true(figures.statements.at[0].n_plus_one);
    assert_false(figures.statements.at[1].n_plus_one);
    assert_false(figures.statements.at[2].n_plus_one);
    query_summary_free(&figures);
    free_folder(&folder);
}

TEST(a_latency_claim_needs_an_open_or_paced_run_within_five_percent_of_its_rate)
{
    const struct {
        double target, achieved, dropped;
        LoadModel model;
        bool supported;
    } cases[] = {
        {100, 95, 0, MODEL_OPEN, true},      {100, 94.9, 0, MODEL_OPEN, false},
        {NAN, 100, 52, MODEL_OPEN, true},    {NAN, 100, 53, MODEL_OPEN, false},
        {100, 96, NAN, MODEL_PACED, true},   {NAN, 100, NAN, MODEL_PACED, false},
        {100, 300, NAN, MODEL_PACED, false}, {100, 100, NAN, MODEL_CLOSED, false},
        {100, 100, 0, MODEL_UNKNOWN, false},
    };
    Folder folder = new_folder();
    Artifact *load = add_load(&folder, "k6.json", 10);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load->load->model = cases[i].model;
        load->load->target_rate = cases[i].target;
        load->load->achieved_rate = cases[i].achieved;
        load->load->dropped = cases[i].dropped;
        assert_int_equal(load_supports_latency(load, NULL), cases[i].supported);
    }
    free_folder(&folder);
}

TEST(caveats_follow_the_provenance_as_it_changes)
{
    Folder folder = new_folder();
    Artifact *load = say(add_load(&folder, "k6.json", 10), "generator-cpu", "95%");
    say(load, "build", "debug");
    regroup(&folder, 1);
    regroup(&folder, 1);
    assert_int_equal(load->caveats.len, 2);
    assert_true(caveats_have(&load->caveats, CODE_GENERATOR_BUSY));
    assert_true(caveats_have(&load->caveats, CODE_DEVELOPMENT_BUILD));
    say(say(load, "generator-cpu", "31%"), "build", "release with debug symbols");
    regroup(&folder, 1);
    assert_int_equal(load->caveats.len, 0);
    free_folder(&folder);
}
