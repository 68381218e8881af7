#include "base/spell.h"
#include "support/unit.h"

TEST(decimals_are_spelled_exactly_without_trailing_zeros)
{
    assert_string_equal(spell_decimal(0, 0).text, "0");
    assert_string_equal(spell_decimal(0, 3).text, "0");
    assert_string_equal(spell_decimal(1200, 0).text, "1200");
    assert_string_equal(spell_decimal(1200, 2).text, "12");
    assert_string_equal(spell_decimal(-50, 4).text, "-0.005");
    assert_string_equal(spell_decimal(INT64_MIN, 9).text, "-9223372036.854775808");
}

TEST(fixed_places_round_half_away_from_zero_and_group_thousands)
{
    assert_string_equal(spell_fixed(1.005, 2).text, "1.01");
    assert_string_equal(spell_fixed(-0.05, 1).text, "-0.1");
    assert_string_equal(spell_fixed(-0.04, 1).text, "0.0");
    assert_string_equal(spell_fixed(-123456.5, 0).text, "-123,457");
    assert_string_equal(spell_fixed(99999999.96, 1).text, "100,000,000.0");
    assert_string_equal(spell_fixed(0.25, 8).text, "0.25000000");
}
