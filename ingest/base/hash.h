/* Hashes for tables. They never reach the output, so they may differ between releases. */
#pragma once

#include "base/str.h"

uint64_t hash_bytes(const void *bytes, size_t len);

static inline uint64_t hash_str(Str text)
{
    return hash_bytes(text.ptr, text.len);
}

/* Spreads the bits of a number over the whole word. */
static inline uint64_t hash_number(uint64_t value)
{
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 29) * 0xBF58476D1CE4E5B9U;
    return value ^ value >> 32;
}

/* A hash wide enough to stand for its bytes: among 2^32 inputs, the chance that any two share
 * one is 2^-65. */
typedef struct {
    uint64_t low, high;
} Fingerprint;

Fingerprint fingerprint_of(const void *bytes, size_t len);
