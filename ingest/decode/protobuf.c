#include "decode/protobuf.h"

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
    varint_add(message, field << WIRE_TYPE_BITS | WIRE_VARINT);
    varint_add(message, value);
}

void proto_add_bytes(Buf *message, unsigned field, Str bytes)
{
    varint_add(message, field << WIRE_TYPE_BITS | WIRE_BYTES);
    varint_add(message, bytes.len);
    buf_add(message, bytes);
}
