#include "measure/pool.h"

#include "base/number.h"
#include "base/sort.h"
#include "model/samples.h"
#include "runs/duplicates.h"
#include "runs/stand_in.h"

#define MOST_LISTED 12

Str default_metric(const Artifacts *artifacts)
{
    Str first = STR(""), renamed = STR("");
    vec_each (artifact, artifacts) {
        const Profile *profile = &(*artifact)->profile;
        if (profile->metrics.len == 0)
            continue;
        const MetricInfo *info = &profile->metrics.at[profile->default_metric].info;
        if (info->clock != CLOCK_UNKNOWN)
            return info->name;
        Str *best = (*artifact)->stand_in && (*artifact)->stand_in->is_renamed ? &renamed : &first;
        if (best->len == 0)
            *best = info->name;
    }
    return first.len > 0 ? first : renamed;
}

/* Frees `names`. */
static Str listed(Names *names, Arena *arena)
{
    Buf text = {0};
    vec_sort(&names->texts, compare_texts);
    for (size_t i = 0; i < names->texts.len && i < MOST_LISTED; i++)
        buf_printf(&text, "%s%.*s", i ? ", " : "", STR_BRIEF(names->texts.at[i]));
    if (names->texts.len > MOST_LISTED)
        buf_printf(&text, " and %zu more", names->texts.len - MOST_LISTED);
    Str list = arena_copy(arena, text.len ? buf_str(&text) : STR("none"));
    vec_free(&text);
    names_free(names);
    return list;
}

/* Go's block and mutex profiles count the same waits, so "delay" names one of them, not their sum.
 */
static void choose_between_waits(View *view, const Names *all, Str *wanted)
{
    Str mutex = arena_printf(&view->arena, "%.*s:mutex", STR_BRIEF(*wanted));
    Str block = arena_printf(&view->arena, "%.*s:block", STR_BRIEF(*wanted));
    if (names_find(all, *wanted) != NO_ID || names_find(all, mutex) == NO_ID ||
        names_find(all, block) == NO_ID)
        return;
    Str text = arena_printf(&view->arena,
                            "This is %s. Go's block profile counts the same waits for a mutex, so "
                            "it is not added; see it as %s.",
                            mutex.ptr, block.ptr);
    caveats_add(&view->caveats, (Caveat){code_str(CODE_MIXED_PROFILERS), text});
    *wanted = mutex;
}

/* perf prints modifiers after an event, so "cycles" also names a lone "cycles:u". */
static bool resolve_metric(View *view, const Artifacts *artifacts, Str *wanted, Error *err)
{
    Names all = {0};
    vec_each (artifact, artifacts)
        vec_each (metric, &(*artifact)->profile.metrics)
            names_intern(&all, metric->info.name);
    choose_between_waits(view, &all, wanted);
    size_t extensions = 0;
    Str extended = {0};
    vec_each (name, &all.texts) {
        Str rest = str_from(*name, wanted->len);
        if (str_has_prefix(*name, *wanted) && (str_starts(rest, ":") || str_starts(rest, "/"))) {
            extended = arena_copy(&view->arena, *name);
            extensions++;
        }
    }
    bool is_exact = names_find(&all, *wanted) != NO_ID, is_empty = all.texts.len == 0;
    Str list = listed(&all, &view->arena);
    if (!is_exact && extensions == 1)
        *wanted = extended;
    if (is_exact || extensions == 1)
        return true;
    const Artifact *only = artifacts->len == 1 ? artifacts->at[0] : NULL;
    Where where = only ? where_file(only->path.ptr) : NOWHERE;
    if (is_empty && only)
        return fail(err, where, "holds no stacks, as it is %.*s; \"flamecite inspect\" shows it",
                    STR_ARG(only->format));
    if (is_empty)
        return fail(err, where, "no input is a profile; \"flamecite inspect\" shows what they are");
    return fail(err, where, "no metric is called \"%.*s\"; choose from %s", STR_BRIEF(*wanted),
                list.ptr);
}

