/* Interned texts: equal texts get one number, counted from 0 in order of arrival.
 * All zero is an empty table. */
#pragma once

#include "base/arena.h"
#include "base/index.h"
#include "base/mem.h"

typedef struct {
    VEC(Str) texts; /* each followed by a NUL; the bytes never move */
    size_t bytes;   /* their total length */
    Index index;
    Arena arena;
} Names;

uint32_t names_intern(Names *names, Str text);

/* The number of `text`, or NO_ID. */
uint32_t names_find(const Names *names, Str text);

static inline Str names_text(const Names *names, uint32_t id)
{
    return names->texts.at[id];
}

/* A CompareIds for base/sort.h, whose context is the Names. */
int names_compare(const void *names, uint32_t a, uint32_t b);

/* Appends `text` under a new number even if it is there already. */
uint32_t names_append(Names *names, Str text);

/* Changes what `id` reads as, without merging it with an equal text. */
void names_replace(Names *names, uint32_t id, Str text);

void names_free(Names *names);
