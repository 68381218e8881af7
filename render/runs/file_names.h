/* What the name of a file or folder says about a capture. */
#pragma once

#include "base/buf.h"

/* Sets of words that people put in names. */
typedef enum {
    WORDS_REPEAT,   /* run, trial, ... */
    WORDS_PART,     /* pod, host, worker, ... */
    WORDS_START,    /* start, begin, ... */
    WORDS_END,      /* end, stop, ... */
    WORDS_SIDE,     /* before, after, cold, warm, ... */
    WORDS_ORDINAL,  /* first, second, ... */
    WORDS_METRIC,   /* cpu, wall, alloc, ... */
    WORDS_OCCASION, /* monday, march, runner, ... */
} WordSet;

static inline bool is_small_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

/* The first word of `name` that is in `set`, in lower case; empty when there is none. */
Str name_word_in(Str name, WordSet set);

static inline bool name_has(Str name, WordSet set)
{
    return name_word_in(name, set).len > 0;
}

/* Appends the words of `name` that could say what was measured, joined by hyphens. Numbers, single
 * letters, generated ids and words that only count runs are left out, so "list-2" and
 * "list-run-b" both give "list". */
void name_add_subject(Str name, Buf *subject);

/* Appends the words of `name` but those that mark a start, an end or a side. */
void name_add_without_ends(Str name, Buf *words);

/* The last part of `folder`, which ends in a slash or is empty. */
Str folder_name(Str folder);

/* Appends a text that is equal for sibling folders whose names differ only in a number or a letter.
 */
void folder_add_family(Str folder, Buf *key);

/* `path` without the folders that it shares with `other`. */
Str path_beyond(Str path, Str other);

/* The fields of a name that Node gave to a profile, as in CPU.20240102.030405.PID.THREAD.001. */
typedef struct {
    Str pid, thread;
} NodeName;

bool node_name_parse(Str stem, NodeName *name);
