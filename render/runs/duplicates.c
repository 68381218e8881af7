#include "runs/duplicates.h"

#include <math.h>

#include "base/map.h"
#include "base/names.h"
#include "base/number.h"
#include "base/path.h"
#include "base/sort.h"
#include "runs/conditions.h"
#include "runs/counters.h"
#include "runs/equal_figures.h"
#include "runs/merges.h"
#include "runs/relation.h"

static bool same_folder(const Artifact *a, const Artifact *b)
{
    return str_equal(path_folder(a->path), path_folder(b->path));
}

static bool both_state_otherwise(const Artifact *a, const Artifact *b, const char *key)
{
    Str first = provenance_get(&a->provenance, key);
    Str second = provenance_get(&b->provenance, key);
    return first.len && second.len && !str_equal(first, second);
}

/* Files that the user has put in different groups are never blended, so each may count. */
static bool stated_apart(const Artifact *a, const Artifact *b)
{
    Conditions first = stated_conditions(a);
    Conditions second = stated_conditions(b);
    return !conditions_agree(&first, &second);
}

static size_t stated_keys(const Artifact *artifact)
{
    size_t count = 0;
    vec_each (detail, &artifact->provenance)
        count += detail->origin == ORIGIN_STATED;
    return count;
}

/* Makes `kept` count in place of `copy`, and of whatever `copy` stood for. */
static void replace(const Artifacts *artifacts, Copy *copies, size_t copy, size_t kept,
                    const char *why)
{
    for (size_t i = 0; i < artifacts->len; i++)
        if (copies[i].original == artifacts->at[copy])
            copies[i].original = artifacts->at[kept];
    copies[copy] = (Copy){artifacts->at[kept], why};
}

static void find_identical(const Artifacts *artifacts, Copy *copies)
{
    static const char why[] = "has the same bytes as";
    Names hashes = {0};
    uint32_t *kept_by_hash = ids_unset(artifacts->len);
    for (uint32_t i = 0; i < artifacts->len; i++) {
        Artifact *artifact = artifacts->at[i];
        if (artifact->sha256.len == 0)
            continue;
        /* The results of one file share its hash. */
        Str key = arena_printf(&hashes.arena, "%.*s%.*s", STR_ARG(artifact->sha256),
                               STR_ARG(provenance_get(&artifact->provenance, "result")));
        uint32_t *kept = &kept_by_hash[names_intern(&hashes, key)];
        if (*kept == NO_ID || stated_apart(artifact, artifacts->at[*kept])) {
            *kept = i;
        } else if (stated_keys(artifact) > stated_keys(artifacts->at[*kept])) {
            replace(artifacts, copies, *kept, i, why);
            *kept = i;
        } else {
            copies[i] = (Copy){artifacts->at[*kept], why};
        }
    }
    free(kept_by_hash);
    names_free(&hashes);
}

/* Only files whose totals tie are looked at closely, since a fleet has thousands. */
static uint64_t rough_digest(const Artifact *artifact)
{
    uint64_t digest = 0;
    vec_each (metric, &artifact->profile.metrics)
        digest = hash_number(digest + (uint64_t)metric->weight);
    return digest;
}

static void find_equal_figures(const Artifacts *artifacts, Copy *copies)
{
    IdMap ties = {0}, kept_by_digest = {0};
    vec_each (artifact, artifacts)
        id_map_put(&ties, rough_digest(*artifact),
                   id_map_get(&ties, rough_digest(*artifact)) != NO_ID);
    for (uint32_t i = 0; i < artifacts->len; i++) {
        Artifact *artifact = artifacts->at[i];
        bool may_be_equal = !copies[i].original && id_map_get(&ties, rough_digest(artifact));
        uint64_t digest = may_be_equal ? figures_digest(artifact) : 0;
        uint32_t kept = id_map_get(&kept_by_digest, digest);
        if (digest == 0)
            continue;
        if (kept == NO_ID || stated_apart(artifact, artifacts->at[kept]) ||
            relation_stated(artifact) == RELATION_REPEATS)
            id_map_put(&kept_by_digest, digest, i);
        else
            replace(artifacts, copies, i, kept, "has the same figures as");
    }
    id_map_free(&ties);
    id_map_free(&kept_by_digest);
}

static void find_sums(const Artifacts *artifacts, Copy *copies)
{
    bool *is_copy = mem_new(bool, artifacts->len);
    for (size_t i = 0; i < artifacts->len; i++)
        is_copy[i] = copies[i].why != NULL;
    bool *is_merge = find_merges(artifacts, is_copy);
    for (size_t i = 0; i < artifacts->len; i++)
        if (is_merge[i])
            copies[i].why = "equals the sum of the files beside it, so it is their merge";
    free(is_merge);
    free(is_copy);
}

