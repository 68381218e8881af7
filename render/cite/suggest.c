#include "cite/suggest.h"

#include "base/number.h"

/* A number is likelier to be a coincidence than to come from further down a list. */
#define FUNCTIONS_TRIED 15
#define STATEMENTS_TRIED 10
#define CANDIDATES_TRIED 40
#define CANDIDATES_COMPARED 4
#define PROBLEMS_HELPED 200
#define SUGGESTIONS 2
#define SHORTEST_QUOTATION 32

typedef struct {
    const Fact *fact;
    Str destination; /* with its title */
    Str hint;        /* a word that the line may hold */
    size_t candidate;
} Offer;

typedef struct {
    Facts facts;
    const Candidates *candidates;
    const Group *groups[CANDIDATES_TRIED];
    VEC(Offer) offers;
} Catalogue;

/* `baseline` is a candidate's place, or NO_ID. */
static bool offer(Catalogue *catalogue, size_t place, size_t baseline, Str name, Str title)
{
    Arena *arena = &catalogue->facts.arena;
    Buf text = {0};
    Target target;
    name = arena_copy(arena, name);
    const Group *before = baseline == NO_ID ? NULL : catalogue->groups[baseline];
    const Fact *fact =
        target_parse(&target, name, title, arena, &text)
            ? fact_resolve(&catalogue->facts, catalogue->groups[place], before, &target)
            : NULL;
    bool resolves = fact && !fact->failure && !fact->is_unconfirmed;
    if (resolves) {
        link_encode(catalogue->candidates->at[place].path, &text);
        buf_printf(&text, "#%.*s%s", STR_ARG(name), before ? "&vs=" : "");
        if (before)
            link_encode(catalogue->candidates->at[baseline].path, &text);
        for (size_t i = 0; i < title.len; i++)
            buf_printf(&text, "%s%s%c%s", i == 0 ? " \"" : "",
                       strchr("\"\\|", title.ptr[i]) ? "\\" : "",
                       is_space(title.ptr[i]) ? ' ' : title.ptr[i], i + 1 == title.len ? "\"" : "");
        vec_push(&catalogue->offers, (Offer){fact, arena_copy(arena, buf_str(&text)),
                                             title.len > 0 ? title : name, place});
    }
    vec_free(&text);
    return resolves;
}

static void offer_each(Catalogue *catalogue, size_t place, size_t baseline, const char *names,
                       Str title)
{
    for (Str rest = str_of(names); rest.len > 0;)
        offer(catalogue, place, baseline, str_take(&rest, ' '), title);
}

static void offer_load(Catalogue *catalogue, size_t place, size_t baseline)
{
    Numbers percents = {0};
    group_percents(catalogue->groups[place], &percents);
    for (size_t i = percents.len; i-- > 0;)
        offer(catalogue, place, baseline,
              str_of(load_fact_name(LOAD_PERCENTILE(percents.at[i])).text), STR(""));
    vec_free(&percents);
    offer_each(catalogue, place, baseline,
               "mean max min rate target-rate requests errors error-rate dropped bytes duration",
               STR(""));
}

static void offer_functions(Catalogue *catalogue, size_t place)
{
    if (!offer(catalogue, place, NO_ID, STR("sum"), STR("")))
        return;
    const View *view = vec_last(&catalogue->offers)->fact->view;
    for (Ranking ranking = RANK_SELF; ranking <= RANK_TOTAL; ranking++) {
        Ids ranked = {0};
        rank_functions(view, ranking, &ranked);
        for (size_t i = 0; i < MIN(ranked.len, FUNCTIONS_TRIED); i++)
            offer(catalogue, place, NO_ID, ranking == RANK_SELF ? STR("self") : STR("total"),
                  function_name(view->stacks, ranked.at[i]));
        vec_free(&ranked);
    }
    offer_each(catalogue, place, NO_ID, "idle", STR(""));
}

/* The shortest start of a statement, in whole words, that names it alone; empty if none does. */
static Str offer_quotation(Catalogue *catalogue, size_t place, Str query)
{
    for (size_t len = SHORTEST_QUOTATION; len / 2 < query.len || len == SHORTEST_QUOTATION;
         len *= 2) {
        size_t end = len;
        while (end < query.len && !is_space(query.ptr[end]))
            end++;
        if (offer(catalogue, place, NO_ID, STR("calls"), str_head(query, end)))
            return str_head(query, end);
    }
    return STR("");
}

static void offer_statements(Catalogue *catalogue, size_t place)
{
    const QueryFigures *figures = facts_queries(&catalogue->facts, catalogue->groups[place]);
    offer_each(catalogue, place, NO_ID, "per-request calls time", STR(""));
    for (size_t i = 0; i < MIN(figures->statements.len, STATEMENTS_TRIED); i++) {
        Str title = offer_quotation(catalogue, place, figures->statements.at[i].query);
        if (title.len > 0)
            offer_each(catalogue, place, NO_ID, "per-request time per-call rows", title);
    }
}

