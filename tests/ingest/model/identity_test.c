#include "model/identity.h"

#include "model/stacks.h"
#include "support/unit.h"

static void expect_name(const char *written, const char *tidy)
{
    Buf scratch = {0};
    FrameInfo frame = {.name = str_of(written)};
    assert_str(frame_identity(frame, false, &scratch).name, tidy);
    assert_str(frame_identity(frame, true, &scratch).name, written);
    vec_free(&scratch);
}

TEST(what_differs_between_runs_is_no_part_of_a_name)
{
    expect_name("JS:*total /srv/cart.js:2:14", "total");
    expect_name("LazyCompile:~total /srv/cart.js:2", "total");
    expect_name("shop::walk::h9397e29ee12209a6", "shop::walk");
    expect_name("parse.isra.0.constprop.3", "parse");
    expect_name("Cart$$Lambda$14/0x00007f3c.apply", "Cart$$Lambda.apply");
    expect_name("Cart$$SpringCGLIB$$FastClass$$1.invoke", "Cart$$SpringCGLIB$$FastClass.invoke");
    expect_name("0x7f3c00401a", "[unknown]");
    expect_name("vfs_read_[k]", "vfs_read");
}

TEST(encoded_names_become_readable)
{
    expect_name("_ZN4shop8checkoutEm", "shop::checkout");
    expect_name("_RNvCsbxQjNsTKZZh_4shop7to_json", "shop::to_json");
    expect_name("_$LT$a..B$u20$as$u20$c..D$GT$::next", "<a::B as c::D>::next");
    expect_name("shop::gr$uf6$$udf$e", "shop::größe");
    expect_name("Ljava/io/File;::read", "java/io/File::read");
    expect_name("Ljava/io/File;.read()I", "java/io/File.read()I");
}

TEST(ordinary_names_are_left_alone)
{
    expect_name("operator+", "operator+");
    expect_name("main.(*server).publish.func1", "main.(*server).publish.func1");
    expect_name("Lexer::next(char const*)", "Lexer::next(char const*)");
    expect_name("sha256", "sha256");
}

TEST(an_anonymous_function_is_named_by_its_position)
{
    Buf scratch = {0};
    FrameInfo frame =
        frame_identity((FrameInfo){.file = STR("/srv/app.js"), .start_line = 12}, false, &scratch);
    assert_str(frame.name, "(anonymous) app.js:12");
    assert_true(frame.flags & FUNCTION_ANONYMOUS);
    vec_free(&scratch);
}
