/* Shows on standard error how much has been read, once reading has taken a second. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_uint_fast64_t bytes;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool running;
} Progress;

/* Does nothing unless standard error is a terminal. */
void progress_start(Progress *progress);

/* Erases what was shown. */
void progress_stop(Progress *progress);
