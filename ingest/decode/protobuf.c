#include "decode/protobuf.h"

#define TYPE_BITS 3

bool proto_next(Proto *message, ProtoField *field)
{
    Str rest = message->rest;
    uint64_t tag, len = 0;
    if (!proto_varint(&rest, &tag) || tag >> TYPE_BITS == 0)
        return false;
    *field = (ProtoField){.number = tag >> TYPE_BITS, .type = (WireType)(tag & 7)};
    Str after = rest;
    switch (field->type) {
    case WIRE_VARINT:
        if (!proto_varint(&after, &field->value))
            return false;
        len = rest.len - after.len;
        break;
    case WIRE_BYTES:
        if (!proto_varint(&rest, &len))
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

bool proto_scalars(Str message, uint64_t *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
    Proto fields = {message};
    for (ProtoField field; proto_next(&fields, &field);)
        if (field.number < count)
            values[field.number] = field.value;
    return fields.rest.len == 0;
}

void proto_add_number(Buf *message, unsigned field, uint64_t value)
{
    if (value == 0)
        return;
    buf_add_varint(message, field << TYPE_BITS | WIRE_VARINT);
    buf_add_varint(message, value);
}

void proto_add_bytes(Buf *message, unsigned field, Str bytes)
{
    buf_add_varint(message, field << TYPE_BITS | WIRE_BYTES);
    buf_add_varint(message, bytes.len);
    buf_add(message, bytes);
}
