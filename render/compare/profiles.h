/* Puts the profiles of both sides on one basis, and judges every function and the whole. */
#pragma once

#include "compare/compare.h"

/* Fails on a bad filter, and on a basis that the runs do not allow. */
bool compare_profiles(Comparison *comparison, const Stacks *stacks,
                      const MetricInfo metrics[SIDE_COUNT], Error *err);

/* Whether the after side's costs on the basis are estimates that no run measured. */
bool costs_are_scaled(const ProfileComparison *profiles);

/* For JSON: "small-in-whole", "small-change", "erratic", "chance" or "". */
const char *doubt_name(Doubt doubt);

/* For a table: "under 2% of the whole", ...; empty for DOUBT_NONE. */
Spelled spell_doubt(const ProfileComparison *profiles, Doubt doubt);

/* "moved" or "renamed" when a function of the before side became this one; else "". */
const char *function_succession(const ProfileComparison *profiles, uint32_t function);

/* A cost on the basis: "1.25 ms", "412 samples", "12.5%". */
Spelled spell_on_basis(const ProfileComparison *profiles, double cost);
