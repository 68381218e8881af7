#include "compare/statements.h"

#include "base/number.h"
#include "compare/reasons.h"
#include "compare/replacements.h"
#include "decode/sql.h"
#include "decode/sql_shape.h"
#include "stats/cost_significance.h"

/* Statements of one shape are added up, so ids, users and literals make no difference. */
typedef struct {
    QuerySummary summaries[SIDE_COUNT];
    Ids rows[SIDE_COUNT]; /* the row of each statement of `summaries` */
    CostTest calls, time;
} Pairing;

static QueryNumbers unlisted(const QuerySummary *summary)
{
    double none = caveats_have(&summary->caveats, CODE_PARTIAL_QUERY_LIST) ? NAN : 0;
    double per_request = isnan(summary->all.median.per_request) ? NAN : none;
    return (QueryNumbers){none,
                          none,
                          none,
                          NAN,
                          per_request,
                          per_request,
                          statement_detail(&(Statement){.detail = NULL})};
}

static void add_numbers(QueryNumbers *sum, const QueryNumbers *more)
{
    sum->calls += more->calls;
    sum->total_ms += more->total_ms;
    sum->rows += more->rows;
    sum->per_request += more->per_request;
    sum->ms_per_request += more->ms_per_request;
    sum->per_call_ms = sum->total_ms / sum->calls;
}

static void pair_statements(Comparison *comparison, Pairing *pairing)
{
    StatementComparison *queries = &comparison->queries;
    StatementChange absent = {
        .medians = {unlisted(&pairing->summaries[BEFORE]), unlisted(&pairing->summaries[AFTER])}};
    Names shapes = {0};
    Buf shape = {0};
    each_side (side) {
        const QuerySummary *summary = &pairing->summaries[side];
        vec_each (statement, &summary->statements) {
            sql_fingerprint(statement->query, sql_dialect(summary->sources.at[0]->format), &shape);
            uint32_t row = names_intern(&shapes, buf_str(&shape));
            vec_push(&pairing->rows[side], row);
            if (row == queries->statements.len)
                vec_push(&queries->statements, absent);
            StatementChange *change = &queries->statements.at[row];
            Str *query = side == BEFORE ? &change->query_before : &change->query;
            if (query->ptr) {
                add_numbers(&change->medians[side], &statement->median);
                continue;
            }
            *query = arena_copy(&comparison->arena, statement->query);
            change->medians[side] = statement->median;
        }
    }
    vec_each (change, &queries->statements)
        if (!change->query.ptr)
            change->query = change->query_before;
    vec_free(&shape);
    names_free(&shapes);
}

static void add_amounts(Amount *calls, Amount *time, const QueryNumbers *numbers)
{
    calls->weight += or_zero(numbers->calls);
    calls->count = calls->weight;
    time->weight += or_zero(numbers->total_ms);
}

static void fill_tests(Pairing *pairing, const Comparison *comparison)
{
    size_t rows = comparison->queries.statements.len;
    size_t before = pairing->summaries[BEFORE].sources.len;
    CostTest *calls = &pairing->calls;
    CostTest *time = &pairing->time;
    *calls = cost_test_new(rows, before, pairing->summaries[AFTER].sources.len);
    *time = cost_test_new(rows, before, pairing->summaries[AFTER].sources.len);
    calls->counted = calls->exact = true;
    calls->assumed_noise = NOISE_SCALED;
    time->assumed_noise = NOISE_UNSCALED;
    calls->threshold = time->threshold = comparison->options.threshold;
    for (size_t run = 0; run < cost_test_columns(calls); run++) {
        Side side = cost_test_side(calls, run);
        size_t repeat = side == BEFORE ? run : run - before;
        const QuerySummary *summary = &pairing->summaries[side];
        if (comparison->queries.per_request)
            calls->divisors[run] = time->divisors[run] = summary->divisors.at[repeat].requests;
        add_amounts(&calls->wholes[run], &time->wholes[run], &summary->all.repeats[repeat]);
        for (size_t i = 0; i < summary->statements.len; i++) {
            uint32_t row = pairing->rows[side].at[i];
            add_amounts(&cost_test_row(calls, row)[run], &cost_test_row(time, row)[run],
                        &summary->statements.at[i].repeats[repeat]);
        }
    }
}

/* The test is of means, and the figures shown are medians; its interval is moved onto them. */
static CostChange on_medians(CostChange judged, double before, double after)
{
    double move = (after - before) - (judged.after - judged.before);
    CostChange cost = {
        before, after, {judged.interval.low + move, judged.interval.high + move}, judged.change};
    cost.interval.low = cost.interval.low < -before ? -before : cost.interval.low;
    if (isnan(move))
        cost.change = CHANGE_UNTESTED;
    else if (change_confirmed(cost.change) &&
             (after - before) * (judged.after - judged.before) <= 0)
        cost.change = CHANGE_NONE;
    return cost;
}

