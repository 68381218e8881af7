/* The gate's rules for what the whole run's figures hide: its checks, and each of its endpoints. */
#pragma once

#include "compare/reasons.h"

Breach find_failed_checks(Comparison *comparison);
Breach find_failing_endpoint(Comparison *comparison);
Breach find_missing_endpoint(Comparison *comparison);
Breach find_failing_checks(Comparison *comparison);
Breach find_outlier_endpoint(Comparison *comparison);
Breach find_suspect_endpoint(Comparison *comparison);
