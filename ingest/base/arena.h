/* Memory with one lifetime, freed all at once. All zero is an empty arena. */
#pragma once

#include <stdarg.h>

#include "base/str.h"

typedef struct ArenaPage ArenaPage;

typedef struct {
    ArenaPage *page;
    size_t used;
} Arena;

/* `count` zeroed items, aligned for any type. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define arena_new(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

/* Text made by these three is followed by a NUL, so its `ptr` is also a C string. */
Str arena_copy(Arena *arena, Str text);
Str arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
Str arena_vprintf(Arena *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

void arena_free(Arena *arena);
