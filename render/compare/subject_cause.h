/* What the profiles beside a benchmark say of its change. A harness runs a benchmark for a set
 * time, so a faster one is simply run more often, and only shares can be read from its profile. */
#pragma once

#include "compare/compare.h"

/* A space and a sentence on the function that accounts for a confirmed change; else empty. */
Str subject_cause(Comparison *comparison, const SubjectChange *change);
