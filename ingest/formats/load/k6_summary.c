/* k6's end-of-test summary as JSON, in three dialects: --summary-export, the data that a script's
 * handleSummary saves, and the machine-readable summary of k6 1.5. Times are milliseconds in all
 * of them, whatever summaryTimeUnit says. None names the executor, so the model stays unknown. */
#include <math.h>

#include "base/words.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/load/k6_metrics.h"
#include "formats/load/k6_tags.h"

/* Metrics come in any order, so a file that was cut off may hold any few of them. */
static bool names_a_k6_metric(Str head)
{
    return words_within("\"http_req_duration\"|\"http_req_waiting\"|\"http_req_blocked\"|"
                        "\"http_req_sending\"|\"http_req_receiving\"|\"http_req_connecting\"|"
                        "\"iteration_duration\"|\"vus_max\"",
                        head);
}

static Match sniff(Str head)
{
    if (json_has_key(head, "root_group") || json_has_key(head, "setup_data"))
        return MATCH_YES;
    bool has_metrics = json_has_key(head, "metrics") ||
                       (json_has_key(head, "results") && str_has(head, "\"contains\""));
    return has_metrics && names_a_k6_metric(head) ? MATCH_YES : MATCH_NO;
}

/* The machine-readable summary lists its metrics; the others key them by name. */
static const cJSON *find_metric(const cJSON *metrics, const char *name)
{
    if (!cJSON_IsArray(metrics))
        return field_object(metrics, name);
    field_each (metric, metrics, NULL)
        if (str_is(field_text(metric, "name"), name))
            return metric;
    return NULL;
}

static const cJSON *values_in(const cJSON *metric)
{
    const cJSON *values = field_object(metric, "values");
    return values ? values : metric;
}

static const cJSON *values_of(const cJSON *metrics, const char *name)
{
    return values_in(find_metric(metrics, name));
}

/* A counter's rate a second, which the machine-readable summary leaves out. */
static double rate_of(LoadRun *run, const cJSON *counter)
{
    double count = field_number(counter, "count");
    double rate = field_number(counter, "rate");
    k6_infer_duration(run, count, rate);
    return isnan(rate) && run->duration_s > 0 ? count / run->duration_s : rate;
}

/* How often a rate was true, and how often false. A request "passes" http_req_failed by failing. */
static double times_true(const cJSON *rate)
{
    return field_number(rate, field_of(rate, "passes") ? "passes" : "matches");
}

static double times_false(const cJSON *rate)
{
    return field_of(rate, "fails") ? field_number(rate, "fails")
                                   : field_number(rate, "total") - times_true(rate);
}

static void read_counts(LoadRun *run, const cJSON *metrics)
{
    const cJSON *requests = values_of(metrics, "http_reqs");
    run->requests = field_number(requests, "count");
    run->achieved_rate = rate_of(run, requests);
    run->iteration_rate = rate_of(run, values_of(metrics, "iterations"));
    run->dropped = field_number(values_of(metrics, "dropped_iterations"), "count");
    run->bytes = field_number(values_of(metrics, "data_received"), "count");
    k6_infer_unanswered(run, field_number(values_of(metrics, "vus"), "value"),
                        field_number(values_of(metrics, "iteration_duration"), "max"));
    run->errors = times_true(values_of(metrics, "http_req_failed"));
}

static bool read_statistics(Reading *reading, Endpoint *row, const cJSON *trend)
{
    field_each (statistic, trend, NULL)
        if (!k6_add_statistic(reading, row, field_key(statistic), field_number(statistic, NULL)))
            return false;
    return true;
}

static bool read_submetrics(Reading *reading, const cJSON *metrics)
{
    field_each (metric, metrics, NULL) {
        Str tags = cJSON_IsArray(metrics) ? field_text(metric, "name") : field_key(metric);
        Str parent = str_take(&tags, '{');
        Endpoint *row = k6_is_of_requests(parent) && str_eat_end(&tags, "}")
                            ? k6_submetric_row(reading, tags)
                            : NULL;
        const cJSON *values = values_in(metric);
        if (row && str_is(parent, "http_reqs")) {
            row->requests = field_number(values, "count");
        } else if (row && str_is(parent, "http_req_failed")) {
            row->errors = times_true(values);
            row->requests = row->errors + times_false(values);
        } else if (row && !read_statistics(reading, row, values)) {
            return false;
        }
    }
    k6_name_submetrics(reading->artifact);
    return true;
}

