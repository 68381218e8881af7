#include "sources/source_map.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/spell.h"
#include "decode/json.h"

/* A generated line that draws on more lines than this is no single statement. */
#define STATEMENT_LINES 3

/* Servers may put this line first, so that a map cannot be run as a script. */
#define GUARD_LINE ")]}"

/* The rows that one plain map, or one section, adds. */
typedef struct {
    size_t mappings, sources, names; /* the first of each */
    Str root;
    VEC(Str) contents;
    bool has_mappings;
} Part;

bool source_map_sniff(Str head)
{
    if (str_starts(head, GUARD_LINE))
        str_take(&head, '\n');
    head = str_trim_left(head);
    return json_has_key(head, "version") || json_has_key(head, "mappings") ||
           json_has_key(head, "sources");
}

static int base64_value(char c)
{
    if (is_letter(c))
        return c <= 'Z' ? c - 'A' : c - 'a' + 26;
    return is_digit(c) ? c - '0' + 52 : c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* Each digit holds five bits, low ones first, and a bit that says whether more follow. The lowest
 * bit of the whole is the sign. */
static bool take_difference(Str *rest, int64_t *value)
{
    int64_t bits = 0;
    for (int shift = 0; shift <= 30 && rest->len > 0; shift += 5) {
        int digit = base64_value(rest->ptr[0]);
        if (digit < 0)
            return false;
        *rest = str_from(*rest, 1);
        bits |= (int64_t)(digit & 31) << shift;
        if (digit < 32) {
            *value += bits & 1 ? -(bits >> 1) : bits >> 1;
            return *value >= 0 && *value <= INT32_MAX;
        }
    }
    return false;
}

static void read_mappings(SourceMap *map, Json *json)
{
    enum { COLUMN, SOURCE, SOURCE_LINE, SOURCE_COLUMN, NAME, FIELDS };
    int64_t at[FIELDS] = {0};
    Str lines = json_string(json);
    for (uint32_t line = 0; lines.len > 0 && !json->failed; line++) {
        at[COLUMN] = 0;
        for (Str row = str_take(&lines, ';'); row.len > 0 && !json->failed;) {
            Str segment = str_take(&row, ',');
            size_t count = 0;
            bool ok = true;
            while (ok && segment.len > 0)
                ok = count < FIELDS && take_difference(&segment, &at[count++]);
            if (!ok || count == 2 || count == 3)
                json_fail(json, "the mappings of line %u of the bundle are damaged", line + 1);
            else if (map->mappings.len == LIMIT_MAPPINGS)
                json_fail(json, "more mappings than the limit of %s",
                          spell_count(LIMIT_MAPPINGS).text);
            else if (count > 0)
                vec_push(&map->mappings,
                         (Mapping){line, (uint32_t)at[COLUMN],
                                   count > SOURCE ? (uint32_t)at[SOURCE] : NO_ID,
                                   (uint32_t)at[SOURCE_LINE], (uint32_t)at[SOURCE_COLUMN],
                                   count > NAME ? (uint32_t)at[NAME] : NO_ID});
        }
    }
}

/* Null reads as the empty text. `rows` is how many texts its list already has. */
static Str take_text(SourceMap *map, Json *json, size_t rows, size_t longest)
{
    Str text = json_null(json) ? STR("") : json_string(json);
    if (rows >= LIMIT_ROWS)
        json_fail(json, "more names or sources than the limit of %s", spell_count(LIMIT_ROWS).text);
    if (text.len > longest)
        json_fail(json, "a text is longer than the limit of %s", spell_bytes((double)longest).text);
    Str kept = arena_copy(&map->arena, json->failed ? STR("") : text);
    replace_nuls((char *)kept.ptr, kept.len);
    return kept;
}

static void read_member(SourceMap *map, Json *json, Str key, Part *part)
{
    if (str_is(key, "version")) {
        if (!str_is(json_text(json), "3"))
            json_fail(json, "only version 3 of source maps is read");
    } else if (str_is(key, "mappings")) {
        part->has_mappings = true;
        read_mappings(map, json);
    } else if (str_is(key, "sourceRoot")) {
        part->root = take_text(map, json, 0, LIMIT_MAPPED_NAME);
    } else if (str_is(key, "sources")) {
        for (json_array(json); json_item(json);) {
            Str path = take_text(map, json, map->sources.len, LIMIT_MAPPED_NAME);
            vec_push(&map->sources, (MappedSource){.path = path});
        }
    } else if (str_is(key, "names")) {
        for (json_array(json); json_item(json);) {
            Str name = take_text(map, json, map->names.len, LIMIT_NAME);
            vec_push(&map->names, name);
        }
    } else if (str_is(key, "sourcesContent") && !json_null(json)) {
        for (json_array(json); json_item(json);) {
            Str text = take_text(map, json, part->contents.len, LIMIT_LINE);
            vec_push(&part->contents, text);
        }
    }
}

static Part part_start(const SourceMap *map)
{
    return (Part){
        .mappings = map->mappings.len, .sources = map->sources.len, .names = map->names.len};
}

/* A map's members come in any order, so its rows are joined only at its end. */
static void part_finish(SourceMap *map, Json *json, Part *part)
{
    if (!part->has_mappings)
        json_fail(json, "a source map needs \"mappings\"");
    for (size_t i = part->mappings; i < map->mappings.len && !json->failed; i++) {
        Mapping *mapping = &map->mappings.at[i];
        if (mapping->source != NO_ID &&
            (mapping->source += (uint32_t)part->sources) >= map->sources.len)
            json_fail(json, "a mapping names a source that the map does not list");
        if (mapping->name != NO_ID && (mapping->name += (uint32_t)part->names) >= map->names.len)
            json_fail(json, "a mapping has a name that the map does not list");
    }
    str_eat_end(&part->root, "/");
    if (part->root.len * (map->sources.len - part->sources) > LIMIT_DOCUMENT)
        json_fail(json, "the sources' paths are longer than the limit of %zu MiB",
                  LIMIT_DOCUMENT >> 20);
    for (size_t i = 0; part->sources + i < map->sources.len && !json->failed; i++) {
        MappedSource *source = &map->sources.at[part->sources + i];
        if (part->root.len > 0 && !str_has(source->path, "://"))
            source->path =
                arena_printf(&map->arena, "%.*s/%s", STR_ARG(part->root), source->path.ptr);
        if (i < part->contents.len)
            source->code = code_text(part->contents.at[i]);
    }
    vec_free(&part->contents);
}

static void read_section(SourceMap *map, Json *json)
{
    size_t first = map->mappings.len;
    int64_t line = 0, column = 0;
    json_object(json);
    for (Str key; json_key(json, &key);) {
        if (str_is(key, "offset")) {
            for (json_object(json); json_key(json, &key);)
                if (str_is(key, "line"))
                    line = json_int(json);
                else if (str_is(key, "column"))
                    column = json_int(json);
        } else if (str_is(key, "map")) {
            Part part = part_start(map);
            for (json_object(json); json_key(json, &key);)
                read_member(map, json, key, &part);
            part_finish(map, json, &part);
        }
    }
    if (line < 0 || line > INT32_MAX || column < 0 || column > INT32_MAX)
        json_fail(json, "a section's offset is out of range");
    for (size_t i = first; i < map->mappings.len; i++) {
        Mapping *mapping = &map->mappings.at[i];
        mapping->column += mapping->line == 0 ? (uint32_t)column : 0;
        mapping->line += (uint32_t)line;
    }
}

static int compare_places(const void *first, const void *second)
{
    const Mapping *a = first, *b = second;
    if (a->line != b->line || a->column != b->column)
        return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->column, b->column);
    return memcmp(a, b, sizeof *a);
}

