#include "cli/files/draft_paths.h"

#include <errno.h>

#include "base/number.h"
#include "base/path.h"
#include "cli/files/read_writeup.h"
#include "gather/listing.h"
#include "runs/conditions.h"

/* Each path fills every slot, so more would bury the reader. */
#define MOST_PATHS 8

/* The nearest folder, from the absolute `folder` upwards, that holds `path` too. */
static Str widen_to(Str folder, Str path)
{
    while (folder.len > 1 && !str_has_prefix(path, folder))
        folder = path_parent(folder);
    return folder.len > 0 ? folder : STR("/");
}

Str path_from_folder(Str start, const char *input, Arena *arena)
{
    start = input_real_path(start, arena);
    Str name = str_of(input), target = input_real_path(name, arena);
    while (name.len > 1 && str_eat_end(&name, "/")) {
    }
    Str folder = path_folder(name), last = str_from(name, folder.len);
    if (last.len > 0 && !str_is(last, ".") && !str_is(last, ".."))
        target = arena_printf(arena, "%s%.*s%s", input_real_path(folder, arena).ptr, STR_ARG(last),
                              input_is_folder(input) ? "/" : "");
    Str shared = widen_to(start, target), way = str_from(target, shared.len);
    for (size_t i = shared.len; i < start.len; i++)
        if (start.ptr[i] == '/')
            way = arena_printf(arena, "../%.*s", STR_ARG(way));
    return way;
}

/* The folder of which the inputs are all the contents, as a shell's * gives them; else NULL. */
static const char *whole_folder(const Texts *inputs, Arena *arena)
{
    Str folder = STR("");
    Names named = {0}, entries = {0};
    bool is_whole = inputs->len > 1;
    vec_each (input, inputs) {
        Str name = str_of(*input);
        str_eat_end(&name, "/");
        is_whole &= input == inputs->at || str_equal(folder, path_folder(name));
        folder = path_folder(name);
        names_intern(&named, str_basename(name));
    }
    folder = arena_copy(arena, folder.len > 0 ? folder : STR("./"));
    Error unlisted;
    is_whole = is_whole && folder_entries(folder.ptr, &entries, &unlisted);
    vec_each (entry, &entries.texts)
        is_whole =
            is_whole && (names_find(&named, *entry) != NO_ID || str_is(*entry, "evidence.ini") ||
                         is_writeup_path(arena_printf(arena, "%s%s", folder.ptr, entry->ptr).ptr));
    names_free(&named);
    names_free(&entries);
    return is_whole ? folder.ptr : NULL;
}

static bool widen_root(DraftPaths *paths, const char *input, Error *err)
{
    Evidence scratch;
    Listing listing = {0};
    evidence_init(&scratch);
    bool ok = list_input(&listing, input, &scratch, err);
    vec_each (file, &listing) {
        if (ok && (!file->is_sized || str_is(file->path, "-")))
            ok = fail(err, where_file(input),
                      "a citation needs a file to point at; save this in one");
        paths->root = widen_to(paths->root, input_real_path(file->path, &paths->arena));
    }
    paths->root = widen_to(paths->root, input_real_path(str_of(input), &paths->arena));
    vec_free(&listing);
    evidence_free(&scratch);
    return ok;
}

/* What follows the input's own parts in the path of a file that was found under it. */
static Str below(Str input, Str path)
{
    str_eat(&path, "/");
    while (input.len > 0) {
        Str part = str_take(&input, '/');
        if (part.len == 0 || str_is(part, "."))
            continue;
        /* Each result of a file that has several adds its number to the file's name. */
        Str name = str_take(&path, '/');
        if (name.len > part.len && str_has_prefix(name, part))
            return str_from(name, part.len);
    }
    return path;
}

static bool read_input(DraftPaths *paths, Session *session, Side side, const char *input)
{
    /* A shell's wildcard may name it, but it is read with the captures that it describes. */
    if (str_is(str_basename(str_of(input)), "evidence.ini"))
        return true;
    Artifacts found = {0};
    bool ok = session_read(session, &(Texts){&input, 1, 1}, &found);
    Str way = path_from_folder(paths->folder, input, &paths->arena);
    vec_each (each, &found) {
        Str rest = (*each)->embedded ? STR("") : below(str_of(input), (*each)->path);
        vec_push(&paths->reached[side],
                 (Reached){*each,
                           arena_printf(&paths->arena, "%.*s%.*s", STR_ARG(way), STR_ARG(rest)),
                           way.len});
    }
    vec_free(&found);
    return ok;
}

