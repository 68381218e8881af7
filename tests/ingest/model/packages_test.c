#include "model/packages.h"

#include "support/unit.h"

static void expect_package(const char *name, const char *file, const char *package)
{
    Stacks stacks;
    stacks_init(&stacks);
    Function function = {.name = names_intern(&stacks.names, str_of(name)),
                         .file = names_intern(&stacks.names, str_of(file))};
    assert_str(package_of(&stacks, stacks_function(&stacks, function)).name, package);
    stacks_free(&stacks);
}

TEST(a_java_package_has_two_parts_unless_those_name_a_host_of_projects)
{
    expect_package("com.sunrise.shop.Cart.add", "", "com.sunrise");
    expect_package("com.sun.tools.javac.Main.compile", "", "com.sun.tools.javac");
    expect_package("io.github.resilience4j.Retry.run", "", "io.github.resilience4j");
    expect_package("org/apache/catalina/Valve.invoke", "", "org/apache/catalina");
}

TEST(only_a_folder_with_a_version_holds_pythons_own_library)
{
    expect_package("loads", "/usr/lib/python3.11/json/decoder.py", "json");
    expect_package("total", "/var/lib/python-apps/shop/cart.py", "");
}
