#include "sentence/reading.h"

#include "base/number.h"
#include "sentence/intent.h"

/* Words on each side of a number that are read, and words of the text around its paragraph. */
#define REACH 80
#define OUTER_REACH 40
/* A heading of more words is a sentence, and may mention what it does not name. */
#define LONGEST_LABEL 6
/* Cells to the left, and paragraphs above, that may hold the subject. */
#define OUTER_STEPS 6
/* Words between the two numbers of "from X to Y". */
#define PAIR_REACH 6

typedef struct {
    SentenceReading *reading;
    const Word *first, *end; /* the words in reach */
    const Word *number;
} Reach;

/* The start and the end of the text count as the end of a sentence. */
static WordRole role_at(const Reach *reach, const Word *word, ptrdiff_t step)
{
    ptrdiff_t place = word - reach->first + step;
    return place < 0 || place >= reach->end - reach->first ? WORD_STOP : word[step].means.role;
}

static void add_hint(SentenceReading *reading, const Word *word, Tie tie, size_t distance,
                     bool is_trailing)
{
    if (word->means.role == WORD_NUMBER)
        return;
    int weight = WEIGHT_OF(MIN(tie, TIE_ATTACHED)) - (int)MIN(distance, 19);
    vec_push(&reading->hints, (Hint){word, tie, weight, is_trailing});
}

/* How many fillers, such as "about", stand right before the word. */
static ptrdiff_t fillers_before(const Reach *reach, const Word *word)
{
    ptrdiff_t count = 0;
    while (role_at(reach, word, -count - 1) == WORD_FILLER)
        count++;
    return count;
}

static WordRole role_before(const Reach *reach, const Word *word)
{
    return role_at(reach, word, -fillers_before(reach, word) - 1);
}

/* The nearest number in the direction of `step`, within the clause. */
static const Word *next_number(const Reach *reach, ptrdiff_t step)
{
    for (ptrdiff_t i = 1; i <= PAIR_REACH && role_at(reach, reach->number, i * step) < WORD_CLAUSE;
         i++)
        if (role_at(reach, reach->number, i * step) == WORD_NUMBER)
            return reach->number + i * step;
    return NULL;
}

static bool is_pair(const Reach *reach, const Word *from, const Word *to)
{
    if (!from || !to || role_before(reach, to) != WORD_TO)
        return false;
    const Word *joint = to - fillers_before(reach, to) - 1;
    return role_before(reach, from) == WORD_FROM || !is_letter(joint->text.ptr[0]);
}

static void find_pair(const Reach *reach)
{
    SentenceReading *reading = reach->reading;
    const Word *earlier = next_number(reach, -1), *later = next_number(reach, 1);
    if (is_pair(reach, earlier, reach->number)) {
        reading->order = ORDER_TO;
        reading->partner = earlier;
    } else if (is_pair(reach, reach->number, later)) {
        reading->order = ORDER_FROM;
        reading->partner = later;
    } else if (role_before(reach, reach->number) == WORD_FROM) {
        reading->order = ORDER_FROM;
    } else if (role_before(reach, reach->number) == WORD_TO) {
        reading->order = ORDER_TO;
    }
}

/* Unknown words that only say where: "the mean on the bad release was". */
static bool tells_where(const Reach *reach, ptrdiff_t step)
{
    ptrdiff_t first = step, last = step;
    while (first > step - 2 && role_at(reach, reach->number, first - 1) == WORD_OTHER)
        first--;
    while (last < step + 2 && role_at(reach, reach->number, last + 1) == WORD_OTHER)
        last++;
    return last - first < 2 && role_at(reach, reach->number, last + 1) == WORD_VERB &&
           role_at(reach, reach->number, first - 1) == WORD_THE &&
           role_at(reach, reach->number, first - 2) == WORD_PREPOSITION;
}

