#include "facts/nearest.h"

#include "base/number.h"
#include "base/utf8.h"

/* Bytes compared, and columns shown. */
#define LONGEST_WANTED 48
#define LONGEST_NAME 256
#define LONGEST_SHOWN 90

/* The fewest edits that make `wanted` a part of `name`, as a title may be. */
static size_t edits(Str wanted, Str name)
{
    size_t costs[LONGEST_WANTED + 1], best = wanted.len;
    for (size_t i = 0; i <= wanted.len; i++)
        costs[i] = i;
    for (size_t at = 0; at < name.len; at++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= wanted.len; i++) {
            size_t swap = diagonal + (to_lower(wanted.ptr[i - 1]) != to_lower(name.ptr[at]));
            diagonal = costs[i];
            costs[i] = MIN(swap, MIN(costs[i], costs[i - 1]) + 1);
        }
        best = MIN(best, costs[wanted.len]);
    }
    return best;
}

void nearest_offer(Nearest *nearest, Str name)
{
    for (size_t i = 0; i < nearest->count; i++)
        if (str_equal(nearest->names[i], name))
            return;
    Str wanted = str_head(nearest->wanted, LONGEST_WANTED), start = str_head(name, LONGEST_NAME);
    size_t surplus = MAX(start.len, wanted.len) - MIN(start.len, wanted.len);
    size_t distance = edits(wanted, start) * (LONGEST_NAME + 1) + surplus;
    size_t place = nearest->count;
    nearest->count = MIN(place + 1, NEAREST_COUNT);
    for (; place > 0 && nearest->distances[place - 1] > distance; place--)
        if (place < NEAREST_COUNT) {
            nearest->names[place] = nearest->names[place - 1];
            nearest->distances[place] = nearest->distances[place - 1];
        }
    if (place < NEAREST_COUNT) {
        nearest->names[place] = name;
        nearest->distances[place] = distance;
    }
}

void nearest_list(const Nearest *nearest, Buf *text)
{
    for (size_t i = 0; i < nearest->count; i++) {
        buf_add(text, i > 0 ? STR(", ") : STR(""));
        add_quoted(text, nearest->names[i]);
    }
}

void add_on_one_line(Buf *line, Str text)
{
    for (text = str_trim(text); text.len > 0;) {
        buf_add(line, str_take_word(&text));
        buf_add(line, text.len > 0 ? STR(" ") : STR(""));
    }
}

void add_quoted(Buf *text, Str name)
{
    Str shown = utf8_head(name, LONGEST_SHOWN);
    buf_add_char(text, '"');
    add_on_one_line(text, shown);
    buf_add(text, shown.len < name.len ? STR("…\"") : STR("\""));
}
