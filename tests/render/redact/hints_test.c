#include "support/unit.h"

#include "base/buf.h"
#include "redact/hints.h"
#include "redact/secrets.h"

TEST(every_hint_of_every_rule_is_found_at_either_end_of_a_text_and_within)
{
    static const char *const around[][2] = {{"", ""}, {"f.", ""}, {"", ".f"}, {"\xc3\xa9", "\xff"}};
    Hints hints = {0};
    Buf text = {0};
    for (size_t rule = 0; rule < credential_rule_count; rule++) {
        HintSet bits = hints_add(&hints, credential_rules[rule].hints);
        for (Str rest = str_of(credential_rules[rule].hints); rest.len > 0;) {
            Str word = str_take(&rest, '|');
            for (size_t i = 0; i < COUNT_OF(around); i++) {
                text.len = 0;
                buf_printf(&text, "%s%.*s%s", around[i][0], STR_ARG(word), around[i][1]);
                assert_true(hints_in(&hints, buf_str(&text)) & bits);
            }
        }
    }
    vec_free(&text);
    hints_free(&hints);
}

TEST(the_letters_of_a_hint_in_another_order_are_not_taken_for_it)
{
    Hints hints = {0};
    HintSet token = hints_add(&hints, "token|ey"), sign = hints_add(&hints, "=");
    assert_int_equal(hints_in(&hints, STR("knot.yes")), 0);
    assert_int_equal(hints_in(&hints, STR("a=b")), sign);
    assert_int_equal(hints_in(&hints, STR("token.key")), token);
    hints_free(&hints);
}
