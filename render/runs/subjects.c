#include "runs/subjects.h"

#include <math.h>

#include "base/number.h"
#include "base/path.h"
#include "runs/file_names.h"

/* The ratio between their latencies from which the results in two folders are different tests. */
#define UNLIKE_LATENCY 1.5

/* ---- Metrics ---- */

/* Folded stacks and pictures do not say what their weights are. Reports from the first release
 * hold Go's block and mutex profiles under the same names. */
static bool key_by_unnamed_metric(const Relating *relating, const Candidate *file, Buf *key)
{
    (void)relating;
    const Profile *profile = &file->artifact->profile;
    if (profile->metrics.len == 0 || relation_stated(file->artifact) == RELATION_REPEATS)
        return false;
    const MetricInfo *info = &profile->metrics.at[profile->default_metric].info;
    buf_add(key, info->name);
    return (profile->metrics.len == 1 && str_is(info->name, "samples")) ||
           profile_metric(profile, STR("contentions"));
}

/* What the file's name, or else its folder's, says that it measures; "cpu" when neither does. */
static Str metric_word(const Relating *relating, const Candidate *file)
{
    const Profile *profile = &file->artifact->profile;
    Str word = name_word_in(file->stem, WORDS_METRIC);
    if (word.len == 0)
        word = name_word_in(str_from(file->folder, relating->shared.len), WORDS_METRIC);
    if (profile->metrics.at[0].info.clock != CLOCK_UNKNOWN || str_is(word, "oncpu"))
        return STR("cpu");
    if (str_starts(word, "off"))
        return STR("offcpu");
    return str_starts(word, "alloc") ? STR("alloc") : str_starts(word, "wall") ? STR("wall") : word;
}

/* A word among others, as in "lock-fix", may describe the change and not the metric. */
static bool is_only(Str word, const Candidate *file)
{
    Buf subject = {0};
    name_add_subject(file->stem, &subject);
    bool only = str_has_prefix(buf_str(&subject), word) && !str_has(buf_str(&subject), "-");
    vec_free(&subject);
    return only;
}

static void rename_metrics(Relating *relating, Candidates *set)
{
    Names words = {0};
    bool has_unnamed = false, has_plain = false;
    vec_each (file, set) {
        Str word = metric_word(relating, *file);
        has_unnamed |= word.len == 0;
        has_plain |= word.len > 0 && is_only(word, *file);
        if (word.len > 0)
            names_intern(&words, word);
    }
    bool differ = words.texts.len > 1 || (has_unnamed && has_plain);
    names_free(&words);
    for (size_t i = 0; differ && i < set->len; i++) {
        Candidate *file = set->at[i];
        Str word = metric_word(relating, file);
        if (word.len == 0 || str_is(word, "cpu"))
            continue;
        stand_in_rename(candidate_stand_in(relating, file), word);
        file->series = relating_series(relating, file->artifact);
    }
}

void find_named_metrics(Relating *relating)
{
    relating_each_set(relating, key_by_unnamed_metric, rename_metrics);
}

/* ---- Subjects ---- */

static bool key_by_test(const Relating *relating, const Candidate *file, Buf *key)
{
    (void)relating;
    const Artifact *artifact = file->artifact;
    Str role = provenance_get(&artifact->provenance, "role");
    bool has_subjects_of_its_own =
        !artifact->load && !artifact->queries && artifact_kind(artifact) != KIND_PROFILE;
    if (has_subjects_of_its_own || artifact_part(artifact).len > 0 || str_is(role, "warmup") ||
        relation_stated(artifact) == RELATION_REPEATS ||
        file->conditions.of[CONDITION_SUBJECT].len > 0)
        return false;
    buf_printf(key, "%u %.*s", file->series, STR_ARG(load_setup_of(artifact).tool));
    return true;
}

/* The files of a set, sorted by one way of naming them. */
typedef struct {
    Names names;
    Ids name_of, counts; /* by file, and by name */
} Naming;

typedef void (*NameOf)(const Relating *relating, const Candidate *file, Buf *name);

