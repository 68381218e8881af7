#include "formats/parallel_blocks.h"

#include <pthread.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/parallel.h"

/* A thread cannot know how many lines precede its block, so BlockReader.line holds the block's
 * number in its high half until the end. */
#define BLOCK_SHIFT 32

#define SMALLEST_BLOCK KIB(128)

typedef struct {
    Reading *reading;
    const BlockFormat *format;
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    size_t next, turn;   /* of the blocks that are read ahead */
    VEC(uint64_t) lines; /* in each block */
    bool stopped, too_long;
} Shared;

typedef struct {
    Shared *shared;
    BlockReader reader;
    Builder builder; /* unused by the first worker, which fills the reader's own */
    Buf buffer;
    pthread_t thread;
    bool started;
} Worker;

/* Copying from the system's cache is a quarter of the work, so it is done without the lock. */
static void read_ahead(Worker *worker)
{
    Shared *shared = worker->shared;
    Input *in = shared->reading->in;
    ReadAhead ahead = input_plan_ahead(in, shared->next - shared->turn);
    if (ahead.position < 0 || shared->stopped)
        return;
    size_t place = shared->next++;
    pthread_mutex_unlock(&shared->lock);
    input_read_ahead(in, &ahead, &worker->buffer);
    pthread_mutex_lock(&shared->lock);
    while (shared->turn != place)
        pthread_cond_wait(&shared->turn_ended, &shared->lock);
    if (!shared->stopped)
        input_accept(in, ahead, &worker->buffer);
    shared->turn++;
    pthread_cond_broadcast(&shared->turn_ended);
}

/* Takes whole records from the input without copying them: the worker and the input swap buffers,
 * and only the unfinished record moves. */
static Str take_block(Worker *worker)
{
    Shared *shared = worker->shared;
    Input *in = shared->reading->in;
    size_t len = 0;
    read_ahead(worker);
    for (size_t wanted = SMALLEST_BLOCK; len == 0 && !shared->stopped; wanted *= 2) {
        Str window = input_peek(in, MIN(wanted, LIMIT_LINE + 2));
        len = shared->format->cut(window);
        shared->too_long = len == 0 && window.len > LIMIT_LINE + 1;
        shared->stopped = shared->too_long || (len == 0 && in->ended);
    }
    return len ? input_detach(in, len, &worker->buffer) : STR("");
}

static void parse_block(Worker *worker, Str text)
{
    Shared *shared = worker->shared;
    size_t number = shared->lines.len;
    vec_push(&shared->lines, 0);
    pthread_mutex_unlock(&shared->lock);
    worker->reader.line = (uint64_t)number << BLOCK_SHIFT;
    shared->format->parse(&worker->reader, text);
    pthread_mutex_lock(&shared->lock);
    shared->lines.at[number] = (uint32_t)worker->reader.line;
    shared->stopped |= worker->reader.builder->failed;
}

static void work_until(Worker *worker, uint64_t offset)
{
    Shared *shared = worker->shared;
    pthread_mutex_lock(&shared->lock);
    for (Str text; input_offset(shared->reading->in) < offset && (text = take_block(worker)).len;)
        parse_block(worker, text);
    pthread_mutex_unlock(&shared->lock);
}

static void *work(void *worker)
{
    work_until(worker, UINT64_MAX);
    return NULL;
}

static void worker_init(Worker *worker, Shared *shared, Builder *builder)
{
    worker->shared = shared;
    worker->reader = (BlockReader){.builder = builder,
                                   .state = mem_alloc(1, shared->format->state_size),
                                   .skips = artifact_new(STR(""))};
}

static void worker_start(Worker *worker, Shared *shared)
{
    worker_init(worker, shared, &worker->builder);
    builder_init(&worker->builder, shared->reading->options->build, &worker->reader.skips->arena);
    worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
}

static uint64_t line_in_file(const Shared *shared, uint64_t line_in_block)
{
    uint64_t line = shared->reading->in->line + (uint32_t)line_in_block;
    for (size_t block = 0; block < line_in_block >> BLOCK_SHIFT; block++)
        line += shared->lines.at[block];
    return line;
}

