#include "writeup/offer_score.h"

#include "base/number.h"
#include "sentence/elsewhere.h"
#include "sentence/naming.h"
#include "sentence/objections.h"

/* These make another fact altogether, which is never meant unless the words say so. */
#define MUST_BE_SAID (PER_RUN | ONLY_LOWEST | ONLY_HIGHEST | ONLY_BAND)
#define PER_SOMETHING (PER_REQUEST | PER_CALL)

/* Added to a score, beside the weights of the words. */
#define BASE_SCORE 100
#define FOR_ORDER 40     /* "from" goes with the earlier side, and "to" with the later */
#define FOR_DEFAULT 6    /* the usual metric */
#define FOR_QUALIFIER 12 /* each that is said and met, and against each that is not */
#define FOR_PATH 30

static int count_bits(Senses senses)
{
    return __builtin_popcountll(senses);
}

/* Whether `text` starts with `name`, whatever their case and their separators: "Run 2", "run-2". */
static bool starts_with_name(Str text, Str name)
{
    size_t at = 0;
    for (size_t i = 0; i < name.len; i++) {
        if (!is_letter_or_digit(name.ptr[i]))
            continue;
        at += i > 0 && at < text.len && !is_letter_or_digit(text.ptr[at]);
        if (at >= text.len || to_lower(text.ptr[at++]) != to_lower(name.ptr[i]))
            return false;
    }
    return at > 0 && (at == text.len || !is_letter_or_digit(text.ptr[at]));
}

/* "The second run", "the second patched run". */
static bool counts_to_run(const SentenceReading *reading, const Word *word, Str ordinal)
{
    if (ordinal.len == 0 || !str_equal_caseless(word->text, ordinal))
        return false;
    vec_each (hint, &reading->hints)
        if ((hint->word == word + 1 || hint->word == word + 2) &&
            (hint->word->means.senses & OF_DURATION))
            return true;
    return false;
}

/* The nearest word that calls a path or a subject of files by its name. A word's text goes on into
 * that of its paragraph, which ends with a NUL. */
static const Hint *find_name(const SentenceReading *reading, Str name)
{
    const Hint *best = NULL;
    Str ordinal = ordinal_of_name(name);
    vec_each (hint, &reading->hints) {
        Str text = {hint->word->text.ptr, strnlen(hint->word->text.ptr, 2 * name.len + 1)};
        if (hint->weight > weight_of(best) &&
            (starts_with_name(text, name) || counts_to_run(reading, hint->word, ordinal)))
            best = hint;
    }
    return best;
}

/* The weight of the words that name the offer's path; negative if they must and do not. */
static int weigh_path(const Offer *offer, const Wanted *wanted)
{
    const SentenceReading *reading = wanted->reading;
    const CitedPath *path = offer->reference.path;
    int weight = weight_of(find_name(reading, path->group->subject)) / 2;
    if (offer->inner_name.len > 0) {
        const Hint *named = find_name(reading, offer->inner_name);
        /* "CPU" names a measure, and only by chance cpu.pb.gz too. */
        bool is_measure = named && named->word->means.role == WORD_MEASURE &&
                          str_all(offer->inner_name, is_letter);
        return tie_of(named) < TIE_SENTENCE || is_measure ? -1 : weight + FOR_PATH;
    }
    Str name = path->path;
    str_eat_end(&name, "/");
    name = str_basename(name);
    const Hint *named = find_name(reading, str_take(&name, '.'));
    if (offer->is_aside && !named && wanted->digits < 3)
        return -1;
    bool tells = offer->traits.side == WORD_OTHER && !offer->reference.baseline;
    return weight + (tells ? weight_of(named) / 4 : 0) +
           (offer->is_aside && !named ? 0 : FOR_DEFAULT);
}

/* Whether the name that is attached to the number belongs to another subject with this measure. */
static bool names_another(const Catalogue *catalogue, const Offer *offer, const Fit *fit)
{
    const Hint *rival = fit->subject.rival;
    if (tie_of(rival) < TIE_ATTACHED || tie_of(fit->subject.support) >= TIE_ATTACHED)
        return false;
    const Fact *fact = offer->traits.fact;
    vec_each (other, &catalogue->offers) {
        const Fact *theirs = other->traits.fact;
        if (other->reference.path == offer->reference.path && !theirs->kind == !fact->kind &&
            (!fact->kind || str_equal(other->reference.name, offer->reference.name)) &&
            word_names(rival->word, other->traits.subject, theirs->function != NO_ID) == NAMES_IT)
            return true;
    }
    return false;
}

