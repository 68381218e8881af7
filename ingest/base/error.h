/* Failures that name the file, the place and the cause. Functions fill an Error and return false;
 * only the command line prints one. */
#pragma once

#include <stdarg.h>

#include "base/str.h"

/* A place in a file. Every part is optional. */
typedef struct {
    const char *path;
    uint64_t line; /* from 1; 0 when unknown */
    uint64_t byte; /* counted after inflation; used when `has_byte` */
    bool has_byte;
} Where;

#define NOWHERE ((Where){0})

static inline Where where_file(const char *path)
{
    return (Where){.path = path};
}

static inline Where where_line(const char *path, uint64_t line)
{
    return (Where){.path = path, .line = line};
}

static inline Where where_byte(const char *path, uint64_t byte)
{
    return (Where){.path = path, .byte = byte, .has_byte = true};
}

/* Holds copies of its texts, so it outlives whatever failed. They may quote input. */
typedef struct {
    char place[1024]; /* "cpu.folded:12", "cpu.pb: byte 40", or empty */
    char cause[1024];
} Error;

void error_set(Error *err, Where where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void error_vset(Error *err, Where where, const char *format, va_list args)
    __attribute__((format(printf, 3, 0)));

/* Makes `fail` an expression that may be ignored, yet that analysers can see is false. */
static inline bool error_false_(void)
{
    return false;
}

/* Fills `err` and yields false, so callers write `return fail(...)`. */
#define fail(err, where, ...) (error_set((err), (where), __VA_ARGS__), error_false_())
