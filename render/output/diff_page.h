/* The whole HTML page of a comparison. */
#pragma once

#include "analysis/compare.h"
#include "output/out.h"

/* Writes the page again from the evidence and the manifest of an earlier one. */
bool diff_page_rewrite(Evidence *evidence, const cJSON *manifest, Out *file, Error *err);
