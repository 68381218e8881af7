#include "base/map.h"

uint32_t *ids_unset(size_t count)
{
    uint32_t *ids = mem_resize(NULL, count, sizeof *ids);
    memset(ids, 0xFF, count * sizeof *ids);
    return ids;
}

static IdMapEntry *find_id(const IdMap *map, uint64_t key)
{
    Probe probe = index_probe(&map->index, hash_number(key));
    for (uint32_t row; probe_next(&probe, &row);)
        if (map->entries.at[row].key == key)
            return &map->entries.at[row];
    return NULL;
}

uint32_t id_map_get(const IdMap *map, uint64_t key)
{
    const IdMapEntry *entry = find_id(map, key);
    return entry ? entry->value : NO_ID;
}

void id_map_put(IdMap *map, uint64_t key, uint32_t value)
{
    IdMapEntry *entry = find_id(map, key);
    if (entry) {
        entry->value = value;
        return;
    }
    index_add(&map->index, hash_number(key), (uint32_t)map->entries.len);
    vec_push(&map->entries, (IdMapEntry){key, value});
}

void id_map_free(IdMap *map)
{
    vec_free(&map->entries);
    index_free(&map->index);
}