/* The fewer digits a number has, the more facts it equals by chance, and the closer the words that
 * name its fact must be. */
static Tie tie_needed(const Wanted *wanted)
{
    if (!wanted->is_measurement)
        return wanted->digits >= 3 ? TIE_CLAUSE : TIE_ATTACHED;
    return wanted->digits >= 3 ? TIE_SECTION : wanted->digits == 2 ? TIE_PARAGRAPH : TIE_CLAUSE;
}

static bool names_measure(const Offer *offer, const Wanted *wanted, const Fit *fit)
{
    const Traits *traits = &offer->traits;
    Tie needed = tie_needed(wanted), thing = tie_of(fit->thing.support);
    if (tie_of(fit->thing.rival) >= TIE_ATTACHED && thing < TIE_CLAUSE &&
        (traits->fact->function == NO_ID || fit->thing.rival->is_trailing))
        return false;
    /* The noun right after a count says what it counts. */
    if (wanted->dimension == AS_COUNT && tie_of(fit->thing.rival) >= TIE_ATTACHED &&
        fit->thing.rival->word == wanted->reading->number + 1 &&
        !(fit->thing.support && fit->thing.support->is_trailing && thing >= TIE_CLAUSE))
        return false;
    if (traits->statistic != NO_STATISTIC) {
        if (weight_of(fit->statistic.rival) > weight_of(fit->statistic.support) &&
            tie_of(fit->statistic.support) < TIE_SENTENCE &&
            tie_of(fit->statistic.rival) >= TIE_CLAUSE)
            return false;
        return tie_of(fit->statistic.support) >= needed ||
               (wanted->digits >= 3 && thing >= TIE_CLAUSE && !fit->statistic.rival);
    }
    bool unit_tells = wanted->dimension == AS_RATE || wanted->dimension == AS_SAMPLES;
    bool has_subject = traits->subject.len > 0 && fit->subject.support;
    /* A subject that is named has a measure that goes without saying, unless it is a bare count. */
    if (has_subject && traits->is_default &&
        (wanted->dimension != AS_COUNT || traits->fact->is_stated))
        return true;
    return unit_tells || thing >= (has_subject && wanted->is_measurement ? TIE_SECTION : needed);
}

static bool names_subject(const Offer *offer, const Wanted *wanted, const Fit *fit)
{
    const Traits *traits = &offer->traits;
    if (traits->subject.len == 0)
        return true;
    if (traits->other_subject.len > 0) {
        Traits other = *traits;
        other.subject = traits->other_subject;
        Fit second = fit_of(wanted->reading, &other, wanted->dimension);
        return tie_of(fit->subject.support) >= TIE_SENTENCE &&
               tie_of(second.subject.support) >= TIE_SENTENCE;
    }
    /* Many functions are called by a common word, as in "25 ms by the end of the year". */
    const Hint *named = fit->subject.support;
    if (traits->fact->function != NO_ID && named && named->word->means.role != WORD_NAME &&
        !named->word->is_code && named->tie < TIE_ATTACHED &&
        (wanted->digits == 0 || (named->is_trailing && wanted->digits < 3 && !fit->thing.support)))
        return false;
    Tie enough = wanted->digits >= 2 ? TIE_CLAUSE : TIE_ATTACHED;
    Tie needed =
        wanted->digits > 0 && tie_of(fit->thing.support) >= enough && !traits->fact->is_stated
            ? TIE_SECTION
            : tie_needed(wanted);
    if (tie_of(fit->subject.support) >= needed)
        return true;
    /* People describe a statement or a node in words of their own. */
    return traits->fact->kind && wanted->digits >= 3 &&
           MAX(tie_of(fit->thing.support), tie_of(fit->statistic.support)) >= TIE_CLAUSE;
}

/* The weight for or against the offer's side; INT32_MIN if the order of a pair rules it out. */
static int weigh_side(const Offer *offer, const SentenceReading *reading, const Fit *fit)
{
    const Traits *traits = &offer->traits;
    int weight = (weight_of(fit->side.support) - weight_of(fit->side.rival)) / 3;
    bool is_spread = traits->senses & (ONLY_LOWEST | ONLY_HIGHEST);
    if (traits->side == WORD_OTHER || reading->order == ORDER_NONE || is_spread)
        return weight;
    if ((reading->order == ORDER_FROM) == (traits->side == WORD_BEFORE))
        return weight + FOR_ORDER;
    bool is_ruled_out = reading->partner && reading->direction && !reading->is_in_doubt &&
                        tie_of(fit->side.support) < TIE_SENTENCE;
    return is_ruled_out ? INT32_MIN : weight;
}

