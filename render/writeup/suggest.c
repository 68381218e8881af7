#include "writeup/suggest.h"

#include <math.h>

#include "base/number.h"
#include "sentence/intent.h"
#include "writeup/link_text.h"
#include "writeup/offer_score.h"

/* Numbers of one write-up that are looked up; the rest are left for another run. */
#define MOST_NUMBERS 1000
/* A fact must lead another by this score to be the one that is meant. */
#define MARGIN 5
/* "Under 1 s" is true of 2 ms, but is hardly about it. */
#define LOOSEST_BOUND 5
#define WIDEST_RANGE 1.5
/* Of these, "under" and "over" tell the conditions: "under 40 req/s", "over 3 runs". */
#define CONDITIONS (OF_RATE | OF_DURATION | OF_RUNS | OF_REQUESTS)

typedef struct {
    const Offer *offer;
    int score;
} Match;

typedef struct {
    Audit *audit;
    Catalogue catalogue;
    Passage passage;
    SentenceReading reading;
    NumberText number;
    Wanted wanted;
    VEC(Match) matches; /* the offers whose value agrees, best first */
    Str last_path;      /* of the latest citation */
    Arena scratch;
} Chooser;

static int significant_digits(const NumberText *number)
{
    const Quantity *quantity = &number->quantity;
    if (number->precision >= PRECISION_BELOW || quantity->multiplier == 0)
        return 0;
    double digits = round(quantity->size * pow(10, MIN(quantity->places, MOST_PLACES)));
    while (quantity->places == 0 && digits >= 10 && fmod(digits, 10) == 0 &&
           (number->precision == PRECISION_ABOUT || digits >= 100))
        digits /= 10;
    return digits < 10 && quantity->places == 0 ? 1 : digits < 100 ? 2 : 3;
}

static Wanted wanted_of(const Chooser *chooser, bool is_measurement)
{
    const NumberText *number = &chooser->number;
    bool is_fraction = number->quantity.multiplier == 0;
    Dimension dimension = !is_fraction                ? number->quantity.unit.dimension
                          : number->fraction.is_ratio ? AS_RATIO
                                                      : AS_SHARE;
    return (Wanted){&chooser->reading,
                    dimension,
                    significant_digits(number),
                    .is_change = number->quantity.sign != 0 || dimension >= AS_POINTS,
                    .is_range = number->low.multiplier > 0,
                    .is_measurement = is_measurement || number->quantity.unit.scale > 0};
}

static const LinkText *text_for(const Chooser *chooser, const Offer *offer)
{
    const NumberText *number = &chooser->number;
    Str first = take_letters(&(Str){number->whole.text.ptr, number->whole.text.len});
    bool is_condition = (offer->traits.senses & CONDITIONS) && is_one_of(first, "under over");
    return is_condition ? &number->bare : &number->whole;
}

/* A quick test that spares most offers the exact one, and refuses a claim that is true but loose.
 */
static bool is_near(const Chooser *chooser, const Offer *offer)
{
    const NumberText *number = &chooser->number;
    const Quantity *quantity = &number->quantity;
    const Fact *fact = offer->traits.fact;
    if (fact->words.len > 0)
        return true;
    Dimension dimension = chooser->wanted.dimension;
    bool is_rate = quantity->unit.scale == 0 && fact->usual == AS_RATE && quantity->multiplier > 0;
    double value = fabs(fact->as[is_rate ? AS_RATE : dimension]);
    double said = quantity->multiplier == 0
                      ? number->fraction.value
                      : quantity->size * quantity->multiplier *
                            (quantity->unit.scale > 0 ? quantity->unit.scale : 1);
    if (dimension == AS_RATIO && (value < 1) != (said < 1))
        value = 1 / value;
    double factor = number->precision >= PRECISION_BELOW ? LOOSEST_BOUND : 2;
    return value * factor >= said && value <= said * factor;
}

