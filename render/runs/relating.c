#include "runs/relating.h"

#include "base/number.h"
#include "base/path.h"
#include "base/sort.h"
#include "runs/file_names.h"

void series_key(const Artifact *artifact, Buf *key)
{
    if (!artifact->load)
        buf_add(key, artifact->format);
    const Profile *profile = &artifact->profile;
    for (size_t i = 0; i < profile->metrics.len; i++)
        buf_printf(key, "\n%.*s%s%s", STR_ARG(profile->metrics.at[i].info.name),
                   profile->metrics.at[i].info.snapshot ? "=" : "",
                   i == profile->default_metric ? "*" : "");
    /* The results of two suites are no repeats of each other. */
    if (artifact->benchmarks && artifact->benchmarks->benchmarks.len > 0)
        buf_add(key, artifact->benchmarks->benchmarks.at[0].name);
    if (artifact_kind(artifact) == KIND_TABLE)
        vec_each (table, &artifact->tables)
            buf_add(key, table->title);
}

uint32_t relating_series(Relating *relating, const Artifact *artifact)
{
    Buf key = {0};
    series_key(artifact, &key);
    uint32_t series = names_intern(&relating->series, buf_str(&key));
    vec_free(&key);
    return series;
}

/* A folder that 0x wrote is one capture, so it belongs with the files beside it. */
static Str capture_path(const Artifact *artifact)
{
    Str folder = path_folder(artifact->path);
    return str_eat_end(&folder, "/") && str_ends(folder, ".0x") ? folder : artifact->path;
}

size_t relating_loads_in(const Relating *relating, Str folder)
{
    uint32_t count = id_map_get(&relating->loads, hash_str(folder));
    return count == NO_ID ? 0 : count;
}

static uint64_t family_of(Str folder)
{
    Buf key = {0};
    folder_add_family(folder, &key);
    uint64_t hash = hash_str(buf_str(&key));
    vec_free(&key);
    return hash;
}

static void count_in(IdMap *counts, uint64_t key)
{
    uint32_t count = id_map_get(counts, key);
    id_map_put(counts, key, count == NO_ID ? 1 : count + 1);
}

bool folder_is_repeat(const Relating *relating, Str folder)
{
    uint32_t siblings = id_map_get(&relating->families, family_of(folder));
    return name_has(folder_name(folder), WORDS_REPEAT) ||
           (folder.len > relating->shared.len && siblings != NO_ID && siblings > 1);
}

void relating_init(Relating *relating, Grouping *grouping, const Artifacts *artifacts)
{
    *relating = (Relating){.grouping = grouping, .shared = shared_folder(artifacts)};
    Conditions *conditions = conditions_of_all(artifacts, relating->shared.len, &grouping->arena);
    Names folders = {0};
    for (size_t i = 0; i < artifacts->len; i++) {
        Artifact *artifact = artifacts->at[i];
        Str path = capture_path(artifact), folder = path_folder(path);
        vec_push(&relating->files, (Candidate){.artifact = artifact,
                                               .stem = path_stem(path),
                                               .folder = folder,
                                               .conditions = conditions[i],
                                               .series = relating_series(relating, artifact)});
        if (artifact->load)
            count_in(&relating->loads, hash_str(folder));
        for (; folder.len > relating->shared.len && names_find(&folders, folder) == NO_ID;
             folder = path_parent(folder)) {
            names_intern(&folders, folder);
            count_in(&relating->families, family_of(folder));
        }
    }
    names_free(&folders);
    free(conditions);
}

void relating_set_others(Relating *relating, const Artifacts *own, const Artifacts *all)
{
    if (!all)
        return;
    IdMap owned = {0};
    vec_each (file, own)
        id_map_put(&owned, (uintptr_t)*file, 0);
    vec_each (file, all)
        if (id_map_get(&owned, (uintptr_t)*file) == NO_ID)
            vec_push(&relating->others, *file);
    relating->others_may_be_own = relating->others.len < all->len;
    id_map_free(&owned);
}

void relating_free(Relating *relating)
{
    vec_free(&relating->others);
    vec_free(&relating->files);
    names_free(&relating->series);
    id_map_free(&relating->loads);
    id_map_free(&relating->families);
}

void candidate_key(const Candidate *file, Buf *key)
{
    static const char *const stated[] = {"run", "role", "relation"};
    buf_printf(key, "%u\n", file->series);
    for (size_t i = 0; i < COUNT_OF(stated); i++) {
        buf_add(key, provenance_get(&file->artifact->provenance, stated[i]));
        buf_add_char(key, '\n');
    }
}

void candidate_full_key(const Candidate *file, Buf *key)
{
    candidate_key(file, key);
    conditions_add_key(&file->conditions, key);
}

static int by_set(const void *context, uint32_t a, uint32_t b)
{
    const uint32_t *set_of = context;
    return ORDER(set_of[a], set_of[b]);
}

void relating_each_set(Relating *relating, KeyOf key_of, VisitSet visit)
{
    size_t count = relating->files.len;
    uint32_t *set_of = ids_unset(count);
    Names keys = {0};
    Buf key = {0};
    for (size_t i = 0; i < count; i++) {
        key.len = 0;
        if (!relating->files.at[i].is_left_out && key_of(relating, &relating->files.at[i], &key))
            set_of[i] = names_intern(&keys, buf_str(&key));
    }
    uint32_t *order = order_by(count, by_set, set_of);
    Candidates set = {0};
    for (size_t i = 0; i < count && set_of[order[i]] != NO_ID; i++) {
        vec_push(&set, &relating->files.at[order[i]]);
        if (i + 1 < count && set_of[order[i + 1]] == set_of[order[i]])
            continue;
        if (set.len > 1)
            visit(relating, &set);
        set.len = 0;
    }
    vec_free(&set);
    vec_free(&key);
    names_free(&keys);
    free(order);
    free(set_of);
}

StandIn *candidate_stand_in(Relating *relating, Candidate *file)
{
    return stand_in_for(&file->artifact, &relating->grouping->stand_ins);
}

void candidate_leave_out(Relating *relating, Candidate *file, Str reason)
{
    file->is_left_out = true;
    vec_push(&relating->grouping->left_out,
             (LeftOut){artifact_as_read(file->artifact), reason, true});
}

void grouping_add_related(Grouping *grouping, Relation relation, const Artifacts *files, Str why)
{
    Related related = {.relation = relation, .why = why};
    vec_each (file, files)
        vec_push(&related.files, artifact_as_read(*file));
    vec_push(&grouping->relations, related);
}

void relating_record(Relating *relating, Relation relation, const Candidates *set, Str why)
{
    Artifacts files = {0};
    vec_each (file, set)
        vec_push(&files, (*file)->artifact);
    grouping_add_related(relating->grouping, relation, &files, why);
    vec_free(&files);
}
