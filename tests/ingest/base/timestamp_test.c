#include "support/unit.h"

#include "base/timestamp.h"

static int64_t seconds_of(const char *text)
{
    Timestamp time = {0};
    assert_true(parse_timestamp(str_of(text), &time));
    return time.seconds;
}

/* The expected values are those of `date -u +%s -d TEXT`. */
TEST(timestamp_counts_seconds_from_1970_across_leap_years)
{
    assert_int_equal(seconds_of("1970-01-01T00:00:00Z"), 0);
    assert_int_equal(seconds_of("2000-02-29T23:59:59Z"), 951868799);
    assert_int_equal(seconds_of("2100-03-01 00:00:00"), 4107542400);
}

TEST(timestamp_zones_name_the_same_moment)
{
    int64_t utc = seconds_of("2026-01-01T00:30:00Z");
    assert_int_equal(seconds_of("2026-01-01T06:00:00+05:30"), utc);
    assert_int_equal(seconds_of("2025-12-31T16:30:00-0800"), utc);
}

TEST(timestamp_fractions_may_have_any_length)
{
    Timestamp early, late;
    assert_true(parse_timestamp(STR("2026-01-01T00:00:00.75Z"), &early));
    assert_true(parse_timestamp(STR("2026-01-01T00:00:02.000000001999Z"), &late));
    assert_near(seconds_between(early, late), 1.250000001, 1e-12);
}

TEST(timestamp_refuses_other_text)
{
    const char *const texts[] = {"",           "2026-13-01T00:00:00Z",  "2026-01-01T00:00",
                                 "2026-01-01", "2026-01-01T00:00:00.Z", "2026-01-01T00:00:00Zulu"};
    Timestamp time;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(parse_timestamp(str_of(texts[i]), &time));
}
