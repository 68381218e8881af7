/* Chooses the metric to show and the profiles that can be added up in it. */
#pragma once

#include "measure/view.h"

/* Sets the view's `metric` and `artifacts`, and adds those artifacts' caveats. Once this has
 * succeeded, no sum of their weights can overflow. */
bool pool_profiles(View *view, const Artifacts *artifacts, Str wanted, Error *err);

/* Whether a caveat of `artifact` is true of some metric that `artifacts` take from that file. */
bool pool_uses_caveat(const Artifacts *artifacts, const Artifact *artifact, const Caveat *caveat);

/* A part is a label of a whole file. If `filter` names some of `artifacts` as parts, keeps only
 * those, appends the filter's other labels and returns true. */
bool pool_choose_parts(Artifacts *artifacts, const Filter *filter, Strs *other_labels);

/* Fails, listing what the pooled profiles have, when a slice of `filter` cannot apply to them. */
bool pool_check_slices(const View *view, const Filter *filter, const bool *set_passes, Error *err);
