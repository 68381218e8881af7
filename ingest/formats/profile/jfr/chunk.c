#include "formats/profile/jfr/chunk.h"

#include "base/limits.h"
#include "base/utf8.h"

enum { STRING_NULL, STRING_EMPTY, STRING_KEY, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

void jfr_chunk_open(JfrChunk *chunk, Str bytes)
{
    *chunk = (JfrChunk){
        .bytes = bytes, .end = bytes.len, .work = (uint64_t)bytes.len * LIMIT_JFR_REREADS};
}

void jfr_chunk_close(JfrChunk *chunk)
{
    vec_each (type, &chunk->types) {
        vec_free(&type->members);
        id_map_free(&type->pool);
    }
    vec_free(&chunk->types);
    id_map_free(&chunk->type_ids);
    arena_free(&chunk->arena);
}

void jfr_damaged(JfrChunk *chunk, const char *what)
{
    if (!chunk->failed) {
        chunk->failed = what;
        chunk->failed_at = chunk->at;
    }
    chunk->at = chunk->end;
}

JfrType *jfr_type(const JfrChunk *chunk, uint64_t id)
{
    uint32_t row = id_map_get(&chunk->type_ids, id);
    return row == NO_ID ? NULL : &chunk->types.at[row];
}

static void spend(JfrChunk *chunk, size_t bytes)
{
    if (bytes > chunk->work)
        jfr_damaged(chunk, "constants that take more than the limit of " TEXT_OF(
                               LIMIT_JFR_REREADS) " times the chunk's size to decode");
    else
        chunk->work -= bytes;
}

uint8_t jfr_take_byte(JfrChunk *chunk)
{
    if (chunk->at < chunk->end)
        return (uint8_t)chunk->bytes.ptr[chunk->at++];
    jfr_damaged(chunk, "a value that runs past its record");
    return 0;
}

uint64_t jfr_take_varint(JfrChunk *chunk)
{
    const uint8_t *bytes = (const uint8_t *)chunk->bytes.ptr + chunk->at;
    size_t room = chunk->end - chunk->at;
    uint64_t value = 0;
    for (size_t i = 0; i < room; i++) {
        /* Unlike protobuf's, the ninth byte gives all its bits. */
        if (bytes[i] < 0x80 || i == 8) {
            chunk->at += i + 1;
            return value | (uint64_t)bytes[i] << 7 * i;
        }
        value |= (uint64_t)(bytes[i] & 0x7F) << 7 * i;
    }
    jfr_damaged(chunk, "a number that runs past its record");
    return 0;
}

size_t jfr_take_count(JfrChunk *chunk)
{
    uint64_t count = jfr_take_varint(chunk);
    if (count > chunk->end - chunk->at)
        jfr_damaged(chunk, "a length that runs past its record");
    return chunk->failed ? 0 : (size_t)count;
}

static Str take_bytes(JfrChunk *chunk)
{
    size_t len = jfr_take_count(chunk);
    chunk->at += len;
    return (Str){chunk->bytes.ptr + chunk->at - len, len};
}

/* Appends a UTF-16 unit. `high` is a surrogate that waits for its other half, or 0. */
static void add_unit(Buf *text, uint32_t unit, uint32_t *high)
{
    if (*high && is_low_surrogate(unit))
        unit = join_surrogates(*high, unit);
    else if (*high)
        utf8_add(text, UTF8_REPLACEMENT);
    *high = is_high_surrogate(unit) ? unit : 0;
    if (!*high)
        utf8_add(text, unit);
}

/* HotSpot's UTF-8 encodes each half of a surrogate pair alone. */
static uint32_t take_modified_utf8(Str *rest)
{
    const uint8_t *bytes = (const uint8_t *)rest->ptr;
    if (rest->len < 3 || bytes[0] != 0xED)
        return utf8_take(rest);
    *rest = str_from(*rest, 3);
    return 0xD000 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static Str take_characters(JfrChunk *chunk, uint8_t encoding)
{
    Buf text = {0};
    uint32_t high = 0;
    if (encoding == STRING_UTF16) {
        for (size_t units = jfr_take_count(chunk); units > 0; units--)
            add_unit(&text, (uint16_t)jfr_take_varint(chunk), &high);
    } else {
        Str bytes = take_bytes(chunk);
        if (str_all(bytes, is_ascii))
            return bytes;
        while (encoding == STRING_UTF8 && bytes.len > 0)
            add_unit(&text, take_modified_utf8(&bytes), &high);
        for (size_t i = 0; i < bytes.len; i++)
            utf8_add(&text, (uint8_t)bytes.ptr[i]);
    }
    Str kept = arena_copy(&chunk->arena, buf_str(&text));
    vec_free(&text);
    return kept;
}

static uint8_t take_encoding(JfrChunk *chunk)
{
    uint8_t encoding = jfr_take_byte(chunk);
    if (encoding <= STRING_LATIN1)
        return encoding;
    jfr_damaged(chunk, "a string in no known encoding");
    return STRING_NULL;
}

static void move_to(JfrChunk *chunk, size_t at)
{
    chunk->end = chunk->bytes.len;
    chunk->at = chunk->failed ? chunk->end : at;
}

/* Takes a key and moves to its value. False when the pool lacks it, which is how null is said. */
static bool follow_key(JfrChunk *chunk, const JfrType *type)
{
    uint64_t key = jfr_take_varint(chunk);
    uint32_t at = type ? id_map_get(&type->pool, key) : NO_ID;
    if (at != NO_ID)
        move_to(chunk, at);
    return at != NO_ID && !chunk->failed;
}

Str jfr_take_string(JfrChunk *chunk)
{
    uint8_t encoding = take_encoding(chunk);
    if (encoding == STRING_KEY && follow_key(chunk, chunk->string_type))
        encoding = take_encoding(chunk);
    if (encoding < STRING_UTF8)
        return STR("");
    size_t start = chunk->at;
    Str text = take_characters(chunk, encoding);
    /* Converted text stays in memory, so it costs more. */
    bool is_copy = encoding == STRING_UTF16 || !str_all(text, is_ascii);
    spend(chunk, (chunk->at - start) * (is_copy ? 16 : 1));
    return text;
}

static void skip_string(JfrChunk *chunk)
{
    uint8_t encoding = take_encoding(chunk);
    if (encoding == STRING_KEY)
        jfr_take_varint(chunk);
    else if (encoding == STRING_UTF16)
        for (size_t units = jfr_take_count(chunk); units > 0; units--)
            jfr_take_varint(chunk);
    else if (encoding > STRING_KEY)
        take_bytes(chunk);
}

static void skip_scalar(JfrChunk *chunk, JfrWire wire)
{
    if (wire == JFR_WIRE_STRING)
        skip_string(chunk);
    else if (wire == JFR_WIRE_INT || wire == JFR_WIRE_LONG)
        jfr_take_varint(chunk);
    else
        for (int bytes = wire == JFR_WIRE_BYTE    ? 1
                         : wire == JFR_WIRE_FLOAT ? 4
                                                  : 8;
             bytes > 0; bytes--)
            jfr_take_byte(chunk);
}

/* The members that are left of a struct that is being skipped. */
typedef struct {
    const JfrMember *next, *end;
    size_t items; /* left of the member before `next` */
} Level;

/* Every struct must hold something, so the work is bounded by the bytes passed. */
static void skip_member(JfrChunk *chunk, const JfrMember *outermost)
{
    Level levels[1 + LIMIT_JFR_NESTING];
    size_t depth = 0;
    levels[depth++] = (Level){outermost, outermost + 1, 0};
    while (depth > 0 && !chunk->failed) {
        Level *level = &levels[depth - 1];
        if (level->items == 0) {
            if (level->next == level->end)
                depth--;
            else
                level->items = level->next++->is_array ? jfr_take_count(chunk) : 1;
            continue;
        }
        level->items--;
        const JfrMember *member = level->next - 1;
        const JfrType *type = member->type;
        if (member->is_key)
            jfr_take_varint(chunk);
        else if (type && type->wire != JFR_WIRE_STRUCT)
            skip_scalar(chunk, type->wire);
        else if (!type || type->members.len == 0)
            jfr_damaged(chunk, "a value whose type the metadata does not describe");
        else if (depth == COUNT_OF(levels))
            jfr_damaged(chunk,
                        "values nested deeper than the limit of " TEXT_OF(LIMIT_JFR_NESTING));
        else
            levels[depth++] = (Level){type->members.at, type->members.at + type->members.len, 0};
    }
}

/* Nearly every field of an event is one. */
static bool is_varint(const JfrMember *member)
{
    JfrWire wire = member->type ? member->type->wire : JFR_WIRE_STRUCT;
    return !member->is_array && (member->is_key || wire == JFR_WIRE_INT || wire == JFR_WIRE_LONG);
}

void jfr_take_struct(JfrChunk *chunk, const JfrType *type, JfrStruct *fields)
{
    size_t start = chunk->at;
    *fields = (JfrStruct){0};
    for (size_t i = 0; i < type->members.len && !chunk->failed; i++) {
        const JfrMember *member = &type->members.at[i];
        fields->of[member->field] = (JfrValue){member, chunk->at};
        if (is_varint(member))
            jfr_take_varint(chunk);
        else
            skip_member(chunk, member);
    }
    spend(chunk, chunk->at - start);
}

uint8_t jfr_take_checkpoint_flags(JfrChunk *chunk)
{
    for (int i = 0; i < 3; i++)
        jfr_take_varint(chunk); /* start, duration and the distance to the previous one */
    return jfr_take_byte(chunk);
}

void jfr_take_checkpoint(JfrChunk *chunk)
{
    jfr_take_checkpoint_flags(chunk);
    for (size_t pools = jfr_take_count(chunk); pools > 0 && !chunk->failed; pools--) {
        JfrType *type = jfr_type(chunk, jfr_take_varint(chunk));
        if (!type) {
            jfr_damaged(chunk, "constants whose type the metadata does not describe");
            return;
        }
        for (size_t count = jfr_take_count(chunk); count > 0 && !chunk->failed; count--) {
            uint64_t key = jfr_take_varint(chunk);
            if (id_map_get(&type->pool, key) == NO_ID)
                id_map_put(&type->pool, key, (uint32_t)chunk->at);
            skip_member(chunk, &(JfrMember){.type = type});
        }
    }
}

/* Moves to the content of a single value, and gives its type or NULL. */
static const JfrType *enter(JfrChunk *chunk, JfrValue value)
{
    if (!value.member || value.member->is_array || chunk->failed)
        return NULL;
    move_to(chunk, value.at);
    if (value.member->is_key && !follow_key(chunk, value.member->type))
        return NULL;
    return value.member->type;
}

size_t jfr_place(JfrChunk *chunk, JfrValue value)
{
    return enter(chunk, value) ? chunk->at : 0;
}

bool jfr_number(JfrChunk *chunk, JfrValue value, int64_t *number)
{
    const JfrType *type = enter(chunk, value);
    JfrWire wire = type ? type->wire : JFR_WIRE_STRUCT;
    if (wire == JFR_WIRE_BYTE)
        *number = jfr_take_byte(chunk);
    else if (wire == JFR_WIRE_INT)
        *number = (int32_t)(uint32_t)jfr_take_varint(chunk);
    else if (wire == JFR_WIRE_LONG)
        *number = (int64_t)jfr_take_varint(chunk);
    else
        return false;
    return true;
}

bool jfr_struct(JfrChunk *chunk, JfrValue value, JfrStruct *fields)
{
    const JfrType *type = enter(chunk, value);
    if (!type || type->wire != JFR_WIRE_STRUCT)
        return false;
    jfr_take_struct(chunk, type, fields);
    return !chunk->failed;
}

Str jfr_text(JfrChunk *chunk, JfrValue value)
{
    const JfrType *type = enter(chunk, value);
    if (type && type->wire == JFR_WIRE_STRUCT && type->members.len == 1)
        type = enter(chunk, (JfrValue){type->members.at, chunk->at});
    return type && type->wire == JFR_WIRE_STRING ? jfr_take_string(chunk) : STR("");
}

size_t jfr_enter_array(JfrChunk *chunk, JfrValue value)
{
    const JfrMember *member = value.member;
    if (!member || !member->is_array || member->is_key || !member->type ||
        member->type->wire != JFR_WIRE_STRUCT)
        return 0;
    move_to(chunk, value.at);
    return jfr_take_count(chunk);
}
