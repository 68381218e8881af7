#include "base/number.h"

#include <math.h>

#include "base/spell.h"
#include "support/unit.h"

TEST(integers_parse_whole_or_not_at_all)
{
    int64_t value = 7;
    assert_false(parse_i64(STR("12x"), &value));
    assert_false(parse_i64(STR(""), &value));
    assert_false(parse_i64(STR("9223372036854775808"), &value));
    assert_true(value == 7);
    assert_true(parse_i64(STR("9223372036854775807"), &value) && value == INT64_MAX);
}

TEST(decimals_scale_without_passing_through_a_double)
{
    int64_t value;
    assert_true(parse_scaled(STR("9007199.254740993"), 9, &value) && value == 9007199254740993);
    assert_true(parse_scaled(STR("-1.5e-3"), 6, &value) && value == -1500);
    assert_false(parse_scaled(STR("1e30"), 0, &value));
}

TEST(only_finite_decimal_numbers_are_doubles)
{
    double value;
    assert_false(parse_double(STR("nan"), &value));
    assert_false(parse_double(STR("1e999"), &value));
    assert_false(parse_double(STR("0x10"), &value));
}

TEST(halves_round_away_from_zero_as_they_are_written)
{
    assert_str(str_of(spell_fixed(1.005, 2).text), "1.01");
    assert_str(str_of(spell_fixed(-2.5, 0).text), "-3");
    assert_str(str_of(spell_fixed(1234567.25, 1).text), "1,234,567.3");
}

TEST(figures_are_spelled_in_a_fitting_unit)
{
    assert_str(str_of(spell_ms(0.412).text), "412 µs");
    assert_str(str_of(spell_ms(1250).text), "1.25 s");
    assert_str(str_of(spell_bytes(1572864).text), "1.5 MiB");
    assert_str(str_of(spell_share(0.0001).text), "<0.1%");
    assert_str(str_of(spell_ms(NAN).text), "unknown");
}

TEST(a_swap_of_neighbours_is_one_edit)
{
    assert_int_equal(str_distance(STR("reprot"), STR("report")), 1);
    assert_int_equal(str_distance(STR("kitten"), STR("sitting")), 3);
    assert_int_equal(str_distance(STR(""), STR("top")), 3);
}