static bool find_root(DraftPaths *paths, Session *session, const Texts sides[SIDE_COUNT])
{
    const Options *options = session->options;
    paths->root = paths->folder =
        input_real_path(path_folder(str_of(options->output)), &paths->arena);
    if (paths->folder.len == 0)
        return fail(&session->err, where_file(options->output), "cannot write: %s",
                    strerror(errno));
    if (options->root) {
        Str root = input_real_path(str_of(options->root), &paths->arena);
        if (root.len == 0)
            return fail(&session->err, where_file(options->root), "cannot open: %s",
                        strerror(errno));
        paths->root = widen_to(paths->root, root);
    }
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        vec_each (input, &sides[side])
            if (!widen_root(paths, *input, &session->err))
                return false;
    paths->root = arena_copy(&paths->arena, paths->root);
    return true;
}

bool draft_paths_read(DraftPaths *paths, Session *session)
{
    Texts sides[SIDE_COUNT] = {
        [BEFORE] = session->options->before, [AFTER] = session->options->inputs};
    const char *folders[SIDE_COUNT];
    if (!find_root(paths, session, sides))
        return false;
    session->root = paths->root.ptr;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        folders[side] = whole_folder(&sides[side], &paths->arena);
        if (folders[side] && lies_within(folders[side], paths->root.ptr))
            sides[side] = (Texts){&folders[side], 1, 1};
        vec_each (input, &sides[side])
            if (!read_input(paths, session, side, *input))
                return false;
    }
    return true;
}

static const Grouping *group_files(DraftPaths *paths, const Reached *files, size_t count)
{
    Artifacts artifacts = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&artifacts, files[i].artifact);
    Grouping *grouping = arena_new(&paths->arena, Grouping, 1);
    grouping_build_among(grouping, &artifacts, paths->all);
    vec_push(&paths->groupings, grouping);
    vec_free(&artifacts);
    return grouping;
}

/* A link cannot spell a control character, and one to a document is no citation. */
static bool can_be_linked(Str path, Arena *arena)
{
    Buf link = {0};
    link_encode(path, &link);
    bool can = str_equal(percent_decode(buf_str(&link), arena), path);
    buf_add(&link, STR("#sum"));
    can = can && link_kind(buf_str(&link), false) == LINK_CITATION;
    vec_free(&link);
    return can;
}

static bool is_under(const Reached *file, Str path)
{
    if (path.len == 0 || str_ends(path, "/"))
        return str_has_prefix(file->path, path);
    size_t number = file->artifact->path.len - artifact_file(file->artifact).len;
    return str_equal(file->path, path) ||
           str_equal(str_head(file->path, file->path.len - number), path);
}

/* The first of `files`, or the highest folder above it within its input, that holds one group.
 * Returns how many files that covers. `done` bytes of its path are known to hold several. */
static size_t choose_path(DraftPaths *paths, const Reached *files, size_t count, size_t done,
                          CitedPath *chosen)
{
    for (size_t len = MAX(files->input_len, done);;) {
        Str path = str_head(files->path, len);
        size_t covered = 1;
        while (covered < count && files[covered].input_len == files->input_len &&
               is_under(&files[covered], path))
            covered++;
        const Grouping *grouping = group_files(paths, files, covered);
        Error several;
        const Group *group = grouping_only(grouping, "", &several);
        if (group || grouping->groups.len == 0 || len == files->path.len) {
            *chosen = (CitedPath){len > 0 ? path : STR("./"), NULL};
            if (can_be_linked(chosen->path, &paths->arena))
                chosen->group = group;
            return covered;
        }
        size_t slash = str_find_char(str_from(files->path, len), '/');
        len = slash == STR_NOWHERE ? files->path.len : len + slash + 1;
    }
}

/* The length of the first part of `path` that `earlier` does not share, with all before it. */
static size_t first_difference(Str earlier, Str path)
{
    size_t len = str_common_prefix(earlier, path);
    size_t slash = str_find_char(str_from(path, len), '/');
    return slash == STR_NOWHERE ? path.len : len + slash + 1;
}

