/* What the model knows of a metric or a function, but pprof and speedscope files have no field
 * for. `convert` writes it as words, where other programs pass over it, and the readers take it
 * back, so that nothing is lost between one merge and the next. Unknown words are ignored. */
#pragma once

#include "model/identity.h"
#include "model/profile.h"

/* Appends words such as "wall counted places=3": all of `metric` but its name and unit. */
void annotations_of_metric(const MetricInfo *metric, Buf *words);
void annotations_to_metric(Str words, MetricInfo *metric);

/* Appends words such as "jit anonymous column=12": a function's flags and start column. */
void annotations_of_function(const Function *function, Buf *words);
void annotations_to_frame(Str words, FrameInfo *frame);

/* Says that the one line that a speedscope frame has room for is where the function starts. */
#define ANNOTATION_LINE_IS_START "start"

/* Appends `word` if it `applies`. */
void annotations_add(Buf *words, bool applies, const char *word);

/* Whether `words`, which spaces separate, hold `word`. */
bool annotations_have(Str words, const char *word);
