/* The samples of a metric that has joined the evidence, which may be packed.
 *
 * Which of many files count, and as what, is known only once all are read: one may be a copy, a sum
 * of the others, or a counter to subtract. So each keeps its samples, in about a tenth of the room.
 * Packing keeps their order and `samples.len`, and leaves `samples.at` NULL. */
#pragma once

#include "model/profile.h"

void samples_pack(Metric *metric);

/* No copy of the metric may be in use. */
void samples_unpack(Metric *metric);

/* The `samples.len` samples as an array, which is in `scratch` if they are packed. */
const Sample *samples_array(const Metric *metric, SampleRows *scratch);

/* Calls `edit` on each sample. The changes show in every copy of the metric. */
void samples_edit(Metric *metric, void (*edit)(Sample *sample, void *context), void *context);

void samples_free(Metric *metric);

typedef struct {
    Sample sample;
    const Metric *metric;
    size_t row, byte; /* of the next one */
} SampleCursor;

/* Moves on the cursor whose first member is `sample`, and returns that; NULL at the end. */
const Sample *samples_next_(const Sample *sample);

/* Loops with `item` pointing at a copy of each sample in turn. */
#define each_sample(item, of) \
    for (const Sample *item = &(SampleCursor){.metric = (of)}.sample; samples_next_(item);)
