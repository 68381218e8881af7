/* Units of time as pprof and speedscope files name them. */
#pragma once

#include "base/str.h"

/* The power of ten that turns `unit` into nanoseconds; -1 when it is no unit of time. */
static inline int time_unit_places(Str unit)
{
    static const char *const names[][3] = {{"nanoseconds", "nanosecond", "ns"},
                                           {"microseconds", "microsecond", "us"},
                                           {"milliseconds", "millisecond", "ms"},
                                           {"seconds", "second", "s"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t spelling = 0; spelling < COUNT_OF(names[i]); spelling++)
            if (str_is_caseless(unit, names[i][spelling]))
                return 3 * (int)i;
    return -1;
}
