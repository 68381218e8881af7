#include "runs/merges.h"

#include <math.h>

#include "base/buf.h"
#include "base/names.h"
#include "base/number.h"
#include "base/path.h"
#include "base/sort.h"
#include "runs/equal_figures.h"
#include "runs/file_names.h"
#include "runs/relation.h"

/* A total below this may equal a sum of others by chance. */
#define LEAST_TELLING_TOTAL 1000

/* Among this many profiles, every choice of sources is tried. Up to the second number of files,
 * sources that follow each other by path are. Beyond it, only the sum of them all is. */
#define MOST_FOR_ANY_CHOICE 14
#define MOST_FOR_STRETCHES 2000

/* What adds up when files are merged. */
typedef struct {
    double total;      /* weight, requests or calls */
    double time_ms;    /* of all the requests or calls; 0 for a profile */
    uint64_t stacks;   /* a profile's digest */
    double slowest_ms; /* of a load result, whose merge has the slowest request of them all */
} Sum;

static Sum sum_of(const Artifact *artifact, const Metric *metric)
{
    Sum sum = {0};
    if (metric) {
        sum.total = (double)metric->weight;
        sum.stacks = stacks_digest(metric);
    } else if (artifact->load) {
        sum.total = artifact->load->requests;
        sum.time_ms = sum.total * artifact->load->mean_ms;
        sum.slowest_ms = artifact->load->max_ms;
    } else {
        vec_each (statement, &artifact->queries->statements) {
            sum.total += statement->calls;
            sum.time_ms += statement->total_ms;
        }
    }
    return sum;
}

typedef struct {
    const Artifact *artifact;
    const Metric *metric; /* NULL unless it is a profile */
    Sum sum;
    bool *is_merge;
    bool may_be_merge; /* it lies in the folder itself, and this is its default metric */
} Neighbour;

/* The files in and below one folder that hold the same metric, requests or calls. */
typedef VEC(Neighbour) Neighbours;

typedef struct {
    Names keys;
    VEC(Neighbours) sets;
    Buf key;
} Folders;

static void add_to_folders(Folders *folders, Neighbour file)
{
    const Profile *profile = &file.artifact->profile;
    file.sum = sum_of(file.artifact, file.metric);
    file.may_be_merge =
        !file.metric || file.metric == &profile->metrics.at[profile->default_metric];
    for (Str folder = path_folder(file.artifact->path);; folder = path_parent(folder)) {
        folders->key.len = 0;
        buf_add(&folders->key, folder);
        buf_printf(&folders->key, "\n%s\n", artifact_kind_name(artifact_kind(file.artifact)));
        buf_add(&folders->key, file.metric ? file.metric->info.name : STR(""));
        uint32_t id = names_intern(&folders->keys, buf_str(&folders->key));
        if (id == folders->sets.len)
            vec_push(&folders->sets, (Neighbours){0});
        vec_push(&folders->sets.at[id], file);
        file.may_be_merge = false;
        if (folder.len == 0)
            return;
    }
}

/* The third of three snapshots holds as much as the other two, and is named as they are. */
static bool is_named_like(const Artifact *merge, const Artifact *source)
{
    Str stem = path_stem(merge->path);
    if ((stem.len > 1 && !is_digit(stem.ptr[stem.len - 1])) ||
        !str_equal(path_folder(source->path), path_folder(merge->path)) ||
        !str_equal(source->format, merge->format))
        return false;
    Buf own = {0}, other = {0};
    name_add_subject(stem, &own);
    name_add_subject(path_stem(source->path), &other);
    bool is_alike = str_equal(buf_str(&own), buf_str(&other));
    vec_free(&own);
    vec_free(&other);
    return is_alike;
}

/* A conversion may spell frames in its own way, so across formats only the totals can agree. That
 * is enough only if the sources `are_all` the files, since some choice may well agree by chance. */
static bool is_sum_of(const Neighbour *merge, const Neighbour *sources, size_t count, bool are_all)
{
    Sum sum = {.slowest_ms = NAN}, own = merge->sum;
    bool is_converted = false;
    for (size_t i = 0; i < count; i++) {
        sum.total += sources[i].sum.total;
        sum.time_ms += sources[i].sum.time_ms;
        sum.stacks += sources[i].sum.stacks;
        sum.slowest_ms = fmax(sum.slowest_ms, sources[i].sum.slowest_ms);
        is_converted |= !str_equal(sources[i].artifact->format, merge->artifact->format);
    }
    bool agrees = merge->metric ? sum.stacks == own.stacks ||
                                      (are_all && is_converted && own.total >= LEAST_TELLING_TOTAL)
                                : fabs(sum.time_ms - own.time_ms) <= 0.001 * own.time_ms;
    agrees &= count >= 2 && sum.total == own.total &&
              !(fabs(sum.slowest_ms - own.slowest_ms) > 0.01 * own.slowest_ms);
    for (size_t i = 0; agrees && i < count; i++)
        agrees = !is_named_like(merge->artifact, sources[i].artifact);
    return agrees;
}

