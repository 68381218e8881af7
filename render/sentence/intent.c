#include "sentence/intent.h"

#include "base/number.h"

/* Words from "SLO" to its number, and words that are searched for an earlier number of its. */
#define INTENT_REACH 9
#define TAKEN_REACH 80

/* In "we missed the SLO: p95 was 25 ms", a clause of its own stands between the word and the
 * number.
 */
static bool is_cut_off(const SentenceReading *reading, const Word *word)
{
    bool is_past_colon = false;
    for (word++; word < reading->number; word++) {
        if (is_past_colon && word->means.role == WORD_VERB && is_letter(word->text.ptr[0]))
            return true;
        is_past_colon |= str_is(word->text, ":");
    }
    return false;
}

/* The nearest word that says the number is a goal, a setting or a guess. One that follows the
 * number must be attached, as in "a 100 ms SLO". */
void intent_find(SentenceReading *reading)
{
    int best = 0;
    vec_each (hint, &reading->hints) {
        const Word *word = hint->word;
        WordRole role = word->means.role;
        if (role < WORD_GOAL || role > WORD_MEASURED || hint->weight <= best)
            continue;
        bool is_here = paragraph_holds(reading->paragraph, word);
        bool governs = !is_here ? hint->tie == TIE_PLAIN
                       : hint->is_trailing
                           ? word - reading->number <= 2 && !word->means.is_weak &&
                                 hint->tie >= TIE_ATTACHED &&
                                 reading->number[1].means.role < WORD_FILLER
                           : hint->tie >= TIE_CLAUSE && reading->number - word <= INTENT_REACH;
        /* A bound anywhere after "SLO" or "criteria" is one of those. */
        governs |= role == WORD_GOAL && is_here && !hint->is_trailing &&
                   hint->tie >= TIE_SENTENCE && reading_hedge(reading).precision >= PRECISION_BELOW;
        if (governs) {
            best = hint->weight;
            reading->intent = role;
            reading->intent_tie =
                is_here && is_cut_off(reading, word) ? MIN(hint->tie, TIE_CLAUSE) : hint->tie;
            reading->intent_word = word;
        }
    }
}

bool reading_states_a_result(const SentenceReading *reading)
{
    vec_each (hint, &reading->hints)
        if (hint->tie >= TIE_ATTACHED && !hint->is_trailing &&
            is_one_of(hint->word->text, "is was are were takes took holds held hit reached"))
            return true;
    return false;
}

bool reading_has_a_verb(const SentenceReading *reading)
{
    vec_each (hint, &reading->hints)
        if (hint->tie >= TIE_CLAUSE && !hint->is_trailing &&
            (hint->word->means.role == WORD_VERB || word_is_direction(hint->word)))
            return true;
    return false;
}

bool reading_may_be_unmeasured(const SentenceReading *reading)
{
    if (reading->intent < WORD_GOAL || reading->intent > WORD_GUESS)
        return false;
    /* In "with a timeout of 5 s p95 is 25 ms", an earlier number has taken the word. */
    bool follows_number = false;
    for (const Word *word = reading->number;
         word > reading->paragraph->words && reading->number - word <= TAKEN_REACH;) {
        if (--word == reading->intent_word && follows_number)
            return false;
        follows_number |= word->means.role == WORD_NUMBER;
    }
    /* "You will see that p95 is 25 ms" states a result, and "the SLO for search is 25 ms" none. */
    return !reading_states_a_result(reading) ||
           (reading->intent != WORD_GUESS && !reading->intent_word->means.is_weak);
}