/* A range is cited when it is narrow, or runs from the lowest run to the highest. */
static bool fits_range(const NumberText *number, const Fact *fact)
{
    if (number->quantity.size <= WIDEST_RANGE * number->low.size)
        return true;
    double least = INFINITY, most = -INFINITY, scale = number->quantity.unit.scale;
    vec_each (run, &fact->runs) {
        least = fmin(least, *run / (scale > 0 ? scale : 1));
        most = fmax(most, *run / (scale > 0 ? scale : 1));
    }
    return has_same_digits(least, &number->low) && has_same_digits(most, &number->quantity);
}

static bool agrees(Chooser *chooser, const Offer *offer)
{
    const Fact *fact = offer->traits.fact;
    if (chooser->wanted.is_range && (offer->traits.senses & (ONLY_LOWEST | ONLY_HIGHEST) ||
                                     !fits_range(&chooser->number, fact)))
        return false;
    Str text = text_for(chooser, offer)->text;
    Surroundings around = chooser->number.around;
    if (!is_near(chooser, offer))
        return false;
    Agreement agreement = wording_check(fact, text, around, &chooser->scratch);
    return agreement.agrees && !calls_a_total_each(fact, agreement.dimension, text, around);
}

static int by_score(const void *left, const void *right)
{
    const Match *a = left, *b = right;
    size_t a_options = a->offer->reference.options.len, b_options = b->offer->reference.options.len;
    /* Of the facts that merely equal the number, the plainest is the likeliest. */
    if (a->score == 0 && b->score == 0 && a_options != b_options)
        return ORDER(a_options, b_options);
    return a->score != b->score ? ORDER(b->score, a->score) : ORDER(a->offer, b->offer);
}

static void find_matches(Chooser *chooser)
{
    chooser->matches.len = 0;
    vec_each (offer, &chooser->catalogue.offers) {
        if (!agrees(chooser, offer))
            continue;
        Wanted wanted = chooser->wanted;
        if (text_for(chooser, offer) != &chooser->number.whole)
            wanted.digits = MAX(wanted.digits, 2);
        int score = offer_score(&chooser->catalogue, offer, &wanted);
        /* Of two that are alike, the one on the side that the text was last about. */
        Str path = offer->reference.path->path;
        vec_push(&chooser->matches,
                 (Match){offer, score + (score > 0 && str_equal(path, chooser->last_path))});
    }
    vec_sort(&chooser->matches, by_score);
}

/* Two facts need no choice between them when the sentence is as true of one as of the other: they
 * are one number, or one measure of one subject that both sides have alike. */
static bool are_alike(const Offer *a, const Offer *b, Dimension dimension)
{
    const Fact *first = a->traits.fact, *second = b->traits.fact;
    bool same_subject = str_equal(first->subject, second->subject);
    if (a->reference.path != b->reference.path || a->reference.baseline != b->reference.baseline)
        return same_subject && str_equal(first->what, second->what) && !first->is_change;
    return (same_subject || first->function == NO_ID) &&
           (fabs(first->as[dimension] - second->as[dimension]) <=
                1e-9 * fabs(first->as[dimension]) ||
            (dimension == AS_RATE && same_subject));
}

/* The one offer that the words lead to, or NULL. */
static const Offer *best_match(const Chooser *chooser)
{
    const Match *best = chooser->matches.at;
    if (chooser->matches.len == 0 || best->score == 0)
        return NULL;
    vec_each (other, &chooser->matches)
        if (other != best && other->score > 0 && other->score + MARGIN > best->score &&
            !are_alike(best->offer, other->offer, chooser->wanted.dimension))
            return NULL;
    return best->offer;
}

