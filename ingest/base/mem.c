#include "base/mem.h"

static void (*on_exhaustion)(void);

void mem_on_exhaustion(void (*handler)(void))
{
    on_exhaustion = handler;
}

_Noreturn void mem_exhausted(void)
{
    if (on_exhaustion)
        on_exhaustion();
    abort();
}

void *mem_alloc(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        mem_exhausted();
    return items;
}

void *mem_resize(void *old, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        mem_exhausted();
    void *items = realloc(old, bytes ? bytes : 1);
    if (!items)
        mem_exhausted();
    return items;
}

void *mem_alloc_written(size_t count, size_t size)
{
    enum { SMALLEST_PAGE = 4096 };
    volatile char *bytes = mem_alloc(count, size);
    for (size_t at = 0; at < count * size; at += SMALLEST_PAGE)
        bytes[at] = 0;
    return (void *)bytes;
}

void *vec_grow_(void *items, size_t *cap, size_t needed, size_t size)
{
    size_t doubled = *cap < 8 ? 8 : *cap * 2;
    *cap = needed > doubled ? needed : doubled;
    return mem_resize(items, *cap, size);
}
