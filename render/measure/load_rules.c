#include "measure/load_rules.h"

#include <math.h>

#include "measure/load.h"

/* Whoever asks for p100 asks for the one slowest request. */
double requests_needed(double percent)
{
    return percent < 100 ? ceil(REQUESTS_BEYOND * 100 / (100 - percent) - 1e-6) : 0;
}

/* k6's target counts iterations, which may send several requests each. Someone who states the
 * target may have counted requests instead. */
static double rate_against_target(const LoadRun *run)
{
    bool requests_match = fabs(run->achieved_rate / run->target_rate - 1) <= RATE_TOLERANCE;
    return isnan(run->iteration_rate) || requests_match ? run->achieved_rate : run->iteration_rate;
}

/* An arrival-rate executor either starts each iteration or counts it as dropped. k6's own rate is
 * no test of it, since k6 divides by a time that includes setup(), startTime and the graceful
 * stop. */
static bool counts_its_schedule(const LoadRun *run)
{
    return !isnan(run->iteration_rate) && (run->model == MODEL_OPEN || run->model == MODEL_UNKNOWN);
}

static double started_iterations(const LoadRun *run)
{
    double ended = round(run->iteration_rate * run->duration_s);
    return (isnan(ended) ? run->requests : ended) + fmax(run->unanswered, 0);
}

/* A closed executor drops iterations only when its time is up, which says nothing of a rate. */
static double dropped_share(const LoadRun *run)
{
    if (run->model == MODEL_CLOSED || !(run->dropped > 0))
        return NAN;
    return run->dropped / (run->dropped + started_iterations(run));
}

static double rate_gap(const LoadRun *run)
{
    double gap = run->target_rate > 0 ? 1 - rate_against_target(run) / run->target_rate : NAN;
    return gap < 0 ? 0 : gap;
}

double load_shortfall(const LoadRun *run)
{
    if (!counts_its_schedule(run))
        return fmax(rate_gap(run), dropped_share(run));
    double unstarted = run->planned > 0 ? 1 - started_iterations(run) / run->planned : NAN;
    return fmax(fmax(unstarted, dropped_share(run)), 0);
}

bool load_missed_rate(const LoadRun *run)
{
    return load_shortfall(run) > MOST_SHORTFALL + 1e-9;
}

bool load_rate_is_understated(const LoadRun *run)
{
    return counts_its_schedule(run) && !load_missed_rate(run) &&
           rate_gap(run) > RATE_TOLERANCE + 1e-9;
}

double load_shortfall_against(const LoadRun *run, const LoadRun *other)
{
    bool same_plan = run->target_rate == other->target_rate && isnan(run->planned) &&
                     load_rate_is_understated(run) && !load_rate_is_understated(other);
    double share = 1 - started_iterations(run) / started_iterations(other);
    return same_plan && share > RATE_TOLERANCE + 1e-9 ? share : NAN;
}

void describe_shortfall(const Artifact *load, Buf *text)
{
    const LoadRun *run = load->load;
    bool by_rate = run->target_rate > 0 && !counts_its_schedule(run);
    buf_add(text, load->path);
    if (by_rate)
        buf_printf(text, " reached %s/s of its target of %s/s%s",
                   spell_number(rate_against_target(run)).text, spell_number(run->target_rate).text,
                   run->dropped > 0 ? " and" : "");
    if (run->dropped > 0)
        buf_printf(text, " dropped %s iteration%s", spell_count(run->dropped).text,
                   plural(run->dropped));
    else if (!by_rate)
        buf_printf(text, " ended after only %s iterations",
                   spell_count(started_iterations(run)).text);
    buf_printf(text, ", so %s of the planned load was never served.",
               spell_share(load_shortfall(run)).text);
}

double load_unanswered_share(const LoadRun *run)
{
    return run->unanswered > 0 ? run->unanswered / (run->unanswered + fmax(run->requests, 0)) : 0;
}

const char *load_unanswered_remedy(const Artifact *load)
{
    return str_starts(load->format, "k6")
               ? "Run it again with a gracefulStop longer than the requests' timeout, so that they "
                 "end and are timed."
               : "Run it again with -w, which waits for them, and a timeout such as -t 30s.";
}