static bool join_metric(MetricInfo *pooled, const MetricInfo *info)
{
    if (!str_equal(pooled->unit, info->unit)) {
        bool both_bare =
            (pooled->guessed || pooled->unit.len == 0) && (info->guessed || info->unit.len == 0);
        bool both_counts =
            (str_is(pooled->unit, UNIT_SAMPLES) || str_is(pooled->unit, UNIT_COUNT)) &&
            (str_is(info->unit, UNIT_SAMPLES) || str_is(info->unit, UNIT_COUNT));
        if (!both_bare && !both_counts)
            return false;
        pooled->unit = both_counts ? STR(UNIT_SAMPLES) : STR("");
    }
    if (pooled->clock != info->clock)
        pooled->clock = CLOCK_UNKNOWN;
    pooled->counted &= info->counted;
    pooled->guessed = pooled->counted && (pooled->guessed || info->guessed);
    pooled->traced &= info->traced;
    pooled->instrumented &= info->instrumented;
    pooled->places = MAX(pooled->places, info->places);
    return true;
}

static bool check_sum(const View *view, Error *err)
{
    int64_t weights = 0, counts = 0;
    vec_each (artifact, &view->artifacts) {
        const Metric *metric = profile_metric(&(*artifact)->profile, view->metric.name);
        int64_t magnitude = metric->magnitude;
        if (!checked_multiply(&magnitude,
                              power_of_ten(view->metric.places - metric->info.places)) ||
            !checked_add(&weights, magnitude) || !checked_add(&counts, metric->count))
            return fail(
                err, where_file((*artifact)->path.ptr),
                "with the other profiles, the weights add up to more than the limit of 2^63");
    }
    return true;
}

/* The parts of a run were there together, so their levels add up. */
static void keep_last_snapshot(View *view)
{
    Artifact *last = *vec_last(&view->artifacts);
    const StandIn *lead = last->stand_in ? last->stand_in->lead : NULL;
    size_t kept = 0, moments = 0;
    note_unclear_parts(&view->artifacts, &view->caveats);
    vec_each (each, &view->artifacts) {
        const StandIn *stand_in = (*each)->stand_in;
        moments += stand_in ? MAX(stand_in->moments, 1) : 1;
        if (*each == last || (lead && stand_in && stand_in->lead == lead))
            view->artifacts.at[kept++] = *each;
    }
    view->artifacts.len = kept;
    if (moments == kept)
        return;
    Str text = arena_printf(&view->arena,
                            "A snapshot shows one moment, so these %zu are not added. This is "
                            "the last, %s; name another directly to see it.",
                            moments, last->path.ptr);
    caveats_add(&view->caveats, (Caveat){code_str(CODE_SEVERAL_SNAPSHOTS), text});
    if (kept == 1)
        view->metric = profile_metric(&last->profile, view->metric.name)->info;
}

/* A heap profile's allocations are counters, and what is said of those is not true of its levels.
 */
static bool bears_on(const Caveat *caveat, const Artifact *artifact, const MetricInfo *metric)
{
    if (str_starts(caveat->code, code_name(CODE_RELATION)))
        return !metric->snapshot || artifact_part(artifact).len > 0;
    return code_named(caveat->code) != CODE_CUMULATIVE ||
           metric_is_cumulative(&artifact->profile, metric);
}

bool pool_uses_caveat(const Artifacts *artifacts, const Artifact *artifact, const Caveat *caveat)
{
    bool is_used = artifact->profile.metrics.len == 0;
    vec_each (metric, &artifact->profile.metrics)
        is_used = is_used || (bears_on(caveat, artifact, &metric->info) &&
                              !profile_is_shadowed(artifacts, artifact, metric->info.name));
    return is_used;
}

/* Two profilers may both call their metric "samples", yet sample at different rates. */
static void note_mixed_profilers(View *view)
{
    if (view->artifacts.len == 0 || !str_is(view->metric.unit, UNIT_SAMPLES))
        return;
    const Artifact *first = view->artifacts.at[0];
    vec_each (other, &view->artifacts) {
        if (str_equal((*other)->format, first->format))
            continue;
        Str text = arena_printf(&view->arena,
                                "The samples of %s and %s are added, though different profilers "
                                "may have taken them at different rates. Name one file to see it "
                                "alone.",
                                first->path.ptr, (*other)->path.ptr);
        caveats_add(&view->caveats, (Caveat){code_str(CODE_MIXED_PROFILERS), text});
        return;
    }
}