/* "run-1" for both run-1.txt and run-1.summary.json, but "k6.2" for k6.2.json. */
static Str bare_name(Str path)
{
    Str name = path_stem(path);
    Str shorter = path_stem(name);
    bool is_numbered = shorter.len < name.len && is_digit(name.ptr[name.len - 1]);
    return is_numbered ? name : shorter;
}

/* How far apart two values are, as a share of the larger, beyond the 0.01 that text cuts off. */
static double gap(double a, double b)
{
    return isnan(a) || isnan(b) ? 0 : fmax(fabs(a - b) - 0.011, 0) / fmax(fmax(a, b), 0.011);
}

/* How unlike two forms of one run are; INFINITY when they cannot be one run. Repeats at a fixed
 * rate also agree on count and duration, so their latencies decide, unless their names do. */
static double form_distance(const Artifact *first, const Artifact *second)
{
    const LoadRun *a = first->load;
    const LoadRun *b = second->load;
    if (str_equal(first->format, second->format))
        return INFINITY;
    bool both_counted = !isnan(a->requests - b->requests);
    if (both_counted ? a->requests != b->requests : isnan(a->mean_ms - b->mean_ms))
        return INFINITY;
    /* Points span the first request to the last, which is less than the whole test. */
    if (fabs(a->duration_s - b->duration_s) > fmax(1.5, 0.05 * a->duration_s))
        return INFINITY;
    double distance = fmax(gap(a->mean_ms, b->mean_ms), gap(a->max_ms, b->max_ms));
    if (!same_folder(first, second))
        return distance <= 0.001 && !isnan(a->mean_ms - b->mean_ms) ? distance : INFINITY;
    if (both_counted && str_equal(bare_name(first->path), bare_name(second->path)))
        return 0;
    return distance <= 0.02 ? distance : INFINITY;
}

/* Points, then more percentiles, then exact figures before those rounded for reading. */
static bool load_is_richer(const Artifact *a, const Artifact *b)
{
    int order = ORDER(a->load->curve.len > 0, b->load->curve.len > 0);
    if (order == 0)
        order = ORDER(a->load->percentiles.len, b->load->percentiles.len);
    if (order == 0)
        order = ORDER(str_has(b->format, "text") || str_has(b->format, "table"),
                      str_has(a->format, "text") || str_has(a->format, "table"));
    return order > 0;
}

static bool stands_for_format(const Artifacts *artifacts, const Copy *copies, size_t kept,
                              Str format)
{
    for (size_t i = 0; i < artifacts->len; i++)
        if (copies[i].original == artifacts->at[kept] &&
            str_equal(artifacts->at[i]->format, format))
            return true;
    return false;
}

/* Files of one format are never forms of each other, which spares a look at every pair. */
static bool differ_in_format(const Artifacts *artifacts, ArtifactKind kind)
{
    Str format = {0};
    vec_each (artifact, artifacts) {
        if (artifact_kind(*artifact) != kind)
            continue;
        if (format.len > 0 && !str_equal(format, (*artifact)->format))
            return true;
        format = (*artifact)->format;
    }
    return false;
}

static void find_load_forms(const Artifacts *artifacts, Copy *copies)
{
    if (!differ_in_format(artifacts, KIND_LOAD))
        return;
    for (size_t i = 0; i < artifacts->len; i++) {
        Artifact *artifact = artifacts->at[i];
        if (!artifact->load || copies[i].original)
            continue;
        size_t nearest = i;
        double least = INFINITY;
        for (size_t j = 0; j < artifacts->len; j++) {
            if (j == i || !artifacts->at[j]->load || copies[j].original)
                continue;
            double distance = form_distance(artifact, artifacts->at[j]);
            if (distance < least && !stated_apart(artifact, artifacts->at[j]) &&
                !both_state_otherwise(artifact, artifacts->at[j], "run") &&
                !stands_for_format(artifacts, copies, j, artifact->format) &&
                !stands_for_format(artifacts, copies, i, artifacts->at[j]->format)) {
                least = distance;
                nearest = j;
            }
        }
        if (nearest == i)
            continue;
        bool richer = !load_is_richer(artifacts->at[nearest], artifact);
        replace(artifacts, copies, richer ? nearest : i, richer ? i : nearest,
                "is another form of the run in");
    }
}

/* A recording and its printout, or a profile and its conversion, have the very same totals. */
static bool profile_repeats(const Artifact *copy, const Artifact *whole)
{
    if (copy->profile.metrics.len == 0 || str_equal(copy->format, whole->format))
        return false;
    vec_each (metric, &copy->profile.metrics) {
        const Metric *other = profile_metric(&whole->profile, metric->info.name);
        if (!other || other->weight != metric->weight)
            return false;
    }
    return true;
}

