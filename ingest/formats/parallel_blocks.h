/* Reads a text format of independent records in blocks, on several threads when the file is large.
 * Each thread has a BlockReader with its own builder; they are merged at the end, with a result
 * that does not depend on which thread took which block. */
#pragma once

#include "formats/reader.h"

/* Threads start only for a file of this size, so small ones never pay for them. */
#define BLOCK_THREADS_AFTER ((size_t)4 << 20)

typedef struct {
    Builder *builder;
    void *state;   /* the format's own; starts as zeros */
    uint64_t line; /* `parse` adds one for each line that it takes */
    bool is_last;  /* the text is what follows the last cut, and `builder` holds all the rest */
    bool cut_off;
    Artifact *skips;
} BlockReader;

typedef struct {
    size_t state_size;
    /* The length of the longest start of `text` that surely holds only whole records. */
    size_t (*cut)(Str text);
    /* Adds the records of `text` to the builder, stopping if that fails. */
    void (*parse)(BlockReader *reader, Str text);
    void (*free_state)(void *state);
} BlockFormat;

/* Reads the rest of the input into `reading->builder`. */
bool read_in_blocks(Reading *reading, const BlockFormat *format);

/* Counts one unused record at the last line taken. */
static inline void block_reader_skip(BlockReader *reader, const char *reason, bool harmless)
{
    artifact_skip(reader->skips, (Skipped){str_of(reason), 1, reader->line, harmless});
}
