#include "cli/files/nearby_captures.h"

#include "base/limits.h"
#include "cli/files/draft_paths.h"
#include "gather/listing.h"
#include "gather/saved_report.h"

/* A suggestion is not worth a long wait, so a large tree is read only in part. */
#define MOST_FILES 500
#define MOST_BYTES MIB(128)
#define DEEPEST_FOLDER 4

/* The captures below one path. */
typedef struct {
    Str path; /* relative to the write-up; a folder's ends with a slash, and its own is empty */
    Artifacts found;
} Tree;

typedef VEC(Tree) Trees;

static void read_beside(Citing *citing, Session *session, Artifacts *found)
{
    Listing listing = {0};
    list_input(&listing, citing->folder.ptr, &session->evidence, &session->err);
    size_t bytes = 0, files = 0;
    vec_each (file, &listing) {
        if (file->size > MOST_BYTES - bytes || files++ >= MOST_FILES)
            continue;
        bytes += file->size;
        Artifacts some = {0};
        if (citing_gather(citing, session, file->path.ptr, &some))
            vec_each (artifact, &some)
                if (!(*artifact)->embedded)
                    vec_push(found, *artifact);
        vec_free(&some);
    }
    vec_free(&listing);
}

static bool read_named(Citing *citing, Session *session, const char *input, Tree *tree)
{
    Arena *arena = &citing->audit.arena;
    if (!confinement_allow(&citing->confinement, input, &session->err))
        return false;
    tree->path = path_from_folder(citing->folder, input, arena);
    const char *path = arena_printf(arena, "%s%s", citing->folder.ptr, tree->path.ptr).ptr;
    size_t ignored_before = session->evidence.ignored.len;
    return citing_gather(citing, session, path, &tree->found) &&
           (tree->found.len > 0 ||
            fail_for_no_capture(&session->evidence, ignored_before, input, &session->err));
}

static void add_candidate(Candidates *candidates, Str path, Artifact *artifact)
{
    size_t place = 0;
    while (place < candidates->len && !str_equal(candidates->at[place].path, path))
        place++;
    if (place == candidates->len)
        vec_push(candidates, (Candidate){.path = path});
    vec_push(&candidates->at[place].artifacts, artifact);
}

/* The first `depth` folders of a path, with their slash; empty when it has fewer. */
static Str leading_folders(Str path, size_t depth)
{
    for (size_t i = 0; i < path.len; i++)
        if (path.ptr[i] == '/' && --depth == 0)
            return str_head(path, i + 1);
    return STR("");
}

static size_t count_folders(Str path)
{
    size_t count = 0;
    while (path.len > 0) {
        Str name = str_take(&path, '/');
        count += name.len > 0 && !str_is(name, ".");
    }
    return count;
}

/* Redaction may rename the write-up's own folder, so it is removed from a path by counting. */
static Str relative_path(const Citing *citing, const Artifact *artifact)
{
    size_t above = count_folders(citing->folder) + str_starts(citing->folder, "/");
    Str path = artifact->path;
    while (str_eat(&path, "./"))
        continue;
    return str_from(path, above > 0 ? leading_folders(path, above).len : 0);
}

/* Folders by depth, then single files. The write-up's own folder is one only when it has no others.
 */
static void list_candidates(const Citing *citing, const Tree *tree, Candidates *candidates)
{
    bool is_flat = tree->path.len == 0 && tree->found.len > 1;
    vec_each (artifact, &tree->found)
        is_flat &= leading_folders(relative_path(citing, *artifact), 1).len == 0;
    size_t first = count_folders(tree->path), last = first + DEEPEST_FOLDER;
    for (size_t depth = first; depth <= last; depth++)
        vec_each (artifact, &tree->found) {
            Str path = relative_path(citing, *artifact);
            Str name = depth == last ? path
                       : depth > 0   ? leading_folders(path, depth)
                       : is_flat     ? STR("./")
                                     : STR("");
            if (name.len > 0)
                add_candidate(candidates, name, *artifact);
        }
}

static bool read_trees(Citing *citing, Session *session, const Texts *inputs, Trees *trees)
{
    if (inputs->len == 0) {
        vec_push(trees, (Tree){0});
        read_beside(citing, session, &trees->at[0].found);
    }
    vec_each (input, inputs) {
        vec_push(trees, (Tree){0});
        if (!read_named(citing, session, *input, vec_last(trees)))
            return false;
    }
    return true;
}

bool citing_find_citations(Citing *citing, const Options *options, const Texts *inputs,
                           Suggestions *suggestions, Error *err)
{
    Session session;
    Trees trees = {0};
    Candidates candidates = {0};
    session_init(&session);
    session.messages = (Out){0};
    bool ok = session_configure(&session, options) && citing_add_blocks(citing, &session) &&
              read_trees(citing, &session, inputs, &trees) && session_seal(&session);
    if (ok && trees.at[0].found.len == 0)
        ok = fail(&session.err, where_file(citing->path),
                  "no capture lies beside it; name the files or folders that it is about");
    vec_each (tree, &trees) {
        if (ok)
            list_candidates(citing, tree, &candidates);
        vec_free(&tree->found);
    }
    if (ok)
        suggest_citations(&citing->audit, &candidates, &session.evidence, suggestions);
    else
        *err = session.err;
    vec_each (candidate, &candidates)
        vec_free(&candidate->artifacts);
    vec_free(&candidates);
    vec_free(&trees);
    session_free(&session);
    return ok;
}

void citing_suggest(Citing *citing, const Options *options)
{
    bool wanted = false;
    vec_each (problem, &citing->audit.problems)
        wanted |= problem->code == CODE_UNCITED && problem->waived.len == 0;
    Suggestions suggestions = {0};
    Error unsaid;
    if (wanted)
        citing_find_citations(citing, options, &(Texts){0}, &suggestions, &unsaid);
    vec_free(&suggestions);
}
