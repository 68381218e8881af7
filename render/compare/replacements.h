/* Pairs a statement that was removed with the one that was added in its place. */
#pragma once

#include "compare/compare.h"

/* Links each such pair, and puts their rows together. */
void pair_replacements(StatementComparison *queries);