static Suggested suggested_of(Chooser *chooser, const Offer *offer)
{
    Arena *arena = &chooser->audit->arena;
    const Fact *fact = offer->traits.fact;
    Dimension dimension = chooser->wanted.dimension;
    Buf text = {0};
    Suggested result = {.title = arena_copy(arena, offer->reference.title),
                        .subject = arena_copy(arena, fact->subject)};
    reference_write_target(&offer->reference, &text);
    result.target = arena_copy(arena, buf_str(&text));
    text.len = 0;
    reference_write(&offer->reference, &text);
    result.destination = arena_copy(arena, buf_str(&text));
    vec_free(&text);
    result.value =
        fact->is_change || !isfinite(fact->as[dimension])
            ? wording_fill(fact, (Surroundings){0}, arena)
            : arena_printf(arena, "%s", spell_dimension(dimension, fact->as[dimension]).text);
    return result;
}

/* "#target", "#setting" or "#estimate", if the words say that nobody measured the number. */
static Str unmeasured_target(const Chooser *chooser, const Offer *match)
{
    const SentenceReading *reading = &chooser->reading;
    bool is_attached = reading->intent_tie >= TIE_ATTACHED;
    if (match && chooser->wanted.digits >= 2 &&
        !(reading->intent == WORD_GOAL && is_attached && chooser->wanted.dimension != AS_RATE))
        return STR("");
    /* "We must note that p95 is 3 ms" states a measurement, which no mark may excuse. */
    if (reading_states_a_result(reading) && !is_attached && chooser->wanted.digits > 0)
        return STR("");
    switch (reading->intent) {
    case WORD_GOAL:
        return STR("#target");
    case WORD_SETTING:
        return match || reading_names_a_statistic(reading) ? STR("") : STR("#setting");
    case WORD_GUESS:
        return STR("#estimate");
    default:
        return STR("");
    }
}

/* The fact that the words name, whatever its value; NULL unless they name it plainly. */
static const Offer *named_offer(Chooser *chooser)
{
    /* Only the number's own sentence counts here. */
    size_t kept = 0;
    vec_each (hint, &chooser->reading.hints)
        if (hint->tie >= TIE_SENTENCE)
            chooser->reading.hints.at[kept++] = *hint;
    chooser->reading.hints.len = kept;
    Match best = {0};
    double least = INFINITY;
    const Quantity *quantity = &chooser->number.quantity;
    double said = quantity->size * quantity->multiplier * fmax(quantity->unit.scale, 1e-12);
    vec_each (offer, &chooser->catalogue.offers) {
        double value = offer->traits.fact->as[chooser->wanted.dimension];
        if (!isfinite(value) || !offer_is_named(offer, &chooser->wanted))
            continue;
        int score = offer_score(&chooser->catalogue, offer, &chooser->wanted);
        double gap = fabs(log(fabs(value) / said));
        if (score > best.score || (score > 0 && score == best.score && gap < least)) {
            best = (Match){offer, score};
            least = gap;
        }
    }
    return best.offer;
}

/* Among many subjects, one equals any short number by chance. */
static bool is_worth_listing(const Chooser *chooser, const Offer *equal, const Offer *named)
{
    bool is_likely = !named && equal->traits.subject.len == 0;
    return equal->inner_name.len == 0 && chooser->wanted.digits >= (is_likely ? 2 : 3);
}

static void explain(Chooser *chooser, Suggestion *left)
{
    bool is_tied = chooser->matches.len > 1 && chooser->matches.at[1].score > 0;
    const Offer *named = is_tied ? NULL : named_offer(chooser);
    if (named && agrees(chooser, named))
        named = NULL;
    if (named)
        left->nearest[left->nearest_count++] = suggested_of(chooser, named);
    vec_each (match, &chooser->matches)
        if (left->nearest_count < NEAREST_FACTS &&
            (match->score > 0 || (!is_tied && is_worth_listing(chooser, match->offer, named))))
            left->nearest[left->nearest_count++] = suggested_of(chooser, match->offer);
    Arena *arena = &chooser->audit->arena;
    if (named)
        left->reason =
            arena_printf(arena, "the words name %.*s, which is %.*s",
                         STR_ARG(left->nearest[0].destination), STR_ARG(left->nearest[0].value));
    else if (is_tied)
        left->reason = STR("it fits several facts, and the words do not say which");
    else if (left->nearest_count > 0)
        left->reason = STR("the words name no fact with this value");
    else
        left->reason = STR("no fact that the words name has this value; if it was not measured, "
                           "link it to #target, #setting, #estimate or #external");
}

