#include "decode/source.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/limits.h"
#include "base/mem.h"
#include "base/number.h"

#define STORED_BLOCK KIB(64)

typedef enum { PACKING_UNKNOWN, PACKING_NONE, PACKING_GZIP } Packing;

struct Source {
    const char *path;
    int fd; /* -1 for memory */
    Str memory;
    SourceOptions options;
    struct sha256_ctx sha;
    uint64_t size;
    bool ended, cut;
    Packing packing;
    bool between_members;
    z_stream gzip;
    Str waiting; /* the part of `stored` that is read but not yet used */
    char stored[STORED_BLOCK];
};

static Source *source_new(const char *path, int fd, SourceOptions options)
{
    Source *source = mem_new(Source, 1);
    source->path = path;
    source->fd = fd;
    source->options = options;
    sha256_init(&source->sha);
    return source;
}

Source *source_open(const char *path, SourceOptions options, Error *err)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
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
    source->size += *got;
    if (source->options.hash)
        sha256_update(&source->sha, *got, (const uint8_t *)into);
    if (source->options.progress)
        atomic_fetch_add(source->options.progress, *got);
    return true;
}

/* Makes at least the two bytes of a gzip mark wait, unless the source ends first. */
static bool top_up(Source *source, Error *err)
{
    if (source->waiting.len >= 2)
        return true;
    if (source->waiting.len == 1)
        source->stored[0] = source->waiting.ptr[0];
    source->waiting.ptr = source->stored;
    while (source->waiting.len < 2 && !source->ended) {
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
                "damaged gzip data: %s", cause);
}

/* Files joined with cat hold several members, and tape tools pad the last with zeros. */
static bool read_gzip(Source *source, char *into, size_t room, size_t *got, Error *err)
{
    z_stream *gzip = &source->gzip;
    uInt offered = (uInt)MIN(room, MIB(1024));
    gzip->next_out = (Bytef *)into;
    gzip->avail_out = offered;
    while (gzip->avail_out == offered) {
        if (!top_up(source, err))
            return false;
        if (source->between_members) {
            if (source->waiting.len == 0)
                break;
            if (str_take_while(&source->waiting, is_nul).len > 0)
                continue;
            if (!at_gzip_mark(source))
                return damaged(source, "other bytes follow the compressed data", err);
            inflateReset(gzip);
        }
        gzip->next_in = (const Bytef *)source->waiting.ptr;
        gzip->avail_in = (uInt)source->waiting.len;
        int status = inflate(gzip, Z_NO_FLUSH);
        source->waiting = str_from(source->waiting, source->waiting.len - gzip->avail_in);
        source->between_members = status == Z_STREAM_END;
        if (status == Z_BUF_ERROR) {
            source->cut = true;
            break;
        }
        if (status == Z_MEM_ERROR)
            mem_exhausted();
        if (status != Z_OK && status != Z_STREAM_END)
            return damaged(source, gzip->msg ? gzip->msg : "cannot be inflated", err);
    }
    *got = offered - gzip->avail_out;
    return true;
}

bool source_read(Source *source, char *into, size_t room, size_t *got, Error *err)
{
    *got = 0;
    if (source->packing == PACKING_UNKNOWN) {
        if (!top_up(source, err))
            return false;
        source->packing = at_gzip_mark(source) ? PACKING_GZIP : PACKING_NONE;
        if (source->packing == PACKING_GZIP && inflateInit2(&source->gzip, 16 + MAX_WBITS) != Z_OK)
            mem_exhausted();
    }
    if (source->packing == PACKING_GZIP)
        return read_gzip(source, into, room, got, err);
    if (source->waiting.len == 0)
        return read_stored(source, into, room, got, err);
    *got = MIN(room, source->waiting.len);
    memcpy(into, source->waiting.ptr, *got);
    source->waiting = str_from(source->waiting, *got);
    return true;
}

bool source_is_cut(const Source *source)
{
    return source->cut;
}

static void spell_digest(struct sha256_ctx *sha, char text[SHA256_TEXT])
{
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(sha, sizeof digest, digest);
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(text + 2 * i, 3, "%02x", digest[i]);
}

bool source_finish(Source *source, uint64_t *size, char sha256[SHA256_TEXT], Error *err)
{
    sha256[0] = '\0';
    for (size_t got; source->options.hash && !source->ended;)
        if (!read_stored(source, source->stored, STORED_BLOCK, &got, err))
            return false;
    if (source->options.hash)
        spell_digest(&source->sha, sha256);
    *size = source->size;
    return true;
}

void source_close(Source *source)
{
    if (!source)
        return;
    if (source->packing == PACKING_GZIP)
        inflateEnd(&source->gzip);
    if (source->fd >= 0)
        close(source->fd);
    free(source);
}

void sha256_of(Str bytes, char sha256[SHA256_TEXT])
{
    struct sha256_ctx sha;
    sha256_init(&sha);
    sha256_update(&sha, bytes.len, (const uint8_t *)(bytes.len ? bytes.ptr : ""));
    spell_digest(&sha, sha256);
}
