#include "compare/unread.h"

#include "base/path.h"
#include "base/words.h"
#include "compare/file_subjects.h"
#include "compare/missing_parts.h"
#include "runs/conditions.h"
#include "runs/file_names.h"

/* Files that a sentence names; the rest are counted. */
#define NAMED_FILES 8

/* What the files that were read say about those that were not. */
typedef struct {
    Names capture_names;               /* of the files that count, without their numbers */
    Names folders;                     /* each that holds a capture, at any depth */
    Names run_families;                /* of the folders that hold a run */
    Names load_families, load_folders; /* the same for load results, and the folders themselves */
    Str roots[SIDE_COUNT];
    Buf key;
} Survey;

static Str name_key(Survey *survey, Str path)
{
    Str name = str_basename(path);
    path_eat_compression(&name);
    survey->key.len = 0;
    name_add_subject(path_stem(name), &survey->key);
    buf_add(&survey->key, str_from(name, path_stem(name).len));
    return buf_str(&survey->key);
}

static Str family_key(Survey *survey, Str folder)
{
    survey->key.len = 0;
    folder_add_family(folder, &survey->key);
    return buf_str(&survey->key);
}

static void note_folders(Survey *survey, Str path)
{
    for (Str folder = path_folder(path); folder.len > 0; folder = path_parent(folder))
        names_intern(&survey->folders, folder);
}

static void survey_group(Survey *survey, const Group *group, Artifacts *all)
{
    vec_each (each, &group->artifacts) {
        Str path = artifact_file(*each), folder = path_folder(path);
        vec_push(all, *each);
        names_intern(&survey->capture_names, name_key(survey, path));
        names_intern(&survey->run_families, family_key(survey, folder));
        if ((*each)->load)
            names_intern(&survey->load_families, family_key(survey, folder));
        note_folders(survey, path);
    }
    vec_each (form, &group->all_loads) {
        names_intern(&survey->load_folders, path_folder(form->file->path));
        note_folders(survey, form->file->path);
    }
    vec_each (left, &group->left_out)
        note_folders(survey, (*left)->path);
}

/* If only one run could be read, the side is still the folder above it. */
static void survey_sides(Survey *survey, const Comparison *comparison)
{
    each_side (side) {
        Artifacts all = {0};
        for (const Group *group = comparison->families[side]; group; group = group->next_subject)
            survey_group(survey, group, &all);
        Str root = shared_folder(&all), name = folder_name(root);
        Buf subject = {0};
        name_add_subject(name, &subject);
        bool is_a_run = name_has(name, WORDS_REPEAT) || str_all(name, is_digit);
        survey->roots[side] = is_a_run && subject.len == 0 ? path_parent(root) : root;
        vec_free(&subject);
        vec_free(&all);
    }
}

static void survey_free(Survey *survey)
{
    Names *names[] = {&survey->capture_names, &survey->folders, &survey->run_families,
                      &survey->load_families, &survey->load_folders};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names_free(names[i]);
    vec_free(&survey->key);
}

static bool holds(const Names *names, Str text)
{
    return names_find(names, text) != NO_ID;
}

/* Whether the file is, or lies in, a folder that yields nothing where its siblings are runs. */
static bool is_in_barren_run(Survey *survey, Str path, Arena *arena)
{
    Str folder = arena_printf(arena, "%.*s/", STR_ARG(path));
    bool is_folder = path_stem(path).len == str_basename(path).len;
    for (folder = is_folder ? folder : path_folder(path);
         folder.len > 0 && !holds(&survey->folders, folder); folder = path_parent(folder))
        if (holds(&survey->run_families, family_key(survey, folder)))
            return true;
    return false;
}

static bool is_result_of_load_tool(const Ignored *ignored)
{
    Str name = str_basename(ignored->path), rest = name;
    path_eat_compression(&name);
    bool is_named = false;
    for (Str word = take_name_word(&rest); word.len; word = take_name_word(&rest))
        is_named |= words_equal("k6|wrk|oha|hey|autocannon", word);
    bool is_data = str_ends(name, "json") || str_ends(name, ".csv") || str_ends(name, ".jtl");
    return is_data && (is_named || ignored->lane == LANE_LOAD);
}

