#include "verify/text_diff.h"

#include "base/number.h"

/* Pieces in a row that must agree for two readings to be back in step. */
#define IN_STEP 3

/* Within this many pieces, any mix of added and removed ones is recognised. Further on, only a
 * stretch that is all added, all removed or all replaced is, so that the time stays linear. */
#define NEARBY 48

/* Bytes quoted on each side of a difference, and of the difference itself. */
#define CONTEXT 30
#define LONGEST_QUOTE 120

typedef struct {
    const Piece *at;
    size_t len;
} Stretch;

typedef struct {
    size_t found, due;
} Skip;

static Stretch stretch_from(Stretch stretch, size_t from)
{
    return from ? (Stretch){stretch.at + from, stretch.len - from} : stretch;
}

/* Removes the text up to the end of the next number, and returns what came before that number. */
static Str take_figure(Str *rest, bool *has_figure)
{
    Str words = str_take_while(rest, is_not_digit);
    *has_figure = str_take_among(rest, DIGITS ".,").len > 0;
    return words;
}

size_t pieces_count_figures(const Pieces *pieces)
{
    size_t count = 0;
    bool has_figure;
    vec_each (piece, pieces)
        for (Str rest = piece->text; rest.len > 0; count += has_figure)
            if (str_ends(take_figure(&rest, &has_figure), "&#"))
                has_figure = false;
    return count;
}

static bool have_same_words(Str a, Str b)
{
    bool same = true, in_a, in_b;
    while (same && a.len + b.len > 0)
        same = str_equal(take_figure(&a, &in_a), take_figure(&b, &in_b)) && in_a == in_b;
    return same;
}

static bool is_continuation(Str text, size_t at)
{
    return at < text.len && (text.ptr[at] & 0xC0) == 0x80;
}

static void add_unescaped(Buf *buf, Str text)
{
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    while (text.len > 0) {
        size_t i = 0;
        while (i < COUNT_OF(entities) && !str_eat(&text, entities[i]))
            i++;
        buf_add_char(buf, *(i < COUNT_OF(entities) ? &"<>&\"'"[i] : text.ptr));
        text = str_from(text, i == COUNT_OF(entities));
    }
}

/* `text` without most of its first `head` and last `tail` bytes, cut at spaces where it can be. */
static Str quote(Str text, size_t head, size_t tail, Arena *arena)
{
    size_t from = head > CONTEXT ? head - CONTEXT : 0;
    size_t last = MIN(text.len - tail, head + LONGEST_QUOTE), to = MIN(last + CONTEXT, text.len);
    size_t space = str_find_char(str_from(str_head(text, head), from), ' ');
    if (from > 0 && space != STR_NOWHERE)
        from += space + 1;
    space = str_find_last_char(str_from(str_head(text, to), last), ' ');
    if (to < text.len && space != STR_NOWHERE)
        to = last + space;
    while (from < to && is_continuation(text, from))
        from++;
    while (to > from && is_continuation(text, to))
        to--;
    Buf plain = {0};
    add_unescaped(&plain, str_from(str_head(text, to), from));
    Str quoted = arena_printf(arena, "%s%.*s%s", from > 0 ? "…" : "", STR_ARG(buf_str(&plain)),
                              to < text.len ? "…" : "");
    vec_free(&plain);
    return quoted;
}

static Difference difference_of(Piece place, Str found, Str due, Arena *arena)
{
    size_t head = str_common_prefix(found, due);
    size_t tail = str_common_suffix(str_from(found, head), str_from(due, head));
    return (Difference){place, quote(found, head, tail, arena), quote(due, head, tail, arena),
                        have_same_words(found, due)};
}

static Str joined(Stretch stretch, Arena *arena)
{
    Buf text = {0};
    for (size_t i = 0; i < stretch.len; i++) {
        buf_add(&text, i > 0 ? STR(" ") : STR(""));
        buf_add(&text, stretch.at[i].text);
    }
    Str kept = arena_copy(arena, buf_str(&text));
    vec_free(&text);
    return kept;
}

static void compare_in_pairs(Stretch found, Stretch due, Differences *differences, Arena *arena)
{
    for (size_t i = 0; i < found.len; i++)
        if (!str_equal(found.at[i].text, due.at[i].text))
            vec_push(differences,
                     difference_of(found.at[i], found.at[i].text, due.at[i].text, arena));
}

static bool is_in_step(Stretch found, Stretch due, Skip skip)
{
    if (skip.found > found.len || skip.due > due.len)
        return false;
    found = stretch_from(found, skip.found);
    due = stretch_from(due, skip.due);
    for (size_t i = 0; i < IN_STEP; i++) {
        if (i == found.len || i == due.len)
            return found.len == due.len;
        if (!str_equal(found.at[i].text, due.at[i].text))
            return false;
    }
    return true;
}

/* The least that must be passed over to get back in step. */
static Skip find_skip(Stretch found, Stretch due)
{
    for (size_t far = 1; far < MAX(found.len, due.len); far++) {
        size_t stride = far <= NEARBY ? 1 : far;
        for (size_t less = 0; less <= far; less += stride) {
            if (is_in_step(found, due, (Skip){far, far - less}))
                return (Skip){far, far - less};
            if (is_in_step(found, due, (Skip){far - less, far}))
                return (Skip){far - less, far};
        }
    }
    return (Skip){found.len, due.len};
}

/* Whether only digits differ, nearly everywhere. However many they are, each then has its pair. */
static bool are_laid_out_alike(Stretch found, Stretch due)
{
    size_t reworded = 0;
    for (size_t i = 0; found.len == due.len && i < found.len; i++)
        reworded += !have_same_words(found.at[i].text, due.at[i].text);
    return found.len == due.len && reworded < IN_STEP;
}

void pieces_compare(const Pieces *all_found, const Pieces *all_due, Differences *differences,
                    Arena *arena)
{
    Stretch found = {all_found->at, all_found->len}, due = {all_due->at, all_due->len};
    if (are_laid_out_alike(found, due)) {
        compare_in_pairs(found, due, differences, arena);
        return;
    }
    Piece place = {.what = "the text"};
    while (found.len + due.len > 0) {
        if (found.len > 0)
            place = found.at[0];
        bool agree = found.len > 0 && due.len > 0 && str_equal(found.at[0].text, due.at[0].text);
        Skip skip = agree ? (Skip){1, 1} : find_skip(found, due);
        Stretch odd_found = {found.at, skip.found}, odd_due = {due.at, skip.due};
        if (skip.found == skip.due)
            compare_in_pairs(odd_found, odd_due, differences, arena);
        else
            vec_push(differences,
                     difference_of(place, joined(odd_found, arena), joined(odd_due, arena), arena));
        found = stretch_from(found, skip.found);
        due = stretch_from(due, skip.due);
    }
}