bool source_map_read(SourceMap *map, Input *in, Error *err)
{
    Str text;
    input_as_text(in);
    if (!input_rest(in, LIMIT_SOURCE_MAP, "a source map", &text, err))
        return false;
    if (str_starts(text, GUARD_LINE))
        str_take(&text, '\n');
    Input whole;
    Json json;
    input_of_memory(&whole, in->path, text, (SourceOptions){0});
    json_open(&json, &whole);
    Part part = part_start(map);
    bool has_sections = false;
    json_object(&json);
    for (Str key; json_key(&json, &key);) {
        if (str_is(key, "sections")) {
            has_sections = true;
            for (json_array(&json); json_item(&json);)
                read_section(map, &json);
        } else {
            read_member(map, &json, key, &part);
        }
    }
    if (!has_sections)
        part_finish(map, &json, &part);
    else if (part.has_mappings)
        json_fail(&json, "a source map has \"sections\" or \"mappings\", not both");
    vec_free(&part.contents);
    bool ok = json_close(&json, err);
    input_close(&whole);
    if (ok)
        vec_sort(&map->mappings, compare_places);
    return ok;
}

void source_map_free(SourceMap *map)
{
    vec_each (source, &map->sources)
        vec_free(&source->code.starts);
    vec_free(&map->mappings);
    vec_free(&map->sources);
    vec_free(&map->names);
    arena_free(&map->arena);
}

/* How many mappings start before that place. */
static size_t count_before(const SourceMap *map, uint32_t line, uint64_t column)
{
    size_t low = 0, high = map->mappings.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Mapping *at = &map->mappings.at[middle];
        if (at->line < line || (at->line == line && at->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Mapping *source_map_find(const SourceMap *map, uint32_t line, uint32_t column)
{
    size_t count = count_before(map, line, (uint64_t)column + 1);
    const Mapping *found = count > 0 ? &map->mappings.at[count - 1] : NULL;
    return found && found->line == line && found->source != NO_ID ? found : NULL;
}

const Mapping *source_map_line(const SourceMap *map, uint32_t line)
{
    /* No statement has so many tokens, and the bound keeps a look-up quick. */
    const size_t most_tokens = 500;
    size_t start = count_before(map, line, 0), end = count_before(map, line, UINT64_MAX);
    const Mapping *first = NULL;
    for (size_t i = start; i < end && end - start <= most_tokens; i++) {
        const Mapping *at = &map->mappings.at[i];
        if (at->source == NO_ID)
            continue;
        first = first ? first : at;
        if (at->source != first->source ||
            llabs((int64_t)at->source_line - first->source_line) >= STATEMENT_LINES)
            return NULL;
    }
    return first;
}