static void worker_finish(Worker *worker)
{
    Reading *reading = worker->shared->reading;
    vec_each (skipped, &worker->reader.skips->skipped) {
        skipped->first_line = line_in_file(worker->shared, skipped->first_line);
        artifact_skip(reading->artifact, *skipped);
    }
    free(worker->reader.state);
    artifact_free(worker->reader.skips);
    vec_free(&worker->buffer);
}

/* Gives the reader the failure that comes first in the file, and returns its place. */
static uint64_t keep_first_failure(Worker *first, const Worker *others, size_t extra)
{
    Builder *builder = first->reader.builder;
    uint64_t failed_at = builder->failed ? first->reader.line : UINT64_MAX;
    for (const Worker *other = others; other < others + extra; other++) {
        if (other->builder.failed && other->reader.line < failed_at) {
            builder->failed = true;
            builder->error = other->builder.error;
            failed_at = other->reader.line;
        }
    }
    return failed_at;
}

static void merge_pair(void *builders, size_t from, size_t to)
{
    Builder **pair = (Builder **)builders + from;
    if (to - from < 2)
        return;
    builder_merge(pair[0], pair[1]);
    builder_free(pair[1]);
}

/* Merges in pairs, so that eight builders take three rounds and not seven. */
static void merge_builders(Worker *first, Worker *others, size_t extra)
{
    Builder **builders = mem_new(Builder *, extra + 1);
    builders[0] = first->reader.builder;
    for (size_t i = 0; i < extra; i++)
        builders[i + 1] = &others[i].builder;
    for (size_t count = extra + 1; count > 1; count = (count + 1) / 2) {
        parallel_for(count, 2, merge_pair, builders);
        for (size_t i = 0; i < count; i += 2)
            builders[i / 2] = builders[i];
    }
    free(builders);
}

/* Reads to the end with `first` and `extra` more threads. Returns the place of any failure. */
static uint64_t work_together(Worker *first, size_t extra)
{
    Worker *others = mem_new(Worker, extra);
    for (size_t i = 0; i < extra; i++)
        worker_start(&others[i], first->shared);
    work(first);
    for (size_t i = 0; i < extra; i++)
        if (others[i].started)
            pthread_join(others[i].thread, NULL);
    uint64_t failed_at = keep_first_failure(first, others, extra);
    /* The format's caches are of no use in a merge, which is when memory peaks. */
    for (size_t i = 0; i < extra; i++)
        first->shared->format->free_state(others[i].reader.state);
    merge_builders(first, others, extra);
    for (size_t i = 0; i < extra; i++)
        worker_finish(&others[i]);
    free(others);
    return failed_at;
}

static int compare_skipped(const void *a, const void *b)
{
    return ORDER(((const Skipped *)a)->first_line, ((const Skipped *)b)->first_line);
}

bool read_in_blocks(Reading *reading, const BlockFormat *format)
{
    Input *in = reading->in;
    Shared shared = {.reading = reading,
                     .format = format,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .turn_ended = PTHREAD_COND_INITIALIZER};
    Worker first = {0};
    worker_init(&first, &shared, reading->builder);
    if (!reading->options->is_large)
        work_until(&first, BLOCK_THREADS_AFTER);
    size_t extra = shared.stopped ? 0 : MAX(reading->options->jobs, 1) - 1;
    uint64_t last_line = work_together(&first, extra);

    if (last_line == UINT64_MAX) {
        first.reader.line = (uint64_t)shared.lines.len << BLOCK_SHIFT;
        first.reader.is_last = true;
        if (!shared.too_long && !in->failed && !reading->builder->failed)
            format->parse(&first.reader, input_window(in));
        last_line = first.reader.line + shared.too_long;
    }
    reading->cut_off = first.reader.cut_off;
    format->free_state(first.reader.state);
    worker_finish(&first);
    vec_sort(&reading->artifact->skipped, compare_skipped);
    in->line = line_in_file(&shared, last_line);
    vec_free(&shared.lines);
    pthread_cond_destroy(&shared.turn_ended);
    pthread_mutex_destroy(&shared.lock);
    if (shared.too_long)
        return fail_line(reading, "the line or record is longer than the limit of %zu MiB",
                         LIMIT_LINE >> 20);
    return !reading->builder->failed;
}
