#include "writeup/link_text.h"

#include "base/number.h"

/* Bytes after a number that can hold its unit, or the other end of its range. */
#define NUMBER_REACH 80

static bool is_verbatim(const WriteUp *writeup, const Part *part)
{
    return str_has_prefix(str_from(writeup->source, part->at), part->text);
}

/* These would make an image or a reference of the link, or escape its bracket. */
static bool may_open_link(Str before)
{
    return !str_ends(before, "!") && !str_ends(before, "]") && !str_ends(before, "\\");
}

/* A link can go around plain text, which may run over a line's end, or around a whole code span. */
static LinkText place_text(const WriteUp *writeup, const Passage *passage, Str text, size_t offset)
{
    LinkText placed = {.text = text};
    if (passage_has_digit_beside(passage, offset, offset + text.len))
        return placed;
    size_t first = passage_part(passage, offset),
           last = passage_part(passage, offset + text.len - 1);
    const Part *parts = writeup->parts.at;
    if (parts[first].kind == PART_CODE) {
        size_t at = parts[first].at;
        Str before = str_head(writeup->source, at),
            after = str_from(writeup->source, at + text.len);
        if (str_equal(parts[first].text, text) && is_verbatim(writeup, &parts[first]) &&
            str_eat_end(&before, "`") && str_eat(&after, "`") && !str_starts(after, "`") &&
            may_open_link(before))
            return (LinkText){text, at - 1, at + text.len + 1};
        return placed;
    }
    for (size_t i = first; i <= last; i++)
        if (parts[i].kind != PART_TEXT && parts[i].kind != PART_SOFT_BREAK)
            return placed;
    size_t from = passage_source(passage, writeup, offset);
    if (!may_open_link(str_head(writeup->source, from)) || !is_verbatim(writeup, &parts[last]))
        return placed;
    return (LinkText){text, from, passage_source(passage, writeup, offset + text.len - 1) + 1};
}

/* Reads "369–496 ms" as one number, and returns where it ends. */
static size_t read_digits(NumberText *result, Str text, size_t from)
{
    quantity_find(text, from, &result->quantity);
    Quantity high;
    if (quantity_find(text, result->quantity.to, &high) && high.sign == 0 &&
        is_one_of(str_from(str_head(text, high.from), result->quantity.to), "- –")) {
        result->low = result->quantity;
        result->quantity = high;
    }
    return result->quantity.to;
}

/* Takes in the noun that a bare number counts, or the direction that follows it. */
static size_t extend(const NumberText *result, const SentenceReading *reading, size_t to)
{
    const Paragraph *paragraph = reading->paragraph;
    const Word *end = paragraph->words + paragraph->count, *next = reading->number + 1;
    while (next < end && word_offset(paragraph, next) < to)
        next++;
    bool is_bare = result->quantity.unit.scale == 0 && result->quantity.multiplier > 0;
    bool is_noun = next < end && is_bare && next->means.role == WORD_MEASURE &&
                   (next->means.senses & THINGS) &&
                   (str_ends(next->text, "s") || str_ends(next->text, "/op"));
    bool is_taken = next < end && (next == reading->direction || is_noun) &&
                    word_offset(paragraph, next) == to + 1;
    return is_taken ? to + 1 + next->text.len : to;
}

NumberText number_text(const WriteUp *writeup, const Passage *passage, const PlainNumber *number,
                       const SentenceReading *reading)
{
    NumberText result = {.around.heading = number->heading};
    Str text = number->paragraph->text;
    size_t from = word_offset(number->paragraph, reading->number);
    size_t plain_to = fraction_find(reading->number->text, &result.fraction)
                          ? from + reading->number->text.len
                          : read_digits(&result, str_head(text, from + NUMBER_REACH), from);
    size_t to = extend(&result, reading, plain_to);
    result.bare = place_text(writeup, passage, str_from(str_head(text, to), from), from);
    if (result.bare.to == 0) {
        to = plain_to;
        result.bare = place_text(writeup, passage, str_from(str_head(text, to), from), from);
    }
    Hedge hedge = precision_before(str_head(text, from));
    result.precision = hedge.precision;
    /* "About" does its work from outside the link, but a bound must be inside. */
    result.whole =
        hedge.precision < PRECISION_BELOW
            ? result.bare
            : place_text(writeup, passage, str_from(str_head(text, to), hedge.from), hedge.from);
    result.around.following = str_head(str_from(text, to), NUMBER_REACH);
    reading_surround(reading, &result.around);
    if (result.quantity.unit.scale == 0)
        result.quantity.unit =
            result.around.heading.scale > 0 ? result.around.heading : result.around.nearby;
    return result;
}
