/* The bytes of a file, a pipe or a piece of memory, decompressed if need be. The stored bytes
 * can be hashed on the way. Readers use decode/input.h, which buffers a Source. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "decode/hasher.h"

typedef struct Source Source;

typedef struct {
    bool hash;
    atomic_uint_fast64_t *progress; /* if set, counts stored bytes as they are read */
    bool has_spare_thread;          /* which hashing may take */
} SourceOptions;

/* "-" is standard input, and a path may lead into an archive. `path` must outlive the Source. NULL
 * on failure. */
Source *source_open(const char *path, SourceOptions options, Error *err);

/* `path` names the bytes in errors; both must outlive the Source. */
Source *source_of_memory(const char *path, Str bytes, SourceOptions options);

/* Reads up to `room` bytes and sets `*got`, which is 0 only at the end. */
bool source_read(Source *source, char *into, size_t room, size_t *got, Error *err);

/* Where in the file the next bytes lie; negative unless they can be read by position, as stored. */
int64_t source_position(const Source *source);

/* Reads from `position` without taking anything, and gives the count; 0 on failure. Any thread may
 * call it at any time. */
size_t source_read_at(const Source *source, int64_t position, char *into, size_t room);

/* Takes `bytes`, read from `position`, as source_read would have. False unless they are next. */
bool source_accept(Source *source, int64_t position, Str bytes);

/* Whether the bytes are a zip or a tar archive. Takes the first of them. */
bool source_is_archive(Source *source);

/* True once a compressed stream has ended before its end mark. */
bool source_is_cut(const Source *source);

/* Reads whatever is left, if hashing, and gives the stored size and hash. Without hashing, the
 * hash is empty. */
bool source_finish(Source *source, uint64_t *size, char sha256[SHA256_TEXT], Error *err);

void source_close(Source *source);
