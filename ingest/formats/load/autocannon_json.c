/* autocannon -j. Latencies are whole milliseconds, and there is no p95. The file records no flags,
 * so the model and the use of the omission correction are worked out from its counters. */
#include <math.h>

#include "base/number.h"
#include "decode/json.h"
#include "decode/json_document.h"
#include "formats/load/autocannon.h"

static Match sniff(Str head)
{
    bool is_autocannon = json_has_key(head, "non2xx") ||
                         (json_has_key(head, "pipelining") && json_has_key(head, "url"));
    return is_autocannon ? MATCH_YES : MATCH_NO;
}

/* "p97_5" is p97.5. */
static bool parse_percentile_key(Str key, double *percent)
{
    char digits[16];
    if (!str_eat(&key, "p") || key.len > sizeof digits)
        return false;
    for (size_t i = 0; i < key.len; i++)
        digits[i] = (char)(key.ptr[i] == '_' ? '.' : key.ptr[i]);
    return parse_double((Str){digits, key.len}, percent);
}

static bool read_latency(Reading *reading, const cJSON *latency)
{
    LoadRun *run = reading->artifact->load;
    run->min_ms = field_number(latency, "min");
    run->mean_ms = field_number(latency, "average");
    run->max_ms = field_number(latency, "max");
    field_each (member, latency, NULL) {
        double percent;
        if (parse_percentile_key(field_key(member), &percent) &&
            !load_add_percentile(reading, percent, field_number(member, NULL)))
            return false;
    }
    return true;
}

static AutocannonCounts read_counts(const cJSON *root)
{
    const cJSON *requests = field_object(root, "requests");
    double mismatches = field_number(root, "mismatches");
    return (AutocannonCounts){
        .responses = field_number(requests, "total"),
        .unanswered = field_number(root, "errors"),
        .non_2xx = field_number(root, "non2xx"),
        .mismatches = isnan(mismatches) ? 0 : mismatches, /* older versions do not check bodies */
        .sent = field_number(requests, "sent"),
        .in_flight = field_number(root, "connections") * field_number(root, "pipelining"),
    };
}

static bool read_result(Reading *reading, const cJSON *root)
{
    LoadRun *run = load_begin(reading, "autocannon");
    const cJSON *latency = field_object(root, "latency");
    AutocannonCounts counts = read_counts(root);
    if (!latency || !(counts.responses >= 0 && counts.unanswered >= 0 && counts.non_2xx >= 0))
        return fail_file(reading, "expected \"latency\" and the counts \"requests.total\", "
                                  "\"errors\" and \"non2xx\" in this autocannon result");
    load_set_url(reading, field_text(root, "url"));
    load_set_connections(reading, field_number(root, "connections"));
    run->duration_s = field_number(root, "duration");
    run->bytes = field_number(field_object(root, "throughput"), "total");
    autocannon_record(&counts, reading);

    /* Every response is one sample, or with --excludeErrorStats every 2xx. Any more are synthetic,
     * and only a run under a rate cap has those. */
    double samples = field_number(latency, "totalCount");
    run->adjusted = samples != counts.responses && samples > counts.responses - counts.non_2xx;
    load_set_model(reading,
                   run->adjusted ? MODEL_PACED : autocannon_guess_model(&counts, run->duration_s),
                   ORIGIN_INFERRED);
    return read_latency(reading, latency) &&
           load_finish(reading, samples == 0 ? 0 : counts.responses);
}

/* With --warmup, the warm-up's result comes first, and the real one repeats it under "warmup". */
static cJSON *read_last_document(Reading *reading)
{
    Input *in = reading->in;
    uint64_t line = in->line + 1;
    cJSON *root = document_read(in, reading->err);
    if (!root || !in->at_next_result || field_object(root, "warmup") ||
        !json_has_key(input_peek(in, SNIFF_BYTES), "warmup"))
        return root;
    artifact_skip(reading->artifact, (Skipped){STR("warm-up results"), 1, line, true});
    cJSON_Delete(root);
    return document_read(in, reading->err);
}

static bool read_autocannon_json(Reading *reading)
{
    cJSON *root = read_last_document(reading);
    bool ok = root && read_result(reading, root);
    cJSON_Delete(root);
    return ok;
}

const Reader autocannon_json_reader = {
    .name = "autocannon-json",
    .summary = "autocannon -j, with or without a warm-up",
    .sniff = sniff,
    .read = read_autocannon_json,
};