/* The best match, unless the words are those of a wish, which some fact fits only by chance. */
static const Offer *likely_match(const Chooser *chooser)
{
    const SentenceReading *reading = &chooser->reading;
    const Offer *match = best_match(chooser);
    /* A bound or a round number beside "goal" or "would". */
    if (!match || ((reading->intent == WORD_GOAL || reading->intent == WORD_GUESS) &&
                   chooser->wanted.digits < 2))
        return NULL;
    /* "Keep the median under 14 ms" is a wish, where "the median is under 14 ms" is a claim. */
    bool is_wish = chooser->number.precision >= PRECISION_BELOW &&
                   match->traits.statistic != NO_STATISTIC && !reading->paragraph->column &&
                   !reading_has_a_verb(reading);
    return is_wish ? NULL : match;
}

/* `problem` is the number's `uncited` one, or NULL. Returns false if there is nothing to say. */
static bool choose(Chooser *chooser, const PlainNumber *number, const Problem *problem,
                   Suggestion *result)
{
    reading_make(&chooser->reading, number->paragraph, number->word);
    chooser->number =
        number_text(&chooser->audit->writeup, &chooser->passage, number, &chooser->reading);
    chooser->wanted = wanted_of(chooser, problem != NULL);
    /* What `check` passes over despite its unit, as "95% confidence", measures nothing. */
    const Quantity *quantity = &chooser->number.quantity;
    if (!problem && ((quantity->to > quantity->digits_to && quantity->multiplier == 1) ||
                     !reading_is_of_an_amount(&chooser->reading)))
        return false;
    find_matches(chooser);
    const Offer *match = likely_match(chooser);
    /* The rate that a test was told to keep equals the rate that it kept. */
    bool is_asked_for =
        match && ((match->traits.senses & ONLY_EXPECTED) || match->traits.fact->is_stated);
    bool is_in_doubt = match && !is_asked_for && reading_may_be_unmeasured(&chooser->reading);
    if (is_in_doubt && chooser->reading.intent == WORD_SETTING &&
        chooser->wanted.dimension == AS_RATE)
        match = NULL;
    Str mark = unmeasured_target(chooser, match);
    Str elsewhere =
        match ? offer_elsewhere(&chooser->catalogue, match, &chooser->reading) : STR("");
    match = is_in_doubt || elsewhere.len > 0 ? NULL : match;
    const LinkText *text =
        match && mark.len == 0 ? text_for(chooser, match) : &chooser->number.bare;
    *result = (Suggestion){text->from, text->to, .text = text->text};
    if (!problem && (!match || mark.len > 0 || text->to == 0))
        return false;
    if (mark.len > 0)
        result->link = (Suggested){mark, .destination = mark};
    else if (match)
        result->link = suggested_of(chooser, match);
    else
        explain(chooser, result);
    if (is_in_doubt && mark.len == 0)
        result->reason = arena_printf(
            &chooser->audit->arena,
            "a fact has this value, but \"%.*s\" may make it a #target, a #setting or an #estimate",
            STR_BRIEF(chooser->reading.intent_word->text));
    if (elsewhere.len > 0 && mark.len == 0)
        result->reason = arena_printf(&chooser->audit->arena,
                                      "a fact has this value, but \"%.*s\" may make it #external",
                                      STR_BRIEF(elsewhere));
    chooser->last_path = match ? match->reference.path->path : chooser->last_path;
    if (text->to == 0 && result->link.target.len > 0) {
        result->nearest[result->nearest_count++] = result->link;
        result->link = (Suggested){0};
        result->reason = STR("markup or another number stands in the way of a link");
    }
    if (problem && result->link.target.len == 0) {
        result->from = problem->from;
        result->to = problem->to;
    }
    return true;
}

