/* Arithmetic on files that hold counters: the cost of each stack, or the calls of each statement.
 * Wherever two files are given, they are of one format and hold the same metrics in order. */
#pragma once

#include "model/artifact.h"

/* By how much the times of statements may differ because psql rounded them for printing. */
#define PRINTED_MS 0.051

/* Whether the file may count from the start of a process, or from a reset. One that records how
 * long it took does not. */
bool may_be_cumulative(const Artifact *artifact);

/* Whether files of its kind usually do: statement statistics, and Go's allocs, block and mutex. */
bool is_usually_cumulative(const Artifact *artifact);

/* Whether it is a profile whose every metric is a level, such as memory in use. */
bool holds_only_levels(const Artifact *artifact);

/* All its calls, or the sum of the metric that best shows how much work it covers. */
double counters_total(const Artifact *artifact);

/* What became of the counters between two files. */
typedef struct {
    size_t rose, fell;
    size_t frozen;   /* statements with the very same calls and time, which no repeat gives */
    double vanished; /* the share of the earlier calls whose statements are no longer listed */
} CounterChange;

CounterChange counters_change(const Artifact *earlier, const Artifact *later);

/* `metric` less `earlier`, stack by stack, with samples of its own and no times. */
Metric metric_less(const Metric *metric, const Metric *earlier);

/* `set` plus `other` times `sign`. When subtracting, statements that only `other` lists, and those
 * that are left with no calls, are dropped. The texts are borrowed. */
QuerySet statements_combine(const QuerySet *set, const QuerySet *other, double sign);
