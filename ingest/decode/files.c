#include "decode/files.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/path.h"
#include "base/spell.h"
#include "decode/source.h"

/* A compressed archive can only be read from its start, so all who read from one share a copy. */
static struct {
    pthread_mutex_t lock;
    Names files; /* the device and inode of each of `archives` */
    VEC(Archive *) archives;
    VEC(Archive *) owned; /* those, and the archives within them */
    Unpacked unpacked;
} opened = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Where a path leads within an archive. */
typedef struct {
    const Archive *archive;    /* NULL when it leads to nothing in one */
    const ArchiveEntry *entry; /* NULL when the archive has failed */
    size_t on_disk;            /* how much of the path names the file on disk */
} Place;

/* The length of the first part of `path` that is on disk and no folder; 0 when there is none. */
static size_t find_on_disk(const char *path, struct stat *status)
{
    Buf part = {0};
    size_t len = 0;
    for (const char *slash = path; *slash && len == 0 && (slash = strchr(slash + 1, '/'));) {
        part.len = 0;
        buf_add(&part, (Str){path, (size_t)(slash - path)});
        if (stat(buf_c_str(&part), status) != 0)
            break;
        len = S_ISDIR(status->st_mode) ? 0 : part.len;
    }
    vec_free(&part);
    return len;
}

/* NULL for a file that is no archive. */
static Archive *unpack(const char *path, Str bytes)
{
    Error unused;
    Source *source = bytes.ptr ? source_of_memory(path, bytes, (SourceOptions){0})
                               : source_open(path, (SourceOptions){0}, &unused);
    bool is_archive = source && source_is_archive(source);
    source_close(source);
    if (!is_archive)
        return NULL;
    vec_push(&opened.owned, archive_unpack(path, bytes, &opened.unpacked));
    return *vec_last(&opened.owned);
}

static Archive *archive_on_disk(const char *path, const struct stat *status, Arena *scratch)
{
    Str key = arena_printf(scratch, "%llu %llu", (unsigned long long)status->st_dev,
                           (unsigned long long)status->st_ino);
    uint32_t id = names_intern(&opened.files, key);
    if (id == opened.archives.len)
        vec_push(&opened.archives, unpack(path, (Str){0}));
    return opened.archives.at[id];
}

/* Follows the part of `path` from `at`, through any archives within `archive`. */
static void descend(Place *place, Archive *archive, Str path, size_t at, Arena *scratch)
{
    Buf within = {0};
    ArchiveEntry *entry = archive && !archive->failed ? archive->entries.at : NULL;
    while (entry && at < path.len) {
        Str part = str_take(&(Str){path.ptr + at + 1, path.len - at - 1}, '/');
        if (entry->kind == FILE_REGULAR) {
            if (!entry->inner)
                entry->inner =
                    unpack(arena_copy(scratch, str_head(path, at)).ptr, buf_str(&entry->bytes));
            archive = entry->inner;
            entry = archive && !archive->failed ? archive->entries.at : NULL;
            within.len = 0;
            continue;
        }
        at += part.len + 1;
        if (part.len == 0 || str_is(part, "."))
            continue;
        buf_printf(&within, "%s%.*s", within.len > 0 ? "/" : "", STR_ARG(part));
        uint32_t id = names_find(&archive->paths, buf_str(&within));
        entry = id == NO_ID ? NULL : &archive->entries.at[id];
    }
    vec_free(&within);
    place->entry = entry;
    place->archive = archive && (entry || archive->failed) ? archive : NULL;
}

/* Call this when the system has just refused `path`; it keeps errno true. */
static Place find_in_archive(const char *path)
{
    struct stat status;
    if (errno != ENOTDIR)
        return (Place){0};
    Place place = {.on_disk = find_on_disk(path, &status)};
    Archive *archive = NULL;
    if (place.on_disk > 0 && S_ISREG(status.st_mode)) {
        Arena scratch = {0};
        pthread_mutex_lock(&opened.lock);
        archive = archive_on_disk(arena_copy(&scratch, (Str){path, place.on_disk}).ptr, &status,
                                  &scratch);
        descend(&place, archive, str_of(path), place.on_disk, &scratch);
        pthread_mutex_unlock(&opened.lock);
        arena_free(&scratch);
    }
    errno = archive ? ENOENT : ENOTDIR;
    return place;
}

