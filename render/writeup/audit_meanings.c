/* The third step of an audit: the words around a citation must describe the fact that it cites. */
#include <math.h>

#include "base/number.h"
#include "sentence/naming.h"
#include "sentence/objections.h"
#include "writeup/audit.h"

/* A function with this much of its cost under another may be described as the work of that one. */
#define SHARED_COST 0.5

typedef struct {
    Audit *audit;
    SentenceReading reading;
    bool *is_in_doubt;      /* by claim */
    Names baselines;        /* the paths that follow any &vs= */
    Names changed;          /* those that are compared with a path called "before" */
    bool has_second_before; /* one of which is called that too, as before-again/ is */
    Arena scratch;
} Checker;

static Problem *object(Checker *checker, const Claim *claim, Objects objects, Str text)
{
    Audit *audit = checker->audit;
    size_t place = (size_t)(claim - audit->claims.at);
    Problem *problem = audit_error(audit, claim->part, CODE_MISDESCRIBED, "%.*s", STR_ARG(text));
    problem->is_warning = objects == OBJECTS_IN_DOUBT;
    problem->claim = place;
    checker->is_in_doubt[place] = true;
    return problem;
}

static void object_to_word(Checker *checker, const Claim *claim, Objects objects, const Word *word)
{
    const Fact *fact = claim->fact;
    Buf text = {0};
    buf_printf(&text, "the words say \"%.*s\", but the link cites %.*s", STR_BRIEF(word->text),
               STR_ARG(fact->what));
    if (fact->subject.len > 0) {
        buf_add(&text, STR(" of "));
        add_quoted(&text, fact->subject);
    }
    if (fact->is_change)
        buf_printf(&text, ", which is %s",
                   wording_fill(fact, (Surroundings){0}, &checker->scratch).ptr);
    else
        buf_printf(&text, " in %.*s", STR_ARG(claim->path));
    Problem *problem = object(checker, claim, objects, buf_str(&text));
    if (objects == OBJECTS_IN_DOUBT && word->means.statistic > 0 &&
        (word->means.senses & OF_LATENCY))
        problem->code = CODE_MISNAMED;
    vec_free(&text);
}

/* A path is on the side that its name gives, unless the write-up compares it the other way: in a
 * story of two fixes, after/ is the baseline of the second. What is compared with before/ is after.
 */
static WordRole side_of(const Checker *checker, const Claim *claim)
{
    WordRole side = side_of_path(&checker->audit->vocabulary, claim->path, true);
    bool is_baseline = names_find(&checker->baselines, claim->path) != NO_ID;
    bool is_changed = names_find(&checker->changed, claim->path) != NO_ID;
    if (claim->fact->is_change || (side == WORD_AFTER && is_baseline))
        return WORD_OTHER;
    Str first = str_take(&(Str){claim->path.ptr, claim->path.len}, '/');
    if (side == WORD_BEFORE)
        return checker->has_second_before && !str_is(first, "before") ? WORD_OTHER : side;
    return is_changed && !is_baseline ? WORD_AFTER : side;
}

/* The costliest function that the word names, or NO_ID. */
static uint32_t function_named(const View *view, const Word *word)
{
    uint32_t found = NO_ID;
    int64_t most = 0;
    for (uint32_t function = 0; function < view->stacks->functions.len; function++) {
        int64_t weight = view->functions[function].total.weight;
        if (weight > most &&
            word_names(word, function_name(view->stacks, function), true) == NAMES_IT) {
            found = function;
            most = weight;
        }
    }
    return found;
}

/* Whether most of the cost of `part` is also in the total of `whole`, which is no smaller. */
static bool is_part_of(const View *view, uint32_t part, uint32_t whole)
{
    uint32_t both[] = {part, whole};
    int64_t own = view->functions[part].total.weight, other = view->functions[whole].total.weight;
    int64_t either = view->whole.weight - unattributed(view, &(Ids){both, 2, 2}).weight;
    return other >= own && (double)(own + other - either) >= SHARED_COST * (double)own;
}

/* The fact of the subject with that name, if it is another and the claim is untrue of it; or NULL.
 */