bool pool_profiles(View *view, const Artifacts *artifacts, Str wanted, Error *err)
{
    if (wanted.len == 0)
        wanted = default_metric(artifacts);
    if (!resolve_metric(view, artifacts, &wanted, err))
        return false;
    vec_each (artifact, artifacts) {
        const Metric *metric = profile_metric(&(*artifact)->profile, wanted);
        if (!metric || profile_is_shadowed(artifacts, *artifact, wanted))
            continue;
        if (view->artifacts.len == 0)
            view->metric = metric->info;
        else if (!join_metric(&view->metric, &metric->info))
            return fail(err, where_file((*artifact)->path.ptr),
                        "its \"%.*s\" is in another unit than that of %s, so they cannot be added",
                        STR_BRIEF(wanted), view->artifacts.at[0]->path.ptr);
        vec_push(&view->artifacts, *artifact);
    }
    if (view->metric.snapshot)
        keep_last_snapshot(view);
    note_mixed_profilers(view);
    vec_each (artifact, &view->artifacts)
        vec_each (caveat, &(*artifact)->caveats)
            if (bears_on(caveat, *artifact, &view->metric))
                caveats_add(&view->caveats, *caveat);
    return check_sum(view, err);
}

static bool fail_for_labels(const View *view, const Filter *filter, const bool *used, Error *err)
{
    const Stacks *stacks = view->stacks;
    Names names = {0};
    Arena arena = {0};
    vec_each (artifact, &view->artifacts)
        if (filter->labels.len > 0 && artifact_part(*artifact).len > 0)
            names_intern(&names,
                         arena_printf(&arena, LABEL_PART "=%s", artifact_part(*artifact).ptr));
    for (uint32_t set = 1; set < stacks->label_sets.nodes.len; set++) {
        for (uint32_t at = set; used[set] && at; at = stacks->label_sets.nodes.at[at].parent) {
            Label label = stacks->labels.at[stacks->label_sets.nodes.at[at].value];
            Str key = stacks_text(stacks, label.key), value = stacks_text(stacks, label.value);
            if (filter->labels.len > 0)
                names_intern(&names, arena_printf(&arena, "%s=%s", key.ptr, value.ptr));
            else if (str_is(key, LABEL_THREAD))
                names_intern(&names, value);
        }
    }
    const char *what = filter->labels.len > 0 ? "label" : "thread";
    fail(err, where_file(view->artifacts.at[0]->path.ptr), "no sample has that %s; its %ss are: %s",
         what, what, listed(&names, &arena).ptr);
    arena_free(&arena);
    return false;
}

static bool names_a_part(Str label)
{
    return str_starts(label, LABEL_PART "=");
}

static bool is_chosen_part(const Artifact *artifact, const Filter *filter)
{
    vec_each (label, &filter->labels)
        if (names_a_part(*label) &&
            str_equal(str_from(*label, strlen(LABEL_PART "=")), artifact_part(artifact)))
            return artifact_part(artifact).len > 0;
    return false;
}

bool pool_choose_parts(Artifacts *artifacts, const Filter *filter, Strs *other_labels)
{
    size_t kept = 0;
    vec_each (artifact, artifacts)
        if (is_chosen_part(*artifact, filter))
            artifacts->at[kept++] = *artifact;
    if (kept == 0)
        return false;
    artifacts->len = kept;
    vec_each (label, &filter->labels)
        if (!names_a_part(*label))
            vec_push(other_labels, *label);
    return true;
}

bool pool_check_slices(const View *view, const Filter *filter, const bool *set_passes, Error *err)
{
    vec_each (artifact, &view->artifacts)
        if ((filter->has_since || filter->has_until) &&
            !profile_metric(&(*artifact)->profile, view->metric.name)->timed)
            return fail(err, where_file((*artifact)->path.ptr),
                        "has no timestamps, which --since and --until need");
    if (filter->threads.len == 0 && filter->labels.len == 0)
        return true;
    bool *used = mem_new(bool, view->stacks->label_sets.nodes.len);
    bool any = false;
    vec_each (artifact, &view->artifacts) {
        each_sample (sample, profile_metric(&(*artifact)->profile, view->metric.name)) {
            used[sample->labels] = true;
            any |= set_passes[sample->labels];
        }
    }
    bool ok = any || fail_for_labels(view, filter, used, err);
    free(used);
    return ok;
}
