#include "sentence/fit.h"

#include "base/number.h"
#include "sentence/naming.h"

#define RESOURCES (OF_LATENCY | OF_CPU | OF_ALLOCATED | OF_LIVE | OF_LOCKS | OF_DATABASE)
#define COUNTED (OF_GOROUTINES | OF_ERRORS | OF_DROPPED | OF_CALLS | OF_ROWS | OF_LOOPS | OF_BLOCKS)
#define CHANGING (RESOURCES | OF_ERRORS | OF_RATE | OF_GOROUTINES | OF_IDLE)

/* The things that a number of each dimension could be. "Errors take 5 ms" counts no errors. */
static const Senses rivals[DIMENSION_COUNT] = {
    [AS_COUNT] = COUNTED | OF_ALLOCATED,
    [AS_TIME] = OF_LATENCY | OF_CPU | OF_LOCKS | OF_DATABASE,
    [AS_BYTES] = OF_ALLOCATED | OF_LIVE | OF_RECEIVED | OF_SPILLED,
    [AS_SHARE] = CHANGING,
    [AS_POINTS] = CHANGING,
    [AS_RATIO] = CHANGING,
};

/* "Time" and "takes" go with many things, so a word that says more is the better support. */
static void weigh_thing(const Hint *hint, const Traits *traits, Dimension dimension, Fit *fit)
{
    const Meaning *means = &hint->word->means;
    if (means->senses & traits->senses & THINGS)
        keep_nearer(&fit->thing.support, hint);
    else if (means->role == WORD_MEASURE && !means->is_weak &&
             (means->senses & rivals[dimension]) && !(means->senses & traits->tolerated & THINGS))
        keep_nearer(&fit->thing.rival, hint);
}

static void weigh_subject(const Hint *hint, const Traits *traits, Fit *fit)
{
    Naming naming = word_names(hint->word, traits->subject, traits->fact->function != NO_ID);
    if (naming == NAMES_NOT) {
        if (hint->word->means.role == WORD_NAME)
            keep_nearer(&fit->subject.rival, hint);
        return;
    }
    int weight = naming == NAMES_IT ? hint->weight : hint->weight / 2;
    int best = MAX(fit->subject_weight, weight), other = MIN(fit->subject_weight, weight);
    fit->subject_weight = best + (hint->tie >= TIE_SENTENCE && other > 0 ? 4 : 0);
    keep_nearer(&fit->subject.support, hint);
}

Fit fit_of(const SentenceReading *reading, const Traits *traits, Dimension dimension)
{
    Fit fit = {.unsaid = traits->senses & QUALIFIERS, .dimension = dimension};
    vec_each (hint, &reading->hints) {
        const Meaning *means = &hint->word->means;
        if (means->statistic != NO_STATISTIC && traits->statistic != NO_STATISTIC) {
            if (means->statistic == traits->statistic)
                keep_nearer(&fit.statistic.support, hint);
            else if (!means->is_weak)
                keep_nearer(&fit.statistic.rival, hint);
        }
        if (word_is_side(hint->word) && traits->side != WORD_OTHER)
            keep_nearer(means->role == traits->side ? &fit.side.support : &fit.side.rival, hint);
        weigh_thing(hint, traits, dimension, &fit);
        weigh_subject(hint, traits, &fit);
        /* An own cost often equals the total, so "own" in another clause must not choose it. */
        bool is_elsewhere = hint->tie < TIE_CLAUSE && traits->is_own_cost;
        if (hint->tie >= TIE_PARAGRAPH && !is_elsewhere)
            fit.unsaid &= ~means->senses;
        Senses unmet = means->senses & QUALIFIERS & ~traits->senses & ~traits->tolerated;
        if (hint->tie >= TIE_ATTACHED && !means->is_weak && means->statistic == NO_STATISTIC &&
            unmet) {
            fit.unmet |= unmet;
            keep_nearer(&fit.narrowing, hint);
        }
    }
    return fit;
}
