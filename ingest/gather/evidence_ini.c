#include "gather/evidence_ini.h"

#include "base/limits.h"
#include "base/path.h"
#include "decode/input.h"
#include "gather/listing.h"
#include "gather/provenance_keys.h"

/* What settling one artifact needs at every step. */
typedef struct {
    Settings *settings;
    Artifact *artifact;
    SettingList chosen; /* the first setting found for each key, which is the strongest */
    Evidence *evidence;
    Error *err;
    Arena scratch;
} Settling;

static Str unquoted(Str value)
{
    bool quoted = value.len >= 2 && (value.ptr[0] == '"' || value.ptr[0] == '\'') &&
                  str_find_char(str_from(value, 1), value.ptr[0]) == value.len - 2;
    return quoted ? str_from(str_head(value, value.len - 1), 1) : value;
}

static bool add_setting(Settings *settings, SettingList *list, Setting setting, Evidence *evidence,
                        Error *err)
{
    if (list->len == LIMIT_SETTINGS)
        return fail(err, where_file(setting.source.ptr), "passes the limit of %d settings",
                    LIMIT_SETTINGS);
    Str key = str_trim(setting.key);
    char *lower = arena_new(&settings->arena, char, key.len + 1);
    for (size_t i = 0; i < key.len; i++)
        lower[i] = to_lower(key.ptr[i]);
    setting.key = (Str){lower, key.len};
    setting.value = arena_copy(&settings->arena, unquoted(str_trim(setting.value)));
    setting.section = str_is_caseless(setting.section, "run")
                          ? STR("")
                          : arena_copy(&settings->arena, setting.section);
    if (!setting_check(&setting, &settings->arena, evidence, err))
        return false;
    vec_push(list, setting);
    return true;
}

bool settings_add_flag(Settings *settings, Str argument, Evidence *evidence, Error *err)
{
    size_t equals = str_find_char(argument, '=');
    Setting setting = {.key = str_head(argument, equals), .source = STR("--set")};
    size_t colon = str_find_last_char(setting.key, ':');
    if (colon != STR_NOWHERE) {
        setting.section = str_head(setting.key, colon);
        setting.key = str_from(setting.key, colon + 1);
    }
    if (equals == STR_NOWHERE || str_trim(setting.key).len == 0)
        return fail(err, NOWHERE, "--set takes KEY=VALUE or GLOB:KEY=VALUE, not \"%.*s\"",
                    STR_BRIEF(argument));
    setting.value = str_from(argument, equals + 1);
    return add_setting(settings, &settings->flags, setting, evidence, err);
}

static bool parse_ini(Settings *settings, SettingList *list, Str text, Where where,
                      Evidence *evidence, Error *err)
{
    Str section = STR("");
    for (; text.len; where.line++) {
        Str line = str_trim(str_take(&text, '\n'));
        if (line.len == 0 || line.ptr[0] == '#' || line.ptr[0] == ';')
            continue;
        if (line.ptr[0] == '[' && str_eat_end(&line, "]")) {
            section = unquoted(str_trim(str_from(line, 1)));
            continue;
        }
        size_t equals = str_find_char(line, '=');
        if (equals == STR_NOWHERE || equals == 0 || line.ptr[0] == '[')
            return fail(err, where, "expected KEY = VALUE, [run] or [FILE], found \"%.*s\"",
                        STR_BRIEF(line));
        Setting setting = {.section = section,
                           .key = str_head(line, equals),
                           .value = str_from(line, equals + 1),
                           .source = arena_printf(&settings->arena, "%s:%llu", where.path,
                                                  (unsigned long long)where.line)};
        if (!add_setting(settings, list, setting, evidence, err))
            return false;
    }
    return true;
}

bool settings_add_block(Settings *settings, Str text, Where start, Evidence *evidence, Error *err)
{
    return parse_ini(settings, &settings->block, text, start, evidence, err);
}

/* How closely a section names a file, from the closest. */
typedef enum { AIM_NAME, AIM_GLOB, AIM_FOLDER, AIM_RUN, AIM_NONE } Aim;

