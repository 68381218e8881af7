/* A block of text as words, phrases and numbers, each with its meaning from the vocabulary. */
#pragma once

#include "base/arena.h"
#include "facts/direction.h"
#include "facts/quantity.h"
#include "sentence/vocabulary.h"

typedef struct {
    Str text; /* a part of its paragraph's */
    Meaning means;
    bool is_code;
} Word;

/* Bytes of a paragraph that Markdown sets apart. */
typedef struct {
    size_t from, to;
    bool is_citation; /* else it is code */
} Span;

typedef VEC(Span) Spans;

typedef struct Paragraph Paragraph;

/* A paragraph, a heading or a table's cell, and the text around it that bears on its meaning. Each
 * pointer may be NULL. */
struct Paragraph {
    Str text;
    Word *words;
    size_t count;
    const Paragraph *column;  /* the heading of a cell's column */
    const Paragraph *left;    /* the cell before it in its row */
    const Paragraph *lead;    /* what introduces its list or its table, or the paragraph before */
    const Paragraph *heading; /* of its section */
};

/* Reads `text`, whose `spans` are in order and may be NULL. Every citation gets a WORD_NUMBER, even
 * if its text holds none. The result and a copy of the text go in `arena`. */
Paragraph *paragraph_read(const Vocabulary *vocabulary, Str text, const Spans *spans, Arena *arena);

/* The place of the first number that ends at or after byte `from`; `count` if there is none. */
size_t paragraph_number_at(const Paragraph *paragraph, size_t from);

static inline size_t word_offset(const Paragraph *paragraph, const Word *word)
{
    return (size_t)(word->text.ptr - paragraph->text.ptr);
}

static inline bool paragraph_holds(const Paragraph *paragraph, const Word *word)
{
    return word->text.ptr >= paragraph->text.ptr &&
           word->text.ptr < paragraph->text.ptr + paragraph->text.len;
}

static inline bool word_is_side(const Word *word)
{
    return word->means.role == WORD_BEFORE || word->means.role == WORD_AFTER;
}

static inline bool word_is_direction(const Word *word)
{
    return word->means.role >= WORD_UP && word->means.role <= WORD_WORSE;
}

/* `word` may be NULL. */
static inline Direction word_direction(const Word *word)
{
    return word && word_is_direction(word) ? (Direction)(DIRECTION_UP + word->means.role - WORD_UP)
                                           : DIRECTION_NONE;
}