static bool may_be_evidence(Survey *survey, const Ignored *ignored, Arena *arena)
{
    if (str_has(ignored->reason, "flamecite report") ||
        str_starts(ignored->reason, "written by flamecite"))
        return false;
    return holds(&survey->capture_names, name_key(survey, ignored->path)) ||
           is_in_barren_run(survey, ignored->path, arena) ||
           (is_result_of_load_tool(ignored) &&
            !holds(&survey->load_folders, path_folder(ignored->path)));
}

/* A run's folder with other captures, but without the load result that its siblings have. */
static Str folder_without_load(Survey *survey, const Comparison *comparison)
{
    each_side (side) {
        vec_each (each, &comparison->groups[side]->artifacts) {
            Str folder = path_folder((*each)->path);
            if (!holds(&survey->load_folders, folder) &&
                holds(&survey->load_families, family_key(survey, folder)))
                return folder;
        }
    }
    return STR("");
}

/* The folder of a result's run: run-1/ for both run-1/list.json and run-1/list/k6.json. */
static Str run_folder(Survey *survey, const Artifact *load)
{
    Str folder = path_folder(load->path);
    survey->key.len = 0;
    name_add_subject(folder_name(folder), &survey->key);
    return survey->key.len > 0 ? path_parent(folder) : folder;
}

/* A run's folder with another subject's load result, but not that of `group` as its siblings. */
static Str folder_without_subject(Survey *survey, const Group *family, const Group *group)
{
    Names folders = {0}, families = {0};
    vec_each (run, &group->runs) {
        if (!run->load)
            continue;
        Str folder = run_folder(survey, run->load);
        names_intern(&folders, folder);
        names_intern(&families, family_key(survey, folder));
    }
    vec_each (left, &group->left_out)
        if ((*left)->load)
            names_intern(&folders, run_folder(survey, *left));
    Str found = STR("");
    for (const Group *other = family; other && found.len == 0; other = other->next_subject) {
        vec_each (run, &other->runs) {
            if (!run->load || !run_is_counted(other, run))
                continue;
            Str folder = run_folder(survey, run->load);
            if (!holds(&folders, folder) && holds(&families, family_key(survey, folder)))
                found = folder;
        }
    }
    names_free(&folders);
    names_free(&families);
    return found;
}

static Str describe_lacking_run(Survey *survey, Comparison *comparison)
{
    Str folder = folder_without_load(survey, comparison);
    if (folder.len > 0)
        return compare_text(comparison, "%.*s holds no load result, though the runs beside it do.",
                            STR_ARG(folder));
    for (Side side = BEFORE; side < SIDE_COUNT && !comparison->options.one_subject; side++) {
        const Group *family = comparison->families[side];
        for (const Group *group = family; group; group = group->next_subject)
            if ((folder = folder_without_subject(survey, family, group)).len > 0)
                return compare_text(comparison,
                                    "%.*s holds no result for %.*s, though the runs beside it do.",
                                    STR_ARG(folder), STR_ARG(group->subject));
    }
    return STR("");
}

void compare_unread(Comparison *comparison)
{
    const Evidence *evidence = comparison->options.evidence;
    Survey survey = {0};
    survey_sides(&survey, comparison);
    for (size_t i = 0; evidence && i < evidence->ignored.len; i++) {
        const Ignored *ignored = &evidence->ignored.at[i];
        bool is_ours = str_has_prefix(ignored->path, survey.roots[BEFORE]) ||
                       str_has_prefix(ignored->path, survey.roots[AFTER]);
        if (is_ours || comparison->options.owns_all_unread)
            vec_push(&comparison->unread,
                     (Unread){ignored->path, ignored->reason,
                              may_be_evidence(&survey, ignored, &comparison->arena)});
    }
    comparison->lacking_run = describe_lacking_run(&survey, comparison);
    survey_free(&survey);
}

static Str unread_captures(Comparison *comparison)
{
    const Unread *first = NULL;
    size_t count = 0;
    vec_each (file, &comparison->unread) {
        count += file->may_be_evidence;
        first = !first && file->may_be_evidence ? file : first;
    }
    if (!first)
        return STR("");
    Str others = count > 1 ? compare_text(comparison, " Nor %s %zu more like it.",
                                          count == 2 ? "was" : "were", count - 1)
                           : STR("");
    return compare_text(comparison, "%.*s should hold a run's results, but was not read: %.*s.%s",
                        STR_ARG(first->path), STR_ARG(first->reason), others.ptr);
}

