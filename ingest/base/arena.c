#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>

#include "base/mem.h"
#include "base/number.h"
#include "base/poison.h"

/* Pages double between these sizes, so that a thousand small arenas stay small. */
#define FIRST_PAGE ((size_t)1 << 10)
#define LARGEST_PAGE ((size_t)1 << 20)

struct ArenaPage {
    ArenaPage *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static char *take(Arena *arena, size_t size, size_t alignment)
{
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->page || start + size > arena->page->size) {
        size_t usual = arena->page ? MIN(arena->page->size * 2, LARGEST_PAGE) : FIRST_PAGE;
        ArenaPage *page = mem_alloc(1, sizeof *page + MAX(usual, size));
        page->previous = arena->page;
        page->size = MAX(usual, size);
        arena->page = page;
        start = 0;
        poison(page->bytes, page->size);
    }
    arena->used = start + size + POISON_GAP;
    unpoison(arena->page->bytes + start, size);
    return arena->page->bytes + start;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        mem_exhausted();
    return take(arena, bytes, alignof(max_align_t));
}

Str arena_copy(Arena *arena, Str text)
{
    char *copy = take(arena, text.len + 1, 1);
    if (text.len > 0)
        memcpy(copy, text.ptr, text.len);
    return (Str){copy, text.len};
}

Str arena_vprintf(Arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int needed = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t len = needed < 0 ? 0 : (size_t)needed;
    char *text = take(arena, len + 1, 1);
    vsnprintf(text, len + 1, format, args);
    return (Str){text, len};
}

Str arena_printf(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_free(Arena *arena)
{
    for (ArenaPage *page = arena->page, *previous; page; page = previous) {
        previous = page->previous;
        free(page);
    }
    *arena = (Arena){0};
}
