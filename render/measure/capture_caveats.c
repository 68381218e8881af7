#include "measure/capture_caveats.h"

#include <math.h>

#include "base/number.h"
#include "measure/load.h"
#include "measure/load_rules.h"
#include "runs/load_forms.h"

/* Percent of a core from which a load generator's own delays start to show as latency. */
#define BUSY_GENERATOR 80

static void note_missed_rate(Artifact *artifact)
{
    if (!load_missed_rate(artifact->load))
        return;
    Buf text = {0};
    describe_shortfall(artifact, &text);
    artifact_caveat(artifact, CODE_RATE_MISSED,
                    "%s Either the service is saturated or the generator is too small. Lower the "
                    "rate, or give the generator more connections or VUs.",
                    buf_c_str(&text));
    vec_free(&text);
}

static void note_understated_rate(Artifact *artifact)
{
    const LoadRun *run = artifact->load;
    if (load_rate_is_understated(run))
        artifact_caveat(
            artifact, CODE_RATE_UNDERSTATED,
            "%s kept to its schedule, yet its rate reads %s iterations a second for a "
            "target of %s, as k6 divides by a time that includes setup(), startTime and the "
            "graceful stop. %s",
            artifact->path.ptr, spell_number(run->iteration_rate).text,
            spell_number(run->target_rate).text,
            run->planned > 0 ? "Quote the target."
                             : "If none of them took long, correct the stated rate.");
}

static void note_unanswered(Artifact *artifact)
{
    const LoadRun *run = artifact->load;
    if (run->unanswered > 0)
        artifact_caveat(artifact, CODE_UNANSWERED,
                        "Up to %s request%s (%s) in %s had no answer when the run ended. They are "
                        "the slowest, and are in no figure, so latency is worse than shown. %s",
                        spell_count(run->unanswered).text, plural(run->unanswered),
                        spell_share(load_unanswered_share(run)).text, artifact->path.ptr,
                        load_unanswered_remedy(artifact));
}

static void note_errors(Artifact *artifact)
{
    const LoadRun *run = artifact->load;
    if (!(run->errors > 0))
        return;
    artifact_caveat(artifact, CODE_ERRORS,
                    "%s request%s of %s (%s) failed in %s. A failure is often quicker than an "
                    "answer, so latency may look better than it is. Mend the errors, then measure "
                    "again.",
                    spell_count(run->errors).text, plural(run->errors),
                    spell_count(run->requests).text, spell_share(run->errors / run->requests).text,
                    artifact->path.ptr);
}

static void note_busy_generator(Artifact *artifact)
{
    Str stated = provenance_get(&artifact->provenance, "generator-cpu");
    double percent;
    str_eat_end(&stated, "%");
    if (parse_double(str_trim(stated), &percent) && percent >= BUSY_GENERATOR)
        artifact_caveat(artifact, CODE_GENERATOR_BUSY,
                        "The load generator used %s%% of its CPU, so some of the latency may be "
                        "its own delay. Move it to another machine, or lower the rate.",
                        spell_number(percent).text);
}

static void note_warm_up_name(Artifact *artifact)
{
    bool named = str_has(artifact->path, "warmup") || str_has(artifact->path, "warm-up");
    if (named && !provenance_find(&artifact->provenance, STR("role")) &&
        !str_starts(artifact->format, "autocannon"))
        artifact_caveat(artifact, CODE_POSSIBLE_WARMUP,
                        "%s is named like a warm-up but counts as a run. State role = warmup to "
                        "leave it out, or role = measured to keep it.",
                        artifact->path.ptr);
}

static void note_load(Artifact *artifact)
{
    note_missed_rate(artifact);
    note_understated_rate(artifact);
    note_unanswered(artifact);
    if (artifact->load->adjusted)
        artifact_caveat(artifact, CODE_ADJUSTED_PERCENTILES, "%s",
                        "Under a rate cap, autocannon adds made-up samples to its percentiles, so "
                        "they are not response times and may be far too low or too high. Run it "
                        "again with -C.");
    note_errors(artifact);
    note_busy_generator(artifact);
    note_warm_up_name(artifact);
}

static bool names_a_development_build(Str build)
{
    static const char *const words[] = {"dev", "development", "debug", "unoptimized",
                                        "unoptimised"};
    while (build.len) {
        Str word = str_take_while(&build, is_letter);
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (str_is_caseless(word, words[i]))
                return true;
        /* "release with debug symbols" is a production build. */
        if (str_is_caseless(word, "release") || str_is_caseless(word, "production"))
            return false;
        build = str_from(build, 1);
    }
    return false;
}

static const char *development_sign(Str command)
{
    static const char *const signs[] = {
        "NODE_ENV=development", "RAILS_ENV=development", "FLASK_DEBUG=1", "next dev",
        "npm run dev",          "manage.py runserver",   "target/debug/", "go run -race",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_has(command, signs[i]))
            return signs[i];
    return NULL;
}

static void note_development_build(Artifact *artifact)
{
    Str build = provenance_get(&artifact->provenance, "build");
    const char *sign = development_sign(provenance_get(&artifact->provenance, "command"));
    if (sign || names_a_development_build(build))
        artifact_caveat(artifact, CODE_DEVELOPMENT_BUILD,
                        "This is a development build (%.*s), whose extra checks and missing "
                        "optimisations move the cost. Measure a production build.",
                        STR_BRIEF(sign ? str_of(sign) : build));
}

/* A report's artifacts bring these caveats with them, and --set may since have overtaken them. */
static void drop_earlier(Caveats *caveats)
{
    size_t kept = 0;
    vec_each (caveat, caveats)
        if (!code_has_role(code_named(caveat->code), FOLLOWS_PROVENANCE))
            caveats->at[kept++] = *caveat;
    caveats->len = kept;
}

void evidence_add_caveats(Evidence *evidence)
{
    complete_load_forms(&evidence->artifacts);
    vec_each (artifact, &evidence->artifacts) {
        drop_earlier(&(*artifact)->caveats);
        if ((*artifact)->load)
            note_load(*artifact);
        note_development_build(*artifact);
    }
}
