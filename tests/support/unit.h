/* Unit tests, on cmocka. TEST(name) { ... } defines a test and registers it.
 * `unit-tests PATTERN` runs those whose names match, with * for any text. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The name belongs to base/error.h here; tests use fail_msg. */
#undef fail

#include "base/error.h"

#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

void unit_register(const char *name, CMUnitTestFunction test);

#define TEST(name)                                                 \
    static void name(void **state);                                \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        unit_register(#name, name);                                \
    }                                                              \
    static void name(__attribute__((unused)) void **state)

void assert_str_at(Str got, const char *want, const char *file, int line);
void assert_near_at(double got, double want, double margin, const char *file, int line);

#define assert_str(got, want) assert_str_at((got), (want), __FILE__, __LINE__)
#define assert_near(got, want, margin) assert_near_at((got), (want), (margin), __FILE__, __LINE__)