static void choose_side(DraftPaths *paths, Session *session, Side side, CitedPaths *chosen)
{
    const Reached *files = paths->reached[side].at;
    for (size_t at = 0, count = paths->reached[side].len; at < count;) {
        if (chosen->len >= MOST_PATHS) {
            out_text(&session->messages,
                     "warning: %zu more files are not in the draft, from %s on; name fewer groups "
                     "of runs\n",
                     count - at, files[at].artifact->path.ptr);
            return;
        }
        CitedPath path;
        bool continues = at > 0 &&
                         is_under(&files[at - 1], str_head(files[at].path, files[at].input_len)) &&
                         files[at - 1].input_len == files[at].input_len;
        at += choose_path(paths, files + at, count - at,
                          continues ? first_difference(files[at - 1].path, files[at].path) : 0,
                          &path);
        for (const Group *group = path.group; group; group = group->next_subject)
            vec_push(chosen, (CitedPath){path.path, group});
        if (!path.group)
            out_text(
                &session->messages,
                "warning: %.*s is not in the draft: it holds only warm-ups, or no link can name "
                "one group of runs in it\n",
                STR_ARG(path.path));
    }
}

static int rank_of(const CitedPath *path)
{
    Str name = path->path;
    str_eat_end(&name, "/");
    return group_name_rank(path_stem(name));
}

/* A "before" folder and an "after" folder are the two sides, as they are for `diff`. */
static void find_baseline(Draft *draft)
{
    CitedPaths *both = &draft->paths[AFTER];
    size_t folders = 0;
    int ranks = 1;
    vec_each (path, both) {
        folders += !path->group->is_later_subject;
        ranks *= path->group->is_later_subject ? 1 : rank_of(path);
    }
    if (draft->paths[BEFORE].len > 0 || folders != 2 || ranks >= 0)
        return;
    size_t kept = 0;
    vec_each (path, both) {
        if (rank_of(path) < 0)
            vec_push(&draft->paths[BEFORE], *path);
        else
            both->at[kept++] = *path;
    }
    both->len = kept;
}

static void choose_files(DraftPaths *paths, Draft *draft)
{
    const Artifacts *artifacts = &draft->evidence->artifacts;
    draft->files = arena_new(&paths->arena, CitedPath, artifacts->len);
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        vec_each (file, &paths->reached[side]) {
            if (!file->artifact->load || file->artifact->embedded ||
                !can_be_linked(file->path, &paths->arena))
                continue;
            size_t place = 0;
            while (artifacts->at[place] != file->artifact)
                place++;
            const Grouping *alone = group_files(paths, file, 1);
            draft->files[place] =
                (CitedPath){file->path, alone->groups.len ? alone->groups.at : NULL};
        }
}

static bool has_several_paths(const CitedPaths *paths)
{
    return paths->len > 1 && !str_equal(paths->at[0].path, vec_last(paths)->path);
}

bool draft_paths_choose(DraftPaths *paths, Session *session, Draft *draft)
{
    paths->all = &draft->evidence->artifacts;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        choose_side(paths, session, side, &draft->paths[side]);
        if (paths->reached[side].len > 0 && draft->paths[side].len == 0)
            return fail(&session->err, where_file(paths->reached[side].at[0].artifact->path.ptr),
                        "there is no run to cite");
    }
    if (draft->paths[AFTER].len == 0)
        return fail(&session->err, NOWHERE, "draft needs a capture to cite");
    find_baseline(draft);
    choose_files(paths, draft);
    if (has_several_paths(&draft->paths[AFTER]) || has_several_paths(&draft->paths[BEFORE]))
        out_text(
            &session->messages,
            "warning: the draft cites %zu paths one by one; runs combine only within a folder, "
            "and under the same conditions\n",
            draft->paths[BEFORE].len + draft->paths[AFTER].len);
    return true;
}

void draft_paths_free(DraftPaths *paths)
{
    vec_each (grouping, &paths->groupings)
        grouping_free(*grouping);
    vec_free(&paths->groupings);
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        vec_free(&paths->reached[side]);
    arena_free(&paths->arena);
}