static WordRole listed_role(const Reach *reach, const Word *joint, ptrdiff_t step)
{
    ptrdiff_t at = step;
    while (role_at(reach, joint, at) == WORD_THE || role_at(reach, joint, at) == WORD_FILLER ||
           role_at(reach, joint, at) == WORD_AND || role_at(reach, joint, at) == WORD_COMMA)
        at += step;
    return role_at(reach, joint, at) == WORD_AFTER ? WORD_BEFORE : role_at(reach, joint, at);
}

/* "p50, p95 and the p99 were", "before and after". */
static bool joins_a_list(const Reach *reach, const Word *joint)
{
    WordRole role = listed_role(reach, joint, -1);
    return role >= WORD_NAME && role <= WORD_BEFORE && role == listed_role(reach, joint, 1);
}

/* "After the fix, p95 is", "excluding callees, it takes", and "it got slower, by 20%". */
static bool is_passable_comma(const Reach *reach, ptrdiff_t step)
{
    const Word *comma = reach->number + step;
    ptrdiff_t before = -fillers_before(reach, comma) - 1;
    WordRole side = role_at(reach, comma, before), opener = role_at(reach, comma, before - 1);
    if (side == WORD_MEASURE && opener >= WORD_CLAUSE)
        return comma[before].means.senses & (ONLY_SELF | WITH_CALLEES | ALL_SUBJECTS);
    return role_at(reach, comma, 1) == WORD_BY || ((side == WORD_BEFORE || side == WORD_AFTER) &&
                                                   opener >= WORD_FILLER && opener != WORD_VERB);
}

/* Whether the word at `step` before the number carries on the words that are attached to it. */
static bool attaches_backwards(const Reach *reach, ptrdiff_t step)
{
    const Word *number = reach->number;
    switch (role_at(reach, number, step)) {
    case WORD_NUMBER:
        return number + step == reach->reading->partner;
    case WORD_THE: /* "the 466 ms" refers to a number that was described elsewhere */
        return step < -1;
    case WORD_PREPOSITION: /* "p95 of 466 ms", but not "all of 466 ms" or "the gain on 466 ms" */
        return step < -1 - fillers_before(reach, number) ||
               (role_at(reach, number, step - 1) != WORD_FILLER &&
                role_at(reach, number, step - 1) != WORD_DIFFERENCE);
    case WORD_OPEN:
        return step >= -1 - fillers_before(reach, number);
    case WORD_AND:
        return joins_a_list(reach, number + step);
    case WORD_COMMA:
        return joins_a_list(reach, number + step) || is_passable_comma(reach, step);
    case WORD_OTHER:
        return tells_where(reach, step);
    case WORD_THE_CHANGE:
    case WORD_CONTRAST:
    case WORD_DOUBT:
    case WORD_CLOSE:
    case WORD_CLAUSE:
    case WORD_STOP:
        return false;
    default:
        return true;
    }
}

/* In "the baseline p95 fell to 24 ms" and "after the fix it fell from 466 ms", the side that is
 * named is not the number's. Nor is one that follows "from", far from the number. */
static bool is_other_end(const SentenceReading *reading, const Word *word, bool is_past_joint)
{
    return is_past_joint && word_is_side(word) &&
           (reading->order == ORDER_FROM || word->means.role == WORD_BEFORE);
}

