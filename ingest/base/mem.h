/* Heap memory and growing arrays. Allocation never returns NULL: when memory runs out, the
 * handler is called and does not return. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

/* Sets what happens when memory runs out. Without a handler, the program aborts. */
void mem_on_exhaustion(void (*handler)(void));

/* Calls the handler; for allocations that a library failed to make. */
_Noreturn void mem_exhausted(void);

/* `count` zeroed items, to be given to free(). */
void *mem_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
#define mem_new(type, count) ((type *)mem_alloc((count), sizeof(type)))

/* The same, for a large table of which nearly every page will be read before it is written. The
 * system would map such a page twice, so each is written to at once. */
void *mem_alloc_written(size_t count, size_t size) __attribute__((returns_nonnull));
#define mem_new_written(type, count) ((type *)mem_alloc_written((count), sizeof(type)))

/* Resizes `old`, which may be NULL; new items are not zeroed. */
void *mem_resize(void *old, size_t count, size_t size) __attribute__((returns_nonnull));

/* A growing array; all zero is empty. The vec_ macros evaluate `vec` more than once, and growth
 * moves the items. */
#define VEC(type)        \
    struct {             \
        type *at;        \
        size_t len, cap; \
    }

typedef VEC(double) Numbers;

void *vec_grow_(void *items, size_t *cap, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Makes room for `extra` more items. */
#define vec_reserve(vec, extra)                      \
    ((vec)->at && (vec)->len + (extra) <= (vec)->cap \
         ? (void)0                                   \
         : (void)((vec)->at =                        \
                      vec_grow_((vec)->at, &(vec)->cap, (vec)->len + (extra), sizeof *(vec)->at)))

#define vec_push(vec, ...) \
    (vec_reserve(vec, 1), (vec)->at[(vec)->len] = (__VA_ARGS__), (void)(vec)->len++)

#define vec_last(vec) (&(vec)->at[(vec)->len - 1])

/* Gives back the room that is not in use. */
#define vec_trim(vec)                                                  \
    ((vec)->at = mem_resize((vec)->at, (vec)->len, sizeof *(vec)->at), \
     (void)((vec)->cap = (vec)->len))

#define vec_free(vec) (free((vec)->at), (vec)->at = NULL, (void)((vec)->len = (vec)->cap = 0))

#define vec_sort(vec, compare) \
    ((vec)->len > 1 ? qsort((vec)->at, (vec)->len, sizeof *(vec)->at, (compare)) : (void)0)

/* Loops with `item` pointing at each item in turn. The array must not grow meanwhile. */
#define vec_each(item, vec) \
    for (__typeof__(*(vec)->at) *item = (vec)->at; item && item < (vec)->at + (vec)->len; item++)
