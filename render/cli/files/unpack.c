#include "cli/files/unpack.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/path.h"
#include "cli/files/read_writeup.h"
#include "cli/outfile.h"

typedef struct {
    Str folder; /* with its slash */
    bool was_empty;
    bool writes; /* otherwise it only looks for what would stop it */
    Texts made;  /* files and folders, in order */
    Arena arena;
    Error *err;
} Writer;

static bool clashes(Str path, Error *err)
{
    return fail(err, NOWHERE, "the report holds two different things called \"%.*s\"",
                STR_BRIEF(path));
}

bool unpacking_add(Unpacking *unpacking, Str path, Str bytes, Error *err)
{
    if (!path_stays_inside(path) || path.len >= PATH_MAX)
        return fail(err, NOWHERE, "the report names a file \"%.*s\", which %s", STR_BRIEF(path),
                    path.len >= PATH_MAX ? "is too long a path" : "leads outside its folder");
    uint32_t known = names_find(&unpacking->paths, path);
    if (known != NO_ID)
        return str_equal(unpacking->contents.at[known], bytes) || clashes(path, err);
    if (names_find(&unpacking->folders, path) != NO_ID)
        return clashes(path, err);
    for (size_t len = 0; len < path.len; len++) {
        if (path.ptr[len] != '/')
            continue;
        if (names_find(&unpacking->paths, str_head(path, len)) != NO_ID)
            return clashes(str_head(path, len), err);
        names_intern(&unpacking->folders, str_head(path, len));
    }
    names_intern(&unpacking->paths, path);
    vec_push(&unpacking->contents, bytes);
    return true;
}

static bool is_empty(const char *folder)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return errno == ENOENT;
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(dir));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    closedir(dir);
    return empty;
}

static bool refuse(const Writer *writer, const char *path, const char *why)
{
    return fail(writer->err, where_file(path),
                "%s; nothing was extracted, so name a new folder with -o", why);
}

static bool cannot_write(const Writer *writer, const char *path)
{
    return fail(writer->err, where_file(path), "cannot write: %s", strerror(errno));
}

static bool make_folder(Writer *writer, const char *path)
{
    if (mkdir(path, 0777) != 0)
        return cannot_write(writer, path);
    vec_push(&writer->made, path);
    return true;
}

/* The user named these, so they may be links. */
static bool make_top(Writer *writer)
{
    struct stat status;
    for (size_t len = 1; len < writer->folder.len; len++) {
        if (writer->folder.ptr[len] != '/')
            continue;
        const char *path = arena_copy(&writer->arena, str_head(writer->folder, len)).ptr;
        bool exists = stat(path, &status) == 0;
        if (exists && !S_ISDIR(status.st_mode))
            return refuse(writer, path, "is not a folder");
        if (!exists && !make_folder(writer, path))
            return false;
    }
    return true;
}

static bool make_file(Writer *writer, const char *path, Str bytes)
{
    if (!outfile_write(path, bytes, writer->err))
        return false;
    vec_push(&writer->made, path);
    return true;
}

static bool has_content(const char *path, const struct stat *status, Str bytes)
{
    Buf stored = {0};
    Error err;
    bool same = S_ISREG(status->st_mode) && (uint64_t)status->st_size == bytes.len &&
                read_file_bytes(path, bytes.len, &stored, &err) &&
                str_equal(buf_str(&stored), bytes);
    vec_free(&stored);
    return same;
}

/* Sees to a file, or to a folder when `bytes` is NULL. */
static bool place(Writer *writer, Str name, const Str *bytes)
{
    const char *path = arena_printf(&writer->arena, "%s%s", writer->folder.ptr, name.ptr).ptr;
    struct stat status;
    if (lstat(path, &status) != 0) {
        if (errno != ENOENT)
            return cannot_write(writer, path);
        if (!writer->was_empty && (str_starts(name, ".") || str_has(name, "/.")))
            return refuse(writer, path, "is hidden, and the folder is not empty");
        return !writer->writes ||
               (bytes ? make_file(writer, path, *bytes) : make_folder(writer, path));
    }
    if (S_ISLNK(status.st_mode))
        return refuse(writer, path, "is a symbolic link, which extract never follows");
    if (bytes ? !has_content(path, &status, *bytes) : !S_ISDIR(status.st_mode))
        return refuse(writer, path, "already exists, and differs from what the report holds");
    return true;
}

/* Each folder is listed after those above it, so no path is used before its way is checked. */
static bool place_all(Writer *writer, const Unpacking *unpacking)
{
    vec_each (folder, &unpacking->folders.texts)
        if (!place(writer, *folder, NULL))
            return false;
    for (uint32_t i = 0; i < unpacking->contents.len; i++)
        if (!place(writer, names_text(&unpacking->paths, i), &unpacking->contents.at[i]))
            return false;
    return true;
}

bool unpacking_write(const Unpacking *unpacking, const char *folder, Error *err)
{
    Writer writer = {.was_empty = is_empty(folder), .err = err};
    writer.folder =
        arena_printf(&writer.arena, "%s%s", folder, str_ends(str_of(folder), "/") ? "" : "/");
    bool ok = make_top(&writer) && place_all(&writer, unpacking);
    writer.writes = true;
    ok = ok && place_all(&writer, unpacking);
    while (!ok && writer.made.len > 0)
        (void)remove(writer.made.at[--writer.made.len]);
    vec_free(&writer.made);
    arena_free(&writer.arena);
    return ok;
}

void unpacking_free(Unpacking *unpacking)
{
    names_free(&unpacking->paths);
    names_free(&unpacking->folders);
    vec_free(&unpacking->contents);
}
