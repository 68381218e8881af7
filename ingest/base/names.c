#include "base/names.h"

#include "base/hash.h"

static uint32_t find(const Names *names, Str text, uint64_t hash)
{
    Probe probe = index_probe(&names->index, hash);
    for (uint32_t id; probe_next(&probe, &id);)
        if (str_equal(names->texts.at[id], text))
            return id;
    return NO_ID;
}

static uint32_t append(Names *names, Str text, uint64_t hash)
{
    uint32_t id = (uint32_t)names->texts.len;
    vec_push(&names->texts, arena_copy(&names->arena, text));
    index_add(&names->index, hash, id);
    names->bytes += text.len;
    return id;
}

uint32_t names_find(const Names *names, Str text)
{
    return find(names, text, hash_str(text));
}

uint32_t names_intern(Names *names, Str text)
{
    uint64_t hash = hash_str(text);
    uint32_t id = find(names, text, hash);
    return id != NO_ID ? id : append(names, text, hash);
}

int names_compare(const void *names, uint32_t a, uint32_t b)
{
    return str_compare(names_text(names, a), names_text(names, b));
}

uint32_t names_append(Names *names, Str text)
{
    return append(names, text, hash_str(text));
}

void names_replace(Names *names, uint32_t id, Str text)
{
    names->texts.at[id] = arena_copy(&names->arena, text);
    index_add(&names->index, hash_str(text), id);
}

void names_free(Names *names)
{
    vec_free(&names->texts);
    index_free(&names->index);
    arena_free(&names->arena);
    names->bytes = 0;
}