static bool overlap(Str a, Str b)
{
    size_t shorter = MIN(a.len, b.len);
    return str_equal(str_head(a, shorter), str_head(b, shorter));
}

static void fill_catalogue(Catalogue *catalogue, size_t count)
{
    size_t compared[CANDIDATES_COMPARED], sides = 0;
    for (size_t place = 0; place < count; place++) {
        if (!catalogue->groups[place])
            continue;
        offer_load(catalogue, place, NO_ID);
        offer_functions(catalogue, place);
        offer_statements(catalogue, place);
        bool is_new = sides < CANDIDATES_COMPARED;
        for (size_t i = 0; i < sides; i++)
            is_new &= !overlap(catalogue->candidates->at[compared[i]].path,
                               catalogue->candidates->at[place].path);
        if (is_new)
            compared[sides++] = place;
    }
    for (size_t after = 0; after < sides; after++)
        for (size_t before = 0; before < sides; before++)
            if (after != before) {
                offer_load(catalogue, compared[after], compared[before]);
                offer_each(catalogue, compared[after], compared[before], "sum per-request time",
                           STR(""));
            }
}

static int score(const Catalogue *catalogue, const Offer *offer, Str line)
{
    Str path = catalogue->candidates->at[offer->candidate].path;
    return 2 * (str_find(line, offer->hint) != STR_NOWHERE) +
           (str_find(line, str_take(&path, '/')) != STR_NOWHERE);
}

static bool same_fact(const Offer *a, const Offer *b)
{
    return str_equal(a->fact->what, b->fact->what) && str_equal(a->fact->subject, b->fact->subject);
}

/* The best offer that agrees with the number and is not like one of `chosen`. */
static const Offer *best_offer(const Catalogue *catalogue, const Problem *problem, Str line,
                               const Offer *const *chosen, size_t count)
{
    const Offer *best = NULL;
    int best_score = -1;
    vec_each (offer, &catalogue->offers) {
        bool fits = written_equals(offer->fact, &problem->quantity);
        for (size_t i = 0; i < count; i++)
            fits = fits && !same_fact(offer, chosen[i]);
        if (fits && score(catalogue, offer, line) > best_score) {
            best = offer;
            best_score = score(catalogue, offer, line);
        }
    }
    return best;
}

static void suggest(Audit *audit, const Catalogue *catalogue, Problem *problem)
{
    Str line = str_head(writeup_line(&audit->writeup, problem->line), 1000);
    const Offer *chosen[SUGGESTIONS];
    Buf text = {0};
    for (size_t i = 0;
         i < SUGGESTIONS && (chosen[i] = best_offer(catalogue, problem, line, chosen, i)); i++) {
        if (i > 0 && score(catalogue, chosen[i], line) < score(catalogue, chosen[0], line))
            break;
        const Fact *fact = chosen[i]->fact;
        Dimension dimension = problem->quantity.unit.dimension;
        bool needs_sign = fact->is_change && problem->quantity.sign == 0 && dimension != AS_RATIO;
        buf_printf(&text, "%s[%s%.*s](%.*s)", i > 0 ? " or " : "",
                   !needs_sign               ? ""
                   : fact->as[dimension] < 0 ? "-"
                                             : "+",
                   STR_ARG(problem->written), STR_ARG(chosen[i]->destination));
    }
    if (text.len > 0)
        problem->suggestion =
            arena_printf(&audit->arena,
                         "\"%.*s\" is a measurement without a citation; it equals a "
                         "captured figure, so you may mean %s",
                         STR_BRIEF(problem->written), buf_c_str(&text));
    vec_free(&text);
}

void suggest_citations(Audit *audit, const Candidates *candidates, const Stacks *stacks)
{
    Catalogue catalogue = {.facts.stacks = stacks, .candidates = candidates};
    Grouping groupings[CANDIDATES_TRIED] = {0};
    size_t count = MIN(candidates->len, CANDIDATES_TRIED), helped = 0;
    for (size_t i = 0; i < count; i++) {
        grouping_build(&groupings[i], &candidates->at[i].artifacts);
        catalogue.groups[i] = groupings[i].groups.len == 1 ? groupings[i].groups.at : NULL;
    }
    fill_catalogue(&catalogue, count);
    vec_each (problem, &audit->problems)
        if (problem->written.len > 0 && problem->waived.len == 0 && helped++ < PROBLEMS_HELPED)
            suggest(audit, &catalogue, problem);
    facts_free(&catalogue.facts);
    vec_free(&catalogue.offers);
    for (size_t i = 0; i < count; i++)
        grouping_free(&groupings[i]);
}
