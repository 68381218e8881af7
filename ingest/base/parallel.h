/* Shares a loop whose rounds are independent among threads. */
#pragma once

#include <stddef.h>

/* How many threads a loop may use; one until this is called. Call it before any thread starts. */
void parallel_set_threads(unsigned threads);

/* Does the rounds from `from` up to `to`. It may write only what belongs to those rounds. */
typedef void (*PieceWork)(void *context, size_t from, size_t to);

/* Cuts `count` rounds into pieces of `piece`, and returns when all are done. The cuts do not depend
 * on the number of threads, and a loop of one piece starts none. */
void parallel_for(size_t count, size_t piece, PieceWork work, void *context);

/* Does one task, which may write only what belongs to it. */
typedef void (*Task)(void *context, size_t task);

/* Does tasks 0 to `count` - 1 side by side, or in order if `rows`, the rough size of each, is too
 * few to pay for a thread. */
void parallel_tasks(size_t count, size_t rows, Task task, void *context);
