#include "block/block.h"

#include <nettle/base64.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/varint.h"

/* Higher levels take three times as long on stack tables, to save a few percent. */
#define DEFLATE_LEVEL 4
#define DEFLATE_MEMORY_LEVEL 8

/* Threads deflate pieces of this size, which join into one stream. */
#define DEFLATE_PIECE KIB(256)

Buf *block_section(Block *block, Str name)
{
    uint32_t place = names_intern(&block->names, name);
    if (place == block->sections.len)
        vec_push(&block->sections, arena_new(&block->arena, Buf, 1));
    return block->sections.at[place];
}

Str block_get(const Block *block, Str name)
{
    uint32_t place = names_find(&block->names, name);
    return place == NO_ID ? (Str){0} : buf_str(block->sections.at[place]);
}

void sized_add(Buf *bytes, Str text)
{
    varint_add(bytes, text.len);
    buf_add(bytes, text);
}

bool sized_take(Str *bytes, Str *text)
{
    uint64_t len;
    if (!varint_take(bytes, &len) || len > bytes->len)
        return false;
    *text = str_head(*bytes, len);
    *bytes = str_from(*bytes, len);
    return true;
}

void block_put_json(Block *block, Str name, const cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    if (!text)
        mem_exhausted();
    Buf *section = block_section(block, name);
    section->len = 0;
    buf_add(section, str_of(text));
    cJSON_free(text);
}

/* cJSON spends 64 bytes on each value, so the number of values is what must be bounded. */
bool block_json_is_too_rich(Str json)
{
    size_t values = 0;
    for (size_t i = 0; i < json.len; i++)
        values += json.ptr[i] == ',' || json.ptr[i] == '[' || json.ptr[i] == '{';
    return values > LIMIT_BLOCK_VALUES;
}

cJSON *block_get_json(const Block *block, Str name)
{
    Str text = block_get(block, name);
    return text.len == 0 || block_json_is_too_rich(text)
               ? NULL
               : cJSON_ParseWithLength(text.ptr, text.len);
}

void block_pack(const Block *block, Buf *bytes)
{
    for (uint32_t i = 0; i < block->sections.len; i++) {
        sized_add(bytes, names_text(&block->names, i));
        sized_add(bytes, buf_str(block->sections.at[i]));
    }
}

bool block_unpack(Block *block, Str bytes)
{
    for (Str name, content; bytes.len > 0; buf_add(block_section(block, name), content))
        if (!sized_take(&bytes, &name) || !sized_take(&bytes, &content) ||
            block_get(block, name).ptr || block->sections.len == LIMIT_ROWS)
            return false;
    return true;
}

size_t block_size(const Block *block)
{
    size_t size = block->names.bytes;
    vec_each (section, &block->sections)
        size += (*section)->len + 20;
    return size;
}

typedef struct {
    Str plain;
    Buf *pieces;
} Deflation;

