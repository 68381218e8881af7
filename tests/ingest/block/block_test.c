#include "block/block.h"

#include "base/hash.h"
#include "base/varint.h"
#include "block/fields.h"
#include "support/unit.h"

TEST(a_column_holds_zigzag_varints)
{
    static const int64_t values[] = {0, -1, 1, 64, INT64_MAX, INT64_MIN};
    Buf column = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        varint_add_signed(&column, values[i]);
    assert_memory_equal(column.at, "\x00\x01\x02\x80\x01", 5);
    Str rest = buf_str(&column);
    int64_t value;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_true(varint_take_signed(&rest, &value) && value == values[i]);
    assert_false(varint_take_signed(&rest, &value));
    vec_free(&column);
}

TEST(a_section_whose_length_lies_is_refused)
{
    Block block = {0};
    assert_true(block_unpack(&block, STR("\001a\002hi")));
    assert_str(block_get(&block, STR("a")), "hi");
    assert_false(block_unpack(&block, STR("\001b\003hi")));
    assert_false(block_unpack(&block, STR("\001a\002hi")));
    block_free(&block);
}

TEST(a_stored_number_reads_back_exactly)
{
    Block block = {0};
    cJSON *written = cJSON_CreateObject();
    field_put_number(written, "sum", 0.1 + 0.2);
    field_put_number(written, "unknown", NAN);
    block_put_json(&block, STR("json"), written);
    cJSON *read = block_get_json(&block, STR("json"));
    assert_true(field_number(read, "sum") == 0.1 + 0.2);
    assert_true(isnan(field_number(read, "unknown")));
    cJSON_Delete(read);
    cJSON_Delete(written);
    block_free(&block);
}

TEST(a_block_of_several_deflated_pieces_reads_back_whole)
{
    Block written = {0}, read = {0};
    Buf *column = block_section(&written, STR("numbers"));
    for (uint64_t i = 0; column->len < 600000; i++)
        varint_add_signed(column, (int64_t)(i < 40000 ? hash_number(i) : i % 1000));
    Buf html = {0};
    buf_add(&html, STR("<script type=\"application/octet-stream\" id=\"d\" data-version=\"1\">"));
    block_encode(&written, &html);
    buf_add(&html, STR("</script>"));
    Error err;
    assert_true(block_decode(&read, buf_str(&html), "d", "page", &err));
    assert_true(str_equal(block_get(&read, STR("numbers")), buf_str(column)));
    vec_free(&html);
    block_free(&written);
    block_free(&read);
}
