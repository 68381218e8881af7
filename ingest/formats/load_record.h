/* What the readers of load tests share: the provenance that a file reveals, and the checks that
 * every percentile record must pass. */
#pragma once

#include "formats/reader.h"

/* Starts the record of a run by `tool`, which the format implies. */
LoadRun *load_begin(Reading *reading, const char *tool);

/* Set the run's field and the provenance key alike. */
void load_set_model(Reading *reading, LoadModel model, Origin origin);
void load_set_target_rate(Reading *reading, double rate, Origin origin);

/* Records a percentile, unless `ms` is NAN or `percent` is not within 0 to 100. Fails past
 * LIMIT_PERCENTILES. */
bool load_add_percentile(Reading *reading, double percent, double ms);

/* Ends the record. `timed` is how many requests the latency figures cover, or NAN. It gives the
 * achieved rate where the reader has set none, and when it is 0, the latency figures are removed.
 * Fails for figures that no run can have. */
bool load_finish(Reading *reading, double timed);
