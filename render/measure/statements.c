#include "measure/statements.h"

#include <math.h>

#include "base/map.h"
#include "base/names.h"
#include "base/number.h"
#include "base/sort.h"
#include "stats/statistics.h"

/* Calls for each request from which a statement is a candidate; just under two, because a few
 * requests fail or are still under way when the counters are read. */
#define N_PLUS_ONE_CALLS 1.95

/* Without a divisor, only this many of the costliest statements are searched for a parent. */
enum { PARENTS_SEARCHED = 200 };

static void note_unused(QuerySummary *summary, const Artifact *unused, const Artifact *used)
{
    Str text = arena_printf(&summary->arena,
                            "The statements in %s are not shown, because they may overlap those in "
                            "%s. Read that file alone to see them.",
                            unused->path.ptr, used->path.ptr);
    caveats_add(&summary->caveats, (Caveat){code_str(CODE_OVERLAPPING_STATISTICS), text});
}

static void choose_source(QuerySummary *summary, const Run *run)
{
    Artifact *fullest = NULL;
    vec_each (artifact, &run->artifacts)
        if ((*artifact)->queries &&
            (!fullest || (*artifact)->queries->statements.len > fullest->queries->statements.len))
            fullest = *artifact;
    if (!fullest)
        return;
    vec_push(&summary->sources, fullest);
    vec_each (artifact, &run->artifacts)
        if ((*artifact)->queries && *artifact != fullest)
            note_unused(summary, *artifact, fullest);
}

/* Statistics that span several runs are no repeat of those that span one. */
static void choose_sources(QuerySummary *summary, const Group *group)
{
    vec_each (run, &group->runs)
        choose_source(summary, run);
    const Artifact *of_a_run = summary->sources.len ? summary->sources.at[0] : NULL;
    Run spanning = {0};
    bool one_format = true;
    vec_each (artifact, &group->artifacts) {
        if (!(*artifact)->queries || group_run_of(group, *artifact))
            continue;
        if (of_a_run) {
            note_unused(summary, *artifact, of_a_run);
            continue;
        }
        vec_push(&spanning.artifacts, *artifact);
        one_format &= str_equal((*artifact)->format, spanning.artifacts.at[0]->format);
    }
    if (one_format)
        vec_each (artifact, &spanning.artifacts)
            vec_push(&summary->sources, *artifact);
    else
        choose_source(summary, &spanning);
    vec_free(&spanning.artifacts);
}

static QueryNumbers numbers_of(double calls, double total_ms, double rows, double requests)
{
    return (QueryNumbers){.calls = calls,
                          .total_ms = total_ms,
                          .rows = rows,
                          .per_call_ms = calls > 0 ? total_ms / calls : NAN,
                          .per_request = calls / requests,
                          .ms_per_request = total_ms / requests,
                          .detail = statement_detail(&(Statement){.detail = NULL})};
}

/* What each repeat says of a statement that it does not list. */
static QueryNumbers *absent_everywhere(QuerySummary *summary)
{
    QueryNumbers *repeats = arena_new(&summary->arena, QueryNumbers, summary->sources.len);
    for (size_t i = 0; i < summary->sources.len; i++)
        repeats[i] = caveats_have(&summary->sources.at[i]->caveats, CODE_PARTIAL_QUERY_LIST)
                         ? numbers_of(NAN, NAN, NAN, NAN)
                         : numbers_of(0, 0, 0, summary->divisors.at[i].requests);
    return repeats;
}

/* Sets `row_of` for each statement of `set` that has none yet and whose id, or text, an
 * unclaimed row shares. Namesakes are matched in order. */
static void match_by(const QuerySummary *summary, const QuerySet *set, bool by_id, uint32_t *row_of,
                     bool *claimed)
{
    size_t count = summary->statements.len;
    Names keys = {0};
    uint32_t *first = ids_unset(count);
    uint32_t *next = ids_unset(count);
    for (size_t i = count; i-- > 0;) {
        Str key = by_id ? summary->statements.at[i].id : summary->statements.at[i].query;
        if (claimed[i] || key.len == 0)
            continue;
        uint32_t *head = &first[names_intern(&keys, key)];
        next[i] = *head;
        *head = (uint32_t)i;
    }
    for (size_t i = 0; i < set->statements.len; i++) {
        const Statement *statement = &set->statements.at[i];
        uint32_t key = names_find(&keys, by_id ? statement->id : statement->query);
        if (row_of[i] != NO_ID || key == NO_ID || first[key] == NO_ID)
            continue;
        row_of[i] = first[key];
        claimed[first[key]] = true;
        first[key] = next[first[key]];
    }
    free(next);
    free(first);
    names_free(&keys);
}

