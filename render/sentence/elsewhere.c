#include "sentence/elsewhere.h"

/* Words that are searched before a number, and words in a phrase that commas set apart. */
#define REACH 40
#define LONGEST_ASIDE 5

/* The word that is `step` away, or one that ends a sentence where the paragraph has none. */
static const Word *beside(const SentenceReading *reading, const Word *word, ptrdiff_t step)
{
    static const Word edge = {.means.role = WORD_STOP};
    const Paragraph *paragraph = reading->paragraph;
    if (!paragraph_holds(paragraph, word))
        return &edge;
    ptrdiff_t place = word - paragraph->words + step;
    return place < 0 || place >= (ptrdiff_t)paragraph->count ? &edge : &paragraph->words[place];
}

static WordRole role_beside(const SentenceReading *reading, const Word *word, ptrdiff_t step)
{
    return beside(reading, word, step)->means.role;
}

/* In "Last year, p95 was", the words before the comma hold until a "but" or a "now". `first` is
 * where they start, less any "in the", and `last` where they end. */
static bool opens_the_sentence(const SentenceReading *reading, const Word *first, const Word *last)
{
    ptrdiff_t step = -1;
    step -= role_beside(reading, first, step) == WORD_THE;
    step -= role_beside(reading, first, step) == WORD_PREPOSITION;
    if (role_beside(reading, first, step) != WORD_STOP ||
        role_beside(reading, last, 1) != WORD_COMMA)
        return false;
    for (const Word *word = last; word < reading->number; word++)
        if (word->means.role >= WORD_CLAUSE || word_is_side(word))
            return false;
    return last < reading->number;
}

/* Whether the `count` words that start with the hint's speak of the number. */
static bool bears_on_number(const SentenceReading *reading, const Hint *hint, ptrdiff_t count)
{
    return hint->tie >= TIE_CLAUSE ||
           (hint->tie == TIE_SENTENCE &&
            opens_the_sentence(reading, hint->word, hint->word + count - 1));
}

/* "In 2024", but not "in 2000 requests". */
static bool opens_a_year(const SentenceReading *reading, const Word *word)
{
    Str year = beside(reading, word, 1)->text;
    return str_is_caseless(word->text, "in") && year.len == 4 && str_starts(year, "20") &&
           str_all(year, is_digit) && role_beside(reading, word, 2) >= WORD_FILLER;
}

Str reading_elsewhere(const SentenceReading *reading)
{
    vec_each (hint, &reading->hints) {
        if ((hint->word->means.senses & ELSEWHERE) && bears_on_number(reading, hint, 1))
            return hint->word->text;
        if (opens_a_year(reading, hint->word) && bears_on_number(reading, hint, 2))
            return hint->word[1].text;
    }
    return STR("");
}

static bool may_be_a_name(const Word *word)
{
    return word->means.role == WORD_OTHER && !word->means.senses && word->text.len > 1 &&
           is_letter(word->text.ptr[0]) && !is_common_word(word->text);
}

/* A word that the vocabulary lacks is taken for a verb before "a": "Billing reports a p99 of". */
static bool is_verb(const SentenceReading *reading, const Word *word)
{
    return (word->means.role == WORD_VERB && is_letter(word->text.ptr[0])) ||
           is_one_of(word->text, "has had") ||
           (word->means.role == WORD_OTHER && is_one_of(beside(reading, word, 1)->text, "a an"));
}

/* The one word that is the subject of the verb before the number, as in "Billing has" and "Billing,
 * for comparison, has"; or NULL. */
static const Word *lone_subject(const SentenceReading *reading)
{
    const Word *number = reading->number;
    ptrdiff_t step = -1;
    for (; !is_verb(reading, beside(reading, number, step)); step--)
        if (role_beside(reading, number, step) >= WORD_CLAUSE || step < -REACH)
            return NULL;
    /* "Result is 49,995 rows" says what the number is, and not whose. */
    if (is_one_of(number[step].text, "is was") &&
        role_beside(reading, number, step + 1) != WORD_PREPOSITION)
        return NULL;
    while (is_verb(reading, beside(reading, number, step)) ||
           role_beside(reading, number, step) == WORD_FILLER)
        step--;
    if (role_beside(reading, number, step) == WORD_COMMA) {
        ptrdiff_t limit = --step - LONGEST_ASIDE;
        for (; role_beside(reading, number, step) != WORD_COMMA; step--)
            if (role_beside(reading, number, step) >= WORD_CLAUSE || step < limit)
                return NULL;
        step--;
    }
    return role_beside(reading, number, step - 1) >= WORD_COMMA ? beside(reading, number, step)
                                                                : NULL;
}

const Word *reading_owner(const SentenceReading *reading)
{
    vec_each (hint, &reading->hints) {
        const Word *word = hint->word, *next = beside(reading, word, 1);
        bool possesses = is_one_of(next->text, "'s ’s") && !hint->is_trailing &&
                         role_beside(reading, word, -1) >= WORD_PREPOSITION;
        /* "With the billing service stubbed" tells a condition. */
        bool is_system = is_system_noun(next->text) &&
                         (!hint->is_trailing || role_beside(reading, word, 2) >= WORD_COMMA);
        bool is_named_for = is_one_of(beside(reading, word, -1)->text, "for of") &&
                            is_capital(word->text.ptr[0]) && !hint->is_trailing;
        if ((possesses || is_system || is_named_for) && may_be_a_name(word) &&
            bears_on_number(reading, hint, possesses || is_system ? 2 : 1))
            return word;
    }
    const Word *subject = lone_subject(reading);
    return subject && may_be_a_name(subject) ? subject : NULL;
}
