#include "decode/source.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/mem.h"
#include "base/number.h"
#include "decode/decompressor.h"
#include "decode/files.h"
#include "decode/gunzip.h"

#define STORED_BLOCK KIB(64)

typedef enum { PACKING_UNKNOWN, PACKING_NONE, PACKING_GZIP, PACKING_OTHER } Packing;

struct Source {
    const char *path;
    int fd; /* -1 for memory */
    Str memory;
    SourceOptions options;
    Hasher *hasher; /* NULL unless hashing */
    uint64_t size;
    bool ended, cut;
    Packing packing;
    Gunzip *gzip;
    struct archive *other; /* reads the other kinds of compression */
    const char *compression;
    Error *read_error; /* where a failure to read the stored bytes goes while `other` runs */
    bool unreadable;
    Str waiting; /* the part of `stored` that is read but not yet used */
    char stored[STORED_BLOCK];
};

static Source *source_new(const char *path, int fd, SourceOptions options)
{
    Source *source = mem_new(Source, 1);
    source->path = path;
    source->fd = fd;
    source->options = options;
    source->hasher = options.hash ? hasher_new(options.has_spare_thread) : NULL;
    return source;
}

Source *source_open(const char *path, SourceOptions options, Error *err)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    Str member = fd < 0 && errno == ENOTDIR ? file_status(path).bytes : (Str){0};
    if (member.ptr)
        return source_of_memory(path, member, options);
    if (fd < 0) {
        error_set(err, where_file(path), "cannot open: %s", strerror(errno));
        return NULL;
    }
    return source_new(path, fd, options);
}

Source *source_of_memory(const char *path, Str bytes, SourceOptions options)
{
    Source *source = source_new(path, -1, options);
    source->memory = bytes;
    return source;
}

static void count_stored(Source *source, Str bytes)
{
    source->size += bytes.len;
    if (source->hasher)
        hasher_add(source->hasher, bytes);
    if (source->options.progress)
        atomic_fetch_add(source->options.progress, bytes.len);
}

static bool read_stored(Source *source, char *into, size_t room, size_t *got, Error *err)
{
    *got = 0;
    if (source->ended)
        return true;
    if (source->fd < 0) {
        *got = MIN(room, source->memory.len);
        if (*got > 0)
            memcpy(into, source->memory.ptr, *got);
        source->memory = str_from(source->memory, *got);
    } else {
        ssize_t count;
        do
            count = read(source->fd, into, room);
        while (count < 0 && errno == EINTR);
        if (count < 0)
            return fail(err, where_file(source->path), "cannot read: %s", strerror(errno));
        *got = (size_t)count;
    }
    source->ended = *got == 0;
    count_stored(source, (Str){into, *got});
    return true;
}

/* Makes at least `wanted` bytes wait, unless the source ends first. */
static bool top_up(Source *source, size_t wanted, Error *err)
{
    if (source->waiting.len >= wanted)
        return true;
    if (source->waiting.len > 0)
        memmove(source->stored, source->waiting.ptr, source->waiting.len);
    source->waiting.ptr = source->stored;
    while (source->waiting.len < wanted && !source->ended) {
        size_t have = source->waiting.len, got;
        if (!read_stored(source, source->stored + have, STORED_BLOCK - have, &got, err))
            return false;
        source->waiting.len += got;
    }
    return true;
}

static bool at_gzip_mark(const Source *source)
{
    return str_starts(source->waiting, "\x1f\x8b");
}

static bool is_nul(char c)
{
    return c == '\0';
}

static bool damaged(const Source *source, const char *cause, Error *err)
{
    return fail(err, where_byte(source->path, source->size - source->waiting.len),
                "damaged %s data: %s", source->compression, cause);
}

/* Files joined with cat hold several members, and tape tools pad the last with zeros. */
static bool read_gzip(Source *source, char *into, size_t room, size_t *got, Error *err)
{
    while (*got == 0 && !source->cut) {
        if (!top_up(source, 2, err))
            return false;
        if (gunzip_has_ended(source->gzip)) {
            if (source->waiting.len == 0)
                break;
            if (str_take_while(&source->waiting, is_nul).len > 0)
                continue;
            if (!at_gzip_mark(source))
                return damaged(source, "other bytes follow the compressed data", err);
            gunzip_restart(source->gzip);
        }
        bool is_starved = source->waiting.len == 0;
        const char *damage = gunzip_read(source->gzip, &source->waiting, into, room, got);
        if (damage)
            return damaged(source, damage, err);
        source->cut = is_starved && *got == 0 && !gunzip_has_ended(source->gzip);
    }
    return true;
}

