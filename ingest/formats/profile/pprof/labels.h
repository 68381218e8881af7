/* From the labels of pprof's samples to sets of labels. */
#pragma once

#include "formats/profile/pprof/records.h"

/* Replaces the `labels` of each record with its set in the builder. */
bool pprof_read_labels(Pprof *file, PprofRecords *records);
