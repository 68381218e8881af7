#include "text/inspect.h"

#include "cli/commands.h"
#include "measure/sample_quality.h"
#include "model/samples.h"

/* Other commands judge the pooled samples; this one judges each file's default metric. */
static void add_sample_caveats(Evidence *evidence)
{
    Traits traits = traits_of(&evidence->stacks, NULL);
    vec_each (each, &evidence->artifacts) {
        Artifact *artifact = *each;
        if (artifact_kind(artifact) != KIND_PROFILE)
            continue;
        const Metric *metric = &artifact->profile.metrics.at[artifact->profile.default_metric];
        Tally tally = {0};
        each_sample (sample, metric)
            tally_add(&tally, &traits, sample);
        tally_caveats(&tally, traits.stacks, &metric->info, &artifact->arena, &artifact->caveats);
    }
    traits_free(&traits);
}

Status command_inspect(Session *session)
{
    Artifacts found = {0};
    session->gather.hash = true;
    bool ok = session_read(session, &session->options->inputs, &found) && session_seal(session);
    if (ok) {
        Grouping grouping;
        grouping_build(&grouping, &found);
        add_sample_caveats(&session->evidence);
        if (session->options->json)
            inspect_write_json(&session->out, &session->evidence, &grouping);
        else
            inspect_write_text(&session->out, session->terminal, &session->evidence, &grouping);
        grouping_free(&grouping);
    }
    vec_free(&found);
    return ok ? STATUS_DONE : STATUS_ERROR;
}
