/* Reads a chunk's description of its own types: a tree of elements, each before its children. */
#include "formats/profile/jfr/metadata.h"

#include "base/number.h"
#include "formats/profile/jfr/names.h"

/* The attributes that matter, of any element. */
typedef struct {
    Str tag, name, id, type_id, constant_pool, dimension, value;
    size_t children;
} Element;

typedef struct {
    JfrChunk *chunk;
    VEC(Str) strings;
    size_t annotations; /* how many of the next elements belong to the last field */
} Metadata;

static Str take_string_index(Metadata *metadata)
{
    uint64_t index = jfr_take_varint(metadata->chunk);
    if (index < metadata->strings.len)
        return metadata->strings.at[index];
    jfr_damaged(metadata->chunk, "metadata that names a string it does not have");
    return STR("");
}

static Element take_element(Metadata *metadata)
{
    Element element = {.tag = take_string_index(metadata)};
    const struct {
        const char *key;
        Str *value;
    } wanted[] = {
        {"name", &element.name},           {"id", &element.id},
        {"class", &element.type_id},       {"constantPool", &element.constant_pool},
        {"dimension", &element.dimension}, {"value", &element.value},
    };
    for (size_t count = jfr_take_count(metadata->chunk); count > 0; count--) {
        Str key = take_string_index(metadata);
        Str value = take_string_index(metadata);
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            if (str_is(key, wanted[i].key))
                *wanted[i].value = value;
    }
    element.children = jfr_take_count(metadata->chunk);
    return element;
}

static uint64_t id_of(JfrChunk *chunk, Str text)
{
    /* One long string of zeros could be named by every element. */
    const size_t most_digits = 20;
    int64_t id = 0;
    if (text.len > most_digits || !parse_i64(text, &id))
        jfr_damaged(chunk, "a type id that is not a number");
    return (uint64_t)id;
}

static JfrWire wire_of(Str type_name)
{
    static const struct {
        const char *name;
        JfrWire wire;
    } wires[] = {
        {"java.lang.String", JFR_WIRE_STRING},
        {"boolean", JFR_WIRE_BYTE},
        {"byte", JFR_WIRE_BYTE},
        {"char", JFR_WIRE_INT},
        {"short", JFR_WIRE_INT},
        {"int", JFR_WIRE_INT},
        {"long", JFR_WIRE_LONG},
        {"float", JFR_WIRE_FLOAT},
        {"double", JFR_WIRE_DOUBLE},
    };
    for (size_t i = 0; i < COUNT_OF(wires); i++)
        if (str_is(type_name, wires[i].name))
            return wires[i].wire;
    return JFR_WIRE_STRUCT;
}

/* The values that jdk.jfr.Timespan takes, besides TICKS. */
static void read_unit(JfrMember *member, Str value)
{
    static const char *const units[] = {"NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS"};
    for (int i = 0; i < (int)COUNT_OF(units); i++)
        if (str_is(value, units[i]))
            member->unit_ns = power_of_ten(3 * i);
}

static void use_element(Metadata *metadata, const Element *element)
{
    JfrChunk *chunk = metadata->chunk;
    if (metadata->annotations > 0) {
        metadata->annotations--;
        read_unit(vec_last(&vec_last(&chunk->types)->members), element->value);
    } else if (str_is(element->tag, "class")) {
        id_map_put(&chunk->type_ids, id_of(chunk, element->id), (uint32_t)chunk->types.len);
        vec_push(&chunk->types, (JfrType){.name = element->name,
                                          .wire = wire_of(element->name),
                                          .kind = jfr_kind_named(element->name)});
    } else if (str_is(element->tag, "field") && chunk->types.len > 0) {
        JfrType *type = vec_last(&chunk->types);
        vec_push(&type->members, (JfrMember){.field = jfr_field_named(element->name),
                                             .type_id = id_of(chunk, element->type_id),
                                             .is_key = str_is(element->constant_pool, "true"),
                                             .is_array = str_is(element->dimension, "1")});
        metadata->annotations = element->children;
    }
}

static void link_types(JfrChunk *chunk)
{
    vec_each (type, &chunk->types) {
        if (type->wire == JFR_WIRE_STRING)
            chunk->string_type = type;
        vec_each (member, &type->members)
            member->type = jfr_type(chunk, member->type_id);
    }
}

void jfr_take_metadata(JfrChunk *chunk)
{
    Metadata metadata = {.chunk = chunk};
    for (int i = 0; i < 3; i++)
        jfr_take_varint(chunk); /* start, duration and id */
    for (size_t count = jfr_take_count(chunk); count > 0 && !chunk->failed; count--)
        vec_push(&metadata.strings, jfr_take_string(chunk));
    for (uint64_t pending = 1; pending > 0 && !chunk->failed; pending--) {
        Element element = take_element(&metadata);
        use_element(&metadata, &element);
        pending += element.children;
    }
    link_types(chunk);
    vec_free(&metadata.strings);
}