/* Runs of unknown size can show that a statement came or went, but not that it grew. */
static void doubt_size(CostChange *cost)
{
    cost->interval = NO_INTERVAL;
    if (cost->change != CHANGE_ADDED && cost->change != CHANGE_REMOVED)
        cost->change = CHANGE_UNTESTED;
}

static void settle(const StatementComparison *queries, StatementChange *change, CostChange calls,
                   CostChange time)
{
    double values[3][SIDE_COUNT];
    each_side (side) {
        const QueryNumbers *numbers = &change->medians[side];
        bool divided = queries->per_request;
        values[0][side] = divided ? numbers->per_request : numbers->calls;
        values[1][side] = divided ? numbers->ms_per_request : numbers->total_ms;
        values[2][side] =
            numbers->calls > 0 ? numbers->rows * values[0][side] / numbers->calls : numbers->rows;
    }
    change->calls = on_medians(calls, values[0][BEFORE], values[0][AFTER]);
    change->time_ms = on_medians(time, values[1][BEFORE], values[1][AFTER]);
    change->rows = (CostChange){values[2][BEFORE], values[2][AFTER], NO_INTERVAL, CHANGE_UNTESTED};
    if (!queries->tested) {
        doubt_size(&change->calls);
        doubt_size(&change->time_ms);
    }
    change->change =
        change_confirmed(change->time_ms.change) ? change->time_ms.change : change->calls.change;
}

static void judge_statements(StatementComparison *queries, const Pairing *pairing)
{
    CostTestResult calls = cost_test_judge(&pairing->calls);
    CostTestResult time = cost_test_judge(&pairing->time);
    for (size_t row = 0; row < queries->statements.len; row++)
        settle(queries, &queries->statements.at[row], calls.rows[row], time.rows[row]);
    each_side (side)
        queries->whole.medians[side] = pairing->summaries[side].all.median;
    queries->whole.query = STR("All statements");
    settle(queries, &queries->whole, calls.whole, time.whole);
    free(calls.rows);
    free(time.rows);
}

static double time_moved(const StatementChange *change)
{
    return fabs(or_zero(change->time_ms.after) - or_zero(change->time_ms.before));
}

static int by_importance(const void *a, const void *b)
{
    const StatementChange *one = a;
    const StatementChange *other = b;
    int order = ORDER(change_confirmed(other->change), change_confirmed(one->change));
    if (order == 0)
        order = ORDER(time_moved(other), time_moved(one));
    return order ? order : str_compare(one->query, other->query);
}

static bool has_divisors(const QuerySummary *summary)
{
    vec_each (divisor, &summary->divisors)
        if (!(divisor->requests > 0))
            return false;
    return true;
}

static Str describe_basis(Comparison *comparison, const Pairing *pairing)
{
    Buf text = {0};
    each_side (side) {
        if (!comparison->queries.per_request &&
            (text.len > 0 || has_divisors(&pairing->summaries[side])))
            continue;
        buf_printf(&text, "%s: ", side == BEFORE ? "Before" : " After");
        query_summary_describe_divisor(&pairing->summaries[side], &text);
        if (*vec_last(&text) != '.')
            buf_add_char(&text, '.');
    }
    if (!cost_test_can_test(&pairing->time))
        buf_printf(&text, " Time is untested: that takes two runs a side.");
    Str note = arena_copy(&comparison->arena, str_trim(buf_str(&text)));
    vec_free(&text);
    return note;
}

void compare_statements(Comparison *comparison)
{
    StatementComparison *queries = &comparison->queries;
    Pairing pairing = {0};
    each_side (side)
        query_summary_build(&pairing.summaries[side], comparison->groups[side]);
    const QuerySummary *before = &pairing.summaries[BEFORE];
    const QuerySummary *after = &pairing.summaries[AFTER];
    queries->present = before->sources.len > 0 && after->sources.len > 0;
    if (queries->present) {
        queries->per_request = has_divisors(before) && has_divisors(after);
        queries->tested = queries->per_request || comparison->options.basis == BASIS_TOTAL;
        pair_statements(comparison, &pairing);
        fill_tests(&pairing, comparison);
        judge_statements(queries, &pairing);
        vec_sort(&queries->statements, by_importance);
        pair_replacements(queries);
        queries->basis_note = describe_basis(comparison, &pairing);
        compare_adopt_caveats(comparison, (Caveats[]){before->caveats, after->caveats});
    } else if (before->sources.len + after->sources.len > 0) {
        compare_caveat(comparison, CODE_ONE_SIDED,
                       compare_text(comparison,
                                    "Only the %s side has statements, so none are compared.",
                                    side_name(before->sources.len ? BEFORE : AFTER)));
    }
    each_side (side) {
        query_summary_free(&pairing.summaries[side]);
        vec_free(&pairing.rows[side]);
    }
    cost_test_free(&pairing.calls);
    cost_test_free(&pairing.time);
}
