/* Whether a sentence states its number as a result, or as a goal, a setting or a guess. */
#pragma once

#include "sentence/reading.h"

/* Sets the intent of a reading whose hints are complete. */
void intent_find(SentenceReading *reading);

/* Whether the number follows "is", "was" or the like. */
bool reading_states_a_result(const SentenceReading *reading);

/* Whether a known verb, or a word such as "fell", leads up to the number in its clause. */
bool reading_has_a_verb(const SentenceReading *reading);

/* Whether the words make a goal, a setting or a guess of the number, even if a fact equals it. */
bool reading_may_be_unmeasured(const SentenceReading *reading);
