/* One chunk of a binary JFR recording: its types, its constant pools and the values in it. Types
 * and fields are found by name, because their ids and layouts differ between JVMs.
 *
 * The first failure is kept. From then on every value is zero, empty or missing, so check `failed`
 * before acting on what was read, not after each call. */
#pragma once

#include "formats/profile/jfr/events.h"

/* Records of these types are not events. */
enum { JFR_METADATA = 0, JFR_CHECKPOINT = 1 };

typedef enum {
    JFR_WIRE_STRUCT,
    JFR_WIRE_STRING,
    JFR_WIRE_BYTE,
    JFR_WIRE_INT, /* a varint of up to 32 bits */
    JFR_WIRE_LONG,
    JFR_WIRE_FLOAT,
    JFR_WIRE_DOUBLE,
} JfrWire;

typedef struct JfrType JfrType;

typedef struct {
    JfrField field;
    uint64_t type_id;
    JfrType *type;
    bool is_key; /* into the pool of `type` */
    bool is_array;
    int64_t unit_ns; /* for a time span; 0 for ticks */
} JfrMember;

struct JfrType {
    Str name;
    JfrWire wire;
    VEC(JfrMember) members;
    const JfrKind *kind; /* if it is an event that is used */
    IdMap pool;          /* from a key to the offset of its value */
};

typedef struct {
    Str bytes;
    size_t at, end;     /* the unread part of the current record or value */
    uint64_t work;      /* bytes that may yet be decoded, since keys can repeat without end */
    const char *failed; /* what is wrong, or NULL */
    size_t failed_at;

    VEC(JfrType) types;
    IdMap type_ids;
    const JfrType *string_type;
    Arena arena;
} JfrChunk;

/* A field of a struct, not yet decoded. `member` is NULL for one that the struct lacks. */
typedef struct {
    const JfrMember *member;
    size_t at;
} JfrValue;

typedef struct {
    JfrValue of[JFR_OTHER_FIELD + 1];
} JfrStruct;

void jfr_chunk_open(JfrChunk *chunk, Str bytes);
void jfr_chunk_close(JfrChunk *chunk);

void jfr_damaged(JfrChunk *chunk, const char *what);

/* These take what stands at `at`. A count is of items that need a byte each, and is checked. */
uint8_t jfr_take_byte(JfrChunk *chunk);
uint64_t jfr_take_varint(JfrChunk *chunk);
size_t jfr_take_count(JfrChunk *chunk);
void jfr_take_struct(JfrChunk *chunk, const JfrType *type, JfrStruct *fields);

/* The text lasts as long as the chunk. */
Str jfr_take_string(JfrChunk *chunk);

/* Each starts at the body of the record. The first reads no further than its flags. */
uint8_t jfr_take_checkpoint_flags(JfrChunk *chunk);
void jfr_take_checkpoint(JfrChunk *chunk);

/* NULL for an id that the metadata does not have. */
JfrType *jfr_type(const JfrChunk *chunk, uint64_t id);

/* These decode a value, through its pool if it is a key, and leave `at` anywhere. Each is false or
 * empty for a value that is missing, null or of another type. */
bool jfr_number(JfrChunk *chunk, JfrValue value, int64_t *number);
bool jfr_struct(JfrChunk *chunk, JfrValue value, JfrStruct *fields);

/* Also takes a struct that only wraps a string, such as a symbol. */
Str jfr_text(JfrChunk *chunk, JfrValue value);

/* Where a value's content is, which is the same for all uses of one constant; 0 for null. */
size_t jfr_place(JfrChunk *chunk, JfrValue value);

/* Moves to the first item of an array of structs, and gives their number. */
size_t jfr_enter_array(JfrChunk *chunk, JfrValue value);
