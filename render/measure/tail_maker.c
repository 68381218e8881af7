#include "measure/tail_maker.h"

#include <math.h>

#include "measure/load_rules.h"

/* All that lie beyond a percentile of the endpoint are in the tail, if that percentile is. */
static double least_tail_share(const Endpoint *row, const LoadRun *run)
{
    double from_ms = load_run_percentile(run, TAIL_PERCENT), part = row->min_ms > from_ms;
    vec_each (point, &row->percentiles)
        if (point->ms > from_ms)
            part = fmax(part, 1 - point->percent / 100);
    double share = floor(part * row->requests) / ceil(run->requests * (100 - TAIL_PERCENT) / 100);
    return share > 1 ? 1 : share;
}

static TailMaker weigh_in_tail(const Measurements *all, const Subject *subject)
{
    TailMaker maker = {subject, endpoint_median(all, subject, "tail-share"), .is_least = false};
    if (!isnan(maker.share))
        return maker;
    maker = (TailMaker){subject, 1, .is_least = true};
    for (size_t i = 0; i < all->sources.len; i++) {
        const Endpoint *row = endpoint_runs(subject)->rows[i];
        const LoadRun *run = all->sources.at[i]->load;
        double share = row && run ? least_tail_share(row, run) : 0;
        maker.share = share >= 0 ? fmin(maker.share, share) : 0;
    }
    return maker;
}

TailMaker find_tail_maker(const Measurements *all)
{
    const double clearly_more = 1.2;
    TailMaker found = {0};
    vec_each (source, &all->sources) {
        double requests = (*source)->load ? (*source)->load->requests : (*source)->traces->requests;
        if (!(requests >= requests_needed(TAIL_PERCENT)))
            return found;
    }
    vec_each (subject, &all->subjects) {
        TailMaker maker = subject_is_endpoint(subject) ? weigh_in_tail(all, subject) : found;
        if (maker.share > found.share)
            found = maker;
    }
    found.makes_tail =
        found.subject && found.share > 0.5 &&
        found.share > clearly_more * endpoint_median(all, found.subject, "traffic-share");
    return found.is_least && !found.makes_tail ? (TailMaker){0} : found;
}
