/* The ways in which a service gets worse that no gain in latency makes up for. */
#pragma once

#include "compare/reasons.h"

Breach find_more_errors(Comparison *comparison);
Breach find_smaller_responses(Comparison *comparison);
Breach find_missed_rate(Comparison *comparison);
Breach find_failed_threshold(Comparison *comparison);

/* Errors are pooled, since a median would hide the one run in which everything failed. */
typedef struct {
    double errors, requests;
} ErrorCount;

ErrorCount pooled_errors(const Artifacts *loads);

/* Whether the share of errors rose by enough to matter, and by more than chance explains in one of
 * `tests` that share the chance of a false alarm. */
bool errors_rose(ErrorCount before, ErrorCount after, size_t tests);

/* "rose from 1% (10 of 1,000) to ...", with `noun` after the first count. It ends a sentence. */
Str describe_error_rise(Comparison *comparison, ErrorCount before, ErrorCount after,
                        const char *noun);

/* A failure's breach. `what` is a headline without its full stop. */
Breach failure_breach(Comparison *comparison, const char *what, Str text);