static void naming_build(Naming *naming, const Relating *relating, const Candidates *set,
                         NameOf name_of)
{
    *naming = (Naming){0};
    Buf name = {0};
    vec_each (file, set) {
        name.len = 0;
        name_of(relating, *file, &name);
        uint32_t id = names_intern(&naming->names, buf_str(&name));
        if (id == naming->counts.len)
            vec_push(&naming->counts, 0);
        naming->counts.at[id]++;
        vec_push(&naming->name_of, id);
    }
    vec_free(&name);
}

static void naming_free(Naming *naming)
{
    names_free(&naming->names);
    vec_free(&naming->name_of);
    vec_free(&naming->counts);
}

/* Percentiles cannot be added, so the results of two generators in one run are subjects too. */
static void name_by_file(const Relating *relating, const Candidate *file, Buf *name)
{
    bool is_generator = file->artifact->load && relating_loads_in(relating, file->folder) > 1 &&
                        !name_has(file->stem, WORDS_REPEAT) &&
                        (relation_stated(file->artifact) == RELATION_PARTS ||
                         (name_has(folder_name(file->folder), WORDS_REPEAT) &&
                          file->folder.len > relating->shared.len));
    if (is_generator)
        name_add_without_ends(file->stem, name);
    else
        name_add_subject(file->stem, name);
}

static void name_by_folder(const Relating *relating, const Candidate *file, Buf *name)
{
    name_add_subject(str_from(file->folder, relating->shared.len), name);
}

/* The folder that the file has to itself within a run's, as "list" in run-1/list/k6.json. */
static void name_by_inner_folder(const Relating *relating, const Candidate *file, Buf *name)
{
    Str run = path_parent(file->folder);
    if (run.len > relating->shared.len && folder_is_repeat(relating, run))
        name_add_subject(folder_name(file->folder), name);
}

static size_t count_recurring(const Naming *naming, bool with_unnamed)
{
    size_t recurring = 0;
    for (uint32_t id = 0; id < naming->counts.len; id++)
        recurring +=
            naming->counts.at[id] > 1 && (with_unnamed || names_text(&naming->names, id).len > 0);
    return recurring;
}

static bool names_recur(const Naming *naming)
{
    return count_recurring(naming, false) > 1;
}

static bool files_meet(const Naming *naming, const Candidates *set, size_t first, size_t second,
                       bool in_one_folder)
{
    const Candidate *a = set->at[first], *b = set->at[second];
    return naming->name_of.at[first] != naming->name_of.at[second] &&
           (!in_one_folder || str_equal(a->folder, b->folder)) &&
           conditions_agree(&a->conditions, &b->conditions) &&
           !(fabs(load_setup_of(a->artifact).rate - load_setup_of(b->artifact).rate) > 0);
}

/* Whether files of two names would otherwise be repeats of each other. Each is tried with the file
 * before it, and with the first of its conditions, since those may alternate along the paths. */
static bool names_meet(const Naming *naming, const Candidates *set, bool in_one_folder)
{
    Names conditions = {0};
    uint32_t *firsts = ids_unset(set->len);
    Buf key = {0};
    bool meet = false;
    for (uint32_t i = 0; !meet && i < set->len; i++) {
        key.len = 0;
        conditions_add_key(&set->at[i]->conditions, &key);
        uint32_t id = names_intern(&conditions, buf_str(&key));
        firsts[id] = MIN(firsts[id], i);
        meet = i > 0 && (files_meet(naming, set, i - 1, i, in_one_folder) ||
                         files_meet(naming, set, firsts[id], i, in_one_folder));
    }
    names_free(&conditions);
    free(firsts);
    vec_free(&key);
    return meet;
}

