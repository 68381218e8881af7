/* The one table of commands and options. It drives parsing, --help, the man page and the shell
 * completions. */
#pragma once

#include "gather/gather.h"
#include "measure/filter.h"

typedef enum {
    COMMAND_REPORT,
    COMMAND_DIFF,
    COMMAND_TREND,
    COMMAND_CITE,
    COMMAND_CHECK,
    COMMAND_DRAFT,
    COMMAND_SUMMARY,
    COMMAND_TOP,
    COMMAND_SHOW,
    COMMAND_INSPECT,
    COMMAND_FOLD,
    COMMAND_SVG,
    COMMAND_CONVERT,
    COMMAND_VERIFY,
    COMMAND_EXTRACT,
    COMMAND_COUNT,
} CommandId;

/* The parsed command line. Texts point into argv; an option that was not given is NULL, false or
 * empty, and a number NAN. */
typedef struct {
    CommandId command;
    Texts inputs;
    bool help, json;
    const char *output, *title;

    const char *format;
    Texts sets, redact;
    bool exact_names, no_redact;
    double jobs;
    Filter filter;
    Texts sources;
    const char *source_url;

    /* report, check, draft, verify */
    const char *root, *template, *against;
    bool draft, attach, fix, strict;

    /* diff, draft */
    Texts before, after, waive;
    bool gate;
    double threshold;
    const char *percentile, *basis;

    /* trend */
    const char *by;

    /* top, diff */
    double limit;
    const char *sort;

    /* show */
    const char *pattern;

    /* fold */
    bool count, by_thread, pid, tid, kernel, jit, all;

    /* svg */
    const char *subtitle, *countname, *colors, *minwidth;
    double width, height, fontsize;
    bool hash, reverse, inverted, flamechart, negate;

    /* convert */
    const char *to;
} Options;

typedef enum {
    VALUE_NONE,   /* bool */
    VALUE_TEXT,   /* const char * */
    VALUE_TEXTS,  /* Texts; may be repeated */
    VALUE_INPUTS, /* Texts; takes every argument up to the next option */
    VALUE_STR,    /* Str */
    VALUE_STRS,   /* Strs; may be repeated */
    VALUE_NUMBER, /* double, not negative */
    VALUE_WHOLE,  /* double, whole and not negative */
    VALUE_TIME,   /* int64_t nanoseconds, from "1.5", "1.5s" or "200ms" */
} ValueKind;

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* "FILE", "DIR", "N"; choices as "self|total"; NULL for a flag */
    const char *help;
    size_t offset; /* of its field in Options */
    ValueKind kind;
    unsigned commands; /* a bit for each CommandId that takes it */
    char letter;       /* the short form, or 0 */
} Option;

typedef struct {
    const char *name;
    const char *usage;    /* what follows the name; alternatives on separate lines */
    const char *summary;  /* one line */
    const char *details;  /* a paragraph */
    const char *examples; /* lines; those that start with "# " explain the next */
} Command;

extern const Command commands[COMMAND_COUNT];
extern const Option option_table[];
extern const size_t option_count;

static inline bool option_serves(const Option *option, CommandId command)
{
    return option->commands >> command & 1;
}

/* Parses the arguments that follow the command's name. Call options_free whatever the result. */
bool options_parse(Options *options, CommandId command, int argc, char **argv, Error *err);
void options_free(Options *options);

/* How many rows --limit allows: SIZE_MAX for all, and `usual` when it is not given. */
size_t options_limit(const Options *options, size_t usual);
