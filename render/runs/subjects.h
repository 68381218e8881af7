/* Tells apart like files whose names say that they measure different things. */
#pragma once

#include "runs/relating.h"

/* The subject of files whose names say nothing, beside others whose names do. */
#define UNNAMED_SUBJECT "unnamed"

/* Gives cpu.folded and alloc.folded metrics of different names, so that they are never added. */
void find_named_metrics(Relating *relating);

/* Sets the subject of files such as list.json and search/run-1/k6.json, whose names come again
 * in other runs or on the other side. */
void find_subjects(Relating *relating);
