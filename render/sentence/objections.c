#include "sentence/objections.h"

/* A function with this much of its total in its own code may be given either as the other. */
#define NEARLY_ALL 0.9

static Objects by_tie(const SentenceReading *reading, const Hint *rival)
{
    return rival->tie == TIE_PLAIN && !reading->is_in_doubt ? OBJECTS_PLAINLY : OBJECTS_IN_DOUBT;
}

/* "The median" and "the maximum" may be those of the runs, where the percentile is named nearby. */
static Objects statistic_objects(const SentenceReading *reading, const Traits *traits,
                                 const Fit *fit)
{
    const Hint *rival = fit->statistic.rival;
    if (tie_of(rival) < TIE_ATTACHED || tie_of(fit->statistic.support) >= TIE_ATTACHED)
        return OBJECTS_NOT;
    if (rival->word->means.senses & OF_LATENCY)
        return reading->is_in_doubt || (rival->tie < TIE_PLAIN && fit->statistic.support)
                   ? OBJECTS_IN_DOUBT
                   : OBJECTS_PLAINLY;
    if (traits->senses & (ONLY_LOWEST | ONLY_HIGHEST | ONLY_BAND))
        return OBJECTS_NOT;
    if (!fit->statistic.support)
        return by_tie(reading, rival);
    bool may_be_of_runs = fit->statistic.support->tie > TIE_SECTION || reading->paragraph->column;
    return may_be_of_runs || rival->tie < TIE_PLAIN ? OBJECTS_NOT : OBJECTS_IN_DOUBT;
}

/* Whether a word with at least that tie names what the fact measures, and not just "time". */
static bool names_own_thing(const SentenceReading *reading, const Traits *traits, Tie least)
{
    vec_each (hint, &reading->hints)
        if (hint->tie >= least && (hint->word->means.senses & traits->senses & THINGS & ~OF_TIME))
            return true;
    return false;
}

/* What comes before a function's share may describe the function: "allocation takes 12%". */
static Objects thing_objects(const SentenceReading *reading, const Traits *traits, const Fit *fit)
{
    const Hint *rival = fit->thing.rival;
    if (tie_of(rival) < TIE_PLAIN || (traits->fact->function != NO_ID && !rival->is_trailing) ||
        names_own_thing(reading, traits, TIE_CLAUSE))
        return OBJECTS_NOT;
    /* "Under lock contention requests take 466 ms" gives a latency, and its cause. */
    vec_each (hint, &reading->hints)
        if (hint->tie >= TIE_ATTACHED && (hint->word->means.senses & OF_REQUESTS) &&
            (traits->senses & OF_LATENCY))
            return rival->is_trailing ? OBJECTS_IN_DOUBT : OBJECTS_NOT;
    return by_tie(reading, rival);
}

/* "Self time" beside a function's total, and "each call" beside the sum of all. */
static Objects narrowing_objects(const SentenceReading *reading, const Traits *traits,
                                 const Fit *fit)
{
    const Fact *fact = traits->fact;
    if (tie_of(fit->narrowing) < TIE_PLAIN)
        return OBJECTS_NOT;
    Senses said = fit->narrowing->word->means.senses;
    if (fact->view && fact->function != NO_ID && (said & (ONLY_SELF | WITH_CALLEES))) {
        const FunctionCost *cost = &fact->view->functions[fact->function];
        bool differs = (double)cost->self.weight < NEARLY_ALL * (double)cost->total.weight;
        return differs ? by_tie(reading, fit->narrowing) : OBJECTS_NOT;
    }
    bool is_sum = fact->measure.is_total && !fact->is_change && fit->dimension != AS_SHARE;
    bool is_pooled = fact->view && fact->view->artifacts.len > 1 && !fact->view->metric.snapshot &&
                     !(traits->senses & PER_REQUEST) && fit->dimension != AS_SHARE &&
                     !(traits->senses & (OF_DURATION | ONLY_LOWEST | ONLY_HIGHEST | ONLY_BAND));
    bool is_other = (is_pooled && (said & PER_RUN) && fit->narrowing->is_trailing) ||
                    (is_sum && (said & (PER_CALL | PER_REQUEST))) || (said & ONLY_PLANNING);
    return is_other ? OBJECTS_IN_DOUBT : OBJECTS_NOT;
}

