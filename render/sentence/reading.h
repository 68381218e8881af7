/* The one reading of a sentence, which serves `cite`, the suggestions and `check`: the words that
 * bear on one number, and how closely each is tied to it. fit.h sets a reading against a fact. */
#pragma once

#include "facts/precision.h"
#include "facts/wording.h"
#include "sentence/words.h"

/* From the loosest. */
typedef enum {
    TIE_NONE,
    TIE_SECTION,   /* in the heading, or in what leads up to the paragraph */
    TIE_PARAGRAPH, /* in an earlier sentence */
    TIE_SENTENCE,
    TIE_CLAUSE,
    TIE_ATTACHED, /* only grammar stands between: "p95 of about 25 ms" */
    TIE_PLAIN,    /* and nothing else in the clause could change the sense; a cell's headings */
} Tie;

typedef struct {
    const Word *word;
    Tie tie;
    int weight;       /* by its tie, and then by its distance; above 0 */
    bool is_trailing; /* it comes after the number, or heads its column */
} Hint;

/* The weight of the nearest word with a tie. */
#define WEIGHT_OF(tie) (20 * (int)(tie))

/* Where the number stands in "from X to Y", "X → Y" or "Y, down from X". */
typedef enum { ORDER_NONE, ORDER_FROM, ORDER_TO } Order;

/* All zero is empty; it can be filled again and again. */
typedef struct {
    const Paragraph *paragraph;
    const Word *number;
    VEC(Hint) hints;
    Order order;
    const Word *partner;   /* the other number of such a pair, or NULL */
    const Word *direction; /* of the change that the number or its pair states; or NULL */
    bool is_difference;    /* the number is the size of a change, and not a level */
    bool is_in_doubt;      /* its sentence denies, supposes or reverses something */
    bool ends_its_clause;  /* nothing but attached words follows it there */
    bool opens_its_clause; /* nothing but fillers comes before it there */
    const Word *topic;     /* an unknown word that the clause is about: "Checkout takes 2 s" */
    /* WORD_GOAL, WORD_SETTING, WORD_GUESS or WORD_MEASURED; else WORD_OTHER. */
    WordRole intent;
    Tie intent_tie;
    const Word *intent_word;
} SentenceReading;

/* Reads around the word numbered `number`. */
void reading_make(SentenceReading *reading, const Paragraph *paragraph, size_t number);
void reading_free(SentenceReading *reading);

/* The "about" or "under" that stands before the number. */
Hedge reading_hedge(const SentenceReading *reading);

/* Adds what the sentence tells of the number: a hedge, a direction, or its partner's unit. */
void reading_surround(const SentenceReading *reading, Surroundings *around);

/* Whether the sentence speaks of the fix, or of the time after it. */
bool reading_names_the_change(const SentenceReading *reading);

/* Whether the sentence plainly names that side, even as the other end of a change. */
bool reading_names_side(const SentenceReading *reading, WordRole side);

/* Whether a percentile, a mean or the like is attached to the number. */
bool reading_names_a_statistic(const SentenceReading *reading);

/* False for a number that is part of a name, a date or a time: "OPS-121", "#12", "slow.go:38". */
bool reading_is_of_an_amount(const SentenceReading *reading);
