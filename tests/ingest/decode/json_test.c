#include "support/unit.h"

#include "base/limits.h"
#include "decode/json.h"

typedef struct {
    Input in;
    Json json;
} Document;

static Json *open_text(Document *document, Str text)
{
    input_of_memory(&document->in, "t.json", text, (SourceOptions){0});
    json_open(&document->json, &document->in);
    return &document->json;
}

static bool close_text(Document *document)
{
    bool ok = json_close(&document->json, NULL);
    input_close(&document->in);
    return ok;
}

static bool skips_whole(Document *document, Str text)
{
    Json *json = open_text(document, text);
    json_skip(json);
    bool more = json_more(json);
    return close_text(document) && !more;
}

static const char mixed[] =
    "{\"a\": [1, -2.5e3, true, null, {}, []], \"b\\n\": {\"c\": \"]\\\"\"}}";

TEST(json_values_that_nobody_takes_are_skipped)
{
    Document document;
    Json *json = open_text(&document, str_of(mixed));
    Str key;
    json_object(json);
    assert_true(json_key(json, &key));
    assert_true(json_key(json, &key));
    assert_str(key, "b\n");
    assert_false(json_key(json, &key));
    assert_true(close_text(&document));
}

TEST(json_integers_are_exact_to_64_bits)
{
    Document document;
    Json *json = open_text(&document, STR("9007199254740993 -9223372036854775808 1.0005 1e19"));
    assert_true(json_int(json) == 9007199254740993);
    assert_true(json_int(json) == INT64_MIN);
    assert_int_equal(json_scaled(json, 3), 1001);
    assert_false(json->failed);
    json_int(json);
    assert_false(close_text(&document));
}

TEST(json_escapes_are_undone_and_lone_surrogates_replaced)
{
    Document document;
    Json *json = open_text(&document, STR("\"\\u00e9\\t\\\\\\ud83d\\ude00\\ud83d!\""));
    assert_str(json_string(json), "\xC3\xA9\t\\\xF0\x9F\x98\x80\xEF\xBF\xBD!");
    assert_true(close_text(&document));
}

TEST(json_that_ends_anywhere_inside_a_value_is_cut)
{
    Document document;
    for (size_t len = 1; len < strlen(mixed); len++) {
        assert_false(skips_whole(&document, (Str){mixed, len}));
        assert_true(document.json.cut);
    }
}

TEST(json_that_is_malformed_is_not_taken_for_cut)
{
    const char *bad[] = {"[1,]",  "[,1]",  "[1 2]",  "{\"a\" 1}", "{\"a\":1,}", "[1}",
                         "[1.e]", "[tru]", "[nope]", "{1:2}",     "[\"\\x\"]",  "[\"a\nb\"]"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Document document;
        assert_false(skips_whole(&document, str_of(bad[i])));
        assert_false(document.json.cut);
    }
}

TEST(json_errors_name_the_line_and_reading_can_go_on_below_it)
{
    Document document;
    Json *json = open_text(&document, STR("[1]\n[oops]\n7\n"));
    while (json_more(json))
        ;
    assert_string_equal(json->error.place, "t.json:2");
    json_drop_line(json);
    assert_true(json_more(json));
    assert_int_equal(json_int(json), 7);
    assert_false(json_more(json));
    assert_true(close_text(&document));
}

TEST(json_tokens_may_span_the_reads_of_the_input)
{
    /* The item's length is odd, so the ends of reads fall at different places in it. */
    const int count = 200000;
    Buf text = {0};
    for (int i = 0; i < count; i++)
        buf_add(&text, STR("{\"k\\\"\": 1234567}\n"));
    Document document;
    Json *json = open_text(&document, buf_str(&text));
    int found = 0;
    while (json_more(json)) {
        json_object(json);
        for (Str key; json_key(json, &key);)
            found += json_int(json) == 1234567 && str_is(key, "k\"");
    }
    assert_true(close_text(&document));
    assert_int_equal(found, count);
    vec_free(&text);
}

TEST(json_nesting_is_allowed_up_to_its_limit)
{
    for (size_t depth = LIMIT_NESTING; depth <= LIMIT_NESTING + 1; depth++) {
        Buf text = {0};
        for (size_t i = 0; i < 2 * depth; i++)
            buf_add_char(&text, i < depth ? '[' : ']');
        Document document;
        assert_int_equal(skips_whole(&document, buf_str(&text)), depth == LIMIT_NESTING);
        vec_free(&text);
    }
}

TEST(json_sniffing_sees_only_top_level_keys)
{
    Str head = STR(" {\"a\": {\"b\": 1}, \"c\": \"d\", \"e\" : [1, 2");
    assert_str(json_member(head, "e"), "[1, 2");
    assert_false(json_has_key(head, "b"));
    assert_false(json_has_key(head, "d"));
    assert_false(json_has_key(STR("[{\"a\": 1}]"), "a"));
}