static la_ssize_t give_stored(struct archive *reader, void *context, const void **bytes)
{
    (void)reader;
    Source *source = context;
    source->unreadable = !top_up(source, 1, source->read_error);
    Str given = source->waiting;
    source->waiting.len = 0;
    *bytes = given.ptr;
    return source->unreadable ? -1 : (la_ssize_t)given.len;
}

/* A decoder that fails after it has asked for more than there is has met a file that is cut off. */
static bool other_failed(Source *source, Error *err)
{
    source->cut = source->ended;
    return !source->unreadable &&
           (source->cut || damaged(source, library_error(source->other), err));
}

static bool open_other(Source *source, Error *err)
{
    struct archive_entry *header;
    source->other = decompressor_new(source->path, err);
    if (!source->other)
        return false;
    archive_read_support_format_raw(source->other);
    archive_read_support_format_empty(source->other);
    return (archive_read_open(source->other, source, NULL, give_stored, NULL) == ARCHIVE_OK &&
            archive_read_next_header(source->other, &header) == ARCHIVE_OK) ||
           other_failed(source, err);
}

static bool read_other(Source *source, char *into, size_t room, size_t *got, Error *err)
{
    source->read_error = err;
    if (!source->other && !open_other(source, err))
        return false;
    /* Asking for more than one block would lose what came before a failure. */
    la_ssize_t count =
        source->cut ? 0 : archive_read_data(source->other, into, MIN(room, STORED_BLOCK));
    *got = count > 0 ? (size_t)count : 0;
    return count >= 0 || other_failed(source, err);
}

static bool find_packing(Source *source, Error *err)
{
    if (!top_up(source, COMPRESSION_MARK, err))
        return false;
    source->compression = compression_of(source->waiting);
    source->packing = source->compression ? PACKING_OTHER : PACKING_NONE;
    if (at_gzip_mark(source)) {
        source->compression = "gzip";
        source->packing = PACKING_GZIP;
        source->gzip = gunzip_new();
    }
    return true;
}

bool source_read(Source *source, char *into, size_t room, size_t *got, Error *err)
{
    *got = 0;
    if (source->packing == PACKING_UNKNOWN && !find_packing(source, err))
        return false;
    if (source->packing == PACKING_OTHER)
        return read_other(source, into, room, got, err);
    if (source->packing == PACKING_GZIP)
        return read_gzip(source, into, room, got, err);
    if (source->waiting.len == 0)
        return read_stored(source, into, room, got, err);
    *got = MIN(room, source->waiting.len);
    memcpy(into, source->waiting.ptr, *got);
    source->waiting = str_from(source->waiting, *got);
    return true;
}

int64_t source_position(const Source *source)
{
    bool is_plain = source->fd >= 0 && source->packing == PACKING_NONE && source->waiting.len == 0;
    return is_plain && !source->ended ? lseek(source->fd, 0, SEEK_CUR) : -1;
}

size_t source_read_at(const Source *source, int64_t position, char *into, size_t room)
{
    ssize_t count = pread(source->fd, into, room, position);
    return count > 0 ? (size_t)count : 0;
}

bool source_accept(Source *source, int64_t position, Str bytes)
{
    if (source_position(source) != position || lseek(source->fd, (off_t)bytes.len, SEEK_CUR) < 0)
        return false;
    count_stored(source, bytes);
    return true;
}

bool source_is_archive(Source *source)
{
    char head[512];
    size_t len = 0, got = 1;
    for (Error unused; got > 0 && len < sizeof head; len += got)
        if (!source_read(source, head + len, sizeof head - len, &got, &unused))
            return false;
    return archive_sniff((Str){head, len});
}

bool source_is_cut(const Source *source)
{
    return source->cut;
}

bool source_finish(Source *source, uint64_t *size, char sha256[SHA256_TEXT], Error *err)
{
    sha256[0] = '\0';
    for (size_t got; source->hasher && !source->ended;)
        if (!read_stored(source, source->stored, STORED_BLOCK, &got, err))
            return false;
    if (source->hasher)
        hasher_finish(source->hasher, sha256);
    *size = source->size;
    return true;
}

void source_close(Source *source)
{
    if (!source)
        return;
    hasher_free(source->hasher);
    free(source->gzip);
    archive_read_free(source->other);
    if (source->fd >= 0)
        close(source->fd);
    free(source);
}
