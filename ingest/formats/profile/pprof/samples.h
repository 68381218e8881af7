/* Adds pprof's samples to the builder, once their locations and labels are known. */
#pragma once

#include "formats/profile/pprof/records.h"

/* Needs none of the file's bytes. */
bool pprof_add_samples(Pprof *file, const PprofRecords *records);
