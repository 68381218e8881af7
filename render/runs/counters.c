#include "runs/counters.h"

#include <math.h>

#include "base/buf.h"
#include "base/map.h"
#include "base/names.h"
#include "base/number.h"
#include "model/samples.h"
#include "stats/statistics.h"

bool may_be_cumulative(const Artifact *artifact)
{
    return artifact->queries ||
           (artifact->profile.metrics.len > 0 && artifact->profile.duration_ns == 0);
}

bool is_usually_cumulative(const Artifact *artifact)
{
    bool is_usual = artifact->queries != NULL;
    vec_each (metric, &artifact->profile.metrics)
        is_usual |= metric_is_cumulative(&artifact->profile, &metric->info);
    return is_usual;
}

bool holds_only_levels(const Artifact *artifact)
{
    vec_each (metric, &artifact->profile.metrics)
        if (!metric->info.snapshot)
            return false;
    return artifact->profile.metrics.len > 0;
}

/* Go estimates bytes more steadily than objects, and counts waits more steadily than it times them.
 */
double counters_total(const Artifact *artifact)
{
    double total = 0;
    if (artifact->queries)
        vec_each (statement, &artifact->queries->statements)
            total += or_zero(statement->calls);
    vec_each (metric, &artifact->profile.metrics)
        if (!metric->info.snapshot && (total == 0 || str_is(metric->info.unit, UNIT_BYTES)))
            total = (double)metric->weight;
    return total;
}

/* The sums may pass the range of a weight, so they wrap; such a counter then seems to fall. */
static void add_samples(Metric *sum, IdMap *rows, const Metric *metric, uint64_t sign)
{
    each_sample (sample, metric) {
        uint64_t key = (uint64_t)sample->stack << 32 | sample->labels;
        uint32_t row = id_map_get(rows, key);
        if (row == NO_ID) {
            row = (uint32_t)sum->samples.len;
            id_map_put(rows, key, row);
            vec_push(&sum->samples, (Sample){sample->stack, sample->labels, NO_TIME, 0, 0});
        }
        Sample *total = &sum->samples.at[row];
        total->weight = (int64_t)((uint64_t)total->weight + sign * (uint64_t)sample->weight);
        total->count = (int64_t)((uint64_t)total->count + sign * (uint64_t)sample->count);
    }
}

static Metric differences(const Metric *metric, const Metric *earlier)
{
    Metric sum = {.info = metric->info};
    IdMap rows = {0};
    add_samples(&sum, &rows, metric, 1);
    add_samples(&sum, &rows, earlier, UINT64_MAX);
    id_map_free(&rows);
    return sum;
}

Metric metric_less(const Metric *metric, const Metric *earlier)
{
    Metric rest = differences(metric, earlier);
    size_t kept = 0;
    vec_each (sample, &rest.samples) {
        if (sample->weight <= 0)
            continue;
        rest.weight += sample->weight;
        rest.count += sample->count;
        rest.samples.at[kept++] = *sample;
    }
    rest.samples.len = kept;
    rest.magnitude = rest.weight;
    return rest;
}

static void note_stacks(CounterChange *change, const Metric *earlier, const Metric *later)
{
    /* Weights below zero are differences already, and others cannot be subtracted exactly. */
    if (earlier->weight != earlier->magnitude || later->weight != later->magnitude ||
        earlier->info.places != later->info.places) {
        change->fell++;
        return;
    }
    Metric moved = differences(later, earlier);
    size_t rose = 0;
    vec_each (sample, &moved.samples) {
        rose += sample->weight > 0;
        change->fell += sample->weight < 0 || sample->count < 0;
    }
    change->rose = MAX(change->rose, rose);
    vec_free(&moved.samples);
}

/* Statements by id and text. Rows that share both, as those of two users do, are added up. */
typedef struct {
    QuerySet set;
    Names keys;
    Buf key;
} Tally;

static uint32_t row_of(Tally *tally, const Statement *statement)
{
    tally->key.len = 0;
    buf_printf(&tally->key, "%.*s\n%.*s", STR_ARG(statement->id), STR_ARG(statement->query));
    uint32_t row = names_intern(&tally->keys, buf_str(&tally->key));
    if (row == tally->set.statements.len)
        vec_push(&tally->set.statements,
                 (Statement){.query = statement->query, .id = statement->id});
    return row;
}

static void tally_add(Tally *tally, const QuerySet *set, double sign)
{
    vec_each (statement, &set->statements) {
        size_t known = tally->set.statements.len;
        uint32_t row = row_of(tally, statement);
        Statement *sum = &tally->set.statements.at[row];
        StatementDetail detail = row < known ? statement_detail(sum) : (StatementDetail){0};
        statement_detail_add(&detail, statement_detail(statement), sign);
        statement_set_detail(sum, detail);
        each_member (member, &statement_schema)
            if (member->type == MEMBER_NUMBER)
                MEMBER_AT(double, sum, member) += sign * MEMBER_AT(double, statement, member);
    }
}

/* The rows of `set` come first; returns how many they are. Free `tally->set` afterwards. */
static size_t tally_both(Tally *tally, const QuerySet *set, const QuerySet *other, double sign)
{
    *tally = (Tally){.set = {.omitted_statements = set->omitted_statements,
                             .omitted_calls = set->omitted_calls + sign * other->omitted_calls,
                             .omitted_ms = set->omitted_ms + sign * other->omitted_ms}};
    tally_add(tally, set, 1);
    size_t listed = tally->set.statements.len;
    tally_add(tally, other, sign);
    names_free(&tally->keys);
    vec_free(&tally->key);
    return listed;
}

QuerySet statements_combine(const QuerySet *set, const QuerySet *other, double sign)
{
    Tally tally;
    tally_both(&tally, set, other, sign);
    size_t kept = 0;
    vec_each (statement, &tally.set.statements) {
        if (statement->total_ms < 0)
            statement->total_ms = 0;
        if (sign > 0 || statement->calls > 0)
            tally.set.statements.at[kept++] = *statement;
        else
            free(statement->detail);
    }
    tally.set.statements.len = kept;
    if (tally.set.omitted_calls < 0 || tally.set.omitted_ms < 0)
        tally.set.omitted_calls = tally.set.omitted_ms = NAN;
    query_set_sort(&tally.set);
    return tally.set;
}

static void note_statements(CounterChange *change, const Artifact *earlier, const Artifact *later)
{
    Tally tally;
    size_t listed = tally_both(&tally, later->queries, earlier->queries, -1);
    double total = fmax(counters_total(earlier), 1);
    for (size_t row = 0; row < tally.set.statements.len; row++) {
        const Statement *moved = &tally.set.statements.at[row];
        if (row >= listed) {
            change->vanished -= or_zero(moved->calls) / total;
            continue;
        }
        change->rose += moved->calls > 0;
        change->fell += !(moved->calls >= 0) || moved->total_ms < -PRINTED_MS;
        change->frozen += moved->calls == 0 && moved->total_ms == 0;
    }
    query_set_free(&tally.set);
}

CounterChange counters_change(const Artifact *earlier, const Artifact *later)
{
    CounterChange change = {0};
    if (later->queries)
        note_statements(&change, earlier, later);
    for (size_t i = 0; i < later->profile.metrics.len; i++)
        if (!later->profile.metrics.at[i].info.snapshot)
            note_stacks(&change, &earlier->profile.metrics.at[i], &later->profile.metrics.at[i]);
    return change;
}