static Aim aim_at(Str section, Str path)
{
    if (section.len == 0)
        return AIM_RUN;
    bool is_glob = str_has(section, "*") || str_has(section, "?") || str_has(section, "[");
    if (path_matches(path, section))
        return is_glob ? AIM_GLOB : AIM_NAME;
    /* A glob such as "k6*" is meant for files; one for folders ends in a slash. */
    if (!str_eat_end(&section, "/") && is_glob)
        return AIM_NONE;
    for (Str folder = path_folder(path); folder.len; folder = path_parent(folder))
        if (path_matches(str_head(folder, folder.len - 1), section))
            return AIM_FOLDER;
    return AIM_NONE;
}

static void choose(Settling *settling, const Setting *setting)
{
    vec_each (known, &settling->chosen)
        if (str_equal(known->key, setting->key))
            return;
    vec_push(&settling->chosen, *setting);
}

/* Among equals, the last wins. */
static void choose_from(Settling *settling, SettingList *list)
{
    Aim *aims = mem_new(Aim, list->len);
    for (size_t i = 0; i < list->len; i++) {
        Setting *setting = &list->at[i];
        bool as_last = i > 0 && str_equal(setting->section, setting[-1].section);
        aims[i] = as_last ? aims[i - 1] : aim_at(setting->section, settling->artifact->path);
        setting->used |= aims[i] != AIM_NONE;
    }
    for (Aim aim = 0; aim < AIM_NONE; aim++)
        for (size_t i = list->len; i-- > 0;)
            if (aims[i] == aim &&
                (aim < AIM_FOLDER || setting_concerns(&list->at[i], settling->artifact)))
                choose(settling, &list->at[i]);
    free(aims);
}

static bool is_below(Str folder, Str top)
{
    return folder.len > top.len && str_has_prefix(folder, top);
}

static bool choose_from_folder(Settling *settling, Str folder, Str real)
{
    Settings *settings = settling->settings;
    uint32_t id = names_intern(&settings->folders, real);
    bool ok = true;
    if (id == settings->files.len) {
        vec_push(&settings->files, (SettingsFile){.folder = names_text(&settings->folders, id)});
        const char *path =
            arena_printf(&settling->scratch, "%.*sevidence.ini", STR_ARG(folder)).ptr;
        Buf text = {0};
        if (file_status(path).kind == FILE_REGULAR)
            ok = (!settings->may_read ||
                  settings->may_read(path, settings->context, settling->err)) &&
                 read_text_file(path, "evidence.ini", &text, settling->err) &&
                 parse_ini(settings, &settings->files.at[id].list, buf_str(&text),
                           where_line(path, 1), settling->evidence, settling->err);
        vec_free(&text);
    }
    choose_from(settling, &settings->files.at[id].list);
    return ok;
}

/* `root` as a folder that a path found under it starts with. */
static Str root_folder(const char *root, Arena *arena)
{
    Str name = str_of(root);
    if (input_is_folder(root) && !str_ends(name, "/"))
        name = arena_printf(arena, "%s/", root);
    while (str_eat(&name, "./")) {
    }
    return path_folder(name);
}

static bool choose_from_files(Settling *settling, const char *root, bool to_cwd)
{
    Arena *scratch = &settling->scratch;
    Str named_top = root_folder(root, scratch);
    Str top = input_real_path(named_top, scratch);
    Str cwd = input_real_path(STR(""), scratch);
    if (to_cwd && cwd.len && is_below(top, cwd))
        top = cwd;
    Str folder = path_folder(settling->artifact->path);
    for (int level = 0; level < 2 * LIMIT_FOLDER_DEPTH; level++) {
        Str real = input_real_path(folder, scratch);
        if (real.len && !choose_from_folder(settling, folder, real))
            return false;
        bool has_parent = folder.len && !str_ends(folder, "../");
        /* A link may lead out of the root, yet its name still lies below it. */
        bool named_below = has_parent && is_below(folder, named_top) &&
                           !str_has(str_from(folder, named_top.len), "../") &&
                           (named_top.len || folder.ptr[0] != '/');
        if (!named_below && !(top.len && is_below(real, top)))
            break;
        folder =
            has_parent ? path_parent(folder) : arena_printf(scratch, "%.*s../", STR_ARG(folder));
    }
    return true;
}