/* "The candidate's p95" and "it now runs in" name a side, though their words alone seldom do. */
static bool is_used_as_side(const SentenceReading *reading, const Hint *hint)
{
    const Word *word = hint->word;
    if (hint->is_trailing || !paragraph_holds(reading->paragraph, word))
        return false;
    if (str_is_caseless(word->text, "candidate"))
        return word[1].means.role == WORD_FILLER || word[1].means.statistic != NO_STATISTIC;
    return str_is(word->text, "now") && word[1].means.role == WORD_VERB &&
           (word[1].means.senses & OF_TIME);
}

static Objects side_objects(const SentenceReading *reading, const Fit *fit)
{
    const Hint *rival = fit->side.rival;
    if (tie_of(rival) < TIE_ATTACHED || tie_of(fit->side.support) >= TIE_ATTACHED ||
        reading->intent == WORD_GOAL || reading->intent == WORD_GUESS)
        return OBJECTS_NOT;
    if (is_used_as_side(reading, rival))
        return OBJECTS_IN_DOUBT;
    /* "With the index" and "the old p95" may be sides. "Now" and "a fixed rate" seldom are. */
    Str text = rival->word->text;
    bool may_be_side =
        str_has(text, " ") || (is_side_label(text) && !str_is_caseless(text, "fixed"));
    if (rival->word->means.is_weak)
        return rival->tie == TIE_PLAIN && !rival->is_trailing && may_be_side ? OBJECTS_IN_DOUBT
                                                                             : OBJECTS_NOT;
    return rival->is_trailing && rival->tie == TIE_PLAIN ? OBJECTS_PLAINLY : by_tie(reading, rival);
}

static Objects direction_objects(const SentenceReading *reading, const Traits *traits)
{
    const Fact *fact = traits->fact;
    Surroundings around = {0};
    reading_surround(reading, &around);
    if (!fact->is_change || direction_sign(around.direction, fact) * fact->as[fact->usual] >= 0)
        return OBJECTS_NOT;
    /* "Speed rose" and "the gain grew" are true of a time that fell. */
    bool judges = around.direction >= DIRECTION_BETTER;
    bool is_sure = !reading->is_in_doubt && !reading->direction->means.is_weak &&
                   (judges || names_own_thing(reading, traits, TIE_ATTACHED));
    return is_sure ? OBJECTS_PLAINLY : OBJECTS_IN_DOUBT;
}

static bool is_gain(Direction direction, const Fact *fact)
{
    return fact->measure.better != BETTER_UNKNOWN &&
           direction_sign(direction, fact) == direction_sign(DIRECTION_BETTER, fact);
}

/* The word before the number, in its clause, that names the fact's statistic, subject or thing. */
static const Hint *find_leading_name(const Fit *fit)
{
    const Hint *names[] = {fit->statistic.support, fit->subject.support, fit->thing.support};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (tie_of(names[i]) >= TIE_CLAUSE && !names[i]->is_trailing &&
            !names[i]->word->means.is_weak)
            return names[i];
    return NULL;
}

/* The "down" of "we got p95 down to", which leads to the result of a change; or NULL. */
static const Hint *find_gain_to(const SentenceReading *reading, const Traits *traits,
                                const Fit *fit)
{
    const Hint *named = find_leading_name(fit), *moved = NULL;
    bool has_cause = false, has_condition = false;
    vec_each (hint, &reading->hints) {
        const Word *word = hint->word;
        if (hint->tie < TIE_SENTENCE || !paragraph_holds(reading->paragraph, word))
            continue;
        has_cause |= word->means.role == WORD_THE_CHANGE || is_one_of(word->text, "we i this now");
        has_condition |= hint->tie < TIE_ATTACHED || (word->means.senses & OF_DURATION);
        if (hint->tie >= TIE_CLAUSE && !hint->is_trailing && word_is_direction(word))
            keep_nearer(&moved, hint);
    }
    if (!named || !moved || !is_gain(word_direction(moved->word), traits->fact))
        return NULL;
    /* Something is the cause in "batching cut p95 to", and nothing in "at night p95 drops to". */
    has_cause |= paragraph_holds(reading->paragraph, named->word) && moved->word < named->word;
    return has_cause || !has_condition ? moved : NULL;
}

/* The "down from" that leads to where a gain started; or NULL. */
static const Hint *find_gain_from(const SentenceReading *reading, const Traits *traits)
{
    vec_each (hint, &reading->hints) {
        Str phrase = hint->word->text;
        if (hint->tie >= TIE_ATTACHED && hint->word->means.role == WORD_FROM &&
            is_gain(direction_in_link(take_letters(&phrase)), traits->fact))
            return hint;
    }
    return NULL;
}

