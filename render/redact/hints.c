#include "redact/hints.h"

HintSet hints_add(Hints *hints, const char *words)
{
    HintSet all = 0;
    for (Str rest = str_of(words); rest.len > 0;) {
        Str start = str_head(str_take(&rest, '|'), HINT_BYTES);
        HintSet bit = (HintSet)1 << names_intern(&hints->starts, start) % 64;
        for (size_t place = 0; place < start.len; place++)
            hints->with_byte[place][(unsigned char)start.ptr[place]] |= bit;
        for (size_t place = start.len; place < HINT_BYTES; place++)
            for (size_t byte = 0; byte < COUNT_OF(hints->with_byte[place]); byte++)
                hints->with_byte[place][byte] |= bit;
        all |= bit;
    }
    return all;
}

HintSet hints_in(const Hints *hints, Str text)
{
    /* The words of which one byte, two bytes and the whole start have been seen. */
    HintSet one = 0, two = 0, found = 0;
    for (size_t i = 0; i < text.len + HINT_BYTES - 1; i++) {
        unsigned char byte = i < text.len ? (unsigned char)text.ptr[i] : 0;
        found |= two & hints->with_byte[2][byte];
        two = one & hints->with_byte[1][byte];
        one = hints->with_byte[0][byte];
    }
    return found;
}

void hints_free(Hints *hints)
{
    names_free(&hints->starts);
}