int offer_score(const Catalogue *catalogue, const Offer *offer, const Wanted *wanted)
{
    const SentenceReading *reading = wanted->reading;
    const Traits *traits = &offer->traits;
    bool is_change = traits->fact->is_change;
    if (is_change ? !wanted->is_change && !reading->is_difference
                  : wanted->is_change || (reading->is_difference && !(traits->senses & ONLY_BAND)))
        return 0;
    Fit fit = fit_of(reading, traits, wanted->dimension);
    const Word *objector;
    int path = weigh_path(offer, wanted), side = weigh_side(offer, reading, &fit);
    /* A relative change is the same in all and for each request. */
    if (is_change && wanted->dimension >= AS_SHARE && !traits->fact->kind)
        fit.unsaid &= ~(PER_SOMETHING | PER_RUN);
    /* A profile knows requests, and no calls or operations. */
    if (traits->fact->view && (fit.unmet & PER_CALL))
        return 0;
    if (path < 0 || side == INT32_MIN || (fit.unsaid & MUST_BE_SAID) ||
        (fit.unsaid & ~ONLY_SELF && wanted->digits < 2) ||
        (fit.unmet & PER_SOMETHING && !is_change && !(traits->senses & PER_SOMETHING) &&
         wanted->dimension != AS_SHARE && traits->statistic == NO_STATISTIC) ||
        fit_objects(reading, traits, &fit, &objector) != OBJECTS_NOT ||
        !names_measure(offer, wanted, &fit) || !names_subject(offer, wanted, &fit) ||
        names_another(catalogue, offer, &fit))
        return 0;
    int met = count_bits(traits->senses & QUALIFIERS & ~fit.unsaid & ~MUST_BE_SAID);
    int subject = traits->subject.len == 0 ? WEIGHT_OF(TIE_PARAGRAPH) : fit.subject_weight;
    return MAX(1, BASE_SCORE + weight_of(fit.thing.support) / 2 +
                      weight_of(fit.statistic.support) / 2 + subject + side + path +
                      FOR_DEFAULT * traits->is_default +
                      FOR_QUALIFIER * (met - count_bits(fit.unsaid | fit.unmet)) -
                      (traits->other_subject.len > 0 || traits->senses & MUST_BE_SAID & ~PER_RUN) *
                          FOR_QUALIFIER);
}

bool offer_is_named(const Offer *offer, const Wanted *wanted)
{
    const Traits *traits = &offer->traits;
    Fit fit = fit_of(wanted->reading, traits, wanted->dimension);
    Tie measure =
        tie_of(traits->statistic != NO_STATISTIC ? fit.statistic.support : fit.thing.support);
    if (traits->subject.len == 0)
        return measure >= TIE_ATTACHED;
    return tie_of(fit.subject.support) >= TIE_ATTACHED &&
           word_names(fit.subject.support->word, traits->subject,
                      traits->fact->function != NO_ID) == NAMES_IT &&
           (traits->is_default || measure >= TIE_ATTACHED);
}

/* Whether the write-up's title, a subject that was captured, or the path or provenance of a file
 * behind `match` has that name. */
static bool is_known_name(const Catalogue *catalogue, const Offer *match, const Word *name)
{
    bool is_known = word_names(name, catalogue->title, false) != NAMES_NOT;
    vec_each (file, &match->traits.fact->files) {
        is_known = is_known || word_names(name, (*file)->path, false) != NAMES_NOT;
        vec_each (detail, &(*file)->provenance)
            is_known = is_known || word_names(name, detail->value, false) != NAMES_NOT;
    }
    vec_each (offer, &catalogue->offers)
        is_known = is_known || word_names(name, offer->traits.subject, false) != NAMES_NOT;
    return is_known;
}

Str offer_elsewhere(const Catalogue *catalogue, const Offer *offer, const SentenceReading *reading)
{
    Str words = reading_elsewhere(reading);
    /* A function or a statement may go by a name of the author's own. */
    bool is_of_service = offer->traits.subject.len == 0 ||
                         offer->traits.senses & (OF_LATENCY | OF_ERRORS | OF_REQUESTS);
    const Word *owner = words.len == 0 && is_of_service ? reading_owner(reading) : NULL;
    return owner && !is_known_name(catalogue, offer, owner) ? owner->text : words;
}