static void tell_problem(Audit *audit, Problem *problem, const Suggestion *suggestion)
{
    if (suggestion->link.target.len == 0 && suggestion->nearest_count == 0)
        return;
    Buf text = {0};
    buf_printf(&text, "\"%.*s\" is a measurement without a citation; ",
               STR_BRIEF(suggestion->text));
    if (suggestion->link.target.len > 0)
        buf_printf(&text, "write [%.*s](%.*s), or run flamecite cite", STR_ARG(suggestion->text),
                   STR_ARG(suggestion->link.destination));
    else
        suggestion_explain(suggestion, &text);
    problem->suggestion = arena_copy(&audit->arena, buf_str(&text));
    vec_free(&text);
}

void suggestion_explain(const Suggestion *left, Buf *text)
{
    buf_add(text, left->reason);
    const char *joint = "; nearest: ";
    for (const Suggested *near = left->nearest; near < left->nearest + left->nearest_count;
         near++) {
        if (str_find(left->reason, near->destination) != STR_NOWHERE && near == left->nearest)
            continue;
        buf_printf(text, "%s[%.*s](%.*s)", joint, STR_ARG(near->value), STR_ARG(near->destination));
        joint = ", ";
    }
}

/* Lists the uncited problems before byte `at` that no number stands for, as "twice as fast". */
static void pass_problems(Audit *audit, size_t *next, size_t at, Suggestions *suggestions)
{
    for (; *next < audit->problems.len; ++*next) {
        const Problem *problem = &audit->problems.at[*next];
        if (problem->code == CODE_UNCITED && problem->to > at)
            return;
        bool is_dealt_with = suggestions->len > 0 && vec_last(suggestions)->to > problem->from;
        if (problem->code == CODE_UNCITED && problem->waived.len == 0 && !is_dealt_with &&
            suggestions->len < 2 * (size_t)MOST_NUMBERS)
            vec_push(
                suggestions,
                (Suggestion){problem->from, problem->to,
                             str_from(str_head(audit->writeup.source, problem->to), problem->from),
                             .reason = STR("it is not written as a number that can be looked up")});
    }
}

void suggest_citations(Audit *audit, const Candidates *candidates, const Evidence *evidence,
                       Suggestions *suggestions)
{
    Chooser chooser = {.audit = audit};
    catalogue_build(&chooser.catalogue, audit, candidates, evidence);
    size_t next = 0, block = SIZE_MAX, tried = 0;
    vec_each (number, &audit->numbers) {
        pass_problems(audit, &next, number->at, suggestions);
        Problem *problem = next < audit->problems.len && audit->problems.at[next].from <= number->at
                               ? &audit->problems.at[next]
                               : NULL;
        if ((problem && problem->waived.len > 0) ||
            (suggestions->len > 0 && vec_last(suggestions)->to > number->at))
            continue;
        if (tried++ >= MOST_NUMBERS) {
            vec_push(suggestions,
                     (Suggestion){
                         number->at, number->at + 1, number->paragraph->words[number->word].text,
                         .reason = STR(
                             "one run looks up 1,000 numbers, and this is the first beyond them")});
            next = audit->problems.len;
            break;
        }
        if (block != number->block)
            passage_read(&chooser.passage, &audit->writeup, block = number->block, PASSAGE_WHOLE);
        Suggestion suggestion;
        if (choose(&chooser, number, problem, &suggestion) &&
            (suggestions->len == 0 || vec_last(suggestions)->to <= suggestion.from)) {
            vec_push(suggestions, suggestion);
            if (problem)
                tell_problem(audit, problem, &suggestion);
        }
        arena_free(&chooser.scratch);
    }
    pass_problems(audit, &next, SIZE_MAX, suggestions);
    catalogue_free(&chooser.catalogue);
    passage_free(&chooser.passage);
    reading_free(&chooser.reading);
    vec_free(&chooser.matches);
}