/* The words of a gain whose end is cited on the before side, or whose start on the after side; or
 * NULL. A pair of numbers is for the caller to check. */
static const Hint *find_wrong_end(const SentenceReading *reading, const Traits *traits,
                                  const Fit *fit)
{
    if (reading->partner || reading->is_in_doubt || reading->intent == WORD_GOAL ||
        reading->intent == WORD_GUESS || traits->senses & (ONLY_LOWEST | ONLY_HIGHEST))
        return NULL;
    const Hint *gain = NULL;
    if (traits->side == WORD_BEFORE && reading->order == ORDER_TO)
        gain = find_gain_to(reading, traits, fit);
    else if (traits->side == WORD_AFTER && reading->order == ORDER_FROM)
        gain = find_gain_from(reading, traits);
    /* "In the baseline p95 fell to" tells what happened within that side. */
    return gain && !reading_names_side(reading, traits->side) ? gain : NULL;
}

/* A fact with the first senses is contradicted by a word with the second. */
static const struct {
    Senses has, denied_by;
} opposites[] = {
    {OF_ERRORS, OF_SUCCESSES},
    {OF_REQUESTS, OF_ERRORS},
    {ONLY_HIT, ONLY_READ},
    {ONLY_READ, ONLY_HIT},
    {ONLY_REMOVED | ONLY_EXPECTED, ONLY_RETURNED},
};

/* The attached word that names the opposite of the fact, or the whole for a part; or NULL. */
static const Hint *find_opposite(const SentenceReading *reading, const Traits *traits,
                                 const Fit *fit)
{
    Senses denials = 0;
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        denials |= traits->senses & opposites[i].has ? opposites[i].denied_by : 0;
    /* A sentence that has the fact's own qualifier too only mentions the other. */
    vec_each (hint, &reading->hints)
        if (hint->tie >= TIE_SENTENCE && (hint->word->means.senses & traits->senses & QUALIFIERS))
            denials &= THINGS;
    if (traits->subject.len > 0 && fit->dimension != AS_SHARE &&
        tie_of(fit->subject.support) < TIE_SENTENCE)
        denials |= ALL_SUBJECTS;
    vec_each (hint, &reading->hints) {
        Senses said = hint->word->means.senses & denials & ~traits->senses;
        /* "2 of 169 requests failed" counts all of them, and "all but 2 succeeded" the rest. */
        bool is_outcome = hint->is_trailing
                              ? reading->opens_its_clause && hint->tie == TIE_PLAIN
                              : fit->dimension == AS_SHARE && str_ends(hint->word->text, "rate") &&
                                    !names_own_thing(reading, traits, TIE_ATTACHED);
        bool is_of_number =
            said & THINGS ? is_outcome : !(hint->is_trailing && said == ALL_SUBJECTS);
        if (said && hint->tie >= TIE_ATTACHED && is_of_number && !reading->is_difference)
            return hint;
    }
    return NULL;
}

/* Only a success for a failure is sure: every request may have failed, and every row be as
 * expected.
 */
static Objects opposite_objects(const SentenceReading *reading, const Hint *opposite)
{
    if (!opposite)
        return OBJECTS_NOT;
    return opposite->word->means.senses & OF_SUCCESSES ? by_tie(reading, opposite)
                                                       : OBJECTS_IN_DOUBT;
}

Objects fit_objects(const SentenceReading *reading, const Traits *traits, const Fit *fit,
                    const Word **word)
{
    const Hint *opposite = find_opposite(reading, traits, fit);
    const Hint *wrong_end = find_wrong_end(reading, traits, fit);
    const struct {
        Objects objects;
        const Hint *rival;
    } respects[] = {
        {statistic_objects(reading, traits, fit), fit->statistic.rival},
        {thing_objects(reading, traits, fit), fit->thing.rival},
        {narrowing_objects(reading, traits, fit), fit->narrowing},
        {opposite_objects(reading, opposite), opposite},
        {side_objects(reading, fit), fit->side.rival},
        {direction_objects(reading, traits), &(Hint){.word = reading->direction}},
        /* Never sure, as the gain may be that of an earlier change. */
        {wrong_end ? OBJECTS_IN_DOUBT : OBJECTS_NOT, wrong_end},
    };
    Objects most = OBJECTS_NOT;
    for (size_t i = 0; i < COUNT_OF(respects); i++)
        if (respects[i].objects > most) {
            most = respects[i].objects;
            *word = respects[i].rival->word;
        }
    return most;
}
