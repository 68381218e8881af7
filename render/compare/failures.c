#include "compare/failures.h"

#define LEAST_ERROR_RISE 0.001
#define ERROR_LEVEL 0.01
#define LEAST_RESPONSE_FALL 0.2

Breach failure_breach(Comparison *comparison, const char *what, Str text)
{
    const LoadChange *deciding = comparison->deciding;
    bool faster = deciding && deciding->shift.finding == SHIFT_FELL;
    return (Breach){
        text,
        compare_text(comparison, "%s%s.", what, faster ? ", so the lower latency is no gain" : ""),
        STR("")};
}

ErrorCount pooled_errors(const Artifacts *loads)
{
    ErrorCount count = {0, 0};
    vec_each (artifact, loads) {
        const LoadRun *load = (*artifact)->load;
        if (load->errors >= 0 && load->requests > 0) {
            count.errors += round(fmin(load->errors, load->requests));
            count.requests += round(load->requests);
        }
    }
    return count;
}

bool errors_rose(ErrorCount before, ErrorCount after, size_t tests)
{
    double rise = after.errors / after.requests - before.errors / before.requests;
    return rise >= LEAST_ERROR_RISE - 1e-12 &&
           fisher_rise(before.errors, before.requests, after.errors, after.requests) <
               ERROR_LEVEL / (double)tests;
}

Str describe_error_rise(Comparison *comparison, ErrorCount before, ErrorCount after,
                        const char *noun)
{
    return compare_text(comparison,
                        "rose from %s%% (%s of %s%s) to %s%% (%s of %s), which is more than chance "
                        "explains.",
                        spell_number(before.errors / before.requests * 100).text,
                        spell_count(before.errors).text, spell_count(before.requests).text, noun,
                        spell_number(after.errors / after.requests * 100).text,
                        spell_count(after.errors).text, spell_count(after.requests).text);
}

Breach find_more_errors(Comparison *comparison)
{
    ErrorCount before = pooled_errors(&comparison->loads[BEFORE]);
    ErrorCount after = pooled_errors(&comparison->loads[AFTER]);
    if (!errors_rose(before, after, 1))
        return NO_BREACH;
    Str rise = describe_error_rise(comparison, before, after, " requests");
    return failure_breach(comparison, "More requests failed",
                          compare_text(comparison, "The error rate %s", rise.ptr));
}

Breach find_smaller_responses(Comparison *comparison)
{
    const LoadChange *change = comparison_load(comparison, STR("response-bytes"));
    const MedianShift *shift = change ? &change->shift : NULL;
    if (!shift || !(shift->after < shift->before * (1 - LEAST_RESPONSE_FALL) * SLACK))
        return NO_BREACH;
    return failure_breach(
        comparison, "Responses are much smaller",
        compare_text(comparison,
                     "Bytes per response fell from %s to %s (%s), so the service may be "
                     "returning less than it should.",
                     spell_bytes(shift->before).text, spell_bytes(shift->after).text,
                     spell_relative(shift->before, shift->after).text));
}

static const Artifact *first_to_miss_rate(const Artifacts *loads)
{
    vec_each (artifact, loads)
        if (load_missed_rate((*artifact)->load))
            return *artifact;
    return NULL;
}

/* The least share of any baseline run's iterations that `run` lacks; NAN if it matches one. */
static double shortfall_against_all(const LoadRun *run, const Artifacts *baseline)
{
    double least = 1;
    for (size_t i = 0; i < baseline->len && !isnan(least); i++) {
        double share = load_shortfall_against(run, baseline->at[i]->load);
        least = share > least ? least : share;
    }
    return least;
}

Breach find_missed_rate(Comparison *comparison)
{
    static const char what[] = "The service no longer keeps up with the load";
    const Artifacts *loads = comparison->loads;
    const Artifact *missed = first_to_miss_rate(&loads[AFTER]);
    if (missed && first_to_miss_rate(&loads[BEFORE]))
        return NO_BREACH;
    if (missed)
        return failure_breach(
            comparison, what,
            compare_text(comparison, "%s fell %s short of its target rate, and no run before did.",
                         missed->path.ptr, spell_share(load_shortfall(missed->load)).text));
    vec_each (after, &loads[AFTER]) {
        double least = shortfall_against_all((*after)->load, &loads[BEFORE]);
        if (!isnan(least))
            return failure_breach(comparison, what,
                                  compare_text(comparison,
                                               "%s ended %s fewer iterations than any run before, "
                                               "at the same target rate.",
                                               (*after)->path.ptr, spell_share(least).text));
    }
    return NO_BREACH;
}

/* Adds each failed threshold of `artifact` to `failed`, as "METRIC RULE". */
static void note_failed(const Artifact *artifact, Names *failed)
{
    Buf name = {0};
    vec_each (threshold, &artifact->load->thresholds) {
        name.len = 0;
        buf_printf(&name, "%.*s %.*s", STR_ARG(threshold->metric), STR_ARG(threshold->rule));
        if (threshold->failed)
            names_intern(failed, buf_str(&name));
    }
    vec_free(&name);
}

Breach find_failed_threshold(Comparison *comparison)
{
    Breach breach = NO_BREACH;
    Names failed = {0};
    vec_each (artifact, &comparison->loads[BEFORE])
        note_failed(*artifact, &failed);
    size_t known = failed.texts.len;
    vec_each (artifact, &comparison->loads[AFTER]) {
        note_failed(*artifact, &failed);
        if (failed.texts.len == known)
            continue;
        breach = failure_breach(comparison, "The load script's own threshold now fails",
                                compare_text(comparison,
                                             "%s failed the threshold “%s”, and no run before did.",
                                             (*artifact)->path.ptr, failed.texts.at[known].ptr));
        break;
    }
    names_free(&failed);
    return breach;
}
