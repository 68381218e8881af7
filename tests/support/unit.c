#include "support/unit.h"

#include <math.h>

#include "base/mem.h"

static VEC(struct CMUnitTest) tests;

void unit_register(const char *name, CMUnitTestFunction test)
{
    vec_push(&tests, (struct CMUnitTest){.name = name, .test_func = test});
}

void assert_str_at(Str got, const char *want, const char *file, int line)
{
    if (str_is(got, want))
        return;
    print_error("got \"%.*s\", expected \"%s\"\n", STR_ARG(got), want);
    _fail(file, line);
}

void assert_near_at(double got, double want, double margin, const char *file, int line)
{
    if (fabs(got - want) <= margin)
        return;
    print_error("got %.12g, expected %.12g within %g\n", got, want, margin);
    _fail(file, line);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("flamecite", tests.at, tests.len, NULL, NULL) != 0;
}
