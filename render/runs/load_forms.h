/* Joins what the several files of one load test know. */
#pragma once

#include "model/artifact.h"

/* Gives the richest form of each load result what only its other forms know: k6's text has the
 * model and its summary the thresholds, but its points have neither. */
void complete_load_forms(const Artifacts *artifacts);