static FileStatus status_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        FileKind other = S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_OTHER;
        return (FileStatus){.kind = S_ISREG(status.st_mode) ? FILE_REGULAR : other,
                            .size = (uint64_t)status.st_size};
    }
    Place place = find_in_archive(path);
    if (!place.entry)
        return (FileStatus){.kind = place.archive ? FILE_FOLDER : FILE_MISSING};
    if (place.entry->kind != FILE_REGULAR)
        return (FileStatus){.kind = place.entry->kind};
    return (FileStatus){FILE_REGULAR, place.entry->bytes.len, buf_str(&place.entry->bytes), 0};
}

FileStatus file_status(const char *path)
{
    FileStatus status = status_of(path);
    Str file = str_of(path);
    size_t result = status.kind == FILE_MISSING ? path_take_result(&file) : 0;
    if (result == 0)
        return status;
    Arena scratch = {0};
    FileStatus whole = status_of(arena_copy(&scratch, file).ptr);
    arena_free(&scratch);
    whole.result = result;
    errno = ENOENT;
    return whole.kind == FILE_REGULAR ? whole : status;
}

static void add_entry(Names *names, Str name)
{
    if (!str_starts(name, "."))
        names_append(names, name);
}

bool folder_entries(const char *path, Names *names, Error *err)
{
    DIR *folder = opendir(path);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            add_entry(names, str_of(entry->d_name));
        closedir(folder);
        return true;
    }
    Place place = find_in_archive(path);
    if (!place.archive)
        return fail(err, where_file(path), "cannot open: %s", strerror(errno));
    if (!place.entry) {
        *err = place.archive->error;
        return false;
    }
    for (uint32_t id = place.entry->first; id != NO_ID; id = place.archive->entries.at[id].next)
        add_entry(names, str_basename(names_text(&place.archive->paths, id)));
    return true;
}

static char *real_path_of(const char *path)
{
    char *real = realpath(path, NULL);
    Place place = real ? (Place){0} : find_in_archive(path);
    if (!place.archive)
        return real;
    Arena scratch = {0};
    Buf whole = {0};
    real = realpath(arena_copy(&scratch, (Str){path, place.on_disk}).ptr, NULL);
    if (real) {
        buf_printf(&whole, "%s%s", real,
                   path_resolve(STR(""), str_of(path + place.on_disk), &scratch).ptr);
        buf_c_str(&whole);
    }
    free(real);
    arena_free(&scratch);
    return whole.at;
}

char *file_real_path(const char *path)
{
    char *real = real_path_of(path);
    if (real || file_status(path).result == 0)
        return real;
    Arena scratch = {0};
    Str file = str_of(path);
    path_take_result(&file);
    real = real_path_of(arena_copy(&scratch, file).ptr);
    arena_free(&scratch);
    return real;
}

static bool status_on_disk(const char *path, struct stat *status)
{
    return stat(path, status) == 0 || (errno == ENOTDIR && find_on_disk(path, status) > 0);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return status_on_disk(a, &first) && status_on_disk(b, &second) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool read_file_bytes(const char *path, size_t limit, Buf *bytes, Error *err)
{
    FILE *file = fopen(path, "rb");
    Str member = file ? STR("") : file_status(path).bytes;
    if (!member.ptr)
        return fail(err, where_file(path), "cannot open: %s", strerror(errno));
    buf_add(bytes, member);
    for (size_t got = 1; file && got > 0 && bytes->len <= limit; bytes->len += got) {
        vec_reserve(bytes, KIB(64));
        got = fread(bytes->at + bytes->len, 1, KIB(64), file);
    }
    int error = file && ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return fail(err, where_file(path), "cannot read: %s", strerror(error));
    return bytes->len <= limit ||
           fail(err, where_file(path), "passes the limit of %s", spell_bytes((double)limit).text);
}

void files_forget(void)
{
    pthread_mutex_lock(&opened.lock);
    vec_each (archive, &opened.owned)
        archive_discard(*archive);
    vec_free(&opened.owned);
    vec_free(&opened.archives);
    names_free(&opened.files);
    opened.unpacked = (Unpacked){0};
    pthread_mutex_unlock(&opened.lock);
}
