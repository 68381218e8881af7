/* A pprof profile while it is being read; for this folder alone. Its tables may come in any
 * order, so the file is held whole and each table is read in a pass of its own. */
#pragma once

#include "base/id_table.h"
#include "decode/protobuf.h"
#include "formats/profile/pprof/schema.h"
#include "formats/reader.h"

/* One value of each sample. */
typedef struct {
    uint32_t metric; /* NO_ID when it only holds another's counts */
    uint32_t counts; /* the column that holds its counts, or NO_ID */
    int64_t scale;   /* to the metric's unit */
} PprofColumn;

/* An address and the calls inlined at it. */
typedef struct {
    uint32_t first, count; /* in `frames`, leaf first */
    uint32_t dropped;      /* how many of them, from the leaf, drop_frames removes */
} PprofLocation;

typedef struct {
    Reading *reading;
    Str bytes;
    Str from[PPROF_FIELDS]; /* for each field, the stretch of the file from its first to its last */
    uint64_t numbers[PPROF_FIELDS];
    VEC(Str) strings;
    bool failed;
    bool is_ours;       /* written by `convert` */
    bool is_from_trace; /* written by `go tool trace`, so it covers that trace alone */

    VEC(PprofColumn) columns;
    VEC(PprofLocation) locations;
    IdTable location_rows;
    Ids frames;
    bool drops_frames;
} Pprof;

/* Where `place`, a part of the file, starts. */
static inline uint32_t pprof_byte(const Pprof *file, Str place)
{
    return place.ptr ? (uint32_t)(place.ptr - file->bytes.ptr) : 0;
}

/* Fails at a byte or a part of the file, unless something has failed already. Gives false. */
bool pprof_fail_at(Pprof *file, uint32_t byte, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define pprof_fail(file, place, ...) pprof_fail_at((file), pprof_byte((file), (place)), __VA_ARGS__)

/* Moves to the next field `number` in `fields`, which starts as {file->from[number]}. False at the
 * end, and once anything has failed. */
bool pprof_next(Pprof *file, Proto *fields, unsigned number, ProtoField *field);

/* proto_scalars, failing for a malformed message. */
bool pprof_scalars(Pprof *file, Str message, uint64_t *values, size_t count);

/* A text of the string table, which `place` refers to. Fails, giving "", if there is none. */
Str pprof_string(Pprof *file, Str place, uint64_t index);