/* Returns how many words before the number are attached to it. */
static ptrdiff_t attach_leading(const Reach *reach)
{
    SentenceReading *reading = reach->reading;
    ptrdiff_t count = 0;
    while (attaches_backwards(reach, -count - 1))
        count++;
    WordRole bound = role_at(reach, reach->number, -count - 1);
    Tie tie = bound >= WORD_COMMA || bound == WORD_AND        ? TIE_PLAIN
              : bound == WORD_CONTRAST || bound == WORD_DOUBT ? TIE_CLAUSE
                                                              : TIE_ATTACHED;
    bool has_article = role_at(reach, reach->number, -count - 2) == WORD_THE;
    if (bound == WORD_OTHER && count > 0 &&
        role_at(reach, reach->number, -count - 2 - has_article) >= WORD_CLAUSE) {
        /* In "the function `parse` takes", the unknown word only describes the name. */
        if (has_article && role_at(reach, reach->number, -count) == WORD_NAME)
            tie = TIE_PLAIN;
        else
            reading->topic = reach->number - count - 1;
    }
    /* "A and B were 1 and 2": the first number may belong to words that were not understood. */
    if ((bound == WORD_AND || bound == WORD_COMMA) &&
        role_at(reach, reach->number, 2) == WORD_NUMBER &&
        (role_at(reach, reach->number, 1) == WORD_AND ||
         role_at(reach, reach->number, 1) == WORD_COMMA))
        tie = TIE_CLAUSE;
    bool is_past_joint = false;
    for (ptrdiff_t i = 1; i <= count; i++) {
        const Word *word = reach->number - i;
        is_past_joint |= word->means.role == WORD_FROM || word->means.role == WORD_TO;
        if (word_is_direction(word) && !reading->direction)
            reading->direction = word;
        WordRole opener = role_before(reach, word) == WORD_THE ? role_at(reach, word, -2)
                                                               : role_before(reach, word);
        bool is_origin = word_is_side(word) && opener == WORD_FROM && i > 3;
        if (!is_origin && !is_other_end(reading, word, is_past_joint))
            add_hint(reading, word, tie, (size_t)i, false);
    }
    return count;
}

/* "25% of CPU time", "466 ms before the fix", "20× faster". Returns how many words that takes. */
static ptrdiff_t attach_trailing(const Reach *reach)
{
    SentenceReading *reading = reach->reading;
    ptrdiff_t count = 0;
    for (;; count++) {
        WordRole role = role_at(reach, reach->number, count + 1);
        if (role >= WORD_UP && role <= WORD_WORSE && count == 0) {
            reading->direction = reach->number + 1;
            reading->is_difference = true;
        } else if ((role < WORD_NAME || role > WORD_AFTER) && role != WORD_FILLER &&
                   role != WORD_THE && role != WORD_PREPOSITION && role != WORD_GOAL &&
                   role != WORD_SETTING) {
            break;
        }
    }
    /* Words that run on, as in "of the lock holder's time", may be about something else. */
    WordRole bound = role_at(reach, reach->number, count + 1);
    reading->ends_its_clause = bound >= WORD_CLAUSE;
    Tie tie = bound == WORD_NUMBER ? TIE_CLAUSE : bound == WORD_OTHER ? TIE_ATTACHED : TIE_PLAIN;
    for (ptrdiff_t i = 1; i <= count; i++)
        add_hint(reading, reach->number + i, tie, (size_t)i - 1, true);
    return count;
}

/* The words beyond the attached ones, in the direction of `step`. */
static void add_loose(const Reach *reach, ptrdiff_t attached, ptrdiff_t step)
{
    SentenceReading *reading = reach->reading;
    Tie tie = TIE_CLAUSE;
    size_t distance = step > 0 ? 4 : 0;
    ptrdiff_t room = step > 0 ? reach->end - reach->number - 1 : reach->number - reach->first;
    for (ptrdiff_t i = attached + 1; i <= room; i++, distance++) {
        const Word *word = reach->number + i * step;
        WordRole role = word->means.role;
        if (role == WORD_STOP && step > 0)
            break;
        Tie looser = role == WORD_STOP                           ? TIE_PARAGRAPH
                     : role == WORD_CLAUSE || role == WORD_COMMA ? TIE_SENTENCE
                                                                 : tie;
        if (looser < tie) {
            tie = looser;
            distance = step > 0 ? 8 : 0;
        }
        reading->is_in_doubt |= role == WORD_DOUBT && tie >= TIE_SENTENCE && step < 0;
        add_hint(reading, word, tie, tie == TIE_PARAGRAPH ? distance / 4 : distance / 2, step > 0);
    }
}

static void add_outer(SentenceReading *reading, const Paragraph *outer, Tie tie, size_t distance)
{
    for (size_t i = outer->count; i > 0 && outer->count - i < OUTER_REACH; i--)
        add_hint(reading, &outer->words[i - 1], tie, distance + (outer->count - i) / 8, false);
}

