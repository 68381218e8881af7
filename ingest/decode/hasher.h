/* SHA-256. It cannot be shared among threads and takes longer than parsing, so a long stream is
 * hashed on a thread of its own while its reader goes on. */
#pragma once

#include "base/str.h"

/* A SHA-256 in hexadecimal, with its NUL. */
#define SHA256_TEXT 65

void sha256_of(Str bytes, char sha256[SHA256_TEXT]);

typedef struct Hasher Hasher;

Hasher *hasher_new(bool may_start_thread);

/* Copies or hashes `bytes` before it returns. */
void hasher_add(Hasher *hasher, Str bytes);

/* Gives the hash of all that was added. Nothing more may be added. */
void hasher_finish(Hasher *hasher, char sha256[SHA256_TEXT]);

/* `hasher` may be NULL. */
void hasher_free(Hasher *hasher);
