/* Which own functions a change of cost belongs to. A fix is made in own code, while the self cost
 * that it saves often lies in the libraries below. */
#pragma once

#include "compare/compare.h"

bool has_confirmed_total(const ProfileComparison *profiles);

/* Fills `own_changes` of profiles whose functions are judged and sorted. */
void find_own_changes(ProfileComparison *profiles, const Filter *filter);

typedef enum { ANY_WAY, GROWTH, SHRINKAGE } Way;

typedef struct {
    const FunctionChange *function; /* NULL when nothing is confirmed to have gone that way */
    const CostChange *cost;         /* its total when `with_callees`, else its self cost */
    bool with_callees;
} LeadingChange;

/* The largest confirmed change of a self cost. */
LeadingChange largest_self_change(const ProfileComparison *profiles, Way way);

/* The change to name: that one, unless an own function accounts for as much with what it calls. */
LeadingChange leading_change(const ProfileComparison *profiles, Way way);
