#include "support/unit.h"

#include "decode/protobuf.h"

TEST(protobuf_fields_of_every_wire_type_are_read_or_passed_over)
{
    Proto message = {STR("\x08\x96\x01"
                         "\x12\x02hi"
                         "\x19"
                         "12345678"
                         "\x25"
                         "1234")};
    ProtoField field;
    assert_true(proto_next(&message, &field));
    assert_int_equal(field.value, 150);
    assert_str(field.bytes, "\x96\x01");
    const char *const contents[] = {"hi", "12345678", "1234"};
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        assert_true(proto_next(&message, &field));
        assert_int_equal(field.number, i + 2);
        assert_str(field.bytes, contents[i]);
    }
    assert_false(proto_next(&message, &field));
    assert_int_equal(message.rest.len, 0);
}

TEST(a_malformed_protobuf_field_is_left_untaken)
{
    const Str broken[] = {
        STR("\x08"),     STR("\x08\x80"), STR("\x12\x03hi"),
        STR("\x00\x01"), STR("\x0B"),     STR("\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"),
    };
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        Proto message = {broken[i]};
        ProtoField field;
        assert_false(proto_next(&message, &field));
        assert_int_equal(message.rest.len, broken[i].len);
    }
}

TEST(protobuf_numbers_read_back_and_zero_takes_no_room)
{
    Buf message = {0};
    proto_add_number(&message, 1, 0);
    assert_int_equal(message.len, 0);
    proto_add_number(&message, 2, (uint64_t)-5);
    proto_add_number(&message, 20, 7);
    uint64_t values[3] = {1, 1, 1};
    assert_true(proto_scalars(buf_str(&message), values, COUNT_OF(values)));
    assert_int_equal(values[1], 0);
    assert_true((int64_t)values[2] == -5);
    vec_free(&message);
}