static bool lies_in_a_folder(const Artifact *artifact)
{
    Str file = artifact_file(artifact);
    return !str_is(file, "-") && !str_starts(file, "/dev/fd/") && !str_is(file, "/dev/stdin");
}

bool settings_apply(Settings *settings, Artifact *artifact, const char *root, bool to_cwd,
                    Evidence *evidence, Error *err)
{
    Settling settling = {
        .settings = settings, .artifact = artifact, .evidence = evidence, .err = err};
    choose_from(&settling, &settings->flags);
    if (!artifact->embedded)
        choose_from(&settling, &settings->block);
    bool ok = (artifact->embedded || !lies_in_a_folder(artifact) ||
               choose_from_files(&settling, root, to_cwd)) &&
              artifact_state(artifact, &settling.chosen, evidence, err);
    vec_free(&settling.chosen);
    arena_free(&settling.scratch);
    return ok;
}

static bool was_met(const Evidence *evidence, Str path)
{
    vec_each (artifact, &evidence->artifacts)
        if (str_equal(artifact_file(*artifact), path))
            return true;
    vec_each (ignored, &evidence->ignored)
        if (str_equal(ignored->path, path))
            return true;
    return str_is(str_basename(path), "evidence.ini");
}

static bool any_glob_matches(Str globs, Str path)
{
    for (Str glob = take_glob(&globs); glob.len; glob = take_glob(&globs))
        if (path_matches(path, glob))
            return true;
    return false;
}

/* Dividing by only some of the load results that `covers` names would overstate every figure. */
static void note_unread_cover(Artifact *artifact, Str globs, const Evidence *evidence)
{
    Arena scratch = {0};
    Str folder = path_folder(artifact->path);
    Names names = {0};
    Error unlisted;
    folder_entries(folder.len ? arena_copy(&scratch, folder).ptr : ".", &names, &unlisted);
    Str first = STR("");
    vec_each (name, &names.texts) {
        Str path = arena_printf(&scratch, "%.*s%s", STR_ARG(folder), name->ptr);
        if (any_glob_matches(globs, path) && !was_met(evidence, path) &&
            file_status(path.ptr).kind == FILE_REGULAR &&
            (first.len == 0 || str_compare(path, first) < 0))
            first = path;
    }
    if (first.len)
        artifact_set(artifact, STR("covers-unread"), first, ORIGIN_INFERRED);
    names_free(&names);
    arena_free(&scratch);
}

void settings_warn_unused(const Settings *settings, Evidence *evidence)
{
    vec_each (setting, &settings->flags)
        if (!setting->used && setting->section.len)
            evidence_warn(evidence, "--set: \"%.*s\" matches no capture",
                          STR_BRIEF(setting->section));
    Str warned = STR("");
    vec_each (setting, &settings->block) {
        if (setting->used || setting->section.len == 0 || str_equal(setting->section, warned))
            continue;
        warned = setting->section;
        evidence_warn(evidence, "%s: [%.*s] matches no capture", setting->source.ptr,
                      STR_BRIEF(warned));
    }
    vec_each (artifact, &evidence->artifacts) {
        Str globs = provenance_get(&(*artifact)->provenance, "covers");
        if (globs.len && !(*artifact)->embedded)
            note_unread_cover(*artifact, globs, evidence);
    }
}

void settings_free(Settings *settings)
{
    vec_each (file, &settings->files)
        vec_free(&file->list);
    vec_free(&settings->files);
    vec_free(&settings->flags);
    vec_free(&settings->block);
    names_free(&settings->folders);
    arena_free(&settings->arena);
}
