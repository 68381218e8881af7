/* A report's data block: named sections, deflated and in base64. docs/data-block.md gives the
 * layout. */
#pragma once

#include <cjson/cJSON.h>

#include "base/arena.h"
#include "base/buf.h"
#include "base/error.h"
#include "base/names.h"

/* Raised whenever an older release could not read the block. Every version stays readable. */
#define BLOCK_VERSION 1

/* The `id` of the script element that holds the evidence. */
#define BLOCK_ELEMENT "flamecite-data"

/* All zero is an empty block. */
typedef struct {
    Names names; /* numbered as the sections are */
    VEC(Buf *) sections;
    Arena arena;
} Block;

/* The bytes of the section called `name`, added if it is new. They last as long as the block. */
Buf *block_section(Block *block, Str name);

/* The bytes of a section; `ptr` is NULL when there is none. A column is a section of signed
 * varints. */
Str block_get(const Block *block, Str name);

/* A text after its varint length, and back; false if it is damaged. */
void sized_add(Buf *bytes, Str text);
bool sized_take(Str *bytes, Str *text);

void block_put_json(Block *block, Str name, const cJSON *json);

/* True past LIMIT_BLOCK_VALUES. */
bool block_json_is_too_rich(Str json);

/* A section parsed as JSON, to be given to cJSON_Delete; NULL if it is missing or damaged. */
cJSON *block_get_json(const Block *block, Str name);

/* The sections as one run of bytes, before deflation, and back into an empty block. */
void block_pack(const Block *block, Buf *bytes);
bool block_unpack(Block *block, Str bytes);

/* At least the length that block_pack gives. */
size_t block_size(const Block *block);

/* The script element of `html` whose id is `element`, less its end tag; `ptr` is NULL if there is
 * none. */
Str block_find(Str html, const char *element);

/* Appends the block to `text`, in base64. */
void block_encode(const Block *block, Buf *text);

/* Fills an empty block from the script element of `html` whose id is `element`. */
bool block_decode(Block *block, Str html, const char *element, const char *path, Error *err);

void block_free(Block *block);