bool load_answers_reach(const Artifact *load, double percent, Buf *why)
{
    double share = load_unanswered_share(load->load);
    if (share == 0 || share < (100 - percent) / 100 - 1e-9)
        return true;
    if (why)
        buf_printf(why,
                   "In %s, up to %s of the requests were never answered. They are the slowest and "
                   "have no time, so no latency above p%s is known, and the mean is too low. %s",
                   load->path.ptr, spell_share(share).text,
                   spell_decimal((int64_t)floor((1 - share) * 1e4), 2).text,
                   load_unanswered_remedy(load));
    return false;
}

static const char *open_model_remedy(const Artifact *load)
{
    if (str_starts(load->format, "k6"))
        return "Run it again with the constant-arrival-rate executor.";
    if (str_starts(load->format, "oha"))
        return "Run it again with -q RATE --latency-correction.";
    if (str_starts(load->format, "autocannon"))
        return "Run it again with -R RATE -C, at a rate that the service can meet.";
    return "Run it again at a fixed rate, with wrk2 -R, oha -q --latency-correction or k6's "
           "constant-arrival-rate executor.";
}

/* A cap lets a whole second's quota through at the start, so a short run may exceed it. */
static bool exceeds_its_cap(const LoadRun *run)
{
    return run->achieved_rate > run->target_rate * (1 + RATE_TOLERANCE + 1 / run->duration_s);
}

static bool explain_paced(const Artifact *load, Buf *why)
{
    const LoadRun *run = load->load;
    if (isnan(load_shortfall(run)))
        buf_printf(why,
                   "%s ran under a rate cap, which hides stalls unless the rate was met, and its "
                   "target is not known. State it with --set rate=N, or rate = N in evidence.ini.",
                   load->path.ptr);
    else if (exceeds_its_cap(run))
        buf_printf(why,
                   "%s reached %s/s, so it did not run under a cap of %s/s. Correct the stated "
                   "rate.",
                   load->path.ptr, spell_number(run->achieved_rate).text,
                   spell_number(run->target_rate).text);
    else
        return true;
    return false;
}

static bool explain_model(const Artifact *load, Buf *why)
{
    const LoadRun *run = load->load;
    if (run->model == MODEL_UNKNOWN) {
        buf_printf(why,
                   "%s does not say whether requests were sent on a schedule. If it ran %s, add "
                   "--set model=open, or model = open in evidence.ini.",
                   load->path.ptr,
                   str_starts(load->format, "oha")  ? "with -q and --latency-correction"
                   : str_starts(load->format, "k6") ? "an arrival-rate executor"
                                                    : "at a fixed arrival rate");
        return false;
    }
    if (run->model == MODEL_CLOSED) {
        buf_printf(why,
                   "%s is a closed-model run: it waited for each response before it sent the next "
                   "request, so a stall held back the requests that would have measured it. %s",
                   load->path.ptr, open_model_remedy(load));
        return false;
    }
    if (load_missed_rate(run)) {
        describe_shortfall(load, why);
        buf_printf(why, " Its latencies leave out the requests that would have waited longest. "
                        "Lower the rate, or give the generator more connections or VUs.");
        return false;
    }
    return run->model == MODEL_OPEN || explain_paced(load, why);
}

bool load_supports_latency(const Artifact *load, Buf *why)
{
    Buf unwanted = {0};
    bool supports = explain_model(load, why ? why : &unwanted);
    vec_free(&unwanted);
    return supports;
}

bool load_has_command(const Artifact *load, Buf *why)
{
    if (provenance_get(&load->provenance, "command").len > 0)
        return true;
    Str name = str_basename(load->path);
    if (why)
        buf_printf(why,
                   "%s has no recorded command, so no one can repeat it. Add command = ... under "
                   "[%.*s] in evidence.ini, or --set '%.*s:command=...'.",
                   load->path.ptr, STR_ARG(name), STR_ARG(name));
    return false;
}

const Artifact *group_first_unfit(const Group *group, bool (*rule)(const Artifact *, Buf *),
                                  Buf *why)
{
    vec_each (run, &group->runs)
        if (run_is_counted(group, run) && !rule(run->load, why))
            return run->load;
    return NULL;
}

Str artifact_waiver(const Artifact *artifact, Code code)
{
    vec_each (detail, &artifact->provenance) {
        Str key = detail->key;
        if (str_eat(&key, "waive.") && str_is(key, code_name(code)))
            return detail->value;
    }
    return STR("");
}