static const Fact *other_fact(Checker *checker, const Claim *claim, const Word *name)
{
    const Fact *fact = claim->fact;
    Target other = claim->target;
    other.title = name->text;
    other.id = other.file = STR("");
    if (fact->view && (other.kind == TARGET_SUM || target_names_function(other.kind))) {
        other.kind = other.kind == TARGET_SUM ? TARGET_TOTAL : other.kind;
        if ((other.function = function_named(fact->view, name)) == NO_ID)
            return NULL;
    } else if ((other.kind != TARGET_MEASURE && !fact->kind) || fact->function != NO_ID) {
        return NULL;
    }
    const Fact *named = fact_resolve(&checker->audit->facts, claim->group, claim->before, &other);
    bool is_untrue = !named->failure && named->subject.len > 0 &&
                     !str_equal(named->subject, fact->subject) &&
                     !wording_check(named, claim->text, claim->around, &checker->scratch).agrees;
    return is_untrue ? named : NULL;
}

/* A piece of a name is not enough, as `Bitmap Heap Scan` and `Bitmap Index Scan` share two. */
static bool is_named_plainly(const Claim *claim, const Fit *fit)
{
    return tie_of(fit->subject.support) >= TIE_SENTENCE &&
           word_names(fit->subject.support->word, claim->fact->subject,
                      claim->fact->function != NO_ID) == NAMES_IT;
}

/* "Checkout has a p95 of", where a plain word is the name of another endpoint or benchmark. */
static void check_topic(Checker *checker, const Claim *claim, const Fit *fit)
{
    const Word *topic = checker->reading.topic;
    if (!topic || !claim->fact->kind || tie_of(fit->subject.support) >= TIE_SENTENCE)
        return;
    const Fact *other = other_fact(checker, claim, topic);
    if (other && str_equal_caseless(topic->text, last_identifier(other->subject)))
        object_to_word(checker, claim, OBJECTS_IN_DOUBT, topic);
}

static void check_subject(Checker *checker, const Claim *claim, const Fit *fit)
{
    const Hint *rival = fit->subject.rival, *support = fit->subject.support;
    if (support && support->word->means.role == WORD_NAME && support->weight > weight_of(rival))
        rival = support;
    if (tie_of(rival) < TIE_PLAIN || is_named_plainly(claim, fit) || claim->target.plus.len > 0)
        return;
    const Fact *fact = claim->fact, *other = other_fact(checker, claim, rival->word);
    bool is_callee = other && fact->view && fact->function != NO_ID &&
                     is_part_of(fact->view, fact->function, other->function);
    bool is_named = tie_of(support) >= TIE_SENTENCE && support != rival;
    if (!other || is_named || (is_callee && !checker->reading.ends_its_clause))
        return;
    bool is_sure = !checker->reading.is_in_doubt && !is_callee && fact->subject.len > 0;
    object_to_word(checker, claim, is_sure ? OBJECTS_PLAINLY : OBJECTS_IN_DOUBT, rival->word);
}

/* "Rose from X to Y", where both are links to one measure. */
static void check_pair(Checker *checker, const Claim *from, const Claim *to)
{
    const SentenceReading *reading = &checker->reading;
    const Fact *first = from->fact, *second = to->fact;
    if (!first || first->is_change || first->words.len > 0 ||
        !str_equal(first->what, second->what) || !str_equal(first->subject, second->subject))
        return;
    double moved = second->as[to->dimension] - first->as[to->dimension];
    const Word *word = reading->direction;
    Direction said = word_direction(word);
    Objects objects = reading->is_in_doubt ? OBJECTS_IN_DOUBT : OBJECTS_PLAINLY;
    bool may_be_better = said >= DIRECTION_BETTER && first->measure.better == BETTER_UNKNOWN;
    if (word && direction_sign(said, first) * moved < 0 && !may_be_better)
        object(checker, to, objects,
               arena_printf(&checker->scratch,
                            "the words say \"%.*s\", but %.*s goes from %s to %s",
                            STR_BRIEF(word->text), STR_ARG(first->what),
                            wording_fill(first, (Surroundings){0}, &checker->scratch).ptr,
                            wording_fill(second, (Surroundings){0}, &checker->scratch).ptr));
    else if (side_of(checker, from) == WORD_AFTER && side_of(checker, to) == WORD_BEFORE &&
             !reading->is_in_doubt && reading->intent != WORD_GUESS)
        object(checker, to, reading_names_the_change(reading) ? OBJECTS_PLAINLY : OBJECTS_IN_DOUBT,
               arena_printf(&checker->scratch,
                            "the words go from before to after, but the links go from %.*s to %.*s",
                            STR_ARG(from->path), STR_ARG(to->path)));
    else
        return;
    checker->is_in_doubt[from - checker->audit->claims.at] = true;
}