/* Folders may be named after the day or the machine, which latencies far apart rule out. */
static bool latencies_differ(const Naming *naming, const Candidates *set)
{
    size_t count = naming->counts.len;
    double *least = mem_new(double, count), *most = mem_new(double, count);
    for (size_t i = 0; i < set->len; i++) {
        uint32_t id = naming->name_of.at[i];
        double mean = set->at[i]->artifact->load->mean_ms;
        least[id] = least[id] > 0 ? fmin(least[id], mean) : mean;
        most[id] = fmax(most[id], mean);
    }
    double highest_least = 0, lowest_most = INFINITY;
    for (size_t id = 0; id < count; id++) {
        highest_least = fmax(highest_least, least[id]);
        lowest_most = fmin(lowest_most, most[id]);
    }
    free(least);
    free(most);
    return highest_least > UNLIKE_LATENCY * lowest_most;
}

/* ---- Names that the other side has too ---- */

/* Counts the names again among the files that were read for something else, such as the other
 * side. Returns whether they have any. Those of another report may have these very paths. */
static bool count_files_elsewhere(const Relating *relating, Naming *naming, const Candidates *set)
{
    Buf name = {0};
    bool found = false;
    vec_each (other, &relating->others) {
        if (!str_equal((*other)->format, set->at[0]->artifact->format) ||
            (relating->others_may_be_own &&
             str_equal(path_folder((*other)->path), set->at[0]->folder)))
            continue;
        name.len = 0;
        name_add_subject(path_stem((*other)->path), &name);
        uint32_t id = names_find(&naming->names, buf_str(&name));
        if (id != NO_ID)
            naming->counts.at[id]++;
        found |= id != NO_ID && name.len > 0;
    }
    vec_free(&name);
    return found;
}

/* Whether a like file that was read for something else lies in a folder of one of the names.
 * Where its side begins is not known, but the folders that hold both sides say nothing. */
static bool has_folder_elsewhere(const Relating *relating, const Naming *naming,
                                 const Candidates *set)
{
    bool found = false;
    Buf name = {0};
    for (size_t i = 0; !found && i < relating->others.len; i++) {
        const Artifact *other = relating->others.at[i];
        if (artifact_kind(other) != artifact_kind(set->at[0]->artifact) ||
            (relating->others_may_be_own && str_has_prefix(other->path, relating->shared)))
            continue;
        Str rest = path_beyond(path_folder(other->path), relating->shared);
        do {
            name.len = 0;
            name_add_subject(rest, &name);
            found = names_find(&naming->names, buf_str(&name)) != NO_ID &&
                    (name.len > 0 || count_recurring(naming, true) > 1);
        } while (!found && str_take(&rest, '/').len + rest.len > 0);
    }
    vec_free(&name);
    return found;
}

/* Whether one name comes under two conditions, as when the set holds both sides. */
static bool name_spans_conditions(const Naming *naming, const Candidates *set)
{
    uint32_t *firsts = ids_unset(naming->counts.len);
    bool spans = false;
    for (uint32_t i = 0; !spans && i < set->len; i++) {
        uint32_t id = naming->name_of.at[i];
        firsts[id] = MIN(firsts[id], i);
        spans = !conditions_agree(&set->at[firsts[id]]->conditions, &set->at[i]->conditions) &&
                (names_text(&naming->names, id).len > 0 || count_recurring(naming, true) > 1);
    }
    free(firsts);
    return spans;
}

/* Whether two of the names may be those of tests. Days and machines are not, and neither is one
 * run that was profiled, or named after the others as "list-rerun" is. */
static bool may_name_tests(const Naming *naming, const Candidates *set)
{
    uint32_t usual = 0;
    for (uint32_t id = 0; id < naming->counts.len; id++)
        usual = naming->counts.at[id] > naming->counts.at[usual] ? id : usual;
    Str usual_name = names_text(&naming->names, usual);
    for (size_t i = 0; i < set->len; i++) {
        uint32_t id = naming->name_of.at[i];
        Str name = names_text(&naming->names, id);
        bool is_extra_run =
            naming->counts.at[id] == 1 && (name.len == 0 || str_has_prefix(name, usual_name));
        if (id != usual && !is_extra_run &&
            !(name_has(name, WORDS_OCCASION) && name_has(usual_name, WORDS_OCCASION)) &&
            !str_is(provenance_get(&set->at[i]->artifact->provenance, "role"), "profiled"))
            return true;
    }
    return false;
}

/* ---- Deciding ---- */

