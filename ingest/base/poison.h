/* Tells AddressSanitizer which parts of an allocation are in use, so that it sees a read past the
 * end of a text in an arena or a buffer. In other builds this costs nothing. */
#pragma once

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POISONS 1
#endif
#endif

#ifdef POISONS
#include <sanitizer/asan_interface.h>
#define POISON_GAP 8
#define poison(bytes, size) __asan_poison_memory_region((bytes), (size))
#define unpoison(bytes, size) __asan_unpoison_memory_region((bytes), (size))
#else
#define POISON_GAP 0
#define poison(bytes, size) ((void)0)
#define unpoison(bytes, size) ((void)0)
#endif
