#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/mem.h"
#include "base/number.h"

#define ROWS_FOR_A_THREAD 16384

static size_t most_threads = 1;

typedef struct {
    size_t count, piece;
    PieceWork work;
    void *context;
    atomic_size_t next;
} Loop;

void parallel_set_threads(unsigned threads)
{
    most_threads = threads;
}

static void *take_pieces(void *shared)
{
    Loop *loop = shared;
    for (size_t from; (from = atomic_fetch_add(&loop->next, loop->piece)) < loop->count;)
        loop->work(loop->context, from, MIN(from + loop->piece, loop->count));
    return NULL;
}

void parallel_for(size_t count, size_t piece, PieceWork work, void *context)
{
    Loop loop = {count, piece, work, context, 0};
    if (count <= piece) {
        take_pieces(&loop);
        return;
    }
    size_t threads = MIN(most_threads, (count + piece - 1) / piece), started = 0;
    pthread_t *others = mem_new(pthread_t, threads);
    while (started + 1 < threads && pthread_create(&others[started], NULL, take_pieces, &loop) == 0)
        started++;
    take_pieces(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
    free(others);
}

typedef struct {
    Task task;
    void *context;
} Tasks;

static void do_tasks(void *context, size_t from, size_t to)
{
    const Tasks *tasks = context;
    for (size_t task = from; task < to; task++)
        tasks->task(tasks->context, task);
}

void parallel_tasks(size_t count, size_t rows, Task task, void *context)
{
    parallel_for(count, rows < ROWS_FOR_A_THREAD ? count : 1, do_tasks, &(Tasks){task, context});
}
