/* pytest-benchmark's JSON. Times are seconds, one for each round. --benchmark-save leaves the
 * rounds out unless --benchmark-save-data is given, and their median is then the only value. */
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/benchmark/results.h"

static Match sniff(Str head)
{
    return json_has_key(head, "machine_info") &&
                   (str_has(head, "\"commit_info\"") || str_has(head, "\"python_version\""))
               ? MATCH_YES
               : MATCH_NO;
}

static bool read_benchmark(Results *results, const cJSON *benchmark)
{
    const cJSON *stats = field_object(benchmark, "stats");
    Str name = results->name = field_text(benchmark, "name");
    if (name.len == 0 || !stats)
        return fail_file(results->reading, "expected \"name\" and \"stats\" in each benchmark");
    Str full = field_text(benchmark, "fullname");
    results->package = str_eat_end(&full, name.ptr) && str_eat_end(&full, "::") ? full : STR("");
    /* The first rounds of a list that was shortened are the coldest, and stand for nothing. */
    int listed = cJSON_GetArraySize(field_of(stats, "data"));
    if (!field_first(stats, "data") || listed < field_number(stats, "rounds"))
        return results_add(results, ELAPSED_TIME(1e9), field_number(stats, "median"));
    field_each (round, stats, "data")
        if (!results_add(results, ELAPSED_TIME(1e9), field_number(round, NULL)))
            return false;
    return true;
}

static bool read_benchmarks(Results *results, const cJSON *root)
{
    const cJSON *cpu = field_object(field_object(root, "machine_info"), "cpu");
    /* py-cpuinfo called it "brand" before version 6. */
    results_state(results, "processor",
                  field_text(cpu, field_of(cpu, "brand_raw") ? "brand_raw" : "brand"));
    field_each (benchmark, root, "benchmarks")
        if (!read_benchmark(results, benchmark))
            return false;
    return true;
}

static bool read_pytest(Reading *reading)
{
    return results_read_json(reading, "pytest-benchmark", read_benchmarks);
}

const Reader pytest_benchmark_reader = {
    .name = "pytest-benchmark-json",
    .summary = "pytest-benchmark's --benchmark-json",
    .sniff = sniff,
    .read = read_pytest,
};