static void check_measured(Checker *checker, const Claim *claim)
{
    Audit *audit = checker->audit;
    const SentenceReading *reading = &checker->reading;
    Traits traits = fact_traits(&audit->vocabulary, claim->fact, claim->path, &checker->scratch);
    traits.side = side_of(checker, claim);
    Fit fit = fit_of(reading, &traits, claim->dimension);
    const Word *word = NULL;
    Objects objects = fit_objects(reading, &traits, &fit, &word);
    if (objects != OBJECTS_NOT) {
        object_to_word(checker, claim, objects, word);
        return;
    }
    check_subject(checker, claim, &fit);
    if (!checker->is_in_doubt[claim - audit->claims.at])
        check_topic(checker, claim, &fit);
    const Claim *previous = claim > audit->claims.at ? claim - 1 : NULL;
    if (previous && reading->order == ORDER_TO && previous->paragraph == claim->paragraph &&
        &claim->paragraph->words[previous->word] == reading->partner)
        check_pair(checker, previous, claim);
}

static void check_claim(Checker *checker, const Claim *claim)
{
    const SentenceReading *reading = &checker->reading;
    reading_make(&checker->reading, claim->paragraph, claim->word);
    if (claim->fact && claim->fact->words.len == 0 && reading->number->text.len + claim->filled > 0)
        check_measured(checker, claim);
    else if (claim->kind >= CLAIM_TARGET && claim->kind <= CLAIM_SETTING &&
             reading->intent == WORD_MEASURED && reading->intent_tie >= TIE_ATTACHED &&
             reading_names_a_statistic(reading))
        object(checker, claim, OBJECTS_IN_DOUBT,
               arena_printf(&checker->scratch,
                            "the words say that this was measured, but #%.*s says that it was not",
                            STR_ARG(claim->target.name)));
}

static void note_comparison(Checker *checker, const Claim *claim)
{
    const Vocabulary *vocabulary = &checker->audit->vocabulary;
    names_intern(&checker->baselines, claim->target.vs);
    checker->has_second_before |= side_of_path(vocabulary, claim->path, true) == WORD_BEFORE;
    if (side_of_path(vocabulary, claim->target.vs, true) == WORD_BEFORE)
        names_intern(&checker->changed, claim->path);
}

void audit_check_meanings(Audit *audit)
{
    Checker checker = {audit, .is_in_doubt = mem_new(bool, audit->claims.len + 1)};
    vec_each (claim, &audit->claims)
        if (claim->parsed && claim->target.vs.len > 0)
            note_comparison(&checker, claim);
    /* A claim that no new number would mend has been told what is wrong with it. */
    vec_each (problem, &audit->problems)
        if (problem->code == CODE_MISMATCH && problem->fix.len == 0)
            checker.is_in_doubt[problem->claim] = true;
    vec_each (claim, &audit->claims) {
        if (claim->paragraph && claim->parsed && !checker.is_in_doubt[claim - audit->claims.at])
            check_claim(&checker, claim);
        arena_free(&checker.scratch);
    }
    /* Where the words and the link disagree, nothing tells which of them the number belongs to. */
    vec_each (problem, &audit->problems)
        if (problem->claim != NO_CLAIM && checker.is_in_doubt[problem->claim])
            problem->fix = STR("");
    reading_free(&checker.reading);
    names_free(&checker.baselines);
    names_free(&checker.changed);
    free(checker.is_in_doubt);
}
