/* Puts the shared tables in an order that depends only on their content. */
#pragma once

#include "model/evidence.h"

/* Drops what no sample uses, sorts names, functions, frames and samples, and numbers stacks depth
 * first. Every id changes, so views and trees built earlier are void. */
void evidence_canonicalize(Evidence *evidence);
