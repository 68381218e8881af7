#include "gather/listing.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/buf.h"
#include "base/limits.h"
#include "base/path.h"
#include "decode/source.h"

/* A folder that is being listed, and those that lead to it. */
typedef struct Folder {
    const struct Folder *parent;
    Str path;
    int depth;
    bool is_packed; /* an archive, or a folder in one */
} Folder;

typedef struct {
    Listing *listing;
    Evidence *evidence;
    Error *err;
} Lister;

typedef VEC(Str) Paths;

static Str tidy_path(Arena *arena, Str path)
{
    Buf tidy = {0};
    if (str_starts(path, "/"))
        buf_add_char(&tidy, '/');
    while (path.len > 0) {
        Str part = str_take(&path, '/');
        if (part.len == 0 || str_is(part, "."))
            continue;
        if (tidy.len > 0 && *vec_last(&tidy) != '/')
            buf_add_char(&tidy, '/');
        buf_add(&tidy, part);
    }
    Str kept = tidy.len == 0 ? STR(".") : str_is(buf_str(&tidy), "-") ? STR("./-") : buf_str(&tidy);
    kept = arena_copy(arena, kept);
    vec_free(&tidy);
    return kept;
}

static Str path_within(Arena *arena, Str folder, const char *name)
{
    return tidy_path(arena, arena_printf(arena, "%s/%s", folder.ptr, name));
}

/* A jar or a spreadsheet is a zip too, so in a folder the name must say that it is an archive. */
static bool is_named_as_archive(Str path)
{
    path_eat_compression(&path);
    return str_ends(path, ".zip") || str_ends(path, ".tar") || str_ends(path, ".tgz");
}

/* Archives come last, so that a file is preferred to its copy in one. */
static int compare_paths(const void *first, const void *second)
{
    Str a = *(const Str *)first, b = *(const Str *)second;
    if (is_named_as_archive(a) != is_named_as_archive(b))
        return is_named_as_archive(a) ? 1 : -1;
    return compare_naturally(a, b);
}

static bool read_folder(const Lister *lister, Str folder, Paths *paths, Error *err)
{
    Arena *arena = &lister->evidence->arena;
    Names names = {0};
    bool ok = folder_entries(arena_printf(arena, "%s/", folder.ptr).ptr, &names, err);
    vec_each (name, &names.texts)
        if (!str_is(*name, "evidence.ini"))
            vec_push(paths, path_within(arena, folder, name->ptr));
    names_free(&names);
    vec_sort(paths, compare_paths);
    return ok;
}

static bool ignore(const Lister *lister, Str path, const char *reason)
{
    evidence_ignore(lister->evidence, (Ignored){path, str_of(reason), LANE_NONE});
    return true;
}

static bool add_file(const Lister *lister, Str path, FileStatus status, bool is_named)
{
    if (status.result > 0) {
        path_take_result(&path);
        path = arena_copy(&lister->evidence->arena, path);
    }
    vec_push(lister->listing,
             (Listed){path, is_named, status.kind == FILE_REGULAR, status.size, status.result});
    return true;
}

static bool is_archive(const char *path)
{
    Error unused;
    Source *source = file_status(path).kind == FILE_REGULAR
                         ? source_open(path, (SourceOptions){0}, &unused)
                         : NULL;
    bool found = source && source_is_archive(source);
    source_close(source);
    return found;
}

bool input_is_folder(const char *path)
{
    return file_status(path).kind == FILE_FOLDER || is_archive(path);
}

Str input_real_path(Str path, Arena *arena)
{
    char *real = file_real_path(path.len > 0 ? arena_copy(arena, path).ptr : ".");
    Str kept = real ? arena_printf(arena, "%s%s", real, input_is_folder(real) && real[1] ? "/" : "")
                    : STR("");
    free(real);
    return kept;
}

bool is_markdown_name(Str path)
{
    static const char *const extensions[] = {"md", "markdown", "mdown", "mkd"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (str_is_caseless(path_extension(path), extensions[i]))
            return true;
    return false;
}

/* A write-up may quote a tool's output, or hold a table like one, and is still no capture. */
static bool is_writeup(Str path)
{
    str_eat_end(&path, ".bak");
    return is_markdown_name(path);
}

/* 0x leaves its raw log and several pictures of the same samples beside flamegraph.html. */
static bool add_0x_folder(const Lister *lister, Str folder)
{
    if (!str_ends(folder, ".0x"))
        return false;
    Str page = path_within(&lister->evidence->arena, folder, "flamegraph.html");
    FileStatus status = file_status(page.ptr);
    return status.kind == FILE_REGULAR && add_file(lister, page, status, false);
}

static bool add_folder(const Lister *lister, const Folder *folder) // NOLINT(misc-no-recursion)
{
    for (const Folder *above = folder->parent; above && !folder->is_packed; above = above->parent)
        if (is_same_file(above->path.ptr, folder->path.ptr))
            return ignore(lister, folder->path, "a link to a folder above it");
    if (folder->depth > LIMIT_FOLDER_DEPTH)
        return fail(lister->err, where_file(folder->path.ptr),
                    "folders are nested deeper than the limit of %d", LIMIT_FOLDER_DEPTH);
    if (add_0x_folder(lister, folder->path))
        return true;
    Paths paths = {0};
    bool ok = read_folder(lister, folder->path, &paths, lister->err);
    /* An archive that merely lies in a folder may have nothing to do with the captures. */
    if (!ok && folder->is_packed && folder->parent)
        ok = ignore(lister, folder->path, lister->err->cause);
    else if (ok && paths.len == 0 && folder->parent)
        ignore(lister, folder->path, "the folder is empty");
    for (size_t i = 0; ok && i < paths.len; i++) {
        Str path = paths.at[i];
        FileStatus status = file_status(path.ptr);
        bool opens = is_named_as_archive(path) && is_archive(path.ptr);
        if (status.kind == FILE_MISSING)
            ignore(lister, path, "a link that leads nowhere");
        else if (status.kind == FILE_REGULAR && is_writeup(path))
            ignore(lister, path, "a write-up; name it directly to use it");
        else if (status.kind == FILE_REGULAR && !opens)
            add_file(lister, path, status, false);
        else if (status.kind == FILE_OTHER)
            ignore(lister, path,
                   folder->is_packed ? "a link or a device in an archive"
                                     : "not a regular file; name it directly to read it");
        else if (str_is(str_basename(path), "node_modules"))
            ignore(lister, path, "a folder of packages");
        else
            ok = add_folder(lister,
                            &(Folder){folder, path, folder->depth + 1, folder->is_packed || opens});
    }
    vec_free(&paths);
    return ok;
}

bool list_input(Listing *listing, const char *input, Evidence *evidence, Error *err)
{
    Lister lister = {listing, evidence, err};
    if (strcmp(input, "-") == 0)
        return add_file(&lister, STR("-"), (FileStatus){.kind = FILE_OTHER}, true);
    FileStatus status = file_status(input);
    if (status.kind == FILE_MISSING)
        return fail(err, where_file(input), "cannot open: %s", strerror(errno));
    /* A shell's wildcard names it, but it is read with the captures that it describes. */
    if (str_is(str_basename(str_of(input)), "evidence.ini"))
        return true;
    Folder top = {.path = tidy_path(&evidence->arena, str_of(input))};
    if (!input_is_folder(input))
        return add_file(&lister, top.path, status, true);
    struct stat on_disk;
    top.is_packed = stat(input, &on_disk) != 0 || !S_ISDIR(on_disk.st_mode);
    return add_folder(&lister, &top);
}
