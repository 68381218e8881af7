/* Google Benchmark's JSON. It has an entry for each repetition, and then aggregates of those, which
 * are read only when the repetitions were left out. Every number that is not one of the library's
 * own is a counter. */
#include "base/time_unit.h"
#include "base/words.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/benchmark/results.h"

static Match sniff(Str head)
{
    return json_has_key(head, "context") && str_has(head, "\"num_cpus\"") &&
                   str_has(head, "\"mhz_per_cpu\"")
               ? MATCH_YES
               : MATCH_NO;
}

/* The file does not name the processor, and its clock rate varies, so its caches stand for it. */
static void state_processor(Results *results, const cJSON *context)
{
    Buf text = {0};
    buf_printf(&text, "%s CPUs", spell_count(field_number(context, "num_cpus")).text);
    field_each (cache, context, "caches")
        if (!str_is(field_text(cache, "type"), "Instruction"))
            buf_printf(&text, ", L%s %s", spell_count(field_number(cache, "level")).text,
                       spell_bytes(field_number(cache, "size")).text);
    results_state(results, "processor", buf_str(&text));
    vec_free(&text);
}

/* The aggregate that the entry holds, such as "median"; empty for a repetition. Before 1.5, only
 * the end of its name tells. */
static Str aggregate_of(const cJSON *entry, Str *name)
{
    static const char *const endings[] = {"_mean", "_median", "_stddev", "_BigO", "_RMS"};
    *name = field_text(entry, field_of(entry, "run_name") ? "run_name" : "name");
    if (field_of(entry, "run_type"))
        return field_text(entry, "aggregate_name");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_eat_end(name, endings[i]))
            return str_of(endings[i] + 1);
    return STR("");
}

/* False for a number that is no counter. */
static bool counter_of(Str key, FileMeasure *measure)
{
    if (words_equal("family_index|per_family_instance_index|repetitions|repetition_index|threads|"
                    "iterations|real_time|cpu_time",
                    key))
        return false;
    if (str_is(key, "bytes_per_second"))
        *measure = (FileMeasure){STR("throughput"), UNIT_BYTES_PER_SECOND, MORE_IS_BETTER, 1};
    else if (str_ends(key, "_per_second"))
        *measure = (FileMeasure){key, UNIT_PER_SECOND, MORE_IS_BETTER, 1};
    else if (str_is(key, "allocs_per_iter"))
        *measure = ALLOCATIONS;
    else if (str_is(key, "max_bytes_used"))
        *measure = (FileMeasure){key, UNIT_BYTES, LESS_IS_BETTER, 1};
    else
        *measure = (FileMeasure){key, UNIT_COUNT, BETTER_UNKNOWN, 1};
    return key.len > 0;
}

static bool read_entry(Results *results, const cJSON *entry)
{
    if (field_flag(entry, "error_occurred")) {
        results_add_failure(results, results->name, field_text(entry, "error_message"));
        return true;
    }
    if (field_flag(entry, "skipped")) {
        artifact_skip(
            results->reading->artifact,
            (Skipped){STR("benchmarks that skipped themselves"), .count = 1, .harmless = true});
        return true;
    }
    double ns = (double)time_unit_ns(field_text(entry, "time_unit"));
    if (results->name.len == 0 || ns == 0 || !field_of(entry, "real_time"))
        return fail_file(
            results->reading,
            "expected \"name\", \"real_time\" and \"time_unit\" in the benchmark \"%.*s\"",
            STR_BRIEF(results->name));
    FileMeasure measure = {STR("cpu-time"), UNIT_NANOSECONDS, LESS_IS_BETTER, ns};
    if (!results_add(results, ELAPSED_TIME(ns), field_number(entry, "real_time")) ||
        !results_add(results, measure, field_number(entry, "cpu_time")))
        return false;
    field_each (member, entry, NULL)
        if ((cJSON_IsNumber(member) || cJSON_IsNull(member)) &&
            counter_of(field_key(member), &measure) &&
            !results_add(results, measure, field_number(member, NULL)))
            return false;
    return true;
}

static bool read_entries(Results *results, const cJSON *root)
{
    state_processor(results, field_object(root, "context"));
    Names repeated = {0};
    bool ok = true;
    for (const cJSON *entry = field_first(root, "benchmarks"); ok && entry; entry = entry->next) {
        Str aggregate = aggregate_of(entry, &results->name);
        if (aggregate.len == 0)
            names_intern(&repeated, results->name);
        if (aggregate.len == 0 ||
            (str_is(aggregate, "median") && names_find(&repeated, results->name) == NO_ID))
            ok = read_entry(results, entry);
    }
    names_free(&repeated);
    return ok;
}

static bool read_google(Reading *reading)
{
    return results_read_json(reading, "google-benchmark", read_entries);
}

const Reader google_benchmark_reader = {
    .name = "google-benchmark-json",
    .summary = "Google Benchmark's --benchmark_out",
    .sniff = sniff,
    .read = read_google,
};
