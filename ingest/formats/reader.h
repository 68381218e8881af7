/* What a format's reader is given, and what it must do. A reader recognises content and fills the
 * model; it knows nothing of rendering or of other readers. Before it come decompression, decoding
 * of text and removal of a log's prefix, a prompt or a banner. After it come validation and the
 * caveats for skipped records and cut-off files. Readers run on several threads at once, so they
 * keep no globals. */
#pragma once

#include "decode/input.h"
#include "model/builder.h"

/* How much of a file a sniffer sees, at the most. */
#define SNIFF_BYTES ((size_t)128 << 10)

/* Whole weights whose mean for a stack reaches this are periods: no profiler takes so many samples,
 * and perf's shortest usual period is 250,000 ns. */
#define PERIOD_SIZE 100000

typedef enum {
    MATCH_NO,
    MATCH_FAINT, /* the end of any note might look so; it counts only from the first line */
    MATCH_MAYBE, /* used only when no other reader is sure */
    MATCH_YES,
} Match;

typedef struct {
    BuildOptions build;
    unsigned jobs; /* threads that one reader may use; 0 is 1 */
    bool is_large; /* the file is known to be worth them from its start */
} ReadOptions;

typedef struct {
    Input *in;
    Artifact *artifact; /* a reader of several dialects sets `format` to the one that it found */
    Builder *builder;   /* for profiles */
    const ReadOptions *options;
    Error *err;
    bool cut_off; /* a reader sets this when the file ends within a record, which it leaves out */
} Reading;

typedef struct {
    const char *name;     /* for --format, and the artifact's format unless `read` changes it */
    const char *summary;  /* for --help */
    const char *dialects; /* other format names that it gives, separated by spaces; or NULL */
    bool binary;          /* sees the bytes as they are, not cleaned as text */
    bool in_logs;         /* its text is looked for far down a log, so `sniff` must be quick */
    /* `head` is the start of the file and may end anywhere. For text, it starts at a line that is
     * not blank; while no reader matches, the sniffers are asked again from each next line. */
    Match (*sniff)(Str head);
    bool (*read)(Reading *reading);
} Reader;

/* Fails at the last line taken. */
#define fail_line(reading, ...) fail((reading)->err, input_where((reading)->in), __VA_ARGS__)

/* Fails for the file as a whole. */
#define fail_file(reading, ...) fail((reading)->err, where_file((reading)->in->path), __VA_ARGS__)

/* Counts one record, at the last line taken, that may have held a measurement. */
static inline void skip_record(Reading *reading, const char *reason)
{
    artifact_skip(reading->artifact, (Skipped){str_of(reason), 1, reading->in->line, false});
}

/* The same for one that never held a measurement. */
static inline void skip_harmless(Reading *reading, const char *reason)
{
    artifact_skip(reading->artifact, (Skipped){str_of(reason), 1, reading->in->line, true});
}
