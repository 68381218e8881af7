/* The wire format of protocol buffers, read in place:
 *
 *     Proto message = {bytes};
 *     for (ProtoField field; proto_next(&message, &field);)
 *         ...
 *     if (message.rest.len > 0)
 *         ... damaged, at message.rest.ptr
 */
#pragma once

#include "base/varint.h"

#define WIRE_TYPE_BITS 3

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
    Str rest;
} Proto;

typedef struct {
    uint64_t number;
    WireType type;
    uint64_t value; /* of a varint; else 0 */
    /* The content. A lone varint's is its encoding, so that a repeated integer reads the same
     * whether or not it was packed. */
    Str bytes;
} ProtoField;

/* Takes a field. False at the end, and at a field that is malformed or cut off. */
static inline bool proto_next(Proto *message, ProtoField *field)
{
    Str rest = message->rest;
    uint64_t tag, len = 0;
    if (!varint_take(&rest, &tag) || tag >> WIRE_TYPE_BITS == 0)
        return false;
    *field = (ProtoField){.number = tag >> WIRE_TYPE_BITS, .type = (WireType)(tag & 7)};
    Str after = rest;
    switch (field->type) {
    case WIRE_VARINT:
        if (!varint_take(&after, &field->value))
            return false;
        len = rest.len - after.len;
        break;
    case WIRE_BYTES:
        if (!varint_take(&rest, &len))
            return false;
        break;
    case WIRE_FIXED64:
        len = sizeof(uint64_t);
        break;
    case WIRE_FIXED32:
        len = sizeof(uint32_t);
        break;
    default:
        return false;
    }
    if (len > rest.len)
        return false;
    field->bytes = str_head(rest, (size_t)len);
    message->rest = str_from(rest, (size_t)len);
    return true;
}

/* Sets `values[n]` to the varint in field n, or 0, for each n below `count`. Passes over every
 * other field. False if the message is malformed. */
bool proto_scalars(Str message, uint64_t *values, size_t count);

/* Each appends a field. A number that is 0 is left out, which means the same. */
void proto_add_number(Buf *message, unsigned field, uint64_t value);
void proto_add_bytes(Buf *message, unsigned field, Str bytes);
