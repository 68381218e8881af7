#include "base/str.h"

#include "support/unit.h"

TEST(a_list_of_bytes_never_holds_nul)
{
    Str rest = STR("1,204\0 ms;x");
    assert_str(str_take_among(&rest, DIGITS ","), "1,204");
    assert_int_equal(str_take_until(&rest, ";?").len, 4);
    assert_str(rest, ";x");
    assert_str(str_take_until(&rest, "?"), ";x");
}
