/* Writes a profile as pprof's gzipped protocol buffer. */
#pragma once

#include "analysis/merge.h"
#include "output/out.h"

void pprof_write(Out *out, const Merged *merged);