/* A piece ends on a whole byte, and may refer back to the one before. */
static void deflate_piece(void *context, size_t from, size_t to)
{
    const Deflation *all = context;
    Buf *piece = &all->pieces[from / DEFLATE_PIECE];
    const Bytef *start = (const Bytef *)all->plain.ptr + from;
    uInt earlier = (uInt)MIN(from, (size_t)1 << MAX_WBITS);
    z_stream stream = {.next_in = start, .avail_in = (uInt)(to - from)};
    if (deflateInit2(&stream, DEFLATE_LEVEL, Z_DEFLATED, -MAX_WBITS, DEFLATE_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        mem_exhausted();
    deflateSetDictionary(&stream, start - earlier, earlier);
    /* The bound leaves out the few bytes of a flush. */
    vec_reserve(piece, deflateBound(&stream, to - from) + 16);
    stream.next_out = (Bytef *)piece->at;
    stream.avail_out = (uInt)piece->cap;
    deflate(&stream, Z_SYNC_FLUSH);
    piece->len = stream.total_out;
    deflateEnd(&stream);
}

/* Writes a zlib stream: a header, the pieces, an empty last block, and a checksum. */
static void deflate_all(Str plain, Buf *deflated)
{
    size_t count = (plain.len + DEFLATE_PIECE - 1) / DEFLATE_PIECE;
    Deflation all = {plain, mem_new(Buf, count)};
    parallel_for(plain.len, DEFLATE_PIECE, deflate_piece, &all);
    buf_add(deflated, STR("\x78\x5e"));
    for (size_t i = 0; i < count; i++) {
        buf_add(deflated, buf_str(&all.pieces[i]));
        vec_free(&all.pieces[i]);
    }
    free(all.pieces);
    buf_add(deflated, STR("\x03\x00"));
    uLong checksum = adler32_z(1, (const Bytef *)plain.ptr, plain.len);
    for (int shift = 24; shift >= 0; shift -= 8)
        buf_add_char(deflated, (char)(checksum >> shift));
}

void block_encode(const Block *block, Buf *text)
{
    Buf plain = {0}, deflated = {0};
    block_pack(block, &plain);
    deflate_all(buf_str(&plain), &deflated);
    size_t len = BASE64_ENCODE_RAW_LENGTH(deflated.len);
    vec_reserve(text, len);
    base64_encode_raw(text->at + text->len, deflated.len, (const uint8_t *)deflated.at);
    text->len += len;
    vec_free(&deflated);
    vec_free(&plain);
}

static bool from_base64(Str text, Buf *bytes)
{
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    vec_reserve(bytes, BASE64_DECODE_LENGTH(text.len));
    /* Nettle 4 reads the room from where it writes the length. */
    bytes->len = bytes->cap;
    bool ok =
        base64_decode_update(&decoder, &bytes->len, (uint8_t *)bytes->at, text.len, text.ptr) &&
        base64_decode_final(&decoder);
    if (!ok)
        bytes->len = 0;
    return ok;
}

/* Stops just past LIMIT_HELD. */
static bool inflate_all(Str deflated, Buf *plain)
{
    z_stream stream = {.next_in = (const Bytef *)deflated.ptr, .avail_in = (uInt)deflated.len};
    int status = inflateInit(&stream);
    while (status == Z_OK && plain->len <= LIMIT_HELD) {
        vec_reserve(plain, MIB(1));
        stream.next_out = (Bytef *)plain->at + plain->len;
        stream.avail_out = MIB(1);
        status = inflate(&stream, Z_NO_FLUSH);
        plain->len += MIB(1) - stream.avail_out;
    }
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    return status == Z_STREAM_END;
}

Str block_find(Str html, const char *element)
{
    Buf opening = {0};
    buf_printf(&opening, "<script type=\"application/octet-stream\" id=\"%s\"", element);
    size_t at = str_find(html, buf_str(&opening));
    vec_free(&opening);
    if (at == STR_NOWHERE)
        return (Str){0};
    html = str_from(html, at);
    size_t end = str_find(html, STR("</script>"));
    return end == STR_NOWHERE ? (Str){0} : str_head(html, end);
}

bool block_decode(Block *block, Str html, const char *element, const char *path, Error *err)
{
    Str content = block_find(html, element);
    if (!content.ptr)
        return fail(err, where_file(path), "the report's data block is missing or cut off");
    Str tag = str_take(&content, '>');
    tag = str_from(tag, str_find(tag, STR("data-version=\"")));
    uint64_t version = 0;
    if (str_eat(&tag, "data-version=\"") && parse_u64(str_take(&tag, '"'), &version) &&
        version > BLOCK_VERSION)
        return fail(err, where_file(path),
                    "the report has data version %llu, and this release reads up to %d; install a "
                    "newer flamecite",
                    (unsigned long long)version, BLOCK_VERSION);
    Buf deflated = {0}, plain = {0};
    bool ok = version > 0 && from_base64(content, &deflated) &&
              inflate_all(buf_str(&deflated), &plain) && plain.len <= LIMIT_HELD &&
              block_unpack(block, buf_str(&plain));
    if (plain.len > LIMIT_HELD)
        fail(err, where_file(path), "the report's data inflates past the limit of %zu MiB",
             LIMIT_HELD >> 20);
    else if (!ok)
        fail(err, where_file(path), "the report's data block is damaged");
    vec_free(&deflated);
    vec_free(&plain);
    return ok;
}

void block_free(Block *block)
{
    vec_each (section, &block->sections)
        vec_free(*section);
    vec_free(&block->sections);
    names_free(&block->names);
    arena_free(&block->arena);
}