static void add_repeat(QuerySummary *summary, size_t repeat)
{
    const QuerySet *set = summary->sources.at[repeat]->queries;
    double requests = summary->divisors.at[repeat].requests;
    uint32_t *row_of = ids_unset(set->statements.len);
    bool *claimed = mem_new(bool, summary->statements.len);
    match_by(summary, set, true, row_of, claimed);
    match_by(summary, set, false, row_of, claimed);

    Statement sum = {.calls = or_zero(set->omitted_calls),
                     .total_ms = or_zero(set->omitted_ms),
                     .rows = set->omitted_calls > 0 ? NAN : 0};
    summary->omitted.repeats[repeat] = numbers_of(sum.calls, sum.total_ms, sum.rows, requests);
    StatementDetail details = {0};
    for (size_t i = 0; i < set->statements.len; i++) {
        const Statement *statement = &set->statements.at[i];
        if (row_of[i] == NO_ID) {
            row_of[i] = (uint32_t)summary->statements.len;
            vec_push(&summary->statements,
                     (StatementSummary){.query = statement->query,
                                        .id = statement->id,
                                        .repeats = absent_everywhere(summary)});
        }
        summary->statements.at[row_of[i]].repeats[repeat] =
            numbers_of(statement->calls, statement->total_ms, statement->rows, requests);
        summary->statements.at[row_of[i]].repeats[repeat].detail = statement_detail(statement);
        statement_detail_add(&details, statement_detail(statement), 1);
        sum.calls += statement->calls;
        sum.total_ms += statement->total_ms;
        sum.rows += statement->rows;
    }
    summary->all.repeats[repeat] = numbers_of(sum.calls, sum.total_ms, sum.rows, requests);
    if (set->statements.len > 0 && !(set->omitted_calls > 0))
        summary->all.repeats[repeat].detail = details;
    free(claimed);
    free(row_of);
}

static double median_at(const QueryNumbers *repeats, size_t count, size_t offset)
{
    double *values = mem_new(double, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&values[i], (const char *)&repeats[i] + offset, sizeof(double));
    double median = median_of(values, count);
    free(values);
    return median;
}

/* QueryNumbers holds nothing but doubles. */
static void take_medians(StatementSummary *row, size_t count)
{
    for (size_t offset = 0; offset < sizeof row->median; offset += sizeof(double)) {
        double median = median_at(row->repeats, count, offset);
        memcpy((char *)&row->median + offset, &median, sizeof median);
    }
}

static int by_cost(const void *context, uint32_t a, uint32_t b)
{
    const StatementSummary *statements = context;
    const QueryNumbers *first = &statements[a].median;
    const QueryNumbers *second = &statements[b].median;
    int order = ORDER(or_zero(second->total_ms), or_zero(first->total_ms));
    return order ? order : ORDER(or_zero(second->calls), or_zero(first->calls));
}

static bool has_word(Str query, const char *wanted)
{
    while (query.len) {
        str_take_while(&query, is_not_letter);
        if (str_is_caseless(str_take_while(&query, is_letter), wanted))
            return true;
    }
    return false;
}

/* BEGIN, SET and SELECT 1 repeat too, but no batch would replace them. A statement that was cut
 * short may have lost its WHERE. */
static bool touches_rows(Str query)
{
    return has_word(query, "from") || has_word(query, "into") || has_word(query, "update") ||
           (has_word(query, "select") && query.len >= 40);
}

/* Whether another statement returns about one row for each call of this one. */
static bool has_parent(const QuerySummary *summary, double calls)
{
    for (size_t i = 0; i < summary->statements.len && i < PARENTS_SEARCHED; i++) {
        const QueryNumbers *parent = &summary->statements.at[i].median;
        if (parent->calls >= 10 && calls >= N_PLUS_ONE_CALLS * parent->calls &&
            fabs(parent->rows - calls) <= 0.05 * calls)
            return true;
    }
    return false;
}

static bool looks_like_n_plus_one(const QuerySummary *summary, const StatementSummary *row)
{
    const QueryNumbers *numbers = &row->median;
    bool repeats = isnan(numbers->per_request) ? has_parent(summary, numbers->calls)
                                               : numbers->per_request >= N_PLUS_ONE_CALLS;
    return repeats && touches_rows(row->query);
}

void query_summary_build(QuerySummary *summary, const Group *group)
{
    *summary = (QuerySummary){0};
    choose_sources(summary, group);
    size_t count = summary->sources.len;
    vec_each (source, &summary->sources) {
        vec_push(&summary->divisors, divisor_of(group, *source));
        vec_each (caveat, &(*source)->caveats)
            caveats_add(&summary->caveats, *caveat);
    }
    summary->all.repeats = absent_everywhere(summary);
    summary->omitted.repeats = absent_everywhere(summary);
    for (size_t repeat = 0; repeat < count; repeat++)
        add_repeat(summary, repeat);
    take_medians(&summary->all, count);
    take_medians(&summary->omitted, count);
    vec_each (row, &summary->statements)
        take_medians(row, count);
    sort_items(summary->statements.at, summary->statements.len, sizeof(StatementSummary), by_cost,
               summary->statements.at);
    vec_each (row, &summary->statements)
        row->n_plus_one = looks_like_n_plus_one(summary, row);
}

void query_summary_free(QuerySummary *summary)
{
    vec_each (divisor, &summary->divisors)
        divisor_free(divisor);
    vec_free(&summary->divisors);
    vec_free(&summary->sources);
    vec_free(&summary->statements);
    vec_free(&summary->caveats);
    arena_free(&summary->arena);
}

void query_summary_describe_divisor(const QuerySummary *summary, Buf *text)
{
    VEC(Divisor) known = {0};
    vec_each (divisor, &summary->divisors)
        if (!isnan(divisor->requests))
            vec_push(&known, *divisor);
    if (known.len)
        describe_divisors(known.at, known.len, text);
    else if (summary->divisors.len)
        buf_add(text, buf_str(&summary->divisors.at[0].text));
    vec_free(&known);
}

void describe_n_plus_one(const StatementSummary *statement, Buf *text)
{
    double per_request = statement->median.per_request;
    if (isnan(per_request))
        buf_printf(text, "It runs about once for each row that another statement returns.");
    else
        buf_printf(text, "It runs %s times for each request.", spell_number(per_request).text);
    buf_printf(text, " To confirm, send one request for a single item and one for many, and count "
                     "its calls after each. If they grow with the items, replace the loop with one "
                     "statement for all the keys, and run the same load again.");
}
