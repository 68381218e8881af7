#include "support/unit.h"

#include "base/hash.h"
#include "model/samples.h"

#define ROWS 500

/* Each field jumps between its extremes and small numbers, and often stays as it was. */
static Sample sample_at(uint64_t row)
{
    static const int64_t values[] = {0, 1, -1, 300, INT64_MAX, INT64_MIN, UINT32_MAX};
    int64_t of[5];
    for (uint64_t i = 0; i < COUNT_OF(of); i++)
        of[i] = values[hash_number(row / (i + 1) * 8 + i) % COUNT_OF(values)];
    return (Sample){(uint32_t)of[0], (uint32_t)of[1], of[2], of[3], of[4]};
}

static Metric packed_metric(size_t rows)
{
    Metric metric = {0};
    for (size_t row = 0; row < rows; row++)
        vec_push(&metric.samples, sample_at(row));
    samples_pack(&metric);
    return metric;
}

static void assert_is_row(const Sample *sample, size_t row)
{
    Sample wanted = sample_at(row);
    assert_memory_equal(sample, &wanted, sizeof wanted);
}

TEST(samples_read_the_same_packed_or_not)
{
    Metric metric = packed_metric(ROWS);
    SampleRows scratch = {0};
    for (int round = 0; round < 2; round++) {
        assert_int_equal(metric.packed == NULL, round);
        const Sample *array = samples_array(&metric, &scratch);
        size_t row = 0;
        each_sample (sample, &metric) {
            assert_is_row(&array[row], row);
            assert_is_row(sample, row++);
        }
        assert_int_equal(row, ROWS);
        samples_unpack(&metric);
    }
    vec_free(&scratch);
    samples_free(&metric);
}

TEST(samples_of_an_empty_metric_pack_too)
{
    Metric metric = packed_metric(0);
    each_sample (sample, &metric)
        fail_msg("a sample of stack %u", sample->stack);
    samples_unpack(&metric);
    assert_int_equal(metric.samples.len, 0);
    samples_free(&metric);
}

static void number_stack(Sample *sample, void *next)
{
    sample->stack = (*(uint32_t *)next)++;
}

TEST(samples_that_are_edited_change_in_a_copy_of_their_metric)
{
    Metric metric = packed_metric(ROWS), copy = metric;
    uint32_t next = 0, row = 0;
    samples_edit(&copy, number_stack, &next);
    each_sample (sample, &metric) {
        assert_int_equal(sample->stack, row);
        assert_int_equal(sample->weight, sample_at(row++).weight);
    }
    assert_int_equal(row, ROWS);
    samples_free(&metric);
}

TEST(samples_that_differ_only_in_a_near_stack_take_two_bytes)
{
    Metric metric = {0};
    for (uint32_t stack = 1; stack <= ROWS; stack++)
        vec_push(&metric.samples, (Sample){stack, 0, NO_TIME, 10000000, 1});
    samples_pack(&metric);
    /* The first also spells out its time in ten bytes, its weight in four and its count in one. */
    assert_int_equal(metric.packed->len, 2 * ROWS + 15);
    samples_free(&metric);
}