static bool is_sum_of_stretch(const Neighbour *merge, const Neighbours *others)
{
    double total = 0;
    for (size_t start = 0, end = 0; end < others->len;) {
        total += others->at[end++].sum.total;
        while (start < end && total > merge->sum.total)
            total -= others->at[start++].sum.total;
        if (total == merge->sum.total && is_sum_of(merge, others->at + start, end - start, false))
            return true;
    }
    return false;
}

/* Tries the choices in order, and passes over all that begin with too large a sum. */
static bool is_sum_of_any(const Neighbour *merge, const Neighbours *others)
{
    Neighbour chosen[MOST_FOR_ANY_CHOICE];
    size_t places[MOST_FOR_ANY_CHOICE], count = 0;
    double total = 0;
    for (size_t next = 0; next < others->len || count > 0; next++) {
        if (next == others->len) {
            next = places[--count];
            total -= others->at[next].sum.total;
        } else if (total + others->at[next].sum.total <= merge->sum.total) {
            places[count] = next;
            chosen[count++] = others->at[next];
            total += others->at[next].sum.total;
            if (total == merge->sum.total && is_sum_of(merge, chosen, count, false))
                return true;
        }
    }
    return false;
}

static bool is_merge_among(const Neighbour *merge, const Neighbours *set)
{
    Neighbours others = {0};
    size_t unmerged = 0;
    vec_each (other, set) {
        unmerged += other != merge && !*other->is_merge && other->sum.total != 0;
        if (!*other->is_merge && other->sum.total > 0 && other->sum.total < merge->sum.total)
            vec_push(&others, *other);
    }
    bool is_merge = is_sum_of(merge, others.at, others.len, others.len == unmerged);
    /* The digest of a single stack says no more than its total. */
    if (!is_merge && (!merge->metric || merge->metric->samples.len > 1))
        is_merge = merge->metric && others.len <= MOST_FOR_ANY_CHOICE
                       ? is_sum_of_any(merge, &others)
                       : is_sum_of_stretch(merge, &others);
    vec_free(&others);
    return is_merge;
}

static int by_total(const void *context, uint32_t a, uint32_t b)
{
    const Neighbour *files = context;
    return ORDER(fmax(files[a].sum.total, 0), fmax(files[b].sum.total, 0));
}

/* The smallest go first, so that a merge of merges is set against their sources. */
static void mark_merges(const Neighbours *set)
{
    if (set->len < 3)
        return;
    uint32_t *order = order_by(set->len, by_total, set->at);
    double least = fmax(set->at[order[0]].sum.total, 0) + fmax(set->at[order[1]].sum.total, 0);
    for (size_t i = set->len > MOST_FOR_STRETCHES ? set->len - 1 : 2; i < set->len; i++) {
        const Neighbour *file = &set->at[order[i]];
        if (file->may_be_merge && file->sum.total >= least && is_merge_among(file, set))
            *file->is_merge = true;
    }
    free(order);
}

static bool adds_up(const Artifact *artifact)
{
    return (artifact_kind(artifact) == KIND_PROFILE || artifact->load || artifact->queries) &&
           relation_stated(artifact) != RELATION_SNAPSHOTS;
}

bool *find_merges(const Artifacts *artifacts, const bool *is_copy)
{
    bool *is_merge = mem_new(bool, artifacts->len);
    if (artifacts->len < 3)
        return is_merge;
    Folders folders = {0};
    for (size_t i = 0; i < artifacts->len; i++) {
        const Artifact *artifact = artifacts->at[i];
        if (is_copy[i] || !adds_up(artifact))
            continue;
        vec_each (metric, &artifact->profile.metrics)
            add_to_folders(&folders, (Neighbour){artifact, metric, .is_merge = &is_merge[i]});
        if (artifact->profile.metrics.len == 0)
            add_to_folders(&folders, (Neighbour){artifact, .is_merge = &is_merge[i]});
    }
    vec_each (set, &folders.sets) {
        mark_merges(set);
        vec_free(set);
    }
    names_free(&folders.keys);
    vec_free(&folders.sets);
    vec_free(&folders.key);
    return is_merge;
}
