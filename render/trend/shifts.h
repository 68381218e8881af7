/* The changes that single tracks show, told as one finding for each cause. */
#pragma once

#include "trend/trend.h"

typedef struct {
    TrendFinding finding;
    double amount; /* after - before, as judged */
    bool is_told;
} Shift;

typedef VEC(Shift) Shifts;

/* Adds the findings. It sorts and marks `shifts`. */
void tell_shifts(Trend *trend, Shifts *shifts);