/* One name on both sides is enough for load results, since the rest may be what a side has lost. */
static bool files_name_subjects(const Relating *relating, Naming *naming, const Candidates *set)
{
    const Artifact *first = set->at[0]->artifact;
    if (!names_meet(naming, set, true))
        return false;
    if (names_recur(naming) || (first->load && relation_stated(first) == RELATION_PARTS))
        return true;
    bool is_on_both_sides =
        count_files_elsewhere(relating, naming, set) || name_spans_conditions(naming, set);
    return names_recur(naming) || (first->load && is_on_both_sides && may_name_tests(naming, set));
}

/* Folders that each hold one run of a side are its repeats, whatever they are called. */
static bool holds_repeats(const Naming *naming, const Candidates *set)
{
    IdMap seen = {0};
    Buf key = {0};
    bool repeats = false;
    for (size_t i = 0; !repeats && i < set->len; i++) {
        key.len = 0;
        conditions_add_key(&set->at[i]->conditions, &key);
        uint64_t hash = hash_str(buf_str(&key)) + naming->name_of.at[i];
        repeats = id_map_get(&seen, hash) != NO_ID;
        id_map_put(&seen, hash, 0);
    }
    id_map_free(&seen);
    vec_free(&key);
    return repeats;
}

static bool folders_name_subjects(const Relating *relating, const Naming *naming,
                                  const Candidates *set, bool are_inner)
{
    if (!names_meet(naming, set, false))
        return false;
    if (set->at[0]->artifact->load && names_recur(naming) &&
        (are_inner || latencies_differ(naming, set)))
        return true;
    return holds_repeats(naming, set) && may_name_tests(naming, set) &&
           (name_spans_conditions(naming, set) || has_folder_elsewhere(relating, naming, set));
}

/* The bytes of whole words that all the names start with, or end with. */
static size_t shared_words(const Names *names, bool at_end)
{
    Str first = names->texts.at[0];
    size_t shared = first.len;
    vec_each (name, &names->texts) {
        size_t same = at_end ? str_common_suffix(first, *name) : str_common_prefix(first, *name);
        shared = MIN(shared, same);
    }
    while (shared > 0 && first.ptr[at_end ? first.len - shared : shared - 1] != '-')
        shared--;
    return shared;
}

/* k6-list.json and cpu-list.prof are both of the subject "list". */
static void name_subjects(Relating *relating, const Naming *naming, const Candidates *set)
{
    size_t prefix = shared_words(&naming->names, false),
           suffix = shared_words(&naming->names, true);
    vec_each (name, &naming->names.texts)
        prefix = name->len > prefix + suffix ? prefix : 0;
    for (size_t i = 0; i < set->len; i++) {
        Str name = names_text(&naming->names, naming->name_of.at[i]);
        name = str_from(str_head(name, name.len - suffix), prefix);
        set->at[i]->conditions.of[CONDITION_SUBJECT] =
            name.len > 0 ? arena_copy(&relating->grouping->arena, name) : STR(UNNAMED_SUBJECT);
    }
}

static void sort_into_subjects(Relating *relating, Candidates *set)
{
    static const NameOf of_folders[] = {name_by_inner_folder, name_by_folder};
    /* Beside load results, a profile takes the subject of its run. */
    const Artifact *first = set->at[0]->artifact;
    bool gives_verdict = first->load || (artifact_kind(first) == KIND_PROFILE &&
                                         relating->grouping->all_loads.len == 0);
    Naming naming;
    naming_build(&naming, relating, set, name_by_file);
    bool differ = files_name_subjects(relating, &naming, set);
    for (size_t i = 0; !differ && gives_verdict && i < COUNT_OF(of_folders); i++) {
        naming_free(&naming);
        naming_build(&naming, relating, set, of_folders[i]);
        differ =
            folders_name_subjects(relating, &naming, set, of_folders[i] == name_by_inner_folder);
    }
    if (differ)
        name_subjects(relating, &naming, set);
    naming_free(&naming);
}

void find_subjects(Relating *relating)
{
    relating_each_set(relating, key_by_test, sort_into_subjects);
}