static bool has_role(const Paragraph *paragraph, WordRole least, WordRole most)
{
    for (size_t i = 0; i < MIN(paragraph->count, REACH); i++)
        if (paragraph->words[i].means.role >= least && paragraph->words[i].means.role <= most)
            return true;
    return false;
}

/* A heading plainly describes a number that is first in its cell. */
static void add_label(SentenceReading *reading, const Paragraph *label, bool leads, bool is_column)
{
    bool is_plain = leads && label->count <= LONGEST_LABEL &&
                    !has_role(label, WORD_CONTRAST, WORD_DOUBT) &&
                    !has_role(label, WORD_TO, WORD_TO);
    for (size_t i = 0; i < MIN(label->count, OUTER_REACH); i++) {
        const Word *word = &label->words[i];
        add_hint(reading, word, is_plain ? TIE_PLAIN : TIE_CLAUSE, 2, is_column);
        if (!leads || word->means.role < WORD_UP || word->means.role > WORD_DIFFERENCE ||
            word->means.senses)
            continue;
        reading->is_difference = true;
        if (word_is_direction(word) && !reading->direction)
            reading->direction = word;
    }
}

static void add_surroundings(const Reach *reach)
{
    SentenceReading *reading = reach->reading;
    const Paragraph *paragraph = reading->paragraph, *cell = paragraph->left;
    bool leads = reach->number - fillers_before(reach, reach->number) == paragraph->words &&
                 !reading->partner;
    if (paragraph->column)
        add_label(reading, paragraph->column, leads, true);
    for (size_t i = 0; cell && i < 4 * (size_t)OUTER_STEPS; cell = cell->left, i++) {
        if (!cell->left)
            add_label(reading, cell, leads, false);
        else if (cell->count > 0 && cell->words->means.role != WORD_NUMBER)
            add_outer(reading, cell, TIE_CLAUSE, i);
        if (!cell->left && cell->column)
            add_outer(reading, cell->column, TIE_PARAGRAPH, 0);
    }
    const Paragraph *lead = paragraph->lead;
    for (size_t i = 0; lead && i < 2; lead = lead->lead, i++)
        add_outer(reading, lead, TIE_SECTION, 2 + 6 * i);
    if (paragraph->heading)
        add_outer(reading, paragraph->heading, TIE_SECTION, 0);
}

Hedge reading_hedge(const SentenceReading *reading)
{
    const Paragraph *paragraph = reading->paragraph;
    return precision_before(str_head(paragraph->text, word_offset(paragraph, reading->number)));
}

/* "Cuts the p95 of the list by 20%": the direction may stand anywhere before "by". */
static void find_difference(const Reach *reach)
{
    SentenceReading *reading = reach->reading;
    WordRole before = role_before(reach, reach->number);
    bool follows_direction = before >= WORD_UP && before <= WORD_DIFFERENCE;
    reading->is_difference |= before == WORD_BY || follows_direction;
    if (before == WORD_PREPOSITION && reading->direction) /* "a drop of 20%" */
        reading->is_difference |=
            reading->direction == reach->number - fillers_before(reach, reach->number) - 2;
    vec_each (hint, &reading->hints)
        if (before == WORD_BY && !reading->direction && hint->tie == TIE_CLAUSE &&
            !hint->is_trailing && word_is_direction(hint->word))
            reading->direction = hint->word;
}

void reading_make(SentenceReading *reading, const Paragraph *paragraph, size_t number)
{
    *reading = (SentenceReading){.paragraph = paragraph,
                                 .number = &paragraph->words[number],
                                 .hints = {reading->hints.at, 0, reading->hints.cap}};
    Reach reach = {reading, paragraph->words + number - MIN(number, REACH),
                   paragraph->words + MIN(paragraph->count, number + REACH), reading->number};
    reading->opens_its_clause = role_before(&reach, reading->number) >= WORD_CLAUSE ||
                                role_before(&reach, reading->number) == WORD_COMMA;
    find_pair(&reach);
    ptrdiff_t leading = attach_leading(&reach), trailing = attach_trailing(&reach);
    add_loose(&reach, leading, -1);
    add_loose(&reach, trailing, 1);
    find_difference(&reach);
    add_surroundings(&reach);
    intent_find(reading);
}