static void read_failed_checks(Reading *reading, const cJSON *list)
{
    field_each (check, list, NULL)
        k6_add_failed_check(reading, field_text(check, "name"), field_number(check, "fails"));
}

/* The machine-readable summary keeps the checks apart. The others list them in a tree of groups. */
static void read_checks(Reading *reading, const cJSON *root, const cJSON *metrics)
{
    const cJSON *apart = field_object(field_object(root, "results"), "checks");
    const cJSON *rate = apart ? values_of(field_of(apart, "metrics"), "checks_succeeded")
                              : values_of(metrics, "checks");
    reading->artifact->load->checks_passed = times_true(rate);
    reading->artifact->load->checks_failed = times_false(rate);
    read_failed_checks(reading, field_of(apart, "results"));
    VEC(const cJSON *) groups = {0};
    vec_push(&groups, field_object(root, "root_group"));
    for (size_t i = 0; i < groups.len; i++) {
        read_failed_checks(reading, field_of(groups.at[i], "checks"));
        field_each (group, groups.at[i], "groups")
            vec_push(&groups, group);
    }
    vec_free(&groups);
}

/* The export marks a failed threshold with true; handleSummary's data, with {"ok": false}. */
static bool read_thresholds(Reading *reading, const cJSON *metrics)
{
    field_each (metric, metrics, NULL) {
        field_each (rule, field_object(metric, "thresholds"), NULL) {
            const cJSON *ok = field_of(rule, "ok");
            if (!cJSON_IsBool(rule) && !cJSON_IsBool(ok))
                return fail_file(reading, "the threshold \"%.*s\" has no result",
                                 STR_BRIEF(field_key(rule)));
            if (!k6_add_threshold(reading, field_key(metric), field_key(rule),
                                  cJSON_IsTrue(rule) || cJSON_IsFalse(ok)))
                return false;
        }
    }
    return true;
}

static void read_version(Artifact *artifact, const cJSON *metadata)
{
    Str version = field_text(metadata, "k6Version");
    if (version.len == 0)
        version = field_text(metadata, "k6_version");
    str_eat(&version, "v");
    if (version.len > 0)
        artifact_set(artifact, STR("tool"),
                     arena_printf(&artifact->arena, "k6@%.*s", STR_BRIEF(version)), ORIGIN_FILE);
}

/* Tells the dialect, and takes what only that dialect holds. Gives its metrics, or NULL. */
static const cJSON *read_dialect(Artifact *artifact, const cJSON *root)
{
    const cJSON *listed = field_array(field_object(root, "results"), "metrics");
    if (listed) {
        artifact->format = STR("k6-machine-readable");
        artifact->load->duration_s = field_number(field_object(root, "config"), "duration");
        read_version(artifact, field_object(root, "metadata"));
        return listed;
    }
    const cJSON *metrics = field_object(root, "metrics");
    if (metrics && field_object(metrics->child, "values"))
        artifact->format = STR("k6-handle-summary");
    artifact->load->duration_s =
        field_number(field_object(root, "state"), "testRunDurationMs") / 1000;
    return metrics;
}

static bool read_summary(Reading *reading, const cJSON *root)
{
    LoadRun *run = load_begin(reading, "k6");
    const cJSON *metrics = read_dialect(reading->artifact, root);
    if (!metrics)
        return fail_file(reading, "expected \"metrics\" in this k6 summary");
    read_counts(run, metrics);
    read_checks(reading, root, metrics);
    return read_statistics(reading, NULL, values_of(metrics, "http_req_duration")) &&
           read_submetrics(reading, metrics) && read_thresholds(reading, metrics) &&
           k6_finish(reading);
}

static bool read_k6_summary(Reading *reading)
{
    cJSON *root = document_read(reading->in, reading->err);
    bool ok = root && read_summary(reading, root);
    cJSON_Delete(root);
    return ok;
}

const Reader k6_summary_reader = {
    .name = "k6-summary-export",
    .summary = "k6's summary as JSON: --summary-export, handleSummary or machine-readable",
    .dialects = "k6-handle-summary k6-machine-readable",
    .sniff = sniff,
    .read = read_k6_summary,
};
