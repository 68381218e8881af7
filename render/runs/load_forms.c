#include "runs/load_forms.h"

#include <math.h>

#include "runs/duplicates.h"

static void inherit_detail(Artifact *kept, const Artifact *form, const Detail *detail)
{
    const Detail *own = provenance_find(&kept->provenance, detail->key);
    if (own && (own->origin != ORIGIN_INFERRED || detail->origin == ORIGIN_INFERRED))
        return;
    artifact_set(kept, detail->key, detail->value, detail->origin)->source =
        artifact_keep(kept, detail->source.len ? detail->source : form->path);
    if (str_is(detail->key, "model"))
        kept->load->model = form->load->model;
    if (str_is(detail->key, "rate"))
        kept->load->target_rate = form->load->target_rate;
}

static void inherit_parts(Artifact *kept, const LoadRun *form)
{
    LoadRun *run = kept->load;
    if (run->endpoints.len == 0)
        endpoints_copy(&run->endpoints, &form->endpoints, &kept->arena);
    if (run->slices.len == 0)
        endpoints_copy(&run->slices, &form->slices, &kept->arena);
    if (!isnan(run->checks_failed))
        return;
    run->checks_passed = form->checks_passed;
    run->checks_failed = form->checks_failed;
    if (run->failed_checks.len == 0)
        vec_each (check, &form->failed_checks)
            vec_push(&run->failed_checks,
                     (FailedCheck){artifact_keep(kept, check->name), check->failures});
}

static void inherit(Artifact *kept, const Artifact *form)
{
    vec_each (detail, &form->provenance)
        inherit_detail(kept, form, detail);
    LoadRun *run = kept->load;
    if (isnan(run->dropped))
        run->dropped = form->load->dropped;
    if (isnan(run->planned))
        run->planned = form->load->planned;
    if (isnan(run->unanswered))
        run->unanswered = form->load->unanswered;
    inherit_parts(kept, form->load);
    if (run->thresholds.len > 0)
        return;
    vec_each (threshold, &form->load->thresholds)
        vec_push(&run->thresholds,
                 (Threshold){artifact_keep(kept, threshold->metric),
                             artifact_keep(kept, threshold->rule), threshold->failed});
}

void complete_load_forms(const Artifacts *artifacts)
{
    Copy *copies = find_forms_of_loads(artifacts);
    for (size_t i = 0; i < artifacts->len; i++)
        if (copies[i].original)
            inherit(copies[i].original, artifacts->at[i]);
    free(copies);
}