void reading_free(SentenceReading *reading)
{
    vec_free(&reading->hints);
}

/* "from 466 to 24 ms" and "27, 466 and 567 ms" give their unit once. */
static Unit shared_unit(const SentenceReading *reading)
{
    const Paragraph *paragraph = reading->paragraph;
    const Word *end = paragraph->words + paragraph->count, *other = reading->number;
    Quantity quantity = {0};
    if (reading->partner)
        quantity_find(reading->partner->text, 0, &quantity);
    for (int i = 0; i < PAIR_REACH && quantity.unit.scale == 0 && end - other > 2; i++) {
        WordRole joint = other[1].means.role;
        other += 2;
        if ((joint != WORD_AND && joint != WORD_COMMA) || other->means.role != WORD_NUMBER)
            break;
        quantity_find(other->text, 0, &quantity);
    }
    return quantity.unit;
}

/* A unit in brackets above a table, as in "Latency (ms)", serves every cell. */
static Unit table_unit(const Paragraph *cell)
{
    const Paragraph *first = cell;
    for (int i = 0; first->left && i < REACH; i++)
        first = first->left;
    const Paragraph *titles[] = {first->column, cell->lead, cell->heading};
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        Str rest = titles[i] ? str_head(titles[i]->text, 200) : STR("");
        str_take(&rest, '(');
        str_eat(&rest, "in ");
        Unit unit = unit_take(&rest);
        if (unit.scale > 0 && !unit.is_noun)
            return unit;
    }
    return (Unit){0};
}

void reading_surround(const SentenceReading *reading, Surroundings *around)
{
    around->is_hedged = reading_hedge(reading).precision == PRECISION_ABOUT;
    if (reading->direction && reading->is_difference)
        around->direction = word_direction(reading->direction);
    around->nearby = shared_unit(reading);
    if (around->nearby.scale == 0 && reading->paragraph->column)
        around->nearby = table_unit(reading->paragraph);
}

bool reading_names_the_change(const SentenceReading *reading)
{
    bool names = false;
    vec_each (hint, &reading->hints) {
        const Meaning *means = &hint->word->means;
        if (hint->tie < TIE_SENTENCE)
            continue;
        if (means->role == WORD_BEFORE || means->role == WORD_DOUBT)
            return false;
        names |= !means->is_weak && (means->role == WORD_THE_CHANGE || means->role == WORD_AFTER);
    }
    return names;
}

bool reading_names_side(const SentenceReading *reading, WordRole side)
{
    const Paragraph *paragraph = reading->paragraph;
    const Word *number = reading->number;
    Reach reach = {.first = paragraph->words, .end = paragraph->words + paragraph->count};
    for (ptrdiff_t step = -1; step <= 1; step += 2)
        for (ptrdiff_t i = step; i * step < REACH && role_at(&reach, number, i) != WORD_STOP;
             i += step)
            if (number[i].means.role == side && !number[i].means.is_weak)
                return true;
    return false;
}

bool reading_names_a_statistic(const SentenceReading *reading)
{
    vec_each (hint, &reading->hints)
        if (hint->tie >= TIE_ATTACHED && hint->word->means.statistic != NO_STATISTIC)
            return true;
    return false;
}

bool reading_is_of_an_amount(const SentenceReading *reading)
{
    Str text = reading->paragraph->text;
    size_t from = word_offset(reading->paragraph, reading->number);
    Str before = str_head(text, from), after = str_from(text, from + reading->number->text.len);
    bool runs_on = after.len > 1 && strchr("-:", after.ptr[0]) && !is_space(after.ptr[1]);
    return !runs_on && (from == 0 || !strchr("-#:$€£@_", before.ptr[from - 1])) &&
           !is_label(str_take_last_word(&before));
}
