#include "base/str.h"
#include "base/words.h"

#include "support/unit.h"

TEST(a_list_of_bytes_never_holds_nul)
{
    Str rest = STR("1,204\0 ms;x");
    assert_str(str_take_among(&rest, DIGITS ","), "1,204");
    assert_int_equal(str_take_until(&rest, ";?").len, 4);
    assert_str(rest, ";x");
    assert_str(str_take_until(&rest, "?"), ";x");
}

TEST(the_last_of_a_character_is_found_at_every_place)
{
    char text[40];
    for (size_t len = 0; len <= sizeof text; len++) {
        memset(text, ':' + 1, sizeof text);
        assert_true(str_find_last_char((Str){text, len}, ':') == STR_NOWHERE);
        for (size_t at = 0; at < len; at++) {
            text[at] = ':';
            assert_int_equal(str_find_last_char((Str){text, len}, ':'), at);
        }
    }
}

TEST(a_word_of_a_list_is_matched_whole_wherever_it_stands)
{
    static const char list[] = "alpha|al|beta|alto";
    assert_true(words_equal(list, STR("alpha")) && words_equal(list, STR("al")) &&
                words_equal(list, STR("alto")) && words_start(list, STR("betas")));
    assert_false(words_equal(list, STR("alt")) || words_equal(list, STR("al|beta")) ||
                 words_start(list, STR("eta")) || words_start(list, STR("bet")) ||
                 words_start(list, STR("|al")));
}