static Str one_sided_load(Comparison *comparison)
{
    bool before = comparison->loads[BEFORE].len > 0, after = comparison->loads[AFTER].len > 0;
    if (before != after)
        return compare_text(comparison, "Only the %s side has load results.",
                            side_name(before ? BEFORE : AFTER));
    return comparison->lacking_run;
}

/* Losing one benchmark holds the gate, and so does losing all. */
static Str lost_kind(Comparison *comparison)
{
    for (size_t i = 0; i < comparison->measurements.len; i += SIDE_COUNT) {
        const Measurements *before = comparison->measurements.at[i + BEFORE];
        if (before->kind->gives_verdict && before->subjects.len > 0 &&
            comparison->measurements.at[i + AFTER]->sources.len == 0)
            return compare_text(comparison, "Only the before side has %ss, as in %s.",
                                before->kind->subject, before->sources.at[0]->path.ptr);
    }
    return STR("");
}

static bool counts_errors(const Artifacts *loads)
{
    vec_each (load, loads)
        if ((*load)->load->errors >= 0)
            return true;
    return false;
}

/* What a result that was read still leaves unsaid. */
static Str partly_read_load(Comparison *comparison)
{
    vec_each (each, &comparison->loads[AFTER]) {
        const Artifact *load = *each;
        const char *fault = NULL;
        if (caveats_have(&load->caveats, CODE_UNREAD_THRESHOLDS))
            fault = "has lost the marks that say whether its thresholds passed";
        else if (caveats_have(&load->caveats, CODE_TRUNCATED_FILE))
            fault = "is cut off, so the end of its run is missing";
        else if (isnan(load->load->errors) && counts_errors(&comparison->loads[BEFORE]))
            fault = "does not say how many requests failed, as the runs before do";
        else if (comparison->deciding &&
                 isnan(load_measure_of(load->load, comparison->deciding->measure)))
            fault = "holds no latencies";
        if (fault)
            return compare_text(comparison, "%s %s.", load->path.ptr, fault);
    }
    return STR("");
}

static Str missing_subject(Comparison *comparison)
{
    const Group *lost = find_lost_subject(comparison);
    if (!lost)
        return STR("");
    return compare_text(comparison,
                        "Only the before side has results for %.*s, as in %s. If those are repeats "
                        "of one test, state relation = repeats in evidence.ini.",
                        STR_ARG(lost->subject), lost->artifacts.at[0]->path.ptr);
}

Breach find_unread_evidence(Comparison *comparison)
{
    Str (*const searches[])(Comparison *) = {unread_captures, one_sided_load, lost_kind,
                                             partly_read_load, missing_subject};
    Str text = STR("");
    for (size_t i = 0; i < COUNT_OF(searches) && text.len == 0; i++)
        text = searches[i](comparison);
    if (text.len == 0)
        return find_missing_part(comparison);
    return (Breach){text, STR("Some of the evidence is missing or could not be read."),
                    STR("Capture it again, or remove what is left of that run, or accept the rest "
                        "with --waive unread-evidence=REASON.")};
}

/* Each run tends to have the same logs, so harmless files go by their names alone. */
Str describe_unread(const Comparison *comparison, Arena *arena)
{
    Names names = {0};
    uint32_t *counts = mem_new(uint32_t, comparison->unread.len);
    for (int is_evidence = 1; is_evidence >= 0; is_evidence--) {
        vec_each (file, &comparison->unread) {
            if (file->may_be_evidence != is_evidence)
                continue;
            uint32_t id = names_intern(&names, is_evidence ? file->path : str_basename(file->path));
            counts[id]++;
        }
    }
    Buf text = {0};
    size_t unnamed = comparison->unread.len;
    for (uint32_t id = 0; id < names.texts.len && id < NAMED_FILES; id++) {
        buf_printf(&text, "%s%.*s", id > 0 ? ", " : "", STR_ARG(names_text(&names, id)));
        if (counts[id] > 1)
            buf_printf(&text, " (%u files)", counts[id]);
        unnamed -= counts[id];
    }
    if (unnamed > 0)
        buf_printf(&text, " and %zu more, which --json lists", unnamed);
    Str kept = text.len > 0 ? arena_printf(arena, "%s.", buf_c_str(&text)) : STR("");
    vec_free(&text);
    free(counts);
    names_free(&names);
    return kept;
}
