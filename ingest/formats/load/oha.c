/* oha's JSON, from 0.5.4 on. Times are seconds. Its successRate counts any response, even a 500,
 * and its requestsPerSec counts failed attempts, so neither is read. Nothing in the file shows
 * whether a rate or --latency-correction was given, so the model stays unknown. */
#include <math.h>

#include "base/number.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/load/outcomes.h"

static Match sniff(Str head)
{
    bool is_oha = json_has_key(head, "summary") &&
                  (str_has(head, "\"successRate\"") || str_has(head, "\"latencyPercentiles\""));
    return is_oha ? MATCH_YES : MATCH_NO;
}

static bool read_count(Reading *reading, const cJSON *member, double *count)
{
    *count = field_number(member, NULL);
    return *count >= 0 ||
           fail_file(reading, "expected a count for \"%.*s\"", STR_BRIEF(field_key(member)));
}

static bool read_outcomes(Reading *reading, const cJSON *root, Outcomes *outcomes)
{
    const cJSON *statuses = field_object(root, "statusCodeDistribution");
    if (!statuses)
        return fail_file(reading, "expected \"statusCodeDistribution\" in this oha result");
    double status, count;
    field_each (member, statuses, NULL) {
        if (!parse_double(field_key(member), &status))
            return fail_file(reading, "expected an HTTP status, found \"%.*s\"",
                             STR_BRIEF(field_key(member)));
        if (!read_count(reading, member, &count))
            return false;
        outcomes_add_status(outcomes, status, count);
    }
    field_each (member, field_object(root, "errorDistribution"), NULL) {
        if (!read_count(reading, member, &count))
            return false;
        outcomes_add_failure(outcomes, field_key(member), count);
    }
    return true;
}

/* oha measures whole nanoseconds; rounding to them leaves no trace of the multiplication. */
static double to_ms(double seconds)
{
    return round(seconds * 1e9) / 1e6;
}

static bool read_result(Reading *reading, const cJSON *root)
{
    LoadRun *run = load_begin(reading, "oha");
    Outcomes outcomes = {0};
    if (!read_outcomes(reading, root, &outcomes))
        return false;
    const cJSON *summary = field_object(root, "summary");
    run->duration_s = field_number(summary, "total");
    run->bytes = field_number(summary, "totalData");
    run->min_ms = to_ms(field_number(summary, "fastest"));
    run->mean_ms = to_ms(field_number(summary, "average"));
    run->max_ms = to_ms(field_number(summary, "slowest"));
    field_each (member, field_object(root, "latencyPercentiles"), NULL) {
        Str name = field_key(member);
        double percent;
        if (str_eat(&name, "p") && parse_double(name, &percent) &&
            !load_add_percentile(reading, percent, to_ms(field_number(member, NULL))))
            return false;
    }
    outcomes_record(&outcomes, reading);
    return load_finish(reading, outcomes.responses);
}

static bool read_oha(Reading *reading)
{
    cJSON *root = document_read(reading->in, reading->err);
    bool ok = root && read_result(reading, root);
    cJSON_Delete(root);
    return ok;
}

const Reader oha_reader = {
    .name = "oha-json",
    .summary = "oha's JSON: --output-format json, or -j before 1.9",
    .sniff = sniff,
    .read = read_oha,
};