static bool statements_repeat(const Artifact *copy, const Artifact *whole)
{
    const QuerySet *part = copy->queries;
    if (!part || !whole->queries || part->statements.len == 0 ||
        part->statements.len > whole->queries->statements.len)
        return false;
    for (size_t i = 0; i < part->statements.len; i++) {
        const Statement *a = &part->statements.at[i];
        const Statement *b = &whole->queries->statements.at[i];
        if (a->calls != b->calls || !(fabs(a->total_ms - b->total_ms) <= PRINTED_MS))
            return false;
    }
    return true;
}

static size_t stack_rows(const Artifact *artifact)
{
    size_t rows = 0;
    vec_each (metric, &artifact->profile.metrics)
        rows += metric->samples.len;
    return rows;
}

static bool repeats(const Artifact *copy, const Artifact *whole)
{
    return (profile_repeats(copy, whole) || statements_repeat(copy, whole)) &&
           same_folder(copy, whole) && !stated_apart(copy, whole) &&
           !both_state_otherwise(copy, whole, "run");
}

static void replace_if_repeat(const Artifacts *artifacts, Copy *copies, size_t i, size_t j)
{
    Artifact *artifact = artifacts->at[i], *other = artifacts->at[j];
    if (j != i && !copies[i].original && !copies[j].original && repeats(artifact, other) &&
        (!repeats(other, artifact) || stack_rows(other) >= stack_rows(artifact)))
        replace(artifacts, copies, i, j, "repeats the measurements in");
}

static void find_profile_forms(const Artifacts *artifacts, Copy *copies)
{
    if (!differ_in_format(artifacts, KIND_PROFILE))
        return;
    for (size_t i = artifacts->len; i-- > 0;)
        for (size_t j = 0; artifacts->at[i]->profile.metrics.len > 0 && j < artifacts->len; j++)
            replace_if_repeat(artifacts, copies, i, j);
}

/* The time of the costliest statement; below zero when there is none. */
static double top_time(const Artifact *artifact)
{
    const QuerySet *set = artifact->queries;
    return set && set->statements.len > 0 ? fmax(set->statements.at[0].total_ms, -1) : -1;
}

static int by_top_time(const void *context, uint32_t a, uint32_t b)
{
    Artifact *const *artifacts = context;
    return ORDER(top_time(artifacts[a]), top_time(artifacts[b]));
}

/* In the order of their costliest statements, the forms of one set of statistics lie together. */
static void find_statement_forms(const Artifacts *artifacts, Copy *copies)
{
    uint32_t *order = order_by(artifacts->len, by_top_time, artifacts->at);
    uint32_t *rank = ranks_by(artifacts->len, by_top_time, artifacts->at);
    for (size_t i = artifacts->len; i-- > 0;) {
        double time = top_time(artifacts->at[i]);
        size_t near = rank[i];
        while (time >= 0 && near > 0 &&
               top_time(artifacts->at[order[near - 1]]) >= time - PRINTED_MS)
            near--;
        for (; time >= 0 && near < artifacts->len &&
               top_time(artifacts->at[order[near]]) <= time + PRINTED_MS;
             near++)
            replace_if_repeat(artifacts, copies, i, order[near]);
    }
    free(rank);
    free(order);
}

Copy *find_copies(const Artifacts *artifacts)
{
    Copy *copies = mem_new(Copy, artifacts->len);
    find_identical(artifacts, copies);
    find_equal_figures(artifacts, copies);
    find_load_forms(artifacts, copies);
    find_profile_forms(artifacts, copies);
    find_statement_forms(artifacts, copies);
    find_sums(artifacts, copies);
    return copies;
}

Copy *find_forms_of_loads(const Artifacts *artifacts)
{
    Copy *copies = mem_new(Copy, artifacts->len);
    find_load_forms(artifacts, copies);
    return copies;
}

static const MetricInfo *default_of(const Artifact *artifact)
{
    return &artifact->profile.metrics.at[artifact->profile.default_metric].info;
}

bool profile_is_shadowed(const Artifacts *artifacts, const Artifact *artifact, Str metric)
{
    const Metric *held = profile_metric(&artifact->profile, metric);
    if (!held || !profile_metric(&artifact->profile, STR("inuse_space")) ||
        default_of(artifact)->snapshot == held->info.snapshot)
        return false;
    vec_each (item, artifacts) {
        const Artifact *other = *item;
        if (profile_metric(&other->profile, metric) &&
            default_of(other)->snapshot == held->info.snapshot && same_folder(artifact, other) &&
            !both_state_otherwise(artifact, other, "run"))
            return true;
    }
    return false;
}
