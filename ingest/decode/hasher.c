#include "decode/hasher.h"

#include <nettle/sha2.h>
#include <nettle/version.h>
#include <pthread.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/mem.h"
#include "base/number.h"

/* The bytes that may wait to be hashed. */
#define RING MIB(4)

/* The most that either thread handles before it tells the other. */
#define STEP KIB(256)

struct Hasher {
    struct sha256_ctx sha;
    bool may_start_thread;
    char *ring; /* NULL unless the thread runs */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t added, hashed; /* from the start of the stream */
    bool ended;
};

static void spell_hash(struct sha256_ctx *sha, char text[SHA256_TEXT])
{
    uint8_t hash[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(sha, hash);
#else
    sha256_digest(sha, sizeof hash, hash);
#endif
    for (size_t i = 0; i < sizeof hash; i++)
        snprintf(text + 2 * i, 3, "%02x", hash[i]);
}

void sha256_of(Str bytes, char sha256[SHA256_TEXT])
{
    struct sha256_ctx sha;
    sha256_init(&sha);
    sha256_update(&sha, bytes.len, (const uint8_t *)(bytes.len ? bytes.ptr : ""));
    spell_hash(&sha, sha256);
}

Hasher *hasher_new(bool may_start_thread)
{
    Hasher *hasher = mem_new(Hasher, 1);
    *hasher = (Hasher){.may_start_thread = may_start_thread,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    sha256_init(&hasher->sha);
    return hasher;
}

/* How many of `count` bytes, from `offset` in the stream, to handle at once. */
static size_t step_at(uint64_t offset, uint64_t count)
{
    return (size_t)MIN(count, STEP - offset % STEP);
}

static void *hash_ring(void *context)
{
    Hasher *hasher = context;
    pthread_mutex_lock(&hasher->lock);
    while (!hasher->ended || hasher->hashed < hasher->added) {
        size_t count = step_at(hasher->hashed, hasher->added - hasher->hashed);
        if (count == 0) {
            pthread_cond_wait(&hasher->changed, &hasher->lock);
            continue;
        }
        pthread_mutex_unlock(&hasher->lock);
        sha256_update(&hasher->sha, count, (const uint8_t *)hasher->ring + hasher->hashed % RING);
        pthread_mutex_lock(&hasher->lock);
        hasher->hashed += count;
        /* Waking the reader costs the slower thread time, so it waits for a good deal of room. */
        if (hasher->added - hasher->hashed <= RING / 4 * 3)
            pthread_cond_signal(&hasher->changed);
    }
    pthread_mutex_unlock(&hasher->lock);
    return NULL;
}

static void start_thread(Hasher *hasher)
{
    hasher->may_start_thread = false;
    hasher->hashed = hasher->added;
    hasher->ring = mem_resize(NULL, RING, 1);
    if (pthread_create(&hasher->thread, NULL, hash_ring, hasher) == 0)
        return;
    free(hasher->ring);
    hasher->ring = NULL;
}

static void add_to_ring(Hasher *hasher, Str bytes)
{
    pthread_mutex_lock(&hasher->lock);
    while (bytes.len > 0) {
        size_t count = step_at(hasher->added, bytes.len);
        while (hasher->added + count - hasher->hashed > RING)
            pthread_cond_wait(&hasher->changed, &hasher->lock);
        pthread_mutex_unlock(&hasher->lock);
        memcpy(hasher->ring + hasher->added % RING, bytes.ptr, count);
        bytes = str_from(bytes, count);
        pthread_mutex_lock(&hasher->lock);
        hasher->added += count;
        pthread_cond_signal(&hasher->changed);
    }
    pthread_mutex_unlock(&hasher->lock);
}

void hasher_add(Hasher *hasher, Str bytes)
{
    if (hasher->may_start_thread && hasher->added >= STEP)
        start_thread(hasher);
    if (hasher->ring) {
        add_to_ring(hasher, bytes);
    } else {
        sha256_update(&hasher->sha, bytes.len, (const uint8_t *)bytes.ptr);
        hasher->added += bytes.len;
    }
}

static void end_thread(Hasher *hasher)
{
    if (!hasher->ring)
        return;
    pthread_mutex_lock(&hasher->lock);
    hasher->ended = true;
    pthread_cond_signal(&hasher->changed);
    pthread_mutex_unlock(&hasher->lock);
    pthread_join(hasher->thread, NULL);
    free(hasher->ring);
    hasher->ring = NULL;
}

void hasher_finish(Hasher *hasher, char sha256[SHA256_TEXT])
{
    end_thread(hasher);
    spell_hash(&hasher->sha, sha256);
}

void hasher_free(Hasher *hasher)
{
    if (!hasher)
        return;
    end_thread(hasher);
    pthread_cond_destroy(&hasher->changed);
    pthread_mutex_destroy(&hasher->lock);
    free(hasher);
}
